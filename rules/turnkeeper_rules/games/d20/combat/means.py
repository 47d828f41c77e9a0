"""The ploys that a creature has the means for, whatever is going on around it."""

from functools import lru_cache

from turnkeeper_rules.core.interface.tactics import Ploy
from turnkeeper_rules.core.memo import by_identity
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Condition, Creature, Item
from turnkeeper_rules.games.d20.actions import library, uses
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import LayZone, OnSelf
from turnkeeper_rules.games.d20.actions.steps.beings import Summon
from turnkeeper_rules.games.d20.compendium import known
from turnkeeper_rules.games.d20.effects import wards
from turnkeeper_rules.games.d20.sheet import D20Creature, Sheet
from turnkeeper_rules.games.d20.terms import CONCENTRATING

_MOST_LEVELS_RAISED = 2


class Means(dict[Ploy, Named | None]):
    """The action that each ploy would use, or None if that is barred, used up or a waste."""

    def __init__(self, creature: D20Creature) -> None:
        self.creature = creature

    def __missing__(self, ploy: Ploy) -> Named | None:
        chosen = library.find(self.creature, ploy.name)
        self[ploy] = chosen if _is_at_hand(self.creature, chosen, ploy) else None
        return self[ploy]


@by_identity
def of(creature: D20Creature) -> Means:
    sheet = creature.sheet
    return _shared(
        creature.id,
        creature.name,
        library.of(creature),
        tuple(sheet.used.items()),
        creature.conditions,
        creature.items,
    )


@lru_cache(maxsize=1024)
def _shared(
    id: str,
    name: str,
    own: library.Repertoire,
    used: tuple[tuple[str, int], ...],
    conditions: tuple[Condition, ...],
    items: tuple[Item, ...],
) -> Means:
    """The creature is made anew from these alone, so that nothing else can affect an answer."""
    sheet = Sheet(hp=1, max_hp=1, stats=own.stats, homebrew=own.homebrew, used=dict(used))
    return Means(Creature(id=id, name=name, sheet=sheet, conditions=conditions, items=items))


def _is_at_hand(creature: D20Creature, chosen: Named, ploy: Ploy) -> bool:
    name, action = chosen
    if action.concentration and creature.has(CONCENTRATING):
        return False
    if wards.why_barred(creature, action) or _is_wasteful(creature, chosen, ploy):
        return False
    if action.supply and library.base_name(name) != name:
        return False  # An item's charges are not spent on a higher level.
    if not ploy.is_limited:
        return True
    needed = chosen, *(library.find(creature, part) for part in ploy.parts)
    return all(uses.is_ready(creature, part) for part in needed)


def _is_wasteful(creature: D20Creature, chosen: Named, ploy: Ploy) -> bool:
    """Check for what is at work already, or a higher slot that a spell would not repay."""
    usual, action = library.actions(creature).get(ploy.name), chosen.action
    causes = (held.cause for held in creature.conditions if held.cause)
    at_work = {library.base_name(cause.action) for cause in causes if cause.giver == creature.id}
    stem = ploy.name.partition(" (")[0] if action.has(Summon) else None
    if any(name == ploy.name or name.partition(" (")[0] == stem for name in at_work):
        return bool(ploy.worth) or action.has(OnSelf, LayZone)
    if usual is None or (raised := (action.level or 0) - (usual.level or 0)) <= 0:
        return False
    if uses.left(creature, known.pact_name(action.level or 0)):
        return False  # Pact slots are all of one level.
    is_no_better = replace(action, level=usual.level, counter=usual.counter) == usual
    return is_no_better or raised > _MOST_LEVELS_RAISED
