"""Weapons and armor that are part of a creature: a bite, or anything of a monstrous one's."""

from dataclasses import replace

from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable

from .items import AMMO, DummiesItem, WeaponKind

_NAMES = (
    "beak bite claw claws fang fangs gore hoof hooves horn horns pincer pincers slam sting tail "
    "talon talons teeth tentacle tentacles tusk tusks"
)
_SIZES: dict[str, WeaponKind] = {"": "standard", "small ": "small", "big ": "big"}
WEAPONS = {size + name: kind for size, kind in _SIZES.items() for name in _NAMES.split()}
"""The kind of each natural weapon, by name."""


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
