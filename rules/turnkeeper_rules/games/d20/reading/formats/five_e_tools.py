"""Monsters in the shape that 5e.tools and its homebrew files use."""

import re
from collections.abc import Iterator
from typing import Any

from turnkeeper_rules.games.d20.terms import ABILITIES, SIZES
from turnkeeper_rules.refusal import Refused

from .shape import Entry, as_list, at, bonuses, fields_of, number, objects, signed, words

_SECTIONS = {
    "trait": "traits",
    "action": "actions",
    "bonus": "bonus actions",
    "reaction": "reactions",
    "legendary": "legendary actions",
    "mythic": "mythic actions",
}
_DEFENCES = {
    "resist": "damage resistances",
    "immune": "damage immunities",
    "vulnerable": "damage vulnerabilities",
    "conditionImmune": "condition immunities",
}
_TAG = re.compile(r"\{@(\w+) ?([^{}]*)\}")
_TEMPLATES = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "dc": "DC {}",
    "chance": "{} percent",
    "hitYourSpellAttack": "your spell attack modifier",
    "actSaveFail": "Failure:",
    "actSaveFailBy": "Failure by {} or More:",
    "actSaveSuccess": "Success:",
    "actSaveSuccessOrFail": "Failure or Success:",
    "actTrigger": "Trigger:",
    "actResponse": "Response:",
}
_ORDINALS = {"1": "First", "2": "Second", "3": "Third"}
_FREQUENCIES = {"daily": "day", "rest": "rest", "restLong": "long rest", "weekly": "week"}
_DEEPEST = 8


def recognises(entry: Entry) -> bool:
    return (
        "_copy" in entry
        or bool(fields_of(entry.get("hp")).keys() & {"average", "special"})
        or any("entries" in action for action in objects(entry.get("action")))
    )


def mapped(entry: Entry) -> Entry:
    if "_copy" in entry:
        original = words(at(entry, "_copy.name"))
        raise Refused(f"It is only a list of changes to {original}. Export it with its full stats.")
    sections = {ours: [*_features(entry.get(theirs))] for theirs, ours in _SECTIONS.items()}
    for casting in objects(entry.get("spellcasting")):
        section = _SECTIONS.get(words(casting.get("displayAs")), "traits")
        sections[section].append({"name": _text(casting.get("name")), "desc": _spells(casting)})
    hp, ac = entry.get("hp"), next(iter(as_list(entry.get("ac"))), None)
    worn = _text(words(at(ac, "from")))
    initial = words(entry.get("size"))[:1].lower()
    passive = entry.get("passive") and f"passive Perception {words(entry['passive'])}"
    count = number(entry.get("legendaryActions")) or 3
    return {
        "name": entry.get("name"),
        "size": next((size for size in SIZES if size[0] == initial), None),
        "type": _inner(_inner(entry.get("type"), "type"), "choose"),
        "ac": words(at(ac, "special") or _inner(ac, "ac")) + (f" ({worn})" if worn else ""),
        "hp": at(hp, "special") or _inner(hp, "average"),
        "hit dice": at(hp, "formula"),
        "init": _initiative(entry),
        "speed": _speeds(entry.get("speed")),
        **{score: entry.get(score) for score in ABILITIES},
        "saving throws": bonuses(entry.get("save")),
        "skills": bonuses(entry.get("skill")),
        **{ours: _defences(entry.get(theirs), theirs) for theirs, ours in _DEFENCES.items()},
        "senses": _text(words([entry.get("senses"), passive])),
        "languages": _text(words(entry.get("languages"))),
        "challenge rating": _inner(entry.get("cr"), "cr"),
        "xp": at(entry, "cr.xp"),
        "max_legendary": count if sections["legendary actions"] else None,
        **sections,
    }


def _inner(value: Any, key: str) -> Any:
    """Most values can be wrapped in an object that qualifies them."""
    return value.get(key) if isinstance(value, dict) else value


