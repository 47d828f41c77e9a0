"""Drawing the terrain: floor, walls, doors and fog."""

import io
from collections.abc import Iterator
from itertools import product

import numpy as np
from PIL import Image, ImageColor, ImageDraw
from scipy import ndimage

from turnkeeper_rules.core.map import thin_walls
from turnkeeper_rules.core.map.squares import Mask, filled_with, grid, shifted
from turnkeeper_rules.core.model.maps import SOLID, Ground, Square, Terrain

from .canvas import INK, SECRET, UNSEEN, Canvas, write
from .scene import Scene

_FLOOR, _GRID, _ROCK = "#EFE9DA", "#C4BBA5", "#4B515E"
_ROUGH, _STONE, _WATER = "#D9C08F", "#8F7345", "#AED3E6"
_WOOD, _OPEN, _GLASS, _DUSK = "#D97F1E", "#2E9E5B", "#58C2F0", "#2A2114"
_FILLS: dict[str, str] = {
    Ground.WALL: _ROCK,
    Ground.SECRET_DOOR: _ROCK,
    Ground.ROUGH: _ROUGH,
    Ground.WATER: _WATER,
    Ground.UNSEEN: UNSEEN,
}
_PALETTE = np.array([ImageColor.getrgb(_FILLS.get(chr(n), _FLOOR)) for n in range(128)], np.uint8)
_ROCKY = Ground.WALL + Ground.SECRET_DOOR
_PLAIN = Ground.FLOOR + Ground.WALL + Ground.WATER + Ground.UNSEEN
_THIN_WALL = 0.12
_ALL_AROUND = np.ones((3, 3), bool)
_STONES = ((0.25, 0.3), (0.7, 0.22), (0.52, 0.55), (0.22, 0.76), (0.78, 0.74))


def draw(canvas: Canvas, scene: Scene, jpeg: bytes | None) -> None:
    terrain = scene.terrain
    if jpeg:
        _background(canvas, terrain, jpeg)
    else:
        fills = Image.fromarray(_PALETTE[grid(terrain.rows)[canvas.window.slices]])
        canvas.image.paste(fills.resize(canvas.image.size, Image.Resampling.NEAREST))
    _grid(canvas, terrain, "#3A3A3A" if jpeg else _GRID)
    for square in _squares(canvas, ~filled_with(terrain, _PLAIN)):
        _feature(canvas, terrain, square)
    _thin_walls(canvas, terrain)


