"""Who is cut off from whom: by being swallowed, on another plane, or behind a solid zone."""

from turnkeeper_rules.core.map import zones
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

SWALLOWED, ENGULFED = INSIDE = "swallowed", "engulfed"
ETHEREAL, ENCLOSED = "ethereal", "enclosed"
ABSENT = (*INSIDE, ETHEREAL, "banished")
"""Their bearers are in nobody's way."""
FROM_INSIDE = "damage from inside"


def is_absent(creature: D20Creature) -> bool:
    return bool(creature.conditions) and creature.has(*ABSENT)


def holder_of(creature: D20Creature) -> str | None:
    """Return the id of whoever has a creature inside it."""
    inside = (held.cause for held in creature.conditions if held.name in INSIDE)
    return next((cause.giver for cause in inside if cause), None)


def can_affect(table: D20Table, user: D20Creature, target: D20Creature) -> bool:
    return _obstacle(table, user, target) is None


def require_open(table: D20Table, user: D20Creature, target: D20Creature) -> None:
    if obstacle := _obstacle(table, user, target):
        raise Refused(f"{user.name} cannot reach {target.name}: {obstacle}.")


def _obstacle(table: D20Table, user: D20Creature, target: D20Creature) -> str | None:
    if user.id == target.id:
        return None
    if user.conditions or target.conditions:
        if target.id == holder_of(user) or user.id == holder_of(target):
            return None
        for creature, other in ((target, user), (user, target)):
            if (held := _cutting_off(creature)) and not held.name == ETHEREAL == _name(other):
                return f"{creature.name} is {held.name}"
    return "a wall is in the way" if zones.come_between(table, user, target) else None


def _cutting_off(creature: D20Creature) -> Condition | None:
    """Being swallowed by nobody that the bot knows is left to the GM."""
    names = (*ABSENT, ENCLOSED)
    cutting = (c for c in creature.conditions if c.name in names)
    return next((held for held in cutting if held.cause or held.name not in INSIDE), None)


def _name(creature: D20Creature) -> str | None:
    held = _cutting_off(creature)
    return held.name if held else None
