"""Telling which kind of map a file holds, by its content."""

from pathlib import PurePath

from turnkeeper.play.files import json_files
from turnkeeper.play.files.encoding import MIB, values_in
from turnkeeper.play.map.maps import NewMap
from turnkeeper_rules.refusal import Refused

from . import decoding, images, universal_vtt, watabou
from .names import map_name

UPLOAD_BYTES = 50 * MIB
"""More than for other files, since a Universal VTT file holds its picture as text."""
MOST_VALUES = 200_000

_UNKNOWN = (
    "That file is no map that the bot reads. Send a PNG, JPEG or WebP, a Watabou dungeon's JSON, "
    "or a Universal VTT file (.dd2vtt, .uvtt or .df2vtt)."
)


def read(file_name: str, size: str | None, data: bytes) -> NewMap:
    name = map_name(PurePath(file_name).stem.replace("_", " "))
    if decoding.format_of(data):
        return images.read(data, name, file_name, size)
    parsed = _parsed(data, size)
    if isinstance(parsed, watabou.Dungeon):
        return watabou.read(parsed, name)
    return universal_vtt.read(parsed, name)


def _parsed(data: bytes, size: str | None) -> watabou.Dungeon | universal_vtt.File:
    if not json_files.is_json(data):
        raise Refused(_UNKNOWN)
    if values_in(data) > MOST_VALUES:
        raise Refused(f"That file holds more than the {MOST_VALUES:,} values that a map may have.")
    document, guess = json_files.parse(data)
    json_files.require_unicode(guess)
    if not isinstance(document, dict) or not document.keys() & {"rects", "resolution"}:
        raise Refused(_UNKNOWN)
    if size:
        raise Refused(
            "That file gives its own size. Send it without “size”, which is for pictures."
        )
    shape = watabou.Dungeon if "rects" in document else universal_vtt.File
    with json_files.reading(""):
        return shape.model_validate(document)
