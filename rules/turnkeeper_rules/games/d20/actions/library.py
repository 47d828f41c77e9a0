"""The actions that a creature has, and finding the one that is meant."""

from collections.abc import Iterable
from typing import NamedTuple

from turnkeeper_rules.core.interface.values import UNARMED
from turnkeeper_rules.core.parsing.names import fold, matches, pick
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.games.d20.sheet import ACTION, D20Creature, named

from . import does
from .model import Action


class Named(NamedTuple):
    name: str
    action: Action


UNARMED_STRIKE = Named("an unarmed strike", does.read("+str+prof, 1+str bludgeoning"))


def actions(creature: D20Creature) -> dict[str, Action]:
    texts = named(creature.sheet.stats, ACTION)
    return {name: does.read_named(name, text) for name, text in texts.items()}


def find(creature: D20Creature, typed: str) -> Named:
    """Find an action by its name or the start of it. Everyone can also strike unarmed."""
    own = actions(creature)
    if typed not in own and fold(typed) == UNARMED and not matches(typed, own):
        return UNARMED_STRIKE
    name = typed if typed in own else same_as(typed, own)
    name = name or pick(typed, own, f"action of {creature.name}'s")
    return Named(name, own[name])


def same_as(typed: str, names: Iterable[str]) -> str | None:
    """Return the name that a text is, apart from its case or else its being plural."""
    names = list(names)
    found = (each for key in (fold, singular) for each in names if key(each) == key(typed))
    return next(found, None)
