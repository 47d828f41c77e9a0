"""Killing the bot at random moments of a busy game, for the tests and the benchmark alike."""

import asyncio
import random
from dataclasses import dataclass

from tests.support.auto_game import AutoTable
from tests.support.counted_game import audited, laid
from tests.support.paused_game import PausedTable, ShieldedTable
from tests.support.process_patches import fast_scheduler
from tests.support.standin.process import BotProcess
from turnkeeper.store.admin.check import damage, examine
from turnkeeper.store.connection.database import Database

TABLES = 4
LONGEST_LIFE = 0.4


@dataclass
class Toll:
    sent: int
    saved: int
    saved_unanswered: int
    """Saved by a process that died before it answered, and so told by the next."""
    told_twice: int
    answers: int
    """The questions that were answered, at two further tables whose attacks pause."""
    turns: int
    """The turns taken at one more, whose monsters play themselves."""


async def crash_repeatedly(discord, url, kills, seed):
    """Fails if an action is lost, half applied, applied twice or never told."""
    chance = random.Random(seed)
    unlimited = {"COMMANDS_PER_MINUTE": 0}
    async with BotProcess(discord, url, environment=unlimited, set_up=[fast_scheduler]) as bot:
        tables = await laid(discord, TABLES)
        await asyncio.gather(*(table.begin_fight() for table in tables))
        paused = [await kind(discord).lay() for kind in (PausedTable, ShieldedTable)]
        auto = await AutoTable(discord).lay()
        for _ in range(kills):
            await _play_until_killed(bot, tables, paused, auto, chance.uniform(0, LONGEST_LIFE))
            # The bot goes first, so that it is the one to recover the database.
            await bot.start()
            await _check(url, tables)
            async with Database(url) as database:
                for table in (*paused, auto):
                    await table.audit(database)
        saved = await _check(url, tables)
        marks = {each.mark for each in saved}
        await discord.until(lambda: _told(tables).keys() == marks, patience=90)
        turns = await _played_out(url, auto)
        assert await bot.terminate() == 0
    assert "ERROR" not in bot.output, bot.output
    async with Database(url) as database:
        assert not (await examine(database)).problems
        answers = sum([await table.audit(database) for table in paused])
    return Toll(
        sent=sum(len(table.gifts) + len(table.turns) for table in tables),
        saved=len(saved),
        saved_unanswered=sum(each.mark not in each.text for each in saved),
        told_twice=sum(len(messages) > 1 for messages in _told(tables).values()),
        answers=answers,
        turns=turns,
    )


async def _played_out(url, auto):
    """Wait for the scheduler to play the monsters' turns that a kill cut off."""
    async with Database(url) as database, asyncio.timeout(90):
        while True:
            turns, up = await auto.audit(database)
            if up == "Ada":
                return turns
            await asyncio.sleep(0.1)


async def _play_until_killed(bot, tables, paused, auto, seconds):
    async def keep_playing(act):
        while True:
            await act()

    acts = [act for table in tables for act in (table.give, table.end_turn)]
    acts += [table.attack_or_answer for table in paused]
    acts.append(auto.pass_turn)
    async with asyncio.TaskGroup() as group:
        players = [group.create_task(keep_playing(act)) for act in acts]
        await asyncio.sleep(seconds)
        assert bot.running, bot.output
        await bot.kill()
        for player in players:
            player.cancel()


def _told(tables):
    return {mark: messages for table in tables for mark, messages in table.told().items()}


async def _check(url, tables):
    async with Database(url) as database, database.reading() as connection:
        assert not await damage(connection)
    return await audited(url, *tables)
