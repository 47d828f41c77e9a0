"""Replies keep the right visibility when they come after a deferral."""

import asyncio
import time
from unittest.mock import patch

from tests.support.counted_game import STATS, Table, audited, is_success, laid
from tests.support.process_patches import (
    always_deferring,
    commits_in_doubt,
    never_deferring,
    slow_disk,
)
from tests.support.standin.process import BotProcess


async def test_deferring_changes_neither_who_sees_a_reply_nor_who_is_pinged(discord, sqlite_url):
    async with BotProcess(discord, sqlite_url, set_up=[always_deferring, commits_in_doubt]) as bot:
        table = await Table(discord).lay()
        gm, ann, public = table.gm, table.ann, table.channel.messages

        sheet = await table.send(ann, "character show")
        assert (sheet.deferred, sheet.ephemeral, "Brak" in sheet.text) == (True, True, True)

        refusal = table.send(ann, "damage", target="Mira", amount="5")
        [reason] = await discord.until(lambda: refusal.follow_ups)
        assert (reason.ephemeral, "GM" in reason.text) == (True, True)
        assert public[-1].text == "Nothing changed."

        started = table.send(gm, "encounter start")
        [call] = await discord.until(lambda: started.follow_ups)
        assert ann.id in call.pings
        shown = list(public)
        await table.send(gm, "encounter add", name="Lurker", stats=STATS, hidden=True)
        secret = await table.send(gm, "damage", target="Lurker", amount="1")
        assert (secret.deferred, secret.ephemeral, "Lurker" in secret.text) == (True, True, True)
        assert public == shown
        secret = await table.send(gm, "damage", target="Lurker", amount="1", say="A thud")
        await discord.until(lambda: len(public) > len(shown))
        assert (public[-1].text, secret.ephemeral, secret.follow_ups) == ("> A thud", True, [])

        await table.do(ann, "encounter join")
        begun = table.send(gm, "encounter begin")
        await discord.until(lambda: len(begun.follow_ups) > 1)
        ping, aside = begun.follow_ups
        assert (ping.ephemeral, aside.ephemeral, "Lurker" in aside.text) == (False, True, True)
        assert ping.pings in ({ann.id}, {gm.id})
        assert not begun.original.pings

        (bot.directory / "doubt").touch()
        doubtful = table.send(ann, "say", text="Hello?")
        [doubt] = await discord.until(lambda: doubtful.follow_ups)
        assert (doubt.ephemeral, "may or may not" in doubt.text) == (True, True)
        assert "Nothing changed" not in doubtful.text


async def test_a_burst_on_a_slow_disk_all_counts(discord, database_url):
    async with BotProcess(discord, database_url, set_up=[slow_disk]) as bot:
        tables = await laid(discord, 5)
        gifts = [table.give() for _ in range(20) for table in tables]
        typing = discord.autocomplete(tables[0].ann, tables[0].channel, "item give", to="M")
        await asyncio.gather(*(each.wait() for each in (*gifts, typing)))
        assert await bot.terminate() == 0
    assert list(typing.choices) == ["Mira"]
    assert all(map(is_success, gifts))
    assert set(await audited(database_url, *tables)) == set(gifts)
    assert not discord.calls_to("send_message")


async def test_a_command_that_discord_shows_as_failed_is_not_applied(discord, database_url):
    def give_late(seconds):
        """Have the bot receive a command that was made this long ago."""
        with patch("time.time_ns", return_value=time.time_ns() - int(seconds * 1e9)):
            return table.give()

    async with BotProcess(discord, database_url, set_up=[never_deferring]) as bot:
        table = await Table(discord).lay()
        old = await give_late(2.1)

        discord.fail("callback", 404, code=10062, times=2)
        failed = give_late(2.1)
        await discord.until(lambda: len(failed.calls) == 2)

        discord.fail("callback", 400, code=50000)
        undeferred = await give_late(2.1)

        discord.fail("callback", 400, code=50000, after_effect=True)
        in_doubt = await give_late(2.1)
        await discord.until(lambda: in_doubt.follow_ups)
        assert await bot.terminate() == 0
    assert (old.deferred, is_success(old), failed.acknowledged) == (True, True, False)
    for each in (undeferred, in_doubt):
        assert "could not answer in time, and nothing changed" in each.text
    assert await audited(database_url, table) == [old]
