"""An entry as a table writes it: lines such as `level: 3` and `does: …`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from turnkeeper_rules.core.parsing.names import clean, fold, pick
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.d20.actions import clauses, does
from turnkeeper_rules.games.d20.options import EDITIONS
from turnkeeper_rules.refusal import Refused

from . import numbers
from .entries import HIGHEST_SLOT, Entry, find

LONGEST, LONGEST_NOTE, MOST_WAYS, MOST_COUNTERS = 4000, 2000, 10, 3

_LABELS = ("level", "school", "classes", "ritual", "by hand", "does", "counter", "note")
_LABEL = r"(?:level|school|classes|ritual|by hand|note|(?:does|counter)(?: [^:;\n]{1,40})?):"
_NEXT = re.compile(rf"; ?(?={_LABEL})", re.I)
"""A command's option has no line breaks."""
_CHANGES_STATS = "Under its own name, it also changes the stats that a class derives."
_CASTERS = [
    numbers.of({"level": level, "int": score}) for level, score in ((1, 16), (10, 18), (20, 20))
]


def name_of(typed: str) -> str:
    name = clauses.name_of(typed, "entry")
    if re.search(r"[()\[\]]", name):
        raise Refused(f"{quote(name)} cannot name a spell or a feature. Leave out the brackets.")
    return name


@lru_cache(maxsize=512)
def read(name: str, text: str, first_line: int = 1) -> Entry:
    """Read an entry, which is a spell if it has a level. A refusal names its line."""
    if len(text) > LONGEST:
        raise Refused(f"{name} has {len(text):,} characters. Keep an entry to {LONGEST:,}.")
    data: dict[str, Any] = {"does": {}, "counters": {}}
    found_at: dict[str, int] = {}
    for number, line in enumerate(text.splitlines(), first_line):
        for part in filter(str.strip, _NEXT.split(line)):
            with _at_line(number):
                label = _put(data, part)
                if label in found_at:
                    raise Refused(f"{quote(label)} is given twice. Keep the one that you mean.")
                found_at[label] = number
    if "level" in data and not data["does"]:
        raise Refused(f"{name} needs a line such as “does: self, for 10 minutes”.")
    if not (data["does"] or data["counters"] or data.get("note")):
        raise Refused(f"{name} needs a line such as “does: DC {{dc}} dex, {{2+up}}d6 fire”.")
    entry = Entry.of(name_of(name), data)
    for way, written in data["does"].items():
        with _at_line(found_at[fold(f"does {way}")]):
            _try_out(entry, written)
    return entry


def write(entry: Entry) -> str:
    """Return the text that reads as an entry."""
    ways = {name.removeprefix(entry.name).strip(" ()"): text for name, text in entry.does.items()}
    values = {
        "level": "" if entry.level is None else str(entry.level),
        "school": entry.school,
        "classes": " ".join(entry.classes),
        "ritual": "yes" * entry.ritual,
        **{f"does {way}".strip(): text or "self" for way, text in ways.items()},
        **{f"counter {name}": text for name, text in entry.counters.items()},
        "note": entry.note or _CHANGES_STATS * bool(entry.stats),
        "by hand": "yes" * entry.by_hand,
    }
    return "\n".join(f"{label}: {' '.join(text.split())}" for label, text in values.items() if text)


@contextmanager
def _at_line(number: int) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        raise Refused(f"Line {number}: {refusal}") from None


def _put(data: dict[str, Any], line: str) -> str:
    """Take in one labelled value, and return its label."""
    label, colon, typed = line.partition(":")
    if not (colon and re.fullmatch(_LABEL, f"{label.strip()}:", re.I)):
        raise Refused(f"{quote(line)} needs to start with one of {': '.join(_LABELS)}:")
    value, (kind, _, named) = clean(typed, "value", LONGEST), label.strip().partition(" ")
    match kind.lower():
        case "level":
            levels = {"cantrip": 0, **{str(level): level for level in range(HIGHEST_SLOT + 1)}}
            data["level"] = levels[pick(value, levels, "spell level")]
        case "ritual" | "by":
            data[fold(label).replace(" ", "_")] = pick(value, ("yes", "no"), "answer") == "yes"
        case "does":
            data["does"][named and name_of(named)] = value
        case "counter":
            for caster in _CASTERS:
                if limit := numbers.filled(value, caster):
                    does.read_limit(limit)
            data["counters"][name_of(named)] = value
        case "note":
            data["note"] = clean(value, "note", LONGEST_NOTE)
        case other:
            data[other] = clean(value.lower().replace(",", " "), other, 200)
    if len(data["does"]) > MOST_WAYS or len(data["counters"]) > MOST_COUNTERS:
        raise Refused(f"An entry holds {MOST_WAYS} lines of “does”, and {MOST_COUNTERS} counters.")
    return fold(label)


def _is_feature(name: str) -> bool:
    """Homebrew outlasts a campaign's change of edition, so any edition's will do."""
    return any(find("feature", name, edition) for edition in ("", *EDITIONS))


def _try_out(entry: Entry, text: str) -> None:
    """Read an action for weak and strong casters, at its lowest and its highest slot."""
    for caster in _CASTERS:
        for slot in {entry.level, HIGHEST_SLOT} if entry.level else {entry.level}:
            filled = entry.filled(text, caster, slot or 0)
            routines = does.read(filled).routines if filled else ()
            if not all(_is_feature(part) for routine in routines for _, part in routine):
                raise Refused(f"I don't understand {quote(text)}. Write it like: {does.EXAMPLES}.")
