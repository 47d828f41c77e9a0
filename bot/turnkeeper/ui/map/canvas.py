"""The surface that a map is drawn on, measured in squares, and the colours that are used."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from turnkeeper_rules.core.map.squares import Block

# A picture brings its own dark frame, so it looks the same in both of Discord's themes.
FRAME, LABEL, UNSEEN = "#1B1E25", "#D5D9E2", "#1B1E25"
INK, PAPER = "#14161B", "#FFFFFF"
SIDES = ("#2563EB", "#DC2626", "#9333EA", "#0F766E", "#C2410C")
UP, SECRET = "#FFD633", "#C084FC"

_WIDTH, _LONGEST = 900, 1700
_SMALLEST, _LARGEST = 30, 80


class Canvas:
    """A window of the map. Positions are the map's own, in squares, and may be fractions."""

    def __init__(self, window: Block) -> None:
        longest = max(window.width, window.height)
        self.window = window
        self.side = min(max(_SMALLEST, min(_LARGEST, _WIDTH // longest)), _LONGEST // longest)
        """Pixels to a square."""
        self.image = Image.new("RGB", (window.width * self.side, window.height * self.side))
        self.draw = ImageDraw.Draw(self.image)

    def point(self, x: float, y: float) -> tuple[int, int]:
        window = self.window
        return round((x - window.left) * self.side), round((y - window.top) * self.side)

    def box(self, left: float, top: float, right: float, bottom: float) -> tuple[int, ...]:
        x, y = self.point(right, bottom)
        return *self.point(left, top), x - 1, y - 1

    def pixels(self, squares: float) -> int:
        return max(1, round(squares * self.side))

    def line(self, ends: tuple[float, float, float, float], colour: str, width: float) -> None:
        self.draw.line((self.point(*ends[:2]), self.point(*ends[2:])), colour, self.pixels(width))

    def tint(self, colour: str, alpha: NDArray[np.uint8]) -> None:
        """Lay a colour over each square, as opaque as its entry in a whole map's array says."""
        shown = alpha[self.window.slices]
        if shown.any():
            mask = Image.fromarray(shown).resize(self.image.size, Image.Resampling.NEAREST)
            self.image.paste(colour, mask=mask)


def side_colour(side: int) -> str:
    return SIDES[side if side < len(SIDES) else 2 + side % (len(SIDES) - 2)]


@lru_cache(maxsize=512)
def lettering(text: str, size: int) -> Image.Image:
    """Return a mask of some bold text, cut close. Setting type is the slowest part of a picture."""
    font, weight = ImageFont.load_default(size), size / 40
    mask = Image.new("L", (size * (len(text) + 1), 2 * size))
    ImageDraw.Draw(mask).text((size // 2, size // 4), text, 255, font, stroke_width=weight)
    return mask.crop(mask.getbbox())


def write(
    image: Image.Image, centre: tuple[float, float], text: str, size: int, colour: str
) -> None:
    mask = lettering(text, size)
    corner = round(centre[0] - mask.width / 2), round(centre[1] - mask.height / 2)
    image.paste(colour, corner, mask)
