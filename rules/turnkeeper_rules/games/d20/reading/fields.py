"""Reading labelled values, typed as `hp 9, ac 12` or pasted as the top of a stat block."""

import re
from collections.abc import Callable, Iterator
from textwrap import wrap
from typing import NamedTuple

from turnkeeper_rules.core.parsing.names import fold, hint
from turnkeeper_rules.core.parsing.stats import Stat
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.games.d20.characters import classes
from turnkeeper_rules.games.d20.stats import (
    BY_NAME,
    CLASS,
    KNOWN_SKILLS,
    LEGENDARY,
    NOTE_LENGTH,
    OF_CHARACTERS,
    OTHERS,
    OWN,
    PACT_SLOTS,
    TYPED_AS,
)
from turnkeeper_rules.games.d20.terms import ABILITIES, ANY_ABILITY, CREATURE_TYPES, SIZES
from turnkeeper_rules.refusal import Refused

from . import values
from .draft import Draft

SkillNamer = Callable[[str], str]
"""Returns the name of a skill that the game does not know, or asks whether it is a slip."""

_ONLY_COLUMNS = (
    "actions",
    "counters",
    "traits",
    "bonus actions",
    "reactions",
    "legendary actions",
    "spells",
    "features",
    "without",
    "edition",
    *OF_CHARACTERS,
)
_ONLY_NOTES = (
    *("senses", "languages", "cl/xp", "xp", "gear"),
    *("alignment", "al", "na", "no. appearing", "tt", "treasure type", "save as", "special"),
    *("name", "race", "background", "appearing", "no. enc.", "hoard class"),
    *("special attacks", "special defences", "special defenses"),
)
_STATS = {
    fold(spelling): stat
    for stat in (*OWN, *OTHERS, *KNOWN_SKILLS)
    for spelling in (stat.name, TYPED_AS.get(stat.name, stat.name), *stat.short)
    if stat.name not in _ONLY_COLUMNS
}
_NUMBER_NEXT = rf"\s*[:=]?\s*(?=[-+]?[0-9½¼]|{DICE}|none\b|[-–—](?!\w))"
_NAMED_ATTACK = r"[a-z ]+(?:\+[0-9][^,;\n(]{0,20})?\("
_NEXT = {
    "size": rf"\s*[:=]?\s*(?={'|'.join(SIZES)}|none)",
    "type": rf"\s*[:=]?\s*(?={'|'.join(CREATURE_TYPES)}|none)",
    "casts": rf"\s*[:=]?\s*(?=(?:{ANY_ABILITY}|none)\b)",
    **dict.fromkeys(("slots", PACT_SLOTS), _NUMBER_NEXT),
    "save": rf"(?:{_NUMBER_NEXT}| ?:? (?=[a-z] ?[0-9]))",
    "speed": rf"(?:{_NUMBER_NEXT}|:? (?=walk|fly|swim|burrow))",
    "attack": rf"(?:{_NUMBER_NEXT}| ?: ?| (?=\[|[-+][a-z]|dc |{_NAMED_ATTACK}))",
    "move": rf"(?:{_NUMBER_NEXT}|:? (?=(?:fly|swim|burrow):? [0-9]|(?:double )?near\b))",
    **dict.fromkeys(("hd", "thac0", "to hit"), _NUMBER_NEXT),
    "ac": rf"(?:{_NUMBER_NEXT}|(?<=class): )",
    "damage": rf"(?:{_NUMBER_NEXT}| ?: ?)",
    # With a sign after it or a word before it, this is a skill.
    LEGENDARY: r"(?<![a-z] legendary) ?[:=]? ?(?=[0-9]|none\b)",
}


def _pattern(spelling: str, stat: Stat | None) -> str:
    usual = r" ?[:=]? ?" if stat is None or stat.is_text else _NUMBER_NEXT
    after = _NEXT.get(stat.name, usual) if stat else usual
    return "(" + r"[ _]".join(map(re.escape, spelling.split())) + rf")(?![a-z_]){after}"


