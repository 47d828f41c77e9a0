"""Infer an item's kind and other properties from the name that a user gives it."""

import re
from collections.abc import Iterable
from dataclasses import replace

from turnkeeper_rules.core.gear import compounds, counts, money
from turnkeeper_rules.core.gear.item_lists import ItemRequest, Traits
from turnkeeper_rules.core.gear.item_requests import head, unclear
from turnkeeper_rules.core.gear.lookalikes import is_lookalike
from turnkeeper_rules.core.parsing.names import fold, pick
from turnkeeper_rules.core.parsing.plurals import is_plural, one_of, singular
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.games.dummies.options import BROKEN, MATERIAL, QUALITY, WEAR, WEIGHT
from turnkeeper_rules.refusal import Refused, Unclear

from .items import (
    AMMO,
    ARMOR_KINDS,
    HEAVIEST,
    KINDS,
    LARGEST_BUNDLE,
    MATERIALS,
    MOST_WEAR,
    QUALITIES,
    WEAPON_KINDS,
    DummiesItem,
    Kind,
    Material,
)

_NAMES: dict[Kind, str] = {
    "small": "dagger, dirk, knife, knuckles, shiv, sap, blackjack, stiletto, sickle",
    "standard": "sword, shortsword, longsword, broadsword, rapier, sabre, saber, scimitar, "
    "cutlass, axe, battleaxe, handaxe, hatchet, hammer, warhammer, mace, morningstar, flail, "
    "club, cudgel, spear, javelin, trident, staff, quarterstaff",
    "big": "greatsword, great sword, greataxe, great axe, greatclub, zweihander, claymore, maul, "
    "halberd, glaive, pike, lance, polearm, poleaxe, two handed sword, two handed axe",
    "traditional": "bow, shortbow, longbow, sling",
    "advanced": "crossbow, arbalest",
    "firearm": "gun, pistol, musket, rifle, arquebus, blunderbuss, flintlock",
    "light armor": "leather, leather armor, studded leather, padded armor, hide armor, "
    "studded armor, quilted armor, gambeson, jerkin",
    "medium armor": "mail, chainmail, chain armor, chain shirt, scale armor, hauberk, "
    "brigandine, breastplate, chain mail, scale mail, ring mail, mail shirt, cuirass, lamellar",
    "heavy armor": "plate, platemail, plate mail, plate armor, full plate, "
    "splint armor, banded armor",
    "shield": "buckler",
    "traditional ammo": "arrow, sling stone, sling bullet, pebble",
    "advanced ammo": "bolt, quarrel",
    "firearm ammo": "shot, bullet, cartridge, musket ball, pistol ball",
    "consumable": "ration, food, bread, water, wine, torch, candle, oil, potion, antidote, "
    "provision, drink, bandage, scroll, herb, chalk",
    "body": "corpse",
}
KIND_SPELLINGS: dict[str, Kind] = {
    **{kind: kind for kind in KINDS},
    **{f"{kind} weapon": kind for kind in WEAPON_KINDS},
    "medium weapon": "standard",
    "heavy weapon": "big",
}


def _key(name: str) -> str:
    """Return one key for `morning star` and `morningstars`, or `2h axe` and `two handed axe`."""
    return singular(re.sub(r"^2 ?h(?:anded)? ", "two handed ", name).replace(" ", ""))


_KIND_BY_NAME: dict[str, Kind] = {
    **{_key(name): kind for kind, names in _NAMES.items() for name in names.split(", ")},
    **{_key(name): kind for name, kind in KIND_SPELLINGS.items()},
}
_WEIGHTS = {singular(name): 3 for name in ("tent", "ladder")}
_BUNDLES = {singular(name): 10 for name in ("spike", "piton", "nail", "candle", "chalk")}
SUPPLIES = (*AMMO.values(), "coins", "consumable")
_VAGUE = {
    "medium": ("medium weapon", "medium armor"),
    "heavy": ("heavy weapon", "heavy armor"),
    "armor": ARMOR_KINDS,
    "ammo": ("arrows", "bolts", "shot"),
}
MATERIAL_SPELLINGS: dict[str, Material] = {
    "wood": "wood",
    "steel": "steel",
    "glass": "glass",
    "wooden": "wood",
    "iron": "steel",
}

