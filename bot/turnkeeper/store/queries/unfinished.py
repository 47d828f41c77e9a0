"""Campaigns whose log is being imported or erased, which takes many short transactions.

Such a campaign has no other rows, so no command or timer can reach it.
"""

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.shards import Shards
from turnkeeper.store.tables import campaigns, metadata, snapshots, steps

_IMPORT, _DELETION = "import", "deletion"
_BATCH = 2000


async def begin_import(connection: AsyncConnection, campaign_id: str) -> None:
    await _mark(connection, campaign_id, _IMPORT)


async def is_being_imported(connection: AsyncConnection, campaign_id: str) -> bool:
    """Lock a campaign, and check that its import has not been given up."""
    return await _locked_state(connection, campaign_id) == _IMPORT


async def finish_import(connection: AsyncConnection, campaign_id: str) -> None:
    await _mark(connection, campaign_id, None)


async def give_up_imports(connection: AsyncConnection, among: Shards | str) -> None:
    """Mark half-done imports for deletion: those of some shards, or that of one campaign."""
    which = among.filter if isinstance(among, Shards) else campaigns.c.id == among
    cut_short = campaigns.update().where(campaigns.c.unfinished == _IMPORT, which)
    await connection.execute(cut_short.values(unfinished=_DELETION))


async def begin_deletion(connection: AsyncConnection, campaign_id: str) -> None:
    """Delete all of a campaign but its history, which `erase_some` takes."""
    await _mark(connection, campaign_id, _DELETION)
    for table in reversed(metadata.sorted_tables):
        if "campaign_id" in table.c and table not in (steps, snapshots):
            await connection.execute(table.delete().filter_by(campaign_id=campaign_id))
    # Asking for the campaign's steps would have the database go through its whole log.
    untold = await connection.execute(
        select(steps.c.id, steps.c.campaign_id).where(steps.c.tell_at.is_not(None))
    )
    its_own = [id for id, owner in untold if owner == campaign_id]
    await connection.execute(steps.delete().where(steps.c.id.in_(its_own)))


async def erase_some(connection: AsyncConnection, campaign_id: str) -> bool:
    """Go on with a deletion, and return whether any is left."""
    if await _locked_state(connection, campaign_id) != _DELETION:
        return False
    for table, key in ((snapshots, snapshots.c.step_id), (steps, steps.c.id)):
        batch = select(key).filter_by(campaign_id=campaign_id).limit(_BATCH).correlate(None)
        erasing = table.delete().filter_by(campaign_id=campaign_id).where(key.in_(batch))
        if (await connection.execute(erasing)).rowcount == _BATCH:
            return True
    await connection.execute(campaigns.delete().filter_by(id=campaign_id))
    return False


async def deletions(connection: AsyncConnection, shards: Shards) -> list[str]:
    query = select(campaigns.c.id).where(campaigns.c.unfinished == _DELETION, shards.filter)
    return list(await connection.scalars(query))


async def _locked_state(connection: AsyncConnection, campaign_id: str) -> str | None:
    query = select(campaigns.c.unfinished).filter_by(id=campaign_id).with_for_update()
    state: str | None = await connection.scalar(query)
    return state


async def _mark(connection: AsyncConnection, campaign_id: str, unfinished: str | None) -> None:
    await connection.execute(
        campaigns.update().filter_by(id=campaign_id), {"unfinished": unfinished}
    )
