"""Finding the rows in columns: those of a spreadsheet, or of a markdown table."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, starmap, zip_longest

from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from . import drafts, headings, lines, numbers
from .drafts import Draft, Entry

Cells = Sequence[str]

_MOST_COLUMNS = 50
_ROWS_ABOVE = 6
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"[0-9]+[-/.][0-9]+[-/.][0-9]+.*|[0-9]+[-. ]+{_MONTH}.*|{_MONTH}[- ][0-9]+", re.IGNORECASE
)
_OF_CREATURES = re.compile(r"(?:monster|creature|encounter|foe)s?", re.IGNORECASE)
_UPPER_END = ("max", "to", "high")


def read(written: Sequence[Cells], header: int | None = None) -> Draft:
    """Read rows of cells, none of them empty. `header` is that row's index, if it is known."""
    if not (rows := _without_empty_columns(written)):
        return Draft(entries=())
    if not _starts_with_counts(rows) and (found := _numbers(rows)):
        return _numbered(rows, *found)
    if header is None:
        header = next((at for at, row in enumerate(rows[:_ROWS_ABOVE]) if _is_header(row)), None)
    start, names = (0, ()) if header is None else (header + 1, rows[header])
    above = [_as_line(each) for each in rows[: header or 0]]
    if weighted := _weighted(rows[start:], names):
        return drafts.under(above, weighted, ["Each row's weight was read as its chance."])
    texts = [_result(row, names) for row in rows[start:]]
    if len(rows[0]) == 1 and header is None:
        return lines.read(texts)
    return drafts.under(above, [Entry((), each) for each in texts])


def count_numbered(rows: Sequence[Cells]) -> int:
    """Count the rows that have numbers in one cell, and something else in another."""
    return sum(any(map(_is_numbers, row)) and _filled(row) > 1 for row in rows)


def _without_empty_columns(rows: Sequence[Cells]) -> list[Cells]:
    if any(any(row[_MOST_COLUMNS:]) for row in rows):
        raise Refused(f"A table can have {_MOST_COLUMNS} columns. Leave out some.")
    cut = ([" ".join(cell.split()) for cell in row[:_MOST_COLUMNS]] for row in rows)
    return list(zip(*filter(any, zip_longest(*cut, fillvalue="")), strict=True))


def _starts_with_counts(rows: Sequence[Cells]) -> bool:
    """Check for `Number, Monster`, whose first column says how many there are."""
    for index, names in enumerate(rows[:_ROWS_ABOVE], 1):
        if headings.is_of_counts(names[0]) and any(map(_OF_CREATURES.fullmatch, names[1:])):
            spans = [numbers.in_cell(row[0]) for row in rows[index:]]
            is_run = all(spans) and all(starmap(numbers.follows, pairwise(spans)))
            return not is_run and not any(map(headings.is_of_counts, names[1:]))
    return False


def _numbers(rows: Sequence[Cells]) -> tuple[int, int] | None:
    """Find the first numbered row, and the column of its numbers: a headed one, or the first."""
    if len(rows[0]) == 1:
        return None
    for index, (above, row) in enumerate(pairwise(rows), 1):
        if any(map(numbers.in_cell, above)):
            break
        headed = [at for at, name in enumerate(above) if headings.is_of_numbers(name)]
        # In “Monster, Number”, the second column is how many there are.
        for column in (at for at in headed if at == 0 or above[at].lower() != "number"):
            if _is_numbers(row[column]):
                return index, column
    for index, row in enumerate(rows):
        if _is_numbers(row[0]) and _filled(row) > 1:
            return index, 0
    return None


def _numbered(rows: Sequence[Cells], start: int, column: int) -> Draft:
    last = rows[start - 1] if start else ()
    has_header = bool(last) and (_filled(last) > 1 or headings.is_of_numbers(last[column]))
    names = last if has_header else [""] * len(rows[0])
    body = [row for row in rows[start:] if row != names]
    entries: list[Entry] = []
    joined: list[str] = []
    notes: list[str] = []
    for cell, text in _pairs(body, names, column):
        if spans := numbers.in_cell(cell):
            entries.append(Entry(spans, text))
        elif cell and text:
            raise _not_numbers(cell, text)
        elif cell or not entries:
            notes.append(cell or text)
        else:
            entries[-1] = replace(entries[-1], text=f"{entries[-1].text} {text}".strip())
            joined.append(text)
    above = [_as_line(each) for each in rows[: start - has_header]]
    remarks = [*drafts.remark("Joined to the row above", joined), *drafts.remark("Left out", notes)]
    draft = drafts.under(above, entries, remarks)
    return replace(draft, dice=headings.dice_in(names[column]) or draft.dice)


def _weighted(body: Sequence[Cells], names: Cells) -> list[Entry]:
    """Give each row as many numbers as its weight, if the table has a column of them."""
    column = next((at for at, name in enumerate(names) if name.lower() == "weight"), None)
    if column is None or not all(re.fullmatch("[1-9][0-9]?", row[column]) for row in body):
        return []
    entries, total = [], 0
    for row in body:
        low, total = total + 1, total + int(row[column])
        text = _result([*row[:column], "", *row[column + 1 :]], names)
        entries.append(Entry((numbers.Span(low, total),), text))
    return entries


def _pairs(body: Sequence[Cells], names: Cells, column: int) -> Iterator[tuple[str, str]]:
    """Yield each row's numbers and result. A book may print a table in halves, side by side."""
    starts = [at for at, name in enumerate(names) if name and name == names[column]] or [column]
    # Columns to the left of the numbers are results too, unless they have no heading.
    left = [at for at in range(column) if names[at]]
    for start, end in pairwise([*starts, len(names)]):
        has_upper_end = start + 1 < end and names[start + 1].lower() in _UPPER_END
        results = [*left, *range(start + 1 + has_upper_end, end)]
        for row in body:
            cell = "-".join(filter(None, row[start : start + 1 + has_upper_end]))
            text = _result([row[at] for at in results], [names[at] for at in results])
            if cell or text:
                yield cell, text


def _result(cells: Cells, names: Cells) -> str:
    """Join a row's cells. After the first, each has its column's heading."""
    filled = [(cell, name) for cell, name in zip_longest(cells, names, fillvalue="") if cell]
    filled.sort(key=lambda pair: (not headings.is_result(pair[1]), headings.is_of_counts(pair[1])))
    (first, _), *others = filled or [("", "")]
    return first + "".join(f" · {name}: {cell}" if name else f", {cell}" for cell, name in others)


def _not_numbers(cell: str, text: str) -> Refused:
    if headings.dice_alone(cell):
        return Refused(
            f"A second table seems to start at {quote(f'{cell} {text}')}. "
            "Give each table a sheet of its own, or a heading that starts with #."
        )
    if _DATE.fullmatch(cell):
        return Refused(
            f"The row {quote(text)} has the date {quote(cell)} for its numbers. Spreadsheets turn "
            "ranges such as 1-3 into dates: format that column as text, and type them again."
        )
    return Refused(f"The row {quote(text)} has {quote(cell)} for its numbers. Write 3 or 1-3.")


def _is_numbers(cell: str) -> bool:
    """Check for a row's numbers, even if a spreadsheet has made a date of them."""
    return bool(numbers.in_cell(cell) or _DATE.fullmatch(cell))


def _is_header(row: Cells) -> bool:
    return len(row) > 1 and any(headings.is_of_results(c) or headings.is_of_counts(c) for c in row)


def _filled(row: Cells) -> int:
    return sum(map(bool, row))


def _as_line(row: Cells) -> str:
    return ", ".join(filter(None, row))
