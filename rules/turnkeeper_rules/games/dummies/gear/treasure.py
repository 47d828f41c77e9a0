"""The names of treasure, which never wears."""

from functools import lru_cache

from turnkeeper_rules.core.gear import money
from turnkeeper_rules.core.gear.item_requests import head
from turnkeeper_rules.core.parsing.plurals import singular

_NOUNS = (
    "gem gemstone jewel jewelry jewellery treasure ruby diamond emerald sapphire pearl opal topaz "
    "amethyst garnet jade amber onyx agate turquoise ring necklace bracelet brooch earring "
    "pendant amulet locket torc circlet tiara crown sceptre scepter idol statuette figurine "
    "chalice goblet ingot nugget relic"
)
_TREASURE = frozenset(map(singular, _NOUNS.split()))
_PRECIOUS = frozenset(("gold", "golden", "platinum", "jeweled", "jewelled"))


@lru_cache(maxsize=1024)
def is_named(name: str) -> bool:
    """Check for `star ruby`, `bag of gems`, `golden mask` or `tapestry worth 200`."""
    if money.worth_of(name):
        return True
    words, last = head(name).split(), name.lower().rpartition(" of ")[2]
    nouns = map(singular, (*words[-1:], last))
    return not (_TREASURE.isdisjoint(nouns) and _PRECIOUS.isdisjoint(words))
