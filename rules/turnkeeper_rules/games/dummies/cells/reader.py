"""Read a table's cells for this game, and tell its own tables from those of other games."""

import re
from collections.abc import Sequence
from functools import cached_property
from statistics import median

from turnkeeper_rules.core.interface.cells import CellReader, Reading, is_placeholder
from turnkeeper_rules.core.parsing.stats import Stat
from turnkeeper_rules.games.dummies.sheet import ABILITIES, Sheet

from . import arms, scores, speed

_OWN_STATS = {"fighting", "max_injuries", "monstrous", "afflictions"}
_FOREIGN_HEADING = re.compile(r"a?ac|hd|hp|thac0|hit ?(dice|points)|armou?r ?class")
_NUMBER = re.compile(r"[0-9]{1,9}")
_LOWEST_FOREIGN_MORALE = 5
"""Old-school morale runs from 2 to 12 or 20. This game's is a Skill, seldom above 3."""
_SURELY_FOREIGN_MORALE = 7


class DummiesCells(CellReader):
    def remarks(self) -> list[str]:
        remarks = []
        if self._has_foreign_headings and not self._has_own_stats:
            usual = Sheet()
            remarks.append(
                "Hit points, hit dice and armor class are not converted. Without columns for "
                f"fighting and max_injuries, a new creature has Fighting {usual.fighting} and "
                f"{usual.max_injuries} Injury slots."
            )
        if scores.are_all_low(self._abilities) and not self._modifiers:
            remarks.append(
                "The abilities are all low, and were read as scores, where 10 is average. "
                "If they are modifiers, write them with signs: +2."
            )
        if self._has_foreign_morale:
            remarks.append(
                "Morale was taken for another game's, and left out: here it is a Skill, seldom "
                "above 3. To keep those numbers, head the column “skill morale”."
            )
        return remarks

    def read(self, stat: Stat, cell: str) -> Reading:
        if stat.name == "morale" and self._has_foreign_morale:
            return Reading({})
        if is_placeholder(cell):
            return super().read(stat, cell)
        if stat.name in ABILITIES:
            return scores.read(stat, cell, as_modifier=stat.name in self._modifiers)
        if stat.name == "speed_ft":
            return speed.read(stat, cell, self.columns[stat.name].heading)
        if read := arms.READERS.get(stat.name):
            return read(stat, cell)
        return super().read(stat, cell)

    @property
    def _abilities(self) -> dict[str, Sequence[str]]:
        return {name: each.cells for name, each in self.columns.items() if name in ABILITIES}

    @cached_property
    def _modifiers(self) -> set[str]:
        return scores.given_as_modifiers(self._abilities)

    @property
    def _has_own_stats(self) -> bool:
        return not _OWN_STATS.isdisjoint(self.columns)

    @property
    def _has_foreign_headings(self) -> bool:
        return any(map(_FOREIGN_HEADING.fullmatch, self.other_headings))

    @cached_property
    def _has_foreign_morale(self) -> bool:
        column = self.columns.get("morale")
        if column is None or column.heading.startswith("skill"):
            return False
        if self._has_own_stats and not self._has_foreign_headings:
            return False
        numbers = [int(found[0]) for cell in column.cells if (found := _NUMBER.search(cell))]
        return bool(numbers) and (
            median(numbers) >= _LOWEST_FOREIGN_MORALE or max(numbers) >= _SURELY_FOREIGN_MORALE
        )
