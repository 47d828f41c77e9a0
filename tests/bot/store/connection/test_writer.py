"""The queue for writes: shared commits, and what one write's failure does to the others."""

import asyncio
from functools import partial

import pytest
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.store import tables
from turnkeeper.store.admin.migrate import migrate
from turnkeeper.store.connection.database import Database, Unavailable, Unconfirmed
from turnkeeper.store.connection.writer import Ticket, Writer, precondition
from turnkeeper_rules.refusal import Refused


@pytest.fixture
async def database(database_url, monkeypatch):
    monkeypatch.setattr("turnkeeper.store.connection.writer._GROUP_SECONDS", 60)
    async with Database(database_url) as database:
        await migrate(database)
        yield database


async def add(id, connection, document=""):
    row = {"id": id, "revision": "", "document": document, "guild_id": 1}
    await connection.execute(tables.campaigns.insert(), row)
    return id


async def refused(connection):
    await add("bad", connection)
    raise Refused("No.")


async def clashing(connection):
    await add("bad", connection)
    await add("bad", connection)


async def failing_at_the_commit(connection):
    await add("bad", connection)
    row = {"id": "x", "revision": "", "document": "", "campaign_id": "bad", "encounter_id": "gone"}
    await connection.execute(tables.characters.insert(), row)


async def saved(database):
    async with database.reading() as connection:
        return sorted(await connection.scalars(select(tables.campaigns.c.id)))


async def write_all(database, *works):
    writes = map(Writer(database).write, works)
    return await asyncio.gather(*writes, return_exceptions=True)


async def write_when(writer, condition, work, lane=None):
    precondition.set(condition)
    return await writer.write(work, lane)


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize(
    ("work", "error"),
    [(refused, Refused), (clashing, IntegrityError), (failing_at_the_commit, IntegrityError)],
)
async def test_a_write_fails_whole_and_alone(database, work, error, place):
    works = [partial(add, "a"), partial(add, "b")]
    works.insert(place, work)
    outcomes = await write_all(database, *works)
    assert isinstance(outcomes.pop(place), error)
    assert outcomes == await saved(database) == ["a", "b"]


async def test_a_write_waits_for_its_precondition_and_holds_up_only_its_lane(database):
    writer, accepted, ran = Writer(database), asyncio.Future(), []

    async def work(id, connection):
        ran.append(await add(id, connection))

    held = asyncio.gather(
        write_when(writer, lambda: None if accepted.done() else accepted, partial(work, "a"), 1),
        writer.write(partial(work, "b"), lane=1),
    )
    await asyncio.sleep(0)
    await writer.write(partial(work, "c"), lane=2)
    assert await saved(database) == ["c"]
    accepted.set_result(None)
    await held
    assert ran == ["c", "a", "b"]


@pytest.mark.parametrize("others_first", [0, 1])
async def test_a_precondition_that_fails_during_the_work_saves_nothing(database, others_first):
    writer, late = Writer(database), []

    def condition():
        if late:
            raise Refused("Too late.")

    async def slow(connection):
        late.append(await add("late", connection))

    writes = [writer.write(partial(add, "a"))]
    writes.insert(others_first, write_when(writer, condition, slow))
    outcomes = await asyncio.gather(*writes, return_exceptions=True)
    assert isinstance(outcomes[others_first], Refused)
    assert await saved(database) == ["a"]


async def test_a_cancelled_write_is_skipped(database):
    writer = Writer(database)
    writes = [asyncio.create_task(writer.write(partial(add, id), lane=1)) for id in "abc"]
    await asyncio.sleep(0)
    writes[1].cancel()
    await asyncio.wait(writes)
    assert await saved(database) == ["a", "c"]


@pytest.mark.parametrize("beside", [refused, failing_at_the_commit])
async def test_a_held_lane_waits_for_all_of_a_job_and_holds_up_no_other(database, beside):
    writer, ran = Writer(database), []

    async def work(id, connection):
        ran.append(await add(id, connection))

    async def job():
        async def begin(connection):
            ticket.hold_lane()
            await work("begun", connection)

        with Ticket(writer, lane=1) as ticket:
            await ticket.write(begin)
            await writer.write(partial(work, "elsewhere"), lane=2)
            assert (writer.is_held(1), writer.is_held(2)) == (True, False)
            await ticket.write(partial(work, "ended"))

    before, after = (
        writer.write(partial(work, "before"), 1),
        writer.write(partial(work, "after"), 1),
    )
    outcomes = await asyncio.gather(
        before, job(), after, writer.write(beside), return_exceptions=True
    )
    assert outcomes[:3] == [None] * 3
    assert ran[-5:] == ["before", "begun", "elsewhere", "ended", "after"]
    assert not writer.is_held(1)


@pytest.mark.parametrize("during_its_write", [True, False])
async def test_a_cancelled_job_frees_its_lane(database, during_its_write):
    writer = Writer(database)

    async def job():
        async def begin(_connection):
            ticket.hold_lane()
            if during_its_write:
                holder.cancel()

        with Ticket(writer, lane=1) as ticket:
            await ticket.write(begin)
            holder.cancel()
            await asyncio.Future()

    holder = asyncio.create_task(job())
    await asyncio.sleep(0)
    assert await asyncio.wait_for(writer.write(partial(add, "a"), lane=1), 30) == "a"
    assert holder.cancelled()


class TestSqlite:
    @pytest.fixture
    def database_url(self, sqlite_url):
        return sqlite_url

    async def test_waiting_writes_share_a_commit_and_lanes_take_turns(self, database):
        writer, ran = Writer(database), []

        async def work(id, connection):
            ran.append(await add(id, connection))

        async def write_and_look(id):
            await writer.write(partial(work, id), lane=id[0])
            return database.commits

        assert await asyncio.gather(*map(write_and_look, ["a1", "a2", "a3", "b1"])) == [1] * 4
        assert ran == ["a1", "b1", "a2", "a3"]

    async def test_a_write_that_fills_the_disk_costs_the_others_nothing(self, database):
        async def overfill(connection):
            pages = (await connection.exec_driver_sql("PRAGMA page_count")).scalar()
            await connection.exec_driver_sql(f"PRAGMA max_page_count={pages}")
            await add("large", connection, "x" * 100_000)

        a, full, b = await write_all(database, partial(add, "a"), overfill, partial(add, "b"))
        assert type(full) is Unavailable
        assert [a, b] == await saved(database) == ["a", "b"]

    async def test_a_commit_in_doubt_is_not_tried_again(self, database, monkeypatch):
        commit = AsyncConnection.commit

        async def lose_the_answer(connection):
            await commit(connection)
            raise ConnectionResetError

        monkeypatch.setattr(AsyncConnection, "commit", lose_the_answer)
        outcomes = await write_all(database, partial(add, "a"), refused, partial(add, "b"))
        assert list(map(type, outcomes)) == [Unconfirmed, Refused, Unconfirmed]
        assert await saved(database) == ["a", "b"]

    async def test_a_write_that_is_refused_while_a_later_one_runs_is_not_saved(self, database):
        writer, ran = Writer(database), []

        def condition():
            if ran:
                raise Refused("Too late.")

        async def work(id, connection):
            ran.append(await add(id, connection))

        late, *_ = await asyncio.gather(
            write_when(writer, condition, partial(add, "late")),
            *(writer.write(partial(work, id), lane=1) for id in "ab"),
            return_exceptions=True,
        )
        assert (type(late), ran) == (Refused, ["a", "b", "a", "b"])
        assert await saved(database) == ["a", "b"]
