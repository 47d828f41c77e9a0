"""Reading a Multiattack: the actions that it names, and the count that stands nearest to each."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.games.d20.actions.model import Routine
from turnkeeper_rules.games.d20.actions.notation import Line

_NUMBERS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
_COUNTS = {word: n for n, name in enumerate(_NUMBERS, 1) for word in (name, str(n))}
_COUNTS |= {"a": 1, "an": 1, "once": 1, "twice": 2, "thrice": 3}
_VERB = re.compile(r"\b(?:makes?|attacks|(?<!can )uses|can attack|\w+s(?= once| twice))\b")
_OTHERWISE = re.compile(r"or\b|alternatively|.*\bform\b|.*\bcan instead make")
_CAVEAT = re.compile(
    r"\b(?:only one|(?:each|one|neither|none) of which|each one|for each"
    r"|if|unless|while|but|in place of|instead of|and (?:commands|directs|orders)"
    r"|(?:or )?(?:it )?can replace|replacing|and (?:it )?can (?!make))\b.*"
)
_FILLER = set(
    """the it then can make either attack melee ranged weapon with to its his her their and or
    alternatively use using time in any combination of also""".split()  # noqa: SIM905
)


class Read(NamedTuple):
    routines: tuple[Routine, ...]
    is_whole: bool = False
    """Nothing in the text is left for the GM."""
    is_guess: bool = False
    """The text names no attack, so the first that fits was taken."""


def read(words: str, actions: Mapping[str, Line]) -> Read:
    routines: tuple[Routine, ...] = ()
    is_whole, is_guess = "form" not in words.lower(), False
    for sentence in re.split(r"(?<=\.) ", fold(words)):
        verb = None if re.search(r"\dd\d|as many|number of", sentence) else _VERB.search(sentence)
        found = _sentence(sentence[verb.start() :], actions) if verb else Read(())
        is_extra = routines and re.match(r"(?:it|the [\w -]+) (?:can also|also|then) ", sentence)
        if is_extra and found.routines and found.is_whole:
            routines = tuple((*routine, *found.routines[0]) for routine in routines)
        elif found.routines and (not routines or _OTHERWISE.match(sentence)):
            routines, is_guess = routines + found.routines, is_guess or found.is_guess
        else:
            is_whole = False
        subject = sentence[: verb.start()] if verb else ""
        is_whole &= found.is_whole and not re.search(r"\b(?:if|when|while|uses?|casts?)\b", subject)
    sizes = {routine: sum(count for count, _ in routine) for routine in routines}
    fitting = tuple(r for r, size in sizes.items() if 1 < size <= limits.ATTACKS_AT_ONCE)
    return Read(fitting, is_whole and len(fitting) == len(sizes), is_guess)


def _sentence(sentence: str, actions: Mapping[str, Line]) -> Read:
    """An “or” before a count starts another routine. Before a name, it offers another weapon."""
    text = _CAVEAT.sub("", sentence)
    sure = {name: line for name, line in actions.items() if line.bonus or text == sentence}
    parts = _without_heading(text, sure)
    routines: list[list[tuple[int, str]]] = [[]]
    count = total = 0
    is_other, is_whole = False, text == sentence
    is_restated = re.search(r"\bor \w+ (?:\w+ )?attacks", text)
    for at, (kind, word) in enumerate(parts):
        routine, (next_kind, next_word) = routines[-1], (*parts, ("", ""))[at + 1]
        if kind == "count":
            total, count = total or (count if not routine else 0), _COUNTS[word]
        elif kind == "name":
            is_after = next_kind == "times" and not count
            count = _COUNTS[next_word] if is_after else count
            if routine and not count and (is_other or "combination" in text):
                routines.append([*routine[:-1], (routine[-1][0], word)])
            elif routine and is_other:
                is_part = (
                    not is_restated
                    and count < total
                    and len(routine) > 1
                    and routine[-1][0] == count
                )
                routines.append([*(routine[:-1] if is_part else ()), (count, word)])
            else:
                routine.append((count or 1, word))
            count, is_other = 0, False
        elif kind == "times":
            is_used = at > 0 and parts[at - 1][0] == "name" and routine[-1][0] == _COUNTS[word]
            count = 0 if is_used and "with" not in next_word else _COUNTS[word]
        else:
            is_other |= word == "or"
            is_whole &= word in _FILLER
    if not routines[0]:
        return _guessed(text, sentence[len(text) :], actions, is_whole)
    is_short = any(sum(n for n, _ in routine) < total for routine in routines[:1]) or count > 1
    return Read(tuple(map(tuple, routines)), is_whole and not is_short, is_short)


def _without_heading(text: str, actions: Mapping[str, Line]) -> list[tuple[str, str]]:
    """In “three bite attacks: two with…”, what precedes the colon only sums up what follows."""
    heading, _, listed = text.partition(":")
    before, after = list(_parts(heading, actions)), list(_parts(listed, actions))
    kinds = [kind for kind, _ in before]
    is_sum = kinds.count("count") == kinds.count("name") == 1 and "name" in dict(after)
    is_counted = is_sum and kinds.index("count") + 1 == kinds.index("name")
    return [part for part in before if not (is_counted and part[0] == "name")] + after


def _parts(text: str, actions: Mapping[str, Line]) -> Iterator[tuple[str, str]]:
    """Yield each count, action and other word. Some of an action's words are enough to name it."""
    words = [singular(word) for word in re.findall(r"[^\W_]+", text)]
    names = {name: set(map(singular, re.findall(r"[^\W_]+", fold(name)))) for name in actions}
    at = 0
    while at < len(words):
        word, length = words[at], 1
        if word in _COUNTS:
            is_times = word in ("once", "twice", "thrice") or words[at + 1 : at + 2] == ["time"]
            yield "times" if is_times else "count", word
        elif word not in _FILLER and (known := [n for n in names if word in names[n]]):
            runs = {name: _run(words[at:], names[name]) for name in known}
            name = max(known, key=lambda n: (runs[n], bool(actions[n].bonus), -len(names[n])))
            line, length = actions[name], runs[name]
            yield ("name", name) if line.bonus or (line.is_free and line.save) else ("word", name)
        else:
            yield "word", word
        at += length


def _run(words: list[str], name: set[str]) -> int:
    return next((at for at, word in enumerate(words) if word not in name), len(words))


def _guessed(text: str, caveat: str, actions: Mapping[str, Line], is_whole: bool) -> Read:
    """Read `two melee attacks or two ranged attacks`. It is sure if only one attack fits each."""
    barred = {name for kind, name in _parts(caveat, actions) if kind == "name"}
    attacks = [n for n in sorted(actions, key=barred.__contains__) if actions[n].bonus]
    melee = [name for name in attacks if not actions[name].is_ranged(None)]
    ranged = [name for name in attacks if actions[name].range]
    routines: list[Routine] = []
    is_sure = True
    for number, kind in re.findall(rf"\b({'|'.join(_COUNTS)})\b(?: (melee|ranged))?", text):
        kinds = {"melee": [melee], "ranged": [ranged]}.get(kind, [melee, ranged])
        count, is_each_other = _COUNTS[number], "different" in text + caveat
        routines += [
            tuple((1, name) for name in fitting[:count])
            if is_each_other
            else ((count, fitting[0]),)
            for fitting in kinds
            if fitting
        ]
        is_sure &= all(len(fitting) <= 1 for fitting in kinds)
    return Read(tuple(routines), is_whole and is_sure, not is_sure)
