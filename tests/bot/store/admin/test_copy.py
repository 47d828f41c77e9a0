"""Copying between databases. With a server, that is from PostgreSQL to SQLite and back."""

import pytest
from sqlalchemy import select

from tests.support.map_files import picture
from turnkeeper.store import tables
from turnkeeper.store.admin import copy as module
from turnkeeper.store.admin.copy import copy
from turnkeeper.store.connection.database import Database
from turnkeeper.store.queries import macros
from turnkeeper_rules.refusal import Refused


@pytest.fixture
async def source(server):
    await server.dance()
    await server.fight()
    await server.gm("map import", file=("4x2.png", picture()))
    async with server.env.bot.database.writing() as connection:
        await macros.save(connection, 2**62 + 1, "🔥", "8d6")
    return server.env.bot.database


@pytest.fixture
async def spare(tmp_path):
    async with Database(f"sqlite:///{tmp_path / 'spare.db'}") as database:
        yield database


async def contents(database):
    async with database.reading() as connection:
        return {
            name: set(await connection.execute(select(table)))
            for name, table in tables.metadata.tables.items()
        }


async def test_every_row_arrives_and_no_step_id_is_used_again(server, source, spare, monkeypatch):
    monkeypatch.setattr(module, "_BATCH", 3)
    newest = max(row.id for row in (await contents(source))["steps"])
    async with source.writing() as connection:
        await connection.execute(tables.steps.delete().filter_by(id=newest))
    before = await contents(source)

    assert await copy(source, spare) == {name: len(rows) for name, rows in before.items()}
    assert await contents(spare) == before

    async with source.writing() as connection:
        await connection.run_sync(tables.metadata.drop_all)
        await connection.exec_driver_sql("DROP TABLE alembic_version")
    await copy(spare, source)
    assert await contents(source) == before
    await server.restart()
    await server.ann("done")
    assert max(row.id for row in (await contents(server.env.bot.database))["steps"]) == newest + 1


async def test_a_database_with_games_in_it_is_never_written_over(source, spare):
    await copy(source, spare)
    for destination in (source, spare):
        with pytest.raises(Refused, match="already holds games"):
            await copy(source, destination)


async def test_a_copy_that_reads_back_wrong_is_not_kept(source, spare):
    await module.migrate(spare)
    async with spare.writing() as connection:
        await connection.exec_driver_sql(
            "CREATE TRIGGER rot AFTER INSERT ON steps BEGIN UPDATE steps SET at = 0; END"
        )
    with pytest.raises(Refused, match="steps table read back wrong"):
        await copy(source, spare)
    assert not any((await contents(spare)).values())
