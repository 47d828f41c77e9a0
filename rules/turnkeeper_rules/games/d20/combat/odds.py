"""The exact odds of an action, from the same steps that play it.

Damage has far too many dice to run the steps for each way that they can fall. So it is kept as a
distribution, and the steps are run once for each thing that it can lead to.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache, partial, reduce
from math import lcm
from typing import NamedTuple, cast

from turnkeeper_rules import dice
from turnkeeper_rules.core.combat.conditions import has_dropped
from turnkeeper_rules.core.interface.values import Attack, Forecast
from turnkeeper_rules.core.odds.branches import BranchingDice, every_outcome
from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.actions import choosing, library, uses, using
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import Damage, LayZone, SavingThrow
from turnkeeper_rules.games.d20.actions.run import Run
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, Sheet
from turnkeeper_rules.games.d20.terms import ABILITIES, CONCENTRATING
from turnkeeper_rules.refusal import Refused

from . import areas, conditions, health
from .damage import Rolled
from .health import Blow

_STAND_IN_HP = 20


@dataclass(frozen=True)
class _Spread:
    """The chance of each total, as whole numbers, which add far more quickly than fractions."""

    weights: Mapping[int, int] = field(default_factory=dict)
    out_of: int = 1

    @classmethod
    def of(cls, chances: Mapping[int, Fraction]) -> "_Spread":
        out_of = lcm(*(each.denominator for each in chances.values()))
        return cls({total: int(each * out_of) for total, each in chances.items()}, out_of)

    def plus(self, other: "_Spread") -> "_Spread":
        """Return the spread of the sum of two independent totals."""
        weights = defaultdict[int, int](int)
        for total, weight in self.weights.items():
            for more, its_weight in other.weights.items():
                weights[total + more] += weight * its_weight
        return _Spread(weights, self.out_of * other.out_of)

    def changed(self, change: Callable[[int], int]) -> "_Spread":
        weights = Counter[int]()
        for total, weight in self.weights.items():
            weights[change(total)] += weight
        return _Spread(weights, self.out_of)

    def times(self, chance: Fraction) -> "_Spread":
        return self.plus(_Spread({0: chance.numerator}, chance.denominator))

    def where(self, holds: Callable[[int], bool]) -> "_Spread":
        return _Spread({t: w for t, w in self.weights.items() if holds(t)}, self.out_of)

    def either(self, other: "_Spread") -> "_Spread":
        """Join the spreads of two cases that exclude each other."""
        out_of, weights = lcm(self.out_of, other.out_of), Counter[int]()
        for each in (self, other):
            weights.update({t: w * (out_of // each.out_of) for t, w in each.weights.items()})
        return _Spread(weights, out_of)

    @property
    def chance(self) -> Fraction:
        return Fraction(sum(self.weights.values()), self.out_of)

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(t * w for t, w in self.weights.items()), self.out_of)


_NOTHING = _Spread({0: 1})


class _Case(NamedTuple):
    """One way that the attacks so far can have gone."""

    table: D20Table
    """With the target's HP as they were, unless it has dropped."""
    hit: bool
    taken: _Spread


@dataclass
class _Weighing(Run):
    """A run that branches on what a blow leads to, and not on its dice."""

    taken: _Spread = _NOTHING

    def roll_damage(self, parts: Sequence[Damage]) -> list[Rolled]:
        return [Rolled(part, round(part.formula.mean), ()) for part in parts]

    def land(self, target: D20Creature, blow: Blow, rolled: Sequence[Rolled]) -> None:
        table, target = self.table, self.table.current(target)
        endings = [
            e
            for e in _endings(table, target, self.taken, _taken(table, target, blow, rolled))
            if e[1].weights
        ]
        fork = [(index, Fraction(1)) for index in range(len(endings))]
        typical, self.taken = endings[cast(BranchingDice, table.dice).take_branch(fork)]
        health.suffer(table, target, blow, typical)
        if not has_dropped(table, target):
            sheet = table.current(target).sheet
            table.set_sheet(
                target, replace(sheet, hp=target.sheet.hp, temp_hp=target.sheet.temp_hp)
            )


def forecast(
    table: D20Table, attacker: D20Creature, target: D20Creature, attack: Attack
) -> Forecast:
    chosen = name, action = choosing.chosen(attacker, attack.weapon)
    if action.heals:
        raise Refused(f"{name} heals. For its odds, use /odds roll {action.heals.formula or 1}.")
    if not action.harms:
        raise Refused(f"{name} harms nobody, so it has no odds.")
    using.require_fitting(chosen, attack)
    cases = [_Case(table, False, _NOTHING)]
    for part in using.parts_of(table, attacker, chosen, attack):
        if not action.routines or areas.spares_allies(table, attacker, target, part.action):
            for _ in range(part.action.missiles[0] if part.action.missiles else 1):
                after = partial(_after, attacker=attacker, target=target, part=part, attack=attack)
                cases = _merged(outcome for case in cases for outcome in after(case))
    down = (case for case in cases if health.is_down(case.table.current(target)))
    return Forecast(
        hit=sum((case.taken.chance for case in cases if case.hit), Fraction()),
        harm={"HP": sum((case.taken.mean for case in cases), Fraction())},
        drop=sum((case.taken.chance for case in down), Fraction()),
        note=_note(attacker, target, chosen),
    )


