"""A lock that keeps processes from writing to one SQLite file at the same time.

SQLite's own lock ends at the commit, and the checkpoint comes after that. Before version 3.51.3, a
write by another connection during a checkpoint can corrupt the file.
"""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

_PAUSE_SECONDS = 0.005


class WriteLock:
    """A transaction on an empty file beside the database.

    That locks in the same way on every system, and ends with its process. It serves one task at a
    time.
    """

    def __init__(self, database: Path) -> None:
        self._file = f"{database.resolve()}-lock"  # A link to the file has the same lock.
        self._connection: sqlite3.Connection | None = None
        self._has_journal = True

    @asynccontextmanager
    async def held(self, seconds: float) -> AsyncIterator[None]:
        """Wait for the lock. Raise `OSError` if that takes longer, or the file cannot be used."""
        for _ in range(max(1, round(seconds / _PAUSE_SECONDS))):
            if connection := self._take():
                break
            await asyncio.sleep(_PAUSE_SECONDS)
        else:
            raise TimeoutError("database is locked")
        try:
            yield
        finally:
            connection.rollback()

    def close(self) -> None:
        if self._connection and not self._connection.in_transaction:
            self._connection.close()
            self._connection = None

    def _take(self) -> sqlite3.Connection | None:
        try:
            if self._connection is None:
                self._connection = sqlite3.connect(self._file, timeout=0, isolation_level=None)
                self._has_journal = True
            if self._has_journal:  # This too must wait for the lock.
                self._connection.execute("PRAGMA journal_mode=OFF")
                self._has_journal = False
            self._connection.execute("BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                return None
            raise OSError(f"{error} ({self._file})") from error
        return self._connection
