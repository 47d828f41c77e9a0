"""Time `/move`, `/attack` and the picture on a map, against the same work without one.

    python -m benchmarks.maps

All the cases take turns within one run, and their medians are compared. The exit status is 1 if a
goal is missed.
"""

import asyncio
import io
import statistics
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import cycle, product
from pathlib import Path
from typing import Any

from benchmarks.rig import Rig, open_rig
from turnkeeper.play.engine.caller import Caller
from turnkeeper.ui.map import cards, drawing, scene
from turnkeeper_rules.core.map import fog, paths, sight
from turnkeeper_rules.core.map.squares import Block
from turnkeeper_rules.core.model.events import GM, PLAYERS, Viewer
from turnkeeper_rules.core.model.maps import Square

ROUNDS = 100
CREATURES, PARTY = 20, 5
ROOM = 10
STATS = "kick 1, bad 0, smart 0, weapon d4"
GOALS = (
    ("/attack, 40x30", "/attack, no map", 2),
    ("/move, 40x30", "/attack, no map", 2),
    ("/attack, 40x30, fog", "/attack, no map", 6),
    ("/move, 40x30, fog", "/attack, no map", 6),
    ("/move, 100x100", "/move, 40x30", 3),
    ("/move, 100x100, fog", "/move, 40x30, fog", 3),
    ("tracker's picture", "encoding it", 3),
    ("GM's whole picture", "encoding that", 3),
)

Timing = tuple[float, float]
"""Seconds until the commit, and until the reply."""


class Table:
    """Five against fifteen, in a dungeon of rooms with doorways, pillars and rough ground."""

    def __init__(self, rig: Rig) -> None:
        self.rig, self.channel = rig, rig.channel()
        self._squares = cycle(("O4", "O8", "D8", "H3", "E14", "H6"))
        self.largest_picture = 0

    async def gm(self, command: str, **options: object) -> float:
        return await self.rig.slash(self.rig.gm, self.channel, command, **options)

    async def set_up(self, size: tuple[int, int] | None, *, foggy: bool = False) -> "Table":
        await self.gm("campaign start", ruleset="dance")
        for name in ("Brak", *(f"Ally {number}" for number in range(1, PARTY))):
            await self.rig.slash(
                self.rig.player, self.channel, "character create", name=name, stats=STATS
            )
        await self.gm("encounter start")
        await self.gm("encounter join", character="party")
        await self.gm("encounter add", name="Orc", stats=STATS, count=CREATURES - PARTY)
        if size:
            await self.draw(*size)
            for who, at in (("Brak", "H6"), ("Orc 1", "I6"), ("Allies", "C3"), ("Orc 2-15", "R14")):
                await self.gm("map place", who=who, at=at)
            await self.gm("campaign set", option="fog", value="on" if foggy else "off")
        await self.gm("encounter begin")
        return self

    async def attack(self) -> Timing:
        """An attack that ends its turn, so that the reply carries the tracker as a move's does."""
        await self.gm("heal", target="Orc 1", amount="20")
        await self._prepare()
        return await self._timed("attack", target="Orc 1", done=True)

    async def move(self) -> Timing:
        """A move of 15 to 65 ft, mostly from one room to another."""
        await self._prepare()
        return await self._timed("move", to=next(self._squares))

    async def picture(self, viewer: Viewer, *, only_encode: bool) -> Timing:
        caller = Caller(channel_id=self.channel.id, now=int(time.time()))
        async with self.rig.bot.services.pipeline.reading(caller) as context:
            view = cards.view(context, viewer, whole=viewer.gm)
        assert view
        image = drawing.draw(scene.of(view)) if only_encode else None
        started = time.perf_counter()
        if image:
            image.save(io.BytesIO(), "PNG")
        else:
            size = len(drawing.picture(scene.of(view)).data)
            self.largest_picture = max(self.largest_picture, size)
        return (time.perf_counter() - started,) * 2

    async def _prepare(self) -> None:
        """Give Brak the turn, and forget each sight line and path, as if his squares were new."""
        await self.gm("encounter turn", name="Brak")
        for cached in (sight._field, paths.routes, fog._noticed, fog._remembered):
            cached.cache_clear()

    async def _timed(self, command: str, **options: object) -> Timing:
        pipeline, committed = self.rig.bot.services.pipeline, []
        run = pipeline.run_and_draft

        async def noting(_draft: object, *args: Any, **kwargs: Any) -> Any:
            report = await run(None, *args, **kwargs)  # So that no wording comes before the commit.
            committed.append(time.perf_counter())
            return report

        pipeline.run_and_draft = noting
        replied = await self.rig.slash(self.rig.player, self.channel, command, **options)
        del pipeline.run_and_draft
        return committed[0] - self.rig.started, replied

    async def draw(self, width: int, height: int) -> None:
        await self.gm("map new", size=f"{width}x{height}")
        corners = [Square(*each) for each in product(range(0, width, ROOM), range(0, height, ROOM))]

        def in_each_room(*blocks: tuple[int, int, int, int]) -> list[str]:
            return [
                ", ".join(str(Block(x + a, y + b, x + c, y + d)) for x, y in corners)
                for a, b, c, d in blocks
            ]

        for what, lists in {
            "wall": in_each_room((0, 0, ROOM - 1, 0), (0, 0, 0, ROOM - 1), (5, 4, 5, 4)),
            "floor": in_each_room((4, 0, 5, 0), (0, 3, 0, 4)),
            "door": in_each_room((0, 8, 0, 8)),
            "rough": in_each_room((6, 7, 7, 8)),
        }.items():
            for at in lists:
                await self.gm("map draw", what=what, at=at)


async def cases(rig: Rig) -> tuple[dict[str, Callable[[], Awaitable[Timing]]], Table]:
    timed = {"/attack, no map": (await Table(rig).set_up(None)).attack}
    for foggy, suffix in ((False, ""), (True, ", fog")):
        timed[f"/attack, 40x30{suffix}"] = (await Table(rig).set_up((40, 30), foggy=foggy)).attack
        timed[f"/move, 100x100{suffix}"] = (await Table(rig).set_up((100, 100), foggy=foggy)).move
        table = await Table(rig).set_up((40, 30), foggy=foggy)
        timed[f"/move, 40x30{suffix}"] = table.move
    for name, viewer, only_encode in (
        ("tracker's picture", PLAYERS, False),
        ("encoding it", PLAYERS, True),
        ("GM's whole picture", GM, False),
        ("encoding that", GM, True),
    ):
        timed[name] = partial(table.picture, viewer, only_encode=only_encode)
    return timed, table


async def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        async with open_rig(Path(folder, "maps.db")) as rig:
            timed, pictured = await cases(rig)
            samples: dict[str, list[Timing]] = {name: [] for name in timed}
            for _ in range(ROUNDS):
                for name, case in timed.items():
                    samples[name].append(await case())
    commit, reply = (
        {
            name: statistics.median(each[part] for each in timings)
            for name, timings in samples.items()
        }
        for part in (0, 1)
    )
    for name in timed:
        replied = f", replied at {1000 * reply[name]:.2f} ms" if name.startswith("/") else ""
        print(f"{name:24} {1000 * commit[name]:6.2f} ms{replied}")
    for name, base, goal in GOALS:
        print(f"{name} / {base}: {commit[name] / commit[base]:.2f}x (goal {goal}x)")
    print(f"largest picture: {pictured.largest_picture:,} bytes (goal {drawing.MOST_BYTES:,})")
    missed = any(commit[name] / commit[base] > goal for name, base, goal in GOALS)
    return int(missed or pictured.largest_picture >= drawing.MOST_BYTES)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
