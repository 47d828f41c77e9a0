"""The actions that a creature has, and finding the one that is meant."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple, TypeVar

from turnkeeper_rules.core.interface.values import UNARMED
from turnkeeper_rules.core.memo import by_identity
from turnkeeper_rules.core.model.state import Condition, Grants
from turnkeeper_rules.core.parsing.names import fold, matches, pick
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20 import content, notes
from turnkeeper_rules.games.d20.compendium import entries, known, numbers
from turnkeeper_rules.games.d20.compendium.known import Carried, Known
from turnkeeper_rules.games.d20.gear import stock
from turnkeeper_rules.games.d20.sheet import ACTION, COUNTER, D20Creature, edition_on, named

from . import changing, does, model
from .formulas import Formula
from .model import BONUS_ACTION, PASSIVE, Action, AttackRoll, Deal, Give, Limit, When
from .steps.beings import Become, Summon
from .steps.casting_time import Takes

StepT = TypeVar("StepT", bound=model.Step)

OFF_HAND, RITUAL = "Off-hand ", " (ritual)"

_CHOICE = re.compile(r"(.+?) \(([^()0-9]+)\)( \((?:level [1-9]|ritual)\))?")
_UPCAST = re.compile(r"(.+) \((?:level ([1-9])|ritual)\)")
_RITUAL_TIME = Takes(minutes=10)


class Named(NamedTuple):
    name: str
    action: Action


UNARMED_STRIKE = Named(
    "an unarmed strike",
    does.read("+str+prof, 1+str bludgeoning, weapon (unarmed, strength)").compiled(),
)
OLD_SCHOOL_STRIKE = UNARMED_STRIKE._replace(
    action=does.read("+str+prof, 1d2+str bludgeoning").compiled()
)


class Repertoire:
    """The actions and counters of every sheet that has the same stats, and is granted the same."""

    def __init__(self, stats: Stats, grants: Grants = (), homebrew: Carried = ()) -> None:
        self.stats, self.spells = stats, known.on_sheet(stats, "spell", homebrew)
        self.edition, self.homebrew = edition_on(stats), homebrew
        self.features = known.on_sheet(stats, "feature", homebrew)
        listed = [*self.features, *(spell for spell in self.spells if spell.is_prepared)]
        written = {**named(stats, ACTION), **dict(grants)}
        self.sources = {
            name: source
            for source in listed
            for name in source.entry.does
            if name not in written and known.text_of(source, name, stats)
        }
        """The entry that each action comes from, if it is not written on the sheet.

        One whose text comes to nothing at this level is left out.
        """
        self.actions = {name: does.read_named(name, text) for name, text in written.items()}
        self.actions |= {name: known.action_of(k, name, stats) for name, k in self.sources.items()}
        for name in [name for name in self.sources if self._lacks_a_part(name)]:
            del self.sources[name], self.actions[name]
        self.changes = changing.changes_in(self.actions)
        if self.changes:
            self.actions |= {name: self._changed(name, self.actions[name]) for name in self.sources}
        self.texts = written | {
            name: known.text_of(k, name, stats) for name, k in self.sources.items()
        }
        own = {name: does.read_limit(text) for name, text in named(stats, COUNTER).items()}
        self.counters = dict[str, Limit]()
        for name, limit in known.counters(stats, listed):  # Two classes share the larger.
            self.counters[name] = max(limit, self.counters.get(name, limit), key=attrgetter("most"))
        self.counters |= own
        limited = {name: action.limit for name, action in self.actions.items() if action.limit}
        self.limits = limited | self.counters
        self._all_texts, self._upcast = " ".join(self.texts.values()), dict[str, Action]()

    def _lacks_a_part(self, name: str) -> bool:
        parts = (part for routine in self.actions[name].routines for _, part in routine)
        return not all(same_as(part, self.actions) for part in parts)

    def _changed(self, name: str, action: Action) -> Action:
        entry = self.sources[name].entry
        return changing.changed(action, entry, self.changes) if entry.kind == "spell" else action

    def mentions(self, words: str) -> bool:
        return words in self._all_texts

    def get(self, name: str) -> Action | None:
        """Return an action by its exact name, which may end in the level that it is cast at."""
        if action := self.actions.get(name) or self._upcast.get(name):
            return action
        found = _UPCAST.fullmatch(name)
        if not (found and (source := self.sources.get(found[1]))):
            return None
        if found[2] and source.takes_slot and int(found[2]) >= (source.entry.level or 0):
            raised = known.action_of(source, found[1], self.stats, int(found[2]))
            self._upcast[name] = self._changed(found[1], raised)
        elif not found[2] and source.entry.ritual and source.takes_slot:
            plain = self.actions[found[1]]
            self._upcast[name] = replace(plain, counter=None, steps=(*plain.steps, _RITUAL_TIME))
        return self._upcast.get(name)

    def spell(self, name: str) -> Known | None:
        """Return the listed spell that an action casts."""
        source = self.sources.get(base_name(name))
        return source if source and source.entry.kind == "spell" else None

    def at_level(self, name: str, level: int) -> Named:
        name = name if level == self.actions[name].level else f"{name} (level {level})"
        action = self.get(name)
        assert action is not None, "only a spell is cast at a level"
        return Named(name, action)

    @cached_property
    def standard(self) -> dict[str, Action]:
        """The actions that everyone has in fifth edition, in this sheet's numbers."""
        texts, figures = content.load("actions", self.edition), numbers.of(self.stats)
        return {n: does.read_named(n, numbers.filled(text, figures)) for n, text in texts.items()}

    @cached_property
    def noted(self) -> Mapping[str, Action]:
        return notes.as_actions(tuple(self.stats.items()))

    @cached_property
    def slots(self) -> dict[int, list[str]]:
        """The counters of each level's slots. Pact slots come back sooner, so they are first."""
        levels = range(1, entries.HIGHEST_SLOT + 1)
        names = {level: (known.pact_name(level), known.slot_name(level)) for level in levels}
        had = {level: [n for n in both if n in self.counters] for level, both in names.items()}
        return {level: found for level, found in had.items() if found}

    @cached_property
    def routines(self) -> list[list[str]]:
        """The attacks, one by one, of each multiattack that takes an action."""
        own = self.actions
        return [
            [same_as(name, own) or name for count, name in routine for _ in range(count)]
            for action in own.values()
            if action.cost == model.ACTION
            for routine in action.routines
        ]

    @cached_property
    def passives(self) -> tuple[Condition, ...]:
        always = (action for action in self.actions.values() if action.cost == PASSIVE)
        gifts = (step for action in always for step in action.steps if isinstance(step, Give))
        return tuple(Condition(gift.condition, effect=gift.effect) for gift in gifts)

    def passive(self, kind: type[StepT]) -> list[StepT]:
        """List the steps of a kind that are always at work."""
        return [step for step in self._passive_clauses if isinstance(step, kind)]

    @cached_property
    def _passive_clauses(self) -> list[model.Clause]:
        steps = (step for action in self.actions.values() for step in action.steps)
        return [step for step in steps if isinstance(step, model.Clause) and step.is_passive]

    @cached_property
    def auras(self) -> dict[str, Action]:
        """The zones that are always around it."""
        return {n: a for n, a in self.actions.items() if a.cost == PASSIVE and a.has(model.LayZone)}

    @cached_property
    def triggered(self) -> dict[When, list[str]]:
        found: dict[When, list[str]] = {}
        for name, action in self.actions.items():
            if action.trigger:
                found.setdefault(action.trigger, []).append(name)
        return found


