"""Zones: lasting areas. Each is kept by a condition of its owner's, and ends with that."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from turnkeeper_rules.core.interface.values import Placed
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.maps import Ground, Terrain
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable

from . import fog, positions, shapes, sight
from .shapes import Area
from .squares import Mask, filled_with, grid, rows_of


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


def walled(terrain: Terrain, lying: Iterable[tuple[Placed, Mask]]) -> Terrain:
    """Return a terrain with a wall on each square of the zones that are solid."""
    if not (solid := [mask for area, mask in lying if area.zone.solid]):
        return terrain
    codes = np.where(np.any(solid, axis=0), np.uint8(ord(Ground.WALL)), grid(terrain.rows))
    return replace(terrain, rows=rows_of(codes))


def walled_in(table: AnyTable) -> list[AnyCreature]:
    """List those who are on a square of a solid zone."""
    solid = [mask for area, mask in on_map(table) if area.zone.solid]
    placed = positions.everyone(table)
    return [other for other, block in placed if any(mask[block.slices].any() for mask in solid)]


def come_between(table: AnyTable, one: AnyCreature, other: AnyCreature) -> bool:
    """Check whether solid zones cut every line that there is between two creatures."""
    if not positions.are_on_map(table, one, other) or not any(a.zone.solid for a in placed(table)):
        return False
    here, there = positions.block_of(table, one), positions.block_of(table, other)
    if not (here and there):
        return False
    terrain = positions.require_map(table).terrain
    is_open = sight.sees(walled(terrain, on_map(table)), here, there)
    return not is_open and sight.sees(terrain, here, there)
