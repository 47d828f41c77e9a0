"""What a creature has done or suffered lately, for the features that depend on it."""

from turnkeeper_rules.core.map import positions
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

from .charging import MADE

FOUGHT = "fought"
"""In `Sheet.lately`: it attacked a foe, or took damage."""
ATTACKED, ATTACKED_WITH, HIT_WITH, HIT_BY = "attacked ", "used ", "hit with ", "was hit by "
"""Each starts a mark of one turn, and a name follows. An import would change an id."""


def opening_on(foe: D20Creature) -> str:
    """In `Sheet.lately`: an ally attacked this foe in melee."""
    return f"opening on {foe.name}"


def in_this_turn(table: D20Table, creature: D20Creature, start: str) -> list[str]:
    """List what follows the start of each such mark."""
    if not (fight := table.fight):
        return []
    marks, end = fight.used.get(creature.id, ()), f" in turn {fight.turn}"
    return [m[len(start) : -len(end)] for m in marks if m.startswith(start) and m.endswith(end)]


def weapon_in_use(table: D20Table, creature: D20Creature) -> str | None:
    return next(reversed(in_this_turn(table, creature, ATTACKED_WITH)), None)


def has_attacked(table: D20Table, creature: D20Creature) -> bool:
    """Check for the Attack action. Where there are no turns, as in a duel, it is assumed."""
    if not (table.fight and table.in_combat(creature)):
        return True
    made = {mark.removeprefix(MADE) for mark in table.fight.used.get(creature.id, ())}
    return not made.isdisjoint(("one attack", *in_this_turn(table, creature, ATTACKED_WITH)))


def has_hit_with(table: D20Table, creature: D20Creature, name: str) -> bool:
    hits = map(str.lower, in_this_turn(table, creature, HIT_WITH))
    return not table.in_combat(creature) or name in hits


def is_beside_last_target(table: D20Table, creature: D20Creature, other: D20Creature) -> bool:
    if not table.in_combat(creature):
        return True
    names = set(in_this_turn(table, creature, ATTACKED)) - {other.name}
    return any(c.name in names and positions.is_next_to(table, c, other) for c in table.fighters)
