"""The named paragraphs of a stat block: its traits and actions."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.games.d20 import stats
from turnkeeper_rules.games.d20.actions import clauses, does, library
from turnkeeper_rules.games.d20.actions.model import (
    BONUS_ACTION,
    LEGENDARY,
    REACTION,
    Limit,
    Routine,
)
from turnkeeper_rules.games.d20.actions.notation import Line
from turnkeeper_rules.games.d20.sheet import ACTION, COUNTER, NONE, NOTE, named
from turnkeeper_rules.games.d20.terms import MAGICAL
from turnkeeper_rules.refusal import Refused

from . import fields, multiattack, prose
from .draft import Draft

ACTIONS, TRAITS = "actions", "traits"
TWO_HANDS = "(two hands)"
"""Ends the name of a weapon's second action."""

_LEGENDARY = "legendary actions"
_COSTS = {ACTIONS: ACTION, "bonus actions": BONUS_ACTION, _LEGENDARY: LEGENDARY}
"""The sections whose attacks, saves and healing are read."""
_COSTS_MORE = re.compile(r" ?\((?:costs )?([1-9]) actions?\)?", re.I)
_LEGENDARY_COUNT = re.compile(r"\btake ([1-9]) legendary actions?|action uses\W+([1-9])\b", re.I)
_SECTIONS = ("Legendary Actions", "Bonus Actions", "Lair Actions", "Reactions", "Actions", "Traits")
_SECTION = re.compile(
    rf"(?:^|(?<=[.)0-9] ))({'|'.join((*_SECTIONS, *map(str.upper, _SECTIONS)))})"
    r"(?::?\s*$|:? (?=[A-Z]))"
    rf"|(?<=[a-z] )(Actions)(?= Multiattack| [A-Z][\w ]+\. (?:Melee|Ranged))",
    re.M,
)
_FIRST_STAT = re.compile(r"\b(?:armou?r class|ac|hit points|hp|hd)\b:?\s*-?[0-9]", re.I)
"""Before this, a heading is part of the title."""
_WORD = r"[A-Z][\w'’/-]*"
_HEADING = re.compile(
    r"(?:^|(?<=[.!)0-9] )(?<!D20 ))"
    r"(?!(?:Hit|Miss|Failure|Success|Trigger|Response|Melee|Ranged|At Will|D20|Subsequent)\b)"
    rf"({_WORD}(?: (?:{_WORD}|of|the|and|in|on|to|an?|with|from|for|or)){{0,4}}(?<![ ])"
    r"(?:,? \+[1-3])?(?: \([^()]{1,70}\))?)(?:\.\s+(?=[A-Z(+0-9])|:\s+(?=[A-Z][a-z]))",
    re.M,
)
_WRAPPED = re.compile(
    r"(?:\b(?:its|her|his|the|an?|of|uses?|and|or|with|is|in|to|casts?)|,)\s*\n\s*$"
)
_USAGE = re.compile(rf"(?<![0-9])\b{clauses.LIMIT}(?: each\b)?", re.I)
_SPELL_LEVEL = re.compile(r"\(([1-9])(?:st|nd|rd|th)[- ]level", re.I)
_CONCENTRATION = re.compile(r"\(.*\bconcentration", re.I)
_ONE_OF = re.compile(r"The [\w -]+ uses one of the following[\w ]*[.:]")
_IN_SENTENCES = re.compile(r"attack(?: roll)?:|hit:|\b(?:must|makes|throw:|touches)\W", re.I)
"""Tells a book's words from a `does`, whose mistakes must be refused."""
_LOST_COMMA = re.compile(r"(?<=[\w)])  (?=\w)")
_BREAK_FOR_COMMA = re.compile(r"(?<=[\w)*])\n (?=[\w+])")
"""Is trusted only in a list of spells. Elsewhere it may be a line that has wrapped."""
_LAST_SENTENCE = re.compile(r"(?<=[.;,]) ([^.;,]+)\.?$| (\([^()]+\))\.?$")
_SAYS_A_LIMIT = re.compile(
    r"^[^.()]{1,60}(\([^()]+\))[.:] |\b(?:can use (?:this|it)|can be used|usable)\b([^.]+)\.?$",
    re.I,
)
_UNTIL_A_REST = re.compile(
    r"\bcan(?:['’]t|not) (?:use (?:this|it)|do so|be used)[\w ]* again until [\w ]*?"
    r"((?:short or )?(?:short|long) rest)",
    re.I,
)
_MAGIC_WEAPONS = re.compile(r"weapon attacks are magical")


