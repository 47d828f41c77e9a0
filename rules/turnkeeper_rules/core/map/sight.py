"""Sight: one square sees another if the line between their centres touches no wall or closed door.

Fog needs every square that is seen from every step of a move, which is too many lines to test one
by one. So this works outwards a row at a time, keeping the ranges of directions that are still
clear, and stops when there are none. The tests check it against shapely, line by line.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import ceil, floor

from turnkeeper_rules.core.model.maps import OPAQUE, Square, Terrain

from . import thin_walls
from .squares import Block, Mask, mask_of
from .thin_walls import Segment

_Range = tuple[float, float]
"""Directions, as squares across for each row away from the eye."""

OPAQUE_RUN = re.compile(f"[{re.escape(OPAQUE)}]+")
_TINY = 1e-9


def sees(terrain: Terrain, one: Block, other: Block) -> bool:
    """Check whether any square of one block sees any square of another."""
    return any(_field(terrain, eye)[other.slices].any() for eye in one.squares)


def seen_from(terrain: Terrain, eyes: Iterable[Square]) -> Mask:
    seen = mask_of(terrain)
    for eye in eyes:
        seen |= _field(terrain, eye)
    return seen


@lru_cache(maxsize=1024)
def _field(terrain: Terrain, eye: Square) -> Mask:
    bands, width, seen = _bands(terrain), terrain.width, mask_of(terrain)
    x, y = eye.x + 0.5, eye.y + 0.5

    touching = (*bands[eye.y], *bands[eye.y + 1])
    stops = [at for each in touching for at, level in (each[:2], each[2:]) if level == y]
    west = max((at for at in stops if at < x), default=-0.5)
    east = min((at for at in stops if at > x), default=width + 0.5)
    seen[eye.y, max(0, floor(west + 0.5)) : ceil(east - 0.5)] = True

    for rows in (range(eye.y - 1, -1, -1), range(eye.y + 1, terrain.height)):
        clear: list[_Range] = [(-width, width)]
        for depth, row in enumerate(rows, 1):
            shadows = _shadows(bands[row + (row < eye.y)], x, y, (clear[0][0], clear[-1][1]))
            clear = [
                (low, high)
                for low, high in _without(clear, shadows)
                if eye.x + low * depth < width and eye.x + high * depth > -1
            ]
            if not clear:
                break
            for low, high in clear:
                first, last = eye.x + low * depth + _TINY, eye.x + high * depth - _TINY
                seen[row, max(0, floor(first) + 1) : max(0, ceil(last))] = True
    return seen


def _shadows(segments: Iterable[Segment], x: float, y: float, among: _Range) -> list[_Range]:
    """Return, in order, the directions that each segment blocks for an eye at `x` and `y`."""
    shadows = []
    for x0, y0, x1, y1 in segments:
        low, high = (x0 - x) / (abs(y0 - y) or _TINY), (x1 - x) / (abs(y1 - y) or _TINY)
        if low > high:
            low, high = high, low
        if high > among[0] and low < among[1]:
            shadows.append((low, high))
    return sorted(shadows)


def _without(clear: Iterable[_Range], shadows: list[_Range]) -> Iterator[_Range]:
    passed = 0
    for low, high in clear:
        while passed < len(shadows) and shadows[passed][0] < high:
            start, end = shadows[passed]
            if start - low > _TINY:
                yield low, start
            low = max(low, end)
            if end >= high:
                break  # It may cover some of the next range too.
            passed += 1
        if high - low > _TINY:
            yield low, high


@lru_cache(maxsize=32)
def _bands(terrain: Terrain) -> list[list[Segment]]:
    """Sort all that blocks sight into bands. Band n lies between the centres of rows n-1 and n."""
    bands: list[list[Segment]] = [[] for _ in range(terrain.height + 1)]
    for row, grounds in enumerate(terrain.rows):
        for left, right in (run.span() for run in OPAQUE_RUN.finditer(grounds)):
            # Each half of a run blocks the same directions as its two diagonals do.
            for edge in (row, row + 1):
                bands[edge] += (left, edge, right, row + 0.5), (right, edge, left, row + 0.5)
    for line in terrain.closed_lines:
        for band, piece in _cut_into_bands(line):
            if 0 <= band < len(bands):
                bands[band].append(piece)
    return bands


@lru_cache(maxsize=512)
def _cut_into_bands(line: str) -> list[tuple[int, Segment]]:
    pieces: list[tuple[int, Segment]] = []
    for x0, y0, x1, y1 in thin_walls.segments(line):
        if y0 == y1:
            pieces.append((floor(y0 + 0.5), (x0, y0, x1, y1)))
            continue
        (top, bottom), slope = sorted((y0, y1)), (x1 - x0) / (y1 - y0)
        for band in range(floor(top + 0.5), floor(bottom + 0.5) + 1):
            high, low = max(top, band - 0.5), min(bottom, band + 0.5)
            pieces.append((band, (x0 + slope * (high - y0), high, x0 + slope * (low - y0), low)))
    return pieces
