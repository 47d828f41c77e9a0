"""`/cast` and `/spell`."""

from typing import Any, Literal

from discord import Interaction
from discord.app_commands import Range, Transform
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import Say, action_options, as_option
from turnkeeper.play.combat import using
from turnkeeper.play.combat.acting import ActionOptions
from turnkeeper.play.engine import groups, homebrew
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui.autocomplete.suggest import Actor, Suggest, Targets, actor_of
from turnkeeper.ui.flow import play, show
from turnkeeper.ui.reply import BLUE, Card, Reply, Response
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.games.d20 import display
from turnkeeper_rules.games.d20.actions import casting
from turnkeeper_rules.games.d20.actions import metamagic as readying
from turnkeeper_rules.games.d20.characters import spell_limits
from turnkeeper_rules.games.d20.compendium import spellbook
from turnkeeper_rules.games.d20.options import ADVANTAGE, ANYWAY, edition_of
from turnkeeper_rules.games.d20.ruleset import D20
from turnkeeper_rules.games.d20.sheet import D20Creature
from turnkeeper_rules.markup import lines, md

from .commands import owners


def _castable(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(D20)
    return casting.castable(actor_of(context, options))


def _metamagic(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(D20)
    return [*readying.options(actor_of(context, options))]


async def _every(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(D20)
    return spellbook.names(await homebrew.texts(context), "spell", edition_of(context.table))


def _listed(context: PlayContext, options: Any) -> list[str]:
    return [*spellbook.of(owners(context, getattr(options, "as"))[0])]


Castable = Transform[str, Suggest(_castable)]
Metamagic = Transform[str, Suggest(_metamagic, listed=True)]
AnySpells = Transform[str, Suggest(_every, listed=True)]
ListedSpells = Transform[str, Suggest(_listed, listed=True)]


class Casting(commands.Cog):
    @command()
    @action_options
    async def cast(
        self,
        interaction: Interaction,
        spell: Castable,
        target: Targets | None = None,
        level: Range[int, 1, 9] | None = None,
        as_: Actor | None = None,
        say: Say | None = None,
        done: bool = False,
        advantage: Literal["advantage", "disadvantage"] | None = None,
        anyway: bool | None = None,
        metamagic: Metamagic | None = None,
    ) -> Reply:
        """Cast a spell.

        Args:
            spell: One that you know.
            target: A name, a list, a group, or a square for an area. By default, yourself.
            level: The slot to spend. By default the lowest that will do, or none for a ritual.
            advantage: Roll two d20s, and keep one.
            anyway: Do it even though your turn has no room for it.
            metamagic: A way of yours to change it, such as Quickened Spell.
        """

        def use_case(context: PlayContext) -> None:
            context.require_rules(D20)
            group = groups.actors(context, as_)
            name = casting.meant(context.table, group[0], spell, level)
            if metamagic:
                readying.ready(context.table, group[0], metamagic, name)
                group[0] = context.table.current(group[0])
            attack = Attack(weapon=name, extras={ADVANTAGE.name: advantage, ANYWAY.name: anyway})
            using.use_action(context, group, target, attack, ActionOptions(as_, say, done))

        return await play(interaction, use_case)


class SpellCommands(commands.GroupCog, name="spell"):
    """Keep the list of a creature's spells."""

    @command()
    @as_option
    async def add(
        self, interaction: Interaction, name: AnySpells, as_: Actor | None = None
    ) -> Reply:
        """Learn spells.

        Args:
            name: A spell or a list, such as Fireball, Shield, Misty Step (1/day).
        """

        async def use_case(context: PlayContext) -> None:
            for caster in _casters(context, as_):
                spellbook.add(context.table, caster, name, await homebrew.texts(context))
                spell_limits.tell(context.table, caster)

        return await play(interaction, use_case)

    @command()
    @as_option
    async def remove(
        self, interaction: Interaction, name: ListedSpells, as_: Actor | None = None
    ) -> Reply:
        """Forget spells.

        Args:
            name: A spell or a list.
        """

        def use_case(context: PlayContext) -> None:
            for caster in _casters(context, as_):
                spellbook.remove(context.table, caster, name)

        return await play(interaction, use_case)

    @command()
    @as_option
    async def prepare(
        self, interaction: Interaction, name: ListedSpells, as_: Actor | None = None
    ) -> Reply:
        """Choose which of your spells are prepared. Cantrips always are.

        Args:
            name: The whole list, or all.
        """

        def use_case(context: PlayContext) -> None:
            for caster in _casters(context, as_):
                spellbook.prepare(context.table, caster, name)
                spell_limits.tell(context.table, caster)

        return await play(interaction, use_case)

    @command("list")
    @as_option
    async def list_spells(self, interaction: Interaction, as_: Actor | None = None) -> Response:
        """List your spells and slots."""

        def view(context: PlayContext) -> Reply:
            caster = owners(context, as_)[0]
            body = lines(display.spell_lines(caster)) or md("None yet. Use `/spell add`.")
            card = Card(
                f"{caster.name}'s spells", body, colour=BLUE, footer="/lookup explains one."
            )
            return Reply(cards=[card], private=True)

        return await show(interaction, view)


def _casters(context: PlayContext, as_: str | None) -> list[D20Creature]:
    casters = owners(context, as_)
    if any(context.characters[caster.id].encounter_id for caster in casters):
        context.require_gm("change spells during a fight")
    return casters
