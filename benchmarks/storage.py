"""Measure how much a SQLite file grows with each step of a fight of ten.

    python -m benchmarks.storage

Indexes and the unused parts of pages count. The exit status is 1 if the goal is missed.
"""

import asyncio
import sys
import tempfile
from pathlib import Path

from sqlalchemy import func, select

from benchmarks.rig import open_rig
from turnkeeper.store import tables
from turnkeeper.store.connection.database import Database

ATTACKS = (160, 2000)
"""After the first number, every step can still be undone."""
GOAL_BYTES = 1276


async def steps_and_bytes(database: Database) -> tuple[int, int]:
    async with database.reading() as connection:
        pages = (await connection.exec_driver_sql("PRAGMA page_count")).scalar_one()
        page_size = (await connection.exec_driver_sql("PRAGMA page_size")).scalar_one()
        steps = await connection.scalar(select(func.count()).select_from(tables.steps))
    return steps, pages * page_size


async def main(folder: Path) -> int:
    each_step = []
    for attacks in ATTACKS:
        async with open_rig(folder / f"{attacks}.db") as rig:
            fight = await rig.fight(10)
            steps_before, bytes_before = await steps_and_bytes(rig.bot.database)
            for _ in range(attacks):
                await fight.attack()
            steps, size = await steps_and_bytes(rig.bot.database)
        each_step.append((size - bytes_before) / (steps - steps_before))
        print(f"{steps - steps_before:5} steps: {each_step[-1]:.0f} bytes each")
    print(f"The goal for the longer run is {GOAL_BYTES}.")
    return int(each_step[-1] > GOAL_BYTES)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(asyncio.run(main(Path(name))))
