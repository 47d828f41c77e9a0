"""The shapes of areas, and the squares that each covers when it is aimed.

A square is covered if its middle is inside the shape, and no wall lies between it and the shape's
origin. As everywhere on the map, a diagonal is as long as a side.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turnkeeper_rules.core.model.maps import SQUARE_FEET, Square, Terrain

from . import sight
from .squares import Block, Mask, mask_of

Squares = NDArray[np.int_]
"""Squares as rows of `x` and `y`."""

_RING = range(30, 201)
"""How far out lie the squares that stand for directions: far enough to tell any two apart."""


class Area(NamedTuple):
    """A `radius` around a point, an `emanation` around its user, or a `cone` or `line` from them.

    A `cube` is at a point if it has a range, and otherwise against its user's side.
    A `wall` is centred on a point, and runs along the grid, across its user's view of that point.
    """

    shape: str
    feet: int
    width: int = SQUARE_FEET
    range: int | None = None
    """The feet from the user to the point. A radius without one reaches whatever is in sight."""

    @property
    def has_point(self) -> bool:
        return self.shape in ("radius", "wall") or (self.shape == "cube" and self.range is not None)

    @property
    def has_direction(self) -> bool:
        return not self.has_point and self.shape != "emanation"

    @property
    def squares(self) -> int:
        return self.feet // SQUARE_FEET

    @property
    def across(self) -> int:
        """The squares from side to side of an area that has a point."""
        return max(1, self.squares) if self.shape in ("cube", "wall") else 2 * self.squares + 1

    @property
    def in_words(self) -> str:
        return f"{self.feet:,} ft {self.shape}"

    def __str__(self) -> str:
        width = "" if self.width == SQUARE_FEET else f" by {self.width}"
        return f"{self.shape} {self.feet}{width}"


def aims(terrain: Terrain, area: Area, user: Block) -> Squares:
    """Return every way to aim an area. A direction may be given by a square that is off the map."""
    if area.has_point:
        points = sight.seen_from(terrain, user.squares)
        if area.range is not None:
            points &= mask_of(terrain, [user.grown(area.range // SQUARE_FEET)])
        return _listed(points)
    if not area.has_direction:
        return np.array(user.corners[:1])
    near = mask_of(terrain, [user.grown(area.squares)]) & ~mask_of(terrain, [user])
    far = user.grown(min(max(2 * area.squares, _RING[0]), _RING[-1]))
    ring = [(x, y) for x in range(far.left, far.right + 1) for y in (far.top, far.bottom)]
    ring += [(x, y) for y in range(far.top, far.bottom + 1) for x in (far.left, far.right)]
    return np.concatenate((_listed(near), ring))


def footprint(terrain: Terrain, area: Area, user: Block, aim: Square) -> Mask:
    """Return the squares that an area covers."""
    covered = sight.seen_from(terrain, [aim] if area.has_point else user.squares)
    covered[covered] = _inside(area, user, np.array([aim]), _listed(covered))[0]
    return covered


def holding(terrain: Terrain, area: Area, user: Block, tried: Squares, block: Block) -> Mask:
    """Check, for each of the aims that are tried, whether its footprint meets a block."""
    holds, squares = np.zeros(len(tried), bool), list(block.squares)
    for square, inside in zip(
        squares, _inside(area, user, tried, np.array(squares)).T, strict=True
    ):
        if not inside.any():
            continue
        if area.has_point:  # Sight works both ways, so one look serves for every point.
            holds |= inside & sight.seen_from(terrain, [square])[tried[:, 1], tried[:, 0]]
        elif sight.sees(terrain, user, Block.at(square)):
            holds |= inside
    return holds


def middle(block: Block) -> NDArray[np.float64]:
    return np.array(((block.left + block.right) / 2, (block.top + block.bottom) / 2))


def line_away(origin: Block, block: Block, length: int) -> tuple[Square, ...]:
    """Return the positions of a block that goes straight away from another, its own first."""
    away, start = middle(block) - middle(origin), block.corners[0]
    if not away.any():
        return (start,)
    offsets = np.outer(range(length + 1), away) / np.abs(away).max()
    return tuple(Square(start.x + round(x), start.y + round(y)) for x, y in offsets.tolist())


def steps_from(block: Block, squares: Squares) -> NDArray[np.int_]:
    """Count the squares from a block to each of these, which is 0 for its own."""
    first, last = block.corners
    steps: NDArray[np.int_] = np.abs(squares - np.clip(squares, first, last)).max(axis=-1)
    return steps


def _inside(area: Area, user: Block, tried: Squares, squares: Squares) -> Mask:
    """Check each square against the shape, walls aside. There is a row for each aim."""
    steps, aim = steps_from(user, squares), tried[:, None]
    around_user = (steps > 0) & (steps <= area.squares)
    inside: Mask
    if area.shape == "emanation":
        inside = np.broadcast_to(around_user, (len(tried), len(squares)))
    elif area.shape == "radius":
        inside = np.abs(squares - aim).max(axis=-1) <= area.squares
        if area.range is None:  # Centred on its user, it is something that they give off.
            inside[steps_from(user, tried) == 0] = around_user
    elif area.shape == "wall":
        away, offset = aim - middle(user), squares - aim
        is_upright = np.abs(away[..., 0]) >= np.abs(away[..., 1])
        along = np.where(is_upright, offset[..., 1], offset[..., 0]) + (area.across - 1) // 2
        beyond = offset * np.where(away < 0, -1, 1)
        depth = np.where(is_upright, beyond[..., 0], beyond[..., 1])
        thickness = max(1, area.width // SQUARE_FEET)
        inside = (along >= 0) & (along < area.across) & (depth >= 0) & (depth < thickness)
    elif area.shape == "cube":
        side = area.across
        centre = aim if area.has_point else _against(user, side, aim)
        offset = squares - np.ceil(centre - side / 2 + 0.01)
        inside = np.asarray(((offset >= 0) & (offset < side)).all(axis=-1))
    else:
        # It starts in the middle of the user's square that is nearest to the aim.
        start = np.clip(aim, *user.corners)
        (x, y), (px, py) = np.moveaxis(aim - start, -1, 0), np.moveaxis(squares - start, -1, 0)
        along, aside = px * x + py * y, abs(px * y - py * x)  # Both `hypot(x, y)` times too large.
        # A cone is as wide at each point as that is far from its start.
        widest = along if area.shape == "cone" else area.width / SQUARE_FEET * np.hypot(x, y)
        inside = around_user & (along > 0) & (2 * aside <= widest)
    return inside


def _against(user: Block, side: int, aim: Squares) -> NDArray[np.float64]:
    """Return the centre of the cube that touches its user, in the direction of each aim."""
    towards = aim - middle(user)
    longest = np.abs(towards).max(axis=-1, keepdims=True)
    centre: NDArray[np.float64] = middle(user) + towards / longest * (user.width + side) / 2
    return centre


def _listed(mask: Mask) -> Squares:
    return np.argwhere(mask)[:, ::-1]
