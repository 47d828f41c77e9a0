"""Odds that need a time limit or random numbers. They run in a worker, so imports stay light."""

import time
from random import random

from turnkeeper_rules import dice
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.odds.simulation import Tally, simulate

SIMULATION_SECONDS = 10
SIMULATION_MARGIN = 0.04


def quick_die(sides: int) -> int:
    """For sampling only, where speed counts and nobody gains by foreseeing a face."""
    return int(random() * sides) + 1


def odds_of(text: str) -> dice.Odds:
    """Exact odds if they can be had in a second or so, and otherwise an estimate."""
    try:
        return dice.odds(text)
    except dice.TooCostly:
        return dice.estimate(text, quick_die)


def play_out(table: AnyTable) -> Tally:
    deadline = time.monotonic() + SIMULATION_SECONDS
    return simulate(table, quick_die, lambda: time.monotonic() < deadline, SIMULATION_MARGIN)
