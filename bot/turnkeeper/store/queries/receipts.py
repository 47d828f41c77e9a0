"""Save receipts in batches. A receipt records which message announced a step, or when to retry."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.connection.database import Unavailable
from turnkeeper.store.connection.writer import Writer

from . import campaigns, schedule, snapshots
from .schedule import Receipt

log = logging.getLogger(__name__)

_BatchKey = str | None
"""The id of the campaign whose receipts are written together, or None for every campaign's."""


@dataclass
class _Batch:
    receipts: list[Receipt] = field(default_factory=list)
    saving: asyncio.Task[None] | None = None


class Receipts:
    """Holds receipts in memory until they are saved. Those that arrive together share a write.

    It locks their campaigns first, as a command does, but waits for none. The receipts of one that
    is locked follow in a write of their own.
    """

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._open: dict[_BatchKey, _Batch] = defaultdict(_Batch)

    async def save(self, receipts: Sequence[Receipt]) -> None:
        """Save receipts. If the database is down, they wait for a later write."""
        if receipts:
            self._open[None].receipts += receipts
            await asyncio.shield(self._saving(None))

    async def flush(self) -> None:
        await asyncio.shield(asyncio.gather(*map(self._saving, list(self._open))))

    def _saving(self, key: _BatchKey) -> asyncio.Task[None]:
        batch = self._open[key]
        batch.saving = batch.saving or asyncio.create_task(self._write(key, batch))
        return batch.saving

    async def _write(self, key: _BatchKey, batch: _Batch) -> None:
        def close() -> None:
            if self._open.get(key) is batch:
                del self._open[key]

        async def work(connection: AsyncConnection) -> list[Receipt]:
            close()
            return await _save(connection, key, batch.receipts)

        try:
            left = await self._writer.write(work, lane=(self, key))
        except Unavailable as error:
            log.warning("Receipts wait for the database: %s", error)
            close()
            self._open[key].receipts[:0] = batch.receipts
        else:
            for each in left:
                self._open[each.step.campaign_id].receipts.append(each)
                self._saving(each.step.campaign_id)
        finally:
            close()


async def _save(
    connection: AsyncConnection, key: _BatchKey, receipts: Sequence[Receipt]
) -> list[Receipt]:
    """Save the receipts whose campaigns can be locked, and return the others."""
    if key:
        await campaigns.lock(connection, key)
        locked = {key}
    else:
        locked = await campaigns.lock_if_free(connection, {r.step.campaign_id for r in receipts})
    if free := [each for each in receipts if each.step.campaign_id in locked]:
        await schedule.save_receipts(connection, free)
        changed = {(r.step.campaign_id, r.step.channel_id) for r in free if r.step.undoable}
        await snapshots.drop_old(connection, changed)
    return [each for each in receipts if each.step.campaign_id not in locked]
