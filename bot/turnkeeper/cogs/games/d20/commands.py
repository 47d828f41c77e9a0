"""The commands that only d20 games have."""

from dataclasses import dataclass
from typing import Any, Literal

from discord import Interaction
from discord.app_commands import Range, Transform, rename
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import as_option
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.proposals import proposing
from turnkeeper.play.proposals.actions import GroupAction, ids
from turnkeeper.ui.autocomplete.suggest import Actor, Suggest, Targets, actor_of
from turnkeeper.ui.flow import play, play_once, show
from turnkeeper.ui.reply import BLUE, Card, Reply, Response
from turnkeeper.ui.transport.controls import control
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.games.d20 import display, editing, rest
from turnkeeper_rules.games.d20.actions import choosing, library, uses
from turnkeeper_rules.games.d20.combat import morale
from turnkeeper_rules.games.d20.effects import reactions
from turnkeeper_rules.games.d20.rest import Kind
from turnkeeper_rules.games.d20.ruleset import D20
from turnkeeper_rules.games.d20.sheet import D20Creature
from turnkeeper_rules.markup import lines, md


@dataclass(frozen=True)
class Rest(GroupAction, kind="d20.rest"):
    length: Kind

    def summary(self, context: PlayContext) -> str:
        return f"take a {self.length} rest ({self.names(context)})"

    def play(self, context: PlayContext) -> None:
        rest.take(context.table, self.group(context), self.length)


