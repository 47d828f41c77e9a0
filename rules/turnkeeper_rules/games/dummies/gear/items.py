"""The kinds of item, and what each weighs and is made of."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from annotated_types import Interval, MaxLen

from turnkeeper_rules.core.model.state import Item

from . import treasure

WeaponKind = Literal["small", "standard", "big", "traditional", "advanced", "firearm"]
ArmorKind = Literal["light armor", "medium armor", "heavy armor"]
AmmoKind = Literal["traditional ammo", "advanced ammo", "firearm ammo"]
Kind = Literal[WeaponKind, ArmorKind, "shield", AmmoKind, "coins", "consumable", "body", "gear"]
Material = Literal["wood", "steel", "glass"]
Quality = Literal["cheap", "normal", "masterwork"]
Minutes = Literal[10, 30]

KINDS: tuple[Kind, ...] = get_args(Kind)
WEAPON_KINDS: tuple[WeaponKind, ...] = get_args(WeaponKind)
ARMOR_KINDS: tuple[ArmorKind, ...] = get_args(ArmorKind)
AMMO: dict[str, AmmoKind] = {
    "traditional": "traditional ammo",
    "advanced": "advanced ammo",
    "firearm": "firearm ammo",
}

HUMANOID_WEIGHT = 9
HEAVIEST = MOST_WEAR = LARGEST_BUNDLE = 1000
LONGEST_BURN = 24 * 60

MATERIALS: dict[Material, int] = {"wood": 0, "steel": 2, "glass": -1}
QUALITIES: dict[Quality, int] = {"cheap": -1, "normal": 0, "masterwork": 1}

_WEIGHTS = {"big": 3, "medium armor": 3, "heavy armor": 6, "shield": 2, "body": HUMANOID_WEIGHT}
_HANDS = dict.fromkeys((*WEAPON_KINDS, "shield"), 1) | {"big": 2, "traditional": 2, "advanced": 2}
_USUAL_MATERIALS: dict[str, Material] = {
    **dict.fromkeys((*WEAPON_KINDS, *ARMOR_KINDS), "steel"),
    **dict.fromkeys(("shield", "traditional", "advanced"), "wood"),
}
_NEVER_WORN_OUT = frozenset({*AMMO.values(), "coins", "consumable", "body"})


@dataclass(frozen=True)
class Chore:
    """Work on an item that finishes only as game time passes."""

    task: Literal["reloading", "putting on", "taking off"]
    minutes: Minutes = 10
    elapsed: Annotated[int, Interval(ge=0, le=29)] = 0


@dataclass(frozen=True, kw_only=True)
class DummiesItem(Item):
    kind: Kind = "gear"
    weight: Annotated[int, Interval(ge=0, le=HEAVIEST)] | None = None
    """The weight of one bundle, or None for the kind's usual weight."""
    bundle: Annotated[int, Interval(ge=1, le=LARGEST_BUNDLE)] = 1
    material: Material | None = None
    """None for the kind's usual material."""
    quality: Quality = "normal"
    wear: Annotated[int, Interval(ge=0, le=MOST_WEAR)] = 0
    broken: bool = False
    used: bool = False
    """True if it was used today, and has not been maintained since."""
    maintained: bool = False
    """True if it was maintained this week."""
    loaded: bool = False
    chore: Chore | None = None
    body_of: Annotated[str, MaxLen(100)] | None = None
    """The id of the creature whose body this is, while someone hauls it."""
    burns: Annotated[int, Interval(ge=0, le=LONGEST_BURN)] = 0
    """The minutes of light that it has left, if it is lit."""
    natural: bool = False
    """Part of its creature, like a bite or a hide. It has no weight or Wear, and is not loot."""

    @property
    def is_weapon(self) -> bool:
        return self.kind in WEAPON_KINDS

    @property
    def weapon_kind(self) -> WeaponKind:
        return WEAPON_KINDS[WEAPON_KINDS.index(self.kind)]

    @property
    def is_armor(self) -> bool:
        return self.kind in ARMOR_KINDS

    @property
    def is_ranged(self) -> bool:
        return self.kind in AMMO

    @property
    def needs_loading(self) -> bool:
        return self.kind in ("advanced", "firearm") and not self.loaded

    @property
    def hands(self) -> int:
        """The number of hands needed to use the item, or 0 if it is not a weapon or shield."""
        return _HANDS.get(self.kind, 0)

    @property
    def total_weight(self) -> int:
        """The weight of the whole stack when it is not worn. Part of a bundle rounds up."""
        if self.natural:
            return 0
        each = _WEIGHTS.get(self.kind, 1) if self.weight is None else self.weight
        return each * (self.count if self.bundle == 1 else divide_up(self.count, self.bundle))

    @property
    def made_of(self) -> Material | None:
        return self.material or _USUAL_MATERIALS.get(self.kind)

    @property
    def durability(self) -> int:
        return (MATERIALS[self.made_of] if self.made_of else 0) + QUALITIES[self.quality]

    @property
    def wears_out(self) -> bool:
        if self.kind == "gear" and treasure.is_named(self.name):
            return self.broken  # So that a workshop can mend it.
        return self.kind not in _NEVER_WORN_OUT and not self.natural


def divide_up(number: int, by: int) -> int:
    return -(-number // by)
