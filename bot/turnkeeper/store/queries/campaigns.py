"""Finding a campaign, and reading the part of it that one channel plays with."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    ScalarSelect,
    Select,
    Table,
    Text,
    bindparam,
    cast,
    literal_column,
    null,
    select,
    union,
    union_all,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.connection import direct
from turnkeeper.store.documents import CAMPAIGN
from turnkeeper.store.records import Campaign
from turnkeeper.store.tables import (
    asks,
    boards,
    campaigns,
    channels,
    characters,
    encounters,
    maps,
    members,
    piles,
    proposals,
    steps,
)
from turnkeeper.store.unit_of_work import UnitOfWork

_CAMPAIGN, _CHANNEL = bindparam("campaign", type_=Text), bindparam("channel", type_=BigInteger)

_IS_WHOLE = campaigns.c.unfinished.is_(None)
_ROW = select(campaigns.c.id).where(campaigns.c.id == _CAMPAIGN)
_BY_ID = _ROW.where(_IS_WHOLE)
_BY_CHANNEL = (
    select(campaigns.c.id)
    .join(channels)
    .where(channels.c.channel_id.in_([_CHANNEL, bindparam("parent", type_=BigInteger)]))
    .order_by((channels.c.channel_id == _CHANNEL).desc())  # A thread's own link comes first.
    .limit(1)
)
_LOCKING = {query: query.with_for_update(of=campaigns) for query in (_ROW, _BY_ID, _BY_CHANNEL)}


def _channel_rows(finder: Select[str]) -> direct.Query:
    """Select all that a channel plays with, from the campaign that a query finds."""
    found = select(finder.cte("found").c.id).scalar_subquery()

    def rows(table: Table, *where: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
        return select(
            literal_column(f"'{table.name}'"),
            table.c.id,
            table.c.revision,
            table.c.document,
            table.c.get("user_id", cast(null(), BigInteger)),
            table.c.get("clock", cast(null(), Text)),
        ).where(table.c.get("campaign_id", table.c.id) == found, *where)

    def id_here(table: Table) -> ScalarSelect[str]:
        here = table.c.campaign_id == found, table.c.channel_id == _CHANNEL
        return select(table.c.id).where(*here).scalar_subquery()

    return union_all(
        rows(campaigns),
        rows(members),
        *(
            rows(each, each.c.channel_id == _CHANNEL)
            for each in (encounters, asks, proposals, piles, maps)
        ),
        rows(boards, boards.c.map_id == id_here(maps)),
        rows(
            characters,
            characters.c.roster_name.is_not(None)
            | (characters.c.encounter_id == id_here(encounters))
            | (characters.c.map_id == id_here(maps)),
        ),
    )


# One statement is one round trip, and one consistent view for a reader that holds no lock.
_CHANNEL_ROWS = {query: _channel_rows(query) for query in (_BY_ID, _BY_CHANNEL)}


async def open_channel(
    connection: AsyncConnection,
    channel_id: int,
    parent_id: int | None = None,
    *,
    campaign_id: str | None = None,
    lock: bool = False,
) -> UnitOfWork | None:
    """Read a channel's campaign, its members and roster, and its fight, asks, pile and map.

    `campaign_id` names the campaign outright, whatever the channel is linked to.
    """
    finder = _BY_CHANNEL if campaign_id is None else _BY_ID
    wanted = {"campaign": campaign_id, "channel": channel_id, "parent": parent_id}
    # SQLite has no row locks: there a writer holds the whole file.
    if lock and connection.dialect.name != "sqlite":
        wanted["campaign"], finder = await connection.scalar(_LOCKING[finder], wanted), _BY_ID
    rows = await direct.fetch(connection, _CHANNEL_ROWS[finder], wanted)
    document = next((row[3] for row in rows if row[0] == campaigns.name), None)
    if document is None:
        return None
    records = UnitOfWork(connection, CAMPAIGN.read(document))
    for row in rows:
        records.load_row(*row)
    return records


async def lock(connection: AsyncConnection, campaign_id: str) -> None:
    """Take the lock that comes before any other on a campaign's rows, so that none deadlock."""
    await connection.execute(_LOCKING[_ROW], {"campaign": campaign_id})


async def lock_if_free(connection: AsyncConnection, campaign_ids: Collection[str]) -> set[str]:
    """Lock those of some campaigns that nobody has locked, and return their ids."""
    if connection.dialect.name == "sqlite":
        return set(campaign_ids)
    query = select(campaigns.c.id).where(campaigns.c.id.in_(campaign_ids))
    return set(await connection.scalars(query.with_for_update(skip_locked=True)))


async def create(connection: AsyncConnection, campaign: Campaign) -> UnitOfWork:
    """Save a new campaign, which has no members or channels yet."""
    records = UnitOfWork(connection, campaign)
    records.add(campaign)
    await records.save()
    return records


async def is_linked(connection: AsyncConnection, *channel_ids: int | None) -> bool:
    query = select(channels.c.id).where(channels.c.channel_id.in_(filter(None, channel_ids)))
    return await connection.scalar(query.limit(1)) is not None


async def joined_by(connection: AsyncConnection, user_id: int, guild_id: int) -> list[str]:
    """The ids of a server's campaigns of which someone is a member."""
    mine = members.c.user_id == user_id, campaigns.c.guild_id == guild_id
    return list(await connection.scalars(select(campaigns.c.id).join(members).where(*mine)))


async def without_channels(connection: AsyncConnection, guild_id: int) -> list[str]:
    """The ids of a server's campaigns that have had their last channel unlinked."""
    linked = select(channels.c.id).where(channels.c.campaign_id == campaigns.c.id).exists()
    query = select(campaigns.c.id).where(campaigns.c.guild_id == guild_id, _IS_WHOLE, ~linked)
    return list(await connection.scalars(query))


async def in_play(connection: AsyncConnection, user_id: int) -> list[tuple[str, int]]:
    """Each channel with a fight, an ask or a proposal, in the campaigns that someone is in."""
    queries = (
        select(table.c.campaign_id, table.c.channel_id)
        .join(members, members.c.campaign_id == table.c.campaign_id)
        .where(members.c.user_id == user_id, table.c.channel_id.is_not(None))
        for table in (encounters, asks, proposals)
    )
    return [(campaign, channel) for campaign, channel in await connection.execute(union(*queries))]


async def played_in(connection: AsyncConnection, campaign_id: str) -> list[int]:
    """Return the id of every channel in a campaign's log."""
    query = select(steps.c.channel_id).where(steps.c.campaign_id == campaign_id).distinct()
    return list(await connection.scalars(query))


async def all_gms(connection: AsyncConnection) -> list[int]:
    """Return the Discord id of every GM of every campaign."""
    is_gm = members.c.user_id.is_not(None), members.c.document.contains('"gm":true')
    return list(await connection.scalars(select(members.c.user_id).where(*is_gm).distinct()))
