"""Send the real process 500 commands at once over 100 channels, while each commit takes 25 ms.

    python -m benchmarks.burst [--database-url EMPTY_DATABASE]

Discord's stand-in runs on the same machine, so its own work counts against the three seconds, and
a real network's delay does not. The exit status is 1 if any command is late, fails or is lost.
"""

import argparse
import asyncio
import statistics
import sys
import tempfile

from tests.support.counted_game import audited, is_success, laid
from tests.support.process_patches import slow_disk
from tests.support.standin.answers import ACKNOWLEDGE_SECONDS, Answer
from tests.support.standin.process import BotProcess
from tests.support.standin.server import StandIn

CHANNELS, COMMANDS_IN_EACH = 100, 5
PATIENCE_SECONDS = 120


async def measure(url: str) -> bool:
    async with StandIn() as discord:
        async with BotProcess(discord, url) as bot:
            tables = await laid(discord, CHANNELS)
            await bot.terminate()
        async with BotProcess(discord, url, set_up=[slow_disk]) as bot:
            commands = [table.give() for _ in range(COMMANDS_IN_EACH) for table in tables]
            typing = [discord.autocomplete(t.ann, t.channel, "item give", to="M") for t in tables]
            waits = (each.wait(PATIENCE_SECONDS) for each in (*commands, *typing))
            await asyncio.gather(*waits, return_exceptions=True)
            await bot.terminate()
    saved = await audited(url, *tables)
    done = sum(map(is_success, commands))
    in_time = [report("Commands", commands), report("Autocompletes sent just after", typing)]
    print(f"Deferred {sum(each.deferred for each in commands)}, done {done}, saved {len(saved)}")
    print(f"The last was done after {max(each.seconds_to_finish or 0 for each in commands):.1f} s")
    return all(in_time) and done == len(saved) == len(commands)


def report(kind: str, answers: list[Answer]) -> bool:
    """Print how soon these were acknowledged, and return whether all were."""
    seconds = [each.seconds_to_acknowledge for each in answers if each.acknowledged] or [0]
    count = sum(each.acknowledged for each in answers)
    print(
        f"{kind}: {count} of {len(answers)} acknowledged within {ACKNOWLEDGE_SECONDS} s; "
        f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s"
    )
    return count == len(answers)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--database-url", help="by default, a temporary SQLite file")
    url = parser.parse_args().database_url
    with tempfile.TemporaryDirectory() as folder:
        return 0 if asyncio.run(measure(url or f"sqlite:///{folder}/turnkeeper.db")) else 1


if __name__ == "__main__":
    sys.exit(main())
