"""Time `/odds encounter` against an earlier release, on an even fight of four against four.

    python -m benchmarks.simulation [a checkout of the release]

With no checkout, the release is unpacked from this repository's history. Each version's real bot
runs in a process of its own, and the two take turns. In each game, both sides are the same four
plain fighters, so either wins about half of the time, which takes the most fights to measure.

A time is by the clock, from the gateway's event to the JSON of the first answer or of the last
edit. The first request after a start is shown apart, since it has to start the workers. The goals
are for the median of the later ones, and the last answer must have reached its margin.
"""

import asyncio
import io
import json
import os
import re
import statistics
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.rig import open_rig

RELEASE = "12e4e19"
SPEEDUP, FIRST_SHARE, MARGIN = 3, 0.1, 4
RUNS = 3
FIGHTERS = {
    "dance": "kick 4, bad 2, smart 2, weapon d4",
    "dummies": "str 11, fighting 2, weapon sword, armor light",
    "d20": "hp 22, ac 14; action Longsword: +4, 1d8+2 slashing",
}
_HERE = Path(__file__).resolve()


class Timing(NamedTuple):
    first: float
    last: float
    fights: int
    party_wins: float
    margin: float


async def serve(game: str, folder: Path) -> None:
    """In either version's process: set the fight up, and time it once for each line of input."""
    async with open_rig(folder / "odds.db") as rig:
        channel, stats = rig.channel(), FIGHTERS[game]
        await rig.slash(rig.gm, channel, "campaign start", ruleset=game)
        await rig.slash(rig.gm, channel, "encounter start")
        for name, side in (("Guard", "party"), ("Raider", "foes")):
            await rig.slash(
                rig.gm, channel, "encounter add", name=name, stats=stats, count=4, side=side
            )
        answers: list[tuple[float, dict[str, Any]]] = []
        request = rig._wire.request

        async def noting(*arguments: Any, payload: Any = None, **options: Any) -> Any:
            for card in payload.get("data", payload).get("embeds", ()):
                answers.append((time.perf_counter() - rig.started, card))
                rig._posted = True  # The rig would take a private answer for a refusal.
            return await request(*arguments, payload=payload, **options)

        rig._wire.request = noting
        print(flush=True)
        while await asyncio.to_thread(sys.stdin.readline):
            answers.clear()
            await rig.slash(rig.gm, channel, "odds encounter")
            print(json.dumps(_read(answers)), flush=True)


def _read(answers: list[tuple[float, dict[str, Any]]]) -> Timing:
    (first, _), (last, card) = answers[0], answers[-1]
    [fights] = re.findall(r"played out ([\d,]+)", card["title"])
    shares = re.findall(r"([\d.]+)%\*\* ± ([\d.]+)%", card["description"])
    widest = max(float(margin) for _, margin in shares)
    return Timing(first, last, int(fights.replace(",", "")), float(shares[0][0]), widest)


@contextmanager
def bot_of(checkout: Path, game: str) -> Iterator["subprocess.Popen[str]"]:
    path = os.pathsep.join(str(checkout / part) for part in ("", "bot", "rules", "migrations"))
    command = [sys.executable, "-P", str(_HERE), "--serve", game]
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(
            [*command, folder],
            env=os.environ | {"PYTHONPATH": path},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as bot,
    ):
        bot.stdout.readline()
        yield bot


def ask(bot: "subprocess.Popen[str]") -> Timing:
    print(file=bot.stdin, flush=True)
    return Timing(*json.loads(bot.stdout.readline()))


def meets_goals(release: Path, game: str) -> bool:
    with bot_of(release, game) as old, bot_of(_HERE.parents[1], game) as new:
        (_, cold), *runs = [(ask(old), ask(new)) for _ in range(1 + RUNS)]
    before, after = (
        Timing(*map(statistics.median, zip(*version, strict=True)))
        for version in zip(*runs, strict=True)
    )
    print(game)
    for label, timing in (("release", before), ("now", after), ("now, first request", cold)):
        print(
            f"  {label:<19} first answer {timing.first:5.2f} s ({timing.first / before.last:.2f}), "
            f"last {timing.last:5.2f} s ({before.last / timing.last:.2f}x as quick): "
            f"{timing.fights} fights, the party wins {timing.party_wins}% ± {timing.margin}"
        )
    is_quick = after.last <= before.last / SPEEDUP and after.first <= before.last * FIRST_SHARE
    return is_quick and after.margin <= MARGIN


def unpacked(folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=_HERE.parents[1])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def main(checkout: str | None = None) -> int:
    print(f"Goals: a first answer in {FIRST_SHARE} of the release's time, and {SPEEDUP}x as quick.")
    with TemporaryDirectory() as folder:
        release = Path(checkout).resolve() if checkout else unpacked(Path(folder))
        met = [meets_goals(release, game) for game in FIGHTERS]
    return 0 if all(met) else 1


if __name__ == "__main__":
    if sys.argv[1:2] == ["--serve"]:
        asyncio.run(serve(sys.argv[2], Path(sys.argv[3])))
    else:
        sys.exit(main(*sys.argv[1:]))