_SPELLINGS = sorted({**_STATS, **dict.fromkeys(_ONLY_NOTES)}.items(), key=lambda e: -len(e[0]))
LABEL = re.compile(
    r"(?<![\w+'-])(?<!passive )(?<!magical )(?<!skill )(?:"
    + "|".join(_pattern(*each) for each in _SPELLINGS)
    + ")",
    re.I,
)
_SCORE = r"\s+([0-9]{1,2}|[-–—])(?:\s*\([-+]?[0-9]{1,2}\))?"
_SCORE_TABLE = re.compile(r"\b" + r"\s+".join(ABILITIES) + _SCORE * len(ABILITIES), re.I)
_NUMBER_FIRST = re.compile(r"(?:^|(?<=[,;]))\s*([0-9]+) ?(hp|ac)(?=[ ]*(?:[,;]|$))", re.I | re.M)
_LEFT_BLANK = re.compile(
    r"^[a-z _]*[:=][ ]*$(?!\n[-+0-9])|\b(?:stat score )?mod save\b", re.I | re.M
)
_BRACKETS = re.compile(r"\([^()]*\)")
_SIZE = re.compile(rf"(?<!\b[Oo][fr]\s)\b({'|'.join(map(str.title, SIZES))})\b(?= \w)")
"""In `Medium swarm of Tiny beasts`, and in `Medium or Small`, the first is the creature's own."""
_TYPE = re.compile(
    rf"\b(?:{'|'.join(SIZES)}) ((?:{'|'.join(CREATURE_TYPES)})s?|monstrosities)\b", re.I
)
_OTHER_SPEEDS = r"(?:, ?(?:fly|swim|climb|burrow) [0-9]+(?: ?ft\.?)?)+"
_OWN_SKILL = re.compile(
    r"(skill )?([^\W\d][^:=+\d]*?)\s*[:=]?\s*((?(1)[-+]?|[-+])[0-9]+|none)", re.I
)
TYPED_CLASS = re.compile(r"(?:^|[,;]) *class(?:_and_level)?\b", re.M)
_DESCRIBED = re.compile(
    r"(?P<block>(?:.*\n){0,9}?Hit Dice:.*\n(?:[^:\n]{1,25}:.*\n){4,}+)"
    r"(?P<prose>(?:[^\s\d:]+ ){5}(?s:.*))"
)
"""The sentences under an old-school block speak of other creatures' stats, and give none."""
_ONLY_IN_BLOCKS = re.compile(r"armou?r class|hit (?:points|dice)|hd|thac0|challenge|senses|ml")


class _Field(NamedTuple):
    label: str
    """As it was written."""
    stat: Stat | None
    value: str


def is_stat_block(text: str) -> bool:
    """Books write `CR`. In lower case, it was typed or the bot wrote it."""
    labels = map(_label_of, LABEL.finditer(text))
    return any(label == "CR" or _ONLY_IN_BLOCKS.fullmatch(fold(label)) for label in labels)


def read(draft: Draft, text: str, skill_named: SkillNamer, *, pasted: bool) -> None:
    """What is not understood becomes a note if the text was `pasted`, and is otherwise refused."""
    if described := _DESCRIBED.match(text):
        text = described["block"]
        for number, part in enumerate(wrap(described["prose"], NOTE_LENGTH), 1):
            draft.note(f"Description {number}".removesuffix(" 1"), part)
    text = _SCORE_TABLE.sub(
        lambda m: " ".join(map(" ".join, zip(ABILITIES, m.groups(), strict=True))), text
    )
    text = _NUMBER_FIRST.sub(r" \2 \1", _LEFT_BLANK.sub("", text))
    # The “Class” of a pasted block describes it. Only one that was typed changes the rules.
    noted = ("notes", CLASS) if pasted and not TYPED_CLASS.search(text) else ("notes",)
    for label, stat, value in _fields(text):
        if not label and pasted:
            _read_title(draft, value)
        elif label and (stat is None or stat.name in noted or _is_odd(stat, value)):
            draft.note(label, value.strip(" ,;\n"))
        else:
            rest = values.read(draft, stat, value.strip()) if stat else value
            if rest is None and not pasted:
                raise Refused(f"I don't understand {quote(value.strip(' ,;'))} as {label}.")
            _read_rest(draft, _Field(label, stat, value), rest, skill_named, pasted=pasted)


