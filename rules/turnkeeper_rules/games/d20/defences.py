"""Resistances, immunities and vulnerabilities: reading them, and what they do to damage."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from .options import is_old_school
from .sheet import D20Creature, D20Table
from .terms import CONDITIONS, DAMAGE_TYPES, MAGICAL, PROPERTIES, WEAPON_DAMAGE

RESIST, IMMUNE, VULNERABLE = KINDS = ("resist", "immune", "vulnerable")

_NONMAGICAL = re.compile(
    r"(?:(?:from|by) )?(?:non-?magical|mundane)(?: (?:weapon )?(?:weapons?|attacks?|damage))?"
    r"(?: (?:that (?:aren't|are not)|not made with|unless|except)"
    r" (?P<metal>silver(?:ed)?|adamantine)(?: weapons?)?)?"
)
_QUALIFIED = re.compile(r"\b(?:from|while|except|unless|if|when|by)\b|\(")


class Defence(NamedTuple):
    against: str
    """A type of damage, or a condition."""
    passed_by: tuple[str, ...] = ()
    """The properties of a weapon that it does not hold against."""


@lru_cache(maxsize=1024)
def read(text: str) -> tuple[tuple[Defence, ...], tuple[str, ...]]:
    """Return the defences in a list, and the parts of it that are not understood."""
    found: list[Defence] = []
    others: list[str] = []
    for group in text.lower().replace("’", "'").split(";"):
        clause = _NONMAGICAL.search(group)
        names = _NONMAGICAL.sub(",", group, count=1)
        if qualified := _QUALIFIED.search(names):
            # What limits the end of a list limits all of the weapon damage in it.
            names = names[: qualified.start()]
            plain = [each for each in _listed(names)[:-1] if each not in WEAPON_DAMAGE]
            found += [Defence(each) for each in plain if each in DAMAGE_TYPES]
            others.append(group.strip())
            continue
        listed = _listed(names)
        if clause and not set(listed) & set(WEAPON_DAMAGE):
            listed += WEAPON_DAMAGE
        metal = (clause and clause["metal"]) or MAGICAL
        passed_by = tuple(p for p in PROPERTIES if clause and p.startswith((MAGICAL, metal)))
        for name in listed:
            if name in (*DAMAGE_TYPES, *CONDITIONS):
                found.append(Defence(name, passed_by if name in WEAPON_DAMAGE else ()))
            else:
                others.append(name)
    return tuple(dict.fromkeys(found)), tuple(others)


def write(defences: Iterable[Defence]) -> str:
    groups = groupby(sorted(defences, key=lambda each: each.passed_by), lambda each: each.passed_by)
    return "; ".join(
        ", ".join(each.against for each in group)
        + "".join(" from nonmagical" if p == MAGICAL else f" unless {p}" for p in passed_by)
        for passed_by, group in groups
    )


def has(creature: D20Creature, kind: str, against: str, properties: Collection[str] = ()) -> bool:
    defences = read(str(creature.sheet.stats.get(kind, "")))[0]
    return any(
        each.against == against and not any(p in properties for p in each.passed_by)
        for each in defences
    )


def applying(
    table: D20Table, creature: D20Creature, type: str, properties: Collection[str]
) -> tuple[str, ...]:
    """Return the kinds of defence that a creature has against some damage."""
    if has(creature, IMMUNE, type, properties):
        return (IMMUNE,)
    resists_all = creature.has("petrified") and not is_old_school(table)
    resists = resists_all or has(creature, RESIST, type, properties)
    suffers = has(creature, VULNERABLE, type, properties)
    return tuple(kind for kind, holds in ((RESIST, resists), (VULNERABLE, suffers)) if holds)


def taken(rolled: int, kinds: Collection[str], *, halved: bool) -> int:
    """Return what is left of the sum of one type of damage, after a save and then defences."""
    amount = max(0, rolled) // (2 if halved else 1)
    amount = 0 if IMMUNE in kinds else amount // (2 if RESIST in kinds else 1)
    return amount * (2 if VULNERABLE in kinds else 1)


def _listed(text: str) -> list[str]:
    names = re.split(r"[,/&]|\band\b", re.sub(r"\b(?:damage|to)\b|\.", "", text))
    known = {*DAMAGE_TYPES, *CONDITIONS}
    split = (words if set(words := each.split()) <= known else [each.strip()] for each in names)
    return [name for each in split for name in each]
