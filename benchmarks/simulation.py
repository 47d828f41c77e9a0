"""Count the fights of four against four that are simulated in two seconds.

    python benchmarks/simulation.py

The sides are each game's example characters and sample monsters. Then `/odds encounter` plays the
same fight, and the exit status is 1 if its margin is still too wide when its time is up.
"""

import statistics
import sys
import time
from itertools import cycle, islice

from turnkeeper.play.odds import sampling
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import fights
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.state import FOES, PARTY, Fight
from turnkeeper_rules.core.model.table import AnyTable, Table
from turnkeeper_rules.core.odds.simulation import simulate

SECONDS, GOAL = 2, 500
"""The goal is for comparison alone: a count follows the machine."""
RUNS = 3
MONSTERS = ("Goblin", "Bandit", "Bandit", "Ogre")
OWN_MONSTERS = {"d20": ("Gutter Goblin", "Road Robber", "Road Robber", "Quarry Brute")}


def four_against_four(rules: AnyRuleset) -> AnyTable:
    table = Table(rules=rules, dice=DiceSource(sampling.quick_die), fight=Fight())
    party = [(PARTY, stats) for stats in islice(cycle(rules.examples.values()), 4)]
    foes = [(FOES, rules.samples[name]) for name in OWN_MONSTERS.get(rules.key, MONSTERS)]
    for number, (side, stats) in enumerate(party + foes):
        name = f"{side} {number}"
        fights.join(table, sheets.create(table, name, name, rules.stats.parse(stats), side=side))
    return table


def measure(table: AnyTable) -> tuple[int, float, int]:
    """The fights played, those that a whole processor would have played, and their usual length."""
    start, deadline = time.process_time(), time.monotonic() + SECONDS
    tally = simulate(table, sampling.quick_die, lambda: time.monotonic() < deadline)
    unshared = tally.fights * SECONDS / (time.process_time() - start)
    return tally.fights, unshared, tally.round_by(0.5)


def meets_goal(rules: AnyRuleset) -> bool:
    runs = [measure(four_against_four(rules)) for _ in range(RUNS)]
    played, unshared, rounds = map(statistics.median, zip(*runs, strict=True))
    print(
        f"{rules.key:<8} {played:>6,.0f} fights by the clock, {unshared:>6,.0f} by processor time "
        f"(goal {GOAL}), of about {rounds} rounds"
    )
    started = time.perf_counter()
    tally = sampling.play_out(four_against_four(rules))
    print(
        f"{'':<8} /odds encounter: {tally.fights} fights in {time.perf_counter() - started:.1f} s, "
        f"to a margin of {100 * tally.widest_margin:.1f} points"
    )
    return tally.widest_margin <= sampling.SIMULATION_MARGIN


def main() -> int:
    met = [meets_goal(rules) for rules in RULESETS.values()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
