"""Zones: lasting areas. Each is kept by a condition of its owner's, and ends with that."""

import numpy as np

from turnkeeper_rules.core.interface.values import Placed
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable

from . import positions, shapes
from .shapes import Area
from .squares import Mask


def placed(table: AnyTable) -> list[Placed]:
    return [
        Placed(creature.id, condition, condition.cause.zone)
        for creature in table.creatures.values()
        for condition in creature.conditions
        if condition.cause and condition.cause.zone
    ]


def covered(table: AnyTable, area: Placed) -> Mask | None:
    """Return the squares of a zone, or None unless it and its owner are on the map."""
    here, zone = positions.block_of(table, table.creatures[area.owner]), area.zone
    if here is None or (zone.aura is None and not zone.squares):
        return None
    terrain = positions.require_map(table).terrain
    if zone.aura is not None:
        mask = shapes.footprint(terrain, Area("emanation", zone.aura), here, here.corners[0])
        mask[here.slices] = True
        return mask
    mask = np.zeros((terrain.height, terrain.width), bool)
    xs, ys = np.array(zone.squares).T
    on_map = (xs < terrain.width) & (ys < terrain.height)
    mask[ys[on_map], xs[on_map]] = True
    return mask


def holds(table: AnyTable, area: Placed, creature: AnyCreature) -> bool:
    """Check whether a creature is in a zone: by the map if both are on it, or else by name."""
    block = positions.block_of(table, creature)
    mask = covered(table, area) if block else None
    if block is None or mask is None:
        return creature.id in area.zone.members
    return bool(mask[block.slices].any())
