"""The entries for spells and features, which are loaded when one is first needed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any, Literal

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.games.d20 import content

from . import numbers

Kind = Literal["spell", "feature"]
KINDS: tuple[Kind, ...] = ("spell", "feature")
HIGHEST_SLOT = 9


@dataclass(frozen=True, kw_only=True)
class Entry:
    name: str
    does: Mapping[str, str] = field(default_factory=dict)
    """The text of each of its actions, by the action's name. Numbers in braces are not filled."""
    note: str = ""
    """Whatever it does that the bot does not, which is told when it is used."""
    by_hand: bool = False
    """What its note leaves to the table bears on a fight."""
    level: int | None = None
    """Of a spell."""
    classes: tuple[str, ...] = ()
    school: str = ""
    ritual: bool = False
    counters: Mapping[str, str] = field(default_factory=dict)
    also_called: tuple[str, ...] = ()
    stats: Mapping[str, Any] = field(default_factory=dict)
    """What a feature adds to the stats that are derived from a class."""
    choices: Mapping[str, Any] = field(default_factory=dict)
    """What a character with a class picks on gaining a feature."""
    replaces: str = ""
    """A feature that a character with a class loses on gaining this one."""

    @classmethod
    def of(cls, name: str, data: Mapping[str, Any]) -> "Entry":
        """Several ways to use one entry are a table, and each is named `Entry (way)`."""
        does = data.get("does", {})
        ways = {"": does} if isinstance(does, str) else does
        named = {f"{name} ({way})" if way else name: text for way, text in ways.items()}
        lists = {
            "classes": tuple(data.get("classes", "").split()),
            "also_called": tuple(data.get("also_called", ())),
        }
        return cls(**{**data, **lists, "name": name, "does": named})

    @property
    def kind(self) -> Kind:
        return "feature" if self.level is None else "spell"

    def filled(self, text: str, figures: numbers.Numbers, slot: int) -> str:
        """Return one of its `does` in a caster's figures, for a spell with its level."""
        text = numbers.filled(text, {**figures, "slot": slot, "up": slot - (self.level or 0)})
        return text if self.level is None else f"level {slot}, {text}".removesuffix(", ")


@cache
def every(kind: Kind, edition: str) -> Mapping[str, Entry]:
    found = sorted(content.load(f"{kind}s", edition).items())
    return {name: Entry.of(name, data) for name, data in found}


def find(kind: Kind, name: str, edition: str) -> Entry | None:
    return _by_key(kind, edition).get(key_of(name))


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """Books differ in their hyphens, slashes and apostrophes."""
    return "".join(filter(str.isalnum, fold(name)))


@cache
def _by_key(kind: Kind, edition: str) -> Mapping[str, Entry]:
    entries = every(kind, edition).values()
    return {key_of(name): entry for entry in entries for name in (*entry.also_called, entry.name)}
