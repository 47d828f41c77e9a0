"""Time `/move` in a dungeon of 100 stocked rooms, against the same dungeon empty.

    python -m benchmarks.stock

The cases take turns within one run, and their medians of CPU time are compared, from the gateway's
event until the picture has been sent. The exit status is 1 if the goal is missed.
"""

import asyncio
import statistics
import sys
import tempfile
import time
from itertools import cycle, product
from pathlib import Path
from typing import Any

from benchmarks.maps import PARTY, ROOM, STATS, Table
from benchmarks.rig import Rig, open_rig
from turnkeeper.play.dungeon import stocking
from turnkeeper.play.engine.caller import Caller
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.dungeon.contents import Contents
from turnkeeper_rules.core.map import fog, paths, sight
from turnkeeper_rules.core.map.squares import Block

ROUNDS = 200
SIDE = 100
GOAL = 1.2
TEXT = "Cold water drips from the vault, and something has scratched a tally on the wall. " * 3


class Dungeon(Table):
    """Five explorers in the first room, which has no monsters. They never step on its trap."""

    async def prepare(self, *, stocked: bool, dark: bool) -> "Dungeon":
        self._squares = cycle(("H3", "C7", "I6", "E2", "D8"))
        await self.gm("campaign start", ruleset="dance")
        for name in ("Brak", *(f"Ally {number}" for number in range(1, PARTY))):
            await self.rig.slash(
                self.rig.player, self.channel, "character create", name=name, stats=STATS
            )
        await self.draw(SIDE, SIDE)
        await self.gm("map draw", what="door", at="K4:K5, E11:F11, A4:A5, E1:F1")
        await self.gm("campaign set", option="dark" if dark else "fog", value="on")
        await self.gm("condition add", target="Brak", name="torchlit")
        for x, y in product(range(0, SIDE, ROOM), repeat=2) if stocked else ():
            monsters = f"3 {RULESETS['dance'].demo_foe}" if x or y else None
            room = Contents(text=TEXT, monsters=monsters, loot="20 gold, rope")
            await self.stock(Block(x + 1, y + 1, x + 9, y + 9), room)
            await self.stock(Block(x + 9, y + 9, x + 9, y + 9), Contents(damage="1d6"))
        await self.gm("map place", who="party", at="C3")
        return self

    async def stock(self, block: Block, contents: Contents) -> None:
        """The rig would take the command's private answer for a refusal."""
        caller = Caller(channel_id=self.channel.id, now=int(time.time()), user_id=self.rig.gm.id)
        await self.rig.bot.services.pipeline.run(caller, stocking.stock, str(block), contents)

    async def cpu_of_a_move(self) -> tuple[float, float]:
        """Return the seconds until the commit, and in all, with no path or sight line cached."""
        for cached in (sight._field, paths.routes, fog._noticed, fog._remembered):
            cached.cache_clear()
        rig, committed = self.rig, []
        pipeline = rig.bot.services.pipeline
        run = pipeline.run_and_draft

        async def noting(_draft: object, *args: Any, **kwargs: Any) -> Any:
            report = await run(None, *args, **kwargs)  # So that no wording comes before the commit.
            committed.append(time.process_time())
            return report

        pipeline.run_and_draft = noting
        started = time.process_time()
        await rig.slash(rig.player, self.channel, "move", to=next(self._squares), **{"as": "Brak"})
        del pipeline.run_and_draft
        return committed[0] - started, time.process_time() - started


async def ratios(rig: Rig, *, dark: bool) -> list[float]:
    pair = [await Dungeon(rig).prepare(stocked=stocked, dark=dark) for stocked in (False, True)]
    rounds = [[await dungeon.cpu_of_a_move() for dungeon in pair] for _ in range(ROUNDS)]
    found = []
    for part, name in enumerate(("to the commit", "with the picture")):
        empty, stocked = (statistics.median(both[side][part] for both in rounds) for side in (0, 1))
        found.append(stocked / empty)
        print(
            f"{'dark' if dark else 'fog'}, {name}: {1000 * empty:.2f} ms empty, "
            f"{1000 * stocked:.2f} ms stocked, {found[-1]:.2f}x (goal {GOAL}x)"
        )
    return found


async def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        async with open_rig(Path(folder, "stock.db")) as rig:
            found = [*await ratios(rig, dark=False), *await ratios(rig, dark=True)]
    return int(max(found) > GOAL)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
