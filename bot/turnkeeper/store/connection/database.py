"""Connections and transactions, configured so that the database's locks decide every race."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, event
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from . import address, direct, faults
from .write_lock import WriteLock

LOCK_SECONDS = 5.0
"""How long to wait for a lock that another process holds, or for a server to connect."""

_STALL_SECONDS = 60
_POSTGRESQL_WRITERS = 6
# Writers are fewer than connections, so that reads such as autocomplete never queue behind them.
_POOL = {"pool_size": 10, "max_overflow": 5, "pool_use_lifo": True}


class Unavailable(Exception):
    """The database cannot be used just now, through no fault of the command."""


class Unconfirmed(Unavailable):
    """The database failed during a commit: the one case in which something may have been saved."""


class Database:
    """A connection pool for one SQLite or PostgreSQL database.

    `patient` turns off PostgreSQL's statement, lock and idle time-outs, for long jobs.
    `foreign_keys=False` lets a migration rebuild a SQLite table.
    """

    def __init__(self, url: str | URL, *, patient: bool = False, foreign_keys: bool = True) -> None:
        self.url = address.parse(url)
        self.is_sqlite = self.url.drivername == address.SQLITE
        self.engine = (
            _sqlite_engine(self.url, foreign_keys)
            if self.is_sqlite
            else _postgresql_engine(self.url, patient)
        )
        self.commits = 0
        """Counts this process's writes, so that a poller can tell that there have been none."""
        self.writers = 1 if self.is_sqlite else _POSTGRESQL_WRITERS
        """How many transactions may write at once."""
        # SQLite's own busy-wait is not a queue: on a slow disk some writers starve and fail.
        self._writers = asyncio.Semaphore(self.writers)
        self._write_lock = WriteLock(self.file) if self.file else None
        self._kept: list[AsyncConnection] = []

    def __str__(self) -> str:
        return address.label(self.url)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def file(self) -> Path | None:
        """The SQLite file, or None for PostgreSQL."""
        return Path(str(self.url.database)) if self.is_sqlite else None

    @asynccontextmanager
    async def writing(self, *, often: bool = False) -> AsyncIterator[AsyncConnection]:
        """Open a transaction that commits when the block ends. The bot uses a `Writer` for it.

        With `often`, SQLite's connection is kept for the next, which spares the pool's work.
        """
        async with (
            self.turn_to_write(),
            self._connected(keep=often and self.is_sqlite) as connection,
        ):
            if self.is_sqlite:
                await direct.begin_writing(connection)
            yield connection
            await self._commit(connection)

    @asynccontextmanager
    async def turn_to_write(self) -> AsyncIterator[None]:
        """Wait for a turn to write. On SQLite, no other process writes or checkpoints meanwhile."""
        async with self._writers, AsyncExitStack() as stack:
            if self._write_lock:
                try:
                    await stack.enter_async_context(self._write_lock.held(LOCK_SECONDS))
                except OSError as error:
                    raise Unavailable(str(error)) from error
            yield

    @asynccontextmanager
    async def reading(self, *, snapshot: bool = False) -> AsyncIterator[AsyncConnection]:
        """Open a connection that waits for no writer. With `snapshot`, reads see one moment."""
        async with self._connected() as connection:
            if snapshot and self.is_sqlite:
                await connection.exec_driver_sql("BEGIN")
            elif snapshot:
                await connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    async def close(self) -> None:
        while self._kept:
            await self._kept.pop().close()
        await self.engine.dispose()
        if self._write_lock:
            self._write_lock.close()

    @asynccontextmanager
    async def _connected(self, *, keep: bool = False) -> AsyncIterator[AsyncConnection]:
        """Open a connection, and turn failures of the database itself into `Unavailable`."""
        connected = False
        try:
            async with AsyncExitStack() as stack:
                if keep and self._kept:
                    connection = stack.push_async_exit(self._kept.pop())
                else:
                    connection = await _finish_connecting(
                        stack.enter_async_context(self.engine.connect())
                    )
                connected = True
                yield connection
                if keep:
                    stack.pop_all()
                    self._kept.append(connection)
        except Exception as error:
            if connected and not faults.is_outage(error):
                raise
            raise Unavailable(faults.reason(error)) from error

    async def _commit(self, connection: AsyncConnection) -> None:
        try:
            await connection.commit()
        except Exception as error:
            # SQLite may have kept the transaction open, and its lock.
            await connection.invalidate()
            if faults.is_outage(error) and not faults.is_rolled_back(error):
                raise Unconfirmed(faults.reason(error)) from error
            raise
        finally:
            self.commits += 1


async def _finish_connecting(connecting: Awaitable[AsyncConnection]) -> AsyncConnection:
    """Finish connecting even if cancelled, or aiosqlite would leave its thread running."""
    task = asyncio.ensure_future(connecting)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.gather(task, return_exceptions=True)
        raise


def _sqlite_engine(url: URL, foreign_keys: bool) -> AsyncEngine:
    # We send BEGIN ourselves. The driver would wait for the first write, leaving reads unprotected.
    arguments = {"isolation_level": None, "timeout": LOCK_SECONDS}
    engine = create_async_engine(url, connect_args=arguments, hide_parameters=True, **_POOL)

    @event.listens_for(engine.sync_engine, "do_connect")
    def check_path(_dialect: object, _record: object, paths: list[str], _options: object) -> None:
        # When aiosqlite fails to connect, it leaves a thread that can outlive the event loop.
        sqlite3.connect(paths[0]).close()

    @event.listens_for(engine.sync_engine, "connect")
    def set_pragmas(connection: Any, _record: object) -> None:
        cursor = connection.cursor()
        _use_wal(cursor)
        # Without `secure_delete`, a cleared token would stay in its page, and reach a backup.
        for pragma in ("synchronous=FULL", "secure_delete=ON", f"foreign_keys={foreign_keys}"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    return engine


def _use_wal(cursor: Any) -> None:
    """SQLite does not wait for this lock, which two processes race for on a new file."""
    give_up_at = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            cursor.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up_at:
                raise
            time.sleep(0.02)


def _postgresql_engine(url: URL, patient: bool) -> AsyncEngine:
    from .postgresql import Connector  # Late, because asyncpg is optional.

    time_outs = {
        "lock_timeout": f"{LOCK_SECONDS}s",
        "idle_in_transaction_session_timeout": f"{_STALL_SECONDS}s",
    }
    connector = Connector(
        url,
        settings={} if patient else time_outs,
        connect_seconds=LOCK_SECONDS,
        statement_seconds=None if patient else _STALL_SECONDS,
    )
    return connector.engine(hide_parameters=True, pool_pre_ping=True, **_POOL)
