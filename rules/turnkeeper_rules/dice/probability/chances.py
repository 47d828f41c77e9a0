"""The public `odds` (exact) and `estimate` (sampled) functions, and the `Odds` that they return."""

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction

from turnkeeper_rules.dice.errors import DiceError, quote
from turnkeeper_rules.dice.parsing.reading import MOST_READINGS, ParsedRoll, parse
from turnkeeper_rules.dice.parsing.variables import Names
from turnkeeper_rules.dice.rolling.roller import Die, Roller
from turnkeeper_rules.dice.tree import Comparison, Node, dice_in, unwrapped

# Each die drawn, each time an operator looks at it, and each character of arithmetic is a step.
_MOST_STEPS = 500_000


class Odds(Mapping[int, Fraction]):
    """The chance of each possible total, from lowest to highest. The chances add up to 1.

    `cut_off` is how many explosions in a row were followed, or None if nothing was cut off.
    `samples` is how many rolls an estimate was made from, or None for exact odds.
    `is_comparison` is True for a roll that succeeds or fails, and so comes to 1 or 0.
    """

    def __init__(
        self,
        chances: Mapping[int, Fraction],
        expression: str,
        *,
        cut_off: int | None = None,
        samples: int | None = None,
        is_comparison: bool = False,
    ) -> None:
        self._chances = dict(sorted(chances.items()))
        self.expression = expression
        self.cut_off = cut_off
        self.samples = samples
        self.is_comparison = is_comparison

    def __getitem__(self, total: int) -> Fraction:
        return self._chances[total]

    def __iter__(self) -> Iterator[int]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    def __repr__(self) -> str:
        return f"<Odds of {self.expression}: {min(self)} to {max(self)}>"

    @property
    def mean(self) -> Fraction:
        return sum((total * chance for total, chance in self.items()), Fraction())

    def at_least(self, least: int) -> Fraction:
        """Return the chance that the total is `least` or more."""
        return sum((chance for total, chance in self.items() if total >= least), Fraction())


def odds(text: str, *, names: Names | None = None) -> Odds:
    """Return the exact odds of one roll, or raise `TooCostly` if they need over a second or so."""
    roll, expression = _parse_single_roll(text, names)
    from . import exact  # Imported late, so that rolling never loads icepool.

    chances, cut_off = exact.chances(roll.node), exact.cut_off(roll.node)
    return Odds(chances, expression, cut_off=cut_off, is_comparison=_compares(roll.node))


def estimate(text: str, die: Die, *, names: Names | None = None, samples: int = 20_000) -> Odds:
    """Estimate the odds of one roll from up to `samples` rolls: fewer, if each is a lot of work."""
    roll, expression = _parse_single_roll(text, names)
    most_operators = max((len(dice.operators) for dice in dice_in(roll.node)), default=0)
    totals, made, steps = Counter[int](), 0, 0
    while not made or (made < samples and steps < _MOST_STEPS):
        record = Roller(die).roll(roll.node)
        totals[record.total] += 1
        made += 1
        steps += len(record.faces) * (2 + most_operators) // 2 + len(expression) // 2
    chances = {total: Fraction(count, made) for total, count in totals.items()}
    return Odds(chances, expression, samples=made, is_comparison=_compares(roll.node))


def _compares(node: Node) -> bool:
    return isinstance(unwrapped(node), Comparison)


def _parse_single_roll(text: str, names: Names | None) -> ParsedRoll:
    first, *others = rolls = parse(text, names)
    if others or first.roll.repeats > 1:
        raise DiceError(
            f"{quote(text)} is several rolls. Ask about one at a time, "
            f"like {quote(first.expression)}.",
            list(dict.fromkeys(expression for _, expression in rolls))[:MOST_READINGS],
        )
    return first
