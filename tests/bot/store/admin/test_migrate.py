"""Migrations: that they give the schema which the code expects, and do so safely."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from alembic import command
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import func, inspect, select, text

from turnkeeper.store import tables
from turnkeeper.store.admin import migrate as module
from turnkeeper.store.admin.check import schema_differences
from turnkeeper.store.admin.migrate import (
    ADVISORY_LOCK,
    alembic_config,
    migrate,
    newest_schema,
    schema_of,
)
from turnkeeper.store.connection import database as connections
from turnkeeper.store.connection.database import Database
from turnkeeper.store.documents import Codec
from turnkeeper.store.queries import snapshots, steps
from turnkeeper.store.unit_of_work import Snapshot
from turnkeeper_rules.refusal import Refused

CAMPAIGN = tables.campaigns.insert().values(id="a", revision="", document="{}", guild_id=1)
MEMBER = tables.members.insert().values(id="b", revision="", document="{}", campaign_id="a")


@pytest.fixture(params=["sqlite_url", "database_url"])
def url(request):
    return request.getfixturevalue(request.param)


async def as_first_released(database):
    async with database.writing() as connection:
        await connection.run_sync(lambda plain: command.upgrade(alembic_config(plain), "0001"))
        await connection.execute(CAMPAIGN)
        await connection.execute(MEMBER)


async def schema(database):
    async with database.reading() as connection:
        return await schema_of(connection)


async def test_the_migrations_match_the_models(url):
    async with Database(url) as database:
        await migrate(database)
        async with database.reading() as connection:
            assert await connection.run_sync(schema_differences) == []
            names = await connection.run_sync(lambda plain: inspect(plain).get_table_names())
    assert set(names) == {*tables.metadata.tables, "alembic_version"}


async def test_a_newer_database_is_refused(url):
    async with Database(url) as database:
        await migrate(database)
        async with database.writing() as connection:
            await connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        with pytest.raises(Refused, match="newer version of Turnkeeper: it has schema 9999"):
            await migrate(database)


async def test_a_migration_that_fails_leaves_the_old_schema(url, monkeypatch):
    upgrade = module._upgrade

    def fail_at_the_end(connection):
        upgrade(connection)
        raise RuntimeError

    async with Database(url) as database:
        await as_first_released(database)
        with monkeypatch.context() as patch:
            patch.setattr(module, "_upgrade", fail_at_the_end)
            with pytest.raises(RuntimeError):
                await migrate(database)
        assert await schema(database) == "0001"
        await migrate(database)
        assert await schema(database) == newest_schema()


async def test_a_file_is_saved_before_an_upgrade_and_only_then(sqlite_url, tmp_path):
    async with Database(sqlite_url) as database, Database(f"sqlite:///{tmp_path}/new.db") as new:
        await as_first_released(database)
        for each in (database, database, new):
            await migrate(each)
    [backup] = tmp_path.glob("*.bak")
    assert backup.name.startswith("turnkeeper-schema-0001-")
    with closing(sqlite3.connect(backup)) as saved:
        query = "SELECT version_num, id FROM alembic_version, campaigns"
        assert saved.execute(query).fetchall() == [("0001", "a")]


async def test_rebuilding_a_sqlite_table_keeps_the_rows_that_refer_to_it(sqlite_url, monkeypatch):
    def rebuild(connection):
        operations = Operations(MigrationContext.configure(connection))
        with operations.batch_alter_table("campaigns", recreate="always"):
            pass

    monkeypatch.setattr(module, "_upgrade", rebuild)
    async with Database(sqlite_url) as database:
        await as_first_released(database)
        await migrate(database)
        async with database.reading() as connection:
            assert list(await connection.scalars(select(tables.members.c.id))) == ["b"]


async def test_on_postgresql_it_waits_as_long_as_another_is_migrating(postgres_url, monkeypatch):
    monkeypatch.setattr(connections, "LOCK_SECONDS", 0.5)
    async with Database(postgres_url) as database:
        async with database.writing() as other:
            await other.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK)))
            migrating = asyncio.create_task(migrate(database))
            await asyncio.sleep(1)
            assert not migrating.done()
            assert await schema(database) is None
        await migrating
        assert await schema(database) == newest_schema()


async def test_snapshots_move_to_their_table_and_no_step_id_is_given_out_twice(url):
    taken = (Snapshot("maps", "m", '{"name":"Zoë"}', "r", "s"),)
    old_step = text(
        "INSERT INTO steps (campaign_id, channel_id, at, kind, story, snapshots, undone, attempts) "
        "VALUES ('a', 7, 0, 'play', :story, :snapshots, false, 0)"
    )
    row = {"story": steps.story_of([], []), "snapshots": Codec(tuple[Snapshot, ...]).write(taken)}
    async with Database(url) as database:
        await as_first_released(database)
        async with database.writing() as connection:
            await connection.execute(old_step, [row, row | {"snapshots": None}, row])
            await connection.execute(text("DELETE FROM steps WHERE id = 3"))
        await migrate(database)
        async with database.writing() as connection:
            [kept] = await steps.latest_changes(connection, "a", 7, 5)
            assert (kept.id, snapshots.unpack(kept.packed)) == (1, taken)
            assert await snapshots.of_maps(connection, "a") == [taken[0].document]
            assert (await steps.append(connection, steps.decode(kept))).id == 4
