"""Sheets, the roster and the party's card, and the forms that make a character."""

from collections import defaultdict
from dataclasses import replace

from turnkeeper.play.by_post import order_words
from turnkeeper.play.campaign import retirement
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.people import party
from turnkeeper.ui import bars
from turnkeeper.ui.paging import Page
from turnkeeper.ui.reply import BLUE, Card, Field, File, Form, Menu, Reply, channel_link, mention
from turnkeeper.ui.transport.fitting import length
from turnkeeper.ui.transport.payload import DESCRIPTION
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.gear import pile
from turnkeeper_rules.core.gear.stacks import carried
from turnkeeper_rules.core.model.events import PLAYERS, Viewer
from turnkeeper_rules.core.model.state import HOME, AnyCreature, Item
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, join, lines, md, plain
from turnkeeper_rules.narration import formatted, quoted
from turnkeeper_rules.refusal import Refused

from . import conditions

_NOBODY = md("Nobody yet. Players use `/character create`, and the GM `/party hire`.")


def sheet(context: PlayContext, creature: AnyCreature) -> Reply:
    table = context.table
    body = (
        health_line(context, creature, context.viewer),
        *context.rules.describe(table, creature),
        *_gear(context, creature),
        _orders(context, creature),
        creature.notes and lines((md("**Notes**"), quoted(formatted(creature.notes)))),
    )
    shown = Card(creature.name, lines(body), colour=BLUE, thumbnail=creature.portrait)
    player, files = md("-# Played by {}", _player(context, creature)), []
    if length(shown.body) > DESCRIPTION:
        files = [File("sheet.txt", plain(Markup(shown.body)).encode("utf-8-sig"))]
        player = md("{} · The file has what does not fit here.", player)
    return Reply(player, cards=[shown], files=files, private=True)


def _orders(context: PlayContext, creature: AnyCreature) -> str | None:
    if not creature.orders or (creature.is_monster and not context.is_gm):
        return None
    return f"Has standing orders, {order_words.describe(creature.orders, context.table, creature)}"


def health_line(context: PlayContext, creature: AnyCreature, viewer: Viewer) -> Markup:
    """Health and conditions, on one line."""
    if not context.can_watch(creature):
        return md("out of sight")
    full, caption = bars.health(context.table, creature, viewer)
    bar = bars.drawn(full)
    return join(" · ", (f"{bar} {caption}", *conditions.in_full(creature)))


def roster(context: PlayContext, number: int = 0, *, replaces: bool = False) -> Reply:
    rows = [
        join(
            " · ",
            (
                md("**{}**", each.name),
                _player(context, each),
                health_line(context, each, PLAYERS),
                _whereabouts(context, each),
            ),
        )
        for each in (*context.roster, *context.offstage)
        if context.viewer.sees(each)
    ]
    page = Page(rows, number)
    row = page.buttons("roster", lambda to: (to,))
    body = lines(page.lines) or md("Nobody yet. Make a character with `/character create`.")
    title = md("**Characters of {}**", context.campaign.name)
    return Reply(lines((title, body)), rows=[row], private=True, replaces=replaces)


def name_field(name: str) -> Field:
    return Field("name", "Name", name, longest=limits.NAME_LENGTH)


def stats_field(context: PlayContext, stats: Stats | None = None) -> Field:
    text = context.rules.stats.form(stats, overrides=context.is_gm)
    field = Field("stats", "Stats", text, paragraphs=True, hint=context.rules.stats.form_hint)
    if length(text) > field.longest:
        raise Refused("Those stats are too long for a form. Type what you want in “stats”.")
    return field


def character_fields(context: PlayContext, name: str) -> list[Field | Menu]:
    """Return the fields for a new character. Where a game has menus, they can replace the stats."""
    menus = [
        Menu(label, label, {c: c for c in choices}, several=most > 1, most=most, required=False)
        for label, choices in context.rules.character_menus(context.table.options).items()
        for most in [len(label.split(" and "))]
    ]
    return [name_field(name), *menus, replace(stats_field(context), required=not menus)]


def _whereabouts(context: PlayContext, creature: AnyCreature) -> str | None:
    character = context.characters[creature.id]
    if character.only_in and not context.table.is_known(character):
        return md("known only in {}", channel_link(character.only_in))
    return "in a fight" if context.sees_fighting(creature) else None


def _player(context: PlayContext, creature: AnyCreature) -> Markup:
    if context.characters[creature.id].claimant:
        return md("the GM, until its player uses `/character claim`")
    user = context.user_of(creature)
    return mention(user) if user else md("the GM")


def _gear(context: PlayContext, creature: AnyCreature) -> list[Markup]:
    gear = context.rules.gear
    if gear is None:
        return []
    storage: dict[str, list[Item]] = {}
    for item in creature.items:
        if item.stored:
            where = "" if item.place == gear.place_of(creature) else f" at {item.place}"
            storage.setdefault(f"In storage{where}", []).append(item)
    places = {
        "Equipped": [item for item in creature.items if item.equipped],
        "Carried": [item for item in creature.items if not item.equipped and not item.stored],
        **storage,
        "Lying here": carried(pile.within_reach(context.table, creature)),
    }
    return [
        md("**{}:** {}", place, ", ".join(map(gear.describe, items)))
        for place, items in places.items()
        if items
    ]


async def party_card(context: PlayContext, number: int = 0, *, replaces: bool = False) -> Reply:
    members = [_member(context, each) for each in party.members(context)]
    places = context.rules.describe_party(context.table, context.can_watch)
    page = Page([*places, *members, *await _retired(context)], number)
    shown = Card("The party", lines(page.lines) or _NOBODY, colour=BLUE)
    row = page.buttons("party", lambda to: (to,))
    return Reply(cards=[shown], rows=[row], private=True, replaces=replaces)


def hire_form(context: PlayContext, name: str, count: int) -> Form:
    fields = name_field(clean(name)), stats_field(context)
    return Form("Add to the party", "hire", fields, (count,))


async def _retired(context: PlayContext) -> list[Markup]:
    gear, names = context.rules.gear, defaultdict[str, list[str]](list)
    for creature in filter(context.can_watch, await retirement.veterans(context)):
        names[gear.place_of(creature) if gear else HOME].append(creature.name)
    return [
        md("🪑 Retired at {}: {}", place, listing(sorted(there), most=20))
        for place, there in sorted(names.items())
    ]


def _member(context: PlayContext, creature: AnyCreature) -> Markup:
    health = health_line(context, creature, context.viewer)
    heading = md("**{}**{} {}", creature.name, " (hidden)" if creature.hidden else "", health)
    gear = context.rules.gear
    if gear is None or not context.can_watch(creature):
        return heading
    supplies = listing([*map(gear.label, gear.supplies(creature))])
    notes = context.rules.party_notes(context.table, creature, context.viewer)
    carrying = join(" · ", (*notes, gear.load(creature), supplies))
    return lines((heading, carrying and md("└ {}", carrying)))