@dataclass(frozen=True)
class Feature:
    section: str
    name: str
    text: str
    limit: Limit | None = None
    routines: tuple[Routine, ...] = ()
    """Another source's reading of a multiattack, for one whose words are not enough."""
    is_choice: bool = False
    """It is one of several that share the limit of the feature before them."""


def split(text: str, section: str | None = None) -> tuple[str, list[Feature]]:
    """Return what comes before the first feature, and the features.

    Without a heading for actions, any feature may be one.
    """
    top, *parts = _SECTION.sub(lambda found: f"\0{(found[1] or found[2]).lower()}\0", text).split(
        "\0"
    )
    first = section or (TRAITS if ACTIONS in parts[::2] else ACTIONS)
    label = None if section else _FIRST_STAT.search(top)
    head, *found = _paragraphs(top, first, label.start() if label else 0)
    features = list(found)
    for name, body in zip(parts[::2], parts[1::2], strict=True):
        opening, *found = _paragraphs(body, name, 0)
        features += [replace(opening, name=name.capitalize())] if opening.text.strip() else []
        features += found
    return head.text, features


def read(draft: Draft, features: Sequence[Feature]) -> None:
    """Make an action of each feature that can be one, and keep the rest as notes."""
    actions: dict[str, Line] = {}
    shared, features = None, [_tidied(part) for feature in features for part in _choices(feature)]
    # A legendary action can name any other, and gives way to one of its own name.
    for feature in sorted(features, key=lambda feature: feature.section == _LEGENDARY):
        if _is_multiattack(feature):
            continue
        if feature.section == _LEGENDARY:
            read_legendary_count(draft, f"{feature.name} {feature.text}")
        found = _as_action(limited := _with_limit_in_text(feature), actions)
        limited = replace(limited, name=_action_name(feature, actions))
        if found and (name := _free_name(limited.name, actions)):
            feature = limited
            is_shared = feature.is_choice or (feature.section == ACTIONS and "Breath" in name)
            counter = shared if is_shared and not feature.limit else None
            limit, slots = _spell_limit(draft, feature, name, features)
            actions[name] = replace(found.action, limit=limit, counter=counter or slots)
            if _CONCENTRATION.search(feature.name):
                actions[name] = replace(actions[name], concentration=True)
            for remark in found.remarks:
                draft.assume(f"In {name}, {remark}")
            if found.two_handed and (other := _free_name(f"{name} {TWO_HANDS}", actions)):
                actions[other] = replace(found.two_handed, limit=feature.limit)
            is_whole = found.is_whole and name == feature.name
            draft.note(name, "" if is_whole else _with_remark(feature, name))
            continue
        if feature.limit and (name := _free_name(feature.name, actions)):
            draft.put(f"{COUNTER} {name}", str(feature.limit))
            if _ONE_OF.fullmatch(feature.text):
                shared = name
                continue
        draft.note(_note_name(feature), feature.text)
    for feature in filter(_is_multiattack, features):
        _read_multiattack(draft, feature, actions)
    # Attack rolls are listed first.
    for name, action in sorted(actions.items(), key=lambda each: each[1].bonus is None):
        draft.put(f"{ACTION} {name}", str(action))


def read_legendary_count(draft: Draft, text: str) -> None:
    if found := _LEGENDARY_COUNT.search(text):
        draft.stats.setdefault(stats.LEGENDARY, int(found[1] or found[2]))


