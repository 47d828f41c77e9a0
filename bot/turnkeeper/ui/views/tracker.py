"""The tracker: a fight at a glance, one short line for each creature."""

from dataclasses import replace
from typing import NamedTuple

from turnkeeper.play.by_post import deadlines
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui import bars
from turnkeeper.ui.map import cards as map_cards
from turnkeeper.ui.map import marks
from turnkeeper.ui.map.marks import Spots
from turnkeeper.ui.paging import Page
from turnkeeper.ui.reply import BLUE, GREEN, GREY, RED, Button, Card, Reply, timestamp
from turnkeeper.ui.transport.fitting import length, pages
from turnkeeper_rules.core.combat import order, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.state import PARTY, AnyCreature, Fight
from turnkeeper_rules.core.wording import counted, listing, shorten
from turnkeeper_rules.markup import Markup, join, lines, md

from . import crowds

_ROOM = 2200
_NOTES_LENGTH = 300

_PAUSED = {
    "gm": "⏸️ Paused by the GM.",
    "idle": "⏸️ Paused until a player acts.",
    "unreachable": "⏸️ Deadlines are off: the bot could not post here. See `/encounter resume`.",
}


class Tracker(NamedTuple):
    card: Card
    more: list[Button]
    """The Whole order button, if the card could not hold everyone."""


def render(context: PlayContext, viewer: Viewer, rest: str = "under Whole order") -> Tracker:
    """Show the order, or as much of it as fits from whoever is up, and say where the `rest` is."""
    rows = _rows(context, viewer)
    shown = _window(rows, next((i for i, (_, up) in enumerate(rows) if up), 0))
    if len(shown) == len(rows):
        return Tracker(_card(context, viewer, shown, ""), [])
    footer = f" · {len(rows) - len(shown)} more {rest}"
    more = Button("Whole order", "order", (context.require_encounter().id, 0, 0))
    return Tracker(_card(context, viewer, shown, footer), [more])


def card_alone(context: PlayContext, viewer: Viewer) -> Card:
    """Show the order on a message whose buttons are not the tracker's to choose."""
    return render(context, viewer, "in /encounter show").card


def whole_order(context: PlayContext, number: int, *, replaces: bool) -> Reply:
    """Show every creature that the caller may see, a page at a time."""
    page = Page([line for line, _ in _rows(context, context.viewer)], number)
    row = page.buttons("order", lambda to: (context.require_encounter().id, to, 1))
    shown = _card(context, context.viewer, page.lines, f" · page {page.number + 1} of {page.count}")
    return Reply(cards=[shown], rows=[row], private=True, replaces=replaces)


def pause(context: PlayContext) -> Markup | None:
    paused = context.require_encounter().paused
    return Markup(_PAUSED[paused]) if paused else None


def deadline(context: PlayContext) -> Markup | None:
    timer = context.timer
    if timer is None or timer.deadline_at is None:
        return None
    due = timer.deadline_at
    word = "Overdue since" if timer.overdue else "Deadline"
    return md("⏳ {} {} ({})", word, timestamp(due, "f"), timestamp(due))


def health(context: PlayContext, creature: AnyCreature, viewer: Viewer) -> tuple[str, str]:
    """Return a bar and its caption."""
    full, text = bars.health(context.table, creature, viewer)
    return "▰" * full + "▱" * (bars.LENGTH - full), text


def who_is_up(context: PlayContext, viewer: Viewer) -> str:
    names = [each.name for each in turns.up(context.table) if viewer.sees(each)]
    if not names:
        return "The GM is up" if turns.up(context.table) else "Nobody is up"
    return f"{listing(names, most=4)} {'is' if len(names) == 1 else 'are'} up"


def _card(context: PlayContext, viewer: Viewer, shown: list[Markup], footer: str) -> Card:
    encounter = context.require_encounter()
    fight = encounter.fight
    title = f"Round {fight.round} · {who_is_up(context, viewer)}" if fight.round else "Who is in?"
    empty = None if shown else md("Nobody yet. Press Join; the GM adds foes with `/encounter add`.")
    body = lines((*shown, empty, pause(context), deadline(context)))
    return Card(
        title,
        body,
        colour=_colour(context, fight),
        footer=encounter.name + footer,
        map=map_cards.view(context, viewer),
    )


