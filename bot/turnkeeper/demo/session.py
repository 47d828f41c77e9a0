"""The demo's clock and its pages' actions, taken one at a time as simcord requires."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime

import simcord

from turnkeeper.scheduler.loop import TICK

from . import guide, simcord_hooks

_SECONDS_BETWEEN_TICKS = 2
_LONGEST_STEP = 300
"""Seconds. Catching up at once on a computer's night asleep would hold up every action."""


class Session:
    def __init__(
        self,
        env: simcord.Env,
        channel: simcord.ChannelHandle,
        people: Sequence[simcord.MemberActor],
        port: int | None = None,
        real_time: Callable[[], float] = time.time,
        after_posts: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        self._env, self._channel, self._real_time = env, channel, real_time
        self._after_posts = after_posts
        self._lock = asyncio.Lock()
        self._skipped = 0
        self._shown = self._messages()
        self.preview = env.preview(channel, viewers=people, layout="channel", port=port)
        simcord_hooks.surround_actions(self.preview, self._turn)
        simcord_hooks.add_scripts(self.preview, "countdowns.js", "scrolling.js")

    async def keep_time(self) -> None:
        """Tick until cancelled, since the simulator's clock stands still by itself."""
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_TICKS)
            # The bot was too busy for time to pass. A later tick catches up.
            with suppress(TimeoutError):
                await self.tick()

    async def tick(self) -> None:
        async with self._turn():
            behind = self._real_time() + self._skipped - self._env.now().timestamp()
            await self._env.advance_time(min(max(0, behind), _LONGEST_STEP))

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """Have the simulator alone, and afterwards show every tab what changed."""
        async with self._lock:
            yield
            # Countdowns are reckoned from this, whenever a page is next drawn.
            self.preview.capture_time = self._env.now()
            if self._messages() == self._shown:
                return  # Redrawing for nothing would disturb a list that someone is picking from.
            if self._is_asked_to_wait():
                await self._skip_to_next_post()
            if self._after_posts:
                await self._after_posts()
            await self.preview.refresh()
            self._shown = self._messages()

    def _is_asked_to_wait(self) -> bool:
        last = self._channel.last_message
        return last is not None and last.content.strip().lower() == guide.WAIT

    async def _skip_to_next_post(self) -> None:
        before = self._messages()
        for _ in range(guide.LONGEST_WAIT_MINUTES * 60 // TICK):
            self._skipped += TICK
            await self._env.advance_time(TICK)
            if self._messages() != before:
                return
        await guide.post(self._channel, guide.NOTHING_DUE)

    def _messages(self) -> list[tuple[int, datetime | None]]:
        return [(each.id, each.edited_at) for each in self._channel.history()]
