"""A spell as its caster's features change it. A change that does not fit it costs nothing."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar, assert_never

from turnkeeper_rules.games.d20.compendium.entries import Entry, key_of
from turnkeeper_rules.games.d20.terms import DAMAGE_TYPES

from . import does
from .formulas import Formula
from .model import (
    ACTION,
    BONUS_ACTION,
    Action,
    AttackRoll,
    Damage,
    Deal,
    Give,
    LayZone,
    Push,
    Restore,
    SavingThrow,
    Step,
    inner_texts,
)
from .notation import ROUNDS_IN
from .steps.beings import Summon
from .steps.branches import HalfOnMiss
from .steps.casting_time import Takes
from .steps.spell_changes import ChangeSpells, Kind

StepT = TypeVar("StepT", bound=Step)

_TOUCH, _FAR_TOUCH = 5, 30
_A_DAY = 24 * ROUNDS_IN["hour"]
_MORE_TARGETS = re.compile(r"up to \{[0-9]+\+up\} target")


def changes_in(actions: Mapping[str, Action]) -> list[tuple[str, ChangeSpells]]:
    """List the changes that some actions make, with their names."""
    steps = ((name, step) for name, action in actions.items() for step in action.steps)
    return [(name, step) for name, step in steps if isinstance(step, ChangeSpells)]


def readied_by(action: Action) -> list[ChangeSpells]:
    """List the changes that an action grants, for the next spell."""
    grants = (grant for step in action.steps if isinstance(step, Give) for grant in step.grants)
    granted = {name: does.read_named(name, text) for name, text in grants}
    return [change for _, change in changes_in(granted)]


def changed(spell: Action, entry: Entry, changes: list[tuple[str, ChangeSpells]]) -> Action:
    """Of the changes that spend the same counter, only the first applies, and any that combine."""
    level, spent = spell.level or 0, set[str | None]()
    for name, change in changes:
        is_barred = change.counter in spent and not change.has("combines")
        if is_barred or level not in change.levels or not _is_in(change.scope, spell, entry):
            continue
        before = spell
        for kind, amount in change.terms:
            spell = _with(spell, kind, amount.at(level), change, entry)
        if change.counter and spell != before:
            spent |= set() if change.has("combines") else {change.counter}
            price = change.counter, max(1, change.price.at(level))
            spell = _shaped(spell, by=(*spell.shaping.by, name))
            spell = replace(spell, surcharge=(*spell.surcharge, price))
    return spell


def _is_in(scope: str, spell: Action, entry: Entry) -> bool:
    kinds = "", entry.school, *entry.classes, *(part.type for part in _damage_of(spell))
    nouns = ("spells",) if entry.level else ("spells", "cantrips")
    scopes = entry.name, *(f"{kind} {noun}" for kind in kinds for noun in nouns)
    return key_of(scope) in map(key_of, scopes)


def _damage_of(spell: Action) -> Iterator[Damage]:
    for step in spell.every_step:
        yield from step.parts if isinstance(step, Deal) else ()
        for text in inner_texts(step):
            yield from _damage_of(does.read_inner(text))


def _with(spell: Action, kind: Kind, number: int, change: ChangeSpells, entry: Entry) -> Action:
    """Return a spell with one change, or as it is if that does not fit it."""
    first = next(_damage_of(spell), None)
    has_save = spell.has(SavingThrow)
    match kind:
        case "+N to each hit":
            return _each(spell, AttackRoll, lambda s: replace(s, damage=_more(s.damage, number)))
        case "+N to one damage roll":
            more = Damage(Formula(flat=number), first.type if first else "")
            adds = (*spell.shaping.adds_once, more)
            return _shaped(spell, first and number, adds_once=adds)
        case "+N healing":
            return _healing(spell, lambda formula: replace(formula, flat=formula.flat + number))
        case "heals its caster by N":
            return _shaped(spell, not spell.harms, heals_caster=number)
        case "pushes N":
            return _each(spell, AttackRoll, lambda s: replace(s, on_hit=(*s.on_hit, Push(number))))
        case "range N":
            return replace(spell, range=(number, number))
        case "spares N allies":
            return _shaped(spell, has_save and spell.area, spares=number)
        case "saves for N allies":
            return _shaped(spell, has_save and spell.area, saves_for=number)
        case "rerolls N dice":
            return _shaped(spell, first, rerolls=number)
        case "dN backlash":
            return _shaped(
                spell, first and number and change.counter, backlash=(number, change.counter)
            )
        case "fullest healing":
            return _healing(spell, _fullest)
        case "fullest damage":
            return _each(spell, Deal, _fullest_damage)
        case "half on a success":
            return _each(spell, SavingThrow, _with_half)
        case "half on a miss":
            return _each(spell, AttackRoll, lambda s: replace(s, on_hit=(*s.on_hit, HalfOnMiss())))
        case "+N to the DC":
            return _each(spell, SavingThrow, lambda s: replace(s, dc=s.dc and s.dc + number))
        case "one more target":
            grows = any(_MORE_TARGETS.search(text) for text in entry.does.values())
            return replace(spell, most_targets=(spell.most_targets or 1) + 1) if grows else spell
        case "without a slot":
            fits = spell.level == entry.level and not spell.trigger
            return replace(spell, counter=None, free_with=None) if fits else spell
        case "double range":
            return _farther(spell)
        case "double duration":
            longer = _each(_each(spell, Give, _longer), LayZone, _longer)
            return replace(longer, rounds=_doubled(spell.rounds))
        case "quickened":
            fits = spell.cost == ACTION and not spell.has(Takes)
            return replace(spell, cost=BONUS_ACTION) if fits else spell
        case "twinned":
            twinned = _shaped(replace(spell, most_targets=2, missiles=None), is_twinned=True)
            return twinned if _is_for_one(spell) else spell
        case "heightened":
            return _shaped(spell, has_save, is_heightened=True)
        case "unnoticed":
            return _shaped(spell, is_unnoticed=True)
        case "resisted for N minutes":
            type = change.scope.lower().removesuffix(" spells")
            resists = type, number * ROUNDS_IN["minute"]
            return _shaped(spell, number and type in DAMAGE_TYPES, resists=resists)
        case "combines":
            return spell
    assert_never(kind)


def _shaped(spell: Action, fits: object = True, **fields: Any) -> Action:
    return replace(spell, shaping=spell.shaping._replace(**fields)) if fits else spell


def _each(spell: Action, kind: type[StepT], change: Callable[[StepT], Step]) -> Action:
    """Change every step of a kind, however deep."""

    def walk(value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(walk, value))
        if not isinstance(value, Step):
            return value
        step: Any = type(value)(**{name: walk(part) for name, part in vars(value).items()})
        return change(step) if isinstance(step, kind) else step

    return replace(spell, steps=walk(spell.steps))


def _more(deal: Deal, points: int) -> Deal:
    first = [
        p._replace(formula=replace(p.formula, flat=p.formula.flat + points)) for p in deal.parts[:1]
    ]
    return replace(deal, parts=(*first, *deal.parts[1:]))


def _healing(spell: Action, change: Callable[[Formula], Formula]) -> Action:
    def changed(step: Restore) -> Restore:
        return Restore(change(step.formula)) if step.formula and not step.temporary else step

    return _each(spell, Restore, changed)


def _fullest(formula: Formula) -> Formula:
    """The dice stay, so that a critical hit doubles them."""
    dice = (term._replace(operators=f"mi{term.sides}") for term in formula.dice)
    return replace(formula, dice=tuple(dice))


def _fullest_damage(deal: Deal) -> Deal:
    return replace(deal, parts=tuple(p._replace(formula=_fullest(p.formula)) for p in deal.parts))


def _with_half(save: SavingThrow) -> SavingThrow:
    deals = (step for step in save.on_failure if isinstance(step, Deal) and step.parts)
    halves = tuple(replace(deal, halved=True) for deal in deals)
    return replace(save, on_success=save.on_success or halves)


def _farther(spell: Action) -> Action:
    if spell.range:
        return replace(spell, range=(2 * spell.range[0], 2 * spell.range[1]))
    is_touch = not (spell.on_self or spell.area) and spell.farthest == _TOUCH
    return replace(spell, reach=_FAR_TOUCH) if is_touch else spell


def _longer(step: Give | LayZone) -> Step:
    return replace(step, rounds=_doubled(step.rounds))


def _doubled(rounds: int | None) -> int | None:
    is_long = rounds and ROUNDS_IN["minute"] <= rounds < _A_DAY
    return min(_A_DAY, 2 * rounds) if rounds and is_long else rounds


def _is_for_one(spell: Action) -> bool:
    count = spell.missiles[0] if spell.missiles else spell.most_targets or 1
    is_aimed = bool(spell.farthest) and not (spell.on_self or spell.area or spell.trigger)
    return count == 1 and is_aimed and not spell.has(Summon)
