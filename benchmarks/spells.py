"""Time `/cast` against `/attack`, and autocomplete over every spell against that over ten.

    python -m benchmarks.spells

The cases take turns within one run, and their medians are compared. The exit status is 1 if a
goal is missed, or if any content was loaded before a d20 sheet needed it.
"""

import asyncio
import statistics
import sys
import tempfile
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

from benchmarks.effects import Fight
from benchmarks.rig import open_rig
from turnkeeper_rules.games.d20.compendium import entries

ROUNDS = 150
CAST_GOAL, SUGGEST_GOAL = 1.5, 2

Case = Callable[[], Awaitable[float]]


async def compare(name: str, case: Case, base: Case, goal: float) -> bool:
    rounds = [(await case(), await base()) for _ in range(ROUNDS)]
    ours, theirs = (1000 * statistics.median(seconds) for seconds in zip(*rounds, strict=True))
    print(f"{name:28} {ours:.2f} ms against {theirs:.2f} ms: {ours / theirs:.2f}x (goal {goal}x)")
    return ours / theirs <= goal


async def cast(fight: Fight, spell: str) -> float:
    await fight.gm("encounter turn", name="Ada")
    seconds = await fight.ada("cast", spell=spell, target="Orc 1", done=True)
    if (entry := entries.find("spell", spell, "")) and entry.level:
        await fight.ada("counter", name=f"Slots {entry.level}", change=1)
    return seconds


async def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        async with open_rig(Path(folder, "spells.db")) as rig:
            await (await rig.fight(10)).attack()
            met = [not entries.every.cache_info().currsize]
            print(f"Start-up and another game load {'no ' * met[0]}entries.")
            plain, magic = [await Fight(rig).set_up(0, on_map=False) for _ in range(2)]
            spells = ["Fire Bolt", "Guiding Bolt", *list(entries.every("spell", ""))[:8]]
            await magic.gm("character set", name="Ada", stats="level 5, slots 4/3/2")
            await magic.gm("spell add", name=", ".join(spells), **{"as": "Ada"})
            for spell in spells[:2]:
                case = partial(cast, magic, spell)
                met += [await compare(f"/cast {spell}", case, plain.attack, CAST_GOAL)]
            suggest = partial(rig.suggest, rig.player, magic.channel)
            print(f"{len(entries.every('spell', ''))} spells:")
            for command in ("spell add", "lookup"):
                for typed in ("", "fi"):
                    case = partial(suggest, command, name=typed)
                    base = partial(suggest, "spell remove", name=typed)
                    met += [await compare(f"/{command} “{typed}”", case, base, SUGGEST_GOAL)]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
