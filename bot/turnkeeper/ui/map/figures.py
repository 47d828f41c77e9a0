"""Drawing creatures, and the last move."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from PIL import Image, ImageDraw

from turnkeeper.ui import bars
from turnkeeper_rules.core.map.squares import Block
from turnkeeper_rules.core.model.maps import SQUARE_FEET, Square

from .canvas import INK, PAPER, SECRET, UP, Canvas, lettering, side_colour, write
from .scene import Figure

_SMOOTHING = 3
"""Pillow's shapes have hard edges, so a token is drawn this many times too large, and shrunk."""
_OVERHANG = 0.14
"""In squares, for the ring around whoever is up."""
_SHARED = 0.66
_FALLEN = "#6B7280"
_HEALTH = ("#EF4444", "#EF4444", "#F59E0B", "#F59E0B", "#A3E635", "#4ADE80", "#4ADE80")


def draw(canvas: Canvas, figures: Sequence[Figure]) -> None:
    """Draw the fallen first. Those who share a square are drawn smaller, along its diagonal."""
    sharing = defaultdict[Block, list[Figure]](list)
    for each in sorted(figures, key=lambda each: (not each.is_down, each.is_up)):
        sharing[each.block].append(each)
    for block, stack in sharing.items():
        scale = 1 if len(stack) == 1 else _SHARED
        for index, figure in enumerate(stack):
            unplaced = replace(figure, block=Block.at(Square(0, 0), block.width))
            sprite = _sprite(unplaced, canvas.pixels(scale))
            offset = (1 - scale) * block.width * index / max(1, len(stack) - 1) - _OVERHANG * scale
            canvas.image.paste(
                sprite, canvas.point(block.left + offset, block.top + offset), sprite
            )


def trail(canvas: Canvas, blocks: Sequence[Block], side: int) -> None:
    """Draw a move as a line from a dot. It has gaps wherever the mover was out of sight."""
    centres = [canvas.point(e.left + e.width / 2, e.top + e.height / 2) for e in blocks]
    corners = [Block.at(each.corners[0]) for each in blocks]
    joined = [one.feet_to(other) <= SQUARE_FEET for one, other in pairwise(corners)]
    for colour, width in ((PAPER, 0.2), (side_colour(side), 0.11)):
        for ends, is_joined in zip(pairwise(centres), joined, strict=True):
            if is_joined:
                canvas.draw.line(ends, colour, canvas.pixels(width))
        for index, centre in enumerate(centres):
            canvas.draw.circle(centre, canvas.pixels(width / 2 + (0 if index else 0.1)), colour)


def note(canvas: Canvas, at: Square, number: int) -> None:
    centre = canvas.point(at.x + 0.5, at.y + 0.5)
    canvas.draw.circle(centre, canvas.pixels(0.42), SECRET, INK, canvas.pixels(0.04))
    write(canvas.image, centre, str(number), canvas.pixels(0.62 if number < 10 else 0.5), INK)


@lru_cache(maxsize=256)
def _sprite(figure: Figure, side: int) -> Image.Image:
    """The party is round and the others are square, so that sides differ by more than colour."""
    unit, squares = side * _SMOOTHING, figure.block.width
    size = round((squares + 2 * _OVERHANG) * side)
    image = Image.new("RGBA", (size * _SMOOTHING,) * 2)
    draw, middle, half = ImageDraw.Draw(image), image.width / 2, squares * unit / 2

    def shape(inset: float, colour: str) -> None:
        reach = half - inset * unit
        box = middle - reach, middle - reach, middle + reach, middle + reach
        draw.rounded_rectangle(box, 0.42 * reach if figure.side else reach, colour)

    if figure.is_up:
        shape(-_OVERHANG, INK)
        shape(0.03 - _OVERHANG, UP)
    shape(0.01, INK)
    shape(
        0.04, SECRET if figure.is_hidden else side_colour(figure.side) if figure.is_down else PAPER
    )
    shape(0.09, _FALLEN if figure.is_down else side_colour(figure.side))
    letters = round(0.6 * unit * squares**0.7)
    letters = min(letters, int(letters * 1.5 * half / lettering(figure.mark, letters).width))
    write(image, (middle, middle - 0.05 * unit), figure.mark, letters, PAPER)
    if figure.is_down:
        reach = 0.62 * half
        ends = middle - reach, middle + reach, middle + reach, middle - reach
        draw.line(ends, INK, round(0.06 * unit))
        image.putalpha(image.getchannel("A").point(lambda alpha: alpha * 4 // 5))
    else:
        _health_bar(draw, figure.health, middle, half, unit)
    return image.reduce(_SMOOTHING)


def _health_bar(
    draw: ImageDraw.ImageDraw, full: int, middle: float, half: float, unit: int
) -> None:
    left, right = middle - 0.8 * half, middle + 0.8 * half
    top, bottom, edge = middle + half - 0.21 * unit, middle + half, 0.035 * unit
    draw.rounded_rectangle((left, top, right, bottom), 2 * edge, INK)
    if full:
        end = left + edge + (right - left - 2 * edge) * full / bars.LENGTH
        draw.rounded_rectangle((left + edge, top + edge, end, bottom - edge), edge, _HEALTH[full])
