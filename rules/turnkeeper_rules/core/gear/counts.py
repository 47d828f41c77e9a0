"""How many of an item are meant: `torch x3`, `a dozen arrows`, `a week of rations`."""

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing import number_words
from turnkeeper_rules.core.parsing.plurals import is_plural
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.refusal import Refused

from . import money
from .item_requests import ItemRequest, head, is_made_in_pairs, unclear

NUMBER = rf"(?:{number_words.PATTERN}|[0-9]{{1,9}})"
EACH = re.compile(r" (?:(?:in )?each|apiece)$", re.I)

# The number in `10 foot pole`, `two handed sword` or `Seven League Boots` belongs to the name.
_MEASURE = (
    r"(?:ft|foot|feet|inch|yard|m|cm|metres?|meters?|league|lbs?|kg|oz|person|man"
    r"|handed|headed|sided|bladed|edged|eyed|legged|pointed|pronged)\b"
)
# So does the price in `50 gp gem`, but `50 gp in a sack` is money.
_PRICE = (
    rf"{money.COIN} (?!(?:in|from) (?:an?|the|coins?)\b|(?:and|plus|each|coins?|pieces?)\b)[a-z]"
)
_FIRST = re.compile(
    rf"(?:[x×] ?(?=[0-9]))?(?P<number>{number_words.PATTERN}(?= )|-?[0-9][0-9.]{{0,9}})"
    rf"(?: ?[x×] | ?×| |(?={money.COIN}\b|[a-z]{{3,}}s\b))(?!{_MEASURE}|{_PRICE})"
    r"(?:of the )?(?P<name>\S.*)",
    re.I,
)
_LAST = re.compile(
    r"(?P<name>.+?)(?: x ?([0-9]{1,9})| ?[×*:] ?([0-9]{1,9})| ([0-9]{1,9}) ?[x×]"
    r"| [-–—=] ([0-9]{1,9})| ?[(\[][x×]?([0-9]{1,9})[x×]?[)\]])",
    re.I,
)
_RANGE = re.compile(
    rf"({NUMBER})(?: ?[-–] ?(?=[0-9])| to | or )({NUMBER}) (?!{_MEASURE})(.+)", re.I
)
# Few names may follow, since `18k gold earrings` gives carats.
_IN_THOUSANDS = re.compile(
    r"([0-9]{1,4}(?:\.[0-9]{1,3})?)k "
    rf"({money.COIN}|gold|silver|copper|platinum|electrum|\w+s|\w+ (?:coins|pieces))",
    re.I,
)
_SCORE = re.compile(r"score (?:of |(?=\w+$))(.+)", re.I)
_PACKED = re.compile(r"(.+) in (?:an? |the )?(?:quiver|pouch|purse|bundle|sheaf)", re.I)
_ARTICLE = re.compile(r"^(?:an?|the) ", re.I)
_VAGUE = re.compile(r"(some|(?:a )?few|several|(?:a )?handful of|quiver of) (\S.*)", re.I)
_DICE = re.compile(rf"({DICE}(?:\+[0-9]+)?) (.+)", re.I)
_CONTAINER = re.compile(
    r"(?:(?:bag|sack|pouch|purse|quiver|case|box|bundle|sheaf)(?:e?s)? (?:of|containing|holding) "
    rf"|(?:pouch|purse|quiver)(?:e?s)? (?:with |(\()))(?={NUMBER})(?P<contents>.+)(?(1)\))",
    re.I,
)
_PAIR = re.compile(r"(?:(?:pair|brace)s? of|(?P<roughly>couple)(?: of)?) (?P<name>.+)", re.I)
_SPAN = r"(?P<span>(?a:day|week|fortnight))s?"
_PROVISION = r"(?:\S+ )?(?:rations?|food|water|drink|provisions|supplies|fodder|feed)"
_PROVISIONS = rf"(?P<name>{_PROVISION}(?: (?:and|&) {_PROVISION})?)"
_SPAN_FIRST = re.compile(
    rf"(?:(?P<number>{NUMBER})-)?{_SPAN}(?:['’]s?)?(?: worth)?(?: of)? {_PROVISIONS}", re.I
)
_THEN = r"(?: ?[(\[:,] ?| [-–—=] | ?[-–—](?=[0-9])| for | [x×] ?| )"
_SPAN_LAST = re.compile(
    rf"{_PROVISIONS}(?: \((?P<kind>[^()0-9]+?)\)?)?{_THEN}(?:an? |(?P<number>{NUMBER})[ -]?)"
    rf"{_SPAN}(?:['’]s?)?(?: worth| supply)?[)\]]?",
    re.I,
)
_UNIT = (
    r"(?:flask|vial|phial|bottle|jar|pot|pint|skin|bag|sack|pouch|dose|stick|piece|pc|sheet|roll"
    r"|coil|sprig|portion|serving|meal)(?:e?s)?|loaf|loaves"
)
_UNITS_LAST = re.compile(
    rf"(?P<name>.+?){_THEN}(?P<number>{NUMBER}) (?:{_UNIT})[)\]]?"
    rf"|(?P<things>.+?) \((?:an? )?(?:(?:bundle|quiver|case|sheaf) of )?(?P<many>{NUMBER})\)",
    re.I,
)
# The count in `waterskin (4 pints)` or `chess set (32 pieces)` is of what one holds.
_HOLDER = re.compile(
    r"(?:set|kit|book|journal|pack|bag|sack|pouch|belt|bandolier|box|case|chest|crate|barrel|cask"
    r"|keg|jug|skin|flask|bottle|pot|puzzle)s?$"
)
_AMOUNT = re.compile(rf"{NUMBER} ?(?:{_SPAN}(?:['’]s?)?(?: worth)?|ft\.?|feet|pints|doses)", re.I)
_LIQUID = re.compile(r"\b(?:oil|water|wine|ale|beer|mead|acid|poison|antitoxin|ink|perfume)$", re.I)
_DAYS = {"day": 1, "week": 7, "fortnight": 14}


