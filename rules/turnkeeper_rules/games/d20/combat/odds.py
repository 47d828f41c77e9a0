"""The exact odds of an action.

A multiattack has far too many dice to run it for each way that they can fall. So each d20 is
rolled every way by the rule itself, and damage is added up as distributions.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache, partial, reduce
from math import lcm
from operator import not_
from typing import NamedTuple, TypeVar

from turnkeeper_rules import dice
from turnkeeper_rules.core.combat.conditions import has_dropped, rouse
from turnkeeper_rules.core.interface.values import Attack, Forecast
from turnkeeper_rules.core.odds.branches import every_outcome
from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.actions import choosing, uses
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import Action, Damage, Harm
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, Sheet
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.refusal import Refused

from . import areas, attacks, conditions, damage, health

T = TypeVar("T")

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

    target: D20Creature
    """With its conditions and death saves as they now are, and its HP as they were."""
    hit: bool
    taken: _Spread
    dropped: bool = False
    """These attacks have dropped it, so no more are made."""


def forecast(
    table: D20Table, attacker: D20Creature, target: D20Creature, attack: Attack
) -> Forecast:
    chosen = choosing.chosen(attacker, attack.weapon)
    if chosen.action.heals:
        raise Refused(f"{chosen.name} heals. For its odds, use /odds roll {chosen.action.heals}.")
    if chosen.action.takes_group:
        attacks.require_fitting(chosen, attack)
    matchup = _Matchup(table, attacker, attack)
    cases = [_Case(target, False, _NOTHING)]
    for part in attacks.parts_of(table, attacker, chosen, attack):
        if chosen.action.routines and not areas.spares_allies(table, attacker, target, part.action):
            continue
        cases = _merged(outcome for case in cases for outcome in matchup.after(case, part))
    down = (case for case in cases if case.dropped or health.is_down(case.target))
    return Forecast(
        hit=sum((case.taken.chance for case in cases if case.hit), Fraction()),
        harm={"HP": sum((case.taken.mean for case in cases), Fraction())},
        drop=sum((case.taken.chance for case in down), Fraction()),
        note=_note(attacker, chosen),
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


class _Matchup:
    def __init__(self, table: D20Table, attacker: D20Creature, attack: Attack) -> None:
        self.table, self.attacker, self.attack = table, attacker, attack

    def after(self, case: _Case, part: Named) -> Iterator[_Case]:
        """Yield each way that one more attack can go."""
        action, extra = part.action, () if case.hit else attacks.extra_of(self.attack)
        if case.dropped:
            yield case
        elif action.bonus is None:
            yield from (self._saving if action.save else self._hit)(case, action, extra)
        else:
            yield from self._rolling(case, part, extra)

    def _rolling(self, case: _Case, part: Named, extra: Sequence[Damage]) -> Iterator[_Case]:
        action = part.action
        verdicts = self._chances(
            lambda table: (
                attacks.roll_to_hit(table, self.attacker, case.target, part, self.attack).verdict
            )
        )
        for verdict, chance in verdicts.items():
            rolled = case._replace(taken=case.taken.times(chance))
            if verdict == "miss":
                yield rolled
                continue
            for hit in _merged(self._hit(rolled, action, extra, critical=verdict == "critical")):
                yield from (
                    self._saving(hit, action, ()) if action.save and not hit.dropped else [hit]
                )

    def _hit(
        self, case: _Case, action: Action, extra: Sequence[Damage], *, critical: bool = False
    ) -> Iterator[_Case]:
        table, parts = self.table, (*action.harm.damage, *extra)
        parts = tuple(damage.formulas(table, self.attacker, parts, critical=critical))
        blow = _taken(table, case.target, parts, damage.source_of(table, action, is_hit=True))
        for hurt in self._hurt(case._replace(hit=True), blow, critical=critical):
            yield self._afflicted(hurt, action.harm)

    def _saving(self, case: _Case, action: Action, extra: Sequence[Damage]) -> Iterator[_Case]:
        save, source = action.save, damage.source_of(self.table, action, is_hit=False)
        assert save is not None
        parts = damage.formulas(self.table, self.attacker, (*save.harm.damage, *extra))
        saves = self._chances(
            lambda table: bool(attacks.roll_save(table, case.target, action, self.attack).passed)
        )
        for passed, chance in saves.items():
            felt = parts if save.half or not passed else ()
            blow = _taken(self.table, case.target, felt, source, halved=passed)
            rolled = _Case(case.target, case.hit or not passed, case.taken.times(chance))
            for hurt in self._hurt(rolled, blow):
                yield hurt if passed else self._afflicted(hurt, save.harm)

    def _hurt(self, case: _Case, blow: _Spread, *, critical: bool = False) -> Iterator[_Case]:
        """Yield a blow that does nothing, one that drops the target, and any other."""
        sheet, felt = case.target.sheet, blow.where(bool)
        yield case._replace(taken=case.taken.plus(blow.where(not_)))
        if sheet.hp:
            total, enough = case.taken.plus(felt), sheet.hp + sheet.temp_hp
            yield case._replace(taken=total.where(enough.__le__), dropped=True)
            yield self._changed(case._replace(taken=total.where(enough.__gt__)), rouse)
            return
        # At 0 HP, what kills outright is one blow, less what is left of the temporary HP.
        suffered = self._changed(case, partial(health.suffer_at_zero, critical=critical))
        for so_far, weight in case.taken.weights.items():
            before = _Spread({so_far: weight}, case.taken.out_of)
            enough = sheet.max_hp + max(0, sheet.temp_hp - so_far)
            yield case._replace(taken=before.plus(felt.where(enough.__le__)), dropped=True)
            yield suffered._replace(taken=before.plus(felt.where(enough.__gt__)))

    def _chances(self, rule: Callable[[D20Table], T]) -> dict[T, Fraction]:
        chances = defaultdict[T, Fraction](Fraction)
        for result, chance in every_outcome(lambda rolling: rule(self.table.copy(rolling))):
            chances[result] += chance
        return chances

    def _afflicted(self, case: _Case, harm: Harm) -> _Case:
        if case.dropped or not harm.condition:
            return case
        return self._changed(case, partial(conditions.afflict, harm=harm))

    def _changed(self, case: _Case, rule: Callable[[D20Table, D20Creature], None]) -> _Case:
        """Apply a rule that rolls no dice to a case's target."""
        table = self.table.copy(self.table.dice)
        rule(table, table.put(case.target))
        dropped = has_dropped(table, case.target)
        return case._replace(target=table.current(case.target), dropped=dropped)