def _actions(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(D20)
    return list(library.actions(actor_of(context, options)))


def _defaults(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(D20)
    return [*choosing.free_actions(actor_of(context, options)), choosing.BEST]


def _counters(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(D20)
    return list(uses.limits(actor_of(context, options)))


def _reactions(context: PlayContext, options: Any) -> list[str]:
    return list(reactions.of(context.table, owners(context, getattr(options, "as"))[0]))


def _settings(context: PlayContext, options: Any) -> tuple[str, ...]:
    context.require_rules(D20)
    return reactions.SETTINGS


ActionName = Transform[str, Suggest(_actions)]
DefaultName = Transform[str, Suggest(_defaults)]
CounterName = Transform[str, Suggest(_counters)]
ReactionName = Transform[str, Suggest(_reactions)]
Setting = Transform[str, Suggest(_settings)]


class ActionCommands(commands.GroupCog, name="action"):
    """Keep a creature's attacks, spells and other actions."""

    @command()
    @as_option
    async def save(
        self, interaction: Interaction, name: ActionName, does: str, as_: Actor | None = None
    ) -> Reply:
        """Keep an action, for /attack, /heal or /use.

        Args:
            name: What it is called. One of the same name is replaced.
            does: Such as +5, 1d8+3 slashing, or DC 15 dex, 8d6 fire, half, or Bite + 2 Claw.
        """

        def use_case(context: PlayContext) -> None:
            for creature in owners(context, as_):
                editing.save_action(context.table, creature, name, does)

        return await play(interaction, use_case)

    @command()
    @as_option
    async def default(
        self, interaction: Interaction, name: DefaultName, as_: Actor | None = None
    ) -> Reply:
        """Choose the action of the attack buttons, and of an /attack that names none.

        Args:
            name: An action that uses nothing up, or best to leave it to the bot.
        """

        def use_case(context: PlayContext) -> None:
            for creature in owners(context, as_):
                choosing.set_default(context.table, creature, name)

        return await play(interaction, use_case)

    @command("list")
    @as_option
    async def list_actions(self, interaction: Interaction, as_: Actor | None = None) -> Response:
        """List your actions and counters."""

        def view(context: PlayContext) -> Reply:
            creature = owners(context, as_)[0]
            body = lines(display.action_lines(context.table, creature))
            body = body or md("None yet. Use `/action save`.")
            return Reply(cards=[Card(creature.name, body, colour=BLUE)], private=True)

        return await show(interaction, view)

    @command()
    @as_option
    async def delete(
        self, interaction: Interaction, name: ActionName, as_: Actor | None = None
    ) -> Reply:
        """Remove an action.

        Args:
            name: The action.
        """

        def use_case(context: PlayContext) -> None:
            for creature in owners(context, as_):
                editing.delete_action(context.table, creature, name)

        return await play(interaction, use_case)


class Reactions(commands.GroupCog, name="reactions"):
    """Answer in advance whether to use a reaction."""

    @command("set")
    @as_option
    async def set_answer(
        self, interaction: Interaction, name: ReactionName, when: Setting, as_: Actor | None = None
    ) -> Reply:
        """Say when to use a reaction, so that play need not wait for you.

        Args:
            name: An action that has a trigger, or opportunity attack.
            when: One of auto, ask, never, over 10 (damage), on a critical, and level 3+ (a spell).
        """

        def use_case(context: PlayContext) -> None:
            for creature in owners(context, as_):
                reactions.set_answer(context.table, creature, name, when)

        return await play(interaction, use_case)

    @command("show")
    @as_option
    async def show_answers(self, interaction: Interaction, as_: Actor | None = None) -> Response:
        """List your reactions, and when each is used."""

        def view(context: PlayContext) -> Reply:
            creature = owners(context, as_)[0]
            body = lines(display.reaction_lines(context.table, creature))
            body = body or md("None yet. `/help topic:effects` shows how to write one.")
            footer = "Change one with /reactions set."
            card = Card(f"{creature.name}'s reactions", body, colour=BLUE, footer=footer)
            return Reply(cards=[card], private=True)

        return await show(interaction, view)


class D20Commands(commands.Cog):
    @command()
    @as_option
    @rename(most="max", refilled_by="rest")
    async def counter(
        self,
        interaction: Interaction,
        name: CounterName,
        change: Range[int, -9999, 9999] | None = None,
        most: Range[int, 0, 9999] | None = None,
        refilled_by: Literal["short", "long", "none"] | None = None,
        as_: Actor | None = None,
    ) -> Reply:
        """Count spell slots and the like. With only a name, use one.

        Args:
            name: What is counted.
            change: Such as -2 to use two, or 1 to get one back.
            most: Its maximum, to start or change it. 0 removes it.
            refilled_by: The rest that refills it; by default, a long one.
        """

        def use_case(context: PlayContext) -> None:
            for creature in owners(context, as_):
                editing.count(context.table, creature, name, change, most, refilled_by)

        return await play(interaction, use_case)

    @command()
    async def rest(self, interaction: Interaction, kind: Kind, who: Targets | None = None) -> Reply:
        """GM or party: rest, to heal and to get back what is used up.

        Args:
            kind: Short or long.
            who: By default, all of the party.
        """

        def choose(context: PlayContext) -> Rest:
            context.require_rules(D20)
            party = [each for each in lookup.present(context) if each.side == PARTY]
            resting = context.onlookers(party) if who is None else groups.targets(context, who)
            return Rest(ids(resting), kind)

        return await play(interaction, proposing.lead, "call a rest", choose)

    @command()
    async def morale(self, interaction: Interaction, target: Targets) -> Reply:
        """GM: roll morale.

        Args:
            target: A creature, a family such as Goblins, or a side.
        """
        return await play(interaction, _roll_morale, target)


@control("d20_morale")
async def morale_pressed(interaction: Interaction, creature_id: str) -> Reply:
    def use_case(context: PlayContext) -> None:
        _require_morale(context)
        side = lookup.by_id(context, creature_id).side
        kin = [each for each in context.table.fighters if each.side == side and not each.hidden]
        morale.check(context.table, kin)

    return await play_once(interaction, use_case)


def _roll_morale(context: PlayContext, target: str) -> None:
    _require_morale(context)
    morale.check(context.table, groups.targets(context, target))


def _require_morale(context: PlayContext) -> None:
    context.require_rules(D20)
    context.require_gm("roll morale")


def owners(context: PlayContext, as_: str | None) -> list[D20Creature]:
    context.require_rules(D20)
    return groups.controlled(context, as_)
