"""Decoding a large picture in little memory. libvips reads it a strip at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil

import numpy as np
import pyvips
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageColor, ImageOps

from turnkeeper_rules.core import limits
from turnkeeper_rules.refusal import Refused

MOST_PIXELS_ACROSS = 300 * limits.MAP_SIDE
"""Map makers export at up to 300 pixels a square."""
UNDER_TRANSPARENCY = "#2B2F38"

_FORMAT = re.compile(rb"(?P<png>\x89PNG)|(?P<jpeg>\xff\xd8\xff)|(?P<webp>RIFF....WEBP)", re.DOTALL)
_MOST_HELD = 240_000_000
"""In bytes, for a picture that is saved in a way that can only be decoded whole."""
_DAMAGED = "That picture is damaged, or is not a PNG, JPEG or WebP."

pyvips.cache_set_max(0)  # Its cache would keep each upload, and none is read twice.
pyvips.concurrency_set(1)  # Each thread holds strips of its own, and decoding can use only one.


def format_of(data: bytes) -> str | None:
    found = _FORMAT.match(data)
    return found.lastgroup if found else None


class Picture:
    """A picture whose header is within the limits. Nothing is decoded until it is `resized`."""

    def __init__(self, data: bytes) -> None:
        self.format, self._data = format_of(data), data
        if self.format is None:
            raise Refused(_DAMAGED)
        with _refusing_damage():
            image = self._load()
        if max(image.width, image.height) > MOST_PIXELS_ACROSS:
            raise Refused(f"The bot takes pictures of up to {MOST_PIXELS_ACROSS:,} pixels a side.")
        self._require_room(image)
        self._stored = image.width, image.height
        self._orientation = _field(image, "orientation") or 1

    @property
    def size(self) -> tuple[int, int]:
        """Its width and height when it is upright."""
        return self._turned(self._stored)

    def resized(self, size: tuple[int, int]) -> Image.Image:
        """Return it upright and opaque. Each pixel is the mean of only those that it covers."""
        width, height = self._turned(size)
        with _refusing_damage():
            pixels = self._averaged(width, height)
        small = Image.fromarray(pixels).resize((width, height), Image.Resampling.BOX)
        small.getexif()[ExifTags.Base.Orientation] = self._orientation
        ImageOps.exif_transpose(small, in_place=True)
        return small

    def _averaged(self, width: int, height: int) -> NDArray[np.uint8]:
        scale = min(1, max(width / self._stored[0], height / self._stored[1]))
        # libwebp gives no strips, but averages as it decodes.
        image = self._load(scale=scale) if self.format == "webp" else self._load()
        image = image.colourspace("srgb")
        if image.hasalpha():
            image = image.flatten(background=[*ImageColor.getrgb(UNDER_TRANSPARENCY)])
        averager, target = _Averager(image, width, height), pyvips.TargetCustom()
        target.on_write(averager.write)
        image.rawsave_target(target)
        return averager.pixels

    def _load(self, **options: float) -> pyvips.Image:
        # The loader is named, so that libvips tries none of its other formats.
        load = getattr(pyvips.Image, f"{self.format}load_source")
        source = pyvips.Source.new_from_memory(self._data)
        image: pyvips.Image = load(source, access="sequential", fail_on="truncated", **options)
        return image

    def _turned(self, size: tuple[int, int]) -> tuple[int, int]:
        return (size[1], size[0]) if self._orientation > 4 else size

    def _require_room(self, image: pyvips.Image) -> None:
        """Refuse a large picture whose decoder would hold all of it."""
        kind, held = self._held_per_pixel(image)
        room = _MOST_HELD - 2 * len(self._data)  # The upload is in memory too, perhaps as text.
        if held and held * image.width * image.height > room:
            raise Refused(
                f"That {kind} has more than the {room // held // 10**6} million pixels that "
                "the bot takes of its kind. Save it as an ordinary PNG or JPEG, or smaller."
            )

    def _held_per_pixel(self, image: pyvips.Image) -> tuple[str, int]:
        """Name the kind that this format cannot stream, and return its bytes if this is one."""
        if self.format == "webp":
            held = {b"VP8 ": 0, b"VP8L": 4}.get(_webp_coding(self._data), 5)
            return "lossless or transparent WebP", held
        if self.format == "jpeg":
            is_halved = image.bands == 3 and image.get("jpeg-chroma-subsample") == "4:2:0"
            held = 3 if is_halved else 2 * image.bands
            return "progressive JPEG", held * _field(image, "jpeg-multiscan")
        depth = 2 if image.format == "ushort" else 1
        return "interlaced PNG", depth * image.bands * _field(image, "interlaced")


def _field(image: pyvips.Image, name: str) -> int:
    return int(image.get(name)) if image.get_typeof(name) else 0


def _webp_coding(data: bytes) -> bytes:
    """Return the tag of the first chunk of pixels: lossy, lossless, transparent or animated."""
    at = 12
    while tag := data[at : at + 4]:
        if tag in (b"VP8 ", b"VP8L", b"ALPH", b"ANMF"):
            return tag
        at += 8 + 2 * ceil(int.from_bytes(data[at + 4 : at + 8], "little") / 2)
    return b""


class _Averager:
    """Shrinks raw RGB as it arrives. The filters of libvips would blur one square into the next."""

    def __init__(self, source: pyvips.Image, width: int, height: int) -> None:
        self.pixels = np.zeros((min(height, source.height), width, 3), np.uint8)
        self._width, self._height = int(source.width), int(source.height)
        self._pending, self._lines_read = bytearray(), 0
        self._sum, self._lines_summed = np.zeros((width, 3), np.uint32), 0

    def write(self, chunk: bytes) -> int:
        self._pending += chunk
        length = 3 * self._width
        while len(self._pending) >= length:
            self._add(Image.frombytes("RGB", (self._width, 1), self._pending[:length]))
            del self._pending[:length]
        return len(chunk)

    def _add(self, line: Image.Image) -> None:
        row = self._row_of(self._lines_read)
        self._sum += np.asarray(line.resize((len(self._sum), 1), Image.Resampling.BOX))[0]
        self._lines_read += 1
        self._lines_summed += 1
        if self._row_of(self._lines_read) != row:
            self.pixels[row] = np.rint(self._sum / self._lines_summed)
            self._sum[:], self._lines_summed = 0, 0

    def _row_of(self, line: int) -> int:
        return (2 * line + 1) * len(self.pixels) // (2 * self._height)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except pyvips.Error:
        raise Refused(_DAMAGED) from None
