"""Reading a Multiattack as a stat block words it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing import number_words
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.games.d20.actions.model import Routine
from turnkeeper_rules.games.d20.actions.notation import Line

_NUMBER = r"one|two|three|four|five|six|seven|eight|nine|ten|[1-9]"
_MAKES = re.compile(r"\b(?:makes?|attacks twice)\b")
_ALSO = re.compile(r"\bcan also make (?:an?|one) (.+) attack")
_OTHERWISE = re.compile(r"(?:or|alternatively)\b")
_CAVEAT = re.compile(r",? (?:and, )?(?:only one|each of|each one|if it can|in any combination)\b.*")
_FILLER = re.compile(
    r"^the (?:[\w'-]+ ){1,3}?(?=makes?|can make)|"
    r"\b(?:it|then|can|makes?|either|attacks?|melee|ranged|"
    r"with|to|its|his|her|their|and|or|alternatively|uses?|using|twice)\b|[\W_]"
)


class Read(NamedTuple):
    routines: tuple[Routine, ...]
    is_whole: bool = False
    """Nothing in the text is left for the GM."""
    is_guess: bool = False
    """The text names no attack, so the first that fits was taken."""


def read(words: str, actions: Mapping[str, Line]) -> Read:
    attacks = {name: each for name, each in actions.items() if each.bonus}
    sentences = re.split(r"(?<=\.) ", fold(words))
    main = next((each for each in sentences if _MAKES.search(each)), None)
    if main is None or not attacks or re.search(r"\bform\b|\dd\d|as many", main):
        return Read(())
    found = _sentence(main, attacks)
    routines, is_whole = found.routines, found.is_whole
    for other in (each for each in sentences if each is not main):
        more = _sentence(other, attacks) if _OTHERWISE.match(other) else Read(())
        also = _ALSO.search(other)
        if more.routines and not more.is_guess:
            routines += more.routines
        elif also and (name := _attack_named(also[1], attacks)):
            routines = tuple((*each, (1, name)) for each in routines)
        is_whole &= more.is_whole
    fitting = (each for each in routines if sum(n for n, _ in each) <= limits.ATTACKS_AT_ONCE)
    return Read(tuple(dict.fromkeys(fitting)), is_whole, found.is_guess)


def _sentence(sentence: str, attacks: Mapping[str, Line]) -> Read:
    """Give each attack the number before it. An `or` with no new number offers another weapon."""
    text = re.sub(r"([\w]+(?: [\w]+)?) twice", r"two \1", _CAVEAT.sub("", sentence))
    total, _, listed = re.sub(r"--|—", ":", text).partition(":")
    stated = re.search(rf"\b({_NUMBER})\b", total) if listed else None
    keys = {singular(name): name for name in attacks}
    names = "|".join(map(re.escape, sorted(keys, key=len, reverse=True)))
    tokens = re.compile(rf"\b(?:(?P<name>{names})|(?P<number>{_NUMBER})|(?P<other>or))\b")
    text = singular(listed or total)
    routines: list[list[tuple[int, str]]] = [[]]
    count, is_other = None, False
    for token in tokens.finditer(text):
        if token["other"]:
            is_other = True
        elif token["number"]:
            count = number_words.value(token["number"])
        elif count is None and is_other and routines[-1]:
            *same, (last, _) = routines[-1]
            routines.append([*same, (last, keys[token["name"]])])
            is_other = False
        elif count is not None:
            routines += [[]] if is_other and routines[-1] else []
            routines[-1].append((count, keys[token["name"]]))
            count, is_other = None, False
    if not routines[0]:
        guessed = _guessed(text, attacks)
        return guessed._replace(is_whole=guessed.is_whole and not _CAVEAT.search(sentence))
    if stated and sum(n for n, _ in routines[0]) != number_words.value(stated[1]):
        return Read(())
    is_whole = not _CAVEAT.search(sentence) and not _FILLER.sub("", tokens.sub(" ", text))
    return Read(tuple(map(tuple, routines)), is_whole)


def _guessed(text: str, attacks: Mapping[str, Line]) -> Read:
    """Read `two melee attacks or two ranged attacks`. It is sure if only one attack fits each."""
    routines, is_sure = [], True
    for number, kind in re.findall(rf"\b({_NUMBER}) (melee |ranged |weapon )?attack", text):
        melee = [name for name, each in attacks.items() if not each.is_ranged(None)]
        ranged = [name for name, each in attacks.items() if each.range]
        fitting = {"melee ": melee, "ranged ": ranged}.get(kind, list(attacks))
        routines += [((number_words.value(number), name),) for name in fitting[:1]]
        is_sure &= len(fitting) == 1
    is_whole = is_sure and bool(
        re.fullmatch(rf"the [\w' -]+ make (?:(?:{_NUMBER}) (?:\w+ )?attack(?: or )?)+\.?", text)
    )
    return Read(tuple(routines), is_whole, not is_sure)


def _attack_named(words: str, attacks: Mapping[str, Line]) -> str | None:
    return next((name for name in attacks if singular(name) == singular(words)), None)
