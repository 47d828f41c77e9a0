"""Read and write tables that have a name and stats on each row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.refusal import Refused

from .encoding import guess_remarks
from .progress import Progress
from .tabular import header as headers
from .tabular import json_lists, spreadsheet
from .tabular.grid import MOST_ROWS, Grid, TooManyRows
from .tabular.header import Header
from .tabular.rows import Rows, StatBlock

_FAULTS_SHOWN = 10
_COLUMNS_SHOWN = 30


@dataclass(frozen=True)
class StatBlocks:
    blocks: Sequence[StatBlock]
    remarks: Sequence[str] = ()
    """Sentences that tell the user what was assumed, and which parts of the file were left out."""
    orders: Mapping[str, Orders] = field(default_factory=dict)
    """By name. Only the export of a campaign has any."""


class BadCells(Refused):
    """Some rows cannot be read. The message has the first few `faults`."""

    def __init__(self, faults: Sequence[str], good: StatBlocks) -> None:
        self.faults, self.good = faults, good
        self.unshown = max(0, len(faults) - _FAULTS_SHOWN)
        rest = [f"…and {self.unshown:,} more."] if self.unshown else []
        super().__init__("\n".join(["Nothing was imported.", *faults[:_FAULTS_SHOWN], *rest]))


def read(
    rules: AnyRuleset, data: bytes, *, with_gear: bool = False, progress: Progress | None = None
) -> StatBlocks:
    """Read every row of a spreadsheet, or refuse and say where its faults are."""
    return _read(rules, spreadsheet.read(data), with_gear, progress or Progress())


def read_json(
    rules: AnyRuleset,
    document: object,
    guess: str | None,
    *,
    with_gear: bool = False,
    progress: Progress | None = None,
) -> StatBlocks:
    """As `read`, for what `json_files.parse` returned, if it is not one of the bot's exports."""
    progress = progress or Progress()
    found = json_lists.read(document, rules.cell_reader.lay_out, progress)
    if not any(grid.rows for grid in found) and found[0].faults:
        raise BadCells(found[0].faults, StatBlocks(()))
    return _read(rules, [replace(grid, guess=guess) for grid in found], with_gear, progress)


def write(rules: AnyRuleset, entries: Mapping[str, Stats]) -> bytes:
    own = [stat.name for stat in rules.stats.stats]
    cells = {name: rules.stats.cells(stats) for name, stats in entries.items()}
    headings = own + sorted({heading for row in cells.values() for heading in row} - set(own))
    # A monster that is called Total must not come last.
    names = sorted(entries, key=lambda name: not headers.is_total(name))
    rows = ([name, *(cells[name].get(each, "") for each in headings)] for name in names)
    return spreadsheet.write([["name", *headings], *rows])


def write_in_parts(
    rules: AnyRuleset, entries: Mapping[str, Stats], room: int
) -> list[tuple[int, bytes]]:
    """Write as many files as it takes for each to fit. Return each with its number of rows."""
    data = write(rules, entries)
    if len(data) <= min(room, spreadsheet.SPREADSHEET_BYTES) or len(entries) <= 1:
        return [(len(entries), data)]
    rows, middle = [*entries.items()], len(entries) // 2
    halves = dict(rows[:middle]), dict(rows[middle:])
    return [part for half in halves for part in write_in_parts(rules, half, room)]


def _read(
    rules: AnyRuleset, grids: Sequence[Grid], with_gear: bool, progress: Progress
) -> StatBlocks:
    found = [each for grid in grids if (each := headers.find(rules, grid, with_gear=with_gear))]
    if not found:
        why = ["That file has no header row or field that says “name”.", _expected(rules)]
        raise Refused(" ".join([*why, *guess_remarks(grids[0].guess if grids else None, ())]))
    with_stats = [each for each in found if len(each.columns) > 1] or found
    header = with_stats[0] if found[0].grid.sheet else max(found, key=lambda h: len(h.columns))
    _check_table(rules, header)
    rows = Rows(rules, header, progress)
    remarks = guess_remarks(header.grid.guess, (block.name for block in rows.blocks))
    remarks += [*header.grid.remarks, *rows.table_remarks, *rows.assumptions]
    remarks += _left_out(rules, header, found)
    if _gives_nothing(rules, header, rows):
        why = ["That file has none of this game's stats.", _expected(rules)]
        raise Refused("\n".join([*why, *rows.table_remarks, *_unknown(rules, header)]))
    if rows.faults:
        raise BadCells(rows.faults, StatBlocks(rows.blocks, remarks))
    return StatBlocks(rows.blocks, remarks)


def _check_table(rules: AnyRuleset, header: Header) -> None:
    if header.grid.cut_short or len(header.body) > MOST_ROWS:
        raise TooManyRows
    header.grid.require_closed_quotes()
    for index, stat in header.columns.items():
        if (first := header.index(stat.name)) is not None and first != index:
            both = f"{header.title(first)} and {header.title(index)}"
            raise Refused(f"Columns {both} both give {stat.name}. Keep the one that you mean.")
    needed = [s.name for s in rules.stats.missing([s.name for s in header.columns.values()])]
    if needed:
        others = " ".join(_unknown(rules, header))
        raise Refused(f"{rules.title} needs a column for {listing(needed)}. {others}".strip())
    if not header.body:
        raise Refused("That file has a header and nothing under it. Fill in a row for each.")


def _gives_nothing(rules: AnyRuleset, header: Header, rows: Rows) -> bool:
    """Check for a table of names alone. An export, which has every column, may be one."""
    if all(header.index(stat.name) is not None for stat in rules.stats.stats):
        return False
    return not rows.has_values


def _expected(rules: AnyRuleset) -> str:
    names = listing(["name", *(stat.name for stat in rules.stats.stats)], most=_COLUMNS_SHOWN)
    return f"{rules.title} reads the columns {names}. /bestiary export gives a header to copy."


def _left_out(rules: AnyRuleset, header: Header, found: Sequence[Header]) -> list[str]:
    row_word = header.grid.row_word
    unread = [quote(each.grid.sheet) for each in found if each.grid.sheet and each is not header]
    tables = "Sheets" if row_word == "row" else "Lists"
    remarks = [f"{tables} that were not read: {listing(unread)}."] if unread else []
    if header.totals:
        where = f"{row_word.capitalize()} {header.totals.number}"
        remarks.append(f"{where} was taken for totals, and left out.")
    return [*remarks, *_unknown(rules, header)]


def _unknown(rules: AnyRuleset, header: Header) -> list[str]:
    if not header.unknown:
        return []
    titles = listing([*map(header.title, header.unknown)], most=_COLUMNS_SHOWN)
    if rules.cell_reader.keeps_other_columns:
        return [f"Columns that are not automated, kept as notes: {titles}."]
    skills = " A Skill's column is headed like “skill stealth”." if rules.stats.skill else ""
    return [f"Unknown columns, left out: {titles}.{skills}"]
