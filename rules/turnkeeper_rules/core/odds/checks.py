"""The exact odds of a check, found by running it for every possible roll."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from turnkeeper_rules.core.interface.values import Check, CheckResult
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from .branches import every_outcome


@dataclass(frozen=True)
class CheckOdds:
    tested: str
    chances: Mapping[int | None, Fraction]
    """The chance of success by difficulty. None stands for a check that needs none."""
    notes: tuple[str, ...]


def check_odds(table: AnyTable, creature: AnyCreature, check: Check) -> CheckOdds:
    """Work out a check's chance or, if it needs a difficulty and has none, that of several."""
    outcomes = _outcomes(table, creature, check)
    first, _ = outcomes[0]
    by_difficulty = {check.difficulty: outcomes}
    if first.passed is None:
        by_difficulty = {
            each: _outcomes(table, creature, replace(check, difficulty=each))
            for each in table.rules.likely_difficulties(creature, check)
        }
    if not by_difficulty:
        raise Refused("That check needs a “difficulty” to have a chance. Give one.")
    chances = {
        difficulty: sum((chance for result, chance in each if result.passed), Fraction())
        for difficulty, each in by_difficulty.items()
    }
    return CheckOdds(first.tested, chances, first.notes)


def _outcomes(
    table: AnyTable, creature: AnyCreature, check: Check
) -> list[tuple[CheckResult, Fraction]]:
    return list(every_outcome(lambda dice: table.rules.check(table.copy(dice), creature, check)))
