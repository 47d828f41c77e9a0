"""Time `/attack` against a bare transaction, and as the database grows.

    python -m benchmarks.commands

All the cases take turns within one run, and their medians are compared. The exit status is 1 if a
goal is missed.
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from sqlalchemy import Column, Integer, MetaData, Table, Text, select

from benchmarks import effects
from benchmarks.rig import Fight, Rig, open_rig
from turnkeeper.store import tables
from turnkeeper.store.connection.database import Database
from turnkeeper.store.queries import schedule
from turnkeeper.store.shards import Shards

ROUNDS = 1000
HISTORY = 100_000
OTHER_CAMPAIGNS = 10_000

GOALS = (
    ("fight of 10", "bare transaction", 1.5),
    ("d20 fighter, fight of 10", "bare transaction", 1.5),
    ("with 100,000 steps", "fight of 10", 1.2),
    ("with 10,000 campaigns", "fight of 10", 1.2),
    ("fight of 100", "fight of 10", 1.3),
    ("timers, 10,000 fights", "timers, 10 fights", 1.2),
)

bare = MetaData()
counter = Table("counter", bare, Column("id", Integer, primary_key=True), Column("count", Integer))
entries = Table("entries", bare, Column("id", Integer, primary_key=True), Column("text", Text))


async def bare_transaction(database: Database) -> float:
    """Read a row, update it and insert one, through SQLAlchemy Core with the same settings."""
    started = time.perf_counter()
    async with database.writing() as connection:
        count = await connection.scalar(select(counter.c.count).where(counter.c.id == 1))
        await connection.execute(counter.update().where(counter.c.id == 1).values(count=count + 1))
        await connection.execute(entries.insert().values(text="attack"))
    return time.perf_counter() - started


async def check_timers(database: Database) -> float:
    """Time all the queries that the scheduler makes when nothing is due."""
    shards, now, started = Shards(), int(time.time()), time.perf_counter()
    async with database.reading() as connection:
        due = await schedule.due_encounters(connection, shards, now)
        due += await schedule.due_notices(connection, shards, now)
        await schedule.next_due(connection, shards)
    assert not due
    return time.perf_counter() - started


async def add_history(rig: Rig, fight: Fight) -> None:
    """Copies of a real attack's step, in the fight's own channel."""
    await fight.attack()
    async with rig.bot.database.writing() as connection:
        newest = select(tables.steps).order_by(tables.steps.c.id.desc()).limit(1)
        step = dict((await connection.execute(newest)).mappings().one())
        del step["id"]
        step |= {"interaction_id": None}
        await connection.execute(tables.steps.insert(), [step] * HISTORY)


async def add_campaigns(rig: Rig, count: int) -> None:
    """Copies of the one real campaign, each with its own fight of ten and a deadline far off."""
    async with rig.bot.database.writing() as connection:
        for table in tables.metadata.sorted_tables:
            if "document" in table.c:
                rows = (await connection.execute(select(table))).mappings().all()
                copies = [_copy(dict(row), number) for number in range(count) for row in rows]
                if copies:
                    await connection.execute(table.insert(), copies)


def _copy(row: dict[str, object], number: int) -> dict[str, object]:
    ids = {
        key: f"{row[key]}-{number}" for key in ("id", "campaign_id", "encounter_id") if key in row
    }
    moved = {"channel_id": number + 1, "wake_at": 2**40 + number}
    return row | ids | {key: value for key, value in moved.items() if key in row}


async def cases(stack: AsyncExitStack) -> dict[str, Callable[[], Awaitable[float]]]:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    empty, old, crowded, few = [
        await stack.enter_async_context(open_rig(folder / f"{number}.db")) for number in range(4)
    ]
    fights = [await rig.fight(10) for rig in (empty, old, crowded, few)]
    async with empty.bot.database.writing() as connection:
        await connection.run_sync(bare.create_all)
        await connection.execute(counter.insert().values(id=1, count=0))
    await add_history(old, fights[1])
    await add_campaigns(crowded, OTHER_CAMPAIGNS)
    await add_campaigns(few, 10)
    d20 = effects.Fight(empty, hero="fighter 3, starting gear")
    return {
        "bare transaction": partial(bare_transaction, empty.bot.database),
        "fight of 10": fights[0].attack,
        "d20 fighter, fight of 10": (await d20.set_up(0, on_map=False)).attack,
        "with 100,000 steps": fights[1].attack,
        "with 10,000 campaigns": fights[2].attack,
        "fight of 100": (await empty.fight(100)).attack,
        "timers, 10 fights": partial(check_timers, few.bot.database),
        "timers, 10,000 fights": partial(check_timers, crowded.bot.database),
    }


async def main() -> int:
    async with AsyncExitStack() as stack:
        timed = await cases(stack)
        samples: dict[str, list[float]] = {name: [] for name in timed}
        order = random.Random(0)  # A case is slower after one that has emptied the CPU's caches.
        for _ in range(ROUNDS):
            for name in order.sample([*timed], len(timed)):
                samples[name].append(await timed[name]())
    median = {name: statistics.median(seconds) for name, seconds in samples.items()}
    for name, seconds in median.items():
        print(f"{name:24} {1000 * seconds:6.2f} ms")
    for name, base, goal in GOALS:
        print(f"{name} / {base}: {median[name] / median[base]:.2f}x (goal {goal}x)")
    return int(any(median[name] / median[base] > goal for name, base, goal in GOALS))


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
