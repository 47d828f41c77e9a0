"""The names of money."""

import re

from turnkeeper_rules.core.parsing.names import fold

COIN = r"(?:[cseg]p|pp|[cseg]\.p\.?|p\.p\.?)"
"""Matches a coin's short name, such as `gp`."""

_METAL = r"(?:copper|silver|electrum|gold|platinum)"
_MINTED = (
    r"(?:coin|ducat|doubloon|dollar|farthing|florin|groat|guilder|guinea|shilling|sovereign)s?"
    r"|penny|pennies|pence|denarius|denarii"
)
_SUM = re.compile(rf"(?:(?:loose|spare|ancient|old) )?(?:{COIN}|{_METAL}|money|cash|coinage|pence)")
_COINS = re.compile(
    rf"(?:.* )?(?:{_MINTED}|{COIN}s?|{_METAL} (?:pieces?|pcs?|marks|crowns))"
    rf"|{_METAL}s|pieces? of (?:{_METAL}|eight)"
)
_ASIDE = re.compile(r" (?:\(|in |from |with ).*")


def is_money(name: str) -> bool:
    """Check for coins of any kind: `pp`, `gold`, `silver pieces`, but not `cloth of gold`."""
    bare = _ASIDE.sub("", fold(name))
    is_price = re.search(rf"\b(?:worth|of|for|[0-9]+) ?{COIN}$", bare)
    return not is_price and bool(_SUM.fullmatch(bare) or _COINS.fullmatch(bare))


def is_sum(name: str) -> bool:
    """Check for a word that means all of one's coins without being a plural, as `gold` does."""
    return bool(_SUM.fullmatch(fold(name)))
