"""What the names of spells and features on a sheet come to, in that sheet's own numbers."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.actions.model import Action, Limit
from turnkeeper_rules.games.d20.sheet import edition_on
from turnkeeper_rules.games.d20.stats import PACT_SLOTS
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.refusal import Refused

from . import entries, homebrew, numbers
from .entries import Entry, Kind

Carried = tuple[tuple[str, str], ...]
"""The name and the text of each homebrew entry on a sheet."""

HOMEBREW, UNPREPARED = "homebrew", "unprepared"
OR_A_SLOT, AND_A_SLOT = "or a slot", "and a slot"
"""After a spell's own limit: a slot can be spent in place of a use, or must be spent with it."""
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
        return bool(self.entry.level) and (self.also_by_slot or not self.is_free)

    @property
    def is_free(self) -> bool:
        """It has a limit of its own, or is cast at will."""
        return bool(self.limit) or "at will" in self.terms

    @property
    def also_by_slot(self) -> bool:
        return OR_A_SLOT in self.terms or AND_A_SLOT in self.terms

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


def named(kind: Kind, typed: str, edition: str) -> Entry:
    """Find an entry by its name or the start of it, or refuse with the nearest names."""
    every = entries.every(kind, edition)
    return entries.find(kind, typed, edition) or every[pick(typed, every, kind)]


def written(kind: Kind, typed: str, edition: str) -> str:
    """Return a typed list in the spelling that a sheet keeps."""
    terms = {}
    if len(found := listed(typed)) > MOST_LISTED:
        raise Refused(f"A sheet lists {MOST_LISTED} {kind}s. Leave some out.")
    for name, said in found:
        said = " ".join(said.lower().split())
        name = homebrew.name_of(name) if HOMEBREW in said else named(kind, name, edition).name
        terms[name] = said
    return joined(terms)


def joined(terms: Mapping[str, str]) -> str:
    return ", ".join(f"{name} ({said})" if said else name for name, said in terms.items())


def on_sheet(stats: Stats, kind: Kind, carried: Carried = ()) -> list[Known]:
    """List a sheet's spells or features. Its homebrew wins over the compendium."""
    read = (homebrew.read(name, text) for name, text in carried)
    own = {entries.key_of(entry.name): entry for entry in read if entry.kind == kind}
    found = (
        (own.get(entries.key_of(name)) or entries.find(kind, name, edition_on(stats)), terms)
        for name, terms in listed(stats.get(f"{kind}s"))
    )
    return [Known(entry, terms) for entry, terms in found if entry]


def slot_name(level: int) -> str:
    return f"Slots {level}"


def pact_name(level: int) -> str:
    """Name the counter of the slots that a short rest refills."""
    return f"Pact {slot_name(level)}"


def counters(stats: Stats, sources: Iterable[Known]) -> Iterator[tuple[str, Limit]]:
    """Yield the slots, and whatever the spells and features count."""
    for level, count in _slots_in(stats.get("slots")):
        yield slot_name(level), Limit(count, "long")
    for level, count in _slots_in(stats.get(PACT_SLOTS)):
        yield pact_name(level), Limit(count, "short")
    for source in sources:
        if source.limit and source.entry.kind == "spell":
            yield source.entry.name, source.limit
        for name, text in source.entry.counters.items():
            if limit := numbers.filled(text, numbers.of(stats)):
                yield name, does.read_limit(limit)


def _slots_in(text: object) -> list[tuple[int, int]]:
    counts = map(int, re.findall("[0-9]+", str(text)))
    return [(level, count) for level, count in enumerate(counts, 1) if count]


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
        return _by_slot(known, action, level or known.level or 0)
    if known.limit and known.entry.level is None:
        return replace(action, limit=known.limit)
    return replace(action, counter=known.entry.name) if known.limit else action


def _by_slot(known: Known, action: Action, level: int) -> Action:
    paid, own = replace(action, counter=slot_name(level)), known.entry.name
    if known.limit and AND_A_SLOT in known.terms:
        return replace(paid, surcharge=((own, 1),))
    if known.is_free and level == known.level:
        return replace(paid, free_with=own) if known.limit else action
    return paid
