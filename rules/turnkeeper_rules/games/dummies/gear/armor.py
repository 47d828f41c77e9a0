"""Armor: its protection and penalties, and putting it on and taking it off."""

from dataclasses import replace
from enum import IntEnum

from turnkeeper_rules.core.effects import borne
from turnkeeper_rules.core.gear.stacks import split
from turnkeeper_rules.games.dummies.combat.outcomes import Term
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable
from turnkeeper_rules.games.dummies.time.events import ChoreBegun
from turnkeeper_rules.refusal import Refused

from . import hands, load
from .items import ARMOR_KINDS, Chore, DummiesItem, Minutes

MINUTES_A_STEP = 10


class Armor(IntEnum):
    NONE = 0
    LIGHT = 1
    MEDIUM = 2
    HEAVY = 3

    def __str__(self) -> str:
        return ARMOR_KINDS[self - 1] if self else "no armor"

    @property
    def difficulty(self) -> int:
        """The Difficulty that this armor adds to attacks on its wearer."""
        return (0, 1, 2, 2)[self]


_ARMORS = {str(armor): armor for armor in Armor}


def suit(creature: DummiesCreature) -> DummiesItem | None:
    """Return the armor item that a creature is wearing or putting on, or None."""
    for item in creature.items:
        if item.is_armor and (item.equipped or item.chore):
            return item
    return None


def worn(creature: DummiesCreature) -> Armor:
    """Return the category of armor whose penalties apply to a creature.

    While heavy armor is slowly put on or taken off, the category changes one step at a time.
    """
    item = suit(creature)
    if item is None:
        return Armor.NONE
    whole = _ARMORS[item.kind]
    if item.chore is None:
        return whole
    steps = min(whole, item.chore.elapsed // MINUTES_A_STEP)
    return Armor(whole - steps if item.equipped else steps)


def protection(creature: DummiesCreature) -> Armor:
    """Return the category of armor that protects a creature. Broken armor gives no protection."""
    item = suit(creature)
    return worn(creature) if item and not item.broken else Armor.NONE


def hindrance(creature: DummiesCreature, ability: str, *, movement: bool = False) -> list[Term]:
    """Return the terms that a creature's own armor adds to the Difficulty of its check."""
    armor = worn(creature)
    clumsy = ability == "dexterity" and armor >= Armor.MEDIUM
    points = clumsy + (movement and armor >= Armor.LIGHT)
    return [Term(f"own {armor}", points)] if points else []


def speed(creature: DummiesCreature) -> int:
    """Return how many feet a creature moves in one Action. Dragging leaves a third."""
    feet = borne.speed(creature, creature.sheet.speed_ft) // (3 if creature.sheet.dragging else 1)
    return feet // 2 if worn(creature) is Armor.HEAVY else feet


def put_on(
    table: DummiesTable, creature: DummiesCreature, item: DummiesItem, assistants: int | None
) -> None:
    if other := suit(creature):
        state = other.chore.task if other.chore else "wearing"
        raise Refused(
            f"{creature.name} is {state} {other.name}. One suit at a time: see /item stow."
        )
    chore = Chore("putting on", _minutes(table, creature, item, assistants))
    rest, one = split(creature.items, item, 1)
    table.set_items(creature, (*rest, replace(one, chore=chore)))
    table.record(ChoreBegun(table.ref(creature), chore.task, item.name, chore.minutes))


def take_off(
    table: DummiesTable, creature: DummiesCreature, item: DummiesItem, assistants: int | None
) -> None:
    if item.chore:
        raise Refused(f"{creature.name} is already {item.chore.task} {item.name}. Let time pass.")
    chore = Chore("taking off", _minutes(table, creature, item, assistants))
    hands.swap(table, creature, item, replace(item, chore=chore))
    spills = load.of(creature) + item.total_weight > load.limit(creature)
    table.record(ChoreBegun(table.ref(creature), chore.task, item.name, chore.minutes, spills))


def _minutes(
    table: DummiesTable, creature: DummiesCreature, item: DummiesItem, assistants: int | None
) -> Minutes:
    if table.in_combat(creature):
        raise Refused("Armor takes 10 minutes to put on or take off, so not in a fight.")
    if item.kind != "heavy armor":
        return 10
    if not assistants or assistants < 0:
        raise Refused(
            "Heavy armor cannot be put on or taken off alone. "
            "Give “assistants”: it takes 10 minutes with 2, and 30 with 1."
        )
    return 10 if assistants > 1 else 30
