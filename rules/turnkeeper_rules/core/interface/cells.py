"""How a game reads the cells of a table of creatures, which may be written for another game."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.stats import Stat, Stats

_PLACEHOLDER = re.compile(r"[-–—−]+|n/?a|n\.a\.|nan|nil|null|none")
_ANNOTATED = re.compile(r"([-+]?[0-9]+) ?(?:\([^()]*\)|\[[^\[\]]*\]|[*†‡]+)")
_TICKS = {"x", "y", "✓", "✔", "✅"}


Entries = Sequence[Mapping[str, Any]]
"""The objects of a JSON list."""
STAT_BLOCK = "stat block"
"""The field of an entry that has all its stats as one text."""


@dataclass(frozen=True)
class LaidOut:
    entries: Entries
    remarks: Sequence[str] = ()
    faults: Mapping[int, str] = field(default_factory=dict)
    """Why an entry cannot be read, by its number from 1."""


@dataclass(frozen=True)
class Column:
    """A stat's heading, folded, and those of its cells that are not empty."""

    heading: str
    cells: Sequence[str]


@dataclass(frozen=True)
class Reading:
    """The stats that one cell gives."""

    stats: Stats
    assumptions: tuple[str, ...] = ()
    """Sentences without a full stop. Each is shown once, with the creatures that it concerns."""


class CellReader:
    """Reads the cells of one table. It is given them all, since one alone may not show its scale.

    `columns` are by stat, and `other_headings` are the folded headings that name no stat.
    """

    keeps_other_columns = False
    """The columns that name no stat are not left out, but given to `finish`."""

    @staticmethod
    def lay_out(entries: Iterable[Mapping[str, Any]]) -> LaidOut:
        """Rewrite as cells any nested fields of a JSON list that the game understands."""
        return LaidOut([*entries])

    def __init__(self, columns: Mapping[str, Column], other_headings: Collection[str]) -> None:
        self.columns = columns
        self.other_headings = other_headings

    def remarks(self) -> list[str]:
        """Return sentences on what was assumed about the table as a whole."""
        return []

    def read(self, stat: Stat, cell: str) -> Reading:
        """Read a cell, or refuse. It is empty only if its stat is required."""
        if is_placeholder(cell) and not stat.required and fold(cell) not in stat.choices:
            return Reading({}, ("A dash, “NA” or the like was read as an empty cell",))
        if stat.implied is not None and fold(cell) in {*_TICKS, "n"}:
            return Reading({stat.name: stat.implied if fold(cell) in _TICKS else 0})
        if stat.choices:
            return Reading({stat.name: stat.read(cell)})
        number, assumptions = without_note(cell)
        return Reading({stat.name: stat.read(number)}, assumptions)

    def finish(self, stats: Stats, others: Mapping[str, str]) -> Reading:
        """Return a row's stats, given those of its cells, and its other cells by heading."""
        return Reading(stats)


def is_placeholder(cell: str) -> bool:
    """Check for what a printed table has in place of an empty cell."""
    return _PLACEHOLDER.fullmatch(fold(cell)) is not None


def without_note(cell: str) -> tuple[str, tuple[str, ...]]:
    """Return the number of a cell like `8 (-1)` or `12*`, or else the cell, and any assumption."""
    if annotated := _ANNOTATED.fullmatch(cell):
        return annotated[1], ("Brackets and footnote marks after a number were left out",)
    return cell, ()
