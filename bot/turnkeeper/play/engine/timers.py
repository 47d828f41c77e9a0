"""Finding the fights and asks whose timers are due, and running them through the pipeline."""

from contextlib import suppress
from functools import partial

from turnkeeper.play.asks import asking
from turnkeeper.play.by_post import autoplay
from turnkeeper.play.proposals import proposing
from turnkeeper.store.queries import schedule
from turnkeeper.store.queries.schedule import AskRef, ChannelRef, ProposalRef
from turnkeeper.store.shards import Shards

from .caller import Caller
from .pipeline import NoCampaign, Pipeline


class Timers:
    def __init__(self, pipeline: Pipeline, shards: Shards) -> None:
        self._pipeline = pipeline
        self._database = pipeline.database
        self._shards = shards

    async def due(self, now: int) -> list[ChannelRef]:
        """Return a batch of the channels whose fights need a look, then of asks and proposals.

        A channel with a long command under way is left for next time, so that none waits for it.
        """
        async with self._database.reading() as connection:
            fights = await schedule.due_encounters(connection, self._shards, now)
            asks = await schedule.due_asks(connection, self._shards, now)
            proposals = await schedule.due_proposals(connection, self._shards, now)
        is_held = self._pipeline.writer.is_held
        return [each for each in (*fights, *asks, *proposals) if not is_held(each.channel_id)]

    async def next_due(self) -> int | None:
        """Return the earliest time at which a timer or a notice is due."""
        async with self._database.reading() as connection:
            return await schedule.next_due(connection, self._shards)

    async def run(self, channel: ChannelRef, now: int) -> None:
        caller = Caller.bot(channel, now)
        with suppress(NoCampaign):
            if isinstance(channel, AskRef):
                await self._pipeline.run(caller, asking.run_timer, channel.ask_id)
            elif isinstance(channel, ProposalRef):
                await self._pipeline.run_long(caller, proposing.run_timer)
            else:
                await self._pipeline.run(caller, autoplay.run_timer)

    async def postpone(self, channel: ChannelRef, until: int) -> None:
        """Put off the next look at a fight or an ask. Its deadline does not change."""
        await self._pipeline.writer.write(partial(schedule.wake, channel=channel, at=until))

    async def wake_all(self, now: int) -> None:
        """Look at everything again, since the clock has been put back."""
        await self._pipeline.writer.write(partial(schedule.wake_all, shards=self._shards, now=now))

    async def fights_in(self, guild_id: int, channel_id: int | None) -> list[ChannelRef]:
        """Return the channels that have a fight: in a whole server, or just this one."""
        async with self._database.reading() as connection:
            return await schedule.fights_in(connection, guild_id=guild_id, channel_id=channel_id)
