"""Simulate a fight many times with the real rules, to estimate how it will end."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from math import sqrt

from turnkeeper_rules.core.combat import choices, fights, turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import doors, fog
from turnkeeper_rules.core.model.dice_source import DiceSource, Die
from turnkeeper_rules.core.model.options import FOG, MONSTERS, OFF
from turnkeeper_rules.core.model.state import AnyCreature, Orders
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.refusal import Refused

MOST_ROUNDS = 100
"""A fight that is still undecided after this many more rounds counts as a stalemate."""

_Z = 1.96  # For 95% confidence.
_AT_THEIR_BEST = Orders(style="smart", spend=True)


@dataclass
class Tally:
    """Counts of the simulated fights in which each thing happened."""

    fights: int = 0
    wins: Counter[str] = field(default_factory=Counter)
    """By side."""
    stalemates: int = 0
    rounds: Counter[int] = field(default_factory=Counter)
    """By the round in which a fight was decided."""
    drops: Counter[str] = field(default_factory=Counter)
    """By creature id, the fights that it ended down. This includes deaths."""
    deaths: Counter[str] = field(default_factory=Counter)

    @property
    def wipeouts(self) -> int:
        """Fights that left nobody standing."""
        return self.fights - self.stalemates - self.wins.total()

    @property
    def widest_margin(self) -> float:
        """The margin of error of the least certain share: of an outcome, a drop or a death."""
        counts = (*self.wins.values(), *self.drops.values(), *self.deaths.values())
        return max(margin(each, self.fights) for each in {self.stalemates, self.wipeouts, *counts})

    def round_by(self, share: float) -> int:
        """Return the round by which this share of the decided fights had ended."""
        ordered = sorted(self.rounds.elements())
        return ordered[int(share * (len(ordered) - 1))]


def margin(count: int, trials: int) -> float:
    """Return the margin of error of a proportion: its Wilson interval's longer side, never 0."""
    share, pull = count / trials, _Z**2 / trials
    spread = sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (pull * abs(0.5 - share) + spread) / (1 + pull)


def simulate(table: AnyTable, die: Die, keep_going: Callable[[], bool], enough: float = 0) -> Tally:
    """Simulate the rest of the fight while `keep_going`, or until the margin is small `enough`.

    A fight that is interrupted is not counted.
    """
    tally, start = Tally(), table.copy(table.dice)
    # Sides that are hidden from each other would never fight.
    start.options = {**table.options, FOG.name: OFF, MONSTERS.name: "auto"}
    doors.forget_untried_locks(start)
    fog.update(start)
    turns.reveal(start, *start.fighters)
    while last_round := _play_out(scratch := start.copy(DiceSource(die)), keep_going):
        _count(tally, scratch, last_round)
        if tally.widest_margin <= enough:
            break
    return tally


def _play_out(table: AnyTable, keep_going: Callable[[], bool]) -> int | None:
    """Play to a decision or a stalemate. Return the last round played, or None if interrupted."""
    table.controller = Controller.ORDERS
    if not fights.require_fight(table).round:
        fights.begin(table)
    choices.settle(table)
    first = latest = turns.begun_fight(table).round
    while keep_going():
        turns.advance(table)
        fight = turns.begun_fight(table)
        if fight.decided or not fight.spent or fight.round >= first + MOST_ROUNDS:
            return latest
        latest = fight.round
        table.events.clear()
        _take_turn(table, turns.up(table)[0])
    return None


def _take_turn(table: AnyTable, creature: AnyCreature) -> None:
    with suppress(Refused):
        take_turn(table, creature, creature.orders or _AT_THEIR_BEST)
    if turns.is_up(table, creature):
        turns.end_turn(table, creature, declared=False)


def _count(tally: Tally, table: AnyTable, last_round: int) -> None:
    tally.fights += 1
    if turns.begun_fight(table).decided:
        tally.wins.update(turns.sides_standing(table))
        tally.rounds[last_round] += 1
    else:
        tally.stalemates += 1
    tally.drops.update(each.id for each in table.fighters if table.rules.is_down(each))
    tally.deaths.update(each.id for each in table.fighters if each.has(DEAD))
