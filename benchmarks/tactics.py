"""Measure how well the bot plays monsters, and what that costs.

    python -m benchmarks.tactics [--fights 400] [--seed N]

Each seed gives other fights. The exit status is 1 if a goal is missed.
"""

import argparse
import asyncio
import random
import statistics
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from string import ascii_uppercase

from benchmarks.maps import Table
from benchmarks.rig import Rig, open_rig
from tests.support import random_fights
from turnkeeper.play.engine.caller import Caller
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import fights, turns
from turnkeeper_rules.core.map import fog, paths, sight
from turnkeeper_rules.core.model.state import AnyCreature, Orders
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.odds.simulation import MOST_ROUNDS
from turnkeeper_rules.core.tactics import nerve
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.refusal import Refused

WITH_A_CHOICE, WITH_NONE = 0.65, 0.48
MONSTERS, ROUNDS = 20, 3
PARTY = {"Brak": "G8", "Mira": "M13", "Pip": "W14", "Zed": "O23"}
LAIRS = [
    f"{column}{top + row}"
    for column, top in (("C", 2), ("S", 12), ("AC", 12), ("S", 22))
    for row in range(5)
]
"""Each is in the room of one of the party, so that every monster has something to do."""
STURDY = {
    "dance": "max_hp 9999, hp 9999",
    "dummies": "max_injuries 100, monstrous",
    "d20": "max_hp 9999, hp 9999",
}


def plain_turn(table: AnyTable, monster: AnyCreature) -> None:
    """Use what has recharged or else the usual attack, on the first foe or the nearest."""
    nerve.check_nerve(table, monster)
    if nerve.wants_out(table, table.current(monster), Orders()):
        take_turn(table, monster, Orders())
        return
    table.put(replace(table.current(monster), player="someone"))  # Characters fight plainly.
    for weapon in ("Breath", None):
        with suppress(Refused), table.attempt():
            if weapon is None or weapon in table.rules.weapons(monster):
                take_turn(table, monster, Orders(weapon=weapon))
    table.put(replace(table.current(monster), player=None))


def score(table: AnyTable, smart: str) -> float:
    """Play a fight, and return 1 if the smart side wins, or a half for a draw."""
    fights.begin(table)
    turns.advance(table)
    while not table.fight.decided and table.fight.spent and table.fight.round < MOST_ROUNDS:
        table.events.clear()
        creature = turns.up(table)[0]
        with suppress(Refused):
            if creature.side == smart:
                take_turn(table, creature, Orders())
            else:
                plain_turn(table, creature)
        if turns.is_up(table, creature):
            turns.end_turn(table, table.current(creature))
        turns.advance(table)
    sides = turns.sides_standing(table)
    return float(sides == [smart]) if len(sides) == 1 else 0.5


def wins_enough(count: int, seed: int) -> bool:
    met = True
    for game, on_map, varied in product(RULESETS, (False, True), (True, False)):
        # Each fight is played from both sides with the same dice, so that luck cancels out.
        share = statistics.mean(
            score(random_fights.mirrored(game, chance, on_map=on_map, varied=varied), smart)
            for number, smart in product(range(count // 2), random_fights.SIDES)
            for chance in [random.Random(f"{seed} {number}")]
        )
        goal = WITH_A_CHOICE if varied else WITH_NONE
        kind = f"{'on a map' if on_map else 'no map'}, {'varied' if varied else 'all alike'}"
        print(f"{game:8} {kind:20} smart wins {share:.0%} of {count} (goal {goal:.0%})")
        met &= share >= goal
    return met


async def cost_of_turns(rig: Rig, game: str, chance: random.Random) -> float:
    """Time twenty unlike monsters' turns, in a player's moves and attacks on the same map."""
    table = Table(rig)

    async def play(command: str, **options: object) -> float:
        for cached in (sight._field, paths.routes, fog._noticed, fog._remembered):
            cached.cache_clear()
        return await rig.slash(rig.player, table.channel, command, **options)

    await table.gm("campaign start", ruleset=game)
    await table.draw(40, 30)
    await table.gm("encounter start")
    for name, at in PARTY.items():
        stats, _ = random_fights.creature(game, chance, plain=True)
        await play("character create", name=name, stats=stats)
        await table.gm("character set", name=name, stats=STURDY[game])
        await table.gm("encounter join", character=name)
        await table.gm("map place", who=name, at=at)
    for letter, at in zip(ascii_uppercase[:MONSTERS], LAIRS, strict=True):
        stats, _ = random_fights.creature(game, chance)
        await table.gm("encounter add", name=f"Foe {letter}x", stats=stats, at=at)
    await table.gm("encounter add", name="Post", stats=RULESETS[game].tactics.usual_foe, at="H9")
    await table.gm("condition add", target="Post", name="stunned")
    await table.gm("campaign set", option="fog", value="on")
    await table.gm("encounter begin")
    players = []
    for square in ("H8", "G8") * 5:
        await table.gm("encounter turn", name="Brak")
        brak = {"as": "Brak"}
        moving = await play("move", to=square, **brak)
        players.append(moving + await play("attack", target="Post", **brak))
        await table.gm("undo")
    await table.gm("encounter turn", name="Brak")
    await table.gm("campaign set", option="monsters", value="auto")
    seconds, finished = 0.0, set()
    while True:  # A whole round. The players' own /done is counted against the monsters.
        caller = Caller(channel_id=table.channel.id, now=0)
        async with rig.bot.services.pipeline.reading(caller) as context:
            name = turns.up(context.table)[0].name
        if name in finished:
            return seconds / statistics.median(players)
        seconds += await play("done", **{"as": name})
        finished.add(name)


async def is_quick_enough(seed: int) -> bool:
    met = True
    with tempfile.TemporaryDirectory() as folder:
        async with open_rig(Path(folder, "tactics.db")) as rig:
            for game in RULESETS:
                chances = (random.Random(f"{seed} {number}") for number in range(ROUNDS))
                cost = statistics.median([await cost_of_turns(rig, game, c) for c in chances])
                print(f"{game:8} {MONSTERS} monsters' turns cost {cost:.1f}x (goal {MONSTERS}x)")
                met &= cost < MONSTERS
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--fights", type=int, default=400)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    print(f"seed {arguments.seed}")
    met = (
        wins_enough(arguments.fights, arguments.seed),
        asyncio.run(is_quick_enough(arguments.seed)),
    )
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
