"""The outbox: making sure that every step is posted, and as a rule only once.

A step is saved as due to be posted, and a receipt clears that once its reply has been sent.
Whatever is still due, after a failed reply, a crash or a timer, is a notice for the scheduler.
"""

from functools import partial

from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.play.by_post import deadlines
from turnkeeper.play.history import log
from turnkeeper.store.queries import schedule
from turnkeeper.store.queries.schedule import ChannelRef, Notice, Receipt, ReplyKey
from turnkeeper.store.records import Link
from turnkeeper.store.shards import Shards

from .caller import Caller
from .context import PlayContext
from .pipeline import Pipeline, Report

RETRY_AFTER = (30, 60, 120, 600, 1800)
"""Seconds between attempts. After the last, the GMs are told instead."""
_UNTIL_GMS_ARE_TOLD = (3600,) * 72
"""An outage stops the message to the GMs too, so then there are further attempts at both."""


class Outbox:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    async def mark_sent(self, report: Report, message_id: int | None) -> None:
        """Note that a report was sent, or needs no sending."""
        await self._pipeline.receipts.save([Receipt(step, message_id) for step in report.steps])

    async def mark_unsent(self, report: Report, now: int) -> None:
        """Note that a command's reply failed, so that its report is sent without delay."""
        await self._pipeline.receipts.save([Receipt(s, tell_at=now) for s in report.steps[-1:]])

    async def flush(self) -> None:
        """Save the receipts that the database could not take before."""
        await self._pipeline.receipts.flush()

    async def due(self, shards: Shards, now: int) -> list[Notice]:
        """Return a batch of the notices that are due, oldest first."""
        async with self._pipeline.database.reading() as connection:
            return await schedule.due_notices(connection, shards, now)

    async def take(self, notice: Notice, now: int) -> Report | None:
        """Claim one attempt at a notice. Return its report, or None if another process has it."""
        waits = (*RETRY_AFTER, *_UNTIL_GMS_ARE_TOLD)[notice.attempts :]
        retry_at = now + waits[0] if waits else None
        caller = Caller.bot(notice, now)
        claim = partial(schedule.claim, notice=notice, retry_at=retry_at)
        if not await self._pipeline.writer.write(claim):
            return None
        # The attempt is spent before anything is read, so that an unreadable notice runs out too.
        async with self._pipeline.database.reading() as connection:
            context = await self._pipeline.open(connection, caller)
            return await read_report(context, notice.first, notice.last)

    async def reply_key(self, notice: Notice) -> ReplyKey | None:
        """Return the key to a reply that may have told of a notice already."""
        async with self._pipeline.database.reading() as connection:
            return await schedule.reply_key(connection, notice)

    def is_time_to_tell_gms(self, notice: Notice) -> bool:
        return notice.attempts >= len(RETRY_AFTER)

    async def other_channels(self, context: PlayContext) -> list[int]:
        """Return the ids of the campaign's channels, apart from the one that a context is in."""
        async with self._pipeline.reading(context.caller) as fresh:
            links = (await fresh.records.read(Link)).values()
        return sorted({each.channel_id for each in links} - {context.caller.channel_id})

    async def give_up_on(self, channel: ChannelRef, now: int) -> None:
        """Pause the fight and drop the notices of a channel that cannot be reached."""
        caller = Caller.bot(channel, now)

        async def work(connection: AsyncConnection) -> None:
            context = await self._pipeline.open(connection, caller, lock=True)
            await self._pipeline.apply(context, deadlines.pause_unreachable)
            await schedule.cancel_notices(connection, channel)

        await self._pipeline.writer.write(work, lane=channel.channel_id)


async def read_report(context: PlayContext, first: int, last: int) -> Report:
    """Read a report's steps back from the log, to report them as things now stand."""
    steps = await log.steps_between(context, first, last)
    rewound = [each for step in steps for each in await log.targets_of(context, step)]
    return Report(context, tuple(steps), tuple(rewound))
