"""Which slot a triggered action spends, if it does more with a higher one."""

from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.d20.actions import casting, library
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.steps.prowess import Smite
from turnkeeper_rules.games.d20.compendium import known
from turnkeeper_rules.games.d20.sheet import D20Creature


def levels(creature: D20Creature, chosen: Named) -> list[int]:
    """List the slots that are left, up to the first beyond which it does no more."""
    if chosen.action.trigger == "hitting" and library.of(creature).spell(chosen.name):
        return casting.open_levels(creature, library.base_name(chosen.name))
    if not (smite := next((s for s in chosen.action.steps if isinstance(s, Smite)), None)):
        return []
    left = [level for level, count in library.slots_left(creature).items() if count]
    lower = [level for level in left if level < smite.highest]
    return left[: len(lower) + 1]


def at_level(creature: D20Creature, chosen: Named, level: int) -> Named:
    if (spell := library.of(creature).spell(chosen.name)) and spell.takes_slot:
        chosen = library.of(creature).at_level(library.base_name(chosen.name), level)
    steps = (replace(s, level=level) if isinstance(s, Smite) else s for s in chosen.action.steps)
    counter = chosen.action.counter if spell else known.slot_name(level)
    action = replace(chosen.action, steps=tuple(steps), counter=counter)
    return chosen._replace(action=action)


def at_lowest(creature: D20Creature, chosen: Named) -> Named:
    if not chosen.action.has(Smite):
        return chosen
    return at_level(creature, chosen, min(levels(creature, chosen), default=1))
