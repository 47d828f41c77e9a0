"""Estimating a fight's odds on every core, in batches, so that a rough answer comes at once."""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from math import ceil
from typing import NamedTuple

from turnkeeper.play.engine import background
from turnkeeper.workers import ODDS, Workers
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.odds.simulation import Tally

from .sampling import play_batch

SECONDS = 10
"""Of playing. A wait for a worker does not count."""
MARGIN = 0.04

_FIRST_BATCH_SECONDS = 0.08
_BATCH_SECONDS = 1
"""Between two batches, other people's odds get their turn."""
_GLIMPSE = 20
"""The most fights that the bot's own process plays."""


class Estimate(NamedTuple):
    tally: Tally
    is_final: bool


async def of_fight(workers: Workers, asker: int, table: AnyTable) -> AsyncIterator[Estimate]:
    """Yield ever better estimates, until every margin is small enough or the time is up."""
    tally, left, seconds = Tally(), float(SECONDS), _FIRST_BATCH_SECONDS
    with workers.place_for(ODDS, asker):
        if not workers.are_ready:  # Starting them takes a second, which nobody should wait for.
            rough, _ = await background.call(play_batch, table, _GLIMPSE, seconds, 2 * seconds)
            if rough.fights:
                yield Estimate(rough, is_final=False)
        while True:
            share = ceil(tally.fights_short_of(MARGIN) / workers.cores)
            batch = partial(play_batch, table, share, seconds, left)
            played = await asyncio.gather(
                *(workers.call(ODDS, batch) for _ in range(workers.cores))
            )
            tallies, times = zip(*played, strict=True)
            tally, left = sum(tallies, tally), left - max(times)
            if left <= 0 or not tally.fights_short_of(MARGIN):
                break
            if max(times) >= seconds:  # Batches that only top it up are not worth an edit each.
                yield Estimate(tally, is_final=False)
                seconds = _BATCH_SECONDS
    yield Estimate(tally, is_final=True)
