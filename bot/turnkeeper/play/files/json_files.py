"""Parse and validate an uploaded JSON export, which may have been edited or damaged."""

import io
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TextIO, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import PydanticSerializationError, to_json

from turnkeeper.store.records import new_id
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.wording import listing, quote, shorten
from turnkeeper_rules.refusal import Refused

from . import json_values
from .encoding import (
    JSON_VALUES,
    NOT_TEXT,
    UPLOAD_BYTES,
    chunks,
    decoded,
    encoding_of,
    opened,
    unfenced,
    unpacked,
    values_in,
)
from .schema import FORMAT, ID

ModelT = TypeVar("ModelT", bound=BaseModel)
Document = dict[str, Any]

_ID, _ID_KEYS = re.compile(ID), ("id", "token", "player")
"""The table of a paused action has its players' ids. A Discord id is longer, and so is kept."""
_OPENING = re.compile(
    rb"[\s\0\xef\xbb\xbf\xfe\xff]*(?:(?:```|//)[^\n]*\n\s*){0,20}"
    rb'(\{[\s\0]*["}]|\[[\s\0]*[\]{"])'
)
_LONGEST_HELD = UPLOAD_BYTES
"""A longer text comes only from a gzip file. It is read as a stream, and must be Unicode."""
_SECTIONS = {"campaign", "bestiary", "character", "characters"}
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
    document, _ = parse(data, take_step)
    return checked_export(document)


def is_export(document: object) -> bool:
    """Check whether parsed JSON is meant to be an export, even a damaged one."""
    if not isinstance(document, dict):
        return False
    # Another program's list may have one such key.
    marks = document.keys() & {"format", "ruleset"}
    return bool(marks) and len(marks | (document.keys() & _SECTIONS)) > 1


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
    return shape.model_validate_json(to_json(value), strict=True, extra="forbid")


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
    except PydanticSerializationError:
        raise Damaged(where, "it is nested too deep.") from None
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


def parse(
    data: bytes, take_step: Callable[[object], None] = lambda _: None
) -> tuple[object, str | None]:
    """Parse JSON, compressed or not. Return it, and its encoding if that is a guess.

    An export's log is not kept: each step goes to `take_step`.
    """
    size = values = 0
    for chunk in chunks(data):
        size, values = size + len(chunk), values + values_in(chunk)
    if values > JSON_VALUES:
        raise Refused(f"That file holds more than the {JSON_VALUES:,} values that the bot takes.")
    text, guess = _text(data, size)
    try:
        parsed = json_values.read(text, take_step)
    except json_values.BadJson as fault:
        raise Damaged(*fault.args) from None
    except UnicodeDecodeError:
        raise Refused(NOT_TEXT) from None
    if is_export(parsed):
        require_unicode(guess)
    return parsed, guess


def require_unicode(guess: str | None) -> None:
    """Refuse a guess at a file that a program wrote as UTF-8: it may garble every name."""
    if guess:
        raise Refused(
            f"That file is damaged, or was saved again in an encoding such as {guess}. "
            "Send the original, or save it as UTF-8."
        )


def _text(data: bytes, size: int) -> tuple[TextIO, str | None]:
    if size <= _LONGEST_HELD:
        text, guess = decoded(unpacked(data))
        return io.StringIO(unfenced(text)), guess
    # Only the start is seen, so a guess from it, or ASCII, says nothing of the rest.
    encoding = encoding_of(next(chunks(data)))
    is_unicode = encoding.lower().startswith("utf")
    return io.TextIOWrapper(opened(data), encoding if is_unicode else "utf-8"), None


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
