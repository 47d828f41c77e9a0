"""The seven kinds of attack: what each does, and how far it reaches."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from turnkeeper_rules.core.model.options import DARK
from turnkeeper_rules.games.dummies.gear.armor import Armor
from turnkeeper_rules.games.dummies.options import SHOOTING
from turnkeeper_rules.games.dummies.sheet import DummiesTable
from turnkeeper_rules.refusal import Refused

from .outcomes import Harm

MELEE_REACH = 5
NOTHING = Harm()
GRAZE = Harm(afflictions=1)

_A1, _A3, _I1, _I2 = Harm(afflictions=1), Harm(afflictions=3), Harm(injuries=1), Harm(injuries=2)


@dataclass(frozen=True)
class Weapon:
    success: tuple[Harm, Harm, Harm, Harm]
    """Against no, light, medium and heavy armor."""
    grazes: Fraction = Fraction(0)
    """The chance that a failure still deals an Affliction."""
    difficulty: int = 0
    range_penalty: Fraction | None = None
    """The Difficulty added for each `band` of distance. None for a melee weapon."""
    bands: int | None = None
    """The maximum range in bands, if there is one."""


# Against heavy armor, each melee weapon deals the usual harm of the one listed above it.
WEAPONS = {
    "unarmed": Weapon((_A1, _A1, _A1, NOTHING)),
    "small": Weapon((_A3, _A3, _A3, _A1), grazes=Fraction(1, 2)),
    "standard": Weapon((_I1, _I1, _I1, _A3), grazes=Fraction(1)),
    "big": Weapon((_I2, _I2, _I2, _I1), grazes=Fraction(1, 2), difficulty=2),
    "traditional": Weapon((_I1, _I1, _A3, _A3), range_penalty=Fraction(1), bands=3),
    "advanced": Weapon((_I2, _I2, _I2, _I1), range_penalty=Fraction(1, 2), bands=6),
    "firearm": Weapon((_I2, _I2, _I2, _I2), range_penalty=Fraction(2)),
}


def shooting(table: DummiesTable) -> str:
    return "poor" if table.option(DARK) else table.option(SHOOTING)


def band(table: DummiesTable) -> int:
    """Return the length in feet of a range band, the unit of range penalties and limits."""
    return 60 if shooting(table) == "optimal" else 30


def reach(table: DummiesTable, kind: str) -> int | None:
    """Return the feet that a kind of attack reaches, or None if there is no limit."""
    weapon = WEAPONS[kind]
    if weapon.range_penalty is None:
        return MELEE_REACH
    return weapon.bands and weapon.bands * band(table)


def range_penalty(table: DummiesTable, kind: str, feet: int | None) -> int:
    """Return the Difficulty that distance adds, rounded up once. Refuse a target out of range."""
    weapon = WEAPONS[kind]
    if feet is not None and feet < 0:
        raise Refused("A distance is 0 feet or more.")
    if weapon.range_penalty is None:
        if feet is not None and feet > MELEE_REACH:
            raise Refused(f"Melee reaches {MELEE_REACH} ft, not {feet:,}. Use /move, or shoot.")
        return 0
    if feet is None:
        raise Refused("A shot needs a “distance”, in feet. Give one, such as 30.")
    if (most := reach(table, kind)) and feet > most:
        raise Refused(
            f"That weapon reaches {most} ft when shooting is "
            f"{shooting(table)}, not {feet:,}. Get closer with /move."
        )
    return ceil(weapon.range_penalty * feet / band(table))


def graze_chance(kind: str, armor: Armor) -> Fraction:
    """Return the chance that a failure still deals an Affliction. It is 0 against heavy armor."""
    return Fraction(0) if armor is Armor.HEAVY else WEAPONS[kind].grazes