OIL = re.compile(
    r"(?:(?:flask|pint|vial|bottle|jar)s? of )?(?:lamp |lantern )?oils?(?: flasks?)?(?: \(.*\))?"
)
"""A folded name for what a lantern burns."""

_MADE_OF = re.compile(
    r"^(?:(?:coat|shirt) of (?=.*mail$)|(?:loaf|loaves|(?:bottle|flask|vial|skin|jug|stick)s?) of )"
)
_WEIGHING = re.compile(r"(.+?)\s+(?:weighing|weight)\s+([0-9]{1,9})", re.I)
_COUNT_LAST = re.compile(r"(.+) ([0-9]{1,9})")
_SLING = re.compile(r"\bslings?\b")
_SLUNG = re.compile(r"(?:stone|bullet)s?")
_BUNDLE = re.compile(r"bundles?(?: of)? ([0-9]{1,9})")


def make(request: ItemRequest, traits: Traits) -> DummiesItem:
    """Make an item, reading properties from its name: `cheap steel shield`, `chest weighing 8`."""
    name, weight = request.name, None
    if weighed := _WEIGHING.fullmatch(name):
        name, weight = weighed[1], _within(int(weighed[2]), 0, HEAVIEST, "A weight")
    if traits.kind is None:
        _refuse_vague_name(name, request.typed or name)
    words, noun = _spelled(name).split(), _noun(name)
    item = DummiesItem(
        name=name,
        kind=_kind_of_item(name),
        count=request.count or 1,
        weight=_WEIGHTS.get(noun) if weight is None else weight,
        bundle=_BUNDLES.get(noun, 1)
        if weight is None and WEIGHT.read(traits.extras) is None
        else 1,
        material=next((MATERIAL_SPELLINGS[w] for w in words if w in MATERIAL_SPELLINGS), None),
        quality=next((quality for quality in QUALITIES if quality in words), "normal"),
    )
    item = alter(item if item.wears_out else replace(item, material=None), traits)
    return replace(item, name=one_of(name)) if item.hands and item.count > 1 else item


def alter(item: DummiesItem, traits: Traits) -> DummiesItem:
    if traits.kind is not None:
        item = _with_kind(item, traits.kind)
    if (weight := WEIGHT.read(traits.extras)) is not None:
        item = replace(item, weight=_within(weight, 0, HEAVIEST, "A weight"))
    if (material := MATERIAL.read(traits.extras)) is not None:
        known = MATERIAL_SPELLINGS.get(fold(material))
        item = replace(item, material=known or pick(material, MATERIALS, "material"))
    if (quality := QUALITY.read(traits.extras)) is not None:
        item = replace(item, quality=pick(quality, QUALITIES, "quality"))
    if (wear := WEAR.read(traits.extras)) is not None:
        item = replace(item, wear=_within(wear, 0, MOST_WEAR, "Wear"))
    if (is_broken := BROKEN.read(traits.extras)) is not None:
        item = broken(item) if is_broken else replace(item, broken=False)
    return item


def broken(item: DummiesItem) -> DummiesItem:
    """Return a broken copy of an item. A held item is put away, but armor stays on."""
    return replace(item, broken=True, burns=0, equipped=item.equipped and item.is_armor)


def kind_named(name: str) -> Kind:
    """Return the kind that the longest known ending of a name implies."""
    if OIL.fullmatch(fold(name)):
        return "consumable"
    if money.is_money(name):
        return "coins"
    words = _head(_MADE_OF.sub("", fold(name)))
    for start in range(len(words)):
        ending = " ".join(words[start:])
        # Only alone is `standard` a kind: a `battle standard` is a flag.
        if (kind := _KIND_BY_NAME.get(_key(ending))) and not (start and _is_adjective(ending)):
            return kind
    if words[-1:] == ["armor"] and (kind := kind_named(" ".join(words[:-1]))) in ARMOR_KINDS:
        return kind
    return "gear"


def _is_adjective(word: str) -> bool:
    return singular(word) in WEAPON_KINDS and singular(word) != "firearm"


