"""Stacks of identical items: finding one by name, splitting and merging."""

from collections.abc import Iterable, Sequence

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import HOME, Item, ItemT
from turnkeeper_rules.core.parsing.names import matches, pick
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.refusal import Refused

from .item_requests import name_of_one


def carried(items: Iterable[ItemT]) -> list[ItemT]:
    return [item for item in items if not item.stored]


def loose(item: ItemT) -> ItemT:
    """Return a copy of an item that is not equipped, stored or lying anywhere."""
    return replace(item, equipped=False, stored=False, place=HOME)


def is_among(typed: str, items: Iterable[Item]) -> bool:
    """Check whether `typed` is the name, or the start of the name, of any of these items."""
    names = [item.name for item in items]
    return bool(_with_first_words(typed, names) or matches(typed, names))


def find(typed: str, items: Iterable[ItemT], what: str) -> ItemT:
    """Return the item that matches `typed`, preferring a spare to an equipped one of that name."""
    items = sorted(items, key=lambda item: item.equipped)
    same = [item for item in items if singular(item.name) == singular(typed)]
    if len(same) == 1:
        return same[0]
    names = dict.fromkeys(item.name for item in same or items)
    if not same and not matches(typed, names) and len(one := _with_first_words(typed, names)) == 1:
        typed = one[0]
    name = next(iter(matches(typed, names) or names)) if same else pick(typed, names, what)
    return next(item for item in items if item.name == name)


def split(
    items: Sequence[ItemT], item: ItemT, count: int | None = None
) -> tuple[tuple[ItemT, ...], ItemT]:
    """Take some or all of a stack. Return the remaining items and the part taken."""
    count = count or item.count
    index = items.index(item)
    left = (part_of(item, item.count - count),) if count < item.count else ()
    return (*items[:index], *left, *items[index + 1 :]), part_of(loose(item), count)


def part_of(item: ItemT, count: int) -> ItemT:
    """Return some of a stack. One of several `daggers` is a `dagger`."""
    name = name_of_one(item.name) if count == 1 < item.count else item.name
    return replace(item, name=name, count=count)


def gather(
    items: Sequence[ItemT], item: ItemT, count: int | None
) -> tuple[tuple[ItemT, ...], list[ItemT]]:
    """Take items as `split` does, but from every stack with this item's name, its own first."""
    where = item.stored, item.place
    others = [each for each in items if each is not item and (each.stored, each.place) == where]
    alike = [each for each in others if singular(each.name) == singular(item.name)]
    sources = [item, *sorted(alike, key=lambda each: each.equipped)]
    there = sum(each.count for each in sources)
    wanted = count or there
    if wanted > there:
        raise Refused(f"There {'is' if there == 1 else 'are'} only {there:,} of {item.name}.")
    rest, taken = tuple(items), []
    for source in sources:
        if wanted:
            rest, part = split(rest, source, min(wanted, source.count))
            taken.append(part)
            wanted -= part.count
    return rest, taken


def stack(items: Sequence[ItemT], *new: ItemT) -> tuple[ItemT, ...]:
    """Add items, merging each into a matching stack if there is one."""
    stacks = list(items)
    for item in new:
        index = next((i for i, other in enumerate(stacks) if _stacks_with(item, other)), None)
        if index is None:
            stacks.append(item)
        else:
            stacks[index] = replace(stacks[index], count=stacks[index].count + item.count)
    return tuple(stacks)


def _with_first_words(typed: str, names: Iterable[str]) -> list[str]:
    """Return the names that start with these words in either number: `potions` finds a potion."""
    return [name for name in names if f"{singular(name)} ".startswith(f"{singular(typed)} ")]


def _stacks_with(item: Item, other: Item) -> bool:
    if item.equipped or item.count + other.count > limits.AMOUNT:
        return False
    alike = singular(item.name) == singular(other.name)
    return alike and replace(item, name=other.name, count=other.count) == other
