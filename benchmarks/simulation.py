"""Count the fights of four against four that `/odds encounter` plays in its two seconds.

    python benchmarks/simulation.py

The sides are each game's example characters and sample monsters. The count by the wall clock is
what a GM sees. The goal is judged by processor time, which other work on the machine moves less.
The exit status is 1 if it is missed.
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

GOAL = 500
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
    start = time.process_time()
    tally = sampling.play_out(table)
    unshared = tally.fights * sampling.SIMULATION_SECONDS / (time.process_time() - start)
    return tally.fights, unshared, tally.round_by(0.5)


def meets_goal(rules: AnyRuleset) -> bool:
    runs = [measure(four_against_four(rules)) for _ in range(RUNS)]
    played, unshared, rounds = map(statistics.median, zip(*runs, strict=True))
    print(
        f"{rules.key:<8} {played:>6,.0f} fights by the clock, {unshared:>6,.0f} by processor time "
        f"(goal {GOAL}), of about {rounds} rounds"
    )
    return bool(unshared >= GOAL)


def main() -> int:
    met = [meets_goal(rules) for rules in RULESETS.values()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
