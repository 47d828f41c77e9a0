"""The numbers of a row, as books print them: `3`, `1-3`, `01-05`, `11,12`, `96-00` and `12+`."""

import re
from typing import NamedTuple

_NUMBER = r"(?:1,000|[0-9]{1,5})"
_TO = r"(?: ?(?:--?|[‐‑‒–—−~]|\.\.) ?| to )"
_OR_MORE = r"\+| or (?:more|higher)"
_OR_LESS = r" or (?:less|lower)"
_SPAN = rf"({_NUMBER})(?:{_TO}({_NUMBER})|({_OR_MORE})|({_OR_LESS}))?"
PATTERN = rf"{_SPAN}(?:(?:, ?| or ){_SPAN}){{0,19}}"

# A spreadsheet may have added a fraction or a guard, and a list its full stop.
_CELL = re.compile(rf"'?(?P<numbers>{PATTERN})(?:\.0+|[.):%])?")


class Span(NamedTuple):
    low: int | None
    """None for “or less”."""
    high: int | None
    """None for “or more”."""


def spans(text: str) -> tuple[Span, ...]:
    """Read a text that `PATTERN` matches. `00` is 0 here: `drafts` decides what it stands for."""
    return tuple(
        Span(None if or_less else _value(low), None if or_more else _value(high or low))
        for low, high, or_more, or_less in re.findall(_SPAN, text)
    )


def in_cell(cell: str) -> tuple[Span, ...]:
    """Read a cell that holds numbers alone. Any other has none."""
    found = _CELL.fullmatch(cell)
    return spans(found["numbers"]) if found else ()


def follows(earlier: tuple[Span, ...], later: tuple[Span, ...]) -> bool:
    """Check whether one row's numbers carry on from another's, as 4 does from 3, or 21 from 16."""
    last, first = earlier[-1].high, later[0].low
    if last is None or first is None:
        return False
    if first == 0:
        return str(last).endswith("9")
    return first == last + 1 or (last > 10 and first == last - last % 10 + 11)


def _value(number: str) -> int:
    return int(number.replace(",", ""))
