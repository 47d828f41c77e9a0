"""A random table and its rows. These are stored as they are, so a new field needs a default."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Len

from turnkeeper_rules.core.model.state import Label, Name
from turnkeeper_rules.core.wording import quote, shorten

from . import limits


@dataclass(frozen=True)
class Row:
    """The result for the totals from `low` to `high`."""

    low: int
    high: int
    text: Annotated[str, Len(1, limits.RESULT_LENGTH)]

    @property
    def numbers(self) -> str:
        return span(self.low, self.high)

    @property
    def quoted(self) -> str:
        """The row as a refusal names it."""
        return quote(shorten(f"{self.numbers} {self.text}", 40))


@dataclass(frozen=True)
class RandomTable:
    name: Name
    dice: Label
    """As `table_dice.parse` reads them."""
    rows: Annotated[tuple[Row, ...], Len(1, limits.ROWS)]
    """In order, with exactly one for each total that the dice can give."""

    def row_for(self, total: int) -> Row:
        return next(row for row in self.rows if row.low <= total <= row.high)


Library = Mapping[str, RandomTable]
"""The tables that a result can link, by folded name."""


def span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low}-{high}"
