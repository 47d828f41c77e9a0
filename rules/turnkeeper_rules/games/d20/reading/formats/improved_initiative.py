"""Improved Initiative's stat blocks."""

import re

from turnkeeper_rules.games.d20.terms import SIZES

from .shape import Entry, as_list, at, bonuses, fields_of, number, objects, words

_SECTIONS = {
    "Traits": "traits",
    "Actions": "actions",
    "BonusActions": "bonus actions",
    "Reactions": "reactions",
    "LegendaryActions": "legendary actions",
    "MythicActions": "mythic actions",
}
_AS_THEY_ARE = {
    "DamageVulnerabilities": "damage vulnerabilities",
    "DamageResistances": "damage resistances",
    "DamageImmunities": "damage immunities",
    "ConditionImmunities": "condition immunities",
    "Challenge": "challenge rating",
    **{key: key.lower() for key in ("Name", "Type", "Senses", "Languages", "Description")},
}


def recognises(entry: Entry) -> bool:
    return "Value" in fields_of(entry.get("HP"))


def mapped(entry: Entry) -> Entry:
    size = re.search(rf"\b(?:{'|'.join(SIZES)})\b", words(entry.get("Type")), re.I)
    # Its modifier is on top of Dexterity's.
    extra, dexterity = number(entry.get("InitiativeModifier")), number(at(entry, "Abilities.Dex"))
    return {
        **{ours: words(entry.get(theirs)) for theirs, ours in _AS_THEY_ARE.items()},
        **{stat: _with_notes(entry.get(stat.upper())) for stat in ("hp", "ac")},
        "abilities": fields_of(entry.get("Abilities")),
        "size": size and size[0],
        "init": extra + ((dexterity or 10) - 10) // 2 if extra else None,
        "speed": as_list(entry.get("Speed")),
        **{
            kind.lower(): bonuses(
                {words(b.get("Name")): b.get("Modifier") for b in objects(entry.get(kind))}
            )
            for kind in ("Saves", "Skills")
        },
        **{ours: [*map(_power, objects(entry.get(theirs)))] for theirs, ours in _SECTIONS.items()},
    }


def _with_notes(stat: object) -> str:
    notes = words(at(stat, "Notes")).strip("() ")
    return words(at(stat, "Value")) + (f" ({notes})" if notes else "")


def _power(power: Entry) -> Entry:
    usage = words(power.get("Usage")).strip("() ")
    name = words(power.get("Name")) + (f" ({usage})" if usage else "")
    return {"name": name, "desc": words(power.get("Content"))}
