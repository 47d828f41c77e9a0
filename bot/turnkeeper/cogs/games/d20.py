"""The commands and moves that only d20 games have."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from discord import Interaction
from discord.app_commands import Range, Transform, rename
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import as_option
from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.moves.catalog import area_move, moves_of
from turnkeeper.play.moves.move import Move
from turnkeeper.ui.autocomplete.suggest import Actor, Suggest, Targets, actor_of
from turnkeeper.ui.flow import play, play_once, show
from turnkeeper.ui.reply import BLUE, Card, Reply, Response
from turnkeeper.ui.transport.controls import control
from turnkeeper_rules.core.combat import actions, attacks
from turnkeeper_rules.core.interface.values import Attack, Heal
from turnkeeper_rules.core.map import positions, reach
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.games.d20 import display, editing, rest
from turnkeeper_rules.games.d20.actions import choosing, library, uses
from turnkeeper_rules.games.d20.combat import conditions, healing, health, morale
from turnkeeper_rules.games.d20.rest import Kind
from turnkeeper_rules.games.d20.ruleset import D20
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.markup import lines, md


def _actions(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(D20)
    return list(library.actions(actor_of(context, options)))


def _defaults(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(D20)
    return [*choosing.free_actions(actor_of(context, options)), choosing.BEST]


def _counters(context: PlayContext, options: Any) -> list[str]:
    context.require_rules(D20)
    return list(uses.limits(actor_of(context, options)))


ActionName = Transform[str, Suggest(_actions)]
DefaultName = Transform[str, Suggest(_defaults)]
CounterName = Transform[str, Suggest(_counters)]


class ActionCommands(commands.GroupCog, name="action"):
    """Keep a creature's attacks, spells and other actions."""

    @command()
    @as_option
    async def save(
        self, interaction: Interaction, name: ActionName, does: str, as_: Actor | None = None
    ) -> Reply:
        """Keep an action, for /attack or /heal to use.

        Args:
            name: What it is called. One of the same name is replaced.
            does: Such as +5, 1d8+3 slashing, or DC 15 dex, 8d6 fire, half, or Bite + 2 Claw.
        """

        def use_case(context: PlayContext) -> None:
            for creature in _owners(context, as_):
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
            for creature in _owners(context, as_):
                choosing.set_default(context.table, creature, name)

        return await play(interaction, use_case)

    @command("list")
    @as_option
    async def list_actions(self, interaction: Interaction, as_: Actor | None = None) -> Response:
        """List your actions and counters."""

        def view(context: PlayContext) -> Reply:
            creature = _owners(context, as_)[0]
            body = lines(display.action_lines(creature)) or md("None yet. Use `/action save`.")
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
            for creature in _owners(context, as_):
                editing.delete_action(context.table, creature, name)

        return await play(interaction, use_case)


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
            for creature in _owners(context, as_):
                editing.count(context.table, creature, name, change, most, refilled_by)

        return await play(interaction, use_case)

    @command()
    async def rest(self, interaction: Interaction, kind: Kind, who: Targets | None = None) -> Reply:
        """GM: rest, to heal and to get back what is used up.

        Args:
            kind: Short or long.
            who: By default, all of the party.
        """

        def use_case(context: PlayContext) -> None:
            context.require_rules(D20)
            context.require_gm("call a rest")
            party = [each for each in lookup.present(context) if each.side == PARTY]
            resting = context.onlookers(party) if who is None else groups.targets(context, who)
            rest.take(context.table, resting, kind)

        return await play(interaction, use_case)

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


def _owners(context: PlayContext, as_: str | None) -> list[D20Creature]:
    context.require_rules(D20)
    return groups.controlled(context, as_)


@moves_of(D20)
def _moves(table: D20Table, me: D20Creature) -> Iterator[Move]:
    def heal(means: str, table: D20Table, healer: D20Creature, patient: D20Creature) -> None:
        actions.heal(table, healer, patient, Heal(means=means))

    def go_and_heal(means: str, table: D20Table, healer: D20Creature, patient: D20Creature) -> None:
        if reach.walk_within(table, healer, patient, healing.reach(healer, means)):
            heal(means, table, healer, patient)

    for means in healing.means(me):
        needy, is_first_aid = healing.in_need(table, me, means), means == healing.FIRST_AID
        label = means if is_first_aid else f"Heal with {means}"
        if attack := healing.as_area(me, Heal(means=means)):
            yield replace(area_move(label, attack, needy, helps=True), prominent=_any_dying(needy))
            continue
        yield Move(
            label, partial(heal, means), targets=needy, prominent=_any_dying(needy), helps=True
        )
        far = [c for c in needy if not positions.is_within(table, me, c, healing.reach(me, means))]
        label = "Move and give first aid" if is_first_aid else f"Move and heal with {means}"
        rule = partial(go_and_heal, means)
        yield Move(label, rule, targets=far, prominent=_any_dying(far), helps=True)
    yield Move("Stand up", conditions.stand_up, prominent=True)
    yield Move("Dodge", partial(attacks.attack_group, targets=[], attack=Attack(weapon="Dodge")))


def _any_dying(creatures: list[D20Creature]) -> bool:
    return any(map(health.is_dying, creatures))


COGS = (ActionCommands, D20Commands)
