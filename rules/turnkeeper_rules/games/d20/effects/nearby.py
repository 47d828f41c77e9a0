"""The allies who stand near enough to help a creature, and the auras that they share."""

from collections.abc import Iterator
from functools import lru_cache

from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.games.d20.actions import choosing, library
from turnkeeper_rules.games.d20.actions.model import Give
from turnkeeper_rules.games.d20.actions.steps.prowess import Radiate
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

_FAR = 30
"""Off a map, everyone is within this many feet."""


def featured_allies(table: D20Table, creature: D20Creature) -> Iterator[D20Creature]:
    """Yield the allies in its fight who may have class features. A horde is passed over quickly."""
    for other in table.fighters if table.has_joined(creature) else ():
        is_ally = other.side == creature.side and other.id != creature.id
        if is_ally and (not other.is_monster or other.sheet.given is not None):
            yield other


def is_near(table: D20Table, ally: D20Creature, creature: D20Creature, feet: int) -> bool:
    """Off a map, those who fight hand to hand stand together, and so do those who do not."""
    if (distance := positions.distance(table, ally, creature)) is not None:
        return distance <= feet
    return feet >= _FAR or _hangs_back(ally) == _hangs_back(creature)


def shared_with(table: D20Table, creature: D20Creature) -> tuple[Condition, ...]:
    """Return what its allies' auras give a creature."""
    return tuple(
        condition
        for ally in featured_allies(table, creature)
        for feet, condition in _auras(library.of(ally))
        if not (table.rules.is_down(ally) or table.rules.is_absent(ally))
        if is_near(table, ally, creature, feet)
    )


def lapsed(table: D20Table, creature: D20Creature) -> list[Condition]:
    """Return its own auras, if it is down."""
    return [c for _, c in _auras(library.of(creature))] if table.rules.is_down(creature) else []


def _hangs_back(creature: D20Creature) -> bool:
    usual = choosing.parts(creature, choosing.chosen(creature, None), None)[0]
    return usual.action.is_ranged(None)


@lru_cache(maxsize=1024)
def _auras(own: library.Repertoire) -> list[tuple[int, Condition]]:
    return [
        (aura.feet, Condition(gift.condition, effect=gift.effect))
        for action in own.actions.values()
        for aura in action.steps
        if isinstance(aura, Radiate)
        for gift in action.steps
        if isinstance(gift, Give)
    ]
