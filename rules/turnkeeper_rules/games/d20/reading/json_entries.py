"""Rewriting the monsters of the 5e-bits database, and of lists like it, as a spreadsheet's rows.

An action's `desc` is what a GM reads, so it is what counts. Its other fields are a check on it.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.cells import Entries, LaidOut
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import counted, listing, quote, shorten
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.actions.model import Routine
from turnkeeper_rules.games.d20.sheet import ACTION, NOTE, named
from turnkeeper_rules.games.d20.stats import LEGENDARY, named_cells
from turnkeeper_rules.refusal import Refused

from . import features
from .draft import Draft
from .features import Feature

Entry = Mapping[str, Any]

_SECTIONS = {
    "special abilities": features.TRAITS,
    "traits": features.TRAITS,
    "actions": features.ACTIONS,
    **{each: each for each in ("bonus actions", "reactions", "legendary actions")},
}
_LINKS = ("index", "url", "image")
_DEEPEST = 4
_NAMES_SHOWN = 20


def lay_out(entries: Entries) -> LaidOut:
    rows, disagreeing, complete, in_part = [], [], 0, 0
    listed = [_features(each) for each in entries]
    for entry, own in zip(entries, listed, strict=True):
        name, draft = shorten(_text(entry.get("name")), limits.NAME_LENGTH), Draft()
        try:
            features.read(draft, own)
            features.read_legendary_count(draft, _text(entry.get("legendary_desc")))
            rows.append(_row(entry, draft.stats))
            at_odds = list(_disagreements(entry, draft.stats))
        except Refused as fault:
            raise Refused(f"Nothing was imported. In {quote(name)}: {fault}") from None
        disagreeing += [f"{name} ({', '.join(at_odds)})"] if at_odds else []
        attacks = [each for each in own if _is_attack(each)]
        actions, notes = named(draft.stats, ACTION), named(draft.stats, NOTE)
        is_complete = len(attacks) <= sum(
            bool(does.read(e).bonus) for n, e in actions.items() if features.TWO_HANDS not in n
        )
        complete += is_complete
        in_part += is_complete and any(does.read(actions[n]).bonus for n in notes if n in actions)
    if not any(listed):
        return LaidOut(rows)
    remarks = [
        f"{complete:,} of {len(rows):,} have every attack roll automated. "
        f"For {in_part:,} of those, "
        "an attack does more, and its hit reminds the GM of that.",
        "Spells, and most traits and reactions, are kept as notes, and are not "
        "automated. /character show has a monster's notes once it is in a fight.",
    ]
    if any(key in entry for entry in entries for key in _LINKS):
        remarks.append(f"Links were left out: {listing(_LINKS)}.")
    if disagreeing:
        remarks.append(
            f"For {counted(len(disagreeing), 'monster')}, an action's fields disagree with its "
            f"“desc”, which was followed: {listing(disagreeing, most=_NAMES_SHOWN)}."
        )
    return LaidOut(rows, remarks)


def _row(entry: Entry, of_features: Stats) -> Entry:
    row: dict[str, Any] = {}
    for key, value in entry.items():
        heading = fold(key)
        if heading in _LINKS or (heading in _SECTIONS and _objects(value)):
            continue
        if heading == "proficiencies":
            row |= _proficiencies(value)
        elif heading == "armor class" and _objects(value):
            row[key] = _armor_class(_objects(value))
        elif heading.startswith("damage ") and isinstance(value, list):
            row[key] = "; ".join(map(_text, value))
        elif heading == "skills" and isinstance(value, dict):
            row[key] = ", ".join(f"{fold(name)} {_signed(each)}" for name, each in value.items())
        elif heading == "speed" and isinstance(value, dict):
            row[key] = _text(dict(sorted(value.items(), key=lambda each: each[0] != "walk")))
        else:
            is_group = isinstance(value, dict) and heading != "senses"
            row[key] = value if is_group else _text(value)
    for column, lines in named_cells(of_features).items():
        row[column] = "\n".join(filter(None, (lines, _text(row.get(column)))))
    return row | {name: of_features[name] for name in of_features.keys() & {LEGENDARY}}


def _features(entry: Entry) -> list[Feature]:
    found = []
    for key, value in entry.items():
        for each in _objects(value) if fold(key) in _SECTIONS else ():
            name, text = _text(each.get("name")), _text(each.get("desc") or _without_name(each))
            usage = _usage(each.get("usage"))
            section = _SECTIONS.get(
                f"{fold(_text(each.get('action_type')))}s", _SECTIONS[fold(key)]
            )
            if (cost := each.get("legendary_action_cost")) in (2, 3) and "(" not in name:
                usage += f" (Costs {cost} Actions)"
            feature = features.with_limit(Feature(section, name + usage, text))
            opening, choices = (
                features.split(text, feature.section) if "options" in each else ("", [])
            )
            if choices:
                found += [replace(feature, text=opening), *choices]
            else:
                found.append(replace(feature, routines=_routines(each)))
    return found


def _is_attack(feature: Feature) -> bool:
    return feature.section == features.ACTIONS and bool(
        re.search(r"Attack(?: Roll)?: ?[-+]", feature.text)
    )


def _usage(usage: Any) -> str:
    if not isinstance(usage, dict):
        return ""
    if "min_value" in usage:
        return f" (Recharge {_text(usage['min_value'])})"
    if "times" in usage:
        return f" ({_text(usage['times'])}/Day)"
    short = "Short or " if "short" in _text(usage.get("rest_types")) else ""
    return f" (Recharges after a {short}Long Rest)" if "rest_types" in usage else ""


def _routines(action: Entry) -> tuple[Routine, ...]:
    options = _options(action.get("action_options"))
    lists = [_objects(each.get("items")) or [each] for each in options]
    routines = [
        [(_text(each.get("count")), _text(each.get("action_name"))) for each in listed]
        for listed in lists or [_objects(action.get("actions"))]
    ]
    countable = (r for r in routines if r and all(re.fullmatch("[1-9]", count) for count, _ in r))
    counted_out = (tuple((int(count), name) for count, name in each) for each in countable)
    return tuple(r for r in counted_out if sum(n for n, _ in r) <= limits.ATTACKS_AT_ONCE)


def _disagreements(entry: Entry, stats: Stats) -> Iterator[str]:
    """Yield the name of each action that has a number in a field which its `desc` lacks."""
    for action in _objects(entry.get("actions")):
        desc = fold(plain_minus(_text(action.get("desc")))).replace(" ", "")
        expected = [
            each for part in (action, *_options(action.get("options"))) for each in _said(part)
        ]
        if desc and not (
            all(re.search(each, desc) for each in expected) and _agrees(action, stats)
        ):
            yield _text(action.get("name"))


def _said(action: Entry) -> Iterator[str]:
    """Yield a pattern for how a `desc` without spaces would say what each field does."""
    if action.get("attack_bonus"):
        yield re.escape(_signed(action["attack_bonus"])) + "(?![0-9])"
    parts = [each for part in _objects(action.get("damage")) for each in _options(part) or [part]]
    for each in (each for each in parts if "damage_dice" in each):
        dice, type = (fold(_text(each.get(key))) for key in ("damage_dice", "damage_type"))
        yield rf"(?<![0-9]){re.escape(dice.replace(' ', ''))}\)?(?:\w+or)?{re.escape(type)}"
    for dc in (each["dc"] for each in (action, *parts) if isinstance(each.get("dc"), dict)):
        yield "dc" + re.escape(fold(_text(dc.get("dc_value")) + _text(dc.get("dc_type"))))
        if dc.get("success_type") == "half":
            yield "half"
        elif parts:
            yield "^(?!.*halfasmuch)"


def _agrees(action: Entry, stats: Stats) -> bool:
    """Check that a multiattack, as it was read, makes as many of each attack as its fields say."""
    listed, read = _routines(action), stats.get(f"{ACTION} Multiattack")
    if not listed or read is None:
        return True
    counts = [{singular(name): n for n, name in each} for each in listed]
    first = {singular(name): n for n, name in does.read(str(read)).routines[0]}
    return any(all(each.get(name, n) == n for name, n in first.items()) for each in counts)


def _proficiencies(value: Any) -> dict[str, str]:
    listed: dict[str, list[str]] = {"saving throws": [], "skills": []}
    for each in _objects(value):
        kind, _, name = _text(each.get("proficiency")).rpartition(": ")
        column = "saving throws" if kind == "Saving Throw" else "skills"
        listed[column].append(f"{name} {_signed(each.get('value'))}")
    return {column: ", ".join(each) for column, each in listed.items()}


def _armor_class(kinds: list[Entry]) -> str:
    """Put first the best AC that needs no spell and no condition."""
    ordered = sorted(kinds, key=lambda each: each.get("type") in ("spell", "condition"))
    if len(ordered) > 1 and ordered[1].get("type") == "armor":
        ordered.insert(0, ordered.pop(1))
    first, *others = ordered
    worn = [_text(first[key]) for key in ("armor", "desc") if first.get(key)]
    remarks = [*worn, *(_text(list(each.values())) for each in others)]
    return _text(first.get("value")) + (f" ({'; '.join(remarks)})" if remarks else "")


def _options(choice: Any) -> list[Entry]:
    source = choice.get("from") if isinstance(choice, dict) else None
    return _objects(source.get("options")) if isinstance(source, dict) else []


def _objects(value: Any) -> list[Entry]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _without_name(entry: Entry) -> Entry:
    return {key: each for key, each in entry.items() if key != "name"}


def _signed(value: Any) -> str:
    return re.sub(r"^(?=[0-9])", "+", _text(value))


def _text(value: Any, depth: int = 0) -> str:
    """Write any value as words. An object with a name and a URL is a link to the thing named."""
    if value is None or depth > _DEEPEST:
        return ""
    if isinstance(value, list):
        return ", ".join(_text(each, depth + 1) for each in value)
    if isinstance(value, dict):
        if "name" in value and ("url" in value or value.keys() <= {"name", *_LINKS}):
            return _text(value["name"], depth + 1)
        return ", ".join(f"{fold(key)} {_text(each, depth + 1)}" for key, each in value.items())
    return str(value)