def read_one(draft: Draft, name: str, text: str) -> bool:
    """Read a text as a stat block's action, if it is one."""
    feature = Feature(ACTIONS, name, " ".join(plain_minus(text).replace("*", "").split()))
    feature = replace(feature, text=feature.text.removeprefix(f"{name}. "))
    if found := bool(_IN_SENTENCES.search(text) and _as_action(feature, {})):
        read(draft, [feature])
    return found


def apply_magic_weapons(draft: Draft) -> None:
    if any(map(_MAGIC_WEAPONS.search, named(draft.stats, NOTE).values())):
        for name, text in named(draft.stats, ACTION).items():
            action = does.read(text) if text != NONE else Line()
            if action.bonus and MAGICAL not in action.properties:
                magical = replace(action, properties=(*action.properties, MAGICAL))
                draft.stats[f"{ACTION} {name}"] = str(magical)


def with_limit(feature: Feature) -> Feature:
    """Take a usage such as `Recharge 5-6` out of a feature's name, or the brackets after it."""
    name, text = plain_minus(feature.name), feature.text
    if (aside := re.match(r"\s*(\([^()]*\))\.?", text)) and _USAGE.search(plain_minus(aside[1])):
        name, text = f"{name} {plain_minus(aside[1])}", text[aside.end() :]
    if (usage := _USAGE.search(name)) is None:
        return feature
    name, _, aside_text = (name[: usage.start()] + name[usage.end() :]).partition("(")
    rest = aside_text.strip(" ,;.)")
    name = name.strip(" .") + (f" ({rest})" if rest else "")
    return replace(feature, name=name, text=text, limit=clauses.limit_of(usage))


def _choices(feature: Feature) -> list[Feature]:
    """Split one that lists several under headings of their own, as a dragon's breaths are."""
    if not _ONE_OF.match(feature.text):
        return [feature]
    opening, *choices = _paragraphs(feature.text.replace(":", ".", 1), feature.section, 0)
    return [replace(feature, text=opening.text), *(replace(c, is_choice=True) for c in choices)]


def _tidied(feature: Feature) -> Feature:
    if "," not in (text := feature.text):
        text = _LOST_COMMA.sub(", ", text)
        if "spellcasting" in feature.name.lower():
            text = _BREAK_FOR_COMMA.sub(", ", text)
    return replace(feature, text=" ".join(plain_minus(text).split()))


def _spell_limit(
    draft: Draft, spell: Feature, name: str, features: Sequence[Feature]
) -> tuple[Limit | None, str | None]:
    """Return an action's limit or else, for a spell, what the block's list of spells allows it."""
    if spell.limit or not (level := _SPELL_LEVEL.search(spell.name)):
        return spell.limit, None
    lists = " ".join(other.text for other in features if "spellcasting" in other.name.lower())
    if daily := re.search(
        rf"([1-9])/day(?:(?![0-9]/day|at will).)*?{re.escape(name)}", lists, re.I
    ):
        return Limit(int(daily[1]), "long"), None
    if slots := re.search(rf"{level[1]}\w\w[- ]level \(([1-9]) slots?", lists, re.I):
        draft.put(f"{COUNTER} Slots {level[1]}", slots[1])
    return None, f"Slots {level[1]}" if slots else None


def _with_limit_in_text(feature: Feature) -> Feature:
    """Find a limit that ends an action's text, or is in a heading that was pasted with it."""
    if feature.limit:
        return feature
    last = _LAST_SENTENCE.search(feature.text)
    if last:
        with suppress(Refused):  # The sentence says more, and may be about something else.
            limit = does.read_limit(last[1] or last[2])
            return replace(feature, text=feature.text[: last.start()].rstrip(";,"), limit=limit)
    for said in _SAYS_A_LIMIT.finditer(feature.text):
        if stated := does.limit_in(said[1] or said[2]):
            return replace(feature, limit=stated)
    rest = _UNTIL_A_REST.search(feature.text)
    return replace(feature, limit=does.limit_in(f"1 per {rest[1]}")) if rest else feature


