"""The names of money, and what it is worth. Every amount is in copper pieces."""

import re
from decimal import Decimal

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

COPPER, SILVER, GOLD = 1, 10, 100
MOST = limits.AMOUNT * GOLD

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
_VALUES = {
    re.compile(r"\b(?:platinums?|p\.?ps?)\b"): 10 * GOLD,
    re.compile(r"\b(?:electrums?|e\.?ps?)\b"): 5 * SILVER,
    re.compile(r"\b(?:golds?|g\.?ps?)\b"): GOLD,
    re.compile(r"\b(?:silvers?|s\.?ps?|shillings?|groats?|denarius|denarii)\b"): SILVER,
    re.compile(r"\b(?:coppers?|c\.?ps?|penny|pennies|pence|farthings?)\b"): COPPER,
    # Only a plain name is gold: `wooden coins` are not.
    re.compile(rf"^(?:{_SUM.pattern}|(?:(?:loose|spare|ancient|old) )?(?:{_MINTED}))$"): GOLD,
}
_NUMBER = r"[0-9]{1,9}(?:,[0-9]{3}){0,2}(?:\.[0-9]{1,2})?"
_UNIT = rf"(?:{COIN}|{_METAL}(?: pieces?| coins?)?|coins?)(?![a-z])"
_PART = re.compile(rf"({_NUMBER}) ?({_UNIT})?")
PRICE = rf"(?:(?:{_NUMBER} ?{_UNIT} ?){{1,5}}|{_NUMBER})"
"""Matches an amount: `10`, `2.5`, `5 sp` or `1 gp 5 sp`."""
_WORTH = re.compile(rf"\bworth:? ({PRICE})(?: each| apiece)?\)?$")


def is_money(name: str) -> bool:
    """Check for coins of any kind: `pp`, `gold`, `silver pieces`, but not `cloth of gold`."""
    bare = _ASIDE.sub("", fold(name))
    is_price = re.search(rf"\b(?:worth|of|for|[0-9]+) ?{COIN}$", bare)
    is_price = is_price or _WORTH.search(bare)
    return not is_price and bool(_SUM.fullmatch(bare) or _COINS.fullmatch(bare))


def is_sum(name: str) -> bool:
    """Check for a word that means all of one's coins without being a plural, as `gold` does."""
    return bool(_SUM.fullmatch(fold(name)))


def value_of(name: str) -> int | None:
    """Return what one coin of this name is worth, or None if it is not a coin that shops take."""
    if not is_money(name) or _WORTH.search(fold(name)):
        return None
    bare, whole = _ASIDE.sub("", fold(name)), fold(name)
    # The metal may be an aside, as in `coins (silver)`.
    text = whole if re.fullmatch(rf"coins? \((?:{_METAL}|{COIN})\)", whole) else bare
    return next((value for word, value in _VALUES.items() if word.search(text)), None)


def worth_of(name: str) -> int | None:
    """Return what a name such as `ruby worth 200` says that one of the item sells for."""
    found = _WORTH.search(fold(name))
    return int(_added_up(found[1])) if found else None


def read(typed: str) -> int:
    """Read an amount. A bare number is of gold pieces, which is what plain `coins` are."""
    text = " ".join(fold(typed).split())
    if not re.fullmatch(PRICE, text):
        raise Refused(f"{quote(typed)} is not an amount of money. Write 10, 5 sp or 1 gp 5 sp.")
    amount = _added_up(text)
    if amount % 1 or amount > MOST:
        raise Refused(f"An amount is in whole copper pieces, up to {worded(MOST)}.")
    return int(amount)


def worded(amount: int, coin: str = "gp") -> str:
    """Word an amount. `coin` is the game's name for its gold pieces."""
    gold, rest = divmod(amount, GOLD)
    unit = coin.removesuffix("s") if gold == 1 else coin
    parts = ((gold, unit), (rest // SILVER, "sp"), (rest % SILVER, "cp"))
    return " ".join(f"{count:,} {name}" for count, name in parts if count) or f"0 {coin}"


def _added_up(text: str) -> Decimal:
    parts = _PART.findall(text)
    values = (Decimal(number.replace(",", "")) * (value_of(unit) or GOLD) for number, unit in parts)
    return sum(values, Decimal())
