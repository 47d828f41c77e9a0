"""What is due: fights and asks whose timers need a look, and steps that have not been posted."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Select, bindparam, func, null, select
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.connection import direct
from turnkeeper.store.shards import Shards
from turnkeeper.store.tables import asks, campaigns, encounters, proposals, steps

from .steps import Step

BATCH = 200

_TIMED = (encounters, asks, proposals)
_DUE_AT = (*((table, table.c.wake_at) for table in _TIMED), (steps, steps.c.tell_at))


@dataclass(frozen=True)
class ChannelRef:
    """One channel of one campaign."""

    campaign_id: str
    channel_id: int


@dataclass(frozen=True)
class AskRef(ChannelRef):
    """One ask in one channel."""

    ask_id: str


@dataclass(frozen=True)
class ProposalRef(ChannelRef):
    """The proposal in one channel."""


@dataclass(frozen=True)
class ReplyKey:
    """What it takes to ask Discord for the reply to the interaction that made a report."""

    interaction_id: int
    at: int
    token: str = field(repr=False)


@dataclass(frozen=True)
class Notice(ChannelRef):
    """A report that is due to be posted: its steps, from `first` to `last`."""

    first: int
    last: int
    attempts: int


@dataclass(frozen=True)
class Receipt:
    """Says that a step was posted, in this message, or else when to try again."""

    step: Step
    message_id: int | None = None
    tell_at: int | None = None


def due_encounters_query(shards: Shards, now: int) -> Select[str, int]:
    query = select(encounters.c.campaign_id, encounters.c.channel_id).join(campaigns)
    due = encounters.c.wake_at <= now, encounters.c.channel_id.is_not(None), shards.filter
    return query.where(*due).order_by(encounters.c.wake_at).limit(BATCH)


async def due_encounters(connection: AsyncConnection, shards: Shards, now: int) -> list[ChannelRef]:
    return [ChannelRef(*row) for row in await connection.execute(due_encounters_query(shards, now))]


async def due_asks(connection: AsyncConnection, shards: Shards, now: int) -> list[AskRef]:
    query = select(asks.c.campaign_id, asks.c.channel_id, asks.c.id).join(campaigns)
    query = query.where(asks.c.wake_at <= now, shards.filter).order_by(asks.c.wake_at)
    return [AskRef(*row) for row in await connection.execute(query.limit(BATCH))]


async def due_proposals(connection: AsyncConnection, shards: Shards, now: int) -> list[ProposalRef]:
    query = select(proposals.c.campaign_id, proposals.c.channel_id).join(campaigns)
    query = query.where(proposals.c.wake_at <= now, shards.filter).order_by(proposals.c.wake_at)
    return [ProposalRef(*row) for row in await connection.execute(query.limit(BATCH))]


async def due_notices(connection: AsyncConnection, shards: Shards, now: int) -> list[Notice]:
    first = func.coalesce(steps.c.tell_from, steps.c.id)
    query = (
        select(steps.c.campaign_id, steps.c.channel_id, first, steps.c.id, steps.c.attempts)
        .join(campaigns)
        .where(steps.c.tell_at.is_not(None), steps.c.tell_at <= now, shards.filter)
    )
    rows = await connection.execute(query.order_by(steps.c.tell_at).limit(BATCH))
    return sorted((Notice(*row) for row in rows), key=lambda notice: notice.last)


async def reply_key(connection: AsyncConnection, notice: Notice) -> ReplyKey | None:
    """The interaction's id is with a report's first step, and its token with the last."""
    first = select(steps.c.interaction_id).filter_by(id=notice.first).correlate(None)
    query = select(first.scalar_subquery(), steps.c.at, steps.c.reply_token)
    found = await connection.execute(
        query.where(steps.c.id == notice.last, steps.c.reply_token.is_not(None))
    )
    return next((ReplyKey(*row) for row in found), None)


async def next_due(connection: AsyncConnection, shards: Shards) -> int | None:
    """The earliest time at which anything is due."""
    soonest = []
    for table, time in _DUE_AT:
        query = select(time).select_from(table.join(campaigns)).where(time.is_not(None))
        soonest.append(await connection.scalar(query.where(shards.filter).order_by(time).limit(1)))
    return min(filter(None, soonest), default=None)


async def wake(connection: AsyncConnection, channel: ChannelRef, at: int | None) -> None:
    """Set when the scheduler next looks at an ask or a proposal, or else at a channel's fight."""
    if isinstance(channel, AskRef):
        await connection.execute(
            asks.update().where(asks.c.id == channel.ask_id).values(wake_at=at)
        )
        return
    table = proposals if isinstance(channel, ProposalRef) else encounters
    here = table.c.campaign_id == channel.campaign_id, table.c.channel_id == channel.channel_id
    await connection.execute(table.update().where(*here).values(wake_at=at))


async def wake_others(connection: AsyncConnection, channel: ChannelRef, now: int) -> None:
    """Have the scheduler look at the campaign's fights and asks in other channels now."""
    for table in _TIMED:
        others = (
            table.c.campaign_id == channel.campaign_id,
            table.c.channel_id != channel.channel_id,
        )
        await connection.execute(table.update().where(*others).values(wake_at=now))


async def wake_all(connection: AsyncConnection, shards: Shards, now: int) -> None:
    """Have the scheduler look now at every timer and notice that it was to look at later."""
    ours = select(campaigns.c.id).where(shards.filter)
    for table, time in _DUE_AT:
        later = time > now, table.c.campaign_id.in_(ours)
        await connection.execute(table.update().where(*later).values({time: now}))


async def fights_in(
    connection: AsyncConnection, *, guild_id: int, channel_id: int | None = None
) -> list[ChannelRef]:
    query = select(encounters.c.campaign_id, encounters.c.channel_id).join(campaigns)
    here = encounters.c.channel_id
    where = here.is_not(None) if channel_id is None else here == channel_id
    rows = await connection.execute(query.where(campaigns.c.guild_id == guild_id, where))
    return [ChannelRef(*row) for row in rows]


async def claim(connection: AsyncConnection, notice: Notice, retry_at: int | None) -> bool:
    """Take one attempt at a notice. Of several processes that try, one gets it."""
    untried = steps.c.attempts == notice.attempts, steps.c.tell_at.is_not(None)
    update = steps.update().where(steps.c.id == notice.last, *untried)
    if retry_at is None:
        update = update.values(reply_token=None)
    result = await connection.execute(update.values(attempts=notice.attempts + 1, tell_at=retry_at))
    return result.rowcount == 1


_UPDATE_STEP = steps.update().where(steps.c.id == bindparam("step")).values(reply_token=null())


async def save_receipts(connection: AsyncConnection, receipts: Sequence[Receipt]) -> None:
    rows = [
        {"step": each.step.id, "message_id": each.message_id, "tell_at": each.tell_at}
        for each in receipts
    ]
    await direct.execute(connection, _UPDATE_STEP, rows)


async def cancel_notices(connection: AsyncConnection, channel: ChannelRef, since: int = 0) -> None:
    here = steps.c.campaign_id == channel.campaign_id, steps.c.channel_id == channel.channel_id
    unsent = steps.c.tell_at.is_not(None), steps.c.id >= since
    cancel = steps.update().where(*here, *unsent).values(tell_at=None, reply_token=None)
    await connection.execute(cancel)
