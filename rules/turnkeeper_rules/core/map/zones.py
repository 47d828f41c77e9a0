"""Zones: lasting areas. Each is kept by a condition of its owner's, and ends with that."""

import numpy as np

from turnkeeper_rules.core.interface.values import Placed
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.maps import Ground
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable

from . import fog, positions, shapes
from .shapes import Area
from .squares import Mask, filled_with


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


def on_map(table: AnyTable) -> list[tuple[Placed, Mask]]:
    """List the zones that lie on the map, with their squares."""
    return [(area, mask) for area in placed(table) if (mask := covered(table, area)) is not None]


def known(table: AnyTable, viewer: Viewer) -> list[tuple[Placed, Mask]]:
    """As `on_map`, as far as a viewer knows them.

    Players know what is in sight, and where the party has left a zone on squares that it has seen.
    """
    lying = on_map(table)
    if viewer.gm or not lying:
        return lying
    in_sight, unlocated = fog.in_sight(table), fog.out_of_sight(table, viewer)
    explored = ~filled_with(fog.known(table, viewer), Ground.UNSEEN)
    parts = []
    for area, mask in lying:
        owner, is_aura = table.creatures[area.owner], area.zone.aura is not None
        if viewer.sees(owner) and not (is_aura and owner.id in unlocated):
            parts.append((area, mask & (in_sight if is_aura or owner.is_monster else explored)))
    return [(area, mask) for area, mask in parts if mask.any()]


def holds(table: AnyTable, area: Placed, creature: AnyCreature) -> bool:
    """Check whether a creature is in a zone: by the map if both are on it, or else by name."""
    block = positions.block_of(table, creature)
    mask = covered(table, area) if block else None
    if block is None or mask is None:
        return creature.id in area.zone.members
    return bool(mask[block.slices].any())
