"""The jobs of `benchmarks.heavy`. Each prepares a table, and returns a title and what to time."""

import asyncio
import gzip
import json
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from sqlalchemy import select

from tests.support import map_files
from tests.support.counted_game import STATS, Table
from tests.support.standin.answers import Answer
from tests.support.standin.messages import Message
from tests.support.standin.server import StandIn
from turnkeeper.store.connection.database import Database
from turnkeeper.store.tables import steps

PATIENCE_SECONDS = 900
GEAR = ("tent", "rope", "lantern", "crowbar", "shovel", "pot")

Prepared = tuple[str, Callable[[], Awaitable[object]]]


@dataclass
class Venue:
    discord: StandIn
    url: str
    _logs: dict[int, Table] = field(default_factory=dict)

    async def table(self, ruleset: str) -> Table:
        table = Table(self.discord, self.discord.guild())
        await gm(table, "campaign start", ruleset=ruleset)
        return table

    async def long_log(self, count: int, *, to_keep: bool = True) -> Table:
        """Return a table whose log is copies of 200 real attacks, with their heals."""
        table = self._logs.pop(count, None) or await self._make_log(count)
        if to_keep:
            self._logs[count] = table
        return table

    async def _make_log(self, count: int) -> Table:
        table = await self.table("dance")
        await gm(table, "encounter start")
        await gm(table, "encounter add", name="Orc", stats=STATS, count=2)
        for _ in range(50):
            await gm(table, "attack", target="Orc 1", done=False, **{"as": "Orc 2"}, expect="")
            await gm(table, "heal", target="Orc 1", amount="20", expect="")
        async with Database(self.url) as database, database.writing() as connection:
            played = select(steps).filter_by(channel_id=table.channel.id).order_by(steps.c.id)
            rows = (await connection.execute(played)).mappings().all()[3:]
            copies = [{**row, "interaction_id": None, "tell_at": None} for row in rows]
            copies = [{key: value for key, value in row.items() if key != "id"} for row in copies]
            for _ in range(count // 1000):
                await connection.execute(steps.insert(), random.choices(copies, k=1000))
        return table

    async def party(self, size: int, kinds_of_gear: int) -> Table:
        table, everyone = await self.table("dummies"), {"as": "party"}
        stats = "weapon sword, armor light, shield wood, max_load 200"
        for name in ("Porter", "Guard"):
            await gm(table, "party hire", name=name, stats=stats, count=size // 2)
        for number in range(kinds_of_gear // len(GEAR)):
            gear = ", ".join(f"{each} {chr(ord('a') + number)}" for each in GEAR)
            await gm(table, "item add", name=gear, weight=1, **everyone)
        await gm(table, "item add", name="100 rations", weight=0, **everyone)
        return table

    async def battle(self, each_side: int) -> Table:
        table = await self.table("dance")
        await gm(table, "encounter start")
        for name, side in (("Orc", "foes"), ("Elf", "party")):
            await gm(table, "encounter add", name=name, stats=STATS, count=each_side, side=side)
        return table


Job = Callable[[Venue, int], Awaitable[Prepared]]


async def done(discord: StandIn, answer: Answer, expect: str) -> Answer:
    """Wait for an answer, which must hold these words and be no refusal."""
    await answer.wait(PATIENCE_SECONDS)
    await discord.until(lambda: answer.text != "…")
    if expect not in answer.text or "Nothing changed" in answer.text:
        raise RuntimeError(f"Expected “{expect}”: {answer.text[:500]}")
    return answer


async def gm(table: Table, command: str, expect: str = "", **options: object) -> Answer:
    return await done(table.discord, table.send(table.gm, command, **options), expect)


async def press(table: Table, message: Message, label: str, expect: str) -> Answer:
    return await done(table.discord, table.discord.click(table.gm, message, label), expect)


async def logs(venue: Venue, scale: int) -> Prepared:
    table = await venue.long_log(10_000 * scale)
    [page] = (await gm(table, "log")).messages

    async def download() -> None:
        await asyncio.gather(*(press(table, page, "Download", "The log so far") for _ in range(16)))

    return f"16 downloads of a log of {10_000 * scale:,} steps", download


async def export(venue: Venue, scale: int) -> Prepared:
    table = await venue.long_log(100_000 * scale)
    title = f"Exporting {100_000 * scale:,} steps"
    return title, lambda: gm(table, "campaign export", "secrets included")


async def import_(venue: Venue, scale: int) -> Prepared:
    table = await venue.long_log(10_000 * scale)
    [file] = (await gm(table, "campaign export", "All of")).messages[0].files
    return f"Importing {10_000 * scale:,} steps", lambda: _import(venue, file.data)


async def _import(venue: Venue, data: bytes) -> None:
    table, file = Table(venue.discord), venue.discord.file("campaign.json", data)
    await gm(table, "campaign import", "carries on here", file=file)


async def delete(venue: Venue, scale: int) -> Prepared:
    table = await venue.long_log(100_000 * scale, to_keep=False)
    [asked] = (await gm(table, "campaign delete")).messages
    title = f"Deleting {100_000 * scale:,} steps"
    return title, lambda: press(table, asked, "Delete", "deleted")


async def year(venue: Venue, scale: int) -> Prepared:
    table = await venue.party(300, 6 * scale)
    await gm(table, "party place", name="Home", safe=False)
    title = f"A year for 300, with {6 * scale + 4} items each"
    return title, lambda: gm(table, "time pass", "day 366", duration="1 year")


async def long_step(venue: Venue, scale: int) -> Prepared:
    table = await venue.party(300, 6 * scale)
    await gm(table, "party place", name="Home", safe=False)
    await gm(table, "time pass", "day 366", duration="1 year")

    async def use_it() -> None:
        for command in ("log", "undo", "redo"):
            await gm(table, command)
        [file] = (await gm(table, "campaign export", "All of")).messages[0].files
        await _import(venue, file.data)

    return f"That year in /log, undone, exported, imported ({scale}x)", use_it


async def travel(venue: Venue, scale: int) -> Prepared:
    people, days = (50, 30) if scale == 1 else (150, 100)
    table = await venue.party(people, 6)
    title = f"A journey of {days} days for {people}"
    return title, lambda: gm(table, "travel", "They reach", days=days, to="Barrow")


async def expedition(venue: Venue, scale: int) -> Prepared:
    table = await venue.party(30 * scale, 6 * scale)

    async def a_day() -> None:
        await gm(table, "explore", turns=144)
        plan = (await gm(table, "rest", kind="night")).messages[-1]
        await press(table, plan, "Rest", "day")

    return f"Exploring and resting: {30 * scale}, with {6 * scale + 4} items each", a_day


async def map_file(venue: Venue, scale: int) -> Prepared:
    table, count = await venue.table("dance"), 490 * scale
    starts = ((1 + 2 * (each % 49), 0.5 + 0.99 * (each // 49)) for each in range(count))
    data = map_files.universal_vtt(
        map_files.picture((2000 if scale == 1 else 6300,) * 2),
        resolution={"map_size": {"x": 100, "y": 100}},
        line_of_sight=[[{"x": x, "y": y}, {"x": x + 0.7, "y": y + 0.3}] for x, y in starts],
        portals=[],
    )
    file = venue.discord.file("keep.dd2vtt", data)
    return f"Importing a map of {count:,} walls", lambda: gm(table, "map import", "keep", file=file)


async def march(venue: Venue, scale: int) -> Prepared:
    table = await venue.battle(10 * scale)
    await gm(table, "map new", size="100x100")
    await gm(table, "map draw", what="wall", at="T1:T80, AN20:AN100, BH1:BH80")
    await gm(table, "campaign set", option="fog", value="on")

    async def move_all() -> None:
        for who, start, to in (("Orcs", "E5", "CA90"), ("Elves", "CV5", "E90")):
            await gm(table, "map place", who=who, at=start)
            await gm(table, "move", to=to, **{"as": who})

    return f"Placing and moving {20 * scale} on a map of 100x100", move_all


async def orders(venue: Venue, scale: int) -> Prepared:
    table = await venue.battle(10 * scale)
    await gm(table, "map new", size="100x100")
    await gm(table, "campaign set", option="fog", value="on")
    for who, at in (("Orcs", "AA50"), ("Elves", "AM50")):
        await gm(table, "map place", who=who, at=at)
    for who, target in (("Orcs", "Elf 1"), ("Elves", "Orc 1")):
        await gm(table, "orders set", when="turn", target=target, **{"as": who})
    title = f"A round of standing orders for {20 * scale}, on a map"
    return title, lambda: gm(table, "encounter begin", "Round")


async def monsters(venue: Venue, scale: int) -> Prepared:
    table = await venue.battle(5 * scale)
    await gm(table, "map new", size="40x30")
    for who, at in (("Orcs", "J15"), ("Elves", "Z15")):
        await gm(table, "map place", who=who, at=at)
    await gm(table, "campaign set", option="monsters", value="auto")
    title = f"A whole fight of {10 * scale} that play themselves, on a map"
    return title, lambda: gm(table, "encounter begin")


async def undo(venue: Venue, scale: int) -> Prepared:
    table, count = await venue.party(300, 30), 20 * scale
    for _ in range(count):
        await gm(table, "time pass", duration="10 min")

    async def take_back() -> None:
        [asked] = (await gm(table, "undo", "would take back", steps=count)).messages
        await press(table, asked, f"Undo {count} steps", "~~")

    return f"Undoing {count} steps of 300, with 34 items each", take_back


async def bestiary(venue: Venue, scale: int) -> Prepared:
    table = await venue.table("d20")
    bite = {
        "name": "Bite",
        "desc": "Melee Attack: +4 to hit, reach 5 ft. Hit: 5 (1d6 + 2) piercing.",
    }
    beast = {"armor_class": 13, "hit_points": 20, "actions": [bite]}
    data = json.dumps([{"name": f"Beast {n} of many", **beast} for n in range(200 * scale)])
    file = venue.discord.file("beasts.json.gz", gzip.compress(data.encode()))
    title = f"Importing {200 * scale:,} monsters"
    return title, lambda: gm(table, "bestiary import", f"{200 * scale:,}", file=file)


async def odds(venue: Venue, scale: int) -> Prepared:
    table = await venue.battle(4 * scale)

    async def refined() -> None:
        answer = await gm(table, "odds encounter", "played out")
        async with asyncio.timeout(PATIENCE_SECONDS):
            while "so far" in answer.text:  # noqa: ASYNC110 - The stand-in does not signal edits.
                await asyncio.sleep(0.05)

    return f"The odds of a fight of {8 * scale}", refined


JOBS: dict[str, Job] = {
    each.__name__.removesuffix("_"): each
    for each in (
        *(logs, export, import_, delete),
        *(year, long_step, travel, expedition, undo),
        *(map_file, march, orders, monsters, bestiary, odds),
    )
}
