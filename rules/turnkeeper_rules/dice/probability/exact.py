"""The exact odds of a tree, through icepool. Importing this module imports icepool."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import takewhile

from turnkeeper_rules.dice import limits
from turnkeeper_rules.dice.rendering.canonical import canonical
from turnkeeper_rules.dice.rolling.roller import calculate, sized
from turnkeeper_rules.dice.tree import (
    CHOOSING_FUNCTIONS,
    COMPARISONS,
    ONE_NUMBER_FUNCTIONS,
    Arithmetic,
    Call,
    Comparison,
    ComputedDice,
    Dice,
    Explode,
    Negative,
    Node,
    Number,
    Operator,
    RankFilter,
    RerollAndAdd,
    Set,
    Value,
    ValueFilter,
    dice_in,
)

from . import pool_state
from .costs import BudgetedCalculator, Distribution
from .die_odds import DieOdds, chain_length
from .pool_state import Score, StateModel, Values

# Costs for a pair of outcomes. Products cost more than sums because few of them coincide.
_INTEGER_COST, _PRODUCT_COST, _FRACTION_COST = 0.6, 2, 20
_MOST_OPERATORS = 50  # Each operator that a die is followed through is a level of recursion.


def chances(node: Node) -> dict[int, Fraction]:
    """Return the exact chance of each total of a tree."""
    calculator = BudgetedCalculator(canonical(node))
    totals = calculator.map(_ExactOdds(calculator).distribution(node), lambda value: value // 1)
    ways = totals.denominator()
    calculator.spend(len(totals) * (2 + (ways.bit_length() / 300) ** 2))
    return {total: Fraction(weight, ways) for total, weight in totals.items()}


def cut_off(node: Node) -> int | None:
    """Return the fewest explosions in a row followed for any dice term, or None if none explode."""
    lengths = (
        chain_length(operator, dice.faces)
        for dice in dice_in(node)
        for operator in dice.operators
        if isinstance(operator, Explode) and dice.count
    )
    return min(filter(None, lengths), default=None)


class _ExactOdds:
    """Walks a tree, and builds the distribution of each node's value."""

    def __init__(self, calculator: BudgetedCalculator) -> None:
        self._calculator = calculator

    def distribution(self, node: Node) -> Distribution:
        match node:
            case Number():
                return self._calculator.constant(node.value)
            case Dice() | Set():
                return self._pool(node)
            case Arithmetic():
                return self._arithmetic(node)
            case Comparison():
                passes = COMPARISONS[node.symbol]
                left, right = self.distribution(node.left), self.distribution(node.right)
                pair_cost = _pair_cost(left, right)
                return self._calculator.combine(
                    left, right, lambda *both: int(passes(*both)), pair_cost
                )
            case Negative():
                return self._calculator.map(self.distribution(node.inner), lambda value: -value)
            case Call():
                return self._call(node)
            case ComputedDice():
                return self._computed(node)
            case _:
                return self.distribution(node.inner)

    def _call(self, node: Call) -> Distribution:
        left, *others = map(self.distribution, node.arguments)
        if not others:
            return self._calculator.map(left, ONE_NUMBER_FUNCTIONS[node.name])
        for right in others:
            choose = CHOOSING_FUNCTIONS[node.name]
            left = self._calculator.combine(left, right, choose, _pair_cost(left, right))
        return left

    def _computed(self, node: ComputedDice) -> Distribution:
        counts = self.distribution(node.count).items()
        sizes = self.distribution(node.sides).items() if node.sides else [(None, 1)]
        sized(node, counts[-1][0], sizes[-1][0])  # Past a limit is an error, and not just costly.
        return self._calculator.mix(
            (self._pool(sized(node, count, sides)), ways * size_ways)
            for count, ways in counts
            for sides, size_ways in sizes
        )

    def _arithmetic(self, node: Arithmetic) -> Distribution:
        left = self.distribution(node.first)
        for symbol, operand in node.rest:
            right = self.distribution(operand)
            pair_cost = max(
                _pair_cost(left, right), {"*": _PRODUCT_COST, "/": _FRACTION_COST}.get(symbol, 0)
            )
            left = self._calculator.combine(
                left, right, partial(calculate, node, symbol), pair_cost
            )
        return left

    def _pool(self, pool: Dice | Set) -> Distribution:
        if len(pool.operators) > _MOST_OPERATORS:
            self._calculator.spend(float("inf"))
        totals = self._dice(pool) if isinstance(pool, Dice) else self._set(pool)
        if max(totals.max_outcome(), -totals.min_outcome()) > limits.MAGNITUDE:
            raise limits.too_large(canonical(pool))
        return totals

    def _dice(self, dice: Dice) -> Distribution:
        calculator = self._calculator
        if not dice.count:
            return calculator.constant(0)
        per_die, later = _split_operators(dice.operators)
        rank_filters = [operator for operator in later if isinstance(operator, RankFilter)]
        only_rank_filters = bool(later) and len(rank_filters) == len(later)
        if only_rank_filters and not any(map(_changes_size, per_die)):
            model = pool_state.running_total(_identity)
            one = DieOdds(calculator, dice.faces, per_die, model).for_new_die()
            if calculator.can_sum_kept(one):
                return self._sum_kept(one, dice, rank_filters)
        model, remaining = _choose_model(dice, later, dice.count)
        one = DieOdds(calculator, dice.faces, per_die, model).for_new_die()
        states = calculator.repeat(one, dice.count, model.merge, model.pair_cost)
        return self._apply_and_total(states, model, remaining, dice.faces)

    def _sum_kept(
        self, one: Distribution, dice: Dice, rank_filters: Sequence[RankFilter]
    ) -> Distribution:
        kept = range(dice.count)
        for rank_filter in rank_filters:
            kept = kept[rank_filter.kept_slice(len(kept))]
        if not kept:
            return self._calculator.constant(0)
        return self._calculator.sum_kept(one, dice.count, kept, dice.success_count)

    def _set(self, node: Set) -> Distribution:
        per_die, later = _split_operators(node.operators)
        model, remaining = _choose_model(node, later, len(node.members))
        members = [self.distribution(member) for member in node.members]
        model = model._replace(pair_cost=model.pair_cost * _pair_cost(*members) / _INTEGER_COST)
        die_odds = DieOdds(self._calculator, range(0), per_die, model)
        states = self._merge_all(map(die_odds.for_distribution, members), model)
        return self._apply_and_total(states, model, remaining, range(0))

    def _merge_all(self, parts: Iterable[Distribution], model: StateModel) -> Distribution:
        states = self._calculator.constant(model.empty)
        for part in parts:
            states = self._calculator.combine(states, part, model.merge, model.pair_cost)
        return states

    def _apply_and_total(
        self, states: Distribution, model: StateModel, operators: Sequence[Operator], faces: range
    ) -> Distribution:
        """Apply the remaining operators to each possible pool state, and total it."""
        calculator = self._calculator
        for operator in operators:
            if isinstance(operator, RankFilter):
                states = calculator.map(states, partial(_kept_values, operator))
            elif isinstance(operator, RerollAndAdd):
                extra = DieOdds(calculator, faces, (), model).for_new_die()
                states = calculator.combine(
                    states, extra, partial(_add_if_any_match, operator), 2 * model.pair_cost
                )
            else:
                states = self._apply_to_each_die(
                    states, DieOdds(calculator, faces, [operator], model), model
                )
        return calculator.map(states, model.total)

    def _apply_to_each_die(
        self, states: Distribution, die_odds: DieOdds, model: StateModel
    ) -> Distribution:
        return self._calculator.mix(
            (self._merge_all(map(die_odds.for_value, values), model), weight)
            for values, weight in states.items()
        )


