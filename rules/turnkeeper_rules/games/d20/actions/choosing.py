"""Which action an attack uses, which attacks that comes to, and how far it reaches."""

from collections import Counter

from turnkeeper_rules.core.interface.values import UNARMED, Attack
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

from . import library, uses
from .library import Named


def chosen(creature: D20Creature, typed: str | None) -> Named:
    """Return the named action or, by default, the first that harms and is not used up."""
    if typed is not None:
        return library.find(creature, typed)
    harming = (Named(*each) for each in library.actions(creature).items() if not each[1].heals)
    ready = next((each for each in harming if uses.is_ready(creature, each)), None)
    return ready or library.find(creature, UNARMED)


def parts(creature: D20Creature, chosen: Named, feet: int | None) -> list[Named]:
    """List an action's attacks: for a multiattack, those of its first routine that can be made."""
    routines = [
        [library.find(creature, name) for count, name in routine for _ in range(count)]
        for routine in chosen.action.routines
    ]
    if len(routines) <= 1:
        return routines[0] if routines else [chosen]
    routines = [each for each in routines if _has_uses_for(creature, each)] or routines
    reaching = (each for each in routines if (feet or 0) <= (_reach(each) or feet or 0))
    return next(reaching, routines[0])


def reach(table: D20Table, attacker: D20Creature, attack: Attack) -> int | None:
    return _reach(parts(attacker, chosen(attacker, attack.weapon), attack.distance))


def takes_group(attacker: D20Creature, attack: Attack) -> bool:
    return chosen(attacker, attack.weapon).action.takes_group


def _reach(routine: list[Named]) -> int | None:
    return min(filter(None, (each.action.farthest for each in routine)), default=None)


def _has_uses_for(creature: D20Creature, routine: list[Named]) -> bool:
    needed = Counter(name for each in routine for name in uses.drawn_on(creature, each))
    return all(uses.left(creature, name) >= count for name, count in needed.items())
