"""The time by Discord's clock, since the host's may be wrong, and may jump."""

import time
from typing import NamedTuple

import discord

_MOST_DRIFT = 0.0005
"""The share by which the host's seconds may be shorter than Discord's."""


class _Reading(NamedTuple):
    """One moment, on three clocks."""

    discord: float
    host: float
    monotonic: float


class Clock:
    """Counts on from the last interaction, whose id says when Discord made it.

    Until the first, it counts on from the host's time.
    """

    def __init__(self) -> None:
        self._last: _Reading | None = None
        self._is_set = False

    def now(self) -> int:
        """Return the Unix time.

        A jump back of the host's clock is ignored. A jump forward counts until the next
        interaction, because a machine that has slept looks just the same.
        """
        host, monotonic = _host_time(), time.monotonic()
        last = self._last = self._last or _Reading(host, host, monotonic)
        return int(last.discord + max(host - last.host, monotonic - last.monotonic))

    def note_arrival(self, made_at: float) -> float:
        """Set the clock by an interaction, and return the seconds by which it has come late."""
        at, monotonic = made_at, time.monotonic()
        if self._last and self._is_set:
            passed = (monotonic - self._last.monotonic) * (1 - _MOST_DRIFT)
            at = max(made_at, self._last.discord + passed)
        self._last, self._is_set = _Reading(at, _host_time(), monotonic), True
        return at - made_at


def _host_time() -> float:
    """Ask discord.py, whose clock a simulator can move."""
    return discord.utils.utcnow().timestamp()
