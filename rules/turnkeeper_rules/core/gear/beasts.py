"""Telling an animal of the party from a person, by its name."""

import re
from functools import lru_cache

from turnkeeper_rules.core.parsing.names import family, fold
from turnkeeper_rules.core.parsing.plurals import singular

_NAMES = (
    "bear boar bullock camel cat charger cow destrier dog donkey elephant falcon goat hawk horse "
    "hound llama mammoth mare mastiff mule owl ox packhorse packmule palfrey pig pony reindeer "
    "stallion steed wardog warhorse wolf wolfhound yak"
)
_ANIMALS = frozenset(map(singular, _NAMES.split()))


@lru_cache(maxsize=1024)
def has_animal_name(name: str) -> bool:
    """Check for `Mule 2`, `Bill the Pony` or `Bess (mule)`, but not `Mule Driver`."""
    words = re.findall(r"[^\W\d]+", fold(family(name)))
    return bool(words) and singular(words[-1]) in _ANIMALS
