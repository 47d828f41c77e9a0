"""Finding the rows in lines that were typed, or pasted from a book."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from turnkeeper_rules.core.random_tables import table_dice
from turnkeeper_rules.refusal import Refused

from . import drafts, headings, numbers
from .drafts import Draft, Entry

_NUMBERED = re.compile(
    rf"\(?(?P<numbers>{numbers.PATTERN})"
    r"(?:(?P<mark> ?[.:,](?![0-9]+\b)| ?[);|]| [-–—=](?= )|[-–—](?=[A-Z]))| |$) ?(?P<text>.*)"
)
_COUNT_FIRST = re.compile(r"[0-9]+ ?[-–] ?[0-9]+ (?:\w+ )?\w+s\b")
_BULLET = re.compile(r"[-*+] |[•◦▪●] ?")
_UNFINISHED = re.compile(r"(?:,|\b(?:and|or|of|with|by|for|to|in|at|from|than|about|worth))$")
_LINES_ABOVE = 6
"""How far down a header can be, under a title and notes."""
_LINES_AHEAD = 20
_FULL_LINE = 30
"""A line that is shorter than this did not reach the margin."""
_IF_COUNTS = "If those numbers are part of the results, start each row with a dash."
_IF_WRAPPED = "If a line with a number only continues the row above, join the two."


@dataclass(frozen=True)
class _Line:
    whole: str
    spans: tuple[numbers.Span, ...] = ()
    text: str = ""
    marked: bool = False
    """It has a range or a mark after its number, which a count of things would not."""


def read(texts: Sequence[str], joiner: str = " ") -> Draft:
    """Read lines that have single spaces. `joiner` goes between the lines of a row that wraps."""
    lines = [_line(each) for each in texts]
    if not _is_numbered(lines):
        return _bulleted(texts, joiner) if _is_bulleted(texts) else _bare(lines)
    first = next(index for index, each in enumerate(lines) if each.spans)
    return _numbered(texts[:first], lines[first:], joiner)


def read_one(line: str) -> Draft:
    """Read rows that are on one line, between semicolons."""
    first, *others = [each.strip() for each in line.split(";") if each.strip()] or [""]
    if not others and _has_lost_its_breaks(first):
        raise Refused(
            "Those rows have run together, as Discord joins lines that are pasted into an option. "
            "Leave out “rows” to paste them into a form, or put ; between them."
        )
    dice, colon, rest = first.partition(":")
    start = [dice, rest.strip()] if colon and headings.dice_alone(dice) else [first]
    return read([*filter(None, start), *others], joiner="; ")


def is_list(texts: Sequence[str]) -> bool:
    """Check whether lines have numbers or bullets, and so cannot be mere prose."""
    return _is_bulleted(texts) or _is_numbered([_line(each) for each in texts])


def _has_lost_its_breaks(text: str) -> bool:
    """Check for numbers in sequence, as in “1-3 Rain 4-5 Fog 6 Sun”."""
    found = [spans for word in text.split() if (spans := numbers.in_cell(word))]
    starts_like_a_table = _line(text).spans or headings.dice_in(text)
    return bool(starts_like_a_table) and any(numbers.follows(found[0], each) for each in found[1:])


def _line(text: str) -> _Line:
    bullet = _BULLET.match(text)
    found = _NUMBERED.fullmatch(text[bullet.end() :] if bullet else text)
    # After a bullet, a number is part of the result unless a mark sets it apart.
    if not found or (bullet and not found["mark"]):
        return _Line(text)
    marked = bool(found["mark"]) or not found["numbers"].isdigit()
    result = found["text"]
    if found["mark"] in (",", ";") and (cell := re.fullmatch(r'"(.*)"', result)):
        result = cell[1].replace('""', '"')  # A line of CSV.
    return _Line(text, numbers.spans(found["numbers"]), result, marked)


def _is_numbered(lines: Sequence[_Line]) -> bool:
    """Tell rows that have numbers from results that start with one, as “3 goblins” does."""
    numbered = [each for each in lines if each.spans]
    above = takewhile(lambda each: not each.spans, lines)
    headers = [at for at, each in enumerate(above, 1) if headings.is_header(each.whole)]
    body = lines[max(headers, default=0) :]
    if len(lines) == 1 and _COUNT_FIRST.match(lines[0].whole):
        return False  # A table's only row needs no numbers.
    if all(each.spans for each in body):
        return any(each.text for each in body)
    # Some PDFs give each number a line of its own.
    if len(alone := [each for each in numbered if not each.text]) > 1:
        numbered = alone
    if sum(each.marked for each in numbered) >= 2:
        return True
    in_order = sum(numbers.follows(a.spans, b.spans) for a, b in pairwise(numbered))
    return in_order >= 2 or (in_order == 1 and numbered[0].spans[0].low in (0, 1))


def _is_bulleted(texts: Sequence[str]) -> bool:
    return sum(bool(_BULLET.match(each)) for each in texts) >= min(2, len(texts)) > 0


def _numbered(above: Sequence[str], lines: Sequence[_Line], joiner: str) -> Draft:
    entries: list[Entry] = []
    doubtful: list[str] = []
    for at, (previous, line) in enumerate(pairwise([lines[0], *lines]), 1):
        if line.whole in above and headings.dice_in(line.whole):
            continue  # The header, printed again after a page break.
        coming = (lines[index] for index in range(at, min(at + _LINES_AHEAD, len(lines))))
        is_wrapped = (
            bool(entries) and joiner.isspace() and _interrupts(line, previous, entries[-1], coming)
        )
        if not entries or (not is_wrapped and _starts_a_row(line, previous, entries[-1])):
            entries.append(Entry(line.spans, line.text))
            continue
        row = entries[-1]
        if row.text and _could_stand_alone(line.whole, joiner):
            doubtful.append(line.whole)
        entries[-1] = replace(row, text=_joined(row.text, line.whole, joiner))
    if all(each.spans == ((1, 1),) for each in entries) and lines[0].whole.startswith("1."):
        entries = [Entry((), each.text) for each in entries]  # Markdown numbers such a list.
    draft = drafts.under(above, entries, drafts.remark("Joined to the row above", doubtful))
    could_count = not any(each.marked and not _COUNT_FIRST.match(each.whole) for each in lines)
    advice = [_IF_COUNTS] if could_count else []
    if joiner.isspace() and not all(each.spans for each in lines):
        advice.append(_IF_WRAPPED)
    return replace(draft, advice=" ".join(advice))


def _interrupts(line: _Line, previous: _Line, row: Entry, coming: Iterable[_Line]) -> bool:
    """Check for a wrapped line that starts with a number, where the rows run on without it."""
    if not (line.spans and row.text) or len(previous.whole) < _FULL_LINE:
        return False
    in_order = numbers.follows(row.spans, line.spans)
    reads_on = line.text[:1].islower() and not row.text[0].islower()
    if not reads_on and (in_order or previous.whole[-1] in ".!?"):
        return False
    later = [other.spans for other in coming if other.spans]
    if not later:
        return reads_on and (line.spans[0].low or 0) < (row.spans[-1].high or 0)
    # Rows that are only out of order, as when two columns are copied across, leave a gap here.
    has_its_place = numbers.follows(line.spans, later[0]) or line.spans == row.spans
    return numbers.follows(row.spans, later[0]) and (reads_on or not has_its_place)


def _starts_a_row(line: _Line, previous: _Line, row: Entry) -> bool:
    """Tell a new row from a wrapped line, which may happen to start with a number."""
    if not line.spans:
        return False
    if line.marked or numbers.follows(row.spans, line.spans):
        return True
    if not row.text:
        return not line.text
    reached_margin = len(previous.whole) >= _FULL_LINE and previous.whole[-1].isalpha()
    mid_sentence = line.text[:1].islower() and not row.text[0].islower()
    return not (_UNFINISHED.search(previous.whole) or (reached_margin and mid_sentence))


def _bulleted(texts: Sequence[str], joiner: str) -> Draft:
    above: list[str] = []
    rows: list[str] = []
    doubtful: list[str] = []
    for text in texts:
        if bullet := _BULLET.match(text):
            rows.append(text[bullet.end() :])
        elif rows:
            rows[-1] = _joined(rows[-1], text, joiner)
            if _could_stand_alone(text, joiner):
                doubtful.append(text)
        else:
            above.append(text)
    remarks = drafts.remark("Joined to the row above", doubtful)
    return drafts.under(above, [Entry((), each) for each in rows], remarks)


def _bare(lines: Sequence[_Line]) -> Draft:
    texts = [each.whole for each in lines]
    start = _first_bare_row(texts)
    counts = [each.whole for each in lines[start:] if each.spans and each.text]
    remarks = drafts.remark("Not every row has a number, so these keep theirs as text", counts)
    return drafts.under(texts[:start], [Entry((), each) for each in texts[start:]], remarks)


def _first_bare_row(texts: Sequence[str]) -> int:
    """Find where rows without numbers start. “2d4 Goblins” is a row, and “d6 Result” is not."""
    for index, text in enumerate(texts[:_LINES_ABOVE]):
        fits = _rows_called_for(text) == len(texts) - index - 1
        if headings.dice_alone(text):
            is_header = index == 0 or (index == 1 and fits)
        else:
            # “2d4 Goblins” could have seven rows below it by chance, but a count is seldom “d8”.
            is_header = headings.is_header(text) or (index == 0 and fits and not text[0].isdigit())
        if is_header:
            return index + 1
    return 0


def _rows_called_for(text: str) -> int | None:
    """Count the rows that a line would need below it, if its dice were the table's."""
    try:
        return len(table_dice.parse(headings.dice_in(text) or "").totals)
    except Refused:  # It has no dice, or ones that no table has, as in “1d4-2 goblins”.
        return None


def _could_stand_alone(text: str, joiner: str) -> bool:
    """Check whether text that is joined to a row may have been meant as a row, or as a note."""
    return not (joiner.isspace() and text[0].islower())


def _joined(start: str, rest: str, joiner: str) -> str:
    if joiner.isspace() and re.search(r"[^\W\d][-\xad]$", start[-2:]) and rest[0].islower():
        return start[:-1] + rest  # A word that was broken at the margin.
    return f"{start}{joiner}{rest}" if start else rest
