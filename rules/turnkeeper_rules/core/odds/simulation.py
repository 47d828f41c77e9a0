"""Simulate a fight many times with the real rules, to estimate how it will end."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, fields
from math import ceil, sqrt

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


@dataclass(frozen=True)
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

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))

    @property
    def wipeouts(self) -> int:
        """Fights that left nobody standing."""
        return self.fights - self.stalemates - self.wins.total()

    @property
    def widest_margin(self) -> float:
        """The margin of error of the least certain share: of an outcome, a drop or a death."""
        return self._margin_after(self.fights)

    def fights_short_of(self, enough: float) -> int:
        """Return how many more fights would make every margin this small, if the shares held."""
        totals = range(self.fights or 1, self.fights + ceil((_Z / enough) ** 2) + 1)
        first = bisect_left(totals, True, key=lambda total: self._margin_after(total) <= enough)
        return totals[first] - self.fights

    def _margin_after(self, trials: int) -> float:
        counts = (*self.wins.values(), *self.drops.values(), *self.deaths.values())
        scale = trials / (self.fights or 1)
        shown = {self.stalemates, self.wipeouts, *counts}
        return max(margin(min(trials, seen * scale), trials) for seen in shown)

    def round_by(self, share: float) -> int:
        """Return the round by which this share of the decided fights had ended."""
        ordered = sorted(self.rounds.elements())
        return ordered[int(share * (len(ordered) - 1))]


def margin(count: float, trials: int) -> float:
    """Return the margin of error of a proportion: its Wilson interval's longer side, never 0."""
    share, pull = count / trials, _Z**2 / trials
    spread = sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (pull * abs(0.5 - share) + spread) / (1 + pull)


def simulate(
    table: AnyTable,
    die: Die,
    keep_going: Callable[[], bool],
    is_enough: Callable[[Tally], bool] = lambda tally: False,
) -> Tally:
    """Play the rest of the fight again and again, until the tally `is_enough`.

    `keep_going` is asked before every turn. The fight that it interrupts is not counted.
    """
    tally, start = Tally(), table.copy(table.dice)
    # Sides that are hidden from each other would never fight.
    start.options = {**table.options, FOG.name: OFF, MONSTERS.name: "auto"}
    doors.forget_untried_locks(start)
    fog.update(start)
    turns.reveal(start, *start.fighters)
    while last_round := _play_out(scratch := start.copy(DiceSource(die)), keep_going):
        tally += _tally_of(scratch, last_round)
        if is_enough(tally):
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


def _tally_of(table: AnyTable, last_round: int) -> Tally:
    is_decided, fighters = turns.begun_fight(table).decided, table.fighters
    return Tally(
        fights=1,
        wins=Counter(turns.sides_standing(table) if is_decided else ()),
        stalemates=int(not is_decided),
        rounds=Counter([last_round] if is_decided else ()),
        drops=Counter([fighter.id for fighter in fighters if table.rules.is_down(fighter)]),
        deaths=Counter([fighter.id for fighter in fighters if fighter.has(DEAD)]),
    )
