"""The items that the rules know, and which of them a name means."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.compendium import entries
from turnkeeper_rules.games.d20.effects.wielding import ARMORS, SHIELD
from turnkeeper_rules.games.d20.options import EDITIONS
from turnkeeper_rules.games.d20.sheet import D20Creature
from turnkeeper_rules.games.d20.terms import MAGICAL

WEAPON, AMMUNITION, CONSUMABLE = "weapon", "ammunition", "consumable"
CHARGES = re.compile(r" ?\(([0-9]{1,3}) charges?\)", re.I)
"""An item's name says how many charges it has left, unless it has them all."""

_BONUS = re.compile(r"\+ ?([1-3])\b")
_TABLEWARE = re.compile(r"plates|silver plates?")
_FILLER = ("of", "the", "armor", "armour")
_MATERIALS = {
    **dict.fromkeys(("silver", "silvered"), "silvered"),
    **dict.fromkeys(("magic", "magical"), MAGICAL),
    "adamantine": "adamantine",
}
_SCROLL = re.compile(r"(?:spell )?scrolls?(?: of |: | \()(?P<a>[^()]+)\)?|(?P<b>.+) scrolls?")
_SCROLL_DCS = (13, 13, 13, 15, 15, 17, 17, 18, 18, 19)


@dataclass(frozen=True, kw_only=True)
class Ware:
    """An entry of `content/gear`, or one with the bonus or the material that a name gives it."""

    name: str
    edition: str = ""
    kind: str = "gear"
    also_called: Sequence[str] = ()
    price: str = ""
    bundle: int = 1
    rarity: str = ""
    note: str = ""
    """Whatever it does that the bot does not."""

    # A weapon
    group: str = ""
    damage: str = ""
    type: str = ""
    versatile: str = ""
    properties: Sequence[str] = ()
    """As `weapon (…)` takes them."""
    materials: Sequence[str] = ()
    reach: int = 5
    range: str = ""
    ammunition: str = ""
    on_hit: str = ""
    mastery: str = ""

    # Armor
    ac: int = 0
    most_dex: int | None = None
    strength: int = 0
    noisy: bool = False
    weightless: bool = False
    """It needs no Strength, and is never noisy."""

    # Magic
    base: str = ""
    """The weapon or armor that it is, unless its name gives another."""
    bonus: int = 0
    attunes: bool = False
    attuned_by: Sequence[str] = ()
    """The classes or species that can, or `spellcaster`. With none, anyone can."""
    stats: Mapping[str, int | str] = field(default_factory=dict)
    """As a feature has them."""
    gives: str = ""
    """An effect that its bearer always has."""
    does: str | Mapping[str, str] = ""
    """Each use spends a charge, if it has any."""
    casts: Mapping[str, int] = field(default_factory=dict)
    """The charges that each spell takes."""
    upcasts: int = 0
    """The highest level that its spell reaches, at one more charge for each."""
    dc: int | None = None
    """Of its spells, if not its bearer's."""
    charges: int = 0
    regains: str = ""
    """The charges that come back at dawn, if not all."""
    holds_spell: bool = False
    """It casts one spell of its bearer's class, and is gone."""

    @property
    def is_worn(self) -> bool:
        return self.kind in (*ARMORS, SHIELD)


Kit = Sequence[tuple[Item, Ware]]
"""The known items that someone has at hand, each with what it is."""


@cache
def every(edition: str) -> Mapping[str, Ware]:
    data = content.load("gear", edition)
    return {
        name: _made_of(name, data[name]["base"], edition)
        if "base" in data[name]
        else Ware(name=name, edition=edition, **data[name])
        for name in sorted(data)
    }


@lru_cache(maxsize=2048)
def identify(name: str, edition: str) -> Ware | None:
    """Return what a name such as `+1 longsword` or `leather armour` means, if anything."""
    text = CHARGES.sub("", fold(name))
    if _TABLEWARE.fullmatch(text):
        return None
    if ware := _by_words(_words(text), edition) or _scroll(text, edition):
        return ware
    bonus, words = _BONUS.search(text), _words(_BONUS.sub(" ", text))
    plain = [word for word in words if word not in _MATERIALS]
    ware = _enchanted(words, edition) or _by_words(plain, edition) or _enchanted(plain, edition)
    if ware is None or not (ware.is_worn or ware.kind in (WEAPON, AMMUNITION)):
        return None
    materials = sorted({_MATERIALS[word] for word in words if word in _MATERIALS})
    plus = int(bonus[1]) if bonus else ware.bonus
    return replace(ware, bonus=plus, materials=materials, price="")


def spelled(name: str) -> Ware | None:
    """Identify a name in whichever edition has it, to compare names and not to apply rules."""
    return next(filter(None, (identify(name, edition) for edition in ("", *EDITIONS))), None)


def carried(items: Iterable[Item], edition: str) -> Kit:
    at_hand = (item for item in items if not item.stored)
    return [(item, ware) for item in at_hand if (ware := identify(item.name, edition))]


def borne_by(creature: D20Creature) -> Kit:
    return carried(creature.items, creature.sheet.edition)


def in_use(kit: Kit) -> Iterable[Ware]:
    """Return those whose magic works: armor when worn, and what needs attuning when it is."""
    wares = (ware for item, ware in kit if item.equipped or not (ware.attunes or ware.is_worn))
    return {ware.name: ware for ware in wares}.values()


def _made_of(name: str, base: str, edition: str) -> Ware:
    plain, own = (content.load("gear", edition)[key] for key in (base, name))
    properties = (*plain.get("properties", ()), *own.get("properties", ()))
    unshared = {"name": name, "edition": edition, "price": "", "also_called": ()}
    return Ware(**{**plain, **unshared, **own, "base": base, "properties": properties})


def _words(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", fold(text)))
    return [singular(word) for word in words if word not in _FILLER]


def _keys(words: Sequence[str]) -> tuple[str, str]:
    """`long sword` differs only in its spaces, and `healing potion` only in its order."""
    return "".join(words), " ".join(sorted(words))


@cache
def _by_key(edition: str) -> Mapping[str, Ware]:
    wares = every(edition).values()
    names = ((name, ware) for ware in wares for name in (*ware.also_called, ware.name))
    return {key: ware for name, ware in names for key in _keys(_words(name))}


def _by_words(words: Sequence[str], edition: str) -> Ware | None:
    return next(filter(None, map(_by_key(edition).get, _keys(words))), None)


def _enchanted(words: Sequence[str], edition: str) -> Ware | None:
    """Read a magic item that names its base, such as `flame tongue greatsword`."""
    for magic, own in _enchantments(edition):
        base = own <= {*words} and _by_words([word for word in words if word not in own], edition)
        if (
            base
            and not base.base
            and (base.kind == magic.kind or {base.kind, magic.kind} <= {*ARMORS})
        ):
            return _made_of(magic.name, base.name, edition)
    return None


@cache
def _enchantments(edition: str) -> list[tuple[Ware, set[str]]]:
    magic = (ware for ware in every(edition).values() if ware.base)
    return [(ware, {*_words(ware.name)} - {"weapon", "sword"}) for ware in magic]


def _scroll(text: str, edition: str) -> Ware | None:
    found = _SCROLL.fullmatch(text)
    if not (spell := found and entries.find("spell", found["a"] or found["b"], edition)):
        return None
    blank = next(ware for ware in every(edition).values() if ware.holds_spell)
    name, dc = f"Scroll of {spell.name}", _SCROLL_DCS[spell.level or 0]
    return replace(blank, name=name, casts={spell.name: 0}, dc=dc, note="")
