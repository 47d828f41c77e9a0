"""The odds of a single die, under the operators that treat each die on its own."""

import math
from collections.abc import Sequence

from turnkeeper_rules.dice.tree import Clamp, Explode, Operator, Reroll, Value, ValueFilter

from .costs import BudgetedCalculator, Distribution
from .pool_state import StateModel, running_total

_NEGLIGIBLE = 1e-6
_LONGEST_CHAIN = 100


def chain_length(explode: Explode, faces: range) -> int | None:
    """Return how many explosions in a row to follow, or None if no new die can explode."""
    chance = len(explode.condition.matching_faces(faces)) / len(faces)
    if not chance:
        return None
    return min(math.ceil(math.log(_NEGLIGIBLE, chance) - 1e-9), _LONGEST_CHAIN)


class DieOdds:
    """Gives the distribution of pool states that one die ends in after a list of operators.

    A state includes any dice that explosions add. Each instance applies the first operator, and
    hands the result to another instance for the rest.
    """

    def __init__(
        self,
        calculator: BudgetedCalculator,
        faces: range,
        operators: Sequence[Operator],
        model: StateModel,
    ) -> None:
        self._calculator = calculator
        self._faces = faces
        self._model = model
        self._operator = operators[0] if operators else None
        self._next = DieOdds(calculator, faces, operators[1:], model) if operators else self
        self._value_cache: dict[Value, Distribution] = {}
        self._new_die_cache: Distribution | None = None
        self._after_match_cache: Distribution | None = None

    def for_new_die(self) -> Distribution:
        """Return the distribution for a die that is yet to be rolled."""
        if self._new_die_cache is None:
            self._new_die_cache = self.for_distribution(self._calculator.uniform(self._faces))
        return self._new_die_cache

    def for_value(self, value: Value) -> Distribution:
        """Return the distribution for a die that has this value."""
        if value not in self._value_cache:
            self._value_cache[value] = self._apply_operator(value)
        return self._value_cache[value]

    def for_distribution(self, values: Distribution) -> Distribution:
        """Return the distribution for a die whose value is drawn from `values`."""
        if self._operator is None:
            return self._calculator.map(values, self._model.single)
        return self._calculator.mix(
            (self.for_value(value), weight) for value, weight in values.items()
        )

    def _apply_operator(self, value: Value) -> Distribution:
        calculator, following = self._calculator, self._next
        match self._operator:
            case None:
                return calculator.constant(self._model.single(value))
            case Clamp() as clamp:
                return following.for_value(clamp.apply(value))
            case ValueFilter() as value_filter if not value_filter.is_kept(value):
                return calculator.constant(self._model.empty)
            case Reroll() as reroll if reroll.condition.matches(value):
                return (
                    following.for_new_die() if reroll.once else self._reroll_until_no_match(reroll)
                )
            case Explode(compound=True) as explode if explode.condition.matches(value):
                totals = calculator.map(self._explosion_chain(explode), lambda more: value + more)
                return following.for_distribution(totals)
            case Explode() as explode if explode.condition.matches(value):
                model, extra_dice = self._model, self._explosion_chain(explode)
                return calculator.combine(
                    following.for_value(value), extra_dice, model.merge, model.pair_cost
                )
        return following.for_value(value)

    def _reroll_until_no_match(self, reroll: Reroll) -> Distribution:
        """Return the distribution after `rr`, which gives each non-matching face equally."""
        if self._after_match_cache is None:
            others = (face for face in self._faces if not reroll.condition.matches(face))
            self._after_match_cache = self._calculator.mix(
                (self._next.for_value(face), 1) for face in others
            )
        return self._after_match_cache

    def _explosion_chain(self, explode: Explode) -> Distribution:
        """Return what an explosion adds: a sum if it compounds, and otherwise a pool state."""
        if self._after_match_cache is None:
            self._after_match_cache = self._build_explosion_chain(explode)
        return self._after_match_cache

    def _build_explosion_chain(self, explode: Explode) -> Distribution:
        calculator, faces = self._calculator, self._faces
        for_value = calculator.constant if explode.compound else self._next.for_value

        def die(face: int) -> Distribution:
            return for_value(face - explode.penetrates)

        model = running_total(lambda value: value) if explode.compound else self._model
        matching = explode.condition.matching_faces(faces)
        chain = calculator.mix((die(face), 1) for face in faces)
        if not matching:
            return chain
        again = calculator.mix((die(face), 1) for face in matching)
        stop = calculator.mix((die(face), 1) for face in faces if face not in matching)
        for _ in range((chain_length(explode, faces) or 1) - 1):
            longer = calculator.combine(again, chain, model.merge, model.pair_cost)
            chain = calculator.mix([(longer, len(matching)), (stop, len(faces) - len(matching))])
        return chain