def stand_ins(table: D20Table, target: D20Creature) -> dict[str, D20Creature]:
    """Return foes that are ever harder to hit, and ever better at saves."""
    guesses = {}
    for ac in range(10, 21):
        saves = (
            {"save": 28 - ac} if is_old_school(table) else {f"{a} save": ac - 11 for a in ABILITIES}
        )
        label = f"save {28 - ac}" if is_old_school(table) else f"saves {ac - 11:+}"
        sheet = Sheet(hp=_STAND_IN_HP, max_hp=_STAND_IN_HP, stats={"ac": ac, **saves})
        guesses[f"AC {ac}, {label}, {_STAND_IN_HP} HP"] = replace(target, sheet=sheet)
    return guesses


def _after(
    case: _Case, attacker: D20Creature, target: D20Creature, part: Named, attack: Attack
) -> Iterator[_Case]:
    """Yield each way that one more attack can go."""
    if case.table.current(target) is not target and has_dropped(case.table, target):
        yield case
        return
    first = part.action.steps[0]
    steps = first.steps if isinstance(first, LayZone) else part.action.steps

    def play(rolling: BranchingDice) -> _Weighing:
        extra = () if case.hit else using.extra_of(attack, part.action)
        run = _Weighing(case.table.copy(rolling), attacker, part, attack, extra, taken=case.taken)
        run.play(steps, [target])
        return run

    for run, chance in every_outcome(play):
        yield _Case(run.table, case.hit or run.hit, run.taken.times(chance))


def _endings(
    table: D20Table, target: D20Creature, before: _Spread, blow: _Spread
) -> Iterator[tuple[int, _Spread]]:
    """Split a blow by what it leads to. Yield an amount that does each, and the damage in all."""
    sheet, felt = target.sheet, blow.where(bool)
    yield 0, before.plus(blow.where(lambda total: not total))
    if not sheet.hp:
        # At 0 HP, what kills outright is one blow, less what is left of the temporary HP.
        killed = suffered = _Spread()
        for so_far, weight in before.weights.items():
            earlier = _Spread({so_far: weight}, before.out_of)
            enough = sheet.max_hp + max(0, sheet.temp_hp - so_far)
            killed = killed.either(earlier.plus(felt.where(enough.__le__)))
            suffered = suffered.either(earlier.plus(felt.where(enough.__gt__)))
        yield from ((sheet.max_hp + sheet.temp_hp, killed), (1, suffered))
        return
    enough, dropped = sheet.hp + sheet.temp_hp, _Spread()
    alike = defaultdict[int, dict[int, int]](dict)
    for total, weight in felt.weights.items():
        dc = conditions.concentration_dc(table, total) if target.has(CONCENTRATING) else 0
        alike[dc][total] = weight
    for weights in alike.values():
        in_all = before.plus(_Spread(weights, felt.out_of))
        dropped = dropped.either(in_all.where(enough.__le__))
        yield min(weights), in_all.where(enough.__gt__)
    yield enough, dropped


def _taken(table: D20Table, target: D20Creature, blow: Blow, rolled: Sequence[Rolled]) -> _Spread:
    def of_type(type: str) -> _Spread:
        kinds = defences.applying(table, target, type, blow.source)
        least = blow.source.least if type == rolled[0].part.type else 0
        rolls = (_rolled(str(part.formula)) for part, _, _ in rolled if part.type == type)
        taken = partial(defences.taken, kinds=kinds, halved=blow.halved, least=least)
        return reduce(_Spread.plus, rolls).changed(lambda total: taken(max(0, total)))

    return reduce(_Spread.plus, map(of_type, blow.amounts), _NOTHING).changed(blow.lessened)


@lru_cache(maxsize=256)
def _rolled(formula: str) -> _Spread:
    return _Spread.of(dict(dice.odds(formula).items()))


def _merged(cases: Iterable[_Case]) -> list[_Case]:
    """Join the cases that differ only in the damage taken."""
    merged: list[_Case] = []
    for case in cases:
        state = case.hit, case.table.creatures, case.table.fight, case.table.board
        alike = (
            i
            for i, (t, hit, _) in enumerate(merged)
            if (hit, t.creatures, t.fight, t.board) == state
        )
        if (index := next(alike, None)) is None:
            merged.append(case)
        else:
            merged[index] = case._replace(taken=merged[index].taken.either(case.taken))
    return merged


def _note(attacker: D20Creature, target: D20Creature, chosen: Named) -> str:
    name, action = chosen
    notes = [] if uses.is_ready(attacker, chosen) else [f"{name} is used up for now."]
    if action.routines or action.missiles:
        notes.append(f"This is all of {name}, which hits if any of its attacks does.")
    elif action.takes_group and action.has(SavingThrow):
        notes.append(f"{name} hits if the target fails its save.")
    if action.shaping.rerolls:
        notes.append("The dice that it rolls again are not counted.")
    if any(own.trigger for side in (attacker, target) for own in library.actions(side).values()):
        notes.append("Reactions go by their standing answers, judged on average damage.")
    return " ".join(notes)
