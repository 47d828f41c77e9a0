"""Parse and validate an uploaded JSON export, which may have been edited or damaged."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TextIO, TypeVar

from pydantic import BaseModel, ValidationError

from turnkeeper.store.records import new_id
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.wording import listing, quote, shorten
from turnkeeper_rules.refusal import Refused

from .encoding import (
    JSON_VALUES,
    NOT_TEXT,
    UPLOAD_BYTES,
    chunks,
    decoded,
    opened,
    unfenced,
    unpacked,
    values_in,
)
from .json_stream import BrokenJson, JsonStream
from .schema import FORMAT, ID

ModelT = TypeVar("ModelT", bound=BaseModel)
Document = dict[str, Any]

_ID, _ID_KEYS = re.compile(ID), ("id", "token")
_OPENING = re.compile(
    rb"[\s\0\xef\xbb\xbf\xfe\xff]*(?:(?:```|//)[^\n]*\n\s*){0,20}"
    rb'(\{[\s\0]*["}]|\[[\s\0]*[\]{"])'
)
_LONGEST_HELD = UPLOAD_BYTES
"""A longer text comes only from a gzip file. It is read as a stream, and must be Unicode."""
_NOT_OURS = "That file is not one of Turnkeeper's exports."


class Damaged(Refused):
    """A refusal that says where in the file the fault is."""

    def __init__(self, where: str, fault: object) -> None:
        at = f"At {where or 'the top'}"
        super().__init__(f"That file is damaged, and nothing was imported. {at}: {fault}")


def is_json(data: bytes) -> bool:
    """Check whether a file starts like JSON, so that a broken export is not read as a CSV."""
    return _OPENING.match(data) is not None


def load(data: bytes, take_step: Callable[[object], None]) -> tuple[AnyRuleset, Document]:
    """Parse an export, and check that this version knows its format and its game."""
    if not is_json(next(chunks(data), b"")):
        raise Refused(f"{_NOT_OURS} Send the JSON file that /campaign export gave.")
    return checked_export(parse(data, take_step))


def is_export(document: object) -> bool:
    """Check whether parsed JSON is meant to be an export, even a damaged one."""
    return isinstance(document, dict) and ("format" in document or "ruleset" in document)


def checked_export(document: object) -> tuple[AnyRuleset, Document]:
    """Check that this version knows the format and the game of some parsed JSON."""
    if not isinstance(document, dict) or type(document.get("format")) is not int:
        raise Refused(f"{_NOT_OURS} It has no “format” number.")
    if document["format"] > FORMAT:
        raise Refused(
            f"That file has a newer format than this bot's, which is {FORMAT}. "
            "Ask the bot's host to upgrade Turnkeeper."
        )
    if document["format"] < 1:
        raise Damaged("format", "formats are numbered from 1.")
    if (key := str(document.get("ruleset"))) not in RULESETS:
        known = listing(list(RULESETS))
        raise Refused(f"That file's ruleset is {quote(key)}, and this bot plays {known}.")
    return RULESETS[key], document


def export_for(rules: AnyRuleset, parsed: object) -> Document:
    """Check that parsed JSON is an export, and for the given game."""
    written_for, document = checked_export(parsed)
    if written_for is not rules:
        raise Refused(
            f"That file is for {written_for.title}, and this campaign plays {rules.title}."
        )
    return document


def listed(document: Document, key: str, most: int | None = None) -> list[Any]:
    """Return a top-level list, checking its length before any entry is validated."""
    values = document.get(key)
    if not isinstance(values, list):
        raise Damaged(key, "there should be a list.")
    if most is not None and len(values) > most:
        raise Damaged(key, f"there can be at most {most:,}.")
    return values


def validated(shape: type[ModelT], value: object) -> ModelT:
    """Validate a value strictly: convert no types, and refuse unknown fields."""
    return shape.model_validate_json(json.dumps(value), strict=True, extra="forbid")


@contextmanager
def reading(where: str) -> Iterator[None]:
    """Report an error raised in the block as damage to the named part of the file."""
    try:
        yield
    except Damaged:
        raise
    except Refused as fault:
        raise Damaged(where, fault) from None
    except ValidationError as error:
        first = error.errors(include_url=False)[0]
        path = shorten(".".join(map(str, (where, *first["loc"]))).lstrip("."), 200)
        unknown = first["type"] in ("extra_forbidden", "unexpected_keyword_argument")
        why = "this version of the bot has no such field" if unknown else first["msg"]
        if first["type"] == "model_type":
            why = "there should be an object"
        if first["type"] == "too_long":
            why = f"there can be at most {first['ctx']['max_length']:,}"
        raise Damaged(path, f"{why[0].lower()}{why[1:]}.") from None
    except (ArithmeticError, LookupError, RecursionError, StopIteration, TypeError, ValueError):
        raise Damaged(where, "the rules cannot make sense of it.") from None


def new_ids(document: Document) -> dict[str, str]:
    """Make a new id for each one that is defined anywhere, including in a game's own sheets."""
    with reading(""):
        return {old: new_id() for old in _ids(document)}


