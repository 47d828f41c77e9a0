"""Starting and stopping `turnkeeper run`: its output and its exit codes."""

import asyncio
import socket
import sqlite3
from contextlib import closing

import pytest

from tests.support.counted_game import Table, audited, is_success
from tests.support.process_patches import slow_disk
from tests.support.standin.process import BotProcess
from tests.support.standin.world import BOT
from turnkeeper.client import PERMISSIONS
from turnkeeper.store.admin.migrate import migrate
from turnkeeper.store.connection.database import Database


async def failure(discord, url, **environment):
    """The exit code and the one line of a start that must fail."""
    bot = await BotProcess(discord, url, environment=environment).spawn()
    code = await bot.wait()
    [line] = bot.output.splitlines()
    return code, line


@pytest.fixture
def deaf_port():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.no_shortcuts
async def test_it_logs_in_plays_and_finishes_its_work_on_sigterm(discord, database_url):
    async with BotProcess(discord, database_url, set_up=[slow_disk]) as bot:
        assert f"client_id={BOT.id}" in bot.output
        assert f"permissions={PERMISSIONS.value}" in bot.output
        assert {"attack", "encounter", "help"} <= {each["name"] for each in discord.commands()}
        table = await Table(discord).lay()
        gifts = [table.give() for _ in range(20)]
        await gifts[0]
        assert await bot.terminate() == 0

    assert all(each.finished for each in gifts)
    assert await audited(database_url, table) == list(filter(is_success, gifts))
    assert all(is_success(each) or "restarting" in each.text for each in gifts)
    assert not discord.calls_to("unknown")
    assert discord.token not in bot.output
    assert not any(word in bot.output for word in ("WARNING", "ERROR", "Traceback")), bot.output


async def test_sigterm_while_discord_keeps_it_waiting_is_a_clean_stop(discord, sqlite_url):
    discord.fail("register_commands", 429, retry_after=600)
    bot = await BotProcess(discord, sqlite_url).spawn()
    await discord.until(lambda: discord.calls_to("register_commands"))
    assert await bot.terminate() == 0
    assert "Traceback" not in bot.output


@pytest.mark.no_shortcuts
async def test_sigterm_while_the_database_is_being_opened_is_a_clean_stop(discord, tmp_path):
    file = tmp_path / "new.db"
    bot = await BotProcess(discord, f"sqlite:///{file}").spawn()
    await discord.until(file.exists)
    assert await bot.terminate() == 0
    assert "Traceback" not in bot.output
    async with Database(f"sqlite:///{file}") as database:
        await migrate(database)


async def test_a_rejected_token_is_explained_and_not_shown(discord, sqlite_url):
    code, line = await failure(discord, sqlite_url, DISCORD_TOKEN="not-the-token")
    assert code == 78
    assert line.startswith("Discord rejected DISCORD_TOKEN.")
    assert "not-the-token" not in line


async def test_an_unreachable_discord_is_explained(discord, sqlite_url, deaf_port):
    discord.world.url = f"http://127.0.0.1:{deaf_port}"
    code, line = await failure(discord, sqlite_url)
    assert code == 69
    assert line.startswith("Discord cannot be reached")


async def test_commands_that_discord_refuses_are_not_blamed_on_the_network(discord, sqlite_url):
    discord.world.creations_left = 0
    code, line = await failure(discord, sqlite_url)
    assert (code, "200 new commands a day" in line, "network" in line) == (78, True, False)


async def test_it_waits_rather_than_use_the_last_logins(discord, sqlite_url):
    discord.world.logins_left, discord.world.logins_reset_ms = 1, 0
    bot = await BotProcess(discord, sqlite_url).spawn()
    try:
        await discord.until(lambda: "1 of its 1,000 logins" in bot.output or not bot.running)
        assert discord.gateway.identifies == 0
        discord.world.logins_left = 1000
        await discord.until(lambda: discord.gateway.identifies)
    finally:
        await bot.kill()


async def test_a_bad_database_is_explained_before_discord_is_contacted(
    discord, tmp_path, deaf_port
):
    for name in ("newer.db", "damaged.db"):
        async with Database(f"sqlite:///{tmp_path / name}") as database:
            await migrate(database)
    with closing(sqlite3.connect(tmp_path / "newer.db", isolation_level=None)) as newer:
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
    whole = (tmp_path / "damaged.db").read_bytes()
    (tmp_path / "damaged.db").write_bytes(whole[:-8192] + b"\xff" * 8192)

    expected = {
        f"sqlite:///{tmp_path}/missing/turnkeeper.db": "Check that its folder exists",
        f"sqlite:///{tmp_path}/newer.db": "from a newer version",
        f"sqlite:///{tmp_path}/damaged.db": "is damaged",
        f"postgresql://bot:hunter2@127.0.0.1:{deaf_port}/games": "the server is running",
    }
    failures = await asyncio.gather(*(failure(discord, url) for url in expected))
    for (code, line), words in zip(failures, expected.values(), strict=True):
        assert (code, words in line, "hunter2" in line) == (78, True, False), line
    assert not discord.calls
