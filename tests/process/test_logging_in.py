"""Registering commands and counting logins, against the stand-in but without a child process."""

import asyncio
import copy
import math
from contextlib import suppress

import discord as library
import pytest

from turnkeeper import command_sync
from turnkeeper.client import Turnkeeper
from turnkeeper.operations import serving
from turnkeeper.store.shards import Shards
from turnkeeper_rules.refusal import Refused


@pytest.fixture
def new_bot(discord, sqlite_url, monkeypatch):
    monkeypatch.setattr(library.http.Route, "BASE", discord.api_url)

    async def never_connect(_bot):
        pytest.fail("The bot went on to connect.")

    monkeypatch.setattr(Turnkeeper, "connect", never_connect)
    return lambda **options: Turnkeeper(sqlite_url, counts_logins=True, **options)


@pytest.fixture
async def bot(discord, new_bot):
    async with new_bot() as bot:
        await bot.login(discord.token)
        yield bot


def nodes(parents):
    for each in parents:
        yield each
        yield from nodes(each.get("options", ()))


def having(key, commands):
    return next(each for each in nodes(commands) if key in each)


def with_several_options(commands):
    return next(each for each in commands if len(each.get("options", ())) > 1)


CHANGES = {
    "a command is missing": lambda had: had.pop(),
    "a command is left over": lambda had: had.append(had[0] | {"name": "retired"}),
    "a description": lambda had: having("required", had).update(description="Old."),
    "an option is optional": lambda had: having("required", had).pop("required"),
    "no autocomplete": lambda had: having("autocomplete", had).pop("autocomplete"),
    "a choice": lambda had: having("choices", had)["choices"][0].update(value="old"),
    "a limit of 0": lambda had: having("autocomplete", had).update(min_value=0),
    "the order of options": lambda had: with_several_options(had)["options"].reverse(),
    "channel types": lambda had: having("channel_types", had)["channel_types"].pop(),
    "contexts": lambda had: had[0].update(contexts=[2]),
    "installs": lambda had: had[0].update(integration_types=[1]),
    "for administrators only": lambda had: had[0].update(default_member_permissions="0"),
}


async def test_commands_are_sent_only_when_discord_has_others(discord, bot):
    async def is_sent():
        before = len(discord.calls_to("register_commands"))
        await command_sync.sync(bot)
        return len(discord.calls_to("register_commands")) > before

    assert not await is_sent()
    discord.world.commands[None].reverse()
    having("channel_types", discord.commands())["channel_types"].reverse()
    having("required", discord.commands())["a_field_of_next_year"] = 1
    assert not await is_sent()

    current = discord.commands()
    for name, change in CHANGES.items():
        discord.world.commands[None] = copy.deepcopy(current)
        change(discord.world.commands[None])
        assert await is_sent(), name


async def test_every_field_that_is_sent_is_compared(discord, bot):
    [call] = discord.calls_to("register_commands")
    sent = {key for each in nodes(call.body) for key in each}
    assert sent - command_sync.FIELDS == {"dm_permission"}


@pytest.mark.parametrize(
    ("route", "status", "how", "raised", "words"),
    [
        ("register_commands", 400, {"code": 50035}, Refused, "invalid"),
        ("register_commands", 400, {"code": 30032}, Refused, "30032"),
        ("register_commands", 429, {"retry_after": 80_000}, Refused, "200 new commands a day"),
        ("register_commands", 403, {"code": 50001}, Refused, "applications.commands"),
        ("get_commands", 403, {"code": 50001}, Refused, "applications.commands"),
        ("register_commands", 503, {}, ConnectionError, "cannot be reached"),
        ("get_gateway", 503, {}, ConnectionError, "cannot be reached: 503"),
    ],
)
async def test_a_failed_start_names_its_cause(discord, new_bot, route, status, how, raised, words):
    discord.fail(route, status, times=math.inf, **how)
    with pytest.raises(raised, match=words):
        await asyncio.wait_for(serving._serve(new_bot(), discord.token), 30)


@pytest.mark.parametrize(
    ("left", "shards", "waits"),
    [(101, 1, False), (100, 1, True), (103, 4, True), (1000, 950, False)],
)
async def test_a_start_leaves_logins_for_reconnecting(
    discord, new_bot, caplog, left, shards, waits
):
    discord.world.logins_left = left
    async with new_bot(shards=Shards(shards, tuple(range(shards)))) as bot:
        waiting = asyncio.create_task(bot.login(discord.token))
        await discord.until(lambda: waiting.done() or "Waiting 1,440 minutes" in caplog.text)
        assert bot.scheduler._loop.is_running() != waits
        assert waiting.cancel() == waits
        with suppress(asyncio.CancelledError):
            await waiting


async def test_more_shards_than_logins_are_refused(discord, new_bot):
    async with new_bot(shards=Shards(1000, tuple(range(1000)))) as bot:
        with pytest.raises(Refused, match="Lower SHARD_COUNT"):
            await bot.login(discord.token)
