"""`/check`: a roll on an ability and a Skill, with any Difficulty from armor, load and Injuries."""

import re

from turnkeeper_rules.core.effects import borne
from turnkeeper_rules.core.interface.values import Check, CheckResult
from turnkeeper_rules.core.parsing.names import clean, fold, matches, nearest, pick, without_marks
from turnkeeper_rules.games.dummies.gear import armor, load
from turnkeeper_rules.games.dummies.gear.armor import Armor
from turnkeeper_rules.games.dummies.options import MOVEMENT
from turnkeeper_rules.games.dummies.sheet import ABILITIES, DummiesCreature, DummiesTable

from . import house_rules
from .events import Checked, counts_as_movement
from .outcomes import Term, itemise

_MOVING = re.compile(
    r"\b(climb|swim|jump|leap|vault|sprint|crawl|scrambl|tumbl|balanc|acrobat|athletic)"
    r"|\b(run|running|dive|diving|wade|wading)\b"
)


def check(table: DummiesTable, creature: DummiesCreature, check: Check) -> CheckResult:
    ability = pick(check.ability, ABILITIES, "ability")
    skill, ranks = (None, 0) if check.skill is None else _skill(creature, check.skill)
    who, stated = table.ref(creature), MOVEMENT.read(check.extras)
    implied = stated is None and _MOVING.search(fold(skill or "")) is not None
    movement = stated or implied
    tested = ability.capitalize() + (f" ({skill})" if skill else "")
    assumed = (counts_as_movement(skill),) if implied else ()
    if reason := _hopeless(creature, skill, movement=movement):
        table.record(Checked(who, ability, skill, (), None, reason, implied))
        return CheckResult(tested, False, (f"No roll: {reason}.", *assumed))
    terms = [
        Term("base", check.difficulty or 0),
        *armor.hindrance(creature, ability, movement=movement),
        Term("load", load.difficulty(creature), secret=True),
        *house_rules.injury_penalty(table, creature),
        *(Term(name, -points) for name, points in borne.on_check(table.dice, creature)),
    ]
    score, difficulty = getattr(creature.sheet, ability), sum(term.points for term in terms)
    roll = house_rules.check(table, score, ranks, difficulty)
    counted = tuple(term for term in terms if term.points)
    table.record(Checked(who, ability, skill, counted, roll, movement_implied=implied))
    sums = f"{itemise(counted, with_stats=True)}, and Skill {ranks}."
    return CheckResult(tested, roll.passed, (sums, *assumed))


def _skill(creature: DummiesCreature, typed: str) -> tuple[str, int]:
    """Return the name and rank of the Skill that matches `typed`.

    A Skill that is not on the sheet has rank 0, unless it looks like a typo, which is refused.
    """
    sheet = creature.sheet
    known = {"fighting": sheet.fighting, "morale": sheet.morale, **sheet.skills}
    if not matches(typed, known) and without_marks(typed) in map(fold, known):
        typed = without_marks(typed)  # Release 0.1.0 stored Skills' names without their marks.
    if matches(typed, known) or nearest(typed, list(sheet.skills), likeness=85):
        name = pick(typed, known, f"Skill of {creature.name}'s")
        return name, known[name]
    return clean(typed, "Skill's name").lower(), 0


def _hopeless(creature: DummiesCreature, skill: str | None, *, movement: bool) -> str | None:
    worn = armor.worn(creature)
    if movement and worn >= Armor.MEDIUM and "swim" in fold(skill or ""):
        return f"nobody swims in {worn}"
    return f"movement checks fail in {worn}" if movement and worn is Armor.HEAVY else None
