"""The actions that a creature has, and finding the one that is meant."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from turnkeeper_rules.core.interface.values import UNARMED
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.core.parsing.names import fold, matches, pick
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.games.d20 import content, notes
from turnkeeper_rules.games.d20.sheet import ACTION, D20Creature, named

from . import does, model
from .formulas import Formula
from .model import BONUS_ACTION, PASSIVE, Action, AttackRoll, Deal, Give, When

OFF_HAND = "Off-hand "


class Named(NamedTuple):
    name: str
    action: Action


UNARMED_STRIKE = Named("an unarmed strike", does.read("+str+prof, 1+str bludgeoning").compiled())
OLD_SCHOOL_STRIKE = UNARMED_STRIKE._replace(
    action=does.read("+str+prof, 1d2+str bludgeoning").compiled()
)


@dataclass(frozen=True, eq=False)
class Repertoire:
    """The actions of every sheet that has the same stats."""

    actions: Mapping[str, Action]
    texts: str

    def mentions(self, words: str) -> bool:
        return words in self.texts

    @cached_property
    def passives(self) -> tuple[Condition, ...]:
        always = (action for action in self.actions.values() if action.cost == PASSIVE)
        gifts = (step for action in always for step in action.steps if isinstance(step, Give))
        return tuple(Condition(gift.condition, effect=gift.effect) for gift in gifts)

    @cached_property
    def triggered(self) -> dict[When, list[Named]]:
        found: dict[When, list[Named]] = {}
        for name, action in self.actions.items():
            if action.trigger:
                found.setdefault(action.trigger, []).append(Named(name, action))
        return found


@lru_cache(maxsize=1024)
def repertoire(stats: tuple[tuple[str, int | str], ...]) -> Repertoire:
    texts = named(dict(stats), ACTION).items()
    actions = {name: does.read_named(name, text) for name, text in texts}
    return Repertoire(actions, " ".join(text for _, text in texts))


def of(creature: D20Creature) -> Repertoire:
    return repertoire(tuple(creature.sheet.stats.items()))


def actions(creature: D20Creature) -> Mapping[str, Action]:
    """Return the actions on a creature's sheet."""
    return of(creature).actions


def noted(creature: D20Creature) -> Mapping[str, Action]:
    """Return the actions that are only notes. The bot takes their cost, and the GM rules."""
    return notes.as_actions(tuple(creature.sheet.stats.items()))


def passives(creature: D20Creature) -> tuple[Condition, ...]:
    """Return what its passive actions give, as conditions that it always bears."""
    return of(creature).passives


def triggered(creature: D20Creature, moment: When) -> list[Named]:
    return of(creature).triggered.get(moment, [])


@cache
def standard() -> Mapping[str, Action]:
    """Return the actions that everyone has in fifth edition."""
    return {name: does.read_named(name, text) for name, text in content.ACTIONS.items()}


def off_hand(creature: D20Creature) -> dict[str, Action]:
    """Return each plain weapon as a bonus action, which adds no bonus to its damage."""
    return {
        OFF_HAND + name: replace(action, cost=BONUS_ACTION, steps=(_unaided(roll), *rest))
        for name, action in actions(creature).items()
        if action.cost == model.ACTION and action.is_free and action.level is None
        if action.reach or not action.range
        for roll, *rest in [action.steps or (None,)]
        if isinstance(roll, AttackRoll)
    }


def find(creature: D20Creature, typed: str) -> Named:
    """Find an action by its name or the start of it. The sheet's own come before everyone's."""
    own = actions(creature)
    if typed in own:
        return Named(typed, own[typed])
    if not same_as(typed, own) and (name := same_as(typed, noted(creature))):
        return Named(name, noted(creature)[name])
    if not matches(typed, own) and not same_as(typed, own):
        if fold(typed) == UNARMED:
            return UNARMED_STRIKE
        others = {**standard(), **off_hand(creature)}
        own = others if matches(typed, others) else {**own, **noted(creature)}
    name = same_as(typed, own) or pick(typed, own, f"action of {creature.name}'s")
    return Named(name, own[name])


def same_as(typed: str, names: Iterable[str]) -> str | None:
    """Return the name that a text is, apart from its case or else its being plural."""
    names = list(names)
    found = (name for key in (fold, singular) for name in names if key(name) == key(typed))
    return next(found, None)


def _unaided(roll: AttackRoll) -> AttackRoll:
    def dice_of(formula: Formula) -> Formula:
        return Formula(formula.dice, flat=min(0, formula.flat)) if formula.dice else formula

    parts = [part._replace(formula=dice_of(part.formula)) for part in roll.damage.parts[:1]]
    return replace(roll, damage=Deal((*parts, *roll.damage.parts[1:])))
