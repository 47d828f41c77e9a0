"""Lighting a torch in the dark, in a game whose gear has no rule of its own for that."""

import re

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.model import lights
from turnkeeper_rules.core.model.options import DARK
from turnkeeper_rules.core.model.state import AnyCreature, Cause, Condition, Item
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from .item_requests import ItemRequest, head
from .stacks import carried, part_of, split

_HOUR = 600
"""In rounds."""
_OIL_HOURS = 6
_SOURCE = re.compile(rf"(?:.* )?({'|'.join(lights.BY_ITEM)})(?:e?s)?")
_OIL = re.compile(r"(?:\w+ of )?(?:lamp |lantern )?oils?(?: flasks?)?(?: \(.*\))?", re.I)


def kindle(table: AnyTable, creature: AnyCreature, request: ItemRequest) -> Item | None:
    """Light what was asked for, and return it. None if it gives no light."""
    if not table.option(DARK):
        return None
    creature = table.current(creature)
    items = carried(creature.items)
    gear = table.rules.require_gear()
    item: Item = gear.choose(request.name, items, f"item on {creature.name}")
    if not (source := _SOURCE.fullmatch(head(item.name))):
        return None
    fuel, hours = item, 1
    if source[1] in ("lamp", "lantern"):
        oil = next((other for other in items if _OIL.fullmatch(other.name)), None)
        if oil is None:
            raise Refused(f"{creature.name} has no oil for {item.name}. To be rid of it, drop it.")
        fuel, hours = oil, _OIL_HOURS
    table.set_items(creature, split(creature.items, fuel, 1)[0])
    cause = Cause(giver=creature.id, action=source[1])
    lit = Condition(lights.BY_ITEM[source[1]], hours * _HOUR, cause=cause)
    conditions.give(table, creature, lit)
    return part_of(item, 1)
