"""Automatic turns, played under standing orders or in a simulated fight."""

from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import positions, reach
from turnkeeper_rules.core.map.positions import OutOfReach
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.refusal import Refused

from . import turns


def take_turn(table: AnyTable, creature: AnyCreature, foe_id: str | None, attack: Attack) -> None:
    """Spend the rest of a turn attacking one foe or, once it is down, the next foe standing.

    On a map, the next foe is the nearest, and the creature moves to reach it.
    Raises `Refused` only if the creature has spent no action this turn.
    """
    table.controller = Controller.ORDERS
    fewest = table.rules.require_autoplay().fewest_actions
    has_moved = False
    while turns.actions_left(table, creature) >= fewest:
        try:
            with table.attempt():
                foe = _attack_or_move(table, table.current(creature), foe_id, attack, has_moved)
        except Refused:
            if has_moved or turns.begun_fight(table).spent[creature.id]:
                return
            raise
        if foe:
            foe_id, has_moved = foe.id, True
        elif not turns.counts_actions(table, creature):
            return  # Actions never run out in this game, so stop after one.


def _attack_or_move(
    table: AnyTable, creature: AnyCreature, foe_id: str | None, attack: Attack, has_moved: bool
) -> AnyCreature | None:
    """Take the next action against a foe or, if it is out of reach, move and return whom for."""
    foes = _foes(table, creature, foe_id)
    if (feet := positions.distance(table, creature, foes[0])) is not None:
        attack = replace(attack, distance=feet)
    try:
        table.rules.require_autoplay().take_action(table, creature, foes[0], attack)
    except OutOfReach as fault:
        if has_moved and (foes[0].id == foe_id or not turns.counts_actions(table, creature)):
            raise
        return reach.close_in(table, creature, foes, fault.reach)
    return None


def _foes(table: AnyTable, creature: AnyCreature, preferred: str | None) -> list[AnyCreature]:
    """List the foes to go for: any that is preferred, and then the nearest or the first to join."""
    others = turns.each_foe_standing(table, creature)
    if (first := next(others, None)) is None:
        raise Refused(f"{creature.name} has no foe left to attack.")
    if table.map is None and not preferred:
        return [first]  # A simulation asks this for every action.
    if not (foes := reach.nearest_first(table, creature, [first, *others])):
        raise Refused(f"{creature.name} has no foe in sight.")
    return sorted(foes, key=lambda each: each.id != preferred) if preferred else foes
