"""Time a d20 `/attack` with ten effects in play against one with none.

    python -m benchmarks.effects

The cases take turns within one run, and their medians are compared. The exit status is 1 if a
goal is missed.
"""

import asyncio
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.rig import Rig, open_rig

ROUNDS = 500
GOAL = 1.5
STATS = "hp 90000, ac 12, str 16; action Axe: +5, 1d8+3 slashing; action Bow: +3, 1d6, range 80"
EFFECTS = (
    ("Ada", "blessed (+1d4 attacks, +1d4 saves)"),
    ("Ada", "raging (+2 to damage, resist slashing)"),
    ("Ada", "branded (+1d6 fire to damage)"),
    ("Ada", "keen (crit on 19)"),
    ("Ada", "quick (+10 speed, advantage on dex saves)"),
    ("Ada", "bold (advantage on attacks if melee)"),
    ("Orc 1", "warded (+2 AC)"),
    ("Orc 1", "lit (advantage against it)"),
    ("Orc 1", "stony (resist slashing)"),
    ("Orc 1", "baned (-1d4 attacks, -1d4 saves)"),
)


class Fight:
    """Ada against nine orcs. Her attack hits and ends her turn, so the reply has the tracker."""

    def __init__(self, rig: Rig, hero: str = STATS) -> None:
        self.rig, self.channel, self.hero = rig, rig.channel(), hero

    async def gm(self, command: str, **options: object) -> None:
        await self.rig.slash(self.rig.gm, self.channel, command, **options)

    async def ada(self, command: str, **options: object) -> float:
        return await self.rig.slash(self.rig.player, self.channel, command, **options)

    async def set_up(self, effects: int, *, on_map: bool) -> "Fight":
        await self.gm("campaign start", ruleset="d20")
        await self.ada("character create", name="Ada", stats=self.hero)
        await self.gm("encounter start")
        await self.ada("encounter join")
        await self.gm("encounter add", name="Orc", stats=STATS, count=9)
        if on_map:
            await self.gm("map new", size="40x30")
            for who, at in (("Ada", "H6"), ("Orc 1", "I6"), ("Orc 2-9", "R14")):
                await self.gm("map place", who=who, at=at)
        await self.gm("encounter begin")
        for number, (bearer, effect) in enumerate(EFFECTS[:effects]):
            await self.ada("action save", name=f"Spell {number}", does=f"no action, gives {effect}")
            await self.ada("attack", target=bearer, weapon=f"Spell {number}")
        return self

    async def attack(self) -> float:
        await self.gm("encounter turn", name="Ada")
        return await self.ada("attack", target="Orc 1", done=True)


async def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        async with open_rig(Path(folder, "effects.db")) as rig:
            cases = [(effects, on_map) for on_map in (False, True) for effects in (0, len(EFFECTS))]
            fights = [await Fight(rig).set_up(effects, on_map=mapped) for effects, mapped in cases]
            rounds = [[await fight.attack() for fight in fights] for _ in range(ROUNDS)]
    medians = [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]
    pairs = {"no map": medians[:2], "on a map": medians[2:]}
    for name, (plain, affected) in pairs.items():
        print(f"{name:9} {1000 * plain:.2f} ms, and {1000 * affected:.2f} ms with ten effects")
        print(f"{'':9} {affected / plain:.2f}x (goal {GOAL}x)")
    return int(any(affected / plain > GOAL for plain, affected in pairs.values()))


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