def _initiative(entry: Entry) -> Any:
    if times := number(at(entry, "initiative.proficiency")):
        proficiency = 2 + max(0, number(_inner(entry.get("cr"), "cr")) - 1) // 4
        return (number(entry.get("dex")) - 10) // 2 + times * proficiency
    return _inner(entry.get("initiative"), "initiative")


def _speeds(speeds: Any) -> Any:
    if not isinstance(speeds, dict):
        return speeds
    return {
        kind: f"{words(_inner(speed, 'number'))} ft. {_text(at(speed, 'condition'))}".strip()
        for kind, speed in speeds.items()
        if number(_inner(speed, "number")) or kind == "walk"
    }


def _defences(listed: Any, key: str) -> str:
    groups = [words([name for name in as_list(listed) if isinstance(name, str)])]
    for group in objects(listed):
        parts = (words(group.get(part)) for part in ("special", "preNote", key, "note"))
        groups.append(" ".join(filter(None, parts)))
    return _text("; ".join(filter(None, groups)))


def _features(listed: Any) -> Iterator[Entry]:
    """A list of named choices, such as a dragon's breaths, gives a feature for each."""
    for feature in objects(listed):
        entries = as_list(feature.get("entries"))
        choices = [
            i for part in objects(entries) for i in objects(part.get("items")) if "name" in i
        ]
        opening = [part for part in entries if not (choices and at(part, "items"))]
        yield {"name": _text(feature.get("name")), "desc": _text(opening)}
        for choice in choices:
            text = _text(choice.get("entries") or choice.get("entry"))
            yield {"name": _text(choice["name"]).rstrip(".:"), "desc": text}


def _spells(casting: Entry) -> str:
    lists = {"At will": casting.get("will")}
    for key, period in _FREQUENCIES.items():
        for uses, spells in fields_of(casting.get(key)).items():
            lists[f"{uses.rstrip('e')}/{period}{' each' * uses.endswith('e')}"] = spells
    for level, known in fields_of(casting.get("spells")).items():
        slots = f" ({words(at(known, 'slots'))} slots)" if at(known, "slots") else ""
        lists["Cantrips" if level == "0" else f"Level {level}{slots}"] = at(known, "spells")
    lines = [f"{k}: {', '.join(map(_text, as_list(v)))}." for k, v in lists.items() if v]
    return _text([casting.get("headerEntries"), *lines, casting.get("footerEntries")])


def _text(value: Any, depth: int = 0) -> str:
    """Write nested entries as one paragraph, without their tags."""
    if depth > _DEEPEST:
        return ""
    if isinstance(value, dict):
        name = value.get("name") and f"{words(value['name']).rstrip('.:')}."
        value = [name, *map(value.get, ("entry", "entries", "items", "rows"))]
    if isinstance(value, list):
        return " ".join(filter(None, (_text(part, depth + 1) for part in value)))
    text = words(value)
    for _ in range(_DEEPEST):
        text = _TAG.sub(_untagged, text)
    return text


def _untagged(found: re.Match[str]) -> str:
    tag, (first, *others) = found[1], found[2].split("|")
    if tag in ("atk", "atkr"):
        ranges = " or ".join(word for word in ("Melee", "Ranged") if word[0].lower() in first)
        kind = "Spell" if "s" in first else "Weapon"
        return f"{ranges} Attack Roll:" if tag == "atkr" else f"{ranges} {kind} Attack:"
    if tag == "hit":
        return signed(first)
    if tag == "recharge":
        return "(Recharge 6)" if first in ("", "6") else f"(Recharge {first}-6)"
    if tag == "actSave":
        return f"{ABILITIES.get(first, first)} Saving Throw:"
    if tag == "actSaveFail" and first in _ORDINALS:
        return f"{_ORDINALS[first]} Failure:"
    if tag in _TEMPLATES:
        return _TEMPLATES[tag].format(first)
    # A link is a name, a source and perhaps the words to show.
    is_link = tag not in ("damage", "dice", "filter", "book", "adventure")
    return others[-1] if is_link and len(others) > 1 and others[-1] else first
