"""Read a table's weapons, armor and shields, by the everyday names that `/item add` knows."""

import re
from collections.abc import Callable, Mapping

from turnkeeper_rules.core.interface import arms_cells
from turnkeeper_rules.core.interface.cells import Reading
from turnkeeper_rules.core.model.options import NO, YES
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.stats import Stat
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.dummies.gear import natural
from turnkeeper_rules.games.dummies.gear.item_names import MATERIAL_SPELLINGS, kind_named
from turnkeeper_rules.games.dummies.gear.items import AMMO, ARMOR_KINDS, WEAPON_KINDS
from turnkeeper_rules.games.dummies.stats import NONE
from turnkeeper_rules.refusal import Refused

_ARMOR_CLASS = re.compile(r"(?:ac )?[-+]?[0-9]+(?: ?\[[0-9]+\])?(?: ?\((.*)\))?")
_NOT_WORN = re.compile(r"natural(?: armou?r)?|unarmou?red")
_WOODEN = "A shield of no stated material was read as wooden"
_BRACKETED_SHIELD = re.compile(r"\(([^()]*\b(?:shield|buckler))\)", re.I)


def _weapon(stat: Stat, cell: str) -> Reading:
    if fold(cell) in stat.choices:
        return Reading({stat.name: stat.read(cell)})
    if arms_cells.says_none(cell):
        return Reading({stat.name: NONE})
    names, shield = _beside_shield(cell)
    names = [name for name in names if kind_named(name) not in AMMO.values()]
    # A made weapon comes before a bite, since a table lists both for a creature that is armed.
    names.sort(key=arms_cells.is_natural_attack)
    if weapon := next(filter(None, (_weapon_named(stat, name) for name in names)), None):
        assumptions = [arms_cells.FIRST_WEAPON] if len(names) > 1 else []
    elif names and all(map(arms_cells.is_natural_attack, names)):
        weapon, assumptions = NONE, [arms_cells.NATURAL_ATTACK]
    else:
        raise Refused(
            f"weapon takes an everyday name such as sword, or a kind ({', '.join(WEAPON_KINDS)}), "
            f"not {quote(cell)}."
        )
    return Reading({stat.name: weapon, **shield.stats}, (*assumptions, *shield.assumptions))


def _weapon_named(stat: Stat, name: str) -> str | None:
    """Return the weapon's own name if a sheet can hold it, or else its kind."""
    if name in stat.choices:
        return stat.choices[name]
    words = name.split()
    if (kind := kind_named(name)) not in WEAPON_KINDS:
        return words[-1] if words[-1] in natural.WEAPONS else None
    endings = (" ".join(words[start:]) for start in range(len(words)))
    known = (each for each in endings if each in stat.choices and kind_named(each) == kind)
    return stat.choices[next(known, kind)]


def _armor(stat: Stat, cell: str) -> Reading:
    if fold(cell) in stat.choices:
        return Reading({stat.name: stat.read(cell)})
    if arms_cells.says_none(cell):
        return Reading({stat.name: stat.read(NONE)})
    rated = _ARMOR_CLASS.fullmatch(fold(cell))
    names, shield = _beside_shield((rated[1] or "") if rated else cell)
    worn = [name for name in names if not _NOT_WORN.fullmatch(name)]
    assumptions = [*shield.assumptions]
    if rated:
        assumptions.append("A number for armor was taken for another game's, and left out")
    if any(name.startswith("natural") for name in names):
        assumptions.append("Natural armor was left out")
    if len(worn) > 1:
        assumptions.append("Of several kinds of armor, the first was taken")
    if worn and (category := _armor_named(stat, worn[0])):
        return Reading({stat.name: category, **shield.stats}, tuple(assumptions))
    if not worn and (names or rated or shield.stats):
        return Reading(shield.stats, tuple(assumptions))
    raise Refused(
        "armor takes light, medium, heavy, none or an everyday name such as leather, "
        f"not {quote(cell)}."
    )


def _armor_named(stat: Stat, name: str) -> str | None:
    bare = re.sub(r" armou?r$", "", name)
    kinds = map(kind_named, (name, bare, f"{bare} armor"))
    return next((stat.choices[kind] for kind in kinds if kind in ARMOR_KINDS), None)


def _shield(stat: Stat, cell: str) -> Reading:
    if fold(cell) in {*NO, "n"} or arms_cells.says_none(cell):
        return Reading({stat.name: NONE})
    if fold(cell) in {*YES, "y", "x", "✓"} or kind_named(cell) == "shield":
        return _shield_named(fold(cell))
    return Reading({stat.name: stat.read(cell)})


def _beside_shield(cell: str) -> tuple[list[str], Reading]:
    """Return a cell's names apart from any shield, and that shield."""
    names = _names_in(cell)
    shields = [name for name in names if kind_named(name) == "shield"]
    others = [name for name in names if name not in shields]
    return others, _shield_named(shields[0]) if shields else Reading({})


def _shield_named(name: str) -> Reading:
    for word in re.findall(r"\w+", name):
        if word in MATERIAL_SPELLINGS:
            return Reading({"shield": MATERIAL_SPELLINGS[word]})
    return Reading({"shield": "wood"}, (_WOODEN,))


READERS: Mapping[str, Callable[[Stat, str], Reading]] = {
    "weapon": _weapon,
    "armor": _armor,
    "shield": _shield,
}


def _names_in(cell: str) -> list[str]:
    """List a cell's names. What is in brackets is a note, except in `Leather (shield)`."""
    return arms_cells.names_in(_BRACKETED_SHIELD.sub(r", \1,", cell))
