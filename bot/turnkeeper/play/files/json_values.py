"""Build values from ijson's events.

Its own builder keeps the last value of a field that is given twice, and would hold a whole log.
"""

from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import chain
from typing import Any, TextIO

import ijson

from turnkeeper_rules.core.wording import quote

Events = Iterator[tuple[str, Any]]

_PLAIN = frozenset(("string", "boolean", "null"))
_SMALLEST_READ, _LARGEST_READ = 1 << 14, 1 << 22
_MOST_DIGITS = 4300
"""Python's limit on an integer. ijson 3.6 misses the error past it, and crashes the process."""
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_TOO_MANY_DIGITS = b"0" * (_MOST_DIGITS + 1)


class BadJson(Exception):
    """Its arguments are the place of the fault, and what is wrong."""


def read(file: TextIO, take_step: Callable[[object], None]) -> object:
    """Parse JSON. Each item of a top-level “log” goes to `take_step`, and is not kept."""
    events = chain.from_iterable(_batches(file))
    try:
        kind, first = next(events)
        value = _object(events, take_step) if kind == "start_map" else _value(kind, first, events)
        next(events, None)  # Only now does ijson see what follows the value.
    except ijson.JSONError as error:
        raise _broken(*error.args) from None
    except RecursionError:
        raise BadJson("", "the JSON is nested too deep.") from None
    except ArithmeticError:
        raise BadJson("a number", "its exponent is too large.") from None
    return value


def _batches(file: TextIO) -> Iterator[list[tuple[str, Any]]]:
    """Feed ijson a part at a time, and yield the events of each part."""
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events)
    size, digits = _SMALLEST_READ, b""
    while part := file.read(size).encode():
        digits = digits[-_MOST_DIGITS:] + part.translate(_DIGITS_AS_ZEROS)
        if _TOO_MANY_DIGITS in digits:
            raise BadJson("a number", f"it has more than {_MOST_DIGITS:,} digits.")
        try:
            parser.send(part)
        except UnicodeDecodeError:
            raise BadJson("a \\u escape", "it gives only half of a character.") from None
        # ijson scans an unfinished string, such as a picture, again for each part.
        size = _SMALLEST_READ if events else min(2 * size, _LARGEST_READ)
        yield events
        events.clear()
    parser.close()
    yield events


def _value(kind: str, value: Any, events: Events) -> Any:
    if kind == "start_map":
        return _object(events)
    if kind == "start_array":
        return list(_items(events))
    if type(value) is Decimal:  # With `use_float`, ijson would refuse integers past 63 bits.
        return int(number) if (number := float(value)).is_integer() else number
    return value


def _items(events: Events) -> Iterator[Any]:
    for kind, value in events:
        if kind == "end_array":
            return
        yield _value(kind, value, events)


def _object(events: Events, take_step: Callable[[object], None] | None = None) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for _, key in events:
        if key is None:
            break
        if key in found:
            raise BadJson(quote(key), "the field is given twice.")
        kind, value = next(events)
        if (
            kind in _PLAIN or type(value) is int
        ):  # Most values are, and a call for each would slow a long log.
            found[key] = value
        elif take_step and (key, kind) == ("log", "start_array"):
            for step in _items(events):
                take_step(step)
            found[key] = []
        else:
            found[key] = _value(kind, value, events)
    return found


def _broken(message: str | bytes) -> BadJson:
    """Reword ijson's message: a line with the cause, and one with the text around the fault."""
    if isinstance(message, bytes):  # That text was cut in the middle of a character.
        message = message.decode(errors="ignore")
    cause, _, rest = message.partition("\n")
    if "premature EOF" in cause:
        return BadJson("the end", "the JSON is broken or cut short.")
    cause = cause.rpartition("error: ")[2].rstrip(".")
    return BadJson(quote(rest.partition("\n")[0]), f"the JSON is broken ({cause}).")
