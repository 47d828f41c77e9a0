"""Importing and deleting a long log, which takes many transactions and may be cut short."""

import asyncio
import gzip
import json

import pytest
from sqlalchemy import func, select

from turnkeeper.play.campaign import campaigns, erasing
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.files import json_files
from turnkeeper.play.files.campaigns import checking, imported_log, importing
from turnkeeper.store import tables
from turnkeeper.store.connection.database import Unavailable
from turnkeeper.store.queries import steps, unfinished
from turnkeeper_rules.refusal import Refused


@pytest.fixture
async def exported(server, monkeypatch):
    """An export, each of whose steps is a batch. The server's channel has no campaign."""
    monkeypatch.setattr(imported_log, "_BATCH_CHARACTERS", 0)
    monkeypatch.setattr(unfinished, "_BATCH", 2)
    await server.dance()
    await server.fight()
    data = await server.export()
    server.channel = server.guild.create_text_channel("new")
    return data


async def counts(server):
    async with server.env.bot.database.reading() as connection:
        return {
            table.name: await connection.scalar(select(func.count()).select_from(table))
            for table in tables.metadata.sorted_tables
        }


def manager(server):
    where = {"guild_id": server.guild.id, "channel_id": server.channel.id}
    return Caller(user_id=server.gm.id, manages_server=True, now=0, **where)


def on_third_batch(monkeypatch, action):
    append, calls = steps.append_imported, []

    async def counted(*arguments):
        calls.append(await append(*arguments))
        if len(calls) == 3:
            action()

    monkeypatch.setattr(steps, "append_imported", counted)


def start_import(server, data):
    pipeline = server.env.bot.services.pipeline
    checked = checking.read(data)
    return asyncio.create_task(importing.create_campaign(pipeline, manager(server), checked))


async def test_a_half_done_import_is_invisible_and_gone_after_a_restart(
    server, exported, monkeypatch
):
    before, pipeline = await counts(server), server.env.bot.services.pipeline
    on_third_batch(monkeypatch, lambda: importer.cancel())
    await asyncio.wait([importer := start_import(server, exported)])
    await pipeline.writer.until_idle()

    assert (await counts(server))["steps"] == before["steps"] + 3
    await server.gm.refused("log", "no campaign")
    assert len(await campaigns.linkable(pipeline, manager(server))) == 1

    await server.restart()
    await server.wait(minutes=1)
    assert await counts(server) == before


async def test_an_import_that_loses_its_channel_leaves_nothing(server, exported, monkeypatch):
    pipeline, rivals = server.env.bot.services.pipeline, []
    rival = campaigns.start(pipeline, manager(server), "dance", None)
    on_third_batch(monkeypatch, lambda: rivals.append(asyncio.create_task(rival)))
    before = await counts(server)

    with pytest.raises(Refused, match="already has a campaign"):
        await start_import(server, exported)

    after = await counts(server)
    assert (after["campaigns"], after["steps"]) == (2, before["steps"] + 1)


async def test_a_deletion_that_is_interrupted_is_finished_later(server, exported, monkeypatch):
    before = await counts(server)
    await server.gm("campaign import", file=("campaign.json", exported))
    await server.gm("encounter resume")
    finish = erasing.finish

    async def fail(*_):
        monkeypatch.setattr(erasing, "finish", finish)
        raise Unavailable("database is locked")

    monkeypatch.setattr(erasing, "finish", fail)
    assert "has been deleted" in await server.gm.click(await server.gm("campaign delete"), "Delete")
    await server.gm.refused("log", "no campaign")
    assert (await counts(server))["campaigns"] == 2

    await server.wait(minutes=1)
    assert await counts(server) == before


async def test_a_step_of_over_2_mib_is_exported_and_imported_as_a_stream(server, monkeypatch):
    monkeypatch.setattr(json_files, "_LONGEST_HELD", 1000)
    await server.dance()

    def ramble(context):
        for number in range(1000):
            context.announce(f"{number} {'ëa ' * 800}")

    await server.env.bot.services.pipeline.run(manager(server), ramble)
    data = await server.export()
    server.channel = server.guild.create_text_channel("new")

    await server.gm("campaign import", file=("campaign.json.gz", gzip.compress(data)))

    first, again = (json.loads(each)["log"][3]["events"] for each in (data, await server.export()))
    assert (len(first), len(data) > 3_000_000, again) == (1000, True, first)


async def test_an_export_that_could_not_be_imported_is_refused(server, monkeypatch):
    await server.dance()
    monkeypatch.setattr(checking, "MOST_CREATURES", 1)
    await server.gm.refused("campaign export", "this campaign has 2")
