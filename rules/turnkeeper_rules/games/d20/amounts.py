"""The amounts of damage and healing that people type, such as `2d6 fire + 3 cold`."""

import re
from collections import defaultdict

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from .terms import DAMAGE_TYPES, PROPERTIES

TEMPORARY = "temp"
OF_AN_ATTACK = frozenset((*PROPERTIES, "nonmagical"))
"""With any of these words, typed damage is that of an attack."""

_WORDS = "|".join((*DAMAGE_TYPES, *sorted(OF_AN_ATTACK), "temp(?:orary)?"))
_UNIT = re.compile(rf"((?:[ \[]*(?<![a-z])(?:{_WORDS})\b\]?)+)(?: (?:damage|hp|hit points)\b)?")
_JOINER = re.compile(r"^\s*(?:[,+]|plus\b|and\b)*\s*")


def split(amount: str) -> list[tuple[str, str]]:
    """Split `2d6 fire + 3 cold` into the dice of each type, with any other words for them."""
    *pieces, rest = _UNIT.split(fold(amount))
    if not pieces:
        return [(amount, "")]
    by_unit = defaultdict[str, list[str]](list)
    for dice, words in zip(pieces[::2], pieces[1::2], strict=True):
        unit = " ".join(re.findall("[a-z]+", words.replace("temporary", TEMPORARY)))
        by_unit[unit].append(_JOINER.sub("", dice))
    if _JOINER.sub("", rest):
        by_unit[""].append(_JOINER.sub("", rest))
    if not all(each for dice in by_unit.values() for each in dice):
        raise Refused(f"Put the amount before its type, as in 2d6 fire, not {quote(amount)}.")
    return [("+".join(dice), unit) for unit, dice in by_unit.items()]
