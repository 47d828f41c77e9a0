"""Odds that need a time limit or random numbers. They run in a worker, so imports stay light."""

import time
from random import random

from turnkeeper_rules import dice
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.odds.simulation import Tally, simulate


def quick_die(sides: int) -> int:
    """For sampling only, where speed counts and nobody gains by foreseeing a face."""
    return int(random() * sides) + 1


def odds_of(text: str) -> dice.Odds:
    """Exact odds if they can be had in a second or so, and otherwise an estimate."""
    try:
        return dice.odds(text)
    except dice.TooCostly:
        return dice.estimate(text, quick_die)


def play_batch(table: AnyTable, most: int, seconds: float, limit: float) -> tuple[Tally, float]:
    """Play up to `most` fights, and return their tally with the time that they took.

    None begins after `seconds`. The last may go on until `limit`, since to drop it would count
    against whoever wins the long fights.
    """
    start = time.monotonic()
    tally = simulate(
        table,
        quick_die,
        lambda: time.monotonic() < start + limit,
        lambda so_far: so_far.fights >= most or time.monotonic() >= start + seconds,
    )
    return tally, time.monotonic() - start
