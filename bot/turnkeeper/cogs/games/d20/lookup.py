"""`/lookup`: what the bot does for a spell, a feature, an item, a condition or a monster."""

from contextlib import suppress
from typing import Any

from discord import Interaction
from discord.app_commands import Transform
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.play.campaign import bestiary
from turnkeeper.play.engine import groups, homebrew
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files import dry_run
from turnkeeper.play.moves.move import key_of
from turnkeeper.ui.autocomplete.suggest import Suggest
from turnkeeper.ui.flow import reading, show
from turnkeeper.ui.reply import BLUE, Button, Card, Form, Reply, Response
from turnkeeper.ui.transport.controls import control
from turnkeeper.ui.views import sheets
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing.names import fold, pick
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.compendium import entries, wording
from turnkeeper_rules.games.d20.compendium import homebrew as notation
from turnkeeper_rules.games.d20.compendium.entries import KINDS, Entry
from turnkeeper_rules.games.d20.gear import catalog, reports
from turnkeeper_rules.games.d20.options import STYLE, edition_of
from turnkeeper_rules.games.d20.ruleset import D20
from turnkeeper_rules.markup import lines, md
from turnkeeper_rules.refusal import Refused

from .homebrew import form


async def _names(context: PlayContext, options: Any = None) -> list[str]:
    context.require_rules(D20)
    monsters = await bestiary.entries(context) if context.is_gm else ()
    edition = edition_of(context.table)
    shipped = (name for kind in KINDS for name in entries.every(kind, edition))
    own, conditions = await homebrew.texts(context), content.load("conditions", edition)
    return [*own, *shipped, *catalog.every(edition), *conditions, *content.notation(), *monsters]


AnyName = Transform[str, Suggest(_names)]


class Lookup(commands.Cog):
    @command()
    async def lookup(self, interaction: Interaction, name: AnyName) -> Response:
        """Read what the bot does for a spell, a feature, an item or a condition.

        Args:
            name: A GM can also name a monster.
        """
        return await show(interaction, _view, name)


@control("d20_copy")
async def copy_pressed(interaction: Interaction, kind: str, key: str) -> Form:
    async with reading(interaction) as context:
        name = next((name for name in await _names(context) if key_of(name) == key), "")
        if kind == "monster" and (stats := await _monster(context, name)):
            fields = sheets.name_field(f"My {name}"), sheets.stats_field(context, stats)
            return Form("Add to the bestiary", "save_monster", fields)
        for entry in (entry for entry in await _entries(context, name) if entry.kind == kind):
            return form(f"My {entry.name}"[: limits.LABEL_LENGTH], notation.write(entry))
    raise Refused("That entry is gone. Use /lookup again.")


async def _view(context: PlayContext, typed: str) -> Reply:
    """Show all that has a name, since a spell and a trait can share one."""
    names = {fold(name): name for name in await _names(context)}
    found, edition = await _entries(context, typed), edition_of(context.table)
    ware = None if fold(typed) in names else catalog.identify(typed, edition)
    name = found[0].name if found else ware.name if ware else pick(typed, names.values(), "entry")
    cards, copies = [], dict[str, str]()
    for entry in await _entries(context, name):
        cards += [Card(entry.name, lines(wording.entry_lines(entry, _own(context))), colour=BLUE)]
        copies[entry.kind] = entry.name
    if ware := ware or catalog.every(edition).get(name):
        cards += [Card(ware.name, lines(reports.lines(ware)), colour=BLUE)]
    if fold(name) in content.load("conditions", edition):
        body = lines(wording.condition_lines(fold(name), context.table.option(STYLE)))
        cards += [Card(name.capitalize(), body, colour=BLUE)]
    if name in content.notation():
        cards += [Card(name, lines(wording.notation_lines(name)), colour=BLUE)]
    if stats := await _monster(context, name):
        table, monster = dry_run.create(context.rules, name, stats, context.table.options)
        body = lines((md("HP **{}**", stats.get("hp")), *context.rules.describe(table, monster)))
        cards += [Card(name, body, colour=BLUE)]
        copies["monster"] = name
    buttons = [
        Button("Copy" if len(copies) == 1 else f"Copy the {kind}", "d20_copy", (kind, key_of(of)))
        for kind, of in copies.items()
    ]
    return Reply(cards=cards, rows=[buttons] if buttons else [], private=True)


async def _entries(context: PlayContext, name: str) -> list[Entry]:
    texts = (await homebrew.texts(context)).items()
    same = (
        notation.read(*pair) for pair in texts if entries.key_of(pair[0]) == entries.key_of(name)
    )
    own = {entry.kind: entry for entry in same}
    found = (own.get(kind) or entries.find(kind, name, edition_of(context.table)) for kind in KINDS)
    return [*filter(None, found)]


async def _monster(context: PlayContext, name: str) -> Stats | None:
    if not context.is_gm:
        return None
    monsters = await bestiary.entries(context)
    return monsters[spelled] if (spelled := monsters.spelled(name)) else None


def _own(context: PlayContext) -> Stats | None:
    """Return the stats of a player's character, if it has a level to work figures out from."""
    with suppress(Refused):
        stats: Stats = groups.controlled(context, None)[0].sheet.stats
        return stats if "level" in stats and not context.is_gm else None
    return None
