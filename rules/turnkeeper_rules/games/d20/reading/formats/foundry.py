"""Actors of Foundry's dnd5e system, which stores what a number comes from and not the number."""

from typing import Any

from turnkeeper_rules.games.d20.terms import ABILITIES, SIZES
from turnkeeper_rules.refusal import Refused

from .foundry_items import Actor, Item, average, system_of
from .shape import Entry, as_list, at, bonuses, challenge, fields_of, number, objects, words

_SIZES = dict(zip(("tiny", "sm", "med", "lg", "huge", "grg"), SIZES, strict=True))
_SKILLS = {
    "acr": "acrobatics",
    "ani": "animal handling",
    "arc": "arcana",
    "ath": "athletics",
    "dec": "deception",
    "his": "history",
    "ins": "insight",
    "itm": "intimidation",
    "inv": "investigation",
    "med": "medicine",
    "nat": "nature",
    "prc": "perception",
    "prf": "performance",
    "per": "persuasion",
    "rel": "religion",
    "slt": "sleight of hand",
    "ste": "stealth",
    "sur": "survival",
}
_DEFENCES = {
    "dr": "damage resistances",
    "di": "damage immunities",
    "dv": "damage vulnerabilities",
    "ci": "condition immunities",
}
_SECTIONS = {
    "action": "actions",
    "bonus": "bonus actions",
    "reaction": "reactions",
    "legendary": "legendary actions",
    "mythic": "mythic actions",
    "lair": "lair actions",
}
_UNARMORED = {
    "mage": (13, "dex"),
    "draconic": (13, "dex"),
    "unarmoredMonk": (10, "dex", "wis"),
    "unarmoredBarb": (10, "dex", "con"),
}
_MOST_DEXTERITY = {"light": 10, "medium": 2, "heavy": 0}


def recognises(entry: Entry) -> bool:
    return {"abilities", "attributes"} <= system_of(entry).keys()


def mapped(entry: Entry) -> Entry:
    actor, system = Actor(entry), system_of(entry)
    attributes, kind = system["attributes"], at(system, "details.type")
    items = [Item(actor, item) for item in objects(entry.get("items"))]
    sections: dict[str, list[Entry]] = {}
    for item in (item for item in items if item.kind in ("weapon", "feat")):
        section = _SECTIONS.get(words(at(item.activity, "activation.type")), "traits")
        sections.setdefault(section, []).append({"name": item.heading(), "desc": item.text()})
    hp, senses = at(attributes, "hp"), at(attributes, "senses.ranges") or at(attributes, "senses")
    initiative = actor.total(at(attributes, "init.bonus"))
    return {
        "name": entry.get("name"),
        "size": _SIZES.get(words(at(system, "traits.size"))),
        "type": (at(kind, "custom") or at(kind, "value")) if isinstance(kind, dict) else kind,
        "alignment": at(system, "details.alignment"),
        "ac": _armor_class(actor, at(attributes, "ac"), items),
        "hp": at(hp, "max") or average(words(at(hp, "formula"))) or at(hp, "value"),
        "hit dice": at(hp, "formula"),
        "init": actor.modifier("dex") + initiative if initiative else None,
        "speed": _distances(at(attributes, "movement")) or at(attributes, "speed.value"),
        **{score: at(system, f"abilities.{score}.value") for score in ABILITIES},
        "saving throws": bonuses(_saves(actor)),
        "skills": bonuses(_skills(actor)),
        **{ours: _defences(at(system, f"traits.{key}")) for key, ours in _DEFENCES.items()},
        "senses": words(_distances(senses)) or at(system, "traits.senses"),
        "languages": [at(system, f"traits.languages.{key}") for key in ("value", "custom")],
        "challenge rating": challenge(at(system, "details.cr")),
        "xp": at(system, "details.xp.value"),
        "max_legendary": at(system, "resources.legact.max") or None,
        "spells": [item.name for item in items if item.kind == "spell"],
        **sections,
    }


def _distances(given: Any) -> dict[str, str]:
    unit = "m" if at(given, "units") == "m" else "ft."
    listed = fields_of(given).items()
    return {kind: f"{far} {unit}" for kind, far in listed if type(far) is float or number(far)}


def _armor_class(actor: Actor, ac: Any, items: list[Item]) -> int:
    method, flat = words(at(ac, "calc")), number(at(ac, "flat") or at(ac, "value"))
    if flat and method in ("", "flat"):
        return flat
    worn = {item.armor_kind: item for item in items if item.system.get("equipped")}
    shield = worn["shield"].armor() if "shield" in worn else 0
    if method == "natural" and flat:
        return flat + shield
    if method == "custom":
        if not (total := actor.total(at(ac, "formula")) or flat):
            raise Refused("Its AC comes from a custom formula. Give it a flat AC in Foundry.")
        return total + shield
    for kind, most in _MOST_DEXTERITY.items():
        if kind in worn and method not in _UNARMORED:
            return worn[kind].armor() + (most and min(most, actor.modifier("dex"))) + shield
    base, *scores = _UNARMORED.get(method, (10, "dex"))
    return number(base) + sum(actor.modifier(str(score)) for score in scores) + shield


def _saves(actor: Actor) -> dict[str, int]:
    given = {score: at(actor.system, f"abilities.{score}") for score in ABILITIES}
    extra = {
        score: actor.trained(at(save, "proficient")) + actor.total(at(save, "bonuses.save"))
        for score, save in given.items()
    }
    return {score: actor.modifier(score) + more for score, more in extra.items() if more}


def _skills(actor: Actor) -> dict[str, int]:
    found = {}
    for key, name in _SKILLS.items():
        skill = at(actor.system, f"skills.{key}")
        if more := actor.trained(at(skill, "value")) + actor.total(at(skill, "bonuses.check")):
            found[name] = actor.modifier(words(at(skill, "ability"))) + more
    return found


def _defences(trait: Any) -> str:
    names, passed_by = as_list(at(trait, "value")), as_list(at(trait, "bypasses"))
    listed = words([name for name in names if name != "physical"])
    metals = [m for key, m in (("sil", "silvered"), ("ada", "adamantine")) if key in passed_by]
    if "mgc" in passed_by:
        listed += " from nonmagical attacks" + "".join(f" unless {m}" for m in metals[:1])
    physical = "nonmagical attacks" if "physical" in names else ""
    return "; ".join(filter(None, (listed, physical, words(at(trait, "custom")))))
