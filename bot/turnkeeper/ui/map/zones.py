"""Drawing zones and auras: a tint, an outline and a name."""

from collections.abc import Sequence

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from turnkeeper_rules.core.map.squares import Block, Mask, shifted

from .canvas import INK, Canvas, lettering, write
from .scene import Patch

_COLOURS = ("#22D3EE", "#F472B6", "#A3E635", "#FB923C")
"""Light enough to write on, and none is a side's."""
_EDGES = {
    (0, -1): (0, 0, 1, 0),
    (0, 1): (0, 1, 1, 1),
    (-1, 0): (0, 0, 0, 1),
    (1, 0): (1, 0, 1, 1),
}
"""The side of a square that faces each neighbour."""
_LONGEST = 18
_MOST_LINES = 30
"""No more lines of names than this would fit in a picture, so that a phone can show them."""


def draw(canvas: Canvas, patches: Sequence[Patch]) -> None:
    for index, patch in enumerate(patches):
        canvas.tint(_colour(index), patch.squares * np.uint8(64))
        for (dx, dy), (x0, y0, x1, y1) in _EDGES.items():
            for y, x in np.argwhere(patch.squares & ~shifted(patch.squares, dx, dy)).tolist():
                canvas.line((x + x0, y + y0, x + x1, y + y1), _colour(index), 0.08)


def label(canvas: Canvas, patches: Sequence[Patch], figures: Sequence[Block]) -> None:
    """Write each name by its zone, where it hides the least of creatures and other names."""
    size = max(canvas.pixels(0.42), max(canvas.image.size) // _MOST_LINES)
    taken = [canvas.box(b.left, b.top, b.right + 1, b.bottom + 1) for b in figures]
    for index, patch in enumerate(patches):
        shown, name = patch.squares[canvas.window.slices], anyascii(patch.name)
        if not shown.any():
            continue
        name = name if len(name) <= _LONGEST else f"{name[: _LONGEST - 2]}..."
        half = np.array((lettering(name, size).width + 0.7 * size, 1.3 * size)) / 2
        centre = _clearest(canvas, shown, half, taken)
        box = tuple(round(edge) for edge in (*(centre - half), *(centre + half)))
        canvas.draw.rounded_rectangle(box, size // 3, _colour(index), INK, canvas.pixels(0.03))
        write(canvas.image, tuple(centre), name, size, INK)
        taken.append(box)


def _clearest(
    canvas: Canvas, shown: Mask, half: NDArray[np.float64], taken: Sequence[tuple[int, ...]]
) -> NDArray[np.float64]:
    """Return the pixel at the centre of a label: on its zone, or else just above or below."""
    squares = (np.argwhere(shown)[:, ::-1] + 0.5) * canvas.side
    aside = np.array((0, half[1] + canvas.side / 2))
    places = [squares - aside, squares + aside]
    if len(squares) * canvas.side**2 > 4 * half.prod():  # Or the label would hide its zone.
        places.append(squares)
    centres = np.clip(np.concatenate(places), half, np.array(canvas.image.size) - half)
    hidden = np.zeros(len(centres))
    for box in taken:
        overlap = np.minimum(centres + half, box[2:]) - np.maximum(centres - half, box[:2])
        hidden += overlap.clip(0).prod(axis=1)
    off_centre = np.hypot(*(centres - squares.mean(axis=0)).T)
    return np.asarray(centres[np.lexsort((off_centre, hidden))[0]])


def _colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]
