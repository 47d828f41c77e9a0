"""`/help` and `/campaign show`: where things stand, and what to do next."""

from collections.abc import Iterable
from dataclasses import replace

from turnkeeper.play.asks import pending
from turnkeeper.play.campaign import bestiary, campaign_options, claims
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.records import Link
from turnkeeper.ui.reply import BLUE, Button, Card, Reply, channel_link, mention
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.random_tables import limits as table_limits
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, join, lines, md

_TOPICS = {
    "playing": """\
- `/character create` makes your character, and `/character show` has the sheet.
- On your turn, press the buttons or send `/attack`, `/use`, `/heal` or `/act`. `/done` ends it.
- Add `say` for narration and `done` to end the turn, and a whole turn is one post.
- With several characters, name one in `as`, or pick one with `/character use`.
- `/shop show` has prices for `/item buy`. `/item sell` gives half, or treasure's full worth.
- `/character note` keeps notes for you and the GM, and `/party show` has everyone at a glance.
- `/undo` takes back the latest change, if it is yours and rolled no dice. The GM can undo anything.
- `/recap` catches you up, and `/log` has everything.""",
    "running": """\
- `/campaign start` makes you the GM. `/campaign set` has the options.
- `/encounter start` opens a fight. `/encounter add` brings monsters, from `/bestiary` or stats.
- You act as your creature that is up. Name another in `as` to act out of turn, at no cost.
- A private channel or thread stays private. Mention the bot in a private thread to add it.
- `/say as:Innkeeper` speaks as anyone, with no sheet. `/party hire` adds hirelings.
- `/damage`, `/heal`, `/condition`, `/encounter turn` and `/undo` mend anything.
- Players get only a word for how hurt a foe is. Press Details for the numbers.
- `/table save` keeps a random table, and `/table roll` rolls it for you alone.
- `/odds encounter` tests a fight's balance, and `/campaign export` takes everything along.""",
    "map": """\
- The GM lays one out with `/map new` and `/map draw`, or `/map import` for a picture or a dungeon.
- `/map place who:party at:D4` puts creatures on it. `/encounter add` takes `at` too.
- `/map stock` hides texts, monsters, loot and traps. `/map sneak` may get the party past monsters.
- Press Move, or `/move to:` a square or a creature. Outside a fight it only takes time.
- `/map door` opens or closes a door next to you. `/map show` has the party's view.
- Attacks need sight and reach. `/attack move:True` goes up to the foe first.
- An area is a target: `/damage target:within 10 of D4 amount:2d6`.
- With `/campaign set option:fog value:on`, players see only what the party has seen.
- Monsters that it never saw stay on the map for the next fight. `/map list` has every map.""",
    "tables": """\
- `/table save name:Road rows:1-3 2d4 Goblins; 4-5 A pedlar; 6 [[1d6*10]] coins` keeps a table.
- Leave out `rows` for a form to paste into. Rows without numbers are equally likely.
- The first row may name the dice, such as `2d6`, `d66` or `d100`.
- Dice in a result are rolled, and `{Treasure}` rolls the table of that name.
- `/table import` reads text, markdown, spreadsheets and Foundry's RollTables.
- `/table roll` is private unless you make it public. Start fight adds the monsters that it names.
- `/table show` lists the tables. All of this is for GMs.""",
    "posting": """\
- The GM sets a deadline: `/campaign set option:deadline value:24h`. You get one reminder.
- At the deadline your `/orders set` run. Without any, the GM is told or the turn passes.
- `/away` has your turns resolve at once, until `/back`.
- `/turns` lists every fight that waits on you, and `/recap` says what you missed.
- `/say` posts in character; `[[d20+2]]` rolls in the middle of it.
- Edit and Delete, under your post, change it in the log too. A post that rolled dice stays.""",
    "dice": """\
- `/roll 2d6+3`, `4d6kh3`, `d20+5 adv`, `3d6!`, `5d10cs>=8`, `d20+5 vs 15`, `6x 4d6kh3`.
- Add a comment with `#`. In a campaign, a roll can name a stat of your character.
- A roll that could mean two things is never guessed at: you choose.
- `/macro save` names a roll, and `/odds roll` gives its exact chances.""",
    "limits": f"""\
- Names: {limits.NAME_LENGTH} characters. Items, conditions and sides: {limits.LABEL_LENGTH}.
- Narration: {limits.NARRATION_LENGTH:,} characters. Notes on a sheet: {limits.NOTES_LENGTH:,}.
- Creatures in a fight: {limits.CREATURES_IN_A_FIGHT}. \
Characters in a campaign: {limits.CHARACTERS_IN_A_CAMPAIGN}.
- On one creature: {limits.CONDITIONS} conditions and {limits.ITEMS_CARRIED} different items.
- A map: {limits.MAP_SIDE}x{limits.MAP_SIDE} squares.
- Monsters in a bestiary: {bestiary.MOST_MONSTERS:,}.
- Random tables: {table_limits.TABLES_IN_A_CAMPAIGN}, of up to {table_limits.ROWS:,} rows, \
nested up to {table_limits.DEPTH} deep.""",
    "privacy": """\
The bot stores your Discord id, your macros and recent rolls, and what is played through its \
commands. It cannot read other messages. `/forget-me` removes your macros, your settings and \
your id, and a GM can delete a whole campaign.""",
}
TOPICS_ANYWHERE = ("dice", "privacy")
_OUTSIDE = md(
    "Here you can use `/roll`, `/odds roll` and `/macro`. "
    "Campaigns live in servers that have added the bot."
)
_NOT_HERE = md("**These commands work only in a server that has added the bot.**")


