"""A draft, which is a table's rows as they were written, and making a random table of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from unicodedata import normalize

from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.core.random_tables import checks, limits, table_dice
from turnkeeper_rules.core.random_tables.model import RandomTable, Row, span
from turnkeeper_rules.core.random_tables.table_dice import TableDice
from turnkeeper_rules.core.wording import counted, listing, quote, shorten
from turnkeeper_rules.refusal import Refused

from . import headings
from .numbers import Span


@dataclass(frozen=True)
class Entry:
    spans: tuple[Span, ...]
    """Empty for a bare row. A draft's rows are either all bare or all numbered."""
    text: str


@dataclass(frozen=True, kw_only=True)
class Draft:
    entries: Sequence[Entry]
    dice: str | None = None
    title: str | None = None
    remarks: Sequence[str] = ()
    """Sentences on what was assumed or left out."""
    advice: str = ""
    """What to add to a refusal of the numbers, if they may not have been meant as such."""


@dataclass(frozen=True)
class Finished:
    table: RandomTable
    remarks: Sequence[str] = ()


def under(above: Sequence[str], entries: Sequence[Entry], remarks: Sequence[str] = ()) -> Draft:
    """Make a draft of some rows, with the title and the dice that the lines above them give."""
    unread = [each for each in above if not headings.is_header(each)]
    return Draft(
        entries=entries,
        dice=headings.dice(above),
        title=headings.title(above),
        remarks=[*remark("Read as a heading, and not as a row", unread), *remarks],
    )


def remark(what: str, texts: Sequence[str]) -> list[str]:
    """Return a sentence that says what became of some texts, if there are any."""
    quoted = [quote(shorten(each, 40)) for each in texts]
    return [f"{what}: {listing(quoted, most=4)}."] if texts else []


def finish(draft: Draft, name: str) -> Finished:
    """Settle the dice and the numbers, or refuse and name the rows that are at fault."""
    if not draft.entries:
        raise Refused("That table has no rows. Give some, such as “1-4 Rain; 5-6 Fog”.")
    limits.check_rows(len(draft.entries))
    named = table_dice.parse(draft.dice) if draft.dice else None
    number = _numbered if draft.entries[0].spans else _bare
    try:
        dice, rows = number(draft.entries, named)
        limits.check_rows(len(rows))
        rows = sorted(map(_cleaned, rows), key=attrgetter("low", "high"))
        table = RandomTable(clean(name), dice.name, tuple(rows))
        checks.check(table)
    except checks.BadNumbers as fault:
        raise Refused(f"{fault}\n{draft.advice}".strip()) from None
    return Finished(table, draft.remarks)


def _bare(entries: Sequence[Entry], named: TableDice | None) -> tuple[TableDice, list[Row]]:
    dice = named or table_dice.with_sides(len(entries))
    if len(dice.totals) != len(entries):
        raise Refused(
            f"{dice.name} needs {counted(len(dice.totals), 'row')}, and that table has "
            f"{len(entries)}. Number the rows, or leave out the dice to make them equally likely."
        )
    return dice, [Row(n, n, each.text) for n, each in zip(dice.totals, entries, strict=True)]


def _numbered(entries: Sequence[Entry], named: TableDice | None) -> tuple[TableDice, list[Row]]:
    entries = list(_with_zeros_read(entries))
    numbers = [n for each in entries for pair in each.spans for n in pair if n is not None]
    lowest, highest = min(numbers), max(numbers)
    if named is None:
        _refuse_second_column(entries, highest)
    dice = named or table_dice.usual_for(lowest, highest)
    if dice is None:
        raise checks.BadNumbers(
            f"The rows run from {lowest} to {highest}, which leaves a gap: no row has "
            f"{span(1, lowest - 1)}. Add one, or name the dice in the first row, such as 2d4."
        )
    if lowest == 0 and dice.totals == range(1, highest + 2):  # A d100 that is read from 00 to 99.
        dice = table_dice.parse(f"d{highest + 1}-1")
    return dice, [row for each in entries for row in _rows(each, dice)]


def _refuse_second_column(entries: Sequence[Entry], highest: int) -> None:
    """Refuse rows whose texts go on counting from the last row's number: `1 Wolf 4 Ogre`."""
    following = highest + 1
    for entry in entries:
        found = re.search(rf"\S\s+0?{following}(?:[-–]([0-9]{{1,3}}))?[.:)]?\s+\S", entry.text)
        if found is None and (entry is not entries[-1] or len(entries) < 3):
            return
        following = int(found[1] or following) + 1 if found else following
    if len(entries) > 1:
        raise Refused(
            f"That looks like two columns side by side, as in {quote(entries[0].text)}. Put each "
            "row on its own line. If they are single rows, name the dice in the first line."
        )


def _with_zeros_read(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Read 0 and 00 as the 10 or 100 that ends a table, unless the table starts with them."""
    highest = max(n or 0 for each in entries for pair in each.spans for n in pair)
    top = 0 if entries[0].spans[0].low == 0 else 10 ** len(str(highest))
    for each in entries:
        spans = (Span(*(top if n == 0 else n for n in pair)) for pair in each.spans)
        yield replace(each, spans=tuple(spans))


def _rows(entry: Entry, dice: TableDice) -> list[Row]:
    """Return one row for `11,12`, and one for each number of `1,3,5`."""
    rows: list[Row] = []
    for written in entry.spans:
        ends = [each for each in written if each is not None]
        low = min(*ends, dice.totals[0]) if written.low is None else written.low
        high = max(*ends, dice.totals[-1]) if written.high is None else written.high
        if rows and low == dice.after(rows[-1].high):
            low = rows.pop().low
        rows.append(Row(low, high, entry.text))
    return rows


def _cleaned(row: Row) -> Row:
    if not row.text.strip():
        raise Refused(f"The row {row.numbers} has no result. Give it one, such as “Nothing”.")
    if len(row.text) > limits.RESULT_LENGTH:
        raise Refused(
            f"The row {row.quoted} has {len(row.text):,} characters. "
            f"Keep it to {limits.RESULT_LENGTH:,}."
        )
    visible = clean(row.text, f"row {row.numbers}", limits.RESULT_LENGTH)
    # Taking out an invisible character can leave two spaces, or a letter and its accent apart.
    return replace(row, text=normalize("NFC", " ".join(visible.split())))
