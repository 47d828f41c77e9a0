"""Reading what a character is made from, as in `fighter 3, rogue 2, half-orc`."""

import re
from itertools import combinations

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing.names import clean, fold, pick
from turnkeeper_rules.core.parsing.stats import Stat
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.d20.characters import classes
from turnkeeper_rules.games.d20.sheet import NONE
from turnkeeper_rules.games.d20.stats import BY_NAME, CLASS, OF_CHARACTERS, STARTING_GEAR
from turnkeeper_rules.games.d20.terms import ABILITIES, ANY_ABILITY, SKILLS
from turnkeeper_rules.refusal import Refused

from .draft import Draft

_LABELLED = re.compile(
    rf"(class_and_level|class|race|{'|'.join(OF_CHARACTERS)})(?: ?[:=] ?| )(\S.*)", re.I
)
_LEVEL = r"(?:level|lvl?)\.? ?"
_LEVELS = re.compile(
    rf"(?:{_LEVEL}([0-9]{{1,9}}) )?([^\W\d]+)(?: (?:{_LEVEL})?)?([0-9]{{1,9}})?", re.I
)
_LISTS = {"proficient": SKILLS, "expertise": SKILLS, "improved": ABILITIES}
_MOST_LISTED, _MOST_WORDS = 40, 12


def take(draft: Draft, text: str) -> str:
    """Read the phrases that are a character's, and return the rest of the text."""
    found: dict[str, list[str]] = {}
    pieces, stat = re.split(r"((?<![0-9]),|,(?![0-9]{3}\b)|[;\n])", text), ""
    for place in range(0, len(pieces), 2):
        phrase = " ".join(pieces[place].split())
        stat, value = _stat_of(phrase, stat if pieces[place - 1] == "," else "", draft.edition)
        if re.fullmatch(rf"{STARTING_GEAR}(?::? taken)?", phrase, re.I):
            draft.put(STARTING_GEAR, "taken")
            pieces[place] = ""
        elif stat:
            found.setdefault(stat, []).append(value)
            pieces[place] = ""
        elif both := _species_and_class(phrase, draft.edition):
            found.setdefault("species", []).append(both[0])
            found.setdefault(CLASS, []).append(both[1])
            pieces[place] = ""
    for stat, values in found.items():
        if fold(joined := ", ".join(values)) == NONE:
            draft.put(stat, NONE)
        elif read(draft, BY_NAME[stat], joined) is None:
            raise Refused(f"I don't understand {quote(joined)} as {stat}.")
    return "".join(pieces)


def read(draft: Draft, stat: Stat, text: str) -> str | None:
    """Read the whole of a text as one of a character's stats."""
    parts = [part.strip() for part in re.split(r"[,/]", text) if part.strip()]
    if stat.name == CLASS:
        draft.put(CLASS, _class(parts))
    elif stat.name in _LISTS:
        draft.put(stat.name, _list(stat.name, parts))
    elif stat.name == "subclass":
        draft.put(stat.name, clean(" / ".join(parts), stat.name, 4 * limits.LABEL_LENGTH))
    elif stat.is_text:
        origin = classes.origin(stat.name, text, draft.edition)
        label = clean(re.sub("[,;]", " ", text), stat.name, limits.LABEL_LENGTH)
        draft.put(stat.name, origin.name if origin else label)
    elif found := re.fullmatch(r"([0-9][0-9,]{0,11})(?: ?(?:ft\.?|feet|xp))?", text, re.I):
        draft.put(stat.name, stat.read(found[1].replace(",", "")))
    else:
        return None
    return ""


def complete(draft: Draft) -> None:
    """Give a class that was named alone its level. With only hp and ac, it is a label."""
    is_label = {"hp", "ac"} <= draft.stats.keys() and "level" not in draft.stats
    if (name := draft.stats.get(CLASS)) in classes.every() and not is_label:
        level = draft.stats.pop("level", 1)
        draft.stats[CLASS] = _class([f"{name} {1 if level == NONE else level}"])


def _stat_of(phrase: str, before: str, edition: str) -> tuple[str, str]:
    """Return the stat that a phrase gives, if any, and its value. It may go on with a list."""
    if found := _LABELLED.fullmatch(phrase):
        label, value = found[1].lower(), found[2]
        if label in ("race", "background") and not phrase.startswith("background: "):
            stat = "species" if label == "race" else label
            is_known = fold(value) == NONE or classes.origin(stat, value, edition)
            return stat if is_known else "", value
        if label in ("xp", "darkvision") and read(Draft(), BY_NAME[label], value) is None:
            return label if fold(value) == NONE else "", value
        return CLASS if label == "class" else label, value
    if before in _LISTS and re.fullmatch(rf"{ANY_ABILITY}|{'|'.join(SKILLS)}", phrase, re.I):
        return before, phrase
    if _is_class(phrase):
        return CLASS, phrase
    origins = (stat for stat in classes.ORIGINS if phrase and classes.origin(stat, phrase, edition))
    return next(origins, ""), phrase


def _species_and_class(phrase: str, edition: str) -> tuple[str, str] | None:
    """Split a phrase such as `level 3 half orc barbarian`."""
    if len(words := phrase.split()) > _MOST_WORDS:
        return None
    for start, end in combinations(range(len(words) + 1), 2):
        species, rest = " ".join(words[start:end]), " ".join(words[:start] + words[end:])
        if _is_class(rest) and classes.origin("species", species, edition):
            return species, rest
    return None


def _is_class(phrase: str) -> bool:
    return all(_levels(part.strip()) for part in phrase.split("/"))


def _levels(text: str) -> tuple[str, str | None] | None:
    found = _LEVELS.fullmatch(text)
    is_known = found and fold(found[2]) in classes.every()
    return (fold(found[2]), found[1] or found[3]) if found and is_known else None


def _class(parts: list[str]) -> str:
    found = [*filter(None, map(_levels, parts))]
    if len(found) < len(parts) or not parts:
        return clean(" / ".join(parts), "class", limits.LABEL_LENGTH)
    if len(found) == 1 and found[0][1] is None:
        return found[0][0]
    levels = {name: int(level or 1) for name, level in found}
    if len(levels) < len(found):
        raise Refused("A class is given twice. Give each once, with all of its levels.")
    if not all(levels.values()) or sum(levels.values()) > classes.HIGHEST_LEVEL:
        raise Refused(
            f"Each class needs a level, and they add up to {classes.HIGHEST_LEVEL} at most."
        )
    return ", ".join(f"{name} {level}" for name, level in levels.items())


def _list(stat: str, parts: list[str]) -> str:
    if len(parts) > _MOST_LISTED:
        raise Refused(f"{stat} lists {_MOST_LISTED} names at most. Leave some out.")
    if stat == "improved":
        return ", ".join(pick(part[:3], ABILITIES, "ability") for part in parts)
    return ", ".join(dict.fromkeys(pick(part, SKILLS, "skill") for part in parts))