def _taken(
    table: D20Table,
    target: D20Creature,
    parts: Sequence[Damage],
    source: defences.Source,
    *,
    halved: bool = False,
) -> _Spread:
    def of_type(type: str) -> _Spread:
        kinds = defences.applying(table, target, type, source)
        least = source.least if type == parts[0].type else 0
        rolls = (_rolled(str(each.formula)) for each in parts if each.type == type)
        rolled = reduce(_Spread.plus, rolls)
        return rolled.changed(partial(defences.taken, kinds=kinds, halved=halved, least=least))

    return reduce(_Spread.plus, map(of_type, {each.type for each in parts}), _NOTHING)


@lru_cache(maxsize=256)
def _rolled(formula: str) -> _Spread:
    return _Spread.of(dict(dice.odds(formula).items()))


def _merged(cases: Iterable[_Case]) -> list[_Case]:
    """Join the cases that differ only in the damage taken, and leave out the impossible."""
    alike: dict[object, _Case] = {}
    for case in (case for case in cases if case.taken.weights):
        state = None if case.dropped else (case.target.conditions, case.target.sheet.failures)
        key = state, case.hit
        alike[key] = (
            case._replace(taken=alike[key].taken.either(case.taken)) if key in alike else case
        )
    return list(alike.values())


def _note(attacker: D20Creature, chosen: Named) -> str:
    notes = [] if uses.is_ready(attacker, chosen) else [f"{chosen.name} is used up for now."]
    if chosen.action.routines:
        notes.append(f"This is all of {chosen.name}, which hits if any of its attacks does.")
    elif chosen.action.takes_group and chosen.action.save:
        notes.append(f"{chosen.name} hits if the target fails its save.")
    return " ".join(notes)
