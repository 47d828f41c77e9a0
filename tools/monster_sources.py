"""What a file of fifth-edition monsters says, read without any of the bot's code."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

Entry = dict[str, Any]

ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
SECTIONS = ("action", "bonus action", "legendary action")

_DEFENCES = {
    "resist": ("damageresistances", "resistances"),
    "immune": ("damageimmunities", "conditionimmunities", "immunities"),
    "vulnerable": ("damagevulnerabilities", "vulnerabilities"),
}


class Feature(NamedTuple):
    section: str
    heading: str
    """Its name, with any limit or cost in brackets."""
    text: str


@dataclass(frozen=True)
class Source:
    name: str
    numbers: dict[str, int | None]
    """By the name of the bot's stat. None if the file does not say."""
    speeds: set[int]
    defences: dict[str, str]
    features: list[Feature]


def read(text: str) -> list[Source]:
    if not text.lstrip().startswith(("[", "{")):
        blocks = re.split(r"^[> ]*## ", text, flags=re.M)[1:]
        return [_from_markdown(block) for block in blocks if "Hit Points" in block]
    document = json.loads(text)
    entries = document if isinstance(document, list) else document.get("results", [document])
    return [_from_json(entry) for entry in entries]


def _key(label: str) -> str:
    return re.sub(r"[^a-z]", "", label.lower())


def _numbers(value: object) -> list[int]:
    return [int(number) for number in re.findall(r"-?\d+", str(value))]


def _first(value: object) -> int | None:
    return next(iter(_numbers(value)), None)


def _defences(fields: Entry) -> dict[str, str]:
    return {
        kind: " ".join(str(fields.get(key) or "") for key in keys).lower()
        for kind, keys in _DEFENCES.items()
    }


def _from_json(entry: Entry) -> Source:
    fields = {_key(key): value for key, value in entry.items()}
    fields |= {_key(k): v for k, v in fields.get("resistancesandimmunities", {}).items()}
    armor = fields.get("armorclass", fields.get("ac"))
    numbers = {
        "hp": _first(fields.get("hitpoints", fields.get("hp"))),
        "ac": _worn(armor) if isinstance(armor, list) else _first(armor),
        **{f"{ability.lower()[:3]} save": bonus for ability, bonus in _saves(fields)},
    }
    speeds = set(_numbers(fields.get("speed")))
    return Source(fields["name"], numbers, speeds, _defences(fields), list(_features(fields)))


def _worn(armors: list[Entry]) -> int:
    """Return the AC with whatever is worn, and without any spell or condition."""
    usual = [armor for armor in armors if armor["type"] not in ("spell", "condition")]
    return int(max(armor["value"] for armor in usual or armors))


def _saves(fields: Entry) -> Iterator[tuple[str, int | None]]:
    yield from ((ability, fields.get(f"{ability}save")) for ability in ABILITIES)
    yield from (fields.get("savingthrows") or {}).items()
    yield from ((save["Name"], save["Modifier"]) for save in fields.get("saves", ()))
    for known in fields.get("proficiencies", ()):
        if known["proficiency"]["name"].startswith("Saving Throw"):
            yield known["proficiency"]["name"][-3:], known["value"]


def _features(fields: Entry) -> Iterator[Feature]:
    for listed_as in SECTIONS:
        for written in fields.get(f"{_key(listed_as)}s") or ():
            parts = {_key(key): value for key, value in written.items()}
            section = parts.get("actiontype", listed_as).lower().replace("_", " ")
            heading = f"{parts['name']} {_usage(parts.get('usage') or parts.get('usagelimits'))}"
            if (cost := parts.get("legendaryactioncost") or 1) > 1:
                heading += f" (Costs {cost} Actions)"
            if section in SECTIONS:
                text = parts.get("desc") or parts.get("content") or ""
                yield from _options(Feature(section, heading.strip(), text))


def _options(feature: Feature) -> list[Feature]:
    """Split a choice of breaths, which has each on a line of its own."""
    _, *parts = re.split(r"\n\W*(\w+ Breath)\.\W*", feature.text)
    limit = "".join(feature.heading.partition("(")[1:])
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [Feature(feature.section, f"{name} {limit}", text) for name, text in pairs] or [feature]


def _usage(usage: Entry | str | None) -> str:
    if not isinstance(usage, dict):
        return f"({usage})" if usage else ""
    kind, number = usage["type"].lower(), _first([v for k, v in usage.items() if k != "dice"])
    if "rest" in kind:
        return "(Recharges after a Rest)"
    return f"(Recharge {number})" if "recharge" in kind else f"({number}/Day)"


def _from_markdown(block: str) -> Source:
    head, *sections = re.split(r"^[> ]*### +(.+)$", block.replace("−", "-"), flags=re.M)
    labelled = re.findall(r"\*\*([A-Za-z ]+):?\*\*[: ]*(.+)", head)
    fields = {_key(label): value for label, value in labelled}
    saves = re.findall(r"^\| *([A-Z]{3}) *\|[^|]+\|[^|]+\| *([-+]?\d+)", head, re.M)
    saves += re.findall(r"([A-Za-z]{3})\w* ([-+]\d+)", fields.get("savingthrows", ""))
    numbers = {
        "hp": _first(fields.get("hitpoints")),
        "ac": _first(fields.get("armorclass")),
        **{f"{ability.lower()} save": int(bonus) for ability, bonus in saves},
    }
    features = []
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if (section := title.strip().lower().removesuffix("s")) in SECTIONS:
            parts = re.split(r"^[> ]*\*\*\*(.+?)\.?\*\*\*", body, flags=re.M)[1:]
            for heading, text in zip(parts[::2], parts[1::2], strict=True):
                features.append(Feature(section, heading, text))
    speeds = set(_numbers(fields.get("speed")))
    return Source(head.splitlines()[0].strip(), numbers, speeds, _defences(fields), features)
