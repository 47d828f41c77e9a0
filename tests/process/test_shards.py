"""Several bot processes that share one database."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from tests.support.counted_game import Table, audited, laid, until_all_is_told
from tests.support.process_patches import fast_scheduler, movable_clock
from tests.support.standin.process import BotProcess


@pytest.fixture
async def start_together(discord, database_url, tmp_path):
    """Start a process for each of these settings at one moment, so that they race to migrate."""
    clock = tmp_path / "clock"
    clock.write_text("0")

    async def start(*settings):
        set_up = [fast_scheduler, movable_clock]
        bots = [
            BotProcess(
                discord, database_url, environment=each | {"CLOCK_FILE": clock}, set_up=set_up
            )
            for each in settings
        ]
        return await asyncio.gather(*map(running.enter_async_context, bots))

    async with AsyncExitStack() as running:
        yield start


async def wait_on_ann(table):
    await table.do(table.gm, "campaign set", option="deadline", value="1h")
    await table.do(table.gm, "encounter start")
    await table.do(table.ann, "encounter join")
    await table.do(table.gm, "encounter begin")


async def test_each_shard_plays_and_reminds_its_own_servers_once(
    discord, database_url, start_together, tmp_path
):
    guilds = [discord.guild() for _ in range(2)]
    bots = await start_together(*({"SHARD_COUNT": 2, "SHARD_IDS": each} for each in range(2)))
    assert discord.gateway.connected_shards == [0, 1]
    assert len(discord.calls_to("register_commands")) == 1

    tables = await laid(discord, 4, guilds)
    gifts = await asyncio.gather(*(table.give().wait() for table in tables for _ in range(5)))
    assert await audited(database_url, *tables) == gifts

    await asyncio.gather(*map(wait_on_ann, tables))
    await until_all_is_told(database_url)
    (tmp_path / "later").write_text(str(50 * 60))
    (tmp_path / "later").replace(tmp_path / "clock")
    await discord.until(lambda: len(discord.calls_to("send_message")) >= len(tables))
    assert [await bot.terminate() for bot in bots] == [0, 0]
    reminded = [call.id("channel") for call in discord.calls_to("send_message")]
    assert sorted(reminded) == [table.channel.id for table in tables]
    assert all(table.channel.messages[-1].pings == {table.ann.id} for table in tables)
    assert not any("ERROR" in bot.output for bot in bots)


async def test_two_processes_given_the_same_shard_still_act_once(
    discord, database_url, start_together
):
    table = Table(discord)
    async with BotProcess(discord, database_url) as alone:
        await table.lay()
        await alone.terminate()
    await start_together({}, {})
    gifts = [table.give() for _ in range(20)]
    await discord.until(lambda: all(map(table.tellings, gifts)))
    assert await audited(database_url, table) == gifts
