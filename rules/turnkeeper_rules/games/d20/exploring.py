"""The pace of exploring, and the checks for searching, and for locks and traps."""

from turnkeeper_rules.core.interface.values import Check, Task

from .combat import checks
from .options import is_old_school
from .sheet import D20Creature, D20Table

_USUAL_DC = 15
_SPEEDS_IN_A_TURN, _OLD_SCHOOL_SPEEDS = 100, 4
"""Fifth edition's normal pace is 300 ft a minute, for a speed of 30."""
_SKILLS: dict[Task, tuple[str, ...]] = {
    "search": ("perception", "investigation"),
    "disarm": ("sleight of hand",),
    "pick": ("sleight of hand",),
    "force": ("athletics",),
    "sneak": ("stealth",),
}


def pace(table: D20Table, creature: D20Creature) -> int:
    speeds = _OLD_SCHOOL_SPEEDS if is_old_school(table) else _SPEEDS_IN_A_TURN
    return speeds * table.rules.speed(creature)


def attempt(table: D20Table, creature: D20Creature, task: Task, difficulty: int | None) -> bool:
    if difficulty is None and not is_old_school(table):
        difficulty = _USUAL_DC
    skill = checks.best_of(table, creature, _SKILLS[task])
    return bool(checks.check(table, creature, Check(ability=skill, difficulty=difficulty)).passed)
