"""A table of text, whichever kind of file it came from."""

from collections.abc import Sequence
from dataclasses import dataclass

from turnkeeper_rules.refusal import Refused

MOST_ROWS = 2000
"""The limit on rows under the header that are not empty."""
MOST_CELLS = 2_000_000
NESTED = "{…}"
"""Stands for a JSON value that no cell can hold."""


class TooManyRows(Refused):
    def __init__(self) -> None:
        super().__init__(
            f"That file has more than the {MOST_ROWS:,} rows that the bot takes. "
            "Leave out those that you do not need."
        )


@dataclass(frozen=True)
class Row:
    number: int
    """Counted from 1, as a spreadsheet program shows it."""
    cells: Sequence[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    """A sheet of a workbook, a JSON list, or text split at a separator that it might use."""

    rows: Sequence[Row]
    sheet: str | None = None
    separator: str | None = None
    runaway: int | None = None
    """The number of a row whose unclosed quotation mark makes one cell of the rows below."""
    cut_short: bool = False
    """True if it has too many rows for all of them to have been read."""
    row_word: str = "row"
    remarks: Sequence[str] = ()
    """Sentences on what was assumed in reading the file."""
    faults: Sequence[str] = ()
    """A sentence for each entry that could not be made a row."""
    guess: str | None = None
    """The encoding of its file, if that had to be guessed."""

    def require_closed_quotes(self) -> None:
        if self.runaway:
            raise Refused(
                f"Row {self.runaway} opens a quotation mark and does not close it. Mend that cell."
            )
