"""Have quiet tables play on beside each heavy job, in the real process.

    python -m benchmarks.heavy [--database-url EMPTY_DATABASE] [--usual-only] [JOB ...]

Each job runs at its usual size, and at ten times that or else the most that the bot takes. The exit
status is 1 if a quiet table's command fails or takes over 1.5 s, or an export takes over 100 MB.
"""

import argparse
import asyncio
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable
from pathlib import Path

from benchmarks.heavy_jobs import JOBS, Job, Venue
from tests.support.counted_game import Table, is_success, laid
from tests.support.standin.answers import Answer
from tests.support.standin.process import BotProcess
from tests.support.standin.server import StandIn

QUIET_TABLES, PAUSE_SECONDS = 4, 0.1
GOAL_SECONDS, GOAL_EXPORT_MB = 1.5, 100


async def play_beside(tables: list[Table], job: Awaitable[object]) -> list[Answer]:
    async def play(table: Table) -> None:
        while not running.done():
            played.append(table.give())
            await asyncio.gather(played[-1].wait(), return_exceptions=True)
            await asyncio.sleep(PAUSE_SECONDS)

    played: list[Answer] = []
    running = asyncio.ensure_future(job)
    await asyncio.gather(running, *map(play, tables))
    return played


def megabytes(bot: BotProcess, field: str) -> float:
    status = Path(f"/proc/{bot.pid}/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) / 1000


async def measure(venue: Venue, quiet: list[Table], job: Job, scale: int) -> bool:
    settings = {"COMMANDS_PER_MINUTE": 0}
    bot = BotProcess(venue.discord, venue.url, environment=settings)
    async with bot:
        title, start = await job(venue, scale)
        await bot.terminate()
    async with bot:  # A new process, whose memory the preparation has not grown.
        alone = await play_beside(quiet, asyncio.sleep(1))
        idle, started = megabytes(bot, "VmRSS"), time.perf_counter()
        beside = await play_beside(quiet, start())
        took, grown = time.perf_counter() - started, megabytes(bot, "VmHWM") - idle
        await bot.terminate()
    seconds = [each.seconds_to_finish or each.age for each in beside]
    usual = statistics.median(each.seconds_to_finish for each in alone)
    failed = sum(not is_success(each) for each in beside)
    print(
        f"{title:52} {took:6.1f} s {grown:+5.0f} MB | {len(beside):5} commands beside it: "
        f"median {statistics.median(seconds) / usual:4.1f}x alone, "
        f"slowest {max(seconds):.2f} s, {failed} failed",
        flush=True,
    )
    is_small = job is not JOBS["export"] or grown <= GOAL_EXPORT_MB
    return not failed and max(seconds) <= GOAL_SECONDS and is_small


async def measure_all(url: str, names: list[str], scales: list[int]) -> bool:
    async with StandIn() as discord:
        async with BotProcess(discord, url) as bot:
            quiet = await laid(discord, QUIET_TABLES, [discord.guild("quiet")])
            await bot.terminate()
        venue = Venue(discord, url)
        return all([await measure(venue, quiet, JOBS[n], each) for n in names for each in scales])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("jobs", nargs="*", help=f"by default, all of: {', '.join(JOBS)}")
    parser.add_argument("--database-url", help="by default, a temporary SQLite file")
    parser.add_argument("--usual-only", action="store_true", help="leave out the larger size")
    given = parser.parse_args()
    if unknown := set(given.jobs) - set(JOBS):
        parser.error(f"there is no job {unknown.pop()}")
    with tempfile.TemporaryDirectory() as folder:
        url = given.database_url or f"sqlite:///{folder}/turnkeeper.db"
        measuring = measure_all(url, given.jobs or list(JOBS), [1] if given.usual_only else [1, 10])
        return 0 if asyncio.run(measuring) else 1


if __name__ == "__main__":
    sys.exit(main())
