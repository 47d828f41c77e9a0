"""The words that these games share."""

from turnkeeper_rules.core.model import maps

ABILITIES = {
    "str": "Strength",
    "dex": "Dexterity",
    "con": "Constitution",
    "int": "Intelligence",
    "wis": "Wisdom",
    "cha": "Charisma",
}
ANY_ABILITY = "|".join((*map(str.lower, ABILITIES.values()), *ABILITIES))
"""A pattern. The first three letters of what it matches are a key of `ABILITIES`."""

SKILLS = {
    "acrobatics": "dex",
    "animal handling": "wis",
    "arcana": "int",
    "athletics": "str",
    "deception": "cha",
    "history": "int",
    "insight": "wis",
    "intimidation": "cha",
    "investigation": "int",
    "medicine": "wis",
    "nature": "int",
    "perception": "wis",
    "performance": "cha",
    "persuasion": "cha",
    "religion": "int",
    "sleight of hand": "dex",
    "stealth": "dex",
    "survival": "wis",
}

WEAPON_DAMAGE = ("bludgeoning", "piercing", "slashing")
DAMAGE_TYPES = (
    *WEAPON_DAMAGE,
    *("acid", "cold", "fire", "force", "lightning"),
    *("necrotic", "poison", "psychic", "radiant", "thunder"),
)
MAGICAL = "magical"
PROPERTIES = (MAGICAL, "silvered", "adamantine")
"""What a weapon can be, to get past a defence against nonmagical ones."""

CREATURE_TYPES = (
    *("aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend"),
    *("giant", "humanoid", "monstrosity", "ooze", "plant", "undead"),
)
"""A sheet without one is a humanoid's."""

MISSILES = ("darts", "rays", "beams", "bolts")

CONDITIONS = (
    *("blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated"),
    *("invisible", "paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned"),
    "unconscious",
)
HOLDS = ("grappled", "restrained")
"""The conditions that one can escape from."""
EXHAUSTION = ("exhaustion", *(f"exhaustion {level}" for level in range(2, 7)))
PRONE, CONCENTRATING, DODGING = "prone", "concentrating", "dodging"
STABLE, SURPRISED, PETRIFIED = "stable", "surprised", "petrified"

SIZES = {"tiny": 1, "small": 1, **maps.SIZES}
"""In squares across."""
