"""The cheapest paths over a terrain. This says what each step costs, and scipy does the search.

A creature's position is its top left square. Where it does not fit, it squeezes, and fills a block
that is one square narrower.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from itertools import product
from operator import and_, or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turnkeeper_rules.core.model.maps import SOLID, SQUARE_FEET, Ground, Square, Terrain

from . import thin_walls
from .squares import Block, Mask, filled_with, grid, mask_of, rows_of, shifted

Path = tuple[Square, ...]
"""From the square that is left to the one that is reached."""

_DIRECTIONS = [(1, 0), (0, 1), (1, 1), (-1, 1), (-1, 0), (0, -1), (-1, -1), (1, -1)]
"""The second four are the opposites of the first."""
_TIE_BREAK = np.array([1e-5 if dx and dy else 0 for dx, dy in _DIRECTIONS])
"""Of equally cheap paths, the one with the fewest diagonals looks the most natural."""
_LEAVING, _ENTERING, _TURNING = 1e-3, 1e-6, 1e-4 * _TIE_BREAK
"""Each of these only breaks the ties that the one before it leaves."""


class Tolls(NamedTuple):
    """Sets of positions: those that a path had better not leave, and then had better not enter."""

    leaving: Sequence[Mask]
    entering: Sequence[Mask]


@dataclass(frozen=True)
class Routes:
    """The cheapest path from one position to every other."""

    costs: NDArray[np.float64]
    """In squares, and infinite where there is no way."""
    _previous: NDArray[np.int32]

    def reaches(self, square: Square) -> bool:
        return bool(self.costs[square.y, square.x] < np.inf)

    def feet_to(self, square: Square) -> int:
        return SQUARE_FEET * int(self.costs[square.y, square.x])

    def within(self, feet: float) -> Mask:
        return (self.costs < np.inf) & (SQUARE_FEET * np.floor(self.costs) <= feet)

    def nearest(self, among: Mask) -> Square | None:
        y, x = divmod(int(np.where(among, self.costs, np.inf).argmin()), among.shape[1])
        return Square(x, y) if among[y, x] and self.reaches(Square(x, y)) else None

    def path_to(self, square: Square) -> Path:
        width, path = self.costs.shape[1], [square]
        while (before := int(self._previous[path[-1].y * width + path[-1].x])) >= 0:
            path.append(Square(before % width, before // width))
        return tuple(reversed(path))


@lru_cache(maxsize=128)
def routes(terrain: Terrain, size: int, start: Square, blocked: tuple[Block, ...] = ()) -> Routes:
    """Find the paths of a creature that cannot pass through the `blocked` squares."""
    return _search(terrain, size, start, blocked, _step_costs(terrain, size).copy())


def careful_routes(
    terrain: Terrain, size: int, start: Square, blocked: tuple[Block, ...], tolls: Tolls
) -> Routes:
    """As `routes`, taking among equally cheap paths the one that meets the fewest tolls."""
    costs = np.floor(_step_costs(terrain, size)) + _TURNING
    by_direction = costs.transpose(2, 0, 1)
    for mask in tolls.leaving:
        by_direction[mask & ~_ahead(mask)] += _LEAVING
    for mask in tolls.entering:
        by_direction[~mask & _ahead(mask)] += _ENTERING
    return _search(terrain, size, start, blocked, costs)


def _search(
    terrain: Terrain,
    size: int,
    start: Square,
    blocked: tuple[Block, ...],
    costs: NDArray[np.float64],
) -> Routes:
    # Imported late, since it takes as long as all the rest of a worker's start.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    closed = covering(terrain, size, mask_of(terrain, blocked))
    closed[start.y, start.x] = False
    costs[closed] = np.inf
    count = terrain.width * terrain.height
    graph = csr_array((costs.ravel(), *_neighbours(terrain.width, count)), (count, count))
    origin = start.y * terrain.width + start.x
    found, previous = dijkstra(graph, indices=[origin], return_predecessors=True)
    return Routes(np.where(closed, np.inf, found.reshape(closed.shape)), previous[0])


def can_step(terrain: Terrain, size: int, start: Square, end: Square) -> bool:
    return _cost_of_step(terrain, size, start, end) < np.inf


def feet_of_step(terrain: Terrain, size: int, start: Square, end: Square) -> int:
    """Return the cost of a step for which `can_step` holds."""
    return SQUARE_FEET * int(_cost_of_step(terrain, size, start, end))


def smoothed(terrain: Terrain) -> Terrain:
    rows = tuple(row.replace(Ground.ROUGH, Ground.FLOOR) for row in terrain.rows)
    return replace(terrain, rows=rows)


def roughened(terrain: Terrain, masks: Sequence[Mask]) -> Terrain:
    """Return a terrain with rough ground on these squares, apart from any that are solid."""
    rough = reduce(or_, masks) & ~filled_with(terrain, SOLID)
    codes = np.where(rough, np.uint8(ord(Ground.ROUGH)), grid(terrain.rows))
    return replace(terrain, rows=rows_of(codes))


def filled(terrain: Terrain, size: int, at: Square) -> Block:
    """Return the squares that a creature fills."""
    return Block.at(at, size if size == 1 or fits(terrain, size)[at.y, at.x] else size - 1)


def covering(terrain: Terrain, size: int, squares: Mask) -> Mask:
    """Return the positions in which a creature would fill any of these squares."""
    if size == 1:
        return squares.copy()
    return np.where(fits(terrain, size), _any_of(squares, size), _any_of(squares, size - 1))


def has_room(terrain: Terrain, size: int) -> Mask:
    """Return the positions that a creature can be in, squeezed or not."""
    return fits(terrain, max(1, size - 1))


@lru_cache(maxsize=64)
def fits(terrain: Terrain, size: int) -> Mask:
    """Return the positions at which a block of this size has no wall in it, thick or thin."""
    if size == 1:
        return ~filled_with(terrain, SOLID)
    east, south, diagonal, other_diagonal = _steps(terrain)[:4]
    return _all_of(east & south & diagonal & shifted(other_diagonal, 1, 0), size - 1)


def _cost_of_step(terrain: Terrain, size: int, start: Square, end: Square) -> float:
    direction = _DIRECTIONS.index((end.x - start.x, end.y - start.y))
    return float(_step_costs(terrain, size)[start.y, start.x, direction])


@lru_cache(maxsize=32)
def _step_costs(terrain: Terrain, size: int) -> NDArray[np.float64]:
    """Return the cost in squares of each step, by `[y, x, direction]`."""
    steps, room = _steps(terrain), has_room(terrain, size)
    rough = covering(terrain, size, filled_with(terrain, Ground.ROUGH))
    squeezing = _all_of(steps, max(1, size - 1)) & _ahead(room)
    striding = _all_of(steps, size) & fits(terrain, size) & _ahead(fits(terrain, size))
    costs = np.where(striding, 1.0, np.where(squeezing, 2.0, np.inf)) * (1 + _ahead(rough))
    return np.ascontiguousarray(costs.transpose(1, 2, 0) + _TIE_BREAK)


@lru_cache(maxsize=32)
def _steps(terrain: Terrain) -> Mask:
    """Return the steps that touch no wall, not even its corner, by `[direction, y, x]`."""
    free, forwards, backwards = ~filled_with(terrain, SOLID), [], []
    for dx, dy in _DIRECTIONS[:4]:
        clear = free & shifted(free, dx, dy) & shifted(free, dx, 0) & shifted(free, 0, dy)
        for line in terrain.closed_lines:
            xs, ys = thin_walls.crossings(line, dx, dy).T
            on_map = (xs < terrain.width) & (ys < terrain.height)
            clear[ys[on_map], xs[on_map]] = False
        forwards.append(clear)
        backwards.append(shifted(clear, -dx, -dy))
    return np.array(forwards + backwards)


@lru_cache(maxsize=8)
def _neighbours(width: int, count: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return a sparse matrix's indices for eight steps from each square, possible or not."""
    offsets = [dy * width + dx for dx, dy in _DIRECTIONS]
    ends = np.add.outer(np.arange(count), offsets).clip(0, count - 1)
    return ends.ravel().astype(np.int32), len(offsets) * np.arange(count + 1, dtype=np.int32)


def _ahead(mask: Mask) -> Mask:
    return np.array([shifted(mask, dx, dy) for dx, dy in _DIRECTIONS])


def _all_of(mask: Mask, side: int) -> Mask:
    return reduce(and_, (shifted(mask, dx, dy) for dx, dy in product(range(side), repeat=2)))


def _any_of(mask: Mask, side: int) -> Mask:
    return reduce(or_, (shifted(mask, dx, dy) for dx, dy in product(range(side), repeat=2)))
