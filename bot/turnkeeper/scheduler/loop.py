"""The loop that runs the timers that are due, and posts the notices that are waiting."""

import asyncio
from math import ceil

import discord
from discord.ext import tasks

from turnkeeper.play.by_post.deadlines import CLOCK_SLACK
from turnkeeper.play.campaign import erasing
from turnkeeper.play.engine.pipeline import REPLY_GRACE
from turnkeeper.play.engine.timers import Timers
from turnkeeper.store.connection.database import Unavailable
from turnkeeper.store.queries import schedule
from turnkeeper.store.queries.schedule import ChannelRef
from turnkeeper.store.shards import Shards
from turnkeeper.ui.transport.failures import explain
from turnkeeper.ui.transport.services import Services

from .notices import NoticeSender

TICK = 30
"""Seconds between looks at what is due."""

_LONGEST_SLEEP = 600  # `turnkeeper purge` changes games from another process.
_AFTER_A_FAULT = 600
_PATIENCE = 2
"""Seconds after which a timer, such as one that plays many monsters, is left to run on its own."""


class Scheduler:
    def __init__(self, client: discord.Client, services: Services, shards: Shards) -> None:
        self._shards = shards
        self._clock = services.clock
        self._pipeline = services.pipeline
        self._timers = Timers(services.pipeline, shards)
        self._outbox = services.outbox
        self._sender = NoticeSender(client, services.outbox)
        self._running: dict[int, asyncio.Task[None]] = {}
        self._commits_seen = -1
        self._sleep_until = 0
        self._has_run = False
        self._last_look = 0
        self._loop = tasks.loop(seconds=TICK)(self._tick)

    def start(self) -> None:
        self._loop.start()

    async def stop(self) -> None:
        while self._loop.is_running() and (task := self._loop.get_task()):  # It may be restarting.
            self._loop.cancel()
            await asyncio.wait([task])
        for timer in self._running.values():
            timer.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def give_up_on(self, guild_id: int, channel_id: int | None = None) -> None:
        """Pause the fight in a channel that is gone, or those of a whole server."""
        for channel in await self._timers.fights_in(guild_id, channel_id):
            await self._outbox.give_up_on(channel, self._clock.now())

    async def _tick(self) -> None:
        await self._look()
        # The loop keeps its schedule by the host's clock, and would stall or race after a jump.
        next_tick = self._loop.next_iteration
        if next_tick and not 0 < discord.utils.compute_timedelta(next_tick) < 2 * TICK:
            self._loop.restart()

    async def _look(self) -> None:
        # An idle process has no need to look, unless there are others: /forget-me crosses shards.
        now = self._clock.now()
        idle = self._pipeline.database.commits == self._commits_seen and now < self._sleep_until
        was_put_back = now < self._last_look - CLOCK_SLACK
        if idle and self._shards.are_all and not was_put_back:
            return
        try:
            if was_put_back:
                await self._timers.wake_all(now)
            self._last_look = now
            while await self.run_due() or await erasing.erase_more(self._pipeline, self._shards):
                pass
        except Exception as error:
            explain(error)

    async def run_due(self) -> bool:
        """Handle one batch of what is due, and return whether there may be more."""
        # No reply to a command from before the start can still be on its way.
        horizon = self._clock.now() if self._has_run else self._clock.now() + REPLY_GRACE
        self._has_run = True
        await self._outbox.flush()
        started = await self._start_timers()
        # A run of turns that is still going on is told when it is whole, in one message.
        unfinished = set(self._running)
        waiting = await self._outbox.due(self._shards, max(horizon, self._clock.now()))
        notices = [notice for notice in waiting if notice.channel_id not in unfinished]
        faultless = await self._sender.deliver_all(notices)
        self._commits_seen = self._pipeline.database.commits
        due, latest = await self._timers.next_due(), self._clock.now() + _LONGEST_SLEEP
        self._sleep_until = min(due or latest, latest)
        # Notices that could not be claimed are still due, and would be tried without a pause.
        return faultless and max(started, len(notices)) >= schedule.BATCH

    async def _start_timers(self) -> int:
        """Run the timers that are due, without waiting long for any. Return how many there were."""
        started = 0
        for channel in await self._timers.due(self._clock.now()):
            if channel.channel_id not in self._running:
                timer = asyncio.create_task(self._run_alone(channel))
                self._running[channel.channel_id] = timer
                await asyncio.wait([timer], timeout=_PATIENCE)
                started += 1
        return started

    async def _run_alone(self, channel: ChannelRef) -> None:
        try:
            await self._run_timer(channel)
        except Exception as error:
            explain(error)
        finally:
            del self._running[channel.channel_id]

    async def _run_timer(self, channel: ChannelRef) -> None:
        try:
            await self._timers.run(channel, self._clock.now())
        except Exception as error:
            # One fight's fault must not hold up the others, nor fill the log.
            explain(error)
            pause = TICK if isinstance(error, Unavailable) else _AFTER_A_FAULT
            await self._timers.postpone(channel, self._clock.now() + ceil(pause))
