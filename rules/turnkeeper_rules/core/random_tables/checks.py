"""Checking that a table can be rolled: one row for each total, and dice that make sense."""

from collections.abc import Iterator, Sequence
from itertools import islice

from turnkeeper_rules.refusal import Refused

from . import results, table_dice
from .model import RandomTable, Row, span
from .table_dice import TableDice

_FAULTS_SHOWN = 5


class BadNumbers(Refused):
    """The rows' numbers do not fit the dice."""


def check(random_table: RandomTable) -> None:
    if "{" in random_table.name or "}" in random_table.name:
        raise Refused("A table's name cannot have { or } in it, since those mark a link.")
    dice, rows = table_dice.parse(random_table.dice), random_table.rows
    faults = _misplaced(dice, rows) if any(_misplaced(dice, rows)) else _uneven(dice, rows)
    if shown := list(islice(faults, _FAULTS_SHOWN)):
        more = ["There are more faults after those."] if any(faults) else []
        raise BadNumbers("\n".join([*shown, *more]))
    for row in rows:
        try:
            results.check(row.text)
        except Refused as fault:
            raise Refused(f"In the row {row.quoted}: {fault}") from None


def _misplaced(dice: TableDice, rows: Sequence[Row]) -> Iterator[str]:
    """Describe each row that has numbers which the dice cannot give."""
    lowest, highest = dice.totals[0], dice.totals[-1]
    for row in rows:
        first = dice.after(row.low - 1)
        if row.low > row.high:
            yield f"The row {row.quoted} runs backwards. Put the lower number first."
        elif row.low < lowest or row.high > highest:
            yield f"The row {row.quoted} is outside {dice.name}, which rolls {lowest} to {highest}."
        elif first is None or first > row.high:
            yield f"The row {row.quoted} can never come up on {dice.name}."


def _uneven(dice: TableDice, rows: Sequence[Row]) -> Iterator[str]:
    """Describe each gap and each overlap."""
    last: Row | None = None
    due: int | None = dice.totals[0]
    for row in rows:
        if last and row.low <= last.high:
            shared = span(row.low, min(row.high, last.high))
            yield f"The rows {last.quoted} and {row.quoted} overlap: both have {shared}."
        elif due is not None and row.low > due:
            where = f"between {last.quoted} and" if last else "before"
            yield _gap(dice, due, dice.before(row.low), f"{where} {row.quoted}")
        if last is None or row.high > last.high:
            last, due = row, dice.after(row.high)
    if last and due is not None:
        yield _gap(dice, due, dice.totals[-1], f"after {last.quoted}")


def _gap(dice: TableDice, low: int, high: int, where: str) -> str:
    return f"There is a gap {where}: no row has {span(low, high)} on {dice.name}."
