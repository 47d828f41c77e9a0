"""Morale checks, which work like Wear checks."""

from collections.abc import Sequence
from dataclasses import replace

from turnkeeper_rules.core.combat import conditions, turns
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.dummies.gear import wear
from turnkeeper_rules.games.dummies.sheet import MOST_STRAIN, DummiesCreature, DummiesTable
from turnkeeper_rules.refusal import Refused

from . import house_rules
from .events import MoraleChecked


def check(table: DummiesTable, creatures: Sequence[DummiesCreature]) -> None:
    """Roll a Morale check for each standing creature.

    `morale` is the Skill and strain is the Difficulty. A creature that passes gains a point of
    strain, and one that fails is demoralized.
    """
    standing = [each for each in creatures if turns.is_standing(table, each)]
    if not standing:
        names = listing([each.name for each in creatures])
        raise Refused(f"There is no fight left in {names}. Name someone who is standing.")
    for creature in standing:
        sheet = creature.sheet
        roll = house_rules.check(table, wear.SCORE, sheet.morale, sheet.strain)
        table.record(MoraleChecked(table.ref(creature), roll))
        if roll.passed:
            table.set_sheet(creature, replace(sheet, strain=min(MOST_STRAIN, sheet.strain + 1)))
        else:
            conditions.inflict(table, creature, conditions.DEMORALIZED)
