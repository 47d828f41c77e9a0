"""The singular and plural of names."""

import re
from functools import lru_cache

from pluralizer import Pluralizer

from .names import fold

_ENGLISH = Pluralizer()  # type: ignore[no-untyped-call]
# Items that pluralizer gets wrong: it gives `battleax` for `battleaxes`, and `dy` for `dies`.
_ENGLISH.add_singular_rule(
    re.compile(r"(?i)(axe|bowie|\bdie|greave|nunchaku|valkyrie|yari)s$"), "$1"
)
_ENGLISH.add_singular_rule(re.compile(r"(?i)(bolo|domino|mosquito|topaz)es$"), "$1")


@lru_cache(maxsize=4096)
def singular(name: str) -> str:
    """Return a key for comparing names, the same for `torch` and `Torches`. Never show it."""
    return re.sub(r"\w+", lambda word: _key(word[0]), fold(name))


def is_plural(name: str) -> bool:
    """Check whether a name ends in a plural, as `daggers` does and `cutlass` does not."""
    return _without_plural_ending(fold(name)) != fold(name)


def one_of(name: str) -> str:
    """Return the name to show for one of several items: `dagger` for `daggers`."""
    return name if name.endswith("knuckles") else _without_plural_ending(name)


def all_of(name: str) -> str:
    """Return what to call all of a family: `Goblins`, or `all Sheep` if it has no plural."""
    plural = re.sub(r"[A-Za-z]+$", lambda word: _ENGLISH.plural(word[0]), name)
    return plural if plural != name and singular(plural) == singular(name) else f"all {name}"


def _key(word: str) -> str:
    # Going through the plural gives `cache` and `caches` one key, although pluralizer takes the
    # singular of `caches` to be `cach`.
    return _ENGLISH.singular(_ENGLISH.plural(_ENGLISH.singular(word)))


def _without_plural_ending(name: str) -> str:
    # Only a word that ends in s, since pluralizer takes `omen` for the plural of `oman`.
    return re.sub(r"\w+s$", lambda word: _ENGLISH.singular(word[0]), name)
