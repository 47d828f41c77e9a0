"""Check that memory use stays flat over 50,000 commands.

    python -m benchmarks.memory

The first fifth fills the caches. The exit status is 1 if the rest adds more than 5%. Linux only.
"""

import asyncio
import gc
import sys
import tempfile
from pathlib import Path

from benchmarks.rig import open_rig

COMMANDS = 50_000
GOAL = 1.05


def resident_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1024


async def main() -> int:
    readings = []
    with tempfile.TemporaryDirectory() as folder:
        async with open_rig(Path(folder, "memory.db")) as rig:
            fights = [await rig.fight(10) for _ in range(20)]
            for number in range(1, COMMANDS + 1):
                fight = fights[number // 10 % len(fights)]
                if number % 10:
                    await fight.attack()
                else:  # Never the same twice, to fill any cache that has no bound.
                    await rig.slash(rig.player, fight.channel, "roll", dice=f"2d6+{number}")
                if number % (COMMANDS // 5) == 0:
                    gc.collect()
                    readings.append(resident_megabytes())
                    print(f"{number:6,}: {readings[-1]:.1f} MB, {len(gc.get_objects()):,} objects")
    print(f"last / first: {readings[-1] / readings[0]:.3f}x (goal {GOAL}x)")
    return int(readings[-1] / readings[0] > GOAL)


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
