"""The pictures under maps. One is never changed, and is kept while a map or an undo needs it."""

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.records import new_id
from turnkeeper.store.tables import backgrounds, maps

from . import snapshots


async def add(connection: AsyncConnection, campaign_id: str, jpeg: bytes) -> str:
    id = new_id()
    await connection.execute(
        backgrounds.insert(), {"id": id, "campaign_id": campaign_id, "jpeg": jpeg}
    )
    return id


async def read(connection: AsyncConnection, id: str) -> bytes | None:
    jpeg: bytes | None = await connection.scalar(select(backgrounds.c.jpeg).filter_by(id=id))
    return jpeg


async def sizes(connection: AsyncConnection, campaign_id: str) -> dict[str, int]:
    """Return the bytes of each of a campaign's, by id."""
    query = select(backgrounds.c.id, func.length(backgrounds.c.jpeg))
    rows = await connection.execute(query.where(backgrounds.c.campaign_id == campaign_id))
    return dict(rows.all())


async def drop_unused(connection: AsyncConnection, campaign_id: str) -> None:
    """Delete those that are named by no map, and by no snapshot that could bring one back."""
    in_a_map = select(maps.c.id).where(
        maps.c.campaign_id == campaign_id, maps.c.document.contains(backgrounds.c.id)
    )
    query = select(backgrounds.c.id).filter_by(campaign_id=campaign_id).where(~in_a_map.exists())
    if spare := list(await connection.scalars(query)):
        undoable = await snapshots.of_maps(connection, campaign_id)
        unused = [id for id in spare if not any(id in document for document in undoable)]
        await connection.execute(backgrounds.delete().where(backgrounds.c.id.in_(unused)))
