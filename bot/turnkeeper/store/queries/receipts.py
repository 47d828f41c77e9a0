"""Save receipts in batches. A receipt records which message announced a step, or when to retry."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.connection.database import Database, Unavailable

from . import schedule, steps
from .schedule import Receipt

log = logging.getLogger(__name__)


class Receipts:
    """Holds receipts in memory until the next transaction that can save them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: list[Receipt] = []
        self._flushing = asyncio.Lock()

    async def save(self, receipts: Iterable[Receipt] = ()) -> None:
        """Save these receipts and any that are waiting. If the database is down, they all wait.

        Receipts that arrive during one write share the next.
        """
        self._waiting += receipts
        async with self._flushing:
            if not self._waiting:
                return
            try:
                async with self._writing_with_receipts():
                    pass
            except Unavailable as error:
                log.warning("Receipts wait for the database: %s", error)

    def writing(self) -> AbstractAsyncContextManager[AsyncConnection]:
        """Open a transaction that, on SQLite, also saves the waiting receipts."""
        # On PostgreSQL it would lock other campaigns' steps, and so could deadlock with them.
        return (
            self._writing_with_receipts() if self._database.is_sqlite else self._database.writing()
        )

    @asynccontextmanager
    async def _writing_with_receipts(self) -> AsyncIterator[AsyncConnection]:
        """Open a transaction that ends by saving the waiting receipts. On failure they wait on."""
        batch: list[Receipt] = []
        try:
            async with self._database.writing() as connection:
                yield connection
                batch, self._waiting = self._waiting, []
                if batch:
                    await _write(connection, batch)
        except BaseException:
            self._waiting[:0] = batch
            raise


async def _write(connection: AsyncConnection, batch: list[Receipt]) -> None:
    await schedule.save_receipts(connection, batch)
    changed = (each.step for each in batch if each.step.snapshots)
    for channel in {(step.campaign_id, step.channel_id) for step in changed}:
        await steps.drop_old_snapshots(connection, *channel)
