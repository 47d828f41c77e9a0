"""What the party sees of a map's stock. Walls hide it even where there is no fog."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from turnkeeper_rules.core.map import fog, paths, positions
from turnkeeper_rules.core.map.paths import Path
from turnkeeper_rules.core.map.squares import Block, Mask, filled_with
from turnkeeper_rules.core.model.maps import SOLID, Square, Terrain
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.model.stock import Stock, Used
from turnkeeper_rules.core.model.table import AnyTable

from . import stocked


def party(table: AnyTable) -> list[tuple[AnyCreature, Block]]:
    """List those of the party on the map who have not fallen."""
    standing = positions.standing(table, apart_from=())
    return [(c, block) for c, block in standing if c.side == PARTY and not c.hidden]


def touching(table: AnyTable, squares: Mask, unused: Used) -> Iterator[Stock]:
    """Yield the places that have any of these squares, and have not used up a part."""
    ys, xs = np.flatnonzero(squares.any(axis=1)), np.flatnonzero(squares.any(axis=0))
    if not len(xs):
        return
    west, north, east, south = int(xs[0]), int(ys[0]), int(xs[-1]), int(ys[-1])
    for stock in stocked.every(table):
        left, top, right, bottom = stock.bounds
        is_near = left <= east and right >= west and top <= south and bottom >= north
        if is_near and unused not in stocked.used(table, stock):
            yield from [stock] if squares[stocked.block_of(stock).slices].any() else ()


def posts(table: AnyTable, stock: Stock) -> tuple[Square, ...]:
    """Return where a place's monsters wait: on as many open squares, from its middle out."""
    terrain = positions.require_map(table).terrain
    return _posts(terrain, stocked.block_of(stock), sum(band.count for band in stock.monsters))


def middle(table: AnyTable, block: Block) -> Square | None:
    """Return the open square that is nearest to a block's middle, if it has any."""
    return next(iter(_posts(positions.require_map(table).terrain, block, 1)), None)


def lairs_among(table: AnyTable, seen: Mask) -> list[Stock]:
    """List the places with monsters that are still only names, and wait on any of these squares."""
    lairs = (stock for stock in touching(table, seen, Used.MONSTERS) if stock.monsters)
    return [stock for stock in lairs if _has_any(seen, posts(table, stock))]


def first_sighting(table: AnyTable, mover: AnyCreature, path: Path) -> int | None:
    """Return the index of the first position on a path from which stocked monsters are met."""
    if not (table.is_real and stocked.every(table)) or mover.is_monster:
        return None
    terrain, size = positions.require_map(table).terrain, table.board.tokens[mover.id].size

    def seen_from(part: Path) -> Mask:
        eyes = (square for at in part for square in paths.filled(terrain, size, at).squares)
        return fog.seen_by(table, mover, tuple(eyes))

    lairs = lairs_among(table, seen_from(path[1:]))
    watched = [post for stock in lairs for post in posts(table, stock)]
    watched += _watchful_out_of_sight(table)
    sightings = (i for i, at in enumerate(path) if i and _has_any(seen_from((at,)), watched))
    return next(sightings, None) if watched else None


def _watchful_out_of_sight(table: AnyTable) -> list[Square]:
    """Return the squares of the monsters that would start a fight, or that are yet to be seen."""
    board = table.board
    blocks = [
        block
        for monster in positions.waiting(table)
        if (resident := board.residents.get(monster.id))
        if monster.hidden or resident.mood == "awake"
        if not table.rules.is_down(monster) and (block := positions.block_of(table, monster))
    ]
    if not blocks:
        return []
    seen = fog.in_view(table)
    return [square for block in blocks if not seen[block.slices].any() for square in block.squares]


def _has_any(mask: Mask, squares: Iterable[Square]) -> bool:
    return any(mask[y, x] for x, y in squares)


@lru_cache(maxsize=64)
def _posts(terrain: Terrain, block: Block, count: int) -> tuple[Square, ...]:
    ys, xs = np.nonzero(~filled_with(terrain, SOLID)[block.slices])
    away = (2 * xs + 1 - block.width) ** 2 + (2 * ys + 1 - block.height) ** 2
    nearest = np.argsort(away, kind="stable")[:count]
    return tuple(Square(block.left + int(xs[i]), block.top + int(ys[i])) for i in nearest)
