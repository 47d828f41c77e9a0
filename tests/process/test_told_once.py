"""A reply that a crash left without its receipt is not told again, and no other is passed over."""

import logging
import os
import signal
from pathlib import Path

import aiohttp
import pytest
from discord import Webhook
from sqlalchemy import select

from tests.support.counted_game import STATS, Table, until_all_is_told
from tests.support.process_patches import always_deferring, killed_before_last_words
from tests.support.standin.process import BotProcess
from turnkeeper.play.engine.outbox import Outbox
from turnkeeper.store.admin.backup import back_up
from turnkeeper.store.admin.copy import copy
from turnkeeper.store.connection.database import Database, Unavailable
from turnkeeper.store.tables import steps
from turnkeeper.ui import flow
from turnkeeper.ui.transport import respond


def is_doomed():
    """A test makes this file in the bot's folder when the moment has come."""
    return Path("die").exists()


def killed_before_the_receipt():
    mark_sent = Outbox.mark_sent

    async def mark_or_die(outbox, report, message_id):
        if "last words" in str(report.events):
            os.kill(os.getpid(), signal.SIGKILL)
        await mark_sent(outbox, report, message_id)

    Outbox.mark_sent = mark_or_die


def killed_before_the_ping():
    send = Webhook.send

    async def send_or_die(hook, **message):
        if is_doomed():
            os.kill(os.getpid(), signal.SIGKILL)
        return await send(hook, **message)

    Webhook.send = send_or_die


def killed_once_deferred():
    send = respond._Exchange.send

    async def send_or_die(exchange, response):
        if is_doomed():
            await exchange._deferral.start()
            os.kill(os.getpid(), signal.SIGKILL)
        return await send(exchange, response)

    respond._Exchange.send = send_or_die


def failing_after_the_commit():
    to_reply = flow._to_reply

    async def word_or_fail(interaction, report, *draft):
        if "last words" in str(report.events):
            raise Unavailable("locked")
        return await to_reply(interaction, report, *draft)

    flow._to_reply = word_or_fail


def quoting_addresses():
    async def time_out(exchange, response):
        token = exchange._interaction.token
        error = aiohttp.ConnectionTimeoutError(f"No answer from /interactions/1/{token}/callback")
        logging.getLogger("discord").warning("Failed", exc_info=error)
        raise error

    respond._Exchange.send = time_out


async def restart(discord, url):
    async with BotProcess(discord, url) as bot:
        await until_all_is_told(url)
        assert await bot.terminate() == 0
    assert "token-" not in bot.output


async def stored(url, column):
    async with Database(url) as database, database.reading() as connection:
        return list(await connection.scalars(select(column).where(column.is_not(None))))


async def crash_after_a_gift(discord, url, set_up):
    async with BotProcess(discord, url, set_up=set_up) as bot:
        table = await Table(discord).lay()
        gift = table.give("My last words")
        assert await bot.wait() == -signal.SIGKILL
    return table, gift


async def test_a_reply_without_a_receipt_is_found(discord, database_url):
    table, gift = await crash_after_a_gift(discord, database_url, [killed_before_the_receipt])
    await restart(discord, database_url)
    assert table.tellings(gift) == [gift.original]
    assert gift.original.id in await stored(database_url, steps.c.message_id)
    assert not await stored(database_url, steps.c.reply_token)


async def test_if_discord_will_not_say_it_is_told_again(discord, sqlite_url):
    table, gift = await crash_after_a_gift(discord, sqlite_url, [killed_before_the_receipt])
    discord.fail("get_reply", 401, code=50027, times=9)
    await restart(discord, sqlite_url)
    assert len(table.tellings(gift)) == 2


@pytest.mark.parametrize("pressed", [False, True])
async def test_a_deferral_is_not_taken_for_the_reply(discord, sqlite_url, pressed):
    async with BotProcess(discord, sqlite_url, set_up=[killed_once_deferred]) as bot:
        table = await Table(discord).lay()
        opened = await table.do(table.gm, "encounter start")
        await until_all_is_told(sqlite_url)
        (bot.directory / "die").touch()
        if pressed:
            joined = discord.click(table.ann, opened.original, "Join")
        else:
            joined = table.send(table.ann, "encounter join")
        assert await bot.wait() == -signal.SIGKILL
    await restart(discord, sqlite_url)
    assert joined.deferred
    assert "may not have arrived" in table.channel.messages[-1].text
    assert "Brak" in table.channel.messages[-1].text


async def test_a_refusal_is_not_taken_for_the_reply(discord, sqlite_url):
    set_up = [always_deferring, failing_after_the_commit]
    async with BotProcess(discord, sqlite_url, set_up=set_up) as bot:
        table = await Table(discord).lay()
        gift = table.give("My last words")
        await discord.until(lambda: gift.original and "Nothing changed" in gift.original.text)
        assert await bot.terminate() == 0
    await restart(discord, sqlite_url)
    assert len(table.tellings(gift)) == 1


async def test_a_ping_that_did_not_follow_its_reply_is_sent_alone(discord, sqlite_url):
    set_up = [always_deferring, killed_before_the_ping]
    async with BotProcess(discord, sqlite_url, set_up=set_up) as bot:
        table = await Table(discord).lay()
        await table.do(table.gm, "encounter start")
        await table.add(name="Goblin", stats=STATS)
        await until_all_is_told(sqlite_url)
        await table.do(table.ann, "encounter join")
        await until_all_is_told(sqlite_url)
        (bot.directory / "die").touch()
        begun = table.send(table.gm, "encounter begin")
        assert await bot.wait() == -signal.SIGKILL
    await restart(discord, sqlite_url)
    reply, ping = table.channel.messages[-2:]
    assert (reply, bool(ping.pings), ping.embeds) == (begun.original, True, [])


async def test_no_backup_or_copy_holds_a_token(discord, sqlite_url, tmp_path):
    _, gift = await crash_after_a_gift(discord, sqlite_url, [killed_before_last_words])
    assert gift.token in await stored(sqlite_url, steps.c.reply_token)
    backup, copied = tmp_path / "backup.db", tmp_path / "copy.db"
    async with Database(sqlite_url) as source, Database(f"sqlite:///{copied}") as destination:
        await back_up(source.file, backup)
        await copy(source, destination)
    for file in (backup, copied):
        assert b"last words" in file.read_bytes()
        assert b"token-" not in file.read_bytes()


async def test_an_address_is_logged_without_its_token(discord, sqlite_url):
    async with BotProcess(discord, sqlite_url, set_up=[quoting_addresses]) as bot:
        asked = discord.slash(discord.user("ann"), discord.channel(), "roll", dice="d6")
        await discord.until(lambda: "was not delivered" in bot.output)
    assert "/interactions/1/" in bot.output
    assert asked.token not in bot.output
