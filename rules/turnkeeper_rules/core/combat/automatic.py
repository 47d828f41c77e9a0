"""Automatic turns, played under standing orders or in a simulated fight."""

from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.refusal import Refused

from . import turns


def take_turn(table: AnyTable, creature: AnyCreature, foe_id: str | None, attack: Attack) -> None:
    """Spend the rest of a turn attacking one foe or, once it is down, the next foe standing.

    Raises `Refused` only if the creature has spent no action this turn.
    """
    table.controller = Controller.ORDERS
    rules, autoplay = table.rules, table.rules.require_autoplay()
    while turns.actions_left(table, creature) >= autoplay.fewest_actions and not rules.question(
        table
    ):
        try:
            with table.attempt():
                foe = _next_foe(table, creature, foe_id)
                autoplay.take_action(table, table.current(creature), foe, attack)
        except Refused:
            if turns.begun_fight(table).spent[creature.id]:
                return
            raise
        if not turns.counts_actions(table, creature):
            return  # Actions never run out in this game, so stop after one.


def _next_foe(table: AnyTable, creature: AnyCreature, preferred: str | None) -> AnyCreature:
    foes = turns.each_foe_standing(table, creature)
    first = next(foes, None)
    if first is None:
        raise Refused(f"{creature.name} has no foe left to attack.")
    return next((each for each in foes if each.id == preferred), first) if preferred else first
