"""Find a table's header, and the stat that each of its columns gives."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from openpyxl.utils import get_column_letter

from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.stats import Stat
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from .grid import Grid, Row

# Capitalised, so that they cannot clash with a stat or Skill.
NAME, GEAR = Stat("Name"), Stat("Gear")

_NAME_HEADINGS = {"name", "monster", "creature", "character"}
_NAME_HEADINGS |= {f"{each} name" for each in _NAME_HEADINGS}
_GEAR_HEADINGS = {"gear", "items", "equipment", "inventory"}
_TOTALS = {"total", "totals", "grand total"}
_SKILL = re.compile(r"skill\W+(.+?)\)?")
_PADDED = re.compile(r"(.+?)(?:s|\(s\)| ?score| ?type| worn| ?\((.+)\))")
_RULE = re.compile(r"(?::?-{3,}:?)?")  # Under the header of a Markdown table.
_DECIMAL_COMMA = re.compile(r"(^|,)[-+]?[0-9]+,0+,")
_HEADING_LENGTH = 100
_TITLE_ROWS = 50


@dataclass(frozen=True)
class Header:
    grid: Grid
    row: Row
    columns: Mapping[int, Stat]

    @cached_property
    def body(self) -> list[Row]:
        """The rows below the header, except for its repeats, ruled lines and a row of totals."""
        return [
            row
            for row in self._below
            if row.cells != self.row.cells
            and row is not self.totals
            and not all(map(_RULE.fullmatch, row.cells))
        ]

    @cached_property
    def totals(self) -> Row | None:
        below = self._below
        totalling = [row for row in below if is_total(next(filter(None, row.cells)))]
        return below[-1] if len(below) > 1 and totalling == below[-1:] else None

    @cached_property
    def unknown(self) -> list[int]:
        """The columns that hold something, and give no stat."""
        others = (i for i in range(len(self.row.cells)) if i not in self.columns)
        return [i for i in others if any(row.cell(i) for row in (self.row, *self.body))]

    def is_overrun_by(self, row: Row) -> bool:
        """Check for cells beyond the header. Empty ones count if an unquoted `3,0` may be why."""
        spare = row.cells[len(self.row.cells) :]
        if any(spare) or not spare or self.grid.separator != ",":
            return any(spare)
        return len(row.cells) not in self._innocent_lengths

    def heading(self, index: int) -> str:
        return _heading(self.row.cells[index])

    def title(self, index: int) -> str:
        heading = self.row.cells[index]
        return quote(heading) if heading else get_column_letter(index + 1)

    def index(self, stat: str) -> int | None:
        return next((i for i, each in self.columns.items() if each.name == stat), None)

    @cached_property
    def _below(self) -> list[Row]:
        return [row for row in self.grid.rows if row.number > self.row.number]

    @cached_property
    def _innocent_lengths(self) -> set[int]:
        """The lengths of the rows that cannot hold an unquoted decimal comma."""
        rows = (row for row in self.body if not _DECIMAL_COMMA.search(",".join(row.cells)))
        return {len(row.cells) for row in rows}


def find(rules: AnyRuleset, grid: Grid, *, with_gear: bool) -> Header | None:
    """Find the row near the top that has a name column and the most known columns."""
    headers = [
        Header(grid, row, _columns(rules, [*map(_heading, row.cells)], with_gear))
        for row in grid.rows[:_TITLE_ROWS]
        if any(_heading(cell) in _NAME_HEADINGS for cell in row.cells)
    ]
    return max(headers, key=lambda header: len(header.columns), default=None)


def is_total(cell: str) -> bool:
    return _heading(cell) in _TOTALS


def _heading(cell: str) -> str:
    return fold(cell[:_HEADING_LENGTH]).strip("#*:. ")


def _columns(rules: AnyRuleset, headings: Sequence[str], with_gear: bool) -> dict[int, Stat]:
    """Match headings to stats. A padded heading counts only for a stat that has no plain one."""
    columns = {i: s for i, each in enumerate(headings) if (s := _column(rules, each, with_gear))}
    for index, heading in enumerate(headings):
        stat = None if index in columns else _padded(rules, heading)
        if stat and stat not in columns.values():
            columns[index] = stat
    return dict(sorted(columns.items()))


def _column(rules: AnyRuleset, heading: str, with_gear: bool) -> Stat | None:
    if not heading:
        return None
    if heading in _NAME_HEADINGS:
        return NAME
    if with_gear and heading in _GEAR_HEADINGS:
        return GEAR
    if rules.stats.skill and (skill := _SKILL.fullmatch(heading)):
        return _skill(rules, f"skill {skill[1]}")
    return rules.stats.find(heading)


def _padded(rules: AnyRuleset, heading: str) -> Stat | None:
    """Return the stat of a heading like `weapons`, `might score` or `might (mgt)`."""
    if not (padded := _PADDED.fullmatch(heading)):
        return None
    stat = rules.stats.find(padded[1])
    if stat is None or padded[2] is None or padded[2] in stat.units:
        return stat
    return stat if rules.stats.find(padded[2]) is stat else None


def _skill(rules: AnyRuleset, heading: str) -> Stat | None:
    """Return a heading's Skill, unless it cannot be typed in a command and so never edited."""
    with suppress(Refused):
        stat = rules.stats.named(heading)
        if rules.stats.parse(f"{heading} 1") == {stat.name: 1}:
            return stat
    return None
