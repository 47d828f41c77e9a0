"""Admission control: limits on the work let in, so that overload is refused quickly."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from turnkeeper_rules.refusal import Refused

BACKLOG = 5000
"""The most interactions that one process works on at once."""

_WINDOW = 60


class Admission:
    def __init__(self, per_minute: int | None = None, backlog: int = BACKLOG) -> None:
        self._per_minute = per_minute
        self._backlog = backlog
        self._window_ends = 0.0
        self._commands: Counter[int] = Counter()
        self._inside: set[int] = set()
        self._closed = False

    @property
    def waiting(self) -> int:
        """How many interactions are being worked on."""
        return len(self._inside)

    def holds(self, interaction_id: int) -> bool:
        """Check whether this interaction is already being worked on, and so has arrived twice."""
        return interaction_id in self._inside

    @contextmanager
    def working_on(self, interaction_id: int) -> Iterator[None]:
        self._inside.add(interaction_id)
        try:
            yield
        finally:
            self._inside.discard(interaction_id)

    def admit(self, user_id: int) -> None:
        if self._closed:
            raise Refused("The bot is restarting, and nothing changed. Try again in a moment.")
        if self.waiting > self._backlog:
            raise Refused("The bot is very busy, and nothing changed. Try again in a moment.")
        if self._per_minute and self._count(user_id) > self._per_minute:
            raise Refused(
                f"That is over {self._per_minute} commands in a minute, and nothing changed. "
                "Try again shortly."
            )

    async def drain(self, seconds: float) -> None:
        """Let no more in, and give those inside time to finish."""
        self._closed = True
        for _ in range(round(seconds / 0.05)):
            if not self._inside:
                return
            await asyncio.sleep(0.05)

    def _count(self, user_id: int) -> int:
        now = time.monotonic()
        if now >= self._window_ends:
            self._window_ends = now + _WINDOW
            self._commands.clear()
        self._commands[user_id] += 1
        return self._commands[user_id]
