"""Read the cells of a CSV, TSV or xlsx file as text, and write CSV that is safe to open."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice, starmap
from typing import Any

import openpyxl

from turnkeeper.play.files.encoding import UPLOAD_BYTES, check_size, decoded, unfenced
from turnkeeper_rules.refusal import Refused

from .grid import MOST_CELLS, MOST_ROWS, Grid, Row, TooManyRows

SPREADSHEET_BYTES = UPLOAD_BYTES
"""It holds once a file is unzipped, too."""

_ROWS_READ = MOST_ROWS + 200
"""Titles, headers and totals do not count against the limit."""
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SEPARATORS = ",;\t|"
_LINE_END = re.compile(r"\r*\n|\r")
_BOLD = re.compile(r"\*\*([^*|\n]+)\*\*")
_FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")
_SAVE_AS = "Save it as xlsx or CSV, without a password, and send that."


def read(data: bytes) -> list[Grid]:
    """Return a grid for each visible sheet of a workbook, or for each separator of a text file."""
    check_size(len(data), SPREADSHEET_BYTES, "That spreadsheet")
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return _workbook(data)
    text, guess = decoded(data)
    text = unfenced(_LINE_END.sub("\n", text.rstrip("\x1a")))
    # The caller picks the grid with the best header. csv.Sniffer and clevercsv can both pick a
    # comma from a title above a short table.
    return [replace(_split(text, separator), guess=guess) for separator in _SEPARATORS]


def write(rows: Iterable[Sequence[int | str]]) -> bytes:
    """Write CSV with formulas escaped, and a byte-order mark so that Excel reads it as UTF-8."""
    text = io.StringIO()
    for row in rows:
        cells = [f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row]
        # Where spreadsheets split at semicolons, one outside quotes could start a formula.
        risky = any(";" in str(each) for each in cells)
        csv.writer(text, quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL).writerow(cells)
    return text.getvalue().encode("utf-8-sig")


def _split(text: str, separator: str) -> Grid:
    if separator == "|":  # A Markdown table.
        text = _BOLD.sub(r"\1", text)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [*islice(filter(None, starmap(_row, enumerate(reader, 1))), _ROWS_READ + 1)]
    except csv.Error:
        raise Refused(
            f"A cell that reaches line {reader.line_num} is far too long. Check its quotes."
        ) from None
    if len(rows) > _ROWS_READ:
        return Grid(rows, separator=separator, cut_short=True)
    spanning = next((row.number for row in rows if "\n" in "".join(row.cells)), None)
    runaway = spanning if spanning and _is_misquoted(text, separator) else None
    return Grid(rows, separator=separator, runaway=runaway)


def _is_misquoted(text: str, separator: str) -> bool:
    try:
        list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False


def _row(number: int, values: Iterable[object]) -> Row | None:
    cells = ["" if each is None else _unguarded(str(each).strip()) for each in values]
    return Row(number, cells) if any(cells) else None


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _workbook(data: bytes) -> list[Grid]:
    # Not python-calamine: it reads an error or a formula with no saved result as an empty cell,
    # and allocates gigabytes for two cells that are far apart. openpyxl gives either results or
    # formulas, so the workbook is opened twice.
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(each.file_size for each in archive.infolist())
        check_size(size, SPREADSHEET_BYTES, "Unpacked, that workbook")
        with closing(_open(data, results=True)) as book, closing(_open(data, results=False)) as raw:
            return list(_sheets(zip(book.worksheets, raw.worksheets, strict=True)))
    except Refused:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part happens to raise.
        raise Refused(f"That workbook is damaged, or of another kind. {_SAVE_AS}") from error


def _open(data: bytes, *, results: bool) -> openpyxl.Workbook:
    return openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=results, keep_links=False
    )


def _sheets(pairs: Iterable[tuple[Any, Any]]) -> Iterator[Grid]:
    """Read the visible sheets. A formula gives its saved result, or its text if it has none."""
    cells = 0
    for sheet, formulas in (pair for pair in pairs if pair[0].sheet_state == "visible"):
        rows = []
        for number, both in enumerate(zip(_values(sheet), _values(formulas), strict=True), 1):
            if (cells := cells + 1 + len(both[0])) > MOST_CELLS:
                raise Refused("That workbook has too many cells. Copy the table into a new one.")
            if row := _row(number, (b if a is None else a for a, b in zip(*both, strict=True))):
                rows.append(row)
            if len(rows) > _ROWS_READ:
                raise TooManyRows
        width = max((len(row.cells) for row in rows), default=0)
        yield Grid([_widened(row, width) for row in rows], sheet.title)


def _values(sheet: Any) -> Iterator[Sequence[object]]:
    sheet.reset_dimensions()  # Some programs write the wrong ones.
    yield from sheet.iter_rows(values_only=True)


def _widened(row: Row, width: int) -> Row:
    return Row(row.number, [*row.cells, *[""] * (width - len(row.cells))])
