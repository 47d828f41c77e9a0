"""Darkness: which squares are lit, and who can make out whom. `fog` shows it to the party."""

from collections.abc import Iterable, Iterator
from typing import Literal

from turnkeeper_rules.core.model.maps import SQUARE_FEET, Square, Terrain
from turnkeeper_rules.core.model.options import DARK
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable

from . import positions, sight
from .squares import Block, Mask, mask_of

Glow = tuple[Square, int]
"""A square, and the feet for which all that is in line with it can be seen."""


def falls(table: AnyTable) -> bool:
    return table.option(DARK) and table.map is not None


def lamps(table: AnyTable, kind: Literal["bright", "dim"] = "dim") -> Iterator[Glow]:
    """Yield the lights on the map. The hidden cover theirs."""
    for creature, block in positions.everyone(table):
        if not creature.hidden and (feet := getattr(table.rules.light(table, creature), kind)):
            yield from ((square, feet) for square in block.squares)


def lit(terrain: Terrain, glows: Iterable[Glow]) -> Mask:
    mask = mask_of(terrain)
    for square, feet in glows:
        near = Block.at(square).grown(feet // SQUARE_FEET).slices
        mask[near] |= sight.seen_from(terrain, [square])[near]
    return mask


def is_lit(table: AnyTable, creature: AnyCreature, kind: Literal["bright", "dim"] = "dim") -> bool:
    """Check whether a light on the map shines on a creature."""
    block = positions.block_of(table, creature)
    if block is None:
        return False
    return bool(lit(positions.require_map(table).terrain, lamps(table, kind))[block.slices].any())


def hides(table: AnyTable, other: AnyCreature, *, watcher: AnyCreature) -> bool:
    """Check whether a creature is in the dark, and beyond a watcher's darkvision."""
    feet = positions.distance(table, watcher, other) if falls(table) else None
    if feet is None:
        return False
    return feet > table.rules.darkvision(watcher) and not is_lit(table, other)


def groping_range(table: AnyTable, creature: AnyCreature) -> int:
    """Return the feet that a creature makes out with no light. Anyone can feel the next square."""
    return max(SQUARE_FEET, table.rules.darkvision(creature))
