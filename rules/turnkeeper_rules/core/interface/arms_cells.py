"""Split a table's cell that lists what a creature fights with, as stat blocks print it."""

import re

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.dice.patterns import DICE

FIRST_WEAPON = "Of several attacks, the first known weapon was taken"
NATURAL_ATTACK = "A bite, claws or the like was read as no weapon"

_NOTES = re.compile(rf"\([^()]*\)|\[[^\[\]]*\]|[-+]? ?\b(?:x?[0-9]+x?|{DICE})\b|[*†×]|\bx\b")
_SEPARATOR = re.compile(r"[,;/&+]|\b(?:and|or|with)\b")
_ABSENT = re.compile(r"\b(?:no|without)\b[^,;/&+()]*?(?=$|[,;/&+()]|\b(?:and|but|with)\b)")
_GRIP_LAST = re.compile(r"(\w+)(?:, ?| ?\()(two[- ]handed)(?:\)|(?=$| ?[,;(]))")
_NATURAL = re.compile(
    r"\b(?:(?:beak|bite|claw|fang|fist|gore|hoof|horn|pincer|slam|sting|tail|talon|tentacle|tusk"
    r"|natural(?: weapon)?)s?|hooves|teeth|touch|unarmed(?: strike)?)$"
)


def names_in(cell: str) -> list[str]:
    """Return the folded names without counts, bonuses or dice: `2 x claw (1d4), +1 axe`."""
    text = _GRIP_LAST.sub(r"\2 \1", _ABSENT.sub(",", fold(cell)))
    parts = _SEPARATOR.split(_NOTES.sub(" ", text))
    return [name for part in parts if (name := " ".join(part.split()).strip(".: "))]


def says_none(cell: str) -> bool:
    """Check for a cell that names only what a creature lacks: `no weapon`, or JSON's `false`."""
    return fold(cell) == "false" or (bool(_ABSENT.match(fold(cell))) and not names_in(cell))


def is_natural_attack(name: str) -> bool:
    return _NATURAL.search(name) is not None
