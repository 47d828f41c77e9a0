"""Check the size of an uploaded file, decompress it, and decode it to text."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

import chardet

from turnkeeper_rules.refusal import Refused

MIB = 1024 * 1024
UPLOAD_BYTES = 10 * MIB
UNPACKED_BYTES = 100 * MIB
JSON_VALUES = 10_000_000
"""A size limit alone does not bound memory: every three bytes of `[],[],[]` become a list."""

NOT_TEXT = "That file is damaged, or is not text. The bot reads CSV, TSV, xlsx and JSON."

_GZIP = b"\x1f\x8b"
_FENCE = re.compile(r"^```\w*\r?$", re.MULTILINE)
_WESTERN = "Windows-1252"
_CELL_END = re.compile(rb"[,;\t\r\n]")
_ASCII = bytes(range(128))


def check_size(size: int, most: int, what: str = "That file") -> None:
    if size > most:
        raise Refused(f"{what} is larger than the {most // MIB} MiB that the bot takes.")


def values_in(data: bytes) -> int:
    """Return an upper bound on the number of values in some JSON, without parsing it."""
    return sum(map(data.count, (b",", b"[", b"{")))


def unpacked(data: bytes) -> bytes:
    """Decompress a gzip file. Return any other file unchanged."""
    return b"".join(chunks(data))


def chunks(data: bytes) -> Iterator[bytes]:
    """As `unpacked`, a part at a time."""
    try:
        with opened(data) as file:
            while chunk := file.read(MIB):
                if data.startswith(_GZIP):
                    check_size(file.tell(), UNPACKED_BYTES, "Unpacked, that file")
                yield chunk
    except (OSError, EOFError, zlib.error):
        raise Refused("That file is damaged: it cannot be unpacked. Download it again.") from None


def opened(data: bytes) -> gzip.GzipFile | io.BytesIO:
    return gzip.open(io.BytesIO(data)) if data.startswith(_GZIP) else io.BytesIO(data)


def decoded(data: bytes) -> tuple[str, str | None]:
    """Return a file's text, and its encoding if that is a guess. Refuse one that is not text."""
    encoding = "utf-8" if _is_mostly_utf8(data) else _likeliest_encoding(data)
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := data.decode(encoding)):
            is_certain = text.isascii() or encoding.lower().startswith("utf")
            return text.lstrip("\ufeff"), None if is_certain else encoding
    raise Refused(NOT_TEXT)


def guess_remarks(guess: str | None) -> list[str]:
    """Return a sentence on the encoding that `decoded` guessed, if it had to."""
    advice = "If names look wrong, save it as UTF-8 and send it again."
    return [f"That file was read as {guess}. {advice}"] if guess else []


def unfenced(text: str) -> str:
    """Blank the lines that mark a code block, in text that was copied from a chat."""
    return _FENCE.sub("", text)


def _is_mostly_utf8(data: bytes) -> bool:
    """Recognise UTF-8 even with a bad byte, which chardet would read with every accent garbled."""
    text = data.decode(errors="replace")
    bad = text.count("\ufffd")
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return "\0" not in text and good > bad


def _likeliest_encoding(data: bytes) -> str:
    """Ask chardet about the cells that are not ASCII, and favour Windows-1252.

    Given a whole file, it follows the English headings and weapons, and garbles Cyrillic names.
    Given a single accented letter, it reads “Hyène” as “Hyčne”.
    """
    if b"\0" not in data:  # UTF-16 cannot be split as bytes.
        if len(set(data.translate(None, _ASCII))) < 2:
            return _WESTERN
        data = b" ".join(cell for cell in _CELL_END.split(data) if not cell.isascii())
    guesses = chardet.detect_all(
        data,
        ignore_threshold=True,
        prefer_superset=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
    )
    best = max(guesses, key=lambda g: g["confidence"] * (2 if g["encoding"] == _WESTERN else 1))
    return best["encoding"] or _WESTERN
