"""Rewriting the monsters of a JSON list, or of a file of stat blocks, as a spreadsheet's rows.

An action's `desc` is what a GM reads, so it is what counts. Its other fields are a check on it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.interface.cells import STAT_BLOCK, LaidOut
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import counted, listing, shorten
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.actions.model import Routine
from turnkeeper_rules.games.d20.sheet import ACTION, NOTE, named
from turnkeeper_rules.games.d20.stats import LEGENDARY, SKILL, named_cells
from turnkeeper_rules.refusal import Refused

from . import features, formats, markup, texts
from .draft import Draft
from .features import Feature
from .formats.shape import LINKS, Entry, bonuses, number, objects, signed, words
from .stat_list import STATS

_SECTIONS = {
    "special abilities": features.TRAITS,
    "traits": features.TRAITS,
    "actions": features.ACTIONS,
    **{each: each for each in ("bonus actions", "reactions", "legendary actions")},
    **{each: each for each in ("lair actions", "mythic actions")},
}
_NAME_LIKE = ("monster", "creature", "character")
_NAMES_SHOWN = 20


def lay_out(entries: Iterable[Entry]) -> LaidOut:
    rows: list[Entry] = []
    faults: dict[int, str] = {}
    assumed: dict[str, list[str]] = defaultdict(list)
    headings: dict[str, str] = {}
    disagreeing, complete, in_part, has_features, has_links = [], 0, 0, False, False
    for position, given in enumerate(entries, 1):
        draft = Draft()
        try:
            entry = formats.in_common_shape(given)
            row = _read(draft, entry, own := _features(entry))
            at_odds = list(_disagreements(entry, draft.stats))
        except Refused as fault:
            faults[position] = str(fault)
            rows.append({})
            continue
        rows.append(_under_one_heading(row, headings))
        name = shorten(words(entry.get("name")), limits.NAME_LENGTH)
        for assumption in draft.assumptions:
            assumed[assumption].append(name)
        has_features |= bool(own)
        has_links |= any(key in entry for key in LINKS)
        disagreeing += [f"{name} ({', '.join(at_odds)})"] if at_odds else []
        attacks = [each for each in own if _is_attack(each)]
        actions, notes = named(draft.stats, ACTION), named(draft.stats, NOTE)
        is_complete = len(attacks) <= sum(
            bool(does.read(e).bonus) for n, e in actions.items() if features.TWO_HANDS not in n
        )
        complete += is_complete
        in_part += is_complete and any(does.read(actions[n]).bonus for n in notes if n in actions)
    remarks = [f"{what}: {listing(names, most=4)}." for what, names in assumed.items()]
    if not has_features:
        return LaidOut(rows, remarks, faults)
    remarks += [
        f"{complete:,} of {len(rows):,} have every attack roll automated. "
        f"For {in_part:,} of those, "
        "an attack does more, and its hit reminds the GM of that.",
        "Spells and traits that the compendium knows work by name. The rest are kept as notes, "
        "and are not automated. /character show has a monster's notes once it is in a fight.",
    ]
    if has_links:
        remarks.append(f"Links were left out: {listing(LINKS)}.")
    if disagreeing:
        remarks.append(
            f"For {counted(len(disagreeing), 'monster')}, an action's fields disagree with its "
            f"“desc”, which was followed: {listing(disagreeing, most=_NAMES_SHOWN)}."
        )
    return LaidOut(rows, remarks, faults)


def _read(draft: Draft, entry: Entry, own: list[Feature]) -> Entry:
    if STAT_BLOCK in entry:
        texts.read(draft, shorten(words(entry[STAT_BLOCK]), texts.LONGEST), str)
        draft.note("Description", words(entry.get("description")))
        return {"name": entry.get("name"), **STATS.cells(draft.stats)}
    features.read(draft, own)
    features.read_legendary_count(draft, words(entry.get("legendary_desc")))
    return _row(entry, draft.stats)


def _under_one_heading(row: Entry, headings: dict[str, str]) -> Entry:
    """Spell each stat as the list first did. A second field for a stat is kept as a note."""
    merged: dict[str, Any] = {}
    for key, value in row.items():
        if value == "":
            continue
        stat = STATS.find(fold(key))
        heading = headings.setdefault(stat.name if stat else fold(key), key)
        is_stray = heading in merged or (key in _NAME_LIKE and "name" in row)
        merged[f"other {key}" if is_stray else heading] = value
    return merged


def _row(entry: Entry, of_features: Stats) -> Entry:
    row: dict[str, Any] = {}
    for key, value in entry.items():
        heading = fold(key)
        if heading in LINKS or (heading in _SECTIONS and objects(value)):
            continue
        if heading == "proficiencies":
            row |= _proficiencies(value)
        elif heading == "armor class" and objects(value):
            row[key] = _armor_class(objects(value))
        elif heading.startswith("damage ") and isinstance(value, list):
            row[key] = "; ".join(map(words, value))
        elif heading in ("skills", "saves", "saving throws") and isinstance(value, dict):
            strays = {k: v for k, v in value.items() if number(v) > SKILL.highest}
            row[key] = bonuses({k: v for k, v in value.items() if k not in strays})
            row[f"other {key}"] = words(strays)
        elif heading == "speed" and isinstance(value, dict):
            row[key] = words(dict(sorted(value.items(), key=lambda each: each[0] != "walk")))
        else:
            is_group = isinstance(value, dict) and heading != "senses" and "key" not in value
            row[key] = value if is_group else markup.without_html(words(value))
    for column, lines in named_cells(of_features).items():
        row[column] = "\n".join(filter(None, (lines, words(row.get(column)))))
    return row | {name: of_features[name] for name in of_features.keys() & {LEGENDARY}}


def _features(entry: Entry) -> list[Feature]:
    found = []
    for key, value in entry.items():
        for each in objects(value) if fold(key) in _SECTIONS else ():
            name, text = words(each.get("name")), words(each.get("desc") or _without_name(each))
            name = markup.plain(name).rstrip(".:")
            text = markup.without_html(text).replace("*", "").strip()
            usage = "" if re.search(r"(?i)recharge|/day", name) else _usage(each.get("usage"))
            section = _SECTIONS.get(
                f"{fold(words(each.get('action_type')))}s", _SECTIONS[fold(key)]
            )
            if (cost := each.get("legendary_action_cost")) in (2, 3) and "Actions)" not in name:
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
        return f" (Recharge {words(usage['min_value'])})"
    if "times" in usage:
        return f" ({words(usage['times'])}/Day)"
    short = "Short or " if "short" in words(usage.get("rest_types")) else ""
    return f" (Recharges after a {short}Long Rest)" if "rest_types" in usage else ""


def _routines(action: Entry) -> tuple[Routine, ...]:
    options = _options(action.get("action_options"))
    lists = [objects(each.get("items")) or [each] for each in options]
    routines = [
        [(words(each.get("count")), words(each.get("action_name"))) for each in listed]
        for listed in lists or [objects(action.get("actions"))]
    ]
    countable = (r for r in routines if r and all(re.fullmatch("[1-9]", count) for count, _ in r))
    counted_out = (tuple((int(count), name) for count, name in each) for each in countable)
    return tuple(r for r in counted_out if sum(n for n, _ in r) <= limits.ATTACKS_AT_ONCE)


def _disagreements(entry: Entry, stats: Stats) -> Iterator[str]:
    """Yield the name of each action that has a number in a field which its `desc` lacks."""
    for action in objects(entry.get("actions")):
        desc = fold(plain_minus(words(action.get("desc")))).replace(" ", "")
        expected = [
            each for part in (action, *_options(action.get("options"))) for each in _said(part)
        ]
        if desc and not (
            all(re.search(each, desc) for each in expected) and _agrees(action, stats)
        ):
            yield words(action.get("name"))


def _said(action: Entry) -> Iterator[str]:
    """Yield a pattern for how a `desc` without spaces would say what each field does."""
    if action.get("attack_bonus"):
        yield re.escape(signed(action["attack_bonus"])) + "(?![0-9])"
    parts = [each for part in objects(action.get("damage")) for each in _options(part) or [part]]
    for each in (each for each in parts if "damage_dice" in each):
        dice, type = (fold(words(each.get(key))) for key in ("damage_dice", "damage_type"))
        yield rf"(?<![0-9]){re.escape(dice.replace(' ', ''))}\)?(?:\w+or)?{re.escape(type)}"
    for dc in (each["dc"] for each in (action, *parts) if isinstance(each.get("dc"), dict)):
        yield "dc" + re.escape(fold(words(dc.get("dc_value")) + words(dc.get("dc_type"))))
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
    for each in objects(value):
        kind, _, name = words(each.get("proficiency")).rpartition(": ")
        column = "saving throws" if kind == "Saving Throw" else "skills"
        listed[column].append(f"{name} {signed(each.get('value'))}")
    return {column: ", ".join(each) for column, each in listed.items()}


def _armor_class(kinds: list[Entry]) -> str:
    """Put first the best AC that needs no spell and no condition."""
    ordered = sorted(kinds, key=lambda each: each.get("type") in ("spell", "condition"))
    if len(ordered) > 1 and ordered[1].get("type") == "armor":
        ordered.insert(0, ordered.pop(1))
    first, *others = ordered
    worn = [words(first[key]) for key in ("armor", "desc") if first.get(key)]
    remarks = [*worn, *(words(list(each.values())) for each in others)]
    return words(first.get("value")) + (f" ({'; '.join(remarks)})" if remarks else "")


def _options(choice: Any) -> list[Entry]:
    source = choice.get("from") if isinstance(choice, dict) else None
    return objects(source.get("options")) if isinstance(source, dict) else []


def _without_name(entry: Entry) -> Entry:
    return {key: each for key, each in entry.items() if key != "name"}
