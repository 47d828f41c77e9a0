"""Receipts and the scheduler, when the database is busy, failing or shared."""

import asyncio

import pytest
from sqlalchemy import func, select

from turnkeeper.play.campaign import privacy
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.store import tables
from turnkeeper.store.connection.database import Database, Unavailable
from turnkeeper.store.queries import schedule
from turnkeeper.store.shards import Shards


@pytest.fixture
def database_url(sqlite_url):
    return sqlite_url


async def announce(server, words="Hello"):
    """Save a step that the table has yet to be told of."""
    now = int(server.env.now().timestamp())
    caller = Caller(user_id=server.gm.id, channel_id=server.channel.id, now=now)
    return await server.env.bot.services.pipeline.run(
        caller, lambda context: context.announce(words)
    )


async def untold(server):
    async with server.env.bot.database.reading() as connection:
        return await connection.scalar(select(func.count(tables.steps.c.tell_at)))


def fail_once(monkeypatch, owner, name, error):
    working = getattr(owner, name)

    async def fail(*_, **__):
        monkeypatch.setattr(owner, name, working)
        raise error

    monkeypatch.setattr(owner, name, fail)


async def test_a_receipt_is_saved_by_the_first_action_that_it_queues_behind(server):
    await server.dance()
    first = await announce(server)
    ahead = [asyncio.create_task(announce(server)) for _ in range(5)]
    receipt = asyncio.create_task(server.env.bot.services.outbox.mark_sent(first, 7))
    await ahead[0]
    async with server.env.bot.database.reading() as connection:
        query = select(tables.steps.c.message_id).filter_by(id=first.steps[0].id)
        assert await connection.scalar(query) == 7
    await asyncio.gather(*ahead, receipt)


async def test_receipts_outlast_a_failure_of_the_database(server, monkeypatch):
    await server.dance()
    outbox, first = server.env.bot.services.outbox, await announce(server)
    fail_once(monkeypatch, schedule, "save_receipts", Unavailable("disk I/O error"))
    await outbox.mark_sent(first, 7)
    assert await untold(server) == 1
    await outbox.flush()
    assert await untold(server) == 0


async def test_a_full_batch_that_cannot_be_claimed_waits_for_the_next_tick(server, monkeypatch):
    await server.dance()
    await announce(server, "At last")
    monkeypatch.setattr(schedule, "BATCH", 1)
    fail_once(monkeypatch, schedule, "claim", Unavailable("database or disk is full"))
    assert not await server.env.bot.scheduler.run_due()
    await server.wait(minutes=1)
    assert "At last" in server.posts()[-1]


async def test_a_moment_of_trouble_does_not_cost_a_reminder(server, monkeypatch):
    await server.dance(deadline="20m")
    await server.fight()
    fail_once(
        monkeypatch, server.env.bot.services.pipeline, "run", Unavailable("database is locked")
    )
    before = len(server.posts())
    await server.wait(minutes=17)
    assert [post.pings for post in server.posts()[before:]] == [[server.ann.id]]


async def test_an_idle_shard_tells_of_what_another_process_did_to_its_games(server, monkeypatch):
    await server.dance()
    await server.fight()
    own = (server.guild.id >> 22) % 2
    monkeypatch.setattr(server.env.bot.scheduler, "_shards", Shards(2, (own,)))
    await server.wait(minutes=1)
    async with Database(server.url) as other:
        await privacy.forget(Pipeline(other), server.ann.id, int(server.env.now().timestamp()))
    await server.wait(minutes=1)
    assert "The GM runs Brak from now on" in server.posts()[-1]


async def test_a_reply_drafted_for_a_failed_commit_is_not_sent(server, monkeypatch):
    await server.dance()
    fail_once(monkeypatch, Database, "_commit", Unavailable("disk I/O error"))
    assert "Nothing changed" in await server.ann.attempt("item add", name="rope")
    await server.wait(minutes=2)
    assert not any("rope" in post for post in server.posts())