def with_new_ids(document: Document, ids: Mapping[str, str]) -> Document:
    with reading(""):
        renamed: Document = _renamed(document, ids)
    return renamed


def parse(data: bytes, take_step: Callable[[object], None] = lambda _: None) -> object:
    """Parse JSON, compressed or not. An export's log is not kept: each step goes to `take_step`."""
    size = values = 0
    for chunk in chunks(data):
        size, values = size + len(chunk), values + values_in(chunk)
    if values > JSON_VALUES:
        raise Refused(f"That file holds more than the {JSON_VALUES:,} values that the bot takes.")
    stream = JsonStream(_text(data, size), _DECODER)
    try:
        parsed = _object(_fields(stream, take_step)) if stream.peek() == "{" else stream.value()
        stream.expect("")
    except BrokenJson as where:
        raise Damaged(str(where), "the JSON is broken or cut short.") from None
    except UnicodeDecodeError:
        raise Refused(NOT_TEXT) from None
    except (RecursionError, ValueError):
        raise Refused(f"{_NOT_OURS} It is nested too deep, or has an endless number.") from None
    return parsed


def _text(data: bytes, size: int) -> TextIO:
    if size > _LONGEST_HELD:
        return io.TextIOWrapper(opened(data), json.detect_encoding(next(chunks(data))))
    text, _ = decoded(unpacked(data))
    return io.StringIO(unfenced(text))


def _fields(stream: JsonStream, take_step: Callable[[object], None]) -> Iterator[tuple[str, Any]]:
    for key in stream.keys():  # noqa: SIM118 - It is no dict.
        if key == "log" and stream.peek() == "[":
            for step in stream.items():
                take_step(step)
            yield key, []
        else:
            yield key, stream.value()


def _object(pairs: Iterable[tuple[str, Any]]) -> Document:
    """Build a JSON object, refusing a repeated field.

    Calling Python code from the parser also lets the event loop's thread run during a long parse.
    """
    found: Document = {}
    for key, value in pairs:
        if key in found:
            raise Damaged(quote(key), "the field is given twice.")
        found[key] = value
    return found


def _number(text: str) -> float:
    """Read `3.0` as `3`."""
    return int(number) if (number := float(text)).is_integer() else number


# pydantic's parser would silently keep the last value of a field that is given twice.
_DECODER = json.JSONDecoder(object_pairs_hook=_object, parse_float=_number)


def _ids(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        for key in _ID_KEYS:
            if isinstance(id := value.get(key), str) and _ID.fullmatch(id):
                yield id
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _ids(each)


def _renamed(value: Any, ids: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {ids.get(key, key): _renamed(each, ids) for key, each in value.items()}
    if isinstance(value, list):
        return [_renamed(each, ids) for each in value]
    return ids.get(value, value) if isinstance(value, str) else value