def _colour(context: PlayContext, fight: Fight) -> int:
    if not fight.round or not fight.spent:
        return GREY
    if fight.decided:
        return GREEN
    party = any(each.side == PARTY and not each.hidden for each in turns.up(context.table))
    return BLUE if party else RED


def _rows(context: PlayContext, viewer: Viewer) -> list[tuple[Markup, bool]]:
    """Return each line, and whether it is of someone who is up."""
    table, fight = context.table, context.require_encounter().fight
    spots = marks.spots(table, viewer)
    if not fight.round:
        return _crowd_rows(context, [*filter(viewer.sees, table.fighters)], viewer, spots)
    rows: list[tuple[Markup, bool]] = []
    for slot in fight.order:
        seen = [c for id in slot.members if viewer.sees(c := table.creatures[id])]
        # The title must not depend on who is hidden.
        title = order.title(table, replace(slot, members=tuple(each.id for each in seen)))
        if title:
            rows.append((md("**__{}__** `{}`", title[0].upper() + title[1:], slot.rank[0]), False))
        rows += _crowd_rows(context, seen, viewer, spots, None if title else slot.rank[0])
    return rows


def _crowd_rows(
    context: PlayContext,
    creatures: list[AnyCreature],
    viewer: Viewer,
    spots: Spots,
    rank: int | None = None,
) -> list[tuple[Markup, bool]]:
    """Return a row for each creature, or one for a crowd whose rows differ only in number."""
    shown = crowds.fold(creatures, lambda each, called: _line(context, each, viewer, spots, called))
    return [
        (_line(context, c, viewer, spots, name, rank), turns.is_up(context.table, c))
        for c, name in shown
    ]


def _line(
    context: PlayContext,
    creature: AnyCreature,
    viewer: Viewer,
    spots: Spots,
    called: str,
    rank: int | None = None,
) -> Markup:
    bar, caption = health(context, creature, viewer)
    up, out = turns.is_up(context.table, creature), turns.is_out(context.table, creature)
    name = md("**{}**" if up else "~~{}~~" if out else "{}", called)
    initiative = None if rank is None else md("`{}`", f"{rank:>2}")
    head = join(" ", (_marker(context, creature, up, out), initiative, bar, name))
    notes = shorten(" · ".join(_notes(context, creature, viewer)), _NOTES_LENGTH)
    spot = spots.get(creature.id)
    # What one who is out of sight has spent would tell how far it has moved.
    actions = _actions(context, creature) if up and (spot is None or spot.at) else None
    below = join(" · ", (spot and spot.text, actions and md("**{}**", actions), notes))
    return lines((join(" · ", (head, caption)), below and md("\u2003\u2002└ {}", below)))


def _marker(context: PlayContext, creature: AnyCreature, up: bool, out: bool) -> str:
    if up:
        return "▶️"
    if out:
        return "💀" if creature.has(DEAD) else "💤"
    fight = context.table.fight
    return "☑️" if fight and creature.id in fight.done else "▫️"


def _notes(context: PlayContext, creature: AnyCreature, viewer: Viewer) -> list[str]:
    player = context.player_of(creature)
    flags = {
        "hidden": creature.hidden,
        "away": player is not None and player.is_away(context.caller.now),
        "has orders": creature.orders is not None
        and deadlines.seconds_allowed(context) is not None,
    }
    readied = turns.readied(context.table, creature)
    return [
        *([f"ready: {readied.trigger}"] if readied else []),
        *map(str, creature.conditions),
        *context.rules.notes(context.table, creature, viewer),
        *(flag for flag, raised in flags.items() if raised),
    ]


def _actions(context: PlayContext, creature: AnyCreature) -> str | None:
    """Return `2 actions`, or None in a game that does not count them."""
    if not turns.counts_actions(context.table, creature):
        return None
    return counted(turns.actions_left(context.table, creature), "action")


def _window(rows: list[tuple[Markup, bool]], first_up: int) -> list[Markup]:
    """Return all the lines if they fit, or else those from whoever is up, into the next round."""
    every = [line for line, _ in rows]
    if sum(length(line) + 1 for line in every) <= _ROOM:
        return every
    return pages(every[first_up:] + every[:first_up], _ROOM)[0]
