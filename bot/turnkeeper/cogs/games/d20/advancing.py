"""Between fights: experience, levels and hit dice."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from discord import Interaction
from discord.app_commands import Range, Transform, rename
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.people import party
from turnkeeper.ui.autocomplete.suggest import Actor, Suggest, Targets
from turnkeeper.ui.flow import play, show
from turnkeeper.ui.reply import Menu, Reply, Response
from turnkeeper.ui.transport.controls import all_chosen, control
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.games.d20.characters import (
    advancing,
    answering,
    classes,
    experience,
    hit_dice,
)
from turnkeeper_rules.games.d20.characters.events import LevelGained
from turnkeeper_rules.games.d20.ruleset import D20
from turnkeeper_rules.games.d20.sheet import D20Creature
from turnkeeper_rules.refusal import Refused

from . import choices

_ROWS = 5


def _classes(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(D20)
    return list(classes.every())


ClassName = Transform[str, Suggest(_classes)]


class Levels(commands.GroupCog, name="character"):
    """Make and look after characters."""

    @command()
    @rename(in_class="class")
    async def level(
        self, interaction: Interaction, in_class: ClassName | None = None, name: Actor | None = None
    ) -> Reply:
        """Gain a level that the XP allows. The GM can give one at any time.

        Args:
            in_class: To add a class, or to choose among several.
            name: Whose; by default, yours.
        """

        def use_case(context: PlayContext) -> None:
            context.require_rules(D20)
            advancing.gain_level(context.table, lookup.actor(context, name), in_class)

        return _with_menus(await play(interaction, use_case))

    @command("choices")
    async def show_choices(self, interaction: Interaction, name: Actor | None = None) -> Response:
        """See and swap the skills, spells and other choices of a class.

        Args:
            name: Whose; by default, yours.
        """

        def view(context: PlayContext) -> Reply:
            context.require_rules(D20)
            return choices.panel(context, lookup.actor(context, name))

        return await show(interaction, view)


class PartyXp(commands.GroupCog, name="party"):
    """Look after the whole party."""

    @command()
    async def xp(
        self, interaction: Interaction, amount: Range[int, 1, 355_000], who: Targets | None = None
    ) -> Reply:
        """GM: give experience points.

        Args:
            amount: How many each one gains.
            who: By default, all of the party.
        """

        def use_case(context: PlayContext) -> None:
            context.require_rules(D20)
            context.require_gm("give XP")
            here = (member for member in party.members(context) if not member.has(DEAD))
            living = [member for member in here if member.id in context.table.creatures]
            group = context.onlookers(living) if who is None else groups.targets(context, who)
            experience.award(context.table, group, amount)

        return await play(interaction, use_case)


@control("d20_hit_die")
async def hit_die_pressed(interaction: Interaction, creature_id: str) -> Reply:
    def use_case(context: PlayContext) -> None:
        hit_dice.spend(context.table, choices.owned(context, creature_id))

    return await play(interaction, use_case)


@control("d20_level")
async def level_pressed(interaction: Interaction, creature_id: str, level: str, key: str) -> Reply:
    def use_case(context: PlayContext) -> None:
        advancing.gain_level(context.table, _at_level(context, creature_id, int(level) - 1), key)

    return _with_menus(await play(interaction, use_case))


@control("d20_pick")
async def answer_picked(
    interaction: Interaction, creature_id: str, level: str, key: str, kept: str, room: str
) -> Reply:
    def use_case(context: PlayContext) -> None:
        creature = _at_level(context, creature_id, int(level))
        answering.fill(context.table, creature, key, int(kept), int(room), all_chosen(interaction))

    return await play(interaction, use_case)


def _at_level(context: PlayContext, creature_id: str, level: int) -> D20Creature:
    creature = choices.owned(context, creature_id)
    if (now := experience.level_of(creature.sheet)) != level:
        raise Refused(
            f"{creature.name} is at level {now} by now. Use /character level or /character choices."
        )
    return creature


def _with_menus(reply: Reply) -> Reply:
    """Put a menu for each of a new level's choices above a reply's buttons."""
    if (report := reply.report) is None:
        return reply
    gains = (event for event in report.events if isinstance(event, LevelGained))
    menus = [[menu] for gain in gains for menu in _menus(report.context, gain)]
    buttons = [row for row in reply.rows if row]
    return replace(reply, rows=[*menus[: max(0, _ROWS - len(buttons))], *buttons])


def _menus(context: PlayContext, gain: LevelGained) -> Iterator[Menu]:
    given = context.table.creatures[gain.who.id].sheet.given
    for opening in gain.openings:
        picked = answering.find(given, key := answering.key_of(opening.choice))
        offered = {name: f"{choices.label(name, given)} (suggested)" for name in opening.suggested}
        rest = (name for name in answering.others(given, picked) if name not in offered)
        how = "one for +2, or two" if picked.choice.picks == "scores" else opening.room
        yield Menu(
            f"{picked.choice.name}: pick {how}",
            "d20_pick",
            offered | {name: choices.label(name, given) for name in rest},
            (gain.who.id, gain.level, key, opening.kept, opening.room),
            several=True,
            most=opening.room,
        )
