"""What a test can change about the world of the real process. Each runs there, before the bot."""

import asyncio
import os
import signal
from datetime import timedelta
from pathlib import Path

import discord
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.scheduler import loop
from turnkeeper.ui.transport import deferral, respond

SLOW_COMMIT_SECONDS = 0.025


def slow_commit(commit=AsyncConnection.commit):
    """A commit that keeps its locks for as long as one on a slow disk would."""

    async def slowly(connection):
        await asyncio.sleep(SLOW_COMMIT_SECONDS)
        await commit(connection)

    return slowly


def slow_disk():
    AsyncConnection.commit = slow_commit()


def commits_in_doubt():
    """While the bot's folder holds a file called doubt, a commit works and then seems to fail."""
    commit = AsyncConnection.commit

    async def lose_the_answer(connection):
        await commit(connection)
        if doubting():
            raise ConnectionResetError

    doubting, AsyncConnection.commit = Path("doubt").exists, lose_the_answer


def fast_scheduler():
    loop.TICK = 0.05


def always_deferring():
    deferral.seconds_before_deferring = lambda interaction: 0


def never_deferring():
    deferral.seconds_before_deferring = lambda interaction: 60


def movable_clock():
    """Run ahead by the seconds in the file that CLOCK_FILE names."""
    utcnow, file = discord.utils.utcnow, Path(os.environ["CLOCK_FILE"])
    discord.utils.utcnow = lambda: utcnow() + timedelta(seconds=int(file.read_text()))


def killed_before_last_words():
    """Die between saving a command that says "last words" and answering it."""
    send = respond._Exchange.send

    async def send_or_die(exchange, outcome):
        if "last words" in str(exchange._interaction.data):
            os.kill(os.getpid(), signal.SIGKILL)
        return await send(exchange, outcome)

    respond._Exchange.send = send_or_die
