"""Operations on icepool distributions, within a time budget.

The cost of each is estimated before it runs, so that `TooCostly` is raised early. A unit of cost is
roughly a microsecond. The estimates only need to be right within a factor of two or so.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import icepool  # type: ignore[import-untyped]

from turnkeeper_rules.dice.errors import TooCostly, quote
from turnkeeper_rules.dice.tree import SuccessCount

Distribution: TypeAlias = Any  # An `icepool.Die`; the package ships no type information.
Merge: TypeAlias = Callable[[Any, Any], Any]

ADDITION_COST = 0.3
_BUDGET = 1_000_000
_PER_DISTRIBUTION = 30
_PER_OUTCOME = 5
_MOST_POOLED_FACES = 200  # icepool recurses once for each face of a pool.


class BudgetedCalculator:
    """Combines distributions, and raises `TooCostly` before one expression's budget runs out."""

    def __init__(self, expression: str) -> None:
        self._expression = expression
        self._budget: float = _BUDGET

    def check_budget(self, cost: float) -> None:
        """Raise `TooCostly` if `cost` is more than is left, without spending it."""
        if cost > self._budget:
            raise TooCostly(
                f"Exact odds for {quote(self._expression)} would take too long. "
                "Try fewer or smaller dice, like 20d6."
            )

    def spend(self, cost: float) -> None:
        self.check_budget(cost)
        self._budget -= cost

    def constant(self, outcome: object) -> Distribution:
        self.spend(_PER_DISTRIBUTION)
        return icepool.Die([outcome])

    def mix(self, weighted: Iterable[tuple[Distribution, int]]) -> Distribution:
        """Return the distribution of picking one of several distributions by weight."""
        choices, weights = [], []
        for choice, weight in weighted:
            self.spend(_PER_OUTCOME + len(choice) * _big_number_factor(choice))
            choices.append(choice)
            weights.append(weight)
        self.spend(_PER_DISTRIBUTION + _PER_OUTCOME * max(map(len, choices)))
        return icepool.Die(choices, times=weights)

    def uniform(self, faces: range) -> Distribution:
        self.spend(_PER_DISTRIBUTION + _PER_OUTCOME * len(faces))
        return icepool.Die(faces)

    def map(self, source: Distribution, change: Callable[[Any], Any]) -> Distribution:
        self.spend(_PER_DISTRIBUTION + 2 * _PER_OUTCOME * len(source))
        return source.map(change, star=False)

    def combine(
        self, left: Distribution, right: Distribution, merge: Merge, pair_cost: float
    ) -> Distribution:
        """Merge two independent distributions, at `pair_cost` for each pair of outcomes."""
        self.spend(len(left) * len(right) * pair_cost * _big_number_factor(left, right))
        both = left.binary_operator(right, merge)
        self.spend(_PER_DISTRIBUTION + _PER_OUTCOME * len(both))
        return both

    def repeat(self, one: Distribution, count: int, merge: Merge, pair_cost: float) -> Distribution:
        """Merge `count` copies of one die's distribution.

        The number of outcomes only grows, so the remaining cost can be checked at each step.
        """
        total = one
        growth = len(one) - 1 if isinstance(one.min_outcome(), int) else 0
        for dice_left in range(count - 1, 0, -1):
            outcomes = len(total) + growth * dice_left / 2
            self.check_budget(dice_left * outcomes * (len(one) * pair_cost + _PER_OUTCOME))
            total = self.combine(total, one, merge, pair_cost)
        return total

    def can_sum_kept(self, one: Distribution) -> bool:
        return len(one) <= _MOST_POOLED_FACES

    def sum_kept(
        self, one: Distribution, count: int, kept: range, success_count: SuccessCount | None
    ) -> Distribution:
        """Total the dice at the `kept` positions of `count` identical dice, sorted lowest first."""
        reach = min(kept.stop, count - kept.start)
        spread = 3 if success_count else one.max_outcome() - one.min_outcome() + 1
        per_step = _PER_DISTRIBUTION / 2 + 0.07 * len(kept) * spread
        factor = 1 + count * one.denominator().bit_length() / 2000
        self.spend(len(one) * (reach + 1) * (reach * per_step + count * _PER_OUTCOME) * factor)
        pool = one.pool(count)[kept.start : kept.stop]
        return pool.sum(success_count.score if success_count else int)


def _big_number_factor(*distributions: Distribution) -> float:
    """Return how much slower arithmetic gets as the weights grow to thousands of digits."""
    factor = 1.0
    for distribution in distributions:
        factor *= 1 + distribution.denominator().bit_length() / 1000
    return factor
