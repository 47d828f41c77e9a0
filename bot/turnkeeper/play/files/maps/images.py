"""The picture under a map: fitting it to the squares, and shrinking it once."""

import io
import re
from collections.abc import Sequence
from math import ceil

from PIL import Image

from turnkeeper.play.map.maps import NewMap
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.map import editing, squares
from turnkeeper_rules.core.model.maps import BattleMap
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from .decoding import UNDER_TRANSPARENCY, Picture

JPEG_BYTES = 1024 * 1024
LONGEST_SIDE = 2400

_SIZE_IN_A_NAME = re.compile(r"(?<![0-9])([0-9]{1,5})[ _]?[x×][ _]?([0-9]{1,5})(?![0-9])", re.I)
_JPEG_BLOCK = 8
_FINEST = 96
"""Pixels to a square."""
_TOLERANCE = 1.1
"""How far from square the squares may come out."""


def read(data: bytes, name: str, file_name: str, size: str | None) -> NewMap:
    """Read a plain picture, whose size in squares was typed or is in its file's name."""
    picture, remarks = Picture(data), []
    width, height = squares.read_size(size) if size else _size_in(file_name, picture.size)
    if not _suits(picture.size, width, height):
        if _suits(picture.size, height, width):
            raise Refused(
                f"That picture is {height}x{width} squares rather than {width}x{height}: "
                "the squares across come first. Give that in “size”."
            )
        remarks.append("The picture has another shape, and was stretched to fit.")
    remarks.append("The bot sees no walls in a picture: add them with /map draw.")
    battle_map = BattleMap(terrain=editing.open_floor(width, height), name=name)
    return NewMap(battle_map, shrunk(picture, width, height), remarks)


def shrunk(picture: Picture, width: float, height: float) -> bytes:
    """Return a JPEG of whole squares, given how many the picture covers.

    A square is a whole number of JPEG blocks and is averaged by itself, so that nothing of an
    unseen square bleeds into a seen one.
    """
    columns, rows = ceil(width), ceil(height)
    finest = min(_FINEST, LONGEST_SIDE / max(columns, rows), picture.size[0] / width)
    side = _JPEG_BLOCK * max(1, int(finest // _JPEG_BLOCK))
    canvas = Image.new("RGB", (columns * side, rows * side), UNDER_TRANSPARENCY)
    canvas.paste(picture.resized((max(1, round(width * side)), max(1, round(height * side)))))
    return jpeg_within(canvas, JPEG_BYTES, qualities=(85, 70, 50, 30, 15, 5))


def jpeg_within(image: Image.Image, most_bytes: int, qualities: Sequence[int]) -> bytes:
    """Encode at the first quality that fits, or else at the last."""
    for quality in qualities:
        image.save(file := io.BytesIO(), "JPEG", quality=quality, subsampling=0)
        if file.tell() <= most_bytes:
            break
    return file.getvalue()


def _size_in(file_name: str, pixels: tuple[int, ...]) -> tuple[int, int]:
    named = {(int(w), int(h)) for w, h in _SIZE_IN_A_NAME.findall(file_name)}
    sizes = sorted(each for each in named if min(each) > 0 and max(each) <= limits.MAP_SIDE)
    sizes = [each for each in sizes if _suits(pixels, *each)] or sizes
    if len(sizes) == 1:
        return sizes[0]
    either = listing([f"{w}x{h}" for w, h in sizes], "or")
    why = f"Its name could mean {either}." if sizes else "Its name does not say."
    raise Refused(f"How many squares is that picture? {why} Give them in “size”, such as 20x15.")


def _suits(pixels: tuple[int, ...], width: int, height: int) -> bool:
    return 1 / _TOLERANCE <= (pixels[0] / width) / (pixels[1] / height) <= _TOLERANCE
