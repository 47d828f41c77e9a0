"""Read ability scores from a table that may give modifiers, or scores beyond this game's."""

import re
from collections.abc import Mapping, Sequence
from statistics import median

from turnkeeper_rules.core.interface.cells import Reading, without_note
from turnkeeper_rules.core.parsing.stats import Stat
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

# The ranges of the games that print modifiers.
_MODIFIERS = range(-5, 11)
_HIGHEST_USUAL_MODIFIER = 5
_HIGHEST_FOREIGN_SCORE = 30

_WHOLE = re.compile(r"[-+]?[0-9]{1,9}")
_MODIFIER_FIRST = re.compile(r"[-+][0-9]{1,2} ?\(([0-9]{1,2})\)")


def given_as_modifiers(columns: Mapping[str, Sequence[str]]) -> set[str]:
    """Return the abilities whose columns hold modifiers."""
    numbers = {name: _numbers(cells) for name, cells in columns.items()}
    # A spreadsheet drops plus signs, so the other columns may be the only evidence.
    together = [each for column in numbers.values() for each in column]
    if _could_be_modifiers(together) and any(each[0] in "+-0" for each in together):
        return set(columns)
    return {
        name
        for name, column in numbers.items()
        if _could_be_modifiers(column) and any(each[0] in "+-" for each in column)
    }


def are_all_low(columns: Mapping[str, Sequence[str]]) -> bool:
    """Check for several numbers that could all be modifiers, though nothing shows that they are."""
    values = [int(each) for cells in columns.values() for each in _numbers(cells)]
    return len(values) > 2 and max(values) <= _HIGHEST_USUAL_MODIFIER


def read(stat: Stat, cell: str, *, as_modifier: bool) -> Reading:
    number, assumptions = without_note(cell)
    if both := _MODIFIER_FIRST.fullmatch(cell):
        number, assumptions = both[1], ("A number in brackets after a modifier is the score",)
    elif _WHOLE.fullmatch(number) and int(number) in _MODIFIERS:
        if as_modifier and _numbers([cell]):
            number = str(max(stat.lowest, 10 + 2 * int(number)))
            assumptions = (*assumptions, "Modifiers were made into scores, as 10 + 2 × modifier")
        elif number[0] in "+-":
            raise Refused(
                f"{quote(cell)} looks like a modifier, in a column of scores. "
                f"Give a score from {stat.lowest} to {stat.highest}."
            )
    if _WHOLE.fullmatch(number) and stat.highest < int(number) <= _HIGHEST_FOREIGN_SCORE:
        lowered = f"Scores above {stat.highest} were lowered to {stat.highest}, this game's highest"
        return Reading({stat.name: stat.highest}, (*assumptions, lowered))
    return Reading({stat.name: stat.read(number.removeprefix("+"))}, assumptions)


def _numbers(cells: Sequence[str]) -> list[str]:
    """Return the numbers that may be modifiers. The 8 of `8 (-1)` is a score for certain."""
    signed = [c for c in cells if c.startswith(("+", "-")) and not _MODIFIER_FIRST.fullmatch(c)]
    noted = (without_note(cell)[0] for cell in signed if not _WHOLE.fullmatch(cell))
    return [*filter(_WHOLE.fullmatch, (*cells, *noted))]


def _could_be_modifiers(numbers: Sequence[str]) -> bool:
    values = [*map(int, numbers)]
    if not values or not all(each in _MODIFIERS for each in values):
        return False
    if any(each.startswith("+") for each in numbers):
        return all(each[0] == "+" or int(each) <= _HIGHEST_USUAL_MODIFIER for each in numbers)
    return median(values) <= _HIGHEST_USUAL_MODIFIER
