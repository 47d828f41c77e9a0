"""Walk through JSON that is too large to hold. The standard decoder parses each part."""

import re
from collections.abc import Iterator
from json import JSONDecodeError, JSONDecoder
from typing import Any, TextIO

_CHUNK = 1 << 18
_LOOK_AHEAD = 16
"""What is parsed this near the end of the buffer may have been cut in two."""
_NOT_SPACE = re.compile(r"[^ \t\r\n]")


class BrokenJson(Exception):
    """Its text is the line and column of the fault."""


class JsonStream:
    def __init__(self, file: TextIO, decoder: JSONDecoder) -> None:
        self._file, self._decoder = file, decoder
        self._buffer, self._at = "", 0
        self._line = self._column = 1
        """Where in the file the buffer starts."""

    def peek(self) -> str:
        """Return the next character that is no space, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._buffer, self._at)):
            self._at = len(self._buffer)
            if not self._read_more():
                return ""
        self._at = found.start()
        return found[0]

    def value(self) -> Any:
        """Parse the next value whole."""
        self.peek()
        while True:
            sure_until = len(self._buffer) - _LOOK_AHEAD
            try:
                value, end = self._decoder.raw_decode(self._buffer, self._at)
            except JSONDecodeError as error:
                may_be_cut = error.pos > sure_until or error.msg.startswith("Unterminated")
                if not (may_be_cut and self._read_more()):
                    raise self._broken(error.pos) from None
            else:
                if end <= sure_until or not self._read_more():
                    self._at = end
                    return value

    def items(self) -> Iterator[Any]:
        """Yield each value of the list that comes next."""
        for _ in self._parts("[", "]"):
            yield self.value()

    def keys(self) -> Iterator[str]:
        """Yield each key of the object that comes next. The caller reads its value."""
        for _ in self._parts("{", "}"):
            if self.peek() != '"':
                raise self._broken(self._at)
            key = self.value()
            self.expect(":")
            yield key

    def expect(self, character: str) -> None:
        if self.peek() != character:
            raise self._broken(self._at)
        self._at += len(character)

    def _parts(self, opening: str, closing: str) -> Iterator[None]:
        self.expect(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self.expect(",")
                yield
        self.expect(closing)

    def _read_more(self) -> bool:
        # Doubling keeps the time linear, though a long value is parsed again after each read.
        if more := self._file.read(max(_CHUNK, len(self._buffer) - self._at)):
            self._line, self._column = self._position(self._at)
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)

    def _position(self, at: int) -> tuple[int, int]:
        if lines := self._buffer.count("\n", 0, at):
            return self._line + lines, at - self._buffer.rindex("\n", 0, at)
        return self._line, self._column + at

    def _broken(self, at: int) -> BrokenJson:
        return BrokenJson("line {}, column {}".format(*self._position(at)))
