"""Time another table's commands while 50 people travel for a month, in the real process.

    python -m benchmarks.travel

The exit status is 1 if the slowest of them takes over a quarter as long as the journey does.
"""

import asyncio
import statistics
import sys
import tempfile

from tests.support.counted_game import Table
from tests.support.standin.answers import Answer
from tests.support.standin.process import BotProcess
from tests.support.standin.server import StandIn

PEOPLE, DAYS, JOURNEYS = 50, 30, 5
GOAL = 0.25
GEAR = "tent, rope, lantern, crowbar, 2 torches, 40 coins"


async def measure(url: str) -> bool:
    settings = {"COMMANDS_PER_MINUTE": 100_000}
    async with StandIn() as discord, BotProcess(discord, url, environment=settings) as bot:
        other = await Table(discord).lay()
        alone = [await _seconds(other.give()) for _ in range(100)]
        journeys, beside = [], []
        for _ in range(JOURNEYS):
            journey = await _set_out(Table(discord))
            while not journey.finished:
                beside.append(await _seconds(other.give()))
            if "They reach" not in journey.text:
                raise RuntimeError(f"The journey did not end: {journey.text}")
            journeys.append(await _seconds(journey))
        await bot.terminate()
    journey, usual = statistics.median(journeys), statistics.median(alone)
    print(f"A journey of {DAYS} days for {PEOPLE}: median {1000 * journey:.0f} ms")
    print(f"Another table alone: median {1000 * usual:.1f} ms")
    print(
        f"Beside the journeys, {len(beside)} commands: "
        f"median {statistics.median(beside) / usual:.1f}x that; "
        f"slowest {1000 * max(beside):.0f} ms, {max(beside) / journey:.2f}x a journey"
    )
    return max(beside) <= GOAL * journey


async def _set_out(table: Table) -> Answer:
    gm, everyone = table.gm, {"as": "party"}
    await table.send(gm, "campaign start", ruleset="dummies")
    stats = "weapon sword, armor light, shield wood"
    await table.send(gm, "party hire", name="Porter", stats=stats, count=PEOPLE)
    await table.send(gm, "item add", name=GEAR, **everyone)
    await table.send(gm, "item add", name=f"{DAYS} rations", weight=0, **everyone)
    await table.send(gm, "party show")
    return table.send(gm, "travel", days=DAYS, to="Barrow")


async def _seconds(answer: Answer) -> float:
    return (await answer).seconds_to_finish


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        return 0 if asyncio.run(measure(f"sqlite:///{folder}/turnkeeper.db")) else 1


if __name__ == "__main__":
    sys.exit(main())