def _fields(text: str) -> Iterator[_Field]:
    """Split a text at its labels. The first field is whatever comes before them, and has none."""
    masked = _BRACKETS.sub(lambda found: "(".ljust(len(found[0]) - 1, ".") + ")", text)
    label, stat, start, at = "", None, 0, 0
    while found := LABEL.search(masked, at):
        at = found.end()
        in_words = label[:1].isupper() and (stat is None or stat.name in ("notes", CLASS))
        if in_words and found[0].islower() and "\n" not in masked[start : found.start()]:
            continue  # As in `Special: immune to sleep`.
        in_attack = stat and stat.name in ("attack", "damage")
        is_bare = fold(found[0]) in ("special", "level")
        if in_attack and is_bare and "\n" not in masked[start : found.start()]:
            continue  # As in `1 sting + special`.
        yield _Field(label, stat, text[start : found.start()])
        label, stat, start = _label_of(found), _STATS.get(fold(_label_of(found))), at
        # This list holds labels of its own.
        while stat is BY_NAME["saving throws"] and (entry := values.SAVES.match(masked, at)):
            at = entry.end()
    yield _Field(label, stat, text[start:])


def _is_odd(stat: Stat, value: str) -> bool:
    """Other games have other challenges, which are kept as notes."""
    return stat.name == "cr" and values.read(Draft(), stat, value.strip()) is None


def _label_of(found: re.Match[str]) -> str:
    return found[found.lastindex or 0]


def _read_title(draft: Draft, title: str) -> None:
    if sizes := _SIZE.findall(title):
        draft.put("size", sizes[-1].lower())
    if types := _TYPE.findall(title):
        draft.stats.setdefault("type", types[-1].lower().replace("ies", "y").removesuffix("s"))
    draft.note("Title", " · ".join(filter(None, map(str.strip, title.splitlines()))).strip(" :,;"))


def _read_rest(
    draft: Draft, field: _Field, rest: str | None, skill_named: SkillNamer, *, pasted: bool
) -> None:
    """Deal with what follows a value: a remark on it, a skill, or something unknown."""
    line, _, below = (field.value if rest is None else rest).partition("\n")
    name = field.stat.name if field.stat else ""
    if pasted:
        unread = line.strip(" ,;.")
        draft.note_detail(name, field.value.partition("\n")[0].strip(" ,;") if unread else "")
        others = below.splitlines()
    else:
        speeds = f"|{_OTHER_SPEEDS}" if name == "speed" else ""
        remark = re.match(rf"\s*(?:\([^()]*\){speeds})", line)
        draft.note_detail(name, remark[0].strip(" ,") if remark else "")
        others = re.split(r"[,;|\n]| / ", f"{line[remark.end() if remark else 0 :]}\n{below}")
    for piece in filter(None, (each.strip(" ,;.") for each in others)):
        if pasted and not piece.startswith("skill "):
            draft.note("Other", piece)
        elif fold(piece) in SIZES:
            draft.put("size", fold(piece))
        elif flies := re.fullmatch(values.FLIES, piece, re.I):
            draft.flies = BY_NAME["speed"].read(flies[1])
        elif found := _OWN_SKILL.fullmatch(piece):
            values.put_skill(draft, found[2] if found[1] else skill_named(found[2]), found[3])
        else:
            raise _unknown(field, piece, draft.edition)


def _unknown(field: _Field, piece: str, edition: str) -> Refused:
    name = re.sub(r"[\s:=]*[-+]?[0-9].*", "", piece)
    if field.stat and field.stat.is_text and name == piece:
        return Refused(f"I don't understand {quote(piece)} as {field.label}.")
    if fold(name) in _STATS:
        return Refused(f"{name} needs a value after it.")
    known = [TYPED_AS.get(stat.name, stat.name) for stat in OWN if stat.name not in _ONLY_COLUMNS]
    known += ("attack", *OF_CHARACTERS, *classes.every(), *classes.origins("species", edition))
    advice = hint(name, known) if name else "Put each name before its number."
    return Refused(f"I don't understand {quote(piece)}. {advice} A skill's bonus needs its sign.")
