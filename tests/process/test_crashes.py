"""Recovery after `kill -9`, which gives the bot no chance to clean up."""

import signal

from tests.support.counted_game import Table, audited
from tests.support.crashes import crash_repeatedly
from tests.support.process_patches import killed_before_last_words
from tests.support.standin.process import BotProcess


async def test_five_kills_of_a_busy_game_lose_nothing(discord, database_url):
    toll = await crash_repeatedly(discord, database_url, kills=5, seed=1)
    assert 0 < toll.saved < toll.sent


async def test_an_action_saved_just_before_a_kill_is_told_at_the_next_start(discord, database_url):
    async with BotProcess(discord, database_url, set_up=[killed_before_last_words]) as bot:
        table = await Table(discord).lay()
        gift = table.give("My last words")
        assert await bot.wait() == -signal.SIGKILL
        assert not table.tellings(gift)

        await bot.start()
        await discord.until(lambda: table.tellings(gift))
        assert await bot.terminate() == 0
    assert len(table.tellings(gift)) == 1
    assert await audited(database_url, table) == [gift]
