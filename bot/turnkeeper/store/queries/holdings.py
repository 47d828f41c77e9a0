"""Find and count what is stored about one person or one server."""

from collections.abc import Mapping

from sqlalchemy import ColumnElement, Table, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.tables import campaigns, metadata


async def of_user(connection: AsyncConnection, user_id: int) -> dict[str, int]:
    """Count a person's rows, by the name of each table that has any."""
    theirs = {t: t.c.user_id == user_id for t in metadata.sorted_tables if "user_id" in t.c}
    return await _count(connection, theirs)


async def of_server(connection: AsyncConnection, guild_id: int) -> dict[str, int]:
    """Count the rows of a server's campaigns, by the name of each table that has any."""
    there = campaigns.c.guild_id == guild_id
    ids = select(campaigns.c.id).where(there)
    parts = {t: t.c.campaign_id.in_(ids) for t in metadata.sorted_tables if "campaign_id" in t.c}
    return await _count(connection, {campaigns: there, **parts})


async def campaign_ids(connection: AsyncConnection, guild_id: int) -> list[str]:
    return list(await connection.scalars(select(campaigns.c.id).filter_by(guild_id=guild_id)))


async def _count(
    connection: AsyncConnection, conditions: Mapping[Table, ColumnElement[bool]]
) -> dict[str, int]:
    return {
        table.name: count
        for table, where in conditions.items()
        if (count := await connection.scalar(select(func.count()).select_from(table).where(where)))
    }
