"""Check the size of an uploaded file, decompress it, and decode it to text."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress

import chardet

from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.refusal import Refused

MIB = 1024 * 1024
UPLOAD_BYTES = 10 * MIB
UNPACKED_BYTES = 100 * MIB
JSON_VALUES = 10_000_000
"""A size limit alone does not bound memory: every three bytes of `[],[],[]` become a list."""

NOT_TEXT = "That file is damaged, or is not text. The bot reads CSV, TSV, xlsx and JSON."

_GZIP = b"\x1f\x8b"
_FENCE = re.compile(r"^```\w*\r?$", re.MULTILINE)
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "cp949", "gb18030", "big5", "euc-jp", "koi8-r", "mac-roman"),
)
"""Unicode, and what spreadsheet programs save. Each one more is a way to misread a short file."""
_EXAMPLES = 8
_BEFORE_EXAMPLE = 30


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


def encoding_of(data: bytes) -> str:
    """Name the likeliest encoding of some text. Refuse what is not text."""
    found = chardet.detect(data, max_bytes=UPLOAD_BYTES, include_encodings=_ENCODINGS)
    if found["encoding"] is None:  # A title such as “BMX” starts as a bitmap does.
        advice = "If it is text, save it as “UTF-8 with BOM”."
        raise Refused(f"{NOT_TEXT} This looks like {found['mime_type']}. {advice}")
    return found["encoding"]


def decoded(data: bytes) -> tuple[str, str | None]:
    """Return a file's text, and its encoding if that is a guess. Refuse one that is not text."""
    encoding = encoding_of(data)
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := data.decode(encoding)):
            is_certain = text.isascii() or encoding.lower().startswith("utf")
            return text.lstrip("\ufeff"), None if is_certain else encoding
    raise Refused(NOT_TEXT)


def guess_remarks(guess: str | None, texts: Iterable[str]) -> list[str]:
    """Name the encoding that `decoded` guessed, if it had to, and show the texts it affects."""
    if not guess:
        return []
    affected = dict.fromkeys(filter(None, map(_example, texts)))
    shown = f", which gives {listing([*affected], most=_EXAMPLES)}" if affected else ""
    advice = "To be sure, save it as UTF-8 (in Excel, “CSV UTF-8”) and send it again."
    return [f"That file was read as {guess}, a guess{shown}. {advice}"]


def unfenced(text: str) -> str:
    """Blank the lines that mark a code block, in text that was copied from a chat."""
    return _FENCE.sub("", text)


def _example(text: str) -> str | None:
    """Quote a text that is not all ASCII, from near the first character that is not."""
    if not (found := _NOT_ASCII.search(text)):
        return None
    start = found.start() - _BEFORE_EXAMPLE
    return quote(f"…{text[start:].lstrip()}" if start > 0 else text)
