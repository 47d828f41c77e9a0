"""A second turn in the first round, later in the order."""

from turnkeeper_rules.core.combat import conditions, slots, turns
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Cause, Condition
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import SURPRISED

from .conditions import is_flagged
from .vocabulary import TWO_FIRST_TURNS

_DUE = "due a second turn"
_LATER_BY = 10


def end_turn(table: D20Table, creature: D20Creature) -> None:
    """Move a creature down the order after its first turn, and back after its second."""
    fight, creature = turns.begun_fight(table), table.current(creature)
    if fight.round > 1 or creature.id not in fight.members or is_old_school(table):
        return
    own = fight.order[slots.position(fight, creature.id)]
    if due := next((held for held in creature.conditions if held.name == _DUE), None):
        conditions.lift(table, creature, _DUE, quietly=True)
        _move(table, creature, (own.rank[0] + (due.cause.count if due.cause else 0), *own.rank[1:]))
    elif is_flagged(creature, TWO_FIRST_TURNS) and not creature.has(SURPRISED):
        # Players may share a turn, and the new place must come after all of them.
        last = fight.order[slots.current_positions(fight)[-1]]
        drop = min(100, max(_LATER_BY, own.rank[0] - last.rank[0] + 1))
        cause = Cause(giver=creature.id, action=_DUE, until="bearer next ends", count=drop)
        conditions.give(table, creature, Condition(_DUE, cause=cause))
        _move(table, creature, (own.rank[0] - drop, *own.rank[1:]))


def _move(table: D20Table, creature: D20Creature, rank: tuple[int, ...]) -> None:
    fight = slots.with_moved(turns.begun_fight(table), (creature.id,), creature.id)
    order = (replace(s, rank=rank) if creature.id in s.members else s for s in fight.order)
    table.fight = replace(fight, order=slots.in_order(order))
