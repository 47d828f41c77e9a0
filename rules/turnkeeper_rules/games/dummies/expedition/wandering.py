"""Wandering checks. The rules roll the chance, and the bot then rolls the GM's table."""

from turnkeeper_rules.core.model.options import OFF, Chance
from turnkeeper_rules.games.dummies.options import WANDERING, WANDERING_CHANCE
from turnkeeper_rules.games.dummies.sheet import DummiesTable

from .events import WanderingChecked


def is_on(table: DummiesTable) -> bool:
    return table.option(WANDERING) != OFF


class Checks:
    """A run of wandering checks, which is reported as one."""

    def __init__(self, table: DummiesTable) -> None:
        self._table = table
        self._faces: list[int] = []
        self._met = False

    def meets_something(self) -> bool:
        """Make one check, if the campaign has a wandering table."""
        if is_on(self._table):
            low, sides = Chance.faces_and_sides(self._table.option(WANDERING_CHANCE))
            faces, self._met = self._table.dice.test(1, sides, min, lambda face: face <= low)
            self._faces += faces
        return self._met

    def report(self) -> None:
        table = self._table
        if self._faces:
            met = table.option(WANDERING) if self._met else None
            table.record(WanderingChecked(tuple(self._faces), table.option(WANDERING_CHANCE), met))


def check(table: DummiesTable) -> None:
    checks = Checks(table)
    checks.meets_something()
    checks.report()