@lru_cache(maxsize=1024)
def repertoire(
    stats: tuple[tuple[str, int | str], ...], grants: Grants = (), homebrew: Carried = ()
) -> Repertoire:
    return Repertoire(dict(stats), grants, homebrew)


@by_identity
def _with_stats(stats: Stats, grants: Grants, homebrew: Carried) -> Repertoire:
    """A sheet keeps its stats through wounds and spent uses, so they need not be read again."""
    return repertoire(tuple(stats.items()), grants, homebrew)


@by_identity
def of(creature: D20Creature) -> Repertoire:
    grants: Grants = ()
    for condition in creature.conditions:
        grants += condition.cause.grants if condition.cause else ()
    return _with_stats(creature.sheet.stats, grants, creature.sheet.homebrew)


def spells(creature: D20Creature) -> list[Known]:
    return of(creature).spells


@lru_cache(maxsize=2048)
def base_name(name: str) -> str:
    """Take off the level that a spell is cast at."""
    return found[1] if (found := _UPCAST.fullmatch(name)) else name


@by_identity
def slots_left(creature: D20Creature) -> Mapping[int, int]:
    """Count the slots of each level, pact slots among them."""
    own, used = of(creature), creature.sheet.used
    return {
        level: sum(max(0, own.counters[name].most - used.get(name, 0)) for name in names)
        for level, names in own.slots.items()
    }


def needs_no_slot(creature: D20Creature, action: Action) -> bool:
    """Check for a spell that is at will, or that still has a free use."""
    free = of(creature).counters.get(action.free_with or "")
    return not action.counter or bool(
        free and creature.sheet.used.get(action.free_with or "", 0) < free.most
    )


