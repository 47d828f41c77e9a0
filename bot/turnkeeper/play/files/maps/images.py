"""The picture under a map: checking it before it is decoded, and shrinking it once."""

import io
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil

from PIL import ExifTags, Image, ImageOps

from turnkeeper.play.map.maps import NewMap
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.map import editing, squares
from turnkeeper_rules.core.model.maps import BattleMap
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

MOST_PIXELS = 40_000_000
JPEG_BYTES = 1024 * 1024
LONGEST_SIDE = 2400

_FORMATS = ("PNG", "JPEG", "WEBP")
_MAGIC = re.compile(rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP", re.DOTALL)
_SIZE_IN_A_NAME = re.compile(r"(?<![0-9])([0-9]{1,5})[ _]?[x×][ _]?([0-9]{1,5})(?![0-9])", re.I)
_JPEG_BLOCK = 8
_FINEST = 96
"""Pixels to a square."""
_UNDER_TRANSPARENCY = "#2B2F38"
_TOLERANCE = 1.1
"""How far from square the squares may come out."""


def is_image(data: bytes) -> bool:
    return _MAGIC.match(data) is not None


def read(data: bytes, name: str, file_name: str, size: str | None) -> NewMap:
    """Read a plain picture, whose size in squares was typed or is in its file's name."""
    with opened(data) as image:
        turned = (
            image.getexif().get(ExifTags.Base.Orientation, 1) > 4 if _has_exif(image) else False
        )
        pixels = image.size[::-1] if turned else image.size
        width, height = squares.read_size(size) if size else _size_in(file_name, pixels)
        remarks = []
        if not _suits(pixels, width, height):
            if _suits(pixels, height, width):
                raise Refused(
                    f"That picture is {height}x{width} squares rather than {width}x{height}: "
                    "the squares across come first. Give that in “size”."
                )
            remarks.append("The picture has another shape, and was stretched to fit.")
        jpeg = shrunk(image, width, height)
    remarks.append("The bot sees no walls in a picture: add them with /map draw.")
    return NewMap(BattleMap(terrain=editing.open_floor(width, height), name=name), jpeg, remarks)


@contextmanager
def opened(data: bytes) -> Iterator[Image.Image]:
    """Open a picture whose header is within the limit. Damage found in the block is refused."""
    too_large = f"That picture has more than the {MOST_PIXELS:,} pixels that the bot takes."
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        with image:
            if image.width * image.height > MOST_PIXELS:
                raise Refused(too_large)
            yield image
    except Image.DecompressionBombError:
        raise Refused(too_large) from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise Refused("That picture is damaged, or is not a PNG, JPEG or WebP.") from None


def shrunk(image: Image.Image, width: float, height: float) -> bytes:
    """Return a JPEG of whole squares, given how many the picture covers.

    A square is a whole number of JPEG blocks and is averaged by itself, so that nothing of an
    unseen square bleeds into a seen one.
    """
    columns, rows = ceil(width), ceil(height)
    ImageOps.exif_transpose(image, in_place=True)  # A copy could take 160 MB.
    finest = min(_FINEST, LONGEST_SIDE / max(columns, rows), image.width / width)
    side = _JPEG_BLOCK * max(1, int(finest // _JPEG_BLOCK))
    if image.mode.startswith("I"):
        image = image.point(lambda value: value / 256)
    if image.mode not in ("RGB", "RGBA"):
        image = image.convert("RGBA")
    covered = max(1, round(width * side)), max(1, round(height * side))
    small = image.resize(covered, Image.Resampling.BOX).convert("RGBA")
    canvas = Image.new("RGB", (columns * side, rows * side), _UNDER_TRANSPARENCY)
    canvas.paste(small, mask=small)
    return jpeg_within(canvas, JPEG_BYTES, qualities=(85, 70, 50, 30, 15, 5))


def jpeg_within(image: Image.Image, most_bytes: int, qualities: Sequence[int]) -> bytes:
    """Encode at the first quality that fits, or else at the last."""
    for quality in qualities:
        image.save(file := io.BytesIO(), "JPEG", quality=quality, subsampling=0)
        if file.tell() <= most_bytes:
            break
    return file.getvalue()


def _has_exif(image: Image.Image) -> bool:
    return "exif" in image.info  # Asking a PNG outright would decode it.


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