def _paragraphs(text: str, section: str, start: int) -> Iterator[Feature]:
    """Yield the text before the first heading, with no name, and then each feature."""
    name, at = "", 0
    for found in _HEADING.finditer(text, start):
        is_label = not name and fields.LABEL.match(text, found.start())
        if is_label or _WRAPPED.search(text[max(0, found.start() - 20) : found.start()]):
            continue
        yield with_limit(Feature(section, name, text[at : found.start()]))
        name, at = " ".join(found[1].split()), found.end()
    yield with_limit(Feature(section, name, text[at:]))


def _is_multiattack(feature: Feature) -> bool:
    return feature.section != _LEGENDARY and fold(feature.name).startswith("multiattack")


def _as_action(feature: Feature, others: dict[str, Line]) -> prose.Read | None:
    text, cost = feature.text, _COSTS.get(feature.section)
    if found := prose.defence(text):
        return found if feature.limit or found.action.cost == REACTION else None
    if cost is None:
        return None
    more = _COSTS_MORE.search(feature.name) if cost == LEGENDARY else None
    priced = partial(replace, cost=cost, legendary=int(more[1]) if more else 1)
    with suppress(Refused):  # A number is out of range.
        found = prose.action(text)
        if found := found or (prose.another(text, others) if cost != ACTION else None):
            does.read(str(action := priced(found.action)))
            other = found.two_handed and priced(found.two_handed)
            return replace(found, action=action, two_handed=other)
    return None


def _action_name(feature: Feature, taken: dict[str, Line]) -> str:
    """Leave out a cost, and add the section to a name that an action already has."""
    name = _COSTS_MORE.sub("", feature.name) if feature.section == _LEGENDARY else feature.name
    return _note_name(replace(feature, name=name)) if library.same_as(name, taken) else name


def _free_name(typed: str, taken: dict[str, Line]) -> str | None:
    """Return a name for an action, without any brackets or bonus that a name cannot hold."""
    for candidate in (typed, re.sub(r"\(.*|[,:;]", "", typed).replace("+", "plus ")):
        if re.search(r"\(.*\bForm\b", candidate):
            continue
        try:
            name = clauses.name_of(candidate, ACTION)
        except Refused:
            continue
        return None if fold(name) in map(fold, taken) else name
    return None


def _with_remark(feature: Feature, name: str) -> str:
    return feature.text if name == feature.name else f"{feature.name}. {feature.text}"


def _note_name(feature: Feature) -> str:
    kind = feature.section.removesuffix("s").removesuffix(" action")
    is_plain = feature.section in (ACTIONS, TRAITS) or fold(feature.name) == feature.section
    return feature.name if is_plain else f"{feature.name} ({kind})"


def _read_multiattack(draft: Draft, feature: Feature, actions: dict[str, Line]) -> None:
    plain = {
        name: line
        for name, line in actions.items()
        if line.cost == ACTION and not name.endswith(TWO_HANDS)
    }
    found = multiattack.read(feature.text, plain)
    routines = found.routines
    if feature.routines and (found.is_guess or not routines):
        known = [[(n, _attack(name, plain)) for n, name in each] for each in feature.routines]
        usable = (tuple((n, name) for n, name in each if name) for each in known)
        routines = tuple(dict.fromkeys(filter(None, usable))) or routines
    elif found.is_guess:
        draft.assume("A Multiattack that names no weapon uses the first that fits")
    text = str(Line(routines=routines[:4], limit=feature.limit))
    if routines and len(text) <= does.LONGEST and f"{ACTION} Multiattack" not in draft.stats:
        draft.put(f"{ACTION} Multiattack", text)
    draft.note("Multiattack", "" if found.is_whole and routines else feature.text)


def _attack(typed: str, actions: dict[str, Line]) -> str | None:
    name = library.same_as(re.sub(r" \(.*\)", "", typed), actions)
    return name if name and actions[name].bonus else None
