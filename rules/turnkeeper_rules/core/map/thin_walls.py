"""Walls and doors that are lines, and need not follow the grid. shapely does the geometry."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.maps import Square, Terrain
from turnkeeper_rules.refusal import Refused

from .squares import Block

Point = tuple[float, float]
Segment = tuple[float, float, float, float]

_DECIMALS = 3
_ON_A_CENTRE = 0.004
_BEND = np.array([-0.007, -0.017])
"""Small enough to be unseen, and in a direction that no wall is likely to have."""
_MARGIN = 0.5
"""How far past the map's edge a wall is kept, so that one on the edge itself survives clipping."""


def fitted(polylines: Iterable[Sequence[Point]], width: int, height: int) -> str:
    """Cut lines to a map, and bend them around any centre that they cross. Return them as text.

    So every square belongs to one side of a wall. A wall's ends stay put, and no gap opens.
    """
    inside = clipped(polylines, width, height)
    if not len(inside):
        return ""
    require_few(len(inside), shapely.length(inside).sum())
    left, top, right, bottom = map(int, shapely.total_bounds(inside))
    near = np.mgrid[left : min(right + 1, width), top : min(bottom + 1, height)]
    centres = near.reshape(2, -1).T + np.float64(0.5)
    tree = shapely.STRtree(np.asarray(shapely.points(centres)))
    bent = [_bent(each, centres[tree.query(each, "dwithin", _ON_A_CENTRE)]) for each in inside]
    return str(shapely.to_wkt(shapely.MultiLineString(bent), _DECIMALS))


def clipped(polylines: Iterable[Sequence[Point]], width: int, height: int) -> NDArray[np.object_]:
    """Return the part of each segment that is on a map, for those that have one."""
    pairs = [pair for line in polylines for pair in pairwise(line) if pair[0] != pair[1]]
    if not pairs:
        return np.array([], np.object_)
    frame = -_MARGIN, -_MARGIN, width + _MARGIN, height + _MARGIN
    cut: NDArray[np.object_] = shapely.clip_by_rect(shapely.linestrings(pairs), *frame)
    return cut[~shapely.is_empty(cut)]


def ground_under(blocks: Iterable[Block], inset: float) -> shapely.Geometry:
    """Return the ground that blocks cover together, less a rim."""
    boxes = [shapely.box(b.left, b.top, b.right + 1, b.bottom + 1) for b in blocks]
    return shapely.union_all(boxes).buffer(-inset, join_style="mitre")


def cut(text: str, ground: shapely.Geometry) -> tuple[str, str]:
    """Return the parts of some lines that are off a piece of ground, and those that are on it."""
    if not text:
        return "", ""
    lines = shapely.get_parts(shapely.from_wkt(text))
    removed = _written(shapely.intersection(lines, ground))
    return _written(shapely.difference(lines, ground)) if removed else text, removed


@lru_cache(maxsize=32)
def joined(texts: tuple[str, ...]) -> str:
    return _written(shapely.from_wkt([*filter(None, texts)]))


def is_on(door: str, ground: shapely.Geometry) -> bool:
    return bool(shapely.covers(ground, shapely.from_wkt(door).centroid))


def require_few(count: int, length: float) -> None:
    if count > limits.WALL_SEGMENTS or length > limits.WALL_LENGTH:
        raise Refused(
            f"A map takes {limits.WALL_SEGMENTS:,} wall segments, {limits.WALL_LENGTH:,} squares "
            f"long in all. That has {count:,}, {length:,.0f} squares long."
        )


def require_sound(terrain: Terrain) -> None:
    """Refuse lines that `fitted` could not have made, or too many of them together."""
    frame = shapely.box(-1, -1, terrain.width + 1, terrain.height + 1)
    count, length = 0, 0.0
    for text in filter(None, (terrain.walls, *terrain.doors)):
        is_flat = text.startswith("MULTILINESTRING ((") and "nan" not in text.lower()
        lines = shapely.from_wkt(text, on_invalid="ignore") if is_flat else None
        if lines is None or not frame.covers(lines):
            raise Refused("A wall or a door is no line on the map.")
        parts = int(shapely.get_num_geometries(lines))
        if shapely.get_num_coordinates(lines) > 3 * (parts + lines.length):
            raise Refused("A wall or a door has too many points.")
        count, length = count + parts, length + lines.length
    require_few(count, int(length))


@lru_cache(maxsize=512)
def segments(text: str) -> tuple[Segment, ...]:
    parts = shapely.get_parts(shapely.from_wkt(text))
    lines = (shapely.get_coordinates(each).tolist() for each in parts)
    return tuple((a[0], a[1], b[0], b[1]) for line in lines for a, b in pairwise(line))


@lru_cache(maxsize=2048)
def crossings(text: str, dx: int, dy: int) -> NDArray[np.int16]:
    """Return the `x` and `y` of each square from which a step this way touches the lines."""
    lines = shapely.from_wkt(text)
    shapely.prepare(lines)
    left, top, right, bottom = map(int, lines.bounds)
    starts = np.mgrid[max(0, left - 1) : right + 2, max(0, top - 1) : bottom + 2].reshape(2, -1).T
    steps = shapely.linestrings(np.stack([starts, starts + np.array([dx, dy])], axis=1) + 0.5)
    return np.array(starts[shapely.intersects(lines, steps)], np.int16)


@lru_cache(maxsize=1024)
def sides(door: str, width: int, height: int) -> tuple[tuple[Square, Square], ...]:
    """Return the pairs of squares that a door stands between, the pair at its middle first.

    A door that parts no squares, such as one on the map's edge, has its nearest square twice.
    """
    middle = shapely.from_wkt(door).centroid
    pairs = [
        (Square(x, y), Square(x + dx, y + dy))
        for dx, dy in ((1, 0), (0, 1))
        for x, y in crossings(door, dx, dy).tolist()
        if x + dx < width and y + dy < height
    ]
    pairs.sort(key=lambda pair: middle.distance(shapely.Point(np.mean(pair, axis=0) + 0.5)))
    nearest = Square(min(int(middle.x), width - 1), min(int(middle.y), height - 1))
    return tuple(pairs) or ((nearest, nearest),)


def _written(shapes: NDArray[np.object_]) -> str:
    lines = [part for part in shapely.get_parts(shapes) if part.length > _ON_A_CENTRE]
    return str(shapely.to_wkt(shapely.MultiLineString(lines), _DECIMALS)) if lines else ""


def _bent(line: shapely.LineString, centres: NDArray[np.float64]) -> list[Point]:
    start, end = shapely.get_coordinates(line)
    around = sorted(centres, key=lambda centre: np.dot(centre - start, end - start))

    def unless_on_a_centre(point: NDArray[np.float64]) -> list[NDArray[np.float64]]:
        return [] if np.hypot(*(point % 1 - 0.5)) <= _ON_A_CENTRE else [point]

    points = [*unless_on_a_centre(start), *(c + _BEND for c in around), *unless_on_a_centre(end)]
    return [(x, y) for x, y in (points if len(points) > 1 else 2 * [start + _BEND])]
