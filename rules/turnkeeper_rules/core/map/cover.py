"""Half cover: what lies in the way of an attack without blocking sight."""

from functools import lru_cache
from itertools import product

import shapely

from turnkeeper_rules.core.model.maps import SQUARE_FEET, Square, Terrain
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable

from . import positions, sight
from .squares import Block

_GRAZE = 0.25
"""A corner this near to a line, in squares, is in its way."""
_TINY = 1e-6


def gives_cover(table: AnyTable, attacker: AnyCreature, target: AnyCreature) -> str | None:
    """Name what gives half cover, unless some line of sight between their squares is clear."""
    here, there = positions.block_of(table, attacker), positions.block_of(table, target)
    if here is None or there is None or here.feet_to(there) <= SQUARE_FEET:
        return None
    terrain = positions.require_map(table).terrain
    others = [
        block
        for creature, block in positions.standing(table, {attacker.id, target.id})
        if not (creature.hidden or block.overlaps(here) or block.overlaps(there))
    ]
    causes = set()
    for start, end in product(here.squares, there.squares):
        if not sight.sees(terrain, Block.at(start), Block.at(end)):
            continue
        span = Block.around((start, end))
        if any(block.overlaps(span) and _cuts(start, end, block) for block in others):
            causes.add("a creature")
        elif _grazes_a_corner(terrain, start, end):
            causes.add("a corner")
        else:
            return None
    return max(causes, default=None)


def _cuts(start: Square, end: Square, block: Block) -> bool:
    """Check whether a block has corners on both sides of the line through two squares' centres."""
    sides = [
        (x - start.x) * (end.y - start.y) - (y - start.y) * (end.x - start.x)
        for x in (block.left - 0.5, block.right + 0.5)
        for y in (block.top - 0.5, block.bottom + 0.5)
    ]
    return min(sides) < 0 < max(sides)


@lru_cache(maxsize=1024)
def _grazes_a_corner(terrain: Terrain, start: Square, end: Square) -> bool:
    centres = [(square.x + 0.5, square.y + 0.5) for square in (start, end)]
    line, walls = shapely.LineString(centres), _walls(terrain)
    near = walls.geometries[walls.query(line, "dwithin", _GRAZE)]
    if not len(near):
        return False
    # A wall that is no nearer to the line than to one of its ends only runs alongside.
    to_ends = shapely.distance(near, line.boundary).min()
    return bool(shapely.distance(near, line).min() < to_ends - _TINY)


@lru_cache(maxsize=32)
def _walls(terrain: Terrain) -> shapely.STRtree:
    thick = [
        shapely.box(run.start(), y, run.end(), y + 1)
        for y, row in enumerate(terrain.rows)
        for run in sight.OPAQUE_RUN.finditer(row)
    ]
    thin = shapely.get_parts(shapely.from_wkt(terrain.closed_lines))
    return shapely.STRtree([*thick, *thin])
