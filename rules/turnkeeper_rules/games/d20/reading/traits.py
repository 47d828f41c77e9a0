"""Giving a block's traits the compendium's rules, by their names and with the block's numbers."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.compendium import entries, known
from turnkeeper_rules.games.d20.sheet import ACTION, COUNTER, NONE, NOTE, named
from turnkeeper_rules.games.d20.stats import MOST_NAMED
from turnkeeper_rules.games.d20.terms import CONDITIONS, DAMAGE_TYPES
from turnkeeper_rules.refusal import Refused

from . import prose
from .draft import Draft

_TYPE = "|".join(DAMAGE_TYPES)
_FIGURES = {
    "feet": r"\b([0-9]{1,3})\+?[ -](?:ft|feet|foot)\b",
    "points": r"\b([0-9]{1,3}) (?:hit points|damage or less)",
    "types": rf"\b(?:takes|damage is|subjected to) ((?:{_TYPE})(?:,? (?:or )?(?:{_TYPE}))*)\b",
}
_MATTERS = re.compile(rf"[0-9]+d[0-9]+|\bdc [0-9]+|\b(?:{'|'.join(CONDITIONS)})\b")
_ONLY_A_PROVISO = re.compile(r"(?:n't|not|is|has the|have the) incapacitated")
_OWN_NUMBERS = re.compile(r"[0-9]d[0-9]|\bDC ?[0-9]")
_ASIDE = re.compile(r" \((?:1/turn|bonus|reaction|(?P<proviso>[^()]+))\)$", re.I)
_IMMUNE = re.compile(r"\bsucce[^.]*?(?P<or_later> ends\b[^.]*)?\bimmune to [^.]* 24 hours", re.I)


def read(draft: Draft) -> None:
    """Replace each note that names a known trait. One that says more than its rule also stays."""
    for heading, text in named(draft.stats, NOTE).items():
        name, aside = _ASIDE.sub("", heading), _ASIDE.search(heading)
        if text == NONE or f"{ACTION} {name}" in draft.stats:
            _add_immunity(draft, name, text)
            continue
        if template := _templates(draft.edition).get(entries.key_of(name)):
            is_whole = _fill(draft, name, text, template)
        else:
            is_whole = _add_feature(draft, name, text)
        if is_whole and not (aside and aside["proviso"]):
            del draft.stats[f"{NOTE} {heading}"]


@cache
def _templates(edition: str) -> Mapping[str, Mapping[str, Any]]:
    return {
        entries.key_of(name): template
        for title, template in content.load("templates", edition).items()
        for name in (title, *template.get("also_called", ()))
    }


def _add_immunity(draft: Draft, name: str, text: str) -> None:
    """Spare for a day whoever saves against an action such as Frightful Presence."""
    written = str(draft.stats.get(f"{ACTION} {name}"))
    if (found := _IMMUNE.search(text)) and "DC" in written and "immune" not in written:
        clause = "immune afterwards" if found["or_later"] else "immune after a success"
        with suppress(Refused):  # It is too long, or the save is not the action's own.
            draft.stats[f"{ACTION} {name}"] = str(does.read(f"{written}, {clause}"))


def _add_feature(draft: Draft, name: str, text: str) -> bool:
    entry = entries.find("feature", name, draft.edition)
    if not (entry and entry.does) or _OWN_NUMBERS.search(text):
        return False
    if f"{COUNTER} {name}" in draft.stats:  # The block limits what the entry does not.
        return False
    earlier = str(draft.stats.get("features", "")).removeprefix(NONE)
    draft.stats["features"] = known.written("feature", f"{earlier}, {entry.name}", draft.edition)
    return not entry.note


def _fill(draft: Draft, name: str, text: str, template: Mapping[str, Any]) -> bool:
    """Give the sheet each action of a template that the text has the words and figures for."""
    text, actions = text.replace("’", "'"), named(draft.stats, ACTION)
    figures, limit = _figures(text, actions), draft.stats.get(f"{COUNTER} {name}")
    filled: dict[str, str] = {}
    is_whole = not re.search(template.get("leaves", "(?!)"), text, re.I)
    rules = [rule for rule in template["rules"] if re.search(rule["says"], text, re.I)]
    for rule in rules:
        extras = (
            clause for words, clause in rule.get("more", {}).items() if re.search(words, text, re.I)
        )
        try:
            line = does.read(", ".join((rule["does"], *extras)).format_map(figures))
        except (KeyError, Refused):
            is_whole = False
            continue
        line = replace(line, limit=does.read_limit(str(limit))) if limit else line
        filled.setdefault(
            f"{name} ({rule['way']})" if rules[1:] and "way" in rule else name, str(line)
        )
    if not filled or len(actions) + len(filled) > MOST_NAMED[ACTION]:
        return False
    draft.stats.pop(f"{COUNTER} {name}", None)
    draft.stats |= {f"{ACTION} {title}": line for title, line in filled.items()}
    said = _MATTERS.findall(_ONLY_A_PROVISO.sub("", text.lower()))
    return is_whole and set(said) <= set(_MATTERS.findall(" ".join(filled.values()).lower()))


def _figures(text: str, actions: Mapping[str, str]) -> dict[str, str]:
    """Return what a text gives a template's braces."""
    searched = ((name, re.search(pattern, text, re.I)) for name, pattern in _FIGURES.items())
    figures = {name: re.sub(",? or |, ", " or ", f[1].lower()) for name, f in searched if f}
    with suppress(Refused):  # A number is out of range.
        damage, save = prose.outcome(text)
        figures |= {"damage": str(damage)} if damage else {}
        figures |= {"save": str(save)} if save else {}
    words = f" {' '.join(map(singular, re.findall(r'[a-z]+', text.lower())))} "
    mentions = sorted(
        (found.start(), name)
        for name in actions
        if not _is_made_of_others(actions[name])
        for found in re.finditer(rf"(?<= ){re.escape(singular(name.lower()))} ", words)
    )
    figures |= {"attack": mentions[0][1]} if mentions else {}
    return figures | ({"follow_up": actions[mentions[-1][1]]} if mentions[1:] else {})


def _is_made_of_others(written: str) -> bool:
    """Check for the like of a legendary “Claw Attack”, which a trait's words never mean."""
    return written == NONE or bool(does.read(written).routines)
