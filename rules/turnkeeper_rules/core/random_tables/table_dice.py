"""The dice that pick a row: a sum such as `2d6` or `d8+d12`, or digits such as `d66`.

This is less than `/roll` takes, because finding a gap needs every total that the dice can give.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from turnkeeper_rules import dice
from turnkeeper_rules.core.model.dice_source import Die
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.dice.patterns import ROLLABLE_DICE
from turnkeeper_rules.dice.sums import Sum
from turnkeeper_rules.dice.tree import DIGIT_DICE
from turnkeeper_rules.refusal import Refused

# Up to 99 dice of up to 99,999 sides. Books also print d100 as “d00”.
_DICE = rf"(?!0|[0-9]{{3}}|\w*[0-9]{{6}})(?:{ROLLABLE_DICE}|[0-9]*d00)"
PATTERN = rf"(?i:{_DICE}(?: ?\+ ?{_DICE}){{0,3}}(?: ?[+-] ?[0-9]{{1,4}})?)"


@dataclass(frozen=True)
class TableDice:
    name: str
    expression: str
    """The same in the notation of `/roll`."""
    totals: Sequence[int]
    """Every total that they can give, in order."""

    def roll(self, die: Die) -> int:
        [result] = dice.roll(self.expression, die)
        return result.total

    def after(self, number: int) -> int | None:
        """Return the lowest total above a number, if there is one."""
        index = bisect_right(self.totals, number)
        return self.totals[index] if index < len(self.totals) else None

    def before(self, number: int) -> int:
        """Return the highest total below a number, which must be above the lowest."""
        return self.totals[bisect_right(self.totals, number - 1) - 1]


def parse(text: str) -> TableDice:
    if not re.fullmatch(PATTERN, text.strip()):
        raise Refused(
            f"A table cannot be rolled with {quote(text)}. Use dice like d20, 2d6, d8+d12 or d66."
        )
    name = re.sub("d(%|00)", "d100", "".join(text.lower().split()))
    if name in DIGITS:
        return DIGITS[name]
    total = Sum.read(name)
    if total.totals.start < 0:
        raise Refused(f"{name} can roll below 0, and rows cannot be numbered so. Subtract less.")
    return TableDice(name, str(total), total.totals)


def with_sides(sides: int) -> TableDice:
    """Return one die. It is `1d66` where `d66` would be read as two digits."""
    return parse(f"1d{sides}" if sides in DIGIT_DICE else f"d{sides}")


def usual_for(lowest: int, highest: int) -> TableDice | None:
    """Return the dice that are meant by rows with these numbers, unless that is in doubt."""
    if lowest == 1:
        return with_sides(highest)
    if lowest == 0:
        return parse(f"d{highest + 1}-1")
    name = {(2, 12): "2d6", (3, 18): "3d6", (11, 66): "d66"}.get((lowest, highest))
    return parse(name) if name else None


def _digits(name: str) -> TableDice:
    sides, places = int(name[1]), len(name) - 1
    expression = "+".join(f"1d{sides}*{10**place}" for place in reversed(range(places)))
    every = product(range(1, sides + 1), repeat=places)
    return TableDice(name, expression, [int("".join(map(str, faces))) for faces in every])


DIGITS = {f"d{size}": _digits(f"d{size}") for size in DIGIT_DICE}
"""The dice that are read as digits, by name."""
