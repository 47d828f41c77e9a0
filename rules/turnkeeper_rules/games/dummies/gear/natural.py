"""Beasts, and the arms that are part of a creature: a bite, or anything of a monstrous one's."""

from dataclasses import replace

from turnkeeper_rules.core.gear.beasts import has_animal_name
from turnkeeper_rules.games.dummies.sheet import MAX_LOAD, DummiesCreature, DummiesTable

from .items import AMMO, DummiesItem, WeaponKind

_NAMES = (
    "beak bite claw claws fang fangs gore hoof hooves horn horns pincer pincers slam sting tail "
    "talon talons teeth tentacle tentacles tusk tusks"
)
_SIZES: dict[str, WeaponKind] = {"": "standard", "small ": "small", "big ": "big"}
WEAPONS = {size + name: kind for size, kind in _SIZES.items() for name in _NAMES.split()}
"""The kind of each natural weapon, by name."""
_BEASTS_LOAD = 20


def is_beast(creature: DummiesCreature) -> bool:
    """Check for an animal, which has no hands and does no work. The stat `beast` settles it.

    A player's character may well have claws or be called Wolf, so it needs two signs of being one.
    """
    if creature.sheet.beast is not None:
        return creature.sheet.beast
    if any(item.equipped and item.hands and not item.natural for item in creature.items):
        return False
    named, most = has_animal_name(creature.name), creature.sheet.max_load
    bites = any(item.natural and item.name in WEAPONS for item in creature.items)
    signs = named + bites + (most > MAX_LOAD if named else most >= _BEASTS_LOAD)
    return signs >= (2 if creature.player else 1)


def weapon(name: str) -> DummiesItem:
    return DummiesItem(name=name, kind=WEAPONS[name], natural=True)


def follow_sheet(table: DummiesTable, creature: DummiesCreature) -> None:
    """Make a monstrous creature's weapon, its shots and armor part of it, and no other's."""
    creature = table.current(creature)
    shots = {AMMO.get(item.kind) for item in creature.items if item.equipped}

    def is_natural(item: DummiesItem) -> bool:
        if not creature.sheet.monstrous:
            return item.natural and item.name in WEAPONS
        in_use = item.equipped and (item.is_weapon or item.is_armor)
        return item.natural or in_use or (item.kind in shots and not item.stored)

    table.set_items(creature, (replace(each, natural=is_natural(each)) for each in creature.items))