def read(text: str, typed: str, is_name: Callable[[str], bool]) -> ItemRequest:
    """Split one entry, which has single spaces, into its name and its count.

    `typed` is the entry as it stands in the list. A text that `is_name` is not taken apart.
    """
    bare = ItemRequest(_ARTICLE.sub("", text), typed=typed)
    if text.lower().startswith(("a ", "an ")) and money.is_sum(bare.name):
        return replace(bare, count=1)
    if is_name(bare.name):
        return bare
    request = _count_first(bare)
    if is_name(request.name):
        return request
    if inside := _CONTAINER.fullmatch(request.name):
        contents = _count_first(replace(bare, name=EACH.sub("", inside["contents"])))
        return _times(request, contents.count, contents.name) if contents.count else request
    request = _unpacked(_scores(request))
    if measured := _days(request) or _pairs(request):
        return measured
    counted = _count_last(request)
    inner = counted or request  # `rations (5 days) x2` has both.
    return _days(inner) or _units(inner) or counted or _uncounted(request)


def checked(text: str) -> int:
    """Return a count given in digits or words, or refuse if it is out of range."""
    in_words = re.fullmatch(number_words.PATTERN, text, re.I)
    count = number_words.value(text) if in_words else int(text) if text.isdigit() else 0
    if not 1 <= count <= limits.AMOUNT:
        raise Refused(f"A count is a whole number from 1 to {limits.AMOUNT:,}, not {text}.")
    return count


def is_amount_of(entry: str, earlier: str) -> bool:
    """Check whether an entry only measures the one before: `rations, 5 days`, `oil, 2 flasks`."""
    is_bottled = _LIQUID.search(earlier) and re.fullmatch(rf"{NUMBER} (?:{_UNIT})", entry, re.I)
    return bool(is_bottled or _AMOUNT.fullmatch(entry))


def _count_first(request: ItemRequest) -> ItemRequest:
    if span := _RANGE.fullmatch(request.name):
        readings = dict.fromkeys(f"{checked(each)} {span[3]}" for each in (span[1], span[2]))
        raise unclear(request.typed, list(readings), "How many?")
    if short := _IN_THOUSANDS.fullmatch(request.name):
        return _times(request, int(Decimal(short[1]) * 1000), short[2])
    found = _FIRST.fullmatch(request.name)
    if not found or found["name"].lower().startswith(("and ", "of ")):
        return request
    count, name = checked(found["number"]), found["name"]
    # Capitals suggest a title, such as `Three Dragon Ante`. With a digit before it, it is one.
    titled = found["number"].isalpha() and request.name.istitle() and not is_plural(head(name))
    if titled and (" " in name or count == 1):
        raise unclear(request.typed, [f"{count} {name}", f"1 {request.name}"])
    return replace(request, name=name, count=count)


