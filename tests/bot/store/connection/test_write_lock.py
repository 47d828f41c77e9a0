"""Two users of one SQLite file never write or checkpoint at the same time."""

import pytest
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store.admin.compact import compact
from turnkeeper.store.connection import database as module
from turnkeeper.store.connection.database import Database, Unavailable


async def write(database):
    async with database.writing() as connection:
        await connection.exec_driver_sql("CREATE TABLE IF NOT EXISTS notes (text)")


async def test_another_waits_until_the_checkpoint_that_follows_a_commit(sqlite_url, monkeypatch):
    commit, refusals = AsyncConnection.commit, []

    async def commit_and_linger(connection):
        monkeypatch.setattr(AsyncConnection, "commit", commit)
        await commit(connection)  # SQLite's own lock is free from here on.
        for job in (write, compact):
            with pytest.raises(Unavailable) as refusal:
                await job(purge)
            refusals.append(str(refusal.value))

    monkeypatch.setattr(module, "LOCK_SECONDS", 0.05)
    monkeypatch.setattr(AsyncConnection, "commit", commit_and_linger)
    async with Database(sqlite_url) as bot, Database(sqlite_url) as purge:
        await write(bot)
        assert refusals == ["database is locked"] * 2
        await compact(purge)
        await write(bot)


async def test_a_lock_file_that_cannot_be_opened_is_named(tmp_path):
    (tmp_path / "games.db-lock").mkdir()
    async with Database(f"sqlite:///{tmp_path / 'games.db'}") as database:
        with pytest.raises(Unavailable, match=r"games\.db-lock"):
            await write(database)
