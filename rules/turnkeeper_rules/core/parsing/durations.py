"""Parse and write lengths of time. All values are in seconds."""

import re
from fractions import Fraction

from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
MONTH = 30 * DAY
LONGEST = 366 * DAY

_UNITS = {
    spelling: seconds
    for seconds, spellings in {
        MINUTE: "m min mins minute minutes",
        HOUR: "h hr hrs hour hours",
        DAY: "d day days",
        WEEK: "w wk wks week weeks",
        MONTH: "mo month months",
        365 * DAY: "y year years",
    }.items()
    for spelling in spellings.split()
}
_PART = re.compile(r"\s*([0-9]{1,9}(?:\.[0-9]{1,3})?|an?\b)\s*([a-z]+)\s*(?:,|and\b)?\s*")


def parse(text: str) -> int:
    """Parse `24h`, `2 days`, `1d 12h` or `90 min` into seconds, rounded to a whole minute."""
    lowered = " ".join(text.lower().split())  # A long run of spaces would be slow to search.
    parts = _PART.findall(lowered)
    if not parts or _PART.sub("", lowered) or any(unit not in _UNITS for _, unit in parts):
        raise Refused(f"{quote(text)} is not a length of time. Try 90 min, 24h, 2 days or 1d 12h.")
    seconds = sum(Fraction(1 if count[0] == "a" else count) * _UNITS[unit] for count, unit in parts)
    if not MINUTE <= seconds <= LONGEST:
        raise Refused("Give a length of time between 1 minute and 1 year.")
    return round(Fraction(seconds, MINUTE)) * MINUTE


def show(seconds: int) -> str:
    """Write seconds in a form that `parse` accepts, such as `1d 12h`."""
    days, rest = divmod(seconds, DAY)
    hours, rest = divmod(rest, HOUR)
    parts = {"d": days, "h": hours, "min": rest // MINUTE}
    return " ".join(f"{count}{unit}" for unit, count in parts.items() if count) or "0min"
