"""The stats that a sheet can have, and their bounds."""

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing.stats import Stat, Stats
from turnkeeper_rules.refusal import Refused

from .sheet import ACTION, COUNTER, EDITION, MOST_HP, NONE, NOTE, named
from .terms import ABILITIES, CREATURE_TYPES, SIZES, SKILLS

COLUMNS = {ACTION: "actions", COUNTER: "counters", NOTE: "notes"}
"""The spreadsheet's column for each kind of stat that has a name of its own."""
MOST_NAMED = {ACTION: 40, COUNTER: 30, NOTE: 60}
ALWAYS_KEPT = ("hp", "max_hp", "ac")
"""The stats that cannot be removed from a sheet."""
MOST_SKILLS = 40
NOTE_LENGTH = 3000
ALL_NOTES_LENGTH = 10_000
CLASS, LEGENDARY = "class_and_level", "max_legendary"
TYPED_AS = {CLASS: "class", LEGENDARY: "legendary"}
"""What people call these two. A skill or a spreadsheet's column of that name is something else."""
PACT_SLOTS = "pact slots"
OF_CHARACTERS = (
    *("subclass", "species", "background", "proficient", "expertise", "improved"),
    *("xp", "darkvision"),
)
"""These are typed beside a class. In a pasted stat block, the same words are only notes."""
CLASS_COLUMN = Stat("class column", is_text=True)
"""A column headed Class. It only describes a creature that has its own hp and ac."""
STARTING_GEAR = "starting gear"
"""Typed among a new character's stats, it takes the class's gear. No sheet keeps it."""
DEFAULTS = "defaults"
"""`without` lists this to leave choices open, besides any features and spells to go without."""


def bonus_stat(name: str, *short: str) -> Stat:
    return Stat(name, short, lowest=-20, highest=40)


def _text(name: str, *short: str) -> Stat:
    return Stat(name, short, is_text=True)


_BY_FULL_NAME = {name.lower(): short for short, name in ABILITIES.items()}
SKILL = bonus_stat("skill")
OWN = (
    Stat(
        "hp",
        ("hit points", "current hit points", "current hp", "health"),
        highest=MOST_HP,
        required=True,
        suggested=10,
    ),
    Stat("max_hp", ("hp max", "max hit points", "hit point maximum"), lowest=1, highest=MOST_HP),
    Stat("temp_hp", ("temporary hp", "temporary hit points"), highest=MOST_HP),
    Stat(
        "ac",
        ("armor class", "armour class", "aac", "armor", "armour"),
        lowest=1,
        highest=50,
        required=True,
        suggested=12,
    ),
    bonus_stat("init", "initiative", "initiative bonus"),
    Stat("speed", ("spd",), highest=limits.FEET // 10),
    Stat("size", choices={each: each for each in SIZES}),
    *(Stat(short, (name.lower(),), lowest=1, highest=30) for short, name in ABILITIES.items()),
    *(bonus_stat(f"{short} save", f"{name.lower()} save") for short, name in ABILITIES.items()),
    bonus_stat("prof", "pb", "proficiency", "proficiency bonus"),
    Stat("save", ("sv", "saving throw"), lowest=1, highest=30),
    Stat("morale", ("ml",), lowest=1, highest=12),
    Stat(LEGENDARY, lowest=1, highest=9),
    _text(CLASS),
    _text("species", "race"),
    *map(_text, ("subclass", "background", "proficient", "expertise", "improved")),
    _text("without"),
    _text(EDITION),
    Stat("xp", highest=100_000_000),
    Stat("darkvision", highest=limits.FEET // 10),
    Stat("level", ("lvl", "caster level"), lowest=1, highest=30),
    Stat("casts", ("spellcasting ability",), choices={a: a for a in ABILITIES} | _BY_FULL_NAME),
    Stat("spell dc", ("spell save dc",), lowest=1, highest=40),
    bonus_stat("spell attack", "spell attack bonus"),
    _text("slots", "spell slots"),
    _text(PACT_SLOTS),
    _text("spells"),
    _text("features"),
    Stat("type", ("creature type",), choices={name: name for name in CREATURE_TYPES}),
    _text("cr", "challenge", "challenge rating"),
    _text("resist", "resists", "resistant", "resistance", "resistances", "damage resistances"),
    _text("immune", "immunity", "immunities", "damage immunities"),
    _text("vulnerable", "vulnerability", "vulnerabilities", "damage vulnerabilities"),
    _text("actions"),
    _text("counters"),
    _text("notes", "note"),
)
"""The last three are only columns. On a sheet, each of their lines is a stat of its own."""

OTHERS = (
    _text("hd", "hit dice"),
    _text("move", "mv", "movement"),
    _text("thac0", "thaco"),
    _text("to hit", "attack bonus", "ab", "hit bonus"),
    _text("attack", "attacks", "att", "atk", "no. of attacks", "#at"),
    _text("damage", "dmg"),
    _text("damage type"),
    _text("saving throws", "saves"),
    _text("skills"),
    _text("condition immunities"),
    _text("traits", "special abilities"),
    _text("bonus actions"),
    _text("reactions"),
    _text("legendary actions"),
)
"""What stat blocks and spreadsheets have, and a sheet keeps in another way."""

KNOWN_SKILLS = tuple(map(bonus_stat, SKILLS))
BY_NAME = {each.name: each for each in (*OWN, *OTHERS)}


def require_kept(changes: Stats) -> None:
    for name in ALWAYS_KEPT:
        if changes.get(name) == NONE:
            raise Refused(f"Every sheet has {name}, so it cannot be none. Give a number.")


def is_skill(name: str) -> bool:
    return (
        name not in BY_NAME and name != STARTING_GEAR and name.partition(" ")[0] not in MOST_NAMED
    )


def skills_of(stats: Stats) -> Stats:
    return {name: value for name, value in stats.items() if is_skill(name)}


def named_cells(stats: Stats) -> dict[str, str]:
    """Return a cell for each of `COLUMNS`, with a line for each name."""
    return {
        column: "\n".join(f"{name}: {text}" for name, text in named(stats, kind).items())
        for kind, column in COLUMNS.items()
    }
