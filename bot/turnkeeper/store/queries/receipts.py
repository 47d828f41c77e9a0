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

    Where rows are locked, a batch is for one campaign and locks that first, as a command does.
    """

    def __init__(self, writer: Writer, *, locks_rows: bool) -> None:
        self._writer = writer
        self._locks_rows = locks_rows
        self._open: dict[_BatchKey, _Batch] = defaultdict(_Batch)

    async def save(self, receipts: Sequence[Receipt]) -> None:
        """Save one report's receipts. If the database is down, they wait for a later write."""
        if receipts:
            key = receipts[0].step.campaign_id if self._locks_rows else None
            self._open[key].receipts += receipts
            await asyncio.shield(self._saving(key))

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

        async def work(connection: AsyncConnection) -> None:
            close()
            if key:
                await campaigns.lock(connection, key)
            await schedule.save_receipts(connection, batch.receipts)
            changed = (each.step for each in batch.receipts if each.step.snapshots)
            channels = {(step.campaign_id, step.channel_id) for step in changed}
            await snapshots.drop_old(connection, channels)

        try:
            await self._writer.write(work, lane=(self, key))
        except Unavailable as error:
            log.warning("Receipts wait for the database: %s", error)
            close()
            self._open[key].receipts[:0] = batch.receipts
        finally:
            close()
