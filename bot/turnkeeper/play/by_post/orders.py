"""Use cases: giving and withdrawing standing orders. `autoplay` carries them out."""

from dataclasses import replace
from typing import Literal

from turnkeeper.play.engine import groups, lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.state import AnyCreature, Orders
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.refusal import Refused

from . import deadlines

NEXT_FOE = "next foe standing"
_ANY_FOE = {NEXT_FOE, "next", "next foe", "next one standing", "next standing", "any", "anyone"}
_ANY_FOE |= {"nearest", "nearest foe", "the nearest foe"}


def give(
    context: PlayContext,
    as_: str | None,
    target: str,
    weapon: str | None,
    distance: int | None,
    when: Literal["deadline", "turn"],
) -> None:
    context.rules.require_autoplay()
    context.table.accept_options("orders set", distance=distance)
    for creature in groups.controlled(context, as_):
        _give(context, creature, target, weapon, distance, when)


def _give(
    context: PlayContext,
    creature: AnyCreature,
    target: str,
    weapon: str | None,
    distance: int | None,
    when: Literal["deadline", "turn"],
) -> None:
    foe = _foe(context, creature, target)
    weapon = weapon and context.rules.find_weapon(creature, weapon)
    orders = Orders(target=foe.id if foe else None, weapon=weapon, distance=distance, when=when)
    context.table.put(replace(creature, orders=orders))
    deadlines.release_hold(context, [creature])
    moment = "as soon as the turn comes, once" if when == "turn" else "at a deadline, or when away"
    is_on_map = positions.is_on_map(context.table, creature)
    anyone = "the nearest foe" if is_on_map else "the next foe standing"
    whom = anyone if foe is None else f"{foe.name}, or else {anyone}"
    measured = ". The map gives the distance" if is_on_map else f", at {distance} ft"
    context.announce(
        f"📋 {creature.name}'s standing orders, {moment}: attack {whom}"
        f"{f', with {weapon}' if weapon else ''}{measured if distance else ''}.",
        context.table.ref(creature),
    )


def withdraw(context: PlayContext, as_: str | None) -> None:
    group = groups.controlled(context, as_)
    if not any(each.orders for each in group):
        who = f"{group[0].name} has no" if len(group) == 1 else "None of them has"
        raise Refused(f"{who} standing orders. Give some with /orders set.")
    for creature in (each for each in group if each.orders):
        context.table.put(replace(creature, orders=None))
        context.announce(
            f"📋 {creature.name} has no more standing orders.", context.table.ref(creature)
        )


def _foe(context: PlayContext, creature: AnyCreature, typed: str) -> AnyCreature | None:
    named = any(fold(each.name) == fold(typed) for each in lookup.present(context))
    if fold(typed) in _ANY_FOE and not named:
        return None
    foe = lookup.target(context, typed)
    if foe.side == creature.side or foe.hidden:
        raise Refused(f"{foe.name} is no foe in sight. Name one, or choose “{NEXT_FOE}”.")
    return foe
