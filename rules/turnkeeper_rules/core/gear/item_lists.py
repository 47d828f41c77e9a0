"""Lists of items as people type them: `sword, 5 rations, torch x3`."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from . import counts, money
from .item_requests import ItemRequest

__all__ = ["ItemRequest", "Traits", "parse", "parse_one"]

_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}\b)")
_BRACKETS = rf"\([^()\n]{{0,{limits.LABEL_LENGTH}}}\)"
_ENTRY = re.compile(rf"(?:{_BRACKETS}|{_THOUSANDS.pattern}|[^,;\n，、；])+")
# Only before a count, since a bare `and` may belong to a name, as in `flint and steel`.
_AND = re.compile(
    rf"(?<!hundred)(?<!thousand)\s(?:and|&|plus)\s"
    r"(?![0-9]+ \w+ each\s*$)"  # `each` needs the count that came before.
    rf"(?=\s*(?:[0-9]|{counts.NUMBER}\s|an?\s(?!half)|some\s))",
    re.I,
)
_PUNCTUATION = re.compile(r"^(?:[-*•]|[0-9]{1,2}[.)]|and|plus) |(?<=[a-z]{4})\.$", re.I)
_NUMBERING = re.compile(r"(?<!\S)(?P<number>[0-9]{1,2})(?P<mark>[.)]) (?=\s*\S)")
_NEXT_COINS = re.compile(rf"(?<=[0-9 ][a-z]p)\s(?=[0-9][0-9,]* ?{money.COIN}\b)", re.I)
_ALL = re.compile(r"(?:all|both|every)(?: of)?(?: the| my| his| her| our| their)? (?=\S)", re.I)
_LONE_COUNT = re.compile(r"[x×] ?[0-9]+|[0-9]+ ?[x×]", re.I)


@dataclass(frozen=True, kw_only=True)
class Traits:
    """The properties that a user specifies for an item, apart from its name."""

    kind: str | None = None
    extras: Extras = field(default_factory=dict)


def parse(
    text: str, count: int | None = None, known: Iterable[str] | None = None
) -> list[ItemRequest]:
    """Parse an item list. `count` is allowed only for a single item with no count of its own.

    With `known` names, the list is of things that exist, and can ask for `all` of one. A known name
    is taken as it stands, even if it starts with a number or holds an `and`.
    """
    keys = set(map(singular, known or ()))

    def is_name(name: str) -> bool:
        return bool(keys) and len(name) <= limits.NAME_LENGTH and singular(name.strip()) in keys

    def read(entry: str) -> ItemRequest:
        if known is None or is_name(entry) or not (word := _ALL.match(entry)):
            return parse_one(entry, is_name)
        return replace(parse_one(entry[word.end() :], is_name), every=True)

    wanted = [*map(read, _entries(text, is_name))]
    if not wanted:
        raise Refused("Name an item, or list several: sword, 5 rations, 30 coins.")
    if count is None:
        return wanted
    if len(wanted) > 1 or wanted[0].count is not None:
        raise Refused("“count” goes with one bare name. In a list, write: 5 rations, 30 coins.")
    return [replace(wanted[0], count=counts.checked(str(count)))]


def parse_one(typed: str, is_name: Callable[[str], bool] = lambda name: False) -> ItemRequest:
    """Parse one entry of a list."""
    text = " ".join(_THOUSANDS.sub("", typed).split())
    if is_name(text):
        request = ItemRequest(text, typed=typed)
    elif _LONE_COUNT.fullmatch(fold(text)):
        raise Refused(f"{quote(text)} is a count with no item. Put the two together: torch x3.")
    else:
        request = counts.read(_PUNCTUATION.sub("", text), typed, is_name)
    return replace(request, name=clean(request.name, "item's name", limits.LABEL_LENGTH))


def _entries(text: str, is_name: Callable[[str], bool]) -> Iterator[str]:
    for entry in _with_amounts(_ENTRY.findall(text), is_name):
        for point in [entry] if is_name(entry) else _points(entry.strip()):
            parts = [point] if is_name(point) else _AND.split(_NEXT_COINS.sub(" and ", point))
            yield from filter(None, map(str.strip, parts))


def _with_amounts(entries: Iterable[str], is_name: Callable[[str], bool]) -> list[str]:
    """Join `5 days` or `50 ft` to the entry before it, since alone it names nothing."""
    joined: list[str] = []
    for entry in entries:
        if joined and counts.is_amount_of(entry.strip(), joined[-1]) and not is_name(entry):
            joined[-1] += f" ({entry.strip()})"
        else:
            joined.append(entry)
    return joined


def _points(entry: str) -> Iterator[str]:
    """Split a numbered list that is on one line: `1. rope 2. torch`."""
    start = 0
    if last := _NUMBERING.match(entry):
        for found in _NUMBERING.finditer(entry, last.end()):
            # A number out of sequence is a count, as in `1. arrows 20. 2. bow`.
            if (int(found["number"]), found["mark"]) == (int(last["number"]) + 1, last["mark"]):
                yield entry[start : found.start()]
                start, last = found.start(), found
    yield entry[start:]
