"""Queries about one person, across campaigns."""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.documents import Codec
from turnkeeper.store.records import Member
from turnkeeper.store.tables import campaigns, members, steps

_MEMBER = Codec(Member)


async def has_played_in(connection: AsyncConnection, user_id: int, channel_id: int) -> bool:
    is_theirs = (steps.c.campaign_id == members.c.campaign_id) & (steps.c.member_id == members.c.id)
    query = select(steps.c.id).join(members, is_theirs).limit(1)
    there = members.c.user_id == user_id, steps.c.channel_id == channel_id
    return await connection.scalar(query.where(*there)) is not None


async def forget(connection: AsyncConnection, user_id: int) -> set[str]:
    """Clear the user id and settings from each of a person's member rows. Return the rows' ids."""
    theirs = members.c.user_id == user_id
    # Lock the campaigns in id order, so that two people who do this at once cannot deadlock.
    joined = select(campaigns.c.id).join(members).where(theirs).order_by(campaigns.c.id)
    await connection.execute(joined.with_for_update(of=campaigns))
    ids = set(await connection.scalars(select(members.c.id).where(theirs)))
    for id in ids:
        # The revision stays, so that undo can still reach back past their steps.
        blank = {"user_id": None, "document": _MEMBER.write(Member(id=id))}
        await connection.execute(members.update().where(members.c.id == id).values(blank))
    return ids