def as_it_would_be_used(creature: D20Creature, name: str) -> Named:
    """Return an action of the sheet's. A spell is at the level of the lowest slot that will do."""
    own = of(creature)
    source, action = own.sources.get(name), own.actions[name]
    if source is None or not source.takes_slot or needs_no_slot(creature, action):
        return Named(name, action)
    lowest = action.level or 1
    levels = (level for level, left in slots_left(creature).items() if left and level >= lowest)
    return own.at_level(name, next(levels, lowest))


def actions(creature: D20Creature) -> Mapping[str, Action]:
    """Return the actions on a creature's sheet."""
    return of(creature).actions


def noted(creature: D20Creature) -> Mapping[str, Action]:
    """Return the actions that are only notes. The bot takes their cost, and the GM rules."""
    return of(creature).noted


def passives(creature: D20Creature) -> tuple[Condition, ...]:
    """Return what its passive actions give, as conditions that it always bears."""
    return of(creature).passives


@by_identity
def triggered(creature: D20Creature, moment: When) -> Mapping[str, Named]:
    names = of(creature).triggered.get(moment, ())
    return {name: as_it_would_be_used(creature, name) for name in names}


def off_hand(creature: D20Creature) -> dict[str, Action]:
    """Return each plain weapon as a bonus action, which adds no bonus to its damage."""
    return {
        OFF_HAND + name: replace(action, cost=BONUS_ACTION, steps=(_unaided(roll), *rest))
        for name, action in actions(creature).items()
        if action.cost == model.ACTION and action.is_free and action.level is None
        if (action.reach or not action.range) and not action.weapon
        for roll, *rest in [action.steps or (None,)]
        if isinstance(roll, AttackRoll)
    }


@by_identity
def find(creature: D20Creature, typed: str) -> Named:
    """Find an action by its name or the start of it. The sheet's own come before everyone's."""
    own = actions(creature)
    if typed in own:
        return as_it_would_be_used(creature, typed)
    if creature.items and not same_as(typed, own) and (carried := _of_an_item(creature, typed)):
        return carried
    if upcast := of(creature).get(typed):
        base = base_name(typed)
        return Named(base if upcast == own.get(base) else typed, upcast)
    if not matches(typed, own) and (chosen := _with_choice(creature, typed)):
        return chosen
    if not same_as(typed, own) and (name := same_as(typed, noted(creature))):
        return Named(name, noted(creature)[name])
    common = of(creature).standard
    if not same_as(typed, own) and (name := same_as(typed, common)):
        return Named(name, common[name])  # Or `Hide` would start `Hide in Plain Sight`.
    if fold(typed) == UNARMED and len(matches(typed, own)) != 1:
        return UNARMED_STRIKE
    if not matches(typed, own) and not same_as(typed, own):
        others = {**common, **off_hand(creature), **stock.consumables(creature)}
        own = others if matches(typed, others) else {**own, **noted(creature)}
    name = same_as(typed, own) or pick(typed, own, f"action of {creature.name}'s")
    is_own = name in actions(creature)
    return as_it_would_be_used(creature, name) if is_own else Named(name, own[name])


def _of_an_item(creature: D20Creature, typed: str) -> Named | None:
    """Find an action by any spelling of its item's name, such as `+1 longsword`."""
    name, consumables = stock.name_in_use(creature, typed), stock.consumables(creature)
    action = actions(creature).get(name) or consumables.get(name)
    return Named(name, action) if action else None


def _with_choice(creature: D20Creature, typed: str) -> Named | None:
    """Read an action with the monster that it is to summon or become: `Polymorph (Brown Bear)`."""
    if not (found := _CHOICE.fullmatch(typed)):
        return None
    name, action = find(creature, found[1] + (found[3] or ""))
    return Named(name, replace(action, choice=found[2])) if action.has(Summon, Become) else None


def same_as(typed: str, names: Iterable[str]) -> str | None:
    """Return the name that a text is, apart from its case or else its being plural."""
    return _same_as(typed, tuple(names))


@lru_cache(maxsize=4096)
def _same_as(typed: str, names: tuple[str, ...]) -> str | None:
    found = (name for key in (fold, singular) for name in names if key(name) == key(typed))
    return next(found, None)


def _unaided(roll: AttackRoll) -> AttackRoll:
    def dice_of(formula: Formula) -> Formula:
        return Formula(formula.dice, flat=min(0, formula.flat)) if formula.dice else formula

    parts = [part._replace(formula=dice_of(part.formula)) for part in roll.damage.parts[:1]]
    return replace(roll, damage=Deal((*parts, *roll.damage.parts[1:])))
