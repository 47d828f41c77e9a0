"""Reading and checking a price list: `sword 10, 7 rations 5, rope 5 sp`."""

import re
from collections.abc import Iterable
from typing import Any

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from . import item_lists, money
from .hooks import Gear
from .item_lists import ItemRequest, Traits
from .offers import Offer

AnyGear = Gear[Any, Any]

_LONGEST_ENTRY = 3 * limits.LABEL_LENGTH
_BETWEEN = re.compile(r"[;\n]|,(?![0-9]{3}\b)|(?<![0-9]),")
_PRICED = re.compile(
    rf"(?P<name>.+?)(?<! worth)(?:(?: for| at| costs?| [-–—=@]|:)? (?P<price>{money.PRICE})"
    rf"| \((?=[^)]*[a-z])(?P<aside>{money.PRICE})\))(?: each)?\.?",
    re.I,
)
# The number in `rope 50 ft` or `quiver of 20 arrows` is no price.
_RUNS_ON = re.compile(
    rf"[a-z](?<! of)(?<! with)(?<! worth) (?>{money.PRICE}) ?\b"
    r"(?!(?:ft|feet|foot|m|lbs?|days?|charges?|uses?|pints?)\b)[a-z0-9]",
    re.I,
)


def parse(gear: AnyGear, text: str) -> list[Offer]:
    entries = filter(None, map(str.strip, _BETWEEN.split(text)))
    return [parse_one(gear, entry) for entry in entries]


def parse_one(gear: AnyGear, entry: str) -> Offer:
    """Read an item and its price, which may be left out if the game has one."""
    entry = _tidied(entry)
    if found := _PRICED.fullmatch(entry):
        name, price = found["name"], found["price"] or found["aside"]
    else:
        name, price = entry, ""
    if _RUNS_ON.search(name):
        raise Refused(f"{quote(entry)} looks like several items. Put commas between them.")
    return offer(gear, name, price)


def offer(gear: AnyGear, typed: str, price: str, count: int | None = None) -> Offer:
    """Make an offer under the name that the item will have once it is bought."""
    request, *others = gear.separate(item_lists.parse_one(_tidied(typed)), Traits())
    if others:
        raise Refused(f"{quote(typed)} is several items. Give each a price of its own.")
    if count and request.count and count != request.count:
        raise Refused(f"{quote(typed)} is given the count {count:,} as well. Keep one of them.")
    count = count or request.count
    if price:
        return Offer(request.name, money.read(price), count or 1)
    if (book := gear.book_price(request.name)) is None:
        raise Refused(f"{quote(typed)} has no price. Write it as in: sword 10, 7 rations 5.")
    count = count or book.count
    if book.cost(count) > money.MOST:
        raise Refused(f"That many of {quote(request.name)} would cost too much. List fewer.")
    return Offer(request.name, book.cost(count), count)


def by_key(gear: AnyGear, offers: Iterable[Offer]) -> dict[object, Offer]:
    """Index offers by the item that each sells, or refuse a list by which trade could profit."""
    found: dict[object, Offer] = {}
    for entry in offers:
        item = gear.make(ItemRequest(entry.name, entry.count), Traits())
        if money.is_money(item.name):
            raise Refused(f"{quote(entry.name)} is money, which the shop changes but never sells.")
        if (money.worth_of(item.name) or 0) * entry.count > entry.price:
            raise Refused(f"{quote(entry.name)} would sell for more than it costs.")
        if (first := found.setdefault(gear.price_key(item.name), entry)) != entry:
            raise Refused(f"{quote(first.name)} is listed twice. Give it one price.")
        require_room(len(found))
    return found


def require_room(count: int) -> None:
    if count > limits.OFFERS_IN_A_SHOP:
        raise Refused(f"A shop lists up to {limits.OFFERS_IN_A_SHOP:,} items.")


def _tidied(entry: str) -> str:
    """Remove commas, as in `Crossbow, light`, since a buyer's list would be split at them."""
    if len(entry) > _LONGEST_ENTRY:
        raise Refused(f"{quote(entry)} is too long for one item.")
    return " ".join(entry.replace(", ", " ").split())
