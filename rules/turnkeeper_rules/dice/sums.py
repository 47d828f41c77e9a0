"""A plain sum of dice, numbers and stats, such as `1d8+str-1d4+2`, for rules to work with."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from . import limits
from .errors import DiceError, quote
from .parsing.roll_lists import parse_rolls
from .parsing.variables import Scope
from .tree import Arithmetic, Dice, Negative, Number, Roll

_WITHOUT_COUNT = re.compile(r"\b(?=d[0-9])", re.I)


@dataclass(frozen=True)
class Sum:
    """`str` gives a text that `read` takes. So does `odds`, if the sum has no stats."""

    dice: tuple[tuple[int, int], ...] = ()
    """The count and the sides of each term. The count of subtracted dice is negative."""
    stats: tuple[tuple[int, str], ...] = ()
    """The sign and the name of each."""
    flat: int = 0

    @classmethod
    def read(cls, text: str, names: Iterable[str] = ()) -> Self:
        """Parse a sum that may use these stats, or raise `DiceError`. `d66` is one die here."""
        if len(text) > limits.CHARACTERS:
            raise limits.too_long("That sum")
        scope = Scope(dict.fromkeys(names, 0), keeps_stats=True)
        rolls = parse_rolls(_WITHOUT_COUNT.sub("1", text), scope)
        node = rolls[0].node
        if rolls != [Roll(node)]:
            raise _not_plain(text)
        terms = [("+", node.first), *node.rest] if isinstance(node, Arithmetic) else [("+", node)]
        dice, stats, flat = [], [], 0
        for symbol, term in terms:
            sign = {"+": 1, "-": -1}.get(symbol)
            if sign and isinstance(term, Negative):
                sign, term = -sign, term.inner
            match term:
                case Dice(count, range(start=1) as faces, (), None, None) if sign:
                    dice.append((sign * count, len(faces)))
                case Number(text=name) if sign and name in scope.names:
                    stats.append((sign, name))
                case Number(int(number)) if sign:
                    flat += sign * number
                case _:
                    raise _not_plain(text)
        if sum(abs(count) for count, _ in dice) > limits.DICE:
            raise limits.too_many_dice(text)
        return cls(tuple(dice), tuple(stats), flat)

    def with_stats(self, value_of: Callable[[str], int]) -> Self:
        """Put numbers in place of the stats. Until then, they count as 0."""
        named = sum([sign * value_of(name) for sign, name in self.stats])
        return type(self)(self.dice, (), self.flat + named)

    def with_dice_doubled(self) -> Self:
        doubled = [(2 * count, sides) for count, sides in self.dice]
        return type(self)(tuple(doubled), self.stats, self.flat)

    def roll(self, pool: Callable[[int, int], Sequence[int]]) -> tuple[int, list[int]]:
        """Draw each term in turn with `pool(count, sides)`. Return the total and the faces."""
        total, faces = self.flat, list[int]()
        for count, sides in self.dice:
            drawn = pool(abs(count), sides)
            total += sum(drawn) if count > 0 else -sum(drawn)
            faces.extend(drawn)
        return total, faces

    @property
    def mean(self) -> float:
        return self.flat + sum(count * (sides + 1) for count, sides in self.dice) / 2

    @property
    def totals(self) -> range:
        """Every total that it can give."""
        lowest = self.flat + sum(min(count, count * sides) for count, sides in self.dice)
        highest = self.flat + sum(max(count, count * sides) for count, sides in self.dice)
        return range(lowest, highest + 1)

    @property
    def signed(self) -> str:
        """Written as a bonus: `+1d4+2`."""
        terms = [f"{count:+}d{sides}" for count, sides in self.dice]
        terms += [("+" if sign > 0 else "-") + name for sign, name in self.stats]
        return "".join(terms) + (f"{self.flat:+}" if self.flat or not terms else "")

    def __str__(self) -> str:
        signed = self.signed
        return signed[1:] if signed.startswith("+") else f"0{signed}"


def _not_plain(text: str) -> DiceError:
    return DiceError(
        f"{quote(text)} is not a plain sum. Only add or subtract dice and numbers, like 1d8+2."
    )
