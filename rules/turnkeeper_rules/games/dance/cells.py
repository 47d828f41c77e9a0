"""Read a table's cells for this game, where a weapon may be given by its name or by its die."""

import re

from turnkeeper_rules.core.interface import arms_cells
from turnkeeper_rules.core.interface.cells import CellReader, Reading, is_placeholder
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.stats import AUTO, Stat
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.refusal import Refused

from .gear import die_named
from .sheet import WEAPON_DICE

_DICE = re.compile(rf"\b{DICE}\b(?: ?[-+] ?[0-9]+)?")
_PREFIX_LENGTHS = (0, *range(len("war"), len("quarter") + 1))
"""Shorter ones would make a bow of an elbow."""


class DanceCells(CellReader):
    def read(self, stat: Stat, cell: str) -> Reading:
        if stat.name == "weapon" and not is_placeholder(cell):
            return _weapon(cell)
        if stat.name == "armor" and _is_worn(cell):
            return Reading({}, ("Armor is a number in this game, so a kind of armor was left out",))
        return super().read(stat, cell)


def _is_worn(cell: str) -> bool:
    """Check for a cell like `leather`, which names armor and gives no number for it."""
    return cell[:1].isalpha() and fold(cell) != AUTO and not is_placeholder(cell)


def _weapon(cell: str) -> Reading:
    """Read the first known weapon. One of this game's dice beside it outranks its name."""
    if arms_cells.says_none(cell):
        return Reading({"weapon": "none"})
    names, dice = arms_cells.names_in(cell), _DICE.findall(fold(cell))
    several = (arms_cells.FIRST_WEAPON,) if max(len(names), len(dice)) > 1 else ()
    if dice and len(dice) >= len(names) and (die := dice[0].removeprefix("1")) in WEAPON_DICE:
        return Reading({"weapon": die}, several)
    if usual := next(filter(None, map(_usual_die, names)), None):
        named = "A weapon's name was read as its usual die in this game"
        return Reading({"weapon": usual}, (named, *several))
    if names and all(map(arms_cells.is_natural_attack, names)):
        return Reading({"weapon": "none"}, (arms_cells.NATURAL_ATTACK,))
    choices = listing([*WEAPON_DICE, "none", "an everyday name such as sword"], "or")
    raise Refused(f"weapon takes {choices}, not {quote(cell)}.")


def _usual_die(name: str) -> str | None:
    """Return the die that `/item add` gives a name, or its ending: a broadsword is a sword."""
    noun = name.partition(" of ")[0].split()[-1]
    endings = (noun[start:] for start in _PREFIX_LENGTHS if start < len(noun))
    return next(filter(None, map(die_named, endings)), None)
