"""Rolling damage by its types, and the amounts that a GM types."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from turnkeeper_rules.core.combat.amounts import Amount, roll_amount
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.games.d20.actions.model import Action, Damage
from turnkeeper_rules.games.d20.defences import Source
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import DAMAGE_TYPES, PROPERTIES
from turnkeeper_rules.refusal import Refused

from . import health

TEMPORARY = "temp"

_OF_AN_ATTACK = frozenset((*PROPERTIES, "nonmagical"))
"""With any of these words, typed damage is that of an attack."""
_WORDS = "|".join((*DAMAGE_TYPES, *sorted(_OF_AN_ATTACK), "temp(?:orary)?"))
_UNIT = re.compile(rf"((?:[ \[]*(?<![a-z])(?:{_WORDS})\b\]?)+)(?: (?:damage|hp|hit points)\b)?")
_JOINER = re.compile(r"^\s*(?:[,+]|plus\b|and\b)*\s*")


def source_of(table: D20Table, action: Action, *, is_hit: bool) -> Source:
    """Describe an action's damage: that of its hit, or else that of its save."""
    least = int(is_hit and is_old_school(table))
    return Source(action.properties, is_attack=action.bonus is not None, least=least)


def formulas(
    table: D20Table, dealer: D20Creature, parts: Sequence[Damage], *, critical: bool = False
) -> list[Damage]:
    """Return what is to be rolled. A part with no type has that of the first."""
    filled_in = (each.formula.filled_in(table, dealer.sheet) for each in parts)
    return [
        Damage(formula.with_dice_doubled() if critical else formula, part.type or parts[0].type)
        for formula, part in zip(filled_in, parts, strict=True)
    ]


def roll(table: D20Table, parts: Iterable[Damage]) -> dict[str, Amount]:
    """Roll each part in turn, and return the sum for each type, which is at least 0."""
    sums: dict[str, tuple[int, str, list[int]]] = {}
    for formula, type in parts:
        total, faces = formula.roll(table.dice.pool)
        so_far, written, drawn = sums.get(type, (0, "", []))
        sums[type] = so_far + total, f"{written}+{formula}", drawn + faces
    return {
        type: Amount(max(0, total), written.removeprefix("+"), tuple(faces))
        for type, (total, written, faces) in sums.items()
    }


def split_amount(amount: str) -> list[tuple[str, str]]:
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


def deal(table: D20Table, target: D20Creature, amount: str) -> None:
    """Apply `/damage`."""
    rolled: dict[str, Amount] = {}
    properties: set[str] = set()
    for dice, unit in split_amount(amount):
        words = set(unit.split())
        properties |= words & _OF_AN_ATTACK
        type, *others = sorted(words - _OF_AN_ATTACK) or [""]
        if others or type == TEMPORARY or type in rolled:
            types = listing(DAMAGE_TYPES, "or", most=len(DAMAGE_TYPES))
            raise Refused(f"Give each amount one type, and each type once: {types}.")
        rolled[type] = roll_amount(table.dice, dice)
    health.hurt(table, target, rolled, Source(properties, is_attack=bool(properties)))
