"""The random tables in a spreadsheet: one for a text file, and one for each sheet of a workbook."""

import re
from dataclasses import replace

from turnkeeper.play.files.encoding import guess_remarks
from turnkeeper.play.files.tabular import spreadsheet
from turnkeeper.play.files.tabular.grid import Grid, TooManyRows
from turnkeeper_rules.core.random_tables import limits
from turnkeeper_rules.core.random_tables.reading import cells
from turnkeeper_rules.core.random_tables.reading.drafts import Draft

_UNNAMED_SHEET = re.compile(r"Sheet|[^\W\d]+ ?1")
"""What spreadsheet programs call a first sheet, in any language."""


def read(data: bytes) -> list[Draft]:
    try:
        grids = [each for each in spreadsheet.read(data) if each.rows]
    except TooManyRows:
        raise limits.too_many_rows() from None
    if grids and grids[0].separator:
        return [_draft(max(grids, key=_fit))]
    return [_draft(each, is_alone=len(grids) == 1) for each in grids]


def _fit(grid: Grid) -> tuple[int, bool, bool, bool]:
    """Rank a way of splitting a text file. A comma is the likeliest to be part of a cell."""
    rows = _cells(grid)
    splits_all = all(len(row) > 1 for row in rows)
    splits_none = all(len(row) == 1 for row in rows)
    return cells.count_numbered(rows), splits_all, splits_none, grid.separator != ","


def _draft(grid: Grid, *, is_alone: bool = True) -> Draft:
    if grid.cut_short:
        raise limits.too_many_rows()
    grid.require_closed_quotes()
    draft = cells.read(_cells(grid))
    sheet = None if is_alone and _UNNAMED_SHEET.fullmatch(grid.sheet or "") else grid.sheet
    texts = (cell for row in grid.rows for cell in row.cells)
    remarks = [*draft.remarks, *guess_remarks(grid.guess, texts)]
    return replace(draft, title=draft.title or sheet, remarks=remarks)


def _cells(grid: Grid) -> list[cells.Cells]:
    # Excel may start a file with a line such as “sep=;”.
    return [row.cells for row in grid.rows if not re.fullmatch("sep=.?", "".join(row.cells))]
