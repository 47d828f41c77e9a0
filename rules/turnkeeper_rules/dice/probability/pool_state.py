"""Pool states: what must be remembered about a pool's dice to finish working out its odds.

Remembering every die multiplies the outcomes, so each model keeps as little as it can.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from turnkeeper_rules.dice.tree import RankFilter, Value

from .costs import ADDITION_COST, Merge

Score = Callable[[Value], Value]
Values = tuple[Value, ...]


class StateModel(NamedTuple):
    """One way to represent a pool's state.

    `empty` is the state of no dice and `single` gives that of one die. `merge` joins two states, at
    a cost of `pair_cost`, and `total` gives a state's final value.
    """

    empty: Any
    single: Callable[[Value], Any]
    merge: Merge
    total: Callable[[Any], Value]
    pair_cost: float


def running_total(score: Score) -> StateModel:
    """Remember only the total, for pools in which no die affects another."""
    return StateModel(0, score, operator.add, lambda total: total, ADDITION_COST)


def every_value(score: Score, size: int) -> StateModel:
    """Remember all the values, from lowest to highest."""
    return StateModel(
        (),
        lambda value: (value,),
        lambda some, others: tuple(sorted(some + others)),
        lambda values: sum(map(score, values)),
        1 + size / 10,
    )


def extremes(rank_filter: RankFilter, score: Score, size: int) -> StateModel:
    """Remember the values that one keep or drop picks and, for a drop, the total of the rest."""

    def trim(values: Values, rest: Value) -> tuple[Values, Value]:
        ordered = sorted(values, reverse=rank_filter.highest)
        rest_total = 0 if rank_filter.keep else sum(map(score, ordered[rank_filter.count :]))
        return tuple(ordered[: rank_filter.count]), rest + rest_total

    return StateModel(
        ((), 0),
        lambda value: trim((value,), 0),
        lambda some, others: trim(some[0] + others[0], some[1] + others[1]),
        lambda state: sum(map(score, state[0])) if rank_filter.keep else state[1],
        1.5 + min(rank_filter.count, size) / 10,
    )
