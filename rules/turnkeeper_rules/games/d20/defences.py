"""Resistances, immunities and vulnerabilities: reading them, and what they do to damage."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from .actions.model import Action
from .effects import bearing
from .effects.facts import Situation
from .sheet import D20Creature, D20Table
from .terms import CONDITIONS, DAMAGE_TYPES, MAGICAL, PROPERTIES, WEAPON_DAMAGE

RESIST, IMMUNE, VULNERABLE = KINDS = ("resist", "immune", "vulnerable")

_NONMAGICAL = re.compile(
    r"(?:(?:from|by) )?(?:non[- ]*magic(?:al)?|mundane)"
    r"(?: (?:weapon )?(?:weapons?|attacks?|damage))?"
    r"(?: (?:that (?:aren'?t|are not)|not made (?:with|of|from)"
    r"|unless|except) (?P<metal>silver(?:ed)?|adamantine)(?: weapons?)?)?"
)
_QUALIFIED = re.compile(r"\b(?:from|while|except|unless|if|when|by)\b|\(")
_LIMITS = attrgetter("passed_by", "only_attacks")


class Defence(NamedTuple):
    against: str
    """A type of damage, or a condition."""
    passed_by: tuple[str, ...] = ()
    """The properties of a weapon that it does not hold against."""
    only_attacks: bool = False


class Source(NamedTuple):
    """What deals some damage."""

    properties: Collection[str] = ()
    is_attack: bool = False
    least: int = 0
    """What it deals however low the dice are, to anyone who is not immune."""
    action: Action | None = None


NO_WEAPON = Source()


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
        is_of_any_damage = "damage" in group and not re.search("attack|weapon", group)
        for name in listed:
            if clause and name in WEAPON_DAMAGE:
                found.append(Defence(name, passed_by, only_attacks=not is_of_any_damage))
            elif name in (*DAMAGE_TYPES, *CONDITIONS):
                found.append(Defence(name))
            else:
                others.append(name)
    return tuple(dict.fromkeys(found)), tuple(others)


def write(defences: Iterable[Defence]) -> str:
    return "; ".join(
        ", ".join(each.against for each in group) + _write_limits(*limits)
        for limits, group in groupby(sorted(defences, key=_LIMITS), _LIMITS)
    )


def has(creature: D20Creature, kind: str, against: str, source: Source = NO_WEAPON) -> bool:
    return any(
        defence.against == against
        and (source.is_attack or not defence.only_attacks)
        and not any(name in source.properties for name in defence.passed_by)
        for defence in read(str(creature.sheet.stats.get(kind, "")))[0]
    )


def is_immune(table: D20Table, creature: D20Creature, condition: str) -> bool:
    now = Situation(table, creature)
    return has(creature, IMMUNE, condition) or bearing.is_immune(now, condition)


def applying(table: D20Table, creature: D20Creature, type: str, source: Source) -> tuple[str, ...]:
    """Return the kinds of defence that a creature has against some damage, by sheet or effect."""
    subjects = filter(None, (type, "all", *source.properties))
    now = Situation(table, creature, action=source.action, properties=source.properties)
    borne = {b.modifier.does for b in bearing.applying(now, *subjects)}
    kinds = tuple(kind for kind in KINDS if kind in borne or has(creature, kind, type, source))
    return (IMMUNE,) if IMMUNE in kinds else kinds


def taken(rolled: int, kinds: Collection[str], *, halved: bool, least: int = 0) -> int:
    """Return what is left of the sum of one type of damage, after a save and then defences."""
    if IMMUNE in kinds:
        return 0
    amount = rolled // (2 if halved else 1) // (2 if RESIST in kinds else 1)
    return max(least, amount) * (2 if VULNERABLE in kinds else 1)


def _write_limits(passed_by: tuple[str, ...], only_attacks: bool) -> str:
    nonmagical = " from nonmagical" if only_attacks else " from nonmagical damage"
    return "".join(nonmagical if name == MAGICAL else f" unless {name}" for name in passed_by)


def _listed(text: str) -> list[str]:
    names = re.split(r"[,/&]|\band\b", re.sub(r"\b(?:damage|to)\b|\.", "", text))
    known = {*DAMAGE_TYPES, *CONDITIONS}
    split = (words if set(words := each.split()) <= known else [each.strip()] for each in names)
    return [name for each in split for name in each]
