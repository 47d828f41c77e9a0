"""Reading a whole text: what the bot writes, what people type, or a stat block that they paste."""

import re
from contextlib import suppress

from turnkeeper_rules.core.parsing.names import fold, pick
from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.actions import clauses, does
from turnkeeper_rules.games.d20.compendium import entries, known
from turnkeeper_rules.games.d20.options import year
from turnkeeper_rules.games.d20.sheet import ACTION, COUNTER, NONE, NOTE
from turnkeeper_rules.games.d20.stats import DEFAULTS, OF_CHARACTERS
from turnkeeper_rules.refusal import Refused

from . import characters, features, fields, markup, old_school, spell_lists, traits
from .draft import Draft

LONGEST = 40_000

_WORDINGS = {"Attack Roll:": "2024", "Weapon Attack:": "2014"}
"""The words by which a block shows its edition."""
_NEXT_NAMED = rf", ?(?:(?:{ACTION}|{COUNTER}) [^:;,\n]{{1,80}}|{NOTE} [^:\n]{{1,80}}):"
_NAMED = re.compile(
    rf"(?:^|[;,])[ \t]*(?:({ACTION}|{COUNTER}) ([^:;,\n]{{1,80}}):"
    rf"((?:\([^():\n]{{0,300}}\)|(?!{_NEXT_NAMED})[^;\n])*)"
    rf"|{NOTE} ([^:\n]{{1,80}}):(.*))",
    re.I | re.M,
)
_LIST = re.compile(r"(?:^|[;,])[ \t]*(spells|features|without(?=:)):? ([^;\n]+)", re.M)
"""These run to the end of the line, since a name such as Resistance looks like a label."""
_NAME = r"[ \t]*(?P<name>[^\W\d][^:;,.+\d\n]{0,50}?(?:\([^():;,+\n]{1,30}\))?)"
_NAME_AND_TEXT = re.compile(rf"^{_NAME}(?::|\.? (?=\+[0-9]|DC [0-9]))(?P<does>.+)$", re.M)
_BETWEEN_SEMICOLONS = re.compile(rf"(?:^|(?<=;)){_NAME}:(?P<does>[^;\n]+)", re.M)
"""A command's option has no line breaks."""
_NAME_AND_ATTACK = re.compile(
    rf"(?<=[,;]) ?(?P<name>[a-z][a-z ]{{0,30}}) (?P<does>\+[0-9]+ {DICE}[^,;\n]*)(?=[,;]|$)",
    re.I,
)


def read(draft: Draft, text: str, skill_named: fields.SkillNamer) -> None:
    text = take_named(draft, text)
    head, found = features.split(markup.with_labels_mended(markup.plain(text)))
    pasted = bool(found) or fields.is_stat_block(head)
    if not pasted or fields.TYPED_CLASS.search(head):
        head = characters.take(draft, head)
    fields.read(draft, plain_minus(head), skill_named, pasted=pasted)
    features.read(draft, found)
    complete(draft, pasted=pasted)
    printed = next((name for words, name in _WORDINGS.items() if words in text), None)
    if pasted and "spells" in draft.stats and printed not in (None, year(draft.edition)):
        draft.assume(f"This block of {printed} was given the spells of {year(draft.edition)}")


def read_section(draft: Draft, text: str, section: str) -> None:
    """Read a spreadsheet's cell of actions or traits."""
    head, found = features.split(markup.plain(take_named(draft, text)), section)
    if not (section == features.ACTIONS and features.read_one(draft, "Attack", head)):
        draft.note(section.capitalize(), head)
    features.read_legendary_count(draft, head)
    features.read(draft, found)


def take_named(draft: Draft, text: str) -> str:
    """Read each `action Bite: …`, counter and note, and any line such as `Bite: +5, 1d8`."""
    if len(text) > LONGEST:
        raise Refused(f"That is {len(text):,} characters. Keep stats to {LONGEST:,}.")

    def named(found: re.Match[str]) -> str:
        kind, name, value = (found[1] or NOTE).lower(), found[2] or found[4], found[3] or found[5]
        whole = f"{found[1]} {name}"
        with suppress(Refused):  # The first word may be part of an action's name.
            if whole.startswith(("Action Surge", "Counter ")) and _is_action(whole, value or ""):
                kind, name = ACTION, whole
        put_named(draft, kind, name, value or "")
        return ""

    def line(found: re.Match[str]) -> str:
        name, text = found["name"].strip(), found["does"].strip()
        with suppress(Refused):
            if _is_action(name, text):
                put_named(draft, ACTION, name, text)
                return ""
        return found[0]

    def listed(found: re.Match[str]) -> str:
        stat, typed = found.groups()
        draft.put(stat, NONE if fold(typed) == NONE else names(stat, typed, draft.edition))
        return ""

    def phrase(found: re.Match[str]) -> str:
        return found[0] if fields.LABEL.search(found[0]) else line(found)

    text = re.sub(r"\r\n?", "\n", text.replace("\0", ""))
    text = _LIST.sub(listed, _NAMED.sub(named, text))
    text = _BETWEEN_SEMICOLONS.sub(line, _NAME_AND_TEXT.sub(line, text))
    return _NAME_AND_ATTACK.sub(phrase, text)


def names(stat: str, typed: str, edition: str = "") -> str:
    """Return a list of `spells`, of `features`, or of either to go `without`, as a sheet has it."""
    if stat != "without":
        return known.written("spell" if stat == "spells" else "feature", typed, edition)
    every = [DEFAULTS, *entries.every("feature", edition), *entries.every("spell", edition)]
    listed = known.listed(typed)[: known.MOST_LISTED]
    return ", ".join(dict.fromkeys(pick(name, every, "feature or spell") for name, _ in listed))


def _is_action(name: str, text: str) -> bool:
    """Tell an action from a stat, from `Lore: +5` and from words, as in `Flaw: gives up`."""
    if fold(name) in OF_CHARACTERS:
        return False
    line = does.read(text)
    if line.harm.effect or line.trigger or line.zone or line.cost != ACTION:
        return True
    if fields.LABEL.match(f"{name}: 1"):
        return False
    if line.routines:
        return fold(name).startswith("multi") and "." not in text
    has_clauses = "," in text and (line.harm.condition or line.harm.push or not line.bonus)
    return bool(line.harm.damage or line.save or line.heals or has_clauses)


def put_named(draft: Draft, kind: str, name: str, text: str) -> None:
    text = text.strip()
    if kind == NOTE:
        draft.put_note(name, text)
    elif fold(text) == NONE:
        draft.put(f"{kind} {clauses.name_of(name, kind)}", NONE)
    elif kind == COUNTER:
        limit = does.read_limit(text)
        # Exports have plain numbers, and an import checks that stats read back as they are.
        draft.put(f"{kind} {clauses.name_of(name, kind)}", text if text.isdigit() else str(limit))
    else:
        draft.put(f"{kind} {clauses.name_of(name, kind)}", str(does.read(text)))


def complete(draft: Draft, *, pasted: bool) -> None:
    """Work out what depends on more than one of the stats that were read."""
    characters.complete(draft)
    old_school.complete(draft, pasted=pasted)
    if pasted:
        features.apply_magic_weapons(draft)
        spell_lists.read(draft)
        traits.read(draft)
    if (more := draft.stats.pop("condition immunities", NONE)) != NONE:
        both = f"{draft.stats.get(defences.IMMUNE, '')};{more}"
        draft.stats[defences.IMMUNE] = defences.write(defences.read(both)[0])
    for name in ("saving throws", "skills"):
        draft.stats.pop(name, None)  # It can only say that there are none.
