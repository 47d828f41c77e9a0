"""Lay out JSON objects as a table, with a row for each object and a column for each field."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from turnkeeper.play.files.progress import Progress
from turnkeeper_rules.core.interface.cells import LaidOut
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from .grid import MOST_CELLS, MOST_ROWS, NESTED, Grid, Row, TooManyRows

_GROUP = re.compile(r"stats|statistics|attributes|abilities|(ability ?)?scores")
_MAIN_FIELDS = ("score", "value", "name", "walk")
_DEEPEST = 3
_STORED_CREATURE = re.compile(r"(?:ImprovedInitiative\.)?Creatures\.[^.]+")
"""A key in the export of Improved Initiative's settings."""
_OF_ONE_CREATURE = {"hp", "hit points", "ac", "system", "data"}


def read(
    document: object, lay_out: Callable[[Iterable[Mapping[str, Any]]], LaidOut], progress: Progress
) -> list[Grid]:
    """Return a grid for each list of objects that could be the table."""
    grids = []
    for key, entries in _lists(document).items():
        if len(entries) > MOST_ROWS:
            raise TooManyRows
        objects = [entry if isinstance(entry, dict) else {} for entry in entries]
        laid_out = lay_out(progress.through("Reading", objects))
        grids.append(_grid(laid_out, key, [*_faults(entries, laid_out)]))
    return grids


def _lists(document: object) -> dict[str | None, list[Any]]:
    if isinstance(document, list):
        return {None: document}
    assert isinstance(document, dict)
    if stored := [value for key, value in document.items() if _STORED_CREATURE.fullmatch(key)]:
        return {None: [*map(_unquoted, stored)]}
    keys = set(map(fold, document))
    lists = {key: each for key, each in document.items() if _is_table(each)}
    # One creature has lists of its own, such as its attacks, and a list may have a name.
    others = keys - set(map(fold, lists))
    has_stats = others & _OF_ONE_CREATURE or sum(map(_is_number, document.values())) > 1
    if "name" in keys and (has_stats or not lists):
        return {None: [document]}
    if lists:
        return {"monster": lists["monster"]} if "monster" in lists else {**lists}
    if document and all(isinstance(each, dict) for each in document.values()):
        return {None: [_named(key, each) for key, each in document.items()]}
    raise Refused('That JSON file has no list of creatures, such as [{"name": "Rat", …}].')


def _unquoted(value: Any) -> Any:
    """A browser's storage holds JSON as text."""
    with suppress(TypeError, ValueError, RecursionError):
        return json.loads(value)
    return value


def _is_table(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


def _named(name: str, entry: Mapping[str, Any]) -> Mapping[str, Any]:
    return entry if "name" in map(fold, entry) else {"name": name, **entry}


def _faults(entries: list[Any], laid_out: LaidOut) -> Iterator[str]:
    for number, entry in enumerate(entries, 1):
        if not isinstance(entry, dict):
            yield f'Entry {number} of that list is not an object like {{"name": "Rat"}}.'
        elif fault := laid_out.faults.get(number):
            name = _text(entry.get("name") or entry.get("Name"))
            yield _text(f"Entry {number}{name and f' ({quote(name)})'}: {fault}")


def _grid(laid_out: LaidOut, key: str | None, faults: list[str]) -> Grid:
    headings: dict[str, str] = {}
    records = []
    for number, entry in enumerate(laid_out.entries, 1):
        record: dict[str, str] = {}
        for heading, cell in _cells(entry):
            headings.setdefault(fold(heading), heading)
            if record.setdefault(fold(heading), cell) != cell:
                faults.append(f"Entry {number} gives {quote(heading)} twice. Keep one.")
                record = {}
                break
        records.append(record)
    if len(headings) * len(records) > MOST_CELLS:
        raise Refused("That list has too many different fields. Keep the names and stats.")
    rows = [
        Row(number, [record.get(each, "") for each in headings])
        for number, record in enumerate(records, 1)
        if any(record.values())
    ]
    header = [Row(0, [*headings.values()])] if rows else []
    remarks = [*map(_text, laid_out.remarks)]
    return Grid(
        [*header, *rows], key and _text(key), row_word="entry", remarks=remarks, faults=faults
    )


def _cells(entry: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield an object's fields, with those of a group such as `stats` among them."""
    for key, value in entry.items():
        is_group = isinstance(value, dict) and _GROUP.fullmatch(fold(key))
        for heading, each in value.items() if is_group else [(key, value)]:
            yield _text(heading), _text(each)


def _text(value: object, depth: int = 0) -> str:
    """Write a value as a cell: a list with commas, and `{"score": 8, …}` as its main field."""
    if isinstance(value, str):
        return value.strip().encode(errors="replace").decode()  # JSON allows lone surrogates.
    if not isinstance(value, list | dict):
        return "" if value is None else json.dumps(value)
    if depth < _DEEPEST:
        if isinstance(value, list):
            return ", ".join(_text(each, depth + 1) for each in value)
        if main := next((each for each in _MAIN_FIELDS if each in value), None):
            return _text(value[main], depth + 1)
    return NESTED if value else ""