def _kind_of_item(name: str) -> Kind:
    """As `kind_named`, for a name that could be anything's, and not just a weapon's or armor's."""
    kind = kind_named(name)
    is_arms = kind not in ("coins", "consumable")
    return "gear" if is_arms and is_lookalike(name, QUALITIES) else kind


def names_for(kinds: Iterable[Kind]) -> dict[str, Kind]:
    """Return the everyday names of these kinds, each mapped to its kind."""
    return {name: kind for kind in kinds for name in _NAMES[kind].split(", ")}


def split(request: ItemRequest) -> list[ItemRequest]:
    """Split a request that names several items, such as `sword and shield`.

    `flint and steel` and `axe of fire and ice` are each one item.
    """
    if not _SLING.search(fold(request.name)):
        return [_counted(each) for each in compounds.separate(request, _is_known)]
    parts = compounds.separate(request, lambda name: _is_known(name) or _is_slung(name))
    return [_counted(_for_sling(each)) for each in parts]


def _is_slung(name: str) -> bool:
    return bool(_SLUNG.fullmatch(fold(name)))


def _for_sling(request: ItemRequest) -> ItemRequest:
    """Name a sling's ammunition as such: alone, stones are gear and bullets are a firearm's."""
    if not _is_slung(request.name):
        return request
    name = f"sling {request.name}"
    note = f"{quote(request.name)} is taken as {quote(name)}."
    return replace(request, name=name, notes=(*request.notes, note))


def _is_known(name: str) -> bool:
    return _kind_of_item(name) != "gear" or _noun(name) in _VAGUE


def _counted(request: ItemRequest) -> ItemRequest:
    """Read the count in `gold 30`, and note that `arrows` with no count is one arrow."""
    if request.count is not None:
        return request
    if (found := _COUNT_LAST.fullmatch(request.name)) and _KIND_BY_NAME.get(
        _key(found[1])
    ) in SUPPLIES:
        return replace(request, name=found[1], count=counts.checked(found[2]))
    if _kind_of_item(request.name) in SUPPLIES and is_plural(head(request.name)):
        note = f"{quote(request.name)} had no number, so it counts as 1."
        if re.search(rf"\b{counts.NUMBER}", request.name, re.I):
            note = f"{quote(request.name)} counts as 1. For more, start with a plain number."
        return replace(request, notes=(*request.notes, note))
    return request


def _with_kind(item: DummiesItem, given: str) -> DummiesItem:
    typed = _spelled(given)
    if bundle := _BUNDLE.fullmatch(typed):
        return replace(item, bundle=_within(int(bundle[1]), 1, LARGEST_BUNDLE, "A bundle's size"))
    if item.kind.endswith(f" {typed}"):  # The name has said which armor or ammo.
        return item
    if typed in _VAGUE:
        kinds = _VAGUE[typed]
        raise Unclear(
            f"{quote(given)} could be {listing(kinds, 'or')}. Which is meant?", kinds, given
        )
    named = "coins" if money.is_money(typed) else _KIND_BY_NAME.get(_key(typed))
    kind = named or pick(typed, KINDS, "kind of item")
    if kind == item.kind:
        return item
    return replace(item, kind=kind, equipped=False, loaded=False, chore=None, body_of=None)


def _refuse_vague_name(name: str, typed: str) -> None:
    """Ask which kind is meant by a name such as `heavy`, `20 ammo` or `rusty armor`."""
    word = "".join(_head(name)[-1:])
    is_vague = word in ("armor", "ammo") or _spelled(name) in _VAGUE
    if not is_vague or kind_named(name) != "gear":
        return
    spellings = re.compile(rf"\b(?:{word}|armour|ammunition)\b", re.I)
    readings = [spellings.sub(each, typed, count=1) for each in _VAGUE[word]]
    raise unclear(typed, readings, "Say which, or give its “kind”.")


def _spelled(name: str) -> str:
    return fold(name).replace("armour", "armor").replace("ammunition", "ammo").replace("-", " ")


def _head(name: str) -> list[str]:
    return _spelled(head(name)).split()


def _noun(name: str) -> str:
    return singular("".join(_head(name)[-1:]))


def _within(number: int, lowest: int, highest: int, what: str) -> int:
    if not lowest <= number <= highest:
        raise Refused(f"{what} is a whole number from {lowest} to {highest:,}.")
    return number
