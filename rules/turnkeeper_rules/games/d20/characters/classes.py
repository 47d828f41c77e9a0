"""Classes, subclasses, species and backgrounds, as the content gives them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, Literal, Self

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.sheet import edition_on
from turnkeeper_rules.games.d20.stats import CLASS

HIGHEST_LEVEL = HIGHEST_SCORE = 20
ORIGINS = ("species", "background")

Picks = Literal["features", "scores", "skills", "expertise", "spells"]
Count = int | str | Sequence[int]
"""A number, a text with braces, or a number for each level."""
Changes = Mapping[str, int | str | Sequence[str]]
"""What something adds to derived stats. See `Grants.take`."""


@dataclass(frozen=True, kw_only=True)
class Choice:
    name: str
    picks: Picks
    count: Count
    options: Sequence[str] = ()
    """The best default comes first."""
    later: int | None = None
    """The count when its class is not the character's first."""
    only_with: str = ""
    """A feature without which there is no such choice."""
    needs: Mapping[str, Sequence[int | str]] = field(default_factory=dict)
    """The level and the features that an option asks for."""
    most: int | None = None
    """Of scores: how often one can be picked."""
    highest: int = HIGHEST_SCORE
    """Of scores: where one stops."""
    feats: Sequence[str] = ()
    """Of scores: the features that can each take the place of two picks."""
    lists: Sequence[str] = ()
    """Of spells: the classes whose spells can be picked besides the options, or `any`."""
    levels: Sequence[int] = ()
    """Of spells: the lowest and any highest, if not from 1 to the class's best slot."""
    terms: str = ""
    """Of spells: what the brackets after each say, such as `1/day`."""
    prepared: Count | None = None
    """Of spells: how many are prepared, if not all."""


@dataclass(frozen=True, kw_only=True)
class Source:
    """Whatever gives a character things by level."""

    name: str
    also_called: Sequence[str] = ()
    features: Mapping[str, str] = field(default_factory=dict)
    spells: Mapping[str, str] = field(default_factory=dict)
    """Both have a list of names under each level."""
    stats: Changes = field(default_factory=dict)
    choices: Sequence[Choice] = ()
    casts: str = ""
    """The ability that its spells use."""
    gear: str = ""
    """What a new character is offered, as `/item add` takes it."""
    suits: Sequence[str] = ()
    """Of a background: the classes whose characters have it unless they name another."""

    @classmethod
    def of(cls, name: str, data: Mapping[str, Any]) -> Self:
        choices = [Choice(name=key, **choice) for key, choice in data.get("choices", {}).items()]
        return cls(**{**data, "name": name, "choices": choices})

    def is_called(self, typed: str) -> bool:
        return _key(typed) in map(_key, (self.name, *self.also_called))


@dataclass(frozen=True, kw_only=True)
class Slots:
    share: int = 1
    """The levels in the class that make one of a full caster's."""
    start: int = 1
    rounds_up: bool = False
    """When it is added to another caster's levels. Alone, it always does."""


@dataclass(frozen=True, kw_only=True)
class Class(Source):
    hit_die: int
    scores: Sequence[str]
    """The abilities, the most useful first."""
    first: Changes
    """What it gives as a character's first class."""
    later: Changes = field(default_factory=dict)
    needs: Sequence[str] = ()
    """The scores that must be 13 to mix it with another class, each like `str or dex`."""
    slots: Slots | None = None
    pact_slots: Sequence[str] = ()
    """For each level."""
    subclass_level: int
    subclasses: Sequence[Source]

    @classmethod
    def of(cls, name: str, data: Mapping[str, Any]) -> Self:
        subclasses = [Source.of(*entry) for entry in data["subclasses"].items()]
        slots = Slots(**data["slots"]) if "slots" in data else None
        return super().of(name, {**data, "subclasses": subclasses, "slots": slots})

    @property
    def key(self) -> str:
        """Its name in braces, in a spell's classes and on a sheet."""
        return self.name.lower()


Levels = tuple[tuple[Class, int], ...]


@cache
def every(edition: str = "") -> Mapping[str, Class]:
    """Return the classes by their keys."""
    found = (Class.of(*entry) for entry in sorted(content.load("classes", edition).items()))
    return {cls.key: cls for cls in found}


@cache
def origins(stat: str, edition: str) -> Mapping[str, Source]:
    """Return what `species` or `background` can name."""
    entries = content.load({"background": "backgrounds"}.get(stat, stat), edition)
    return {name: Source.of(name, data) for name, data in sorted(entries.items())}


def origin(stat: str, typed: object, edition: str) -> Source | None:
    known = origins(stat, edition).values()
    return next((found for found in known if found.is_called(str(typed))), None)


@lru_cache(maxsize=256)
def levels_in(text: str | int | None, edition: str = "") -> Levels:
    """Read `fighter 3, rogue 2`. Any other text is only a label, and has no levels."""
    parts = [re.fullmatch(r"(\w+) ([1-9][0-9]?)", part) for part in str(text).split(", ")]
    found = {part[1]: int(part[2]) for part in parts if part and part[1] in every(edition)}
    if len(found) < len(parts) or sum(found.values()) > HIGHEST_LEVEL:
        return ()
    return tuple((every(edition)[key], level) for key, level in found.items())


def levels_on(stats: Stats) -> Levels:
    return levels_in(stats.get(CLASS), edition_on(stats))


def written(levels: Iterable[tuple[Class, int]]) -> str:
    return ", ".join(f"{cls.key} {level}" for cls, level in levels)


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))
