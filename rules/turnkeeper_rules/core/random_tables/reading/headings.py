"""What stands above a table's rows: its title, and the header that names its dice and columns."""

import re
from collections.abc import Sequence

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.random_tables import ranges, table_dice

_DICE = rf"(?P<dice>{table_dice.PATTERN})"
_ROLL = r"(?:(?:die |dice )?roll|dice|die)"
_DICE_ALONE = re.compile(rf"(?:{_ROLL}:? )?\(?{_DICE}\)?(?: roll| result)?[.:]?", re.IGNORECASE)
_DICE_FIRST = re.compile(rf"(?:{_ROLL}:? )?\(?{_DICE}\)?[\s,;:|]+(?P<rest>.*)", re.IGNORECASE)
_DICE_LAST = re.compile(rf"(?P<rest>.*?) ?\((?:roll )?{_DICE}\):?", re.IGNORECASE)
_OF_NUMBERS = re.compile(rf"{_ROLL}|range|number|no\.?|#|min|from|low", re.IGNORECASE)
_OF_RESULTS = re.compile(
    r"results?|outcome|encounter|effect|event|item|name|description|text|entry", re.IGNORECASE
)


def dice_alone(text: str) -> str | None:
    """Return the dice of a text that says no more, such as `2d6` or `Roll (d20)`."""
    found = _DICE_ALONE.fullmatch(text)
    return found["dice"] if found else None


def dice_in(line: str) -> str | None:
    """Return the dice of a line such as `d6`, `d8 Encounter` or `Weather (2d6)`."""
    found = _DICE_ALONE.fullmatch(line) or _DICE_FIRST.match(line) or _DICE_LAST.fullmatch(line)
    return found["dice"] if found else None


def is_of_numbers(heading: str) -> bool:
    return bool(dice_alone(heading) or _OF_NUMBERS.fullmatch(heading))


def is_of_results(heading: str) -> bool:
    return bool(_OF_RESULTS.fullmatch(heading))


def is_of_counts(heading: str) -> bool:
    return bool(re.fullmatch(ranges.COUNT_HEADING, heading, re.IGNORECASE))


def is_result(heading: str) -> bool:
    """Check for a heading that, unlike “Encounter” or “Item”, could not also be a row."""
    return heading.lower() in ("result", "results", "outcome")


def is_header(line: str) -> bool:
    """Check for a line that can only be a header, such as `2d6`, `d6 Result` or `Roll Effect`."""
    first, _, last = re.sub(r"[\s,;|]+", " ", line).rpartition(" ")
    if dice_alone(line) or is_result(line):
        return True
    return is_of_numbers(first) and is_of_results(last)


def title(above: Sequence[str]) -> str | None:
    """Return the first of these lines that could be a table's name, without any dice."""
    for line in above:
        if is_header(line) or _DICE_FIRST.match(line):
            continue
        found = _DICE_LAST.fullmatch(line)
        name = (found["rest"] if found else line).strip("#: ")
        if 0 < len(name) <= limits.NAME_LENGTH and not name.endswith("."):
            return name
    return None


def dice(above: Sequence[str]) -> str | None:
    """Return the dice that are named nearest to the rows."""
    return next(filter(None, map(dice_in, reversed(above))), None)