def _kept_values(rank_filter: RankFilter, values: Values) -> Values:
    return values[rank_filter.kept_slice(len(values))]


def _add_if_any_match(operator: RerollAndAdd, values: Values, extra: Values) -> Values:
    return tuple(sorted(values + extra)) if any(map(operator.condition.matches, values)) else values


def _choose_model(
    pool: Dice | Set, later: Sequence[Operator], size: int
) -> tuple[StateModel, Sequence[Operator]]:
    """Return the cheapest model for the `later` operators, and those that it does not apply."""
    score: Score = pool.success_count.score if pool.success_count else _identity
    match later:
        case []:
            return pool_state.running_total(score), ()
        case [RankFilter() as rank_filter]:
            return pool_state.extremes(rank_filter, score, size), ()
    return pool_state.every_value(score, size), later


def _split_operators(
    operators: Sequence[Operator],
) -> tuple[Sequence[Operator], Sequence[Operator]]:
    """Split the operators before the first one that does not treat each die on its own."""
    per_die = list(takewhile(_is_per_die, operators))
    return per_die, operators[len(per_die) :]


def _is_per_die(operator: Operator) -> bool:
    return not isinstance(operator, RankFilter | RerollAndAdd)


def _changes_size(operator: Operator) -> bool:
    return isinstance(operator, ValueFilter) or (
        isinstance(operator, Explode) and not operator.compound
    )


def _pair_cost(*distributions: Distribution) -> float:
    whole = all(isinstance(value, int) for each in distributions for value in each)
    return _INTEGER_COST if whole else _FRACTION_COST


def _identity(value: Value) -> Value:
    return value
