"""The deeds that every game has. Start one with `choices.play`, so that its rules can ask."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Interval

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.values import Attack, Check, Heal
from turnkeeper_rules.core.map import movement
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import AnyCreature, Effect, Label, Orders
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.tactics.turn import take_turn

from . import actions, attacks, choices, conditions, order, saves, turns
from .choices import Deed, deed

Ids = tuple[str, ...]


def ids(creatures: Iterable[AnyCreature]) -> Ids:
    return tuple(creature.id for creature in creatures)


def named(table: AnyTable, ids: Ids) -> list[AnyCreature]:
    return [table.creatures[id] for id in ids]


@dataclass(frozen=True)
class Actors:
    """Those whom one command is for, which is usually one creature."""

    ids: Ids
    lenient: bool = True
    """One who is refused is passed over. Otherwise it is all or nothing."""
    done: bool = False
    """The turn of each who acted ends afterwards."""

    def act(
        self,
        table: AnyTable,
        rule: Callable[[AnyCreature], object],
        target: AnyCreature | None = None,
    ) -> None:
        """Run a rule for each in turn, until any `target` drops."""
        group = named(table, self.ids)
        acted = actions.one_by_one(table, group, rule, target=target, lenient=self.lenient)
        if self.done:
            choices.play(table, Finish(ids(acted)))


@deed("attack")
class Strike(Deed):
    actors: Actors
    target: str
    attack: Attack
    times: Annotated[int, Interval(ge=1, le=limits.ATTACKS_AT_ONCE)] = 1

    def play(self, table: AnyTable) -> None:
        foe = table.creatures[self.target]

        def strike(attacker: AnyCreature) -> None:
            attacks.attack_repeatedly(table, attacker, foe, self.attack, self.times)

        self.actors.act(table, strike, foe)


@deed("use")
class UseOn(Deed):
    """An action that takes a group: on these targets, or at the attack's aim."""

    actors: Actors
    targets: Ids | None
    """None for each user's `Ruleset.implied_targets`."""
    attack: Attack

    def play(self, table: AnyTable) -> None:
        def use(user: AnyCreature) -> None:
            if self.targets is None:
                targets = table.rules.implied_targets(table, user, self.attack) or ()
            else:
                targets = named(table, self.targets)
            attacks.attack_group(table, user, targets, self.attack)

        self.actors.act(table, use)


@deed("heal")
class Treat(Deed):
    actors: Actors | None
    """None when the GM heals outright."""
    patients: Ids
    heal: Heal
    done: Ids = ()
    """Whose turns the GM ends afterwards."""

    def play(self, table: AnyTable) -> None:
        def treat(healer: AnyCreature | None) -> None:
            patients, heal = named(table, self.patients), self.heal
            if heal.amount is not None and len(patients) > 1:
                rolled = saves.Rolled.of(table, heal.amount, patients, "Healing")
                heal = replace(heal, amount=rolled.text())
            actions.heal_each(table, healer, patients, heal)

        if self.actors:
            self.actors.act(table, treat)
        else:
            treat(None)
            Finish(self.done).play(table)


@deed("move")
class Walk(Deed):
    actors: Actors
    to: Square | str
    """A square, or the id of a creature to go up to."""

    def play(self, table: AnyTable) -> None:
        def go(mover: AnyCreature) -> None:
            if isinstance(self.to, str):
                movement.move_up_to(table, mover, table.creatures[self.to])
            else:
                movement.move_to(table, mover, self.to, or_near=len(self.actors.ids) > 1)

        self.actors.act(table, go)


@deed("check")
class RollCheck(Deed):
    actors: Actors
    check: Check
    free: bool = False

    def play(self, table: AnyTable) -> None:
        self.actors.act(table, lambda who: actions.check(table, who, self.check, free=self.free))


@deed("damage")
class Hurt(Deed):
    targets: Ids
    amount: str
    save: Check | None = None
    half: bool = False

    def play(self, table: AnyTable) -> None:
        saves.damage(table, named(table, self.targets), self.amount, self.save, half=self.half)


@deed("condition")
class GiveCondition(Deed):
    bearers: Ids
    name: Label
    rounds: Annotated[int, Ge(1)] | None = None
    effect: Effect | None = None
    keeps_effect: bool = False
    """No effect was named, so giving it again changes only how long it lasts."""
    save: Check | None = None

    def play(self, table: AnyTable) -> None:
        for bearer in named(table, self.bearers):
            if not saves.passes(table, bearer, self.save):
                bearer = table.current(bearer)
                held = next((c.effect for c in bearer.conditions if c.name == self.name), None)
                effect = held if held and self.keeps_effect else self.effect
                conditions.add(table, bearer, self.name, self.rounds, effect)


@deed("orders")
class FollowOrders(Deed):
    """Play and end a creature's turn. It is refused as `take_turn` is."""

    actor: str
    orders: Orders

    def play(self, table: AnyTable) -> None:
        take_turn(table, table.creatures[self.actor], self.orders)
        Finish((self.actor,), declared=False).play(table)


@deed("ready")
class Ready(Deed):
    actors: Ids
    trigger: str

    def play(self, table: AnyTable) -> None:
        for creature in named(table, self.actors):
            order.ready(table, table.current(creature), self.trigger)


@deed("done")
class EndTurns(Deed):
    """It is refused for one who is not up."""

    actors: Actors

    def play(self, table: AnyTable) -> None:
        self.actors.act(table, lambda creature: turns.end_turn(table, creature))


@deed("finish")
class Finish(Deed):
    """End the turn of each of these who is still up."""

    actors: Ids
    declared: bool = True

    def play(self, table: AnyTable) -> None:
        for id in self.actors:
            if (creature := table.creatures.get(id)) and turns.is_up(table, creature):
                turns.end_turn(table, creature, declared=self.declared)


def move_on(table: AnyTable) -> None:
    """Settle any open question, and end the turn of every creature that is up."""
    turns.begun_fight(table)
    choices.settle(table)
    choices.play(table, Skip())


@deed("skip")
class Skip(Deed):
    def play(self, table: AnyTable) -> None:
        turns.skip(table)


@deed("hand")
class HandTurn(Deed):
    to: str
    actions: int | None = None

    def play(self, table: AnyTable) -> None:
        turns.hand_to(table, table.creatures[self.to], self.actions)


@deed("advance")
class Advance(Deed):
    def play(self, table: AnyTable) -> None:
        turns.advance(table)
