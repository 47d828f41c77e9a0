"""Entries that name several items with no comma: `cloak and dagger`, `bow with 20 arrows`."""

import re
from collections.abc import Callable
from dataclasses import replace

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

from . import counts, money
from .item_lists import parse_one
from .item_requests import ItemRequest, head

_JOINT = re.compile(
    r" (?:(?P<and>and|&|plus|\+(?! [0-9]+$))|with|w/|containing|(?<! of )holding) (?!a half)"
    r"| (?P<bracket>\()(?=[0-9][^()]*\)$)",
    re.I,
)
_SET_PHRASE = re.compile(r"(?:flint|mortar|nuts) (?:and|&) |ball (?:and|&) chain|\([^)]* and ")
# Each names an item, but before `and` it describes one: `gold and silver ring`.
_MATERIALS = ("gold", "silver", "copper", "electrum", "platinum", "leather")


def separate(request: ItemRequest, is_item: Callable[[str], bool]) -> list[ItemRequest]:
    """Split a request wherever it joins items. `is_item` tells the names that a game knows.

    A name that stays whole, although its `and` might join two items, gets a note.
    """
    if _SET_PHRASE.search(fold(request.name)):
        return [request]
    joints = list(_JOINT.finditer(request.name))
    for joint in joints:
        if (parts := _parts(request, joint, is_item)) and _are_two(*parts, joint, is_item):
            return [each for part in parts for each in separate(part, is_item)]
    if any(joint["and"] for joint in joints):
        note = f"{quote(request.name)} is one item. For several, put commas between them."
        return [replace(request, notes=(*request.notes, note))]
    return [request]


def _parts(
    request: ItemRequest, joint: re.Match[str], is_item: Callable[[str], bool]
) -> tuple[ItemRequest, ItemRequest] | None:
    """Read each side of a joint as an item, if both can be."""
    before, after = request.name[: joint.start()], request.name[joint.end() :]
    if not fold(before) or not fold(after):
        return None
    first = replace(request, name=before)
    _, found, ending = request.typed.rpartition(request.name)
    if joint["bracket"]:
        after = after.removesuffix(")")
    elif found and request.count and str(request.count) in ending:  # `bow with arrows x20`
        first, after = replace(first, count=None), after + ending
    try:
        return first, _second(first, after, is_item)
    except Refused:
        if is_item(after):  # `a few arrows` needs a count, but `a few notches` does not.
            raise
        return None


def _second(first: ItemRequest, text: str, is_item: Callable[[str], bool]) -> ItemRequest:
    """Read what follows a joint, whose count may depend on the count before it."""
    second = parse_one(text)
    if first.in_days and second.count is None:
        return replace(second, count=first.count)
    name = counts.EACH.sub("", second.name)
    # In `rings worth 5 gp each`, the `each` belongs to the price.
    if name == second.name or not is_item(name) or head(name) != fold(name):
        return second
    count = counts.checked(str((first.count or 1) * (second.count or 1)))
    return replace(second, name=name, count=count, notes=(f"{quote(text)} makes {count} in all.",))


def _are_two(
    first: ItemRequest, second: ItemRequest, joint: re.Match[str], is_item: Callable[[str], bool]
) -> bool:
    if joint["bracket"]:  # `bow (25 gp)` gives a price.
        return is_item(first.name) and is_item(second.name) and not money.is_money(second.name)
    if not joint["and"]:  # `wand with 3 charges` and `staff with a ruby` are each one item.
        paired = is_item(first.name) and not money.is_money(second.name)
        return is_item(second.name) and (second.count is not None or paired)
    if second.count is not None:
        return True
    if " of " in fold(first.name) or (fold(first.name) in _MATERIALS and " " in second.name):
        return False
    # The last word alone may be known in `black and white staff`.
    return is_item(first.name) or (is_item(second.name) and " " not in second.name)