def fog(canvas: Canvas, scene: Scene) -> None:
    """Dim what the party does not see now, black out what it has never seen, and outline rock."""
    shade = np.uint8(50 if scene.for_gm else 110)
    dusk = scene.dim * shade + scene.faint * (shade // 2)
    canvas.tint(_DUSK, dusk * ~filled_with(scene.terrain, _ROCKY))
    unseen = filled_with(scene.terrain, Ground.UNSEEN)
    _fill(canvas, unseen, UNSEEN)
    _fill(canvas, unseen & _corners(scene.terrain), _ROCK)
    if unseen.any() and scene.terrain.closed_lines:
        canvas.image.paste(UNSEEN, mask=_slivers(canvas, scene.terrain))
    _edges(canvas, scene.terrain)


def _slivers(canvas: Canvas, terrain: Terrain) -> Image.Image:
    """Return a mask of the parts of seen squares that a thin wall cuts off from any seen centre."""
    window, side = canvas.window, canvas.side
    walls = Image.new("1", canvas.image.size)
    pen, width = ImageDraw.Draw(walls), canvas.pixels(_THIN_WALL)
    for line in terrain.closed_lines:
        for segment in thin_walls.segments(line):
            ends = canvas.point(*segment[:2]), canvas.point(*segment[2:])
            pen.line(ends, 1, width)
            for end in ends:
                pen.circle(end, width / 2, 1)
    squares = ~filled_with(terrain, Ground.UNSEEN)[window.slices]
    seen = squares.repeat(side, axis=0).repeat(side, axis=1)
    clear, centres = seen & ~np.asarray(walls), np.zeros_like(seen)
    centres[side // 2 :: side, side // 2 :: side] = True
    # It spreads for only one square, or it would creep along the far side of a wall.
    reached = ndimage.binary_dilation(centres & clear, _ALL_AROUND, iterations=side, mask=clear)
    with_walls = ndimage.binary_dilation(reached, _ALL_AROUND, iterations=max(1, width // 3))
    return Image.fromarray(seen & ~with_walls)


def _open_ground(terrain: Terrain) -> Mask:
    return ~filled_with(terrain, _ROCKY + Ground.UNSEEN)


def _corners(terrain: Terrain) -> Mask:
    """Return the squares behind a room's corners, which are never seen, and are drawn as rock."""
    rock, is_open = filled_with(terrain, _ROCKY), _open_ground(terrain)
    corners = np.zeros_like(rock)
    for dx, dy in product((-1, 1), repeat=2):
        corners |= shifted(rock, dx, 0) & shifted(rock, 0, dy) & shifted(is_open, dx, dy)
    return corners


def _background(canvas: Canvas, terrain: Terrain, jpeg: bytes) -> None:
    window = canvas.window
    with Image.open(io.BytesIO(jpeg)) as whole:
        side = whole.width // terrain.width
        corners = window.left, window.top, window.right + 1, window.bottom + 1
        left, top, right, bottom = (side * each for each in corners)
        shown = whole.crop((left, top, right, bottom)).convert("RGB")
    # Blacked out before resizing, which would blur the unseen into the seen.
    unseen = Image.fromarray(filled_with(terrain, Ground.UNSEEN)[window.slices])
    shown.paste(UNSEEN, mask=unseen.resize(shown.size, Image.Resampling.NEAREST))
    canvas.image.paste(shown.resize(canvas.image.size, Image.Resampling.BILINEAR))
    canvas.tint(_ROUGH, filled_with(terrain, Ground.ROUGH) * np.uint8(130))
    _fill(canvas, filled_with(terrain, _ROCKY), _ROCK)


def _grid(canvas: Canvas, terrain: Terrain, colour: str) -> None:
    is_open = _open_ground(terrain)
    for x0, y0, x1, y1 in _borders(canvas, is_open, is_open):
        canvas.line((x0, y0, x1, y1), colour, 0.02)


def _edges(canvas: Canvas, terrain: Terrain) -> None:
    """Outline the rock wherever it meets something else that is known."""
    rock, is_open = filled_with(terrain, _ROCKY), _open_ground(terrain)
    half = 0.055
    for x0, y0, x1, y1 in (*_borders(canvas, rock, is_open), *_borders(canvas, is_open, rock)):
        canvas.draw.rectangle(canvas.box(x0 - half, y0 - half, x1 + half, y1 + half), INK)


def _thin_walls(canvas: Canvas, terrain: Terrain) -> None:
    for segment in thin_walls.segments(terrain.walls) if terrain.walls else ():
        canvas.line(segment, INK, _THIN_WALL)
    for index, door in enumerate(terrain.doors):
        is_open = index in terrain.opened
        for colour, width in ((_OPEN, 0.1),) if is_open else ((INK, 0.3), (_WOOD, 0.2)):
            for segment in thin_walls.segments(door):
                canvas.line(segment, colour, width)


def _feature(canvas: Canvas, terrain: Terrain, square: Square) -> None:
    """Draw what is in a square. Each shape is given as if its wall ran from left to right."""
    ground, (x, y), outline = terrain.at(square), square, canvas.pixels(0.04)
    is_upright = _is_upright(terrain, square)

    def box(left: float, top: float, right: float, bottom: float) -> tuple[int, ...]:
        if is_upright:
            left, top, right, bottom = top, left, bottom, right
        return canvas.box(x + left, y + top, x + right, y + bottom)

    draw = canvas.draw
    match ground:
        case Ground.ROUGH:
            for u, v in _STONES:
                draw.ellipse(box(u - 0.08, v - 0.08, u + 0.08, v + 0.08), _STONE)
        case Ground.STAIRS:
            for v in (0.15, 0.37, 0.59, 0.81):
                draw.rectangle(box(0.12, v, 0.88, v + 0.08), _STONE)
        case Ground.DOOR:
            draw.rectangle(box(0, 0.3, 1, 0.7), _WOOD, INK, outline)
        case Ground.WINDOW:
            draw.rectangle(box(0, 0, 1, 1), _ROCK)
            draw.rectangle(box(0, 0.33, 1, 0.67), _GLASS, INK, outline)
        case Ground.BARS:
            draw.rectangle(box(0, 0.45, 1, 0.55), _WOOD)
            for u in (0.22, 0.5, 0.78):
                draw.ellipse(box(u - 0.11, 0.39, u + 0.11, 0.61), _WOOD, INK, outline)
        case Ground.OPEN_DOOR | Ground.OPEN_BARS:
            for u in (0, 0.78):
                draw.rectangle(box(u, 0.3, u + 0.22, 0.7), _OPEN, INK, outline)
        case Ground.SECRET_DOOR:
            write(canvas.image, canvas.point(x + 0.5, y + 0.5), "S", canvas.pixels(0.9), SECRET)


def _is_upright(terrain: Terrain, square: Square) -> bool:
    """Check whether the wall that a square is part of runs from top to bottom."""

    def solid(*offsets: tuple[int, int]) -> int:
        beside = (Square(square.x + dx, square.y + dy) for dx, dy in offsets)
        grounds = (terrain.at(each) for each in beside if terrain.holds(each))
        return sum(-1 if each not in SOLID else each is not Ground.UNSEEN for each in grounds)

    return solid((0, -1), (0, 1)) > solid((-1, 0), (1, 0))


def _fill(canvas: Canvas, squares: Mask, colour: str) -> None:
    for y, left, right in _runs(squares[canvas.window.slices]):
        x, top = canvas.window.left, canvas.window.top + y
        canvas.draw.rectangle(canvas.box(x + left, top, x + right, top + 1), colour)


def _squares(canvas: Canvas, mask: Mask) -> Iterator[Square]:
    for y, x in np.argwhere(mask[canvas.window.slices]).tolist():
        yield Square(canvas.window.left + x, canvas.window.top + y)


def _borders(canvas: Canvas, first: Mask, second: Mask) -> Iterator[tuple[int, int, int, int]]:
    """Yield the lines that have one of `first` above or to the left, and of `second` beyond."""
    window = canvas.window
    for y, left, right in _runs((second & shifted(first, 0, -1))[window.slices]):
        yield window.left + left, window.top + y, window.left + right, window.top + y
    for x, top, bottom in _runs((second & shifted(first, -1, 0))[window.slices].T):
        yield window.left + x, window.top + top, window.left + x, window.top + bottom


def _runs(mask: Mask) -> Iterator[tuple[int, int, int]]:
    """Yield the row, start and end of each run of squares in a mask."""
    rows, columns = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    yield from zip(rows[::2].tolist(), columns[::2].tolist(), columns[1::2].tolist(), strict=True)
