"""Play one fight of the 2024 rules, with spells on a map, here and in `dnd5e-engine`.

    python -m benchmarks.peer PYTHON [--fights 200]

PYTHON is the path of an interpreter that has that engine, which needs 3.12. Both engines get the
creatures and the script of `peer_fight.py`. That engine moves its own monsters, so the script has
everyone choose a target as they do. A third row has our tactics play both sides instead.

The rows take turns, a batch of fights each, after one batch that is not counted. The time is that
of the processor, in one thread, from the roll of initiative to the fall of a side. The exit status
is 1 if the goal is missed, or if the scripted fights are not alike in both engines.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks import peer_fight as fight
from benchmarks.peer_fight import Outcome
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, fights, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import movement, positions
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.maps import BattleMap, Square, Terrain, Token
from turnkeeper_rules.core.model.state import FOES, PARTY, AnyCreature, Fight, Item, Orders
from turnkeeper_rules.core.model.table import AnyTable, Controller, Table
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.characters import building
from turnkeeper_rules.refusal import Refused

GOAL = 10
BATCH = 20
ALIKE_WINS, ALIKE_TURNS = 0.15, 0.15
"""How far apart the shares of wins may be, and the lengths, as a share of theirs."""

Policy = Callable[[AnyTable, AnyCreature], None]
Batch = tuple[float, list[Outcome]]


def set_up() -> AnyTable:
    rules, options = RULESETS["d20"], {"style": "2024"}
    table = Table(rules=rules, dice=DiceSource(lambda sides: 1), options=options, fight=Fight())
    table.map = BattleMap(terrain=Terrain(("." * fight.SIDE,) * fight.SIDE))

    def add(name: str, side: str, stats: str, at: fight.Square) -> AnyCreature:
        parsed, player = rules.stats.under(options).parse(stats), name if side == PARTY else None
        fights.join(table, sheets.create(table, name, name, parsed, side=side, player=player))
        positions.put(table, table.creatures[name], Token(Square(*at)))
        return table.creatures[name]

    for name, hero in fight.PARTY.items():
        scores = "; ".join(f"{ability} {score}" for ability, score in hero.scores.items())
        spells = ", ".join(spell for spell, _ in hero.spells)
        # That engine gives a weapon's mastery unasked, and no subclass.
        own = f"spells: {spells}" if spells else f"features: {fight.WEAPON} Mastery"
        without = "defaults, Improved Critical, Potent Cantrip"
        stats = f"class {hero.vocation} {fight.LEVEL}; hp {hero.hp}; ac {hero.ac}; {scores}"
        creature = add(name, PARTY, f"{stats}; without: {without}; {own}", hero.at)
        if not spells:
            building.refresh(table, table.set_items(creature, [Item(name=fight.WEAPON)]))
    club = f"action Club: +{fight.FOE_BONUS}, {fight.FOE_DAMAGE} bludgeoning"
    for name, at in fight.FOES.items():
        add(name, FOES, f"hp {fight.FOE_HP}; ac {fight.FOE_AC}; {club}", at)
    return table


def by_the_script(table: AnyTable, creature: AnyCreature) -> None:
    order = [id for slot in turns.begun_fight(table).order for id in slot.members]
    hp = {id: table.creatures[id].sheet.hp for id in order}
    at = {id: table.board.tokens[id].at for id in order if not table.creatures[id].has(DEAD)}
    turn = fight.turn_of(creature.id, hp, at, library.slots_left(creature))
    if turn.to:
        movement.move_to(table, creature, Square(*turn.to))
    target, attack = table.creatures[turn.target], Attack(weapon=turn.spell)
    if turn.spell and table.rules.takes_group(creature, attack):
        attacks.attack_group(table, creature, [target], attack)
    elif turn.spell or turn.strikes:
        attacks.attack_once(table, creature, target, attack)


def by_tactics(table: AnyTable, creature: AnyCreature) -> None:
    take_turn(table, creature, Orders(style="smart", spend=True))


def play(start: AnyTable, policy: Policy, seed: int) -> Outcome:
    table = start.copy(DiceSource(partial(random.Random(seed).randint, 1)))
    table.controller, rounds, taken = Controller.ORDERS, 0, 0
    fights.begin(table)
    turns.advance(table)
    while not (now := turns.begun_fight(table)).decided:
        table.events.clear()
        creature, rounds, taken = turns.up(table)[0], now.round, taken + 1
        with suppress(Refused):  # An opportunity attack may drop one who meant to strike.
            policy(table, creature)
        if turns.is_up(table, creature):
            turns.end_turn(table, table.current(creature), declared=False)
        turns.advance(table)
    return Outcome(turns.sides_standing(table) == [PARTY], rounds, taken)


def ours(start: AnyTable, policy: Policy, seeds: Sequence[int]) -> Batch:
    started = time.process_time()
    outcomes = [play(start, policy, seed) for seed in seeds]
    return time.process_time() - started, outcomes


def theirs(peer: "subprocess.Popen[str]", seeds: Sequence[int]) -> Batch:
    assert peer.stdout, "it was started with a pipe"
    print(json.dumps(list(seeds)), file=peer.stdin, flush=True)
    if not (line := peer.stdout.readline()):
        sys.exit("That Python could not play the fight. Does it have dnd5e-engine?")
    seconds, outcomes = json.loads(line)
    return seconds, [Outcome(*outcome) for outcome in outcomes]


@dataclass
class Row:
    name: str
    play: Callable[[Sequence[int]], Batch]
    seconds: float = 0
    outcomes: list[Outcome] = field(default_factory=list)

    def add(self, seeds: Sequence[int]) -> None:
        seconds, outcomes = self.play(seeds)
        self.seconds += seconds
        self.outcomes += outcomes

    @property
    def pace(self) -> float:
        return len(self.outcomes) / self.seconds

    def mean(self, what: str) -> float:
        return float(mean(getattr(outcome, what) for outcome in self.outcomes))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("python")
    parser.add_argument("--fights", type=int, default=200)
    arguments, start, pipe = parser.parse_args(), set_up(), subprocess.PIPE
    command, root = [arguments.python, "-m", "benchmarks.peer_theirs"], Path(__file__).parents[1]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=root) as peer:
        rows = other, scripted, _ = (
            Row("dnd5e-engine, scripted", partial(theirs, peer)),
            Row("Turnkeeper, scripted", partial(ours, start, by_the_script)),
            Row("Turnkeeper, full tactics", partial(ours, start, by_tactics)),
        )
        for row in rows:
            row.play(range(BATCH))
        for first in range(BATCH, BATCH + max(1, arguments.fights), BATCH):
            for row in rows:
                row.add(range(first, first + BATCH))
    print(f"{len(other.outcomes)} fights each:")
    for row in rows:
        print(
            f"{row.name:26}{row.pace:6.1f} a second ({row.pace / other.pace:.2f}x), "
            f"{row.mean('rounds'):.1f} rounds, {row.mean('turns'):.1f} turns, "
            f"the party wins {row.mean('is_won'):.0%}"
        )
    is_alike = (
        abs(scripted.mean("is_won") - other.mean("is_won")) <= ALIKE_WINS
        and abs(scripted.mean("turns") / other.mean("turns") - 1) <= ALIKE_TURNS
    )
    print(f"The scripted fights are {'' if is_alike else 'not '}alike. The goal is {GOAL}x.")
    return int(not (is_alike and scripted.pace >= GOAL * other.pace))


if __name__ == "__main__":
    sys.exit(main())
