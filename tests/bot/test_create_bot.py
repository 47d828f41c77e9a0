"""A program that embeds the bot keeps its own process-wide settings."""

import subprocess
import sys

HOST = """
import asyncio, gc, logging, signal, sys
import turnkeeper
from turnkeeper import command_sync

def state():
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    collector = gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()
    logs = logging.root.level, list(logging.root.handlers)
    return sys.getswitchinterval(), handlers, collector, logs

async def no_commands(bot):
    return {}

async def main():
    before = state()
    async with turnkeeper.create_bot(sys.argv[1]) as bot:
        await bot.setup_hook()
        assert state() == before, (state(), before)

command_sync.sync = no_commands  # It is the only part of the start that needs Discord.
asyncio.run(main())
"""


def test_starting_the_bot_leaves_the_interpreter_as_it_was(sqlite_url):
    host = subprocess.run([sys.executable, "-c", HOST, sqlite_url], capture_output=True, text=True)
    assert host.returncode == 0, host.stderr
