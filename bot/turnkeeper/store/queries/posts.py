"""Finding the steps that hold posts in character."""

from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store import tables

from . import steps
from .schedule import ChannelRef
from .steps import Step

_LATEST = 50


async def reported_by(
    connection: AsyncConnection, channel: ChannelRef, message_id: int
) -> list[Step]:
    """Read the steps that one message reported, oldest first."""
    reported = tables.steps.c.message_id == message_id
    return await steps.page(connection, channel.campaign_id, channel.channel_id, reported)


async def latest_by(connection: AsyncConnection, channel: ChannelRef, member_id: str) -> list[Step]:
    """Read a member's latest posts in a channel, newest first."""
    theirs = tables.steps.c.member_id == member_id, tables.steps.c.story.contains('"said"')
    here = channel.campaign_id, channel.channel_id
    return await steps.page(connection, *here, *theirs, limit=_LATEST, newest_first=True)
