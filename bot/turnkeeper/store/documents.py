"""Documents: frozen dataclasses as versioned JSON, validated when they are read."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, Literal, TypeVar

from pydantic import TypeAdapter

from turnkeeper_rules.core.interface.ruleset import AnyRuleset

from . import stored_pauses
from .records import (
    Ask,
    Campaign,
    Character,
    Encounter,
    Homebrew,
    Link,
    Member,
    Monster,
    Pile,
    Proposal,
    Record,
    SavedBoard,
    SavedMap,
    SavedTable,
    Shop,
)

T = TypeVar("T")

_CACHED_CHARACTERS = 500_000
_SLOW_TO_READ = 4000


@dataclass(frozen=True)
class _Document(Generic[T]):
    version: Literal[1]
    """A change that defaults cannot carry takes a new number, and an upgrade in `Codec.read`."""
    body: T


class Codec(Generic[T]):
    def __init__(self, shape: type[T]) -> None:
        self._adapter = TypeAdapter(_Document[shape])  # type: ignore[valid-type]

    def read(self, document: str) -> T:
        return self._adapter.validate_json(document).body

    def write(self, value: T) -> str:
        return self._adapter.dump_json(_Document(1, value), by_alias=True).decode()


class CachingCodec(Codec[T]):
    """Remembers the values of recent documents, since a command changes few of those it reads.

    Values are frozen and the key is the whole text, so nothing here can be out of date.
    """

    def __init__(self, shape: type[T]) -> None:
        super().__init__(shape)
        self._values: dict[str, T] = {}
        self._size = 0

    def read(self, document: str) -> T:
        return self._values.get(document) or self._remember(document, super().read(document))

    def write(self, value: T) -> str:
        document = super().write(value)
        if len(document) > _SLOW_TO_READ:
            self._remember(document, value)
        return document

    def _remember(self, document: str, value: T) -> T:
        if self._size > _CACHED_CHARACTERS:
            self._values, self._size = {}, 0
        self._values[document] = value
        self._size += len(document)
        return value


CAMPAIGN = CachingCodec(Campaign)


@cache
def shapes(rules: AnyRuleset) -> Mapping[str, type[Record]]:
    """Return the record type of each table, for a campaign of this game. Parents come first."""
    sheet, item = rules.sheet_type, rules.item_type
    character, pile = Character[sheet, item], Pile[item]  # type: ignore[valid-type]
    encounter: Any = Encounter[stored_pauses.shape(rules)]  # type: ignore[misc]
    records: tuple[type[Record], ...] = (
        Campaign,
        Link,
        Member,
        encounter,
        character,
        pile,
        Monster,
        Ask,
        Proposal,
        SavedTable,
        Homebrew,
        Shop,
        SavedMap,
        SavedBoard,
    )
    return {record.table.name: record for record in records}


@cache
def codecs(rules: AnyRuleset) -> Mapping[str, Codec[Record]]:
    return {table: CachingCodec(shape) for table, shape in shapes(rules).items()}
