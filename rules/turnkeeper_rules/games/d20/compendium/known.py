"""What the names of spells and features on a sheet come to, in that sheet's own numbers."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.actions.model import Action, Limit
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.refusal import Refused

from . import entries, homebrew, numbers
from .entries import Entry, Kind

Carried = tuple[tuple[str, str], ...]
"""The name and the text of each homebrew entry on a sheet."""

HOMEBREW, UNPREPARED = "homebrew", "unprepared"
MOST_LISTED = 400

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
    def is_prepared(self) -> bool:
        return UNPREPARED not in self.terms

    @property
    def level(self) -> int | None:
        return int(found[1]) if (found := _LEVEL.search(self.terms)) else self.entry.level


def listed(text: object) -> list[tuple[str, str]]:
    """Split a list of names, each with what its brackets say."""
    return _LISTED.findall(text) if isinstance(text, str) else []


def ability_in(terms: str) -> str | None:
    """Return the ability that a spell is cast with, as in `Bless (wis)`, if not the sheet's."""
    return next((term for term in terms.split(", ") if term in ABILITIES), None)


def named(kind: Kind, typed: str) -> Entry:
    """Find an entry by its name or the start of it, or refuse with the nearest names."""
    return entries.find(kind, typed) or entries.every(kind)[pick(typed, entries.every(kind), kind)]


def written(kind: Kind, typed: str) -> str:
    """Return a typed list in the spelling that a sheet keeps."""
    terms = {}
    if len(found := listed(typed)) > MOST_LISTED:
        raise Refused(f"A sheet lists {MOST_LISTED} {kind}s. Leave some out.")
    for name, said in found:
        said = " ".join(said.lower().split())
        terms[homebrew.name_of(name) if HOMEBREW in said else named(kind, name).name] = said
    return joined(terms)


def joined(terms: Mapping[str, str]) -> str:
    return ", ".join(f"{name} ({said})" if said else name for name, said in terms.items())


def on_sheet(stats: Stats, kind: Kind, carried: Carried = ()) -> list[Known]:
    """List a sheet's spells or features. Its homebrew wins over the compendium."""
    read = (homebrew.read(name, text) for name, text in carried)
    own = {entries.key_of(entry.name): entry for entry in read if entry.kind == kind}
    found = (
        (own.get(entries.key_of(name)) or entries.find(kind, name), terms)
        for name, terms in listed(stats.get(f"{kind}s"))
    )
    return [Known(entry, terms) for entry, terms in found if entry]


def slot_name(level: int) -> str:
    return f"Slots {level}"


def counters(stats: Stats, sources: Iterable[Known]) -> Iterator[tuple[str, Limit]]:
    """Yield the slots, and whatever the spells and features count."""
    for level, count in enumerate(re.findall("[0-9]+", str(stats.get("slots", ""))), 1):
        if int(count):
            yield slot_name(level), Limit(int(count), "long")
    for source in sources:
        if source.limit and source.entry.kind == "spell":
            yield source.entry.name, source.limit
        for name, text in source.entry.counters.items():
            yield name, does.read_limit(numbers.filled(text, numbers.of(stats)))


def text_of(known: Known, name: str, stats: Stats, level: int | None = None) -> str:
    """Return the `does` of one of an entry's actions. For a spell, `level` is that of its slot."""
    entry = known.entry
    if ability := ability_in(known.terms):
        stats = {key: value for key, value in stats.items() if not key.startswith("spell ")}
        stats["casts"] = ability
    return entry.filled(entry.does[name], numbers.of(stats), level or known.level or 0)


def action_of(known: Known, name: str, stats: Stats, level: int | None = None) -> Action:
    action = does.read(text_of(known, name, stats, level)).compiled()
    if known.takes_slot:
        return replace(action, counter=slot_name(level or known.level or 0))
    if known.limit and known.entry.level is None:
        return replace(action, limit=known.limit)
    return replace(action, counter=known.entry.name) if known.limit else action
