"""Transactions under contention, and each way in which a database can fail them."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import event, select, text
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from tests.support import postgres
from tests.support.process_patches import slow_commit
from turnkeeper import create_bot
from turnkeeper.play.campaign import campaigns
from turnkeeper.play.combat import items
from turnkeeper.play.combat.acting import ActionOptions
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.outbox import Outbox
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.store import tables
from turnkeeper.store.admin.migrate import migrate
from turnkeeper.store.connection import database as module
from turnkeeper.store.connection.database import Database, Unavailable, Unconfirmed
from turnkeeper.store.connection.writer import Writer
from turnkeeper.store.queries import schedule
from turnkeeper.store.shards import Shards
from turnkeeper_rules.refusal import Refused


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(module, "LOCK_SECONDS", 0.2)


@pytest.fixture
async def sqlite(sqlite_url, impatient):
    async with Database(sqlite_url) as database:
        await migrate(database)
        yield database


@pytest.fixture
async def postgresql(postgres_url, impatient):
    async with Database(postgres_url) as database:
        await migrate(database)
        yield database


def campaign(id, document="{}"):
    return tables.campaigns.insert().values(id=id, revision="", document=document, guild_id=1)


def lock(id):
    return select(tables.campaigns).filter_by(id=id).with_for_update()


async def write(database, statement):
    async with database.writing() as connection:
        await connection.execute(statement)


async def ids(database):
    async with database.reading() as connection:
        return sorted(await connection.scalars(select(tables.campaigns.c.id)))


async def at_commit(url, action):
    """Have PostgreSQL do something while it commits a new campaign."""
    await postgres.execute(
        url,
        f"""CREATE FUNCTION trouble() RETURNS trigger LANGUAGE plpgsql
            AS 'BEGIN {action}; RETURN NULL; END';
        CREATE CONSTRAINT TRIGGER trouble AFTER INSERT ON campaigns INITIALLY DEFERRED
            FOR EACH ROW EXECUTE FUNCTION trouble()""",
    )


async def test_commands_at_one_moment_all_count_on_a_slow_disk(server, monkeypatch):
    await server.dance()
    await server.ann("item add", name="coin", count=100)
    monkeypatch.setattr(AsyncConnection, "commit", slow_commit())
    caller = Caller(user_id=server.ann.id, channel_id=server.channel.id, now=0)

    def give(context):
        items.give(context, "coin", 1, "Mira", ActionOptions())

    # A second Database shares no queue with the first, like another process.
    async with Database(server.url) as other:
        pipelines = [server.env.bot.services.pipeline] * 50 + [Pipeline(other)] * 10
        await asyncio.gather(*(pipeline.run(caller, give) for pipeline in pipelines))
    assert [(await server.creature(name)).items[0].count for name in ("Brak", "Mira")] == [40, 60]


async def test_one_of_several_processes_claims_a_notice(server):
    await server.dance()
    await write(server.env.bot.database, tables.steps.update().values(tell_at=2**40))
    async with Database(server.url) as one, Database(server.url) as other:
        async with one.reading() as connection:
            notice, *_ = await schedule.due_notices(connection, Shards(), 2**40)

        async def claim(database):
            async with database.writing() as connection:
                return await schedule.claim(connection, notice, 2**40)

        assert sum(await asyncio.gather(*map(claim, [one, other] * 4))) == 1


async def test_reads_pass_any_number_of_waiting_writers(database_url):
    async with Database(database_url) as database:
        await migrate(database)
        holding, released = asyncio.Event(), asyncio.Event()

        async def hold():
            async with database.writing():
                holding.set()
                await released.wait()

        writers = asyncio.gather(*(hold() for _ in range(100)))
        await holding.wait()
        assert await asyncio.gather(*(ids(database) for _ in range(50))) == [[]] * 50
        released.set()
        await writers


async def test_our_own_mistakes_are_not_blamed_on_the_database(database_url):
    async with Database(database_url) as database:
        with pytest.raises(DBAPIError):
            await write(database, text("SELECT * FROM nowhere"))


async def test_a_commit_that_is_refused_leaves_nothing_open(database_url):
    row = {"id": "b", "revision": "", "document": "", "campaign_id": "a", "encounter_id": "gone"}
    async with Database(database_url) as database:
        await migrate(database)
        await write(database, campaign("a"))
        with pytest.raises(IntegrityError):
            await write(database, tables.characters.insert().values(row))
        await write(database, campaign("c"))
        assert await ids(database) == ["a", "c"]


@pytest.mark.parametrize("url", ["sqlite://", "sqlite+aiosqlite:///:memory:"])
def test_a_database_in_memory_is_refused(url):
    with pytest.raises(Refused, match="Name a file"):
        create_bot(url)


class TestSqlite:
    async def test_a_queue_waits_for_a_locked_file_only_once(self, sqlite):
        tried = []
        event.listen(sqlite.engine.sync_engine, "begin", tried.append)
        with closing(sqlite3.connect(sqlite.file, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            writer = Writer(sqlite)
            queue = (writer.write(lambda c: c.execute(campaign("a"))) for _ in range(20))
            failures = await asyncio.gather(*queue, return_exceptions=True)
            assert len(tried) == 1
            assert await ids(sqlite) == []
        assert {(type(each), str(each)) for each in failures} == {
            (Unavailable, "database is locked")
        }
        await writer.write(lambda c: c.execute(campaign("a")))
        assert await ids(sqlite) == ["a"]

    async def test_a_full_disk_changes_nothing(self, sqlite):
        async def overfill():
            async with sqlite.writing() as connection:
                await connection.exec_driver_sql("PRAGMA max_page_count=1")
                await connection.execute(campaign("small"))
                await connection.execute(campaign("large", "x" * 100_000))

        with pytest.raises(Unavailable, match="full") as raised:
            await overfill()
        assert raised.type is Unavailable
        assert await ids(sqlite) == []

    async def test_a_sync_that_fails_leaves_the_outcome_open(self, sqlite, monkeypatch):
        def fail(_connection):
            error = sqlite3.OperationalError("disk I/O error")
            error.sqlite_errorcode = sqlite3.SQLITE_IOERR_FSYNC
            raise error

        monkeypatch.setattr(sqlite.engine.dialect, "do_commit", fail)
        with pytest.raises(Unconfirmed):
            await write(sqlite, campaign("a"))


class TestPostgresql:
    async def test_connections_that_the_server_has_dropped_are_replaced(
        self, postgresql, postgres_url
    ):
        await asyncio.gather(*(ids(postgresql) for _ in range(5)))
        await postgres.execute(
            postgres_url,
            """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
            WHERE datname = current_database() AND pid <> pg_backend_pid()""",
        )
        await write(postgresql, campaign("a"))
        assert await ids(postgresql) == ["a"]

    async def test_a_locked_campaign_times_out_and_holds_up_no_other(self, postgresql):
        await write(postgresql, campaign("a"))
        async with postgresql.writing() as holder:
            await holder.execute(lock("a"))
            with pytest.raises(Unavailable, match="lock timeout"):
                await write(postgresql, lock("a"))
            await write(postgresql, campaign("b"))

    async def test_a_receipt_locks_its_campaign_before_any_step(self, postgresql):
        """The other order could deadlock with a deletion or an undo."""
        pipeline = Pipeline(postgresql)
        locked, free = [
            await campaigns.start(pipeline, Caller(user_id=1, channel_id=id, now=0), "dance", None)
            for id in (1, 2)
        ]
        async with postgresql.writing() as holder:
            await holder.execute(lock(locked.context.campaign.id))
            outbox = Outbox(pipeline)
            await asyncio.gather(outbox.mark_sent(locked, 7), outbox.mark_sent(free, 8))
            marked = select(tables.steps.c.message_id).order_by(tables.steps.c.id)
            assert list(await holder.scalars(marked)) == [None, 8]
        await pipeline.writer.until_idle()
        await outbox.flush()
        async with postgresql.reading() as connection:
            assert list(await connection.scalars(marked)) == [7, 8]

    async def test_a_deadlock_fails_one_side(self, postgres_url):
        both_hold = asyncio.Barrier(2)

        async def take(first, second):
            async with database.writing() as connection:
                await connection.execute(lock(first))
                await both_hold.wait()
                await connection.execute(lock(second))

        async with Database(postgres_url) as database:
            await migrate(database)
            for id in "ab":
                await write(database, campaign(id))
            outcomes = await asyncio.gather(take(*"ab"), take(*"ba"), return_exceptions=True)
        [failure] = filter(None, outcomes)
        assert (type(failure), "deadlock" in str(failure)) == (Unavailable, True)

    async def test_a_connection_lost_before_the_commit_changes_nothing(self, postgresql):
        with pytest.raises(Unavailable) as raised:
            await write(postgresql, text("SELECT pg_terminate_backend(pg_backend_pid())"))
        assert raised.type is Unavailable

    @pytest.mark.parametrize(
        ("trouble", "expected"),
        [
            ("RAISE disk_full", Unavailable),
            ("PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(1)", Unconfirmed),
        ],
    )
    async def test_a_failed_commit(self, postgresql, postgres_url, trouble, expected):
        await at_commit(postgres_url, trouble)
        with pytest.raises(Unavailable) as raised:
            await write(postgresql, campaign("a"))
        assert raised.type is expected
        assert await ids(postgresql) == []

    async def test_the_url_takes_libpq_options(self, postgresql, postgres_url):
        async with Database(f"{postgres_url}?sslmode=disable") as database:
            assert await ids(database) == []


async def test_opening_a_new_file_waits_for_another_process_that_is_opening_it(tmp_path):
    other = sqlite3.connect(tmp_path / "new.db", isolation_level=None, check_same_thread=False)
    other.execute("BEGIN IMMEDIATE")
    threading.Timer(0.3, other.close).start()
    async with Database(f"sqlite:///{tmp_path / 'new.db'}") as database, database.reading() as c:
        assert (await c.exec_driver_sql("PRAGMA journal_mode")).scalar() == "wal"


async def test_receipts_that_arrive_together_share_one_write(server):
    await server.dance()
    services, database = server.env.bot.services, server.env.bot.database
    caller = Caller(user_id=server.ann.id, channel_id=server.channel.id, now=0)
    reports = [await services.pipeline.run(caller, lambda c: c.announce("Hi")) for _ in range(20)]
    before = database.commits

    await asyncio.gather(*(services.outbox.mark_sent(each, 7) for each in reports))

    async with database.reading() as connection:
        marked = await connection.scalars(select(tables.steps.c.id).filter_by(message_id=7))
        assert (len(marked.all()), database.commits - before) == (20, 1)
