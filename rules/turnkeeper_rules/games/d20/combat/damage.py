"""Rolling damage by its types, and dealing what a GM types."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from turnkeeper_rules.core.combat.amounts import Amount, roll_amount
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20 import amounts
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.model import Damage
from turnkeeper_rules.games.d20.amounts import OF_AN_ATTACK, TEMPORARY
from turnkeeper_rules.games.d20.defences import Source
from turnkeeper_rules.games.d20.effects import bearing
from turnkeeper_rules.games.d20.effects.facts import Situation
from turnkeeper_rules.games.d20.effects.vocabulary import CRITICAL_DICE, LOW_DAMAGE
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import DAMAGE_TYPES
from turnkeeper_rules.refusal import Refused

from . import health


class Rolled(NamedTuple):
    part: Damage
    total: int
    faces: Sequence[int]


def formulas(
    table: D20Table, dealer: D20Creature, parts: Sequence[Damage], *, critical: bool = False
) -> list[Damage]:
    """Return what is to be rolled. A part with no type has that of the first."""
    filled_in = (part.formula.filled_in(table, dealer.sheet) for part in parts)
    return [
        Damage(formula.with_dice_doubled() if critical else formula, part.type or parts[0].type)
        for formula, part in zip(filled_in, parts, strict=True)
    ]


def as_wielded(now: Situation, parts: Sequence[Damage]) -> Sequence[Damage]:
    """Have a 1 or a 2 on the weapon's own dice rolled again or raised, for one who may."""
    if not (parts and (ways := bearing.applying(now, *LOW_DAMAGE))):
        return parts
    own, operator = parts[0], LOW_DAMAGE[ways[0].modifier.to]
    dice = tuple(term._replace(operators=term.operators or operator) for term in own.formula.dice)
    return own._replace(formula=replace(own.formula, dice=dice)), *parts[1:]


def critical_dice(now: Situation, parts: Sequence[Damage]) -> list[Damage]:
    """Return the further dice of its weapon that an attacker adds to a critical hit."""
    count = sum(CRITICAL_DICE[m.to] for _, m in bearing.applying(now, *CRITICAL_DICE))
    own = ((term, part.type) for part in parts[:1] for term in part.formula.dice[:1] if count)
    return [Damage(Formula((term._replace(number=count),)), type) for term, type in own]


def roll(table: D20Table, parts: Iterable[Damage]) -> list[Rolled]:
    return [Rolled(part, *part.formula.roll(table.dice)) for part in parts]


def by_type(rolled: Iterable[Rolled]) -> dict[str, Amount]:
    """Return the sum for each type, which is at least 0."""
    groups = defaultdict[str, list[Rolled]](list)
    for one in rolled:
        groups[one.part.type].append(one)
    return {
        type: Amount(
            max(0, sum([total for _, total, _ in group])),
            "".join([part.formula.signed for part, _, _ in group]).removeprefix("+"),
            tuple([face for _, _, faces in group for face in faces]),
        )
        for type, group in groups.items()
    }


def roll_one(table: D20Table, dealer: D20Creature, part: Damage) -> Amount:
    return by_type(roll(table, formulas(table, dealer, [part])))[part.type]


def deal(table: D20Table, target: D20Creature, amount: str) -> None:
    """Apply `/damage`."""
    rolled: dict[str, Amount] = {}
    properties: set[str] = set()
    for dice, unit in amounts.split(amount):
        words = set(unit.split())
        properties |= words & OF_AN_ATTACK
        type, *others = sorted(words - OF_AN_ATTACK) or [""]
        if others or type == TEMPORARY or type in rolled:
            types = listing(DAMAGE_TYPES, "or", most=len(DAMAGE_TYPES))
            raise Refused(f"Give each amount one type, and each type once: {types}.")
        rolled[type] = roll_amount(table.dice, dice)
    blow = health.Blow(rolled, Source(properties, is_attack=bool(properties)))
    health.hurt(table, target, health.braced(table, target, blow))