def topics(context: PlayContext | None) -> dict[str, str]:
    """The general pages, this campaign's game's, and the overview of each game."""
    overviews = {
        key: next(iter(each.topics.values())) for key, each in RULESETS.items() if each.topics
    }
    return {**_TOPICS, **(context.rules.topics if context else {}), **overviews}


def help_page(context: PlayContext | None, topic: str | None) -> Reply:
    known = topics(context)
    if topic is not None:
        name = pick(topic, known, "help topic")
        return _page(name.capitalize(), Markup(known[name]), known)
    if context and (ask := pending.for_caller(context)):
        text = md("The GM has asked you for a check of **{}**. Press Roll.", ask.tested)
        roll = Button("Roll", "ask_roll", (ask.id,))
        return replace(_page("What to do next", text, known), rows=[[roll]])
    return _page("What to do next", _next_step(context), known)


def outside_servers(topic: str | None) -> Reply:
    """Help for a DM, or for a server in which only the caller has the bot."""
    if topic is None:
        return _page("What to do next", _OUTSIDE, TOPICS_ANYWHERE)
    known = topics(None)
    name = pick(topic, known, "help topic")
    note = None if name in TOPICS_ANYWHERE else _NOT_HERE
    return _page(name.capitalize(), lines((note, Markup(known[name]))), TOPICS_ANYWHERE)


def _page(title: str, body: Markup, others: Iterable[str]) -> Reply:
    footer = f"More with /help topic: {', '.join(others)}"
    return Reply(cards=[Card(title, body, colour=BLUE, footer=footer)], private=True)


async def campaign(context: PlayContext) -> Reply:
    links = (await context.records.read(Link)).values()
    channels = sorted(context.visible(each.channel_id for each in links))
    options = (
        md(
            "`{}` **{}** · {}",
            each.name,
            campaign_options.shown(context, each),
            each.explain(context.table.option(each)),
        )
        for each in campaign_options.options_of(context.rules)
    )
    overridden = context.encounter and ", ".join(context.encounter.options)
    facts = (
        md("**{}**", context.campaign.name),
        md("**Game:** {}", context.rules.title),
        md(
            "**GM:** {}",
            join(", ", map(mention, context.gm_ids)) or md("nobody; see `/campaign gm`"),
        ),
        md("**Channels:** {}", join(" ", map(channel_link, channels))),
        md("**Characters:** {}", sum(map(context.viewer.sees, context.roster))),
    )
    footer = f"Set for the fight here only: {overridden}" if overridden else ""
    shown = Card("Options", lines(options), colour=BLUE, footer=footer)
    return Reply(lines(facts), cards=[shown], private=True)


def _next_step(context: PlayContext | None) -> Markup:
    if context is None:
        titles = " or ".join(rules.title for rules in RULESETS.values())
        return md(
            "There is no campaign here yet. `/campaign start` begins one of {}, with you as GM.\n"
            "`/roll` works without one.",
            titles,
        )
    return _for_the_gm(context) if context.is_gm else _for_a_player(context)


def _for_the_gm(context: PlayContext) -> Markup:
    fight = context.table.fight
    if fight is None:
        return md(
            "Have players run `/character create`, then open a fight with `/encounter start`."
        )
    if not fight.round:
        sample = next(iter(context.rules.samples), None)
        if sample is None:
            return md("Add foes with `/encounter add`, then press Begin.")
        return md("Add foes, such as `/encounter add name:{} count:2`, then press Begin.", sample)
    if fight.decided:
        return md("One side is left standing. Finish with `/encounter end`.")
    if any(not context.player_of(each) for each in turns.up(context.table)):
        return md("Your monsters are up: `/attack`, `/act`, then `/done`.")
    return md("The players are up. `/encounter next` moves on without them.")


def _for_a_player(context: PlayContext) -> Markup:
    if claims.waiting(context):
        return md("Your character is waiting. Take it back with `/character claim`.")
    table = context.table
    mine = [each for each in context.roster if context.owns(each)]
    if not mine and not context.rules.examples:
        return md("Make a character with `/character create`.")
    if not mine:
        name, stats = next(iter(context.rules.ready_made(table.options).items()))
        return md(
            "Make a character: `/character create name:{} stats:{}`\nLeave out `stats` for a form.",
            name,
            stats,
        )
    if all(each.has(DEAD) for each in mine):
        return _after_a_death(context, mine)
    mine = [each for each in mine if not each.has(DEAD)]
    if table.fight is None:
        return md("No fight is on. Try `/say`, `/check`, `/item add` or `/character show`.")
    if not any(map(table.has_joined, mine)):
        return md("There is a fight here. Get in with `/encounter join`.")
    if any(turns.is_up(table, each) for each in mine):
        return md("It is your turn: `/attack`, or `/act` for anything else. `/done` ends it.")
    return md("Wait for your ping. Meanwhile: `/recap`, `/say`, or `/orders set`.")


def _after_a_death(context: PlayContext, dead: list[AnyCreature]) -> Markup:
    names, last = listing([each.name for each in dead]), dead[-1].name
    return lines(
        (
            md("{} {} dead.", names, "is" if len(dead) == 1 else "are"),
            md("- Make a new character with `/character create`, or ask the GM for a hireling."),
            context.encounter and md("- Then get into the fight with `/encounter join`."),
            md("- For last words, use `/say` and name {} in `as`.", last),
            md("- Outside a fight, name {} in `/character retire` to leave the party.", last),
        )
    )
