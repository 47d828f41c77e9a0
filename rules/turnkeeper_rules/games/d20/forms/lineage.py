"""The classes, subclasses and species that a form names."""

import re
from itertools import dropwhile

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.d20.characters import classes
from turnkeeper_rules.games.d20.characters.classes import Class, Source
from turnkeeper_rules.games.d20.stats import CLASS, DEFAULTS
from turnkeeper_rules.games.d20.terms import SIZES
from turnkeeper_rules.refusal import Refused

from . import headings
from .printed import Printed

UNKNOWN = "Unknown"
"""Stands for a subclass that is not printed, so that the SRD's is not taken for it."""

_LEVEL = re.compile(r"(?<![0-9])[0-9]{1,2}(?![0-9])")
_PLAIN = re.compile(r"[a-z]+ [0-9]+(?: ?[/,] ?[a-z]+ [0-9]+)*", re.I)
_NEXT_CLASS = re.compile(r"[/,;&|+]| and |(?<=[0-9)]) (?=[a-z])", re.I)
_NO_SUBCLASS = re.compile(r"[0-9]+(?:st|nd|rd|th)?|\b(?:level|lvl?)(?![a-z])", re.I)


def read(printed: Printed, edition: str) -> Stats:
    stats: dict[str, int | str] = {**_classes(printed, edition)}
    if species := label(_LEVEL.sub("", printed.species)):
        origin = classes.origin("species", species, edition) or _by_option(species, edition)
        stats["species"] = origin.name if origin else species
    if printed.size.lower() in SIZES:
        stats["size"] = printed.size.lower()
    return stats


def label(text: str) -> str:
    """Return a name without whatever a sheet's lists and actions use as punctuation."""
    words = re.findall(r"[^\W_][\w'’-]*", re.sub(r"\bor\b", " ", text, flags=re.I))
    name = "".join(dropwhile(lambda letter: not letter.isalpha(), " ".join(words)))
    return name[: limits.LABEL_LENGTH].strip()


def _by_option(species: str, edition: str) -> Source | None:
    """Find the species of a name that starts with one of its options: `Brass Dragonborn`."""
    first, _, rest = species.lower().partition(" ")
    origin = classes.origin("species", rest, edition)
    options = (name for choice in (origin.choices if origin else ()) for name in choice.options)
    return origin if any(name.lower().startswith(f"{first} ") for name in options) else None


def _classes(printed: Printed, edition: str) -> Stats:
    text, every = printed.classes, classes.every(edition)
    names = re.findall(rf"(?<![a-z])(?:{'|'.join(every)})(?![a-z])", text.lower())
    counts = [*map(int, _LEVEL.findall(text))]
    if not counts or not all(counts) or sum(counts) > classes.HIGHEST_LEVEL:
        says = f"says {quote(text)}" if text else "is empty"
        raise Refused(
            f"The box for class and level {says}. "
            "Fill it in like “Wizard 5” or “Fighter 3 / Rogue 2”, and send the file again."
        )
    if len({*names}) != len(counts) or len(names) != len(counts):
        printed.doubts.append(
            f"{quote(text)} is not made of the SRD's classes alone. The sheet has level "
            f"{sum(counts)} and what is printed, and gains nothing from a class or from gear."
        )
        return {
            CLASS: f"{label(_LEVEL.sub('', text)) or UNKNOWN} class"[-50:],
            "level": sum(counts),
        }
    levels = [(every[name], count) for name, count in zip(names, counts, strict=True)]
    if not _PLAIN.fullmatch(text):
        printed.doubts.append(f"{quote(text)} was read as {classes.written(levels)}.")
    pieces = _NEXT_CLASS.split(text) if len(levels) > 1 else [text]
    subclasses = [
        _subclass(printed, cls, next(piece for piece in pieces if cls.key in piece.lower()))
        for cls, level in levels
        if level >= cls.subclass_level
    ]
    chosen = {"subclass": " / ".join(subclasses)} if subclasses else {}
    return {CLASS: classes.written(levels), **chosen, "without": DEFAULTS}


def _subclass(printed: Printed, cls: Class, piece: str) -> str:
    """It is named beside the class, under a heading of the features, or on a line of theirs."""
    taken = "|".join(map(re.escape, (cls.key, *label(printed.species).split())))
    beside = re.sub(rf"\b(?:{taken})\b", " ", _NO_SUBCLASS.sub(" ", piece), flags=re.I)
    rows = [row for row in printed.features if not row.section or cls.key in row.section.lower()]
    under = (_LEVEL.sub("", row.name) for row in rows if headings.is_of("subclass", row.under))
    named = next(under, beside if label(beside) else "")
    gists = [headings.gist(named), headings.gist(named.partition("(")[0])]
    for subclass in cls.subclasses:
        is_on_a_line = not named and any(subclass.is_called(row.name) for row in rows)
        if is_on_a_line or headings.gist(subclass.name) in gists:
            return subclass.name
    if label(named):
        printed.doubts.append(
            f"The subclass {quote(label(named))} is not the SRD's, so it has only what is printed."
        )
        return label(named)
    printed.doubts.append(
        f"No {cls.key} subclass is printed, so none was given. If it is "
        f"{cls.subclasses[0].name}, use /character set stats:subclass {cls.subclasses[0].name}."
    )
    return UNKNOWN
