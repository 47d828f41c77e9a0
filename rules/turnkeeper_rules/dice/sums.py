"""A plain sum of dice, numbers and stats, such as `1d8+str-1d4+2`, for rules to work with."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol, Self

from . import limits
from .errors import DiceError, quote
from .parsing.roll_lists import parse_rolls
from .parsing.variables import Scope
from .probability.chances import Odds, odds
from .rendering.canonical import canonical
from .tree import Arithmetic, Dice, Negative, Number, Roll

Drawn = tuple[int, Sequence[int]]
"""A total, and the faces that led to it."""

_WITHOUT_COUNT = re.compile(r"\b(?=d[0-9])", re.I)


class Source(Protocol):
    def pool(self, count: int, sides: int) -> Sequence[int]: ...

    def term(self, text: str) -> Drawn: ...


class Term(NamedTuple):
    number: int
    """Of dice. It is negative if they are subtracted."""
    sides: int
    operators: str = ""
    """In canonical form, such as `ro<3`."""

    @property
    def unsigned(self) -> str:
        return f"{abs(self.number)}d{self.sides}{self.operators}"

    @property
    def sign(self) -> int:
        return -1 if self.number < 0 else 1

    @property
    def mean(self) -> float:
        if self.operators:
            return self.sign * float(odds_of_term(self.unsigned).mean)
        return self.number * (self.sides + 1) / 2

    @property
    def extremes(self) -> list[int]:
        """Its lowest total and its highest. Explosions count as far as exact odds follow them."""
        if self.operators:
            totals = [self.sign * total for total in odds_of_term(self.unsigned)]
            return [min(totals), max(totals)]
        return sorted((self.number, self.number * self.sides))


@lru_cache(maxsize=256)
def odds_of_term(text: str) -> Odds:
    return odds(text)


@dataclass(frozen=True)
class Sum:
    """`str` gives a text that `read` takes. So does `odds`, if the sum has no stats."""

    dice: tuple[Term, ...] = ()
    stats: tuple[tuple[int, str], ...] = ()
    """The sign and the name of each."""
    flat: int = 0

    @classmethod
    def read(cls, text: str, names: Iterable[str] = (), *, with_operators: bool = False) -> Self:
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
                    dice.append(Term(sign * count, len(faces)))
                case Dice(count, range(start=1) as faces, _, None, None) if sign and with_operators:
                    operators = canonical(term).removeprefix(f"{count}d{len(faces)}")
                    dice.append(Term(sign * count, len(faces), operators))
                case Number(text=name) if sign and name in scope.names:
                    stats.append((sign, name))
                case Number(int(number)) if sign:
                    flat += sign * number
                case _:
                    raise _not_plain(text)
        if sum(abs(term.number) for term in dice) > limits.DICE:
            raise limits.too_many_dice(text)
        return cls(tuple(dice), tuple(stats), flat)

    def with_stats(self, value_of: Callable[[str], int]) -> Self:
        """Put numbers in place of the stats. Until then, they count as 0."""
        named = sum([sign * value_of(name) for sign, name in self.stats])
        return type(self)(self.dice, (), self.flat + named)

    def with_dice_doubled(self) -> Self:
        """Dice that are subtracted stay as they are. A term with operators is rolled twice."""
        doubled: list[Term] = []
        for term in self.dice:
            if term.number < 0:
                doubled.append(term)
            else:
                doubled += [term, term] if term.operators else [Term(2 * term.number, term.sides)]
        return type(self)(tuple(doubled), self.stats, self.flat)

    def roll(self, dice: Source) -> tuple[int, list[int]]:
        """Draw each term in turn. Return the total and the faces."""
        total, faces = self.flat, list[int]()
        for term in self.dice:
            if term.operators:
                amount, drawn = dice.term(term.unsigned)
            else:
                amount = sum(drawn := dice.pool(abs(term.number), term.sides))
            total += term.sign * amount
            faces.extend(drawn)
        return total, faces

    @property
    def mean(self) -> float:
        return self.flat + sum(term.mean for term in self.dice)

    @property
    def totals(self) -> range:
        """Every total that it can give."""
        lowest = self.flat + sum(term.extremes[0] for term in self.dice)
        highest = self.flat + sum(term.extremes[1] for term in self.dice)
        return range(lowest, highest + 1)

    @property
    def signed(self) -> str:
        """Written as a bonus: `+1d4+2`."""
        terms = [f"{count:+}d{sides}{operators}" for count, sides, operators in self.dice]
        terms += [("+" if sign > 0 else "-") + name for sign, name in self.stats]
        return "".join(terms) + (f"{self.flat:+}" if self.flat or not terms else "")

    def __str__(self) -> str:
        signed = self.signed
        return signed[1:] if signed.startswith("+") else f"0{signed}"


def _not_plain(text: str) -> DiceError:
    return DiceError(
        f"{quote(text)} is not a plain sum. Only add or subtract dice and numbers, like 1d8+2."
    )
