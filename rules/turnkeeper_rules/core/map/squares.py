"""Naming squares and blocks of them, and sets of squares as arrays."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.maps import SQUARE_FEET, Square, Terrain
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

Mask = NDArray[np.bool_]
"""A set of a map's squares, indexed by `[y, x]`. One that a cache returns must not be changed."""

_SQUARE = r"([a-z]{1,2}) ?([1-9][0-9]{0,2})"
_BLOCK = re.compile(rf"{_SQUARE}(?: ?(?::|-|–|\.\.|to) ?{_SQUARE})?")
_SIZE = re.compile(r"([0-9]{1,9}) ?(?:x|×|\*|by|,| ) ?([0-9]{1,9})(?: squares)?")


class Block(NamedTuple):
    """A rectangle of squares, edges included."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def at(cls, corner: Square, side: int = 1) -> Self:
        return cls(corner.x, corner.y, corner.x + side - 1, corner.y + side - 1)

    @classmethod
    def around(cls, squares: Iterable[Square]) -> Self:
        xs, ys = zip(*squares, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def corners(self) -> tuple[Square, Square]:
        return Square(self.left, self.top), Square(self.right, self.bottom)

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def squares(self) -> Iterator[Square]:
        for y in range(self.top, self.bottom + 1):
            for x in range(self.left, self.right + 1):
                yield Square(x, y)

    @property
    def slices(self) -> tuple[slice, slice]:
        """Its part of a `Mask`."""
        return slice(max(0, self.top), self.bottom + 1), slice(max(0, self.left), self.right + 1)

    def meets(self, squares: Mask) -> bool:
        """Check whether any square of a block that is on the map is among some."""
        if self.left == self.right and self.top == self.bottom:  # Far quicker than a slice.
            return bool(squares[self.top, self.left])
        return bool(squares[self.slices].any())

    def grown(self, by: int) -> "Block":
        return Block(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def feet_to(self, other: "Block") -> int:
        """Measure between the nearest squares. A diagonal counts as one square."""
        (left, top, right, bottom), (west, north, east, south) = self, other
        return SQUARE_FEET * max(left - east, west - right, top - south, north - bottom, 0)

    def overlaps(self, other: "Block") -> bool:
        return self.feet_to(other) == 0

    def __str__(self) -> str:
        return ":".join(map(str, dict.fromkeys(self.corners)))


def as_block(typed: str) -> Block | None:
    """Read `D4` or `C2:E5`, with the corners in any order. Return None for anything else."""
    found = _BLOCK.fullmatch(fold(typed))
    if found is None:
        return None
    named = (found.group(1, 2), found.group(3, 4))
    return Block.around(Square(_column(letters), int(row) - 1) for letters, row in named if letters)


def as_square(typed: str) -> Square | None:
    block = as_block(typed)
    return block.corners[0] if block and block.width == block.height == 1 else None


def listed(typed: str) -> list[str]:
    """Split a list of squares and blocks, which commas or spaces may part."""
    parts = [each.strip() for each in re.split("[,;]", typed) if each.strip()] or [typed]
    return [
        word for part in parts for word in ([part] if as_block(part) else part.split() or [part])
    ]


def read_block(terrain: Terrain, typed: str) -> Block:
    if (block := as_block(typed)) is None:
        raise Refused(f"{quote(typed)} is no square. Give one such as D4, or a block like C2:E5.")
    require_on_map(terrain, block.corners[1])
    return block


def read_square(typed: str) -> Square:
    if (square := as_square(typed)) is None:
        raise Refused(f"{quote(typed)} is not one square. Give a column and a row, such as D4.")
    return square


def read_size(typed: str) -> tuple[int, int]:
    """Read a map's width and height, such as `20x15`."""
    if (found := _SIZE.fullmatch(fold(typed))) is None:
        raise Refused(f"{quote(typed)} is no size. Give squares across and down, such as 20x15.")
    width, height = int(found[1]), int(found[2])
    require_size(width, height)
    return width, height


def require_size(width: int, height: int) -> None:
    most = limits.MAP_SIDE
    if not (1 <= width <= most and 1 <= height <= most):
        raise Refused(f"A map is from 1x1 to {most}x{most} squares, and that is {width}x{height}.")


def require_on_map(terrain: Terrain, square: Square) -> None:
    if not terrain.holds(square):
        last = Square(terrain.width - 1, terrain.height - 1)
        raise Refused(f"{square} is off the map, which runs from A1 to {last}.")


@lru_cache(maxsize=64)
def grid(rows: tuple[str, ...]) -> NDArray[np.uint8]:
    """Return the character code of each square's `Ground`."""
    return np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)


def rows_of(codes: NDArray[np.uint8]) -> tuple[str, ...]:
    return tuple(row.tobytes().decode() for row in codes)


def filled_with(terrain: Terrain, grounds: str) -> Mask:
    wanted = np.zeros(128, bool)
    wanted[[*grounds.encode()]] = True
    return wanted[grid(terrain.rows)]


def mask_of(terrain: Terrain, blocks: Iterable[Block] = ()) -> Mask:
    mask = np.zeros((terrain.height, terrain.width), bool)
    for each in blocks:
        mask[each.slices] = True
    return mask


def shifted(mask: Mask, dx: int, dy: int) -> Mask:
    """Return, for each square, the value of the one that far from it. Off the map is False."""
    height, width = mask.shape[-2:]
    padded = np.zeros((*mask.shape[:-2], height + 2 * abs(dy), width + 2 * abs(dx)), bool)
    padded[..., abs(dy) : abs(dy) + height, abs(dx) : abs(dx) + width] = mask
    top, left = abs(dy) + dy, abs(dx) + dx
    return padded[..., top : top + height, left : left + width]


def _column(letters: str) -> int:
    *first, last = map(ascii_lowercase.index, letters)
    return last + sum(len(ascii_lowercase) * (each + 1) for each in first)
