"""Kill the real process at random moments of a busy game, and see what is lost.

    python -m benchmarks.crashes [--kills 200] [--seed 0] [--database-url EMPTY_DATABASE]

After every kill the database must pass its integrity check, hold every answered action, and equal
its saved actions applied once each. By the end every saved action must have been announced.
Anything else fails an assertion. A kill is not a power cut: the system's cache survives.

An action is told twice if two messages that the channel shows tell of it. The stand-in drops a
message whose enforced nonce it saw in the last two minutes, and gives out an interaction's first
reply to its token for 15. The exit status is 1 if 1% of the saved actions are told twice.
"""

import argparse
import asyncio
import sys
import tempfile

from tests.support.crashes import TABLES, crash_repeatedly
from tests.support.standin.server import StandIn

GOAL_TOLD_TWICE = 0.01


async def measure(url: str, kills: int, seed: int) -> bool:
    async with StandIn() as discord:
        toll = await crash_repeatedly(discord, url, kills, seed)
    print(f"{kills} kills, {TABLES} tables, {toll.sent:,} commands sent, {toll.saved:,} saved")
    print("None was lost, half applied, applied twice or left untold.")
    print(f"Saved but not answered, and told at the next start: {toll.saved_unanswered:,}")
    share = toll.told_twice / toll.saved
    print(f"Told twice: {toll.told_twice:,}, or {share:.2%} (goal under {GOAL_TOLD_TWICE:.0%})")
    print(f"Questions answered at two further tables, with no die rolled again: {toll.answers:,}")
    print(f"Turns where monsters play themselves, with none skipped or repeated: {toll.turns:,}")
    return share < GOAL_TOLD_TWICE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--database-url", help="by default, a temporary SQLite file")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        url = given.database_url or f"sqlite:///{folder}/turnkeeper.db"
        return 0 if asyncio.run(measure(url, given.kills, given.seed)) else 1


if __name__ == "__main__":
    sys.exit(main())
