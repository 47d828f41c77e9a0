"""Everyday things that share a word with arms: a `silver plate`, a `bolt of cloth`, a `toy bow`."""

import re
from collections.abc import Iterable

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.plurals import singular

from .item_requests import head

_OF_ANY_ARMS = (
    "battered black blessed broken cursed dented dwarven dwarvish elven elvish enchanted "
    "heavy light magic magical mithral mithril adamantine old rusted rusty spare steel"
)
# These words more often mean something else, so each is arms only alone or after one of its own.
_ONLY_AFTER = {
    "plate": "breast field full gothic half iron",
    "bolt": "barbed crossbow fire flaming iron poison poisoned silver silvered",
    "leather": "boiled hardened studded",
    "shot": "iron lead musket pistol silver",
    "cartridge": "musket paper pistol rifle",
    "pebble": "sling smooth",
    "sap": "lead leather weighted",
    "stick": "big fighting pointed pointy sharp sharpened stout walking wooden",
}
_NEVER_AFTER = {
    "bow": "cello fiddle hair ribbon satin silk velvet violin",
    "club": "golf juggling",
    "hammer": "jeweler's jeweller's piano tuning",
    "knife": "butter palette paper putty",
    "mace": "dried ground",
    "mail": "royal stolen unopened",
    "pike": "dried fresh salted smoked",
    "sling": "arm baby",
    "staff": "flag",
}
_IMITATION = re.compile(r"\b(?:toy|model|miniature|chocolate|origami)\b")
# `plate of etherealness` and `bolt of slaying` name a power, and `plate of stew` does not.
_POWER = re.compile(r"the .+|.*(?:ing|ness|ance|ence|ity|ion)\b.*")


def is_lookalike(name: str, qualities: Iterable[str] = ()) -> bool:
    """Check whether a name only ends like that of arms. `qualities` are a game's words for them."""
    *before, last = re.split("[ -]", head(name))
    noun, previous = singular(last), before[-1] if before else ""
    if _IMITATION.search(" ".join(before)) or previous in _NEVER_AFTER.get(noun, "").split():
        return True
    if noun not in _ONLY_AFTER:
        return False
    if aside := re.search(r"\((gold|silver|pewter|china|silk|cloth|linen|wool)\)", fold(name)):
        previous = previous or aside[1]
    if previous:
        is_bonus = re.fullmatch(r"\+[0-9]+", previous)
        fitting = (*_ONLY_AFTER[noun].split(), *_OF_ANY_ARMS.split(), *qualities)
        return not is_bonus and previous not in fitting
    _, of, what = fold(name).partition(f"{last} of ")
    return not _POWER.fullmatch(what) if of else last == "plates" and "suit" not in fold(name)
