"""What the names of spells and features on a sheet come to, in that sheet's own numbers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.actions.model import Action, Limit

from . import entries, numbers
from .entries import Entry, Kind

HIGHEST_SLOT = 9

_LISTED = re.compile(r"\s*([^,()]*[^,()\s])\s*(?:\(([^()]*)\))?")
_LEVEL = re.compile(r"level ([1-9])")


class Known(NamedTuple):
    """An entry as a sheet lists it, such as `Invisibility (3 per long rest)`."""

    entry: Entry
    terms: str = ""
    """`at will` or a limit, for a spell that takes no slot, and any `level 3` to cast it at."""

    @property
    def limit(self) -> Limit | None:
        return does.limit_in(self.terms)

    @property
    def takes_slot(self) -> bool:
        return bool(self.entry.level) and not (self.limit or "at will" in self.terms)

    @property
    def level(self) -> int | None:
        return int(found[1]) if (found := _LEVEL.search(self.terms)) else self.entry.level


def listed(text: object) -> list[tuple[str, str]]:
    """Split a list of names, each with what its brackets say."""
    return _LISTED.findall(text) if isinstance(text, str) else []


def named(kind: Kind, typed: str) -> Entry:
    """Find an entry by its name or the start of it, or refuse with the nearest names."""
    return entries.find(kind, typed) or entries.every(kind)[pick(typed, entries.every(kind), kind)]


def written(kind: Kind, typed: str) -> str:
    """Return a typed list in the spelling that a sheet keeps."""
    terms = {named(kind, name).name: said.strip().lower() for name, said in listed(typed)}
    return ", ".join(f"{name} ({said})" if said else name for name, said in terms.items())


def on_sheet(stats: Stats, kind: Kind) -> list[Known]:
    found = ((entries.find(kind, name), terms) for name, terms in listed(stats.get(f"{kind}s")))
    return [Known(entry, terms) for entry, terms in found if entry]


def slot_name(level: int) -> str:
    return f"Slots {level}"


def counters(stats: Stats) -> Iterator[tuple[str, Limit]]:
    """Yield the slots, and whatever the spells and features count."""
    for level, count in enumerate(re.findall("[0-9]+", str(stats.get("slots", ""))), 1):
        if int(count):
            yield slot_name(level), Limit(int(count), "long")
    for spell in on_sheet(stats, "spell"):
        if spell.limit:
            yield spell.entry.name, spell.limit
    for feature in on_sheet(stats, "feature"):
        for name, text in feature.entry.counters.items():
            yield name, does.read_limit(numbers.filled(text, numbers.of(stats)))


def text_of(known: Known, name: str, stats: Stats, level: int | None = None) -> str:
    """Return the `does` of one of an entry's actions. For a spell, `level` is that of its slot."""
    base, level = known.entry.level, level or known.level or 0
    given = numbers.of(stats) | {"slot": level, "up": level - (base or 0)}
    text = numbers.filled(known.entry.does[name], given)
    return text if base is None else f"level {level}, {text}".removesuffix(", ")


def action_of(known: Known, name: str, stats: Stats, level: int | None = None) -> Action:
    action = does.read(text_of(known, name, stats, level)).compiled()
    if known.takes_slot:
        return replace(action, counter=slot_name(level or known.level or 0))
    if known.limit and known.entry.level is None:
        return replace(action, limit=known.limit)
    return replace(action, counter=known.entry.name) if known.limit else action
