"""Read the rows under a header as stat blocks, noting every bad cell and every assumption."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction

from turnkeeper.play.files import dry_run
from turnkeeper.play.files.progress import Progress
from turnkeeper_rules.core.gear import item_lists, verbs
from turnkeeper_rules.core.interface.cells import Column, Reading, is_placeholder
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.refusal import Refused

from .grid import NESTED, Row
from .header import GEAR, NAME, Header

_NUMBER = re.compile(r"[-+]?[0-9]{1,9}(?:[.,][0-9]{1,20})?(?:e[-+]?[0-9]{1,2})?")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]*[.,]000")
_MONTH = "(?:jan|feb|mar|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
_DATE = re.compile(
    r"(?:[0-9]{4}([-/])[0-9]{1,2}\1[0-9]{1,2}|[0-9]{1,2}([-/.])[0-9]{1,2}\2(?:20)?[23][0-9])"
    rf"(?: [0-9:]+)?|[0-9]{{1,2}}(?:-|\.? ){_MONTH}(?:[- ][0-9]{{2,4}})?|{_MONTH}[- ][0-9]{{1,2}}",
    re.I,
)
_CELL_LENGTH = 200
_NAMES_SHOWN = 4


@dataclass(frozen=True)
class StatBlock:
    name: str
    stats: Stats
    gear: Sequence[item_lists.ItemRequest] = ()


class Rows:
    """The `blocks` of a table's good rows, and the `faults` of the others."""

    def __init__(self, rules: AnyRuleset, header: Header, progress: Progress) -> None:
        self.blocks: list[StatBlock] = []
        self.faults = [*header.grid.faults]
        self.has_values = False
        """True if any row gives more than a name, whether or not it can be read."""
        self._rules, self._header = rules, header
        self._stats = {i: s for i, s in header.columns.items() if s not in (NAME, GEAR)}
        self._name, self._gear = header.index(NAME.name), header.index(GEAR.name)
        self._first_seen: dict[str, int] = {}
        self._assumed: dict[str, list[str]] = defaultdict(list)
        columns = {stat.name: self._column(index) for index, stat in self._stats.items()}
        self._cells = rules.cell_reader(columns, [*map(header.heading, header.unknown)])
        self.table_remarks = self._cells.remarks()
        for row in progress.through("Checking", header.body):
            self._read(row)

    @property
    def assumptions(self) -> list[str]:
        """Sentences on what was assumed about the good rows."""
        return [
            f"{assumption}: {listing(names, most=_NAMES_SHOWN)}."
            for assumption, names in self._assumed.items()
        ]

    def _column(self, index: int) -> Column:
        cells = (row.cell(index) for row in self._header.body if not self._is_date(row, index))
        return Column(self._header.heading(index), [*map(_plain, filter(None, cells))])

    def _is_date(self, row: Row, index: int) -> bool:
        """Check for a stat that a spreadsheet has made a date of."""
        is_stat = self._header.grid.row_word == "row" and self._stats[index].name != "notes"
        return is_stat and bool(_DATE.fullmatch(row.cell(index)))

    def _read(self, row: Row) -> None:
        if self._header.is_overrun_by(row):
            self.faults.append(
                f"Row {row.number} has more cells than the header. "
                "Put quotation marks around any value with a comma in it."
            )
            self.has_values |= bool(self._stats)
            return
        known_faults = len(self.faults)
        name = self._read_name(row)
        name_faults = len(self.faults)
        reading, gear = self._read_stats(row), self._read_gear(row)
        self.has_values |= bool(reading.stats or gear) or len(self.faults) > name_faults
        block = StatBlock(name, dry_run.in_order(self._rules, reading.stats), gear)
        if len(self.faults) == known_faults:
            self._try_out(row, block)
        if len(self.faults) > known_faults:
            return
        self.blocks.append(block)
        for assumption in reading.assumptions:
            self._assumed[assumption].append(name)
        if not block.stats and self._gear is None:
            self._assumed["A name with no stats was given this game's defaults"].append(name)

    def _read_name(self, row: Row) -> str:
        assert self._name is not None
        name = ""
        with self._noting_fault(row, self._name):
            if row.cell(self._name) == NESTED:
                raise Refused('Give the name as plain text, such as "name": "Rat".')
            name = clean(row.cell(self._name))
            if (first := self._first_seen.setdefault(fold(name), row.number)) != row.number:
                where = f"{self._header.grid.row_word} {first}"
                raise Refused(f"{name} is in {where} too. Keep one, or rename it.")
        return name

    def _read_stats(self, row: Row) -> Reading:
        """A cell may give a second stat in passing, which that stat's own cell overrules."""
        stats: dict[str, int | str] = {}
        assumptions: list[str] = []
        for index, stat in self._stats.items():
            if row.cell(index) or stat.required:
                with self._noting_fault(row, index):
                    cell = row.cell(index)
                    if self._is_date(row, index):
                        raise Refused(
                            f"{quote(cell.removesuffix(' 00:00:00'))} is a date. "
                            "Spreadsheets turn values such as 1-6 and 1/2 into dates. "
                            "Format the column as text, and type it again."
                        )
                    is_long = stat.is_text and not _NUMBER.fullmatch(cell)
                    reading = self._cells.read(stat, cell if is_long else _plain(cell))
                    assumptions += reading.assumptions
                    for name, value in reading.stats.items():
                        if name == stat.name or name not in stats:
                            stats[name] = value
        header, whole = self._header, Reading(stats)
        others = {header.row.cell(i) or header.title(i): row.cell(i) for i in header.unknown}
        with self._noting_fault(row, None):
            whole = self._cells.finish(stats, others)
        return Reading(whole.stats, tuple(dict.fromkeys((*assumptions, *whole.assumptions))))

    def _read_gear(self, row: Row) -> list[item_lists.ItemRequest]:
        cell = "" if self._gear is None else row.cell(self._gear)
        if fold(cell) not in ("", "nothing") and not is_placeholder(cell):
            with self._noting_fault(row, self._gear):
                return item_lists.parse(cell)
        return []

    def _try_out(self, row: Row, block: StatBlock) -> None:
        """Build the creature to find values that conflict, such as more HP than the maximum."""
        try:
            table, creature = dry_run.create(self._rules, block.name, block.stats)
        except Refused as fault:
            stat = dry_run.faulty_stat(self._rules, block.name, block.stats)
            self._note_fault(row, self._header.index(stat), fault)
            return
        if block.gear:
            with self._noting_fault(row, self._gear):
                verbs.add(table, creature, block.gear, item_lists.Traits())

    @contextmanager
    def _noting_fault(self, row: Row, index: int | None) -> Iterator[None]:
        try:
            yield
        except Refused as fault:
            self._note_fault(row, index, fault)

    def _note_fault(self, row: Row, index: int | None, fault: Refused) -> None:
        header = self._header
        where = f"{header.grid.row_word.capitalize()} {row.number}"
        # No editor numbers the entries of a JSON list, so the name is the way to find one.
        if header.grid.row_word != "row" and self._name is not None and row.cell(self._name):
            where += f" ({quote(row.cell(self._name))})"
        column = "" if index is None else f", column {header.title(index)}"
        self.faults.append(f"{where}{column}: {fault}")


def _plain(cell: str) -> str:
    """Rewrite `3.0` or `3,0` as `3`, and a typeset minus as `-`. A plus sign may matter."""
    cell = plain_minus(" ".join(cell.split())[:_CELL_LENGTH])
    text = fold(cell).removeprefix("'")
    if not _NUMBER.fullmatch(text) or _MAY_BE_THOUSANDS.fullmatch(text):
        return cell
    number = Fraction(text.replace(",", "."))
    if number.denominator != 1:
        return cell
    return f"+{number}" if text.startswith("+") else str(number)
