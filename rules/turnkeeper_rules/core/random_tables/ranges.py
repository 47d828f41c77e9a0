"""Counts that old books print as ranges, such as `2-12 goblins`, and the dice that give them."""

import re

from turnkeeper_rules.core.parsing import number_words
from turnkeeper_rules.core.parsing.plurals import is_plural

_NUMBER = r"(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3})?|[1-9][0-9]{3})"
_WORDS = rf"(?i:{number_words.PATTERN})"
PATTERN = (
    rf"(?:(?<=\bx)|(?<![\w/.,+-]))"
    rf"(?:{_NUMBER}(?:[-‐‑‒–—−]| [-–] | to ){_NUMBER}|{_WORDS} to {_WORDS})"
    r"(?![-–/:%0-9]|[.,][0-9])"
)
COUNT_HEADING = (
    r"(?:no ?\.?|number|num ?\.?|#)(?: app(?:earing| ?\.)?| encountered| enc ?\.?)?"
    r"|na|count|qty|quantity|amount|how many"
)
"""Matches the heading of a column that says how many there are."""

_DASH = re.compile(r" ?[-‐‑‒–—−] ?")
_SIDES = (6, 4, 8, 10, 12, 20, 100, 3)
_MOST_DICE, _MOST_SIDES = 10, 1000
_LABEL = re.compile(
    r"\b(?:(?:level|page|room|area|chapter|row|entry|result|roll|score|hour|year|age|grade|tier)s?"
    r"|aged|dc|ac|hd|cr|pp?|on(?: an?)?|(?:roll|result) of)[.:]? \(?$",
    re.I,
)
_THINGS = re.compile(r"(?:[x×]? (?!(?:in|on|or|and|is|means|out)\b)[^\W\d]|[a-z]p\b)", re.I)
_HEADED = re.compile(rf"(?:\b[x×] ?|× ?|(?<!\w)(?:{COUNT_HEADING}):? )$", re.I)
_AFTER_THINGS = re.compile(r"(\w+)(?: ?[(\[]|[:,]? | [-–—] )$")


def dice_for(written: str, before: str, after: str) -> str | None:
    """Return the dice for a range that `PATTERN` matches, unless it counts nothing there."""
    low, high = map(_value, written.split(" to ") if " to " in written else _DASH.split(written))
    if low >= high or _LABEL.search(before) or _is_numbering(low, high, before, after):
        return None
    follows = _AFTER_THINGS.search(before)
    is_count = (
        _THINGS.match(after)
        or _HEADED.search(before)
        or (follows and (is_plural(follows[1]) or before.endswith(("(", "["))))
        or (not before and after.startswith(" · "))
    )
    return _dice(low, high) if is_count else None


def _value(number: str) -> int:
    return number_words.value(number) if number[-1].isalpha() else int(number.replace(",", ""))


def _is_numbering(low: int, high: int, before: str, after: str) -> bool:
    """Check for the numbers of a table within the row: `1-2 friendly, 3-6 hostile`."""
    is_first = low == 1 and re.match(rf"[^0-9]*[,;] {high + 1}\b", after)
    return bool(is_first or re.search(rf"\b1[-–](?:.*\b)?{low - 1}\b[^0-9]*[,;] $", before))


def _dice(low: int, high: int) -> str | None:
    """Return the fewest usual dice that give a range, with nothing added if that can be done."""
    if low and low % 10 == high % 10 == 0 and (tens := _dice(low // 10, high // 10)):
        return f"({tens})*10"  # `10-60` is a d6, times 10.
    fitting = [
        (count, sides)
        for count in range(1, _MOST_DICE + 1)
        for sides in _SIDES
        if count * (sides - 1) == high - low and count <= max(1, low)
    ]
    count, sides = min(fitting, key=lambda dice: dice[0] != low, default=(1, high - low + 1))
    return f"{count}d{sides}{low - count:+}".removesuffix("+0") if sides <= _MOST_SIDES else None