def _count_last(request: ItemRequest) -> ItemRequest | None:
    name, _, digits = request.name.rpartition(" ")
    if found := _LAST.fullmatch(request.name):
        name, digits = found["name"], next(filter(None, found.groups()[1:]))
    elif not (re.fullmatch("[0-9]{1,9}", digits) and _is_countable(name)):
        return None  # `key 3` is a name.
    count, first = checked(digits), request.count
    if first in (None, 1):
        return replace(request, name=name, count=count)
    readings = dict.fromkeys(f"{each} {name}" for each in (first, count, (first or 1) * count))
    raise unclear(request.typed, list(readings))


def _is_countable(name: str) -> bool:
    return is_plural(name) or money.is_money(name)


def _units(request: ItemRequest) -> ItemRequest | None:
    """Read a count that follows with its unit, or in words: `oil (2 flasks)`, `torches (six)`."""
    found = _UNITS_LAST.fullmatch(request.name)
    if not found or (found["name"] and _HOLDER.search(head(found["name"]))):
        return None
    if found["name"] and re.search(r" (?:of|with|and|in)$", found["name"], re.I):
        return None
    count = checked(found["number"] or found["many"])
    counted = _times(request, count, found["name"] or found["things"])
    return _noted(counted) if request.count else counted


def _days(request: ItemRequest) -> ItemRequest | None:
    """Read provisions that are measured in time, as one for each day."""
    found = _SPAN_FIRST.fullmatch(request.name) or _SPAN_LAST.fullmatch(request.name)
    if not found:
        return None
    days = _DAYS[found["span"].casefold()] * checked(found.groupdict().get("number") or "1")
    kind = found.groupdict().get("kind")
    name = f"{found['name']} ({kind})" if kind else found["name"]
    daily = replace(_times(request, days, name), in_days=True)
    return _noted(daily, ", one for each day")


def _scores(request: ItemRequest) -> ItemRequest:
    found = _SCORE.fullmatch(request.name)
    if found and is_plural(head(found[1])):  # `score of an opera` is a name.
        return _noted(_times(request, 20, found[1]))
    return request


def _unpacked(request: ItemRequest) -> ItemRequest:
    """Read `5 arrows in a quiver` like `quiver of 5 arrows`, so that it stacks with arrows."""
    found = _PACKED.fullmatch(request.name)
    return replace(request, name=found[1]) if found and request.count else request


def _pairs(request: ItemRequest) -> ItemRequest | None:
    found = _PAIR.fullmatch(request.name)
    if found and found["roughly"]:
        return _noted(_times(request, 2, found["name"]))
    if found and not is_made_in_pairs(found["name"]):
        return _times(request, 2, found["name"])
    return None


def _uncounted(request: ItemRequest) -> ItemRequest:
    """Refuse a count that is not yet a number, such as `a few torches` or `1d6 torches`."""
    if request.count:
        return request
    if (dice := _DICE.fullmatch(request.name)) and is_plural(dice[2]):
        raise Refused(f"Roll {dice[1]} with /roll first, and then give the number that it shows.")
    if vague := _VAGUE.fullmatch(request.name):
        amount, name = vague[1].lower(), vague[2]
        if is_plural(head(name)):
            likely = (10, 20) if amount == "quiver of" else (2, 3, 5)
            raise unclear(request.typed, [f"{each} {name}" for each in likely], "How many?")
        if amount == "some":
            return replace(request, name=name)
    return request


def _times(request: ItemRequest, factor: int, name: str) -> ItemRequest:
    return replace(request, name=name, count=checked(str((request.count or 1) * factor)))


def _noted(request: ItemRequest, reason: str = "") -> ItemRequest:
    return replace(request, notes=(f"{quote(request.typed)} counts as {request.count}{reason}.",))
