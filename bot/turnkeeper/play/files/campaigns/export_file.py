"""An export's file, filled from its newest step for as long as it could be sent and imported."""

import gzip
import io
import zlib
from collections.abc import Iterator, Sequence

from turnkeeper.play.files.encoding import JSON_VALUES, UNPACKED_BYTES, values_in

_LEVEL = 6
_SEPARATOR, _CLOSING = b",\n    ", b"\n  ]\n}\n"
_RESERVE = 250
"""For the file's end, and for the entry that stands for the steps left out."""


class ExportFile:
    """Holds its parts compressed. Compressed as one they take less, so the sum is a safe bound."""

    def __init__(self, head: str, room: int) -> None:
        """`head` is the JSON of all but the log, and `room` the most bytes that can be sent."""
        self.data, self.extension = b"", "json"
        self._room = room
        self._packed = self._unpacked = self._values = _RESERVE
        self._parts: list[bytes] = []
        self.is_overfull = not self._add(head.removesuffix("\n}").encode() + b',\n  "log": [')

    def add_older(self, newest_first: Sequence[bytes]) -> int:
        """Add as many of these entries of the log as fit, and return how many that is."""
        if self._add(b"".join(_SEPARATOR + each for each in reversed(newest_first))):
            return len(newest_first)
        half = len(newest_first) // 2
        taken = half and self.add_older(newest_first[:half])
        return taken + self.add_older(newest_first[half:]) if 0 < half == taken else taken

    def finish(self, gap: bytes | None) -> Iterator[None]:
        """Put `data` together, pausing after each part. `gap` goes before the log's entries."""
        if self._unpacked <= self._room:
            self.data = b"".join(self._in_order(gap))
            return
        buffer = io.BytesIO()
        with gzip.open(buffer, "wb", _LEVEL) as file:
            for part in self._in_order(gap):
                file.write(part)
                yield
        self.data, self.extension = buffer.getvalue(), "json.gz"

    def _in_order(self, gap: bytes | None) -> Iterator[bytes]:
        head, *newest_first = self._parts
        yield zlib.decompress(head)
        log = map(zlib.decompress, reversed(newest_first))
        yield (_SEPARATOR + gap if gap else next(log, b"")).removeprefix(b",")
        yield from log
        yield _CLOSING

    def _add(self, text: bytes) -> bool:
        part = zlib.compress(text, _LEVEL)
        packed, unpacked = self._packed + len(part), self._unpacked + len(text)
        values = self._values + values_in(text)
        fits = packed <= self._room and unpacked <= UNPACKED_BYTES and values <= JSON_VALUES
        if fits:
            self._packed, self._unpacked, self._values = packed, unpacked, values
            self._parts.append(part)
        return fits
