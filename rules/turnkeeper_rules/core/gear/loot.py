"""Loot: laying out a hoard, taking all that fits, and searching a companion."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.events import Event, Viewer, event
from turnkeeper_rules.core.model.state import AnyCreature, Item
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import matches
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from . import money, pile, verbs
from .item_lists import ItemRequest, Traits
from .stacks import carried, is_among, split
from .verbs import Requests


@event("hoard_laid")
class HoardLaid(Event):
    items: tuple[str, ...]
    notes: tuple[str, ...] = ()

    def describe(self, viewer: Viewer) -> Markup:
        found = md("💰 Lying here, for `/item take`: {}.", listing(self.items, most=40))
        return md("{} ({})", found, " ".join(self.notes)) if self.notes else found


@event("loot_left")
class LootLeft(Event):
    items: tuple[str, ...]

    def describe(self, viewer: Viewer) -> Markup:
        return md("-# Not taken: {}.", listing(self.items))


def lay_out(table: AnyTable, requests: Requests, traits: Traits, place: str) -> None:
    """Create items on the pile."""
    requests, items = verbs.make(table, requests, traits)
    pile.add(table, items, place)
    verbs.require_room_on_pile(table)
    described = map(table.rules.require_gear().describe, items)
    table.record(HoardLaid(tuple(described), verbs.notes_of(requests)))


def take(
    table: AnyTable, creature: AnyCreature, requests: Requests, owner: AnyCreature | None = None
) -> None:
    """Carry out `/item take`. Without an `owner`, a companion is the last place looked in."""
    if owner:
        pile.require_touch(table, creature, owner)
    if owner and owner.id not in (each.id for each in pile.helpless_near(table, creature)):
        raise Refused(f"{owner.name} is not lying here. Only the fallen can be taken from.")
    if verbs.means_all(requests, pile.within_reach(table, creature)):
        _take_all(table, creature, owner)
    elif owner := owner or _companion_with(table, creature, requests):
        verbs.pay(table, creature, "take")
        items = [item for each in requests for item in _strip(table, table.current(owner), each)]
        verbs.record(table, creature, "takes", items, owner=table.ref(owner), asked=requests)
        verbs.receive_all(table, creature, items)
    else:
        verbs.take(table, creature, requests)


def can_take_more(table: AnyTable, creature: AnyCreature, owner: AnyCreature | None) -> bool:
    return any(_room_for(table, creature, each) for each in _on_offer(table, creature, owner))


def _take_all(table: AnyTable, creature: AnyCreature, owner: AnyCreature | None) -> None:
    """Take from each stack in turn as much as still fits, the best treasure first."""
    gear = table.rules.require_gear()
    if not can_take_more(table, creature, owner):
        if there := listing([*map(gear.describe, _on_offer(table, creature, owner))]):
            load = f" {words}." if (words := gear.load(creature)) else ""
            raise Refused(
                f"{creature.name} can take none of this: {there}.{load} Drop something first."
            )
        raise Refused("There is nothing here to take.")
    verbs.pay(table, creature, "take")
    for foe in () if owner else pile.fallen_foes(table):
        if not pile.needs_next_square(table, foe):
            pile.add_loot(table, foe)
    taken, laden, left = [], table.current(creature), []
    for item in sorted(_on_offer(table, laden, owner), key=_worth, reverse=True):
        count = _room_for(table, laden, item)
        left += [gear.label(replace(item, count=item.count - count))] if count < item.count else []
        if count:
            taken.append(_remove(table, owner or creature, item, count))
            laden = replace(laden, items=(*laden.items, taken[-1]))
    verbs.record(table, creature, "takes", taken, owner=table.ref(owner) if owner else None)
    verbs.receive_all(table, creature, taken)
    if left:
        table.record(LootLeft(tuple(left)))


def _on_offer(table: AnyTable, creature: AnyCreature, owner: AnyCreature | None) -> list[Any]:
    """Return what `all` means: an owner's gear, or else what lies here, or else what is stored."""
    if owner:
        return pile.loot_of(table, table.current(owner))
    gear = table.rules.require_gear()
    reach = [item for item in pile.within_reach(table, creature) if not gear.is_body(item)]
    return carried(reach) or reach


def _worth(item: Item) -> int:
    return money.worth_of(item.name) or 0


def _room_for(table: AnyTable, creature: AnyCreature, item: Item) -> int:
    full = len(creature.items) >= limits.ITEMS_CARRIED
    return 0 if full else table.rules.require_gear().room_for(creature, item)


def _remove(table: AnyTable, owner: AnyCreature, item: Item, count: int) -> Item:
    """Take part of a stack from the owner or the fallen foe that has it, or else from the pile."""
    part: Item
    for holder in (table.current(owner), *pile.fallen_foes_near(table, owner)):
        if any(each is item for each in holder.items):
            rest, part = split(holder.items, item, count)
            table.set_items(holder, rest)
            return part
    table.pile, part = split(table.pile, item, count)
    return part


def _companion_with(
    table: AnyTable, creature: AnyCreature, requests: Requests
) -> AnyCreature | None:
    """Find the fallen companion who has what is asked for, unless any of it is within reach."""
    fallen, reach = pile.helpless_near(table, creature), pile.within_reach(table, creature)
    names = [each.name for each in requests]
    if any(matches(name, fallen, lambda c: c.name) or _has(table, reach, name) for name in names):
        return None
    owners = [each for each in fallen if _has(table, pile.loot_of(table, each), names[0])]
    if len(owners) > 1:
        whose = listing([each.name for each in owners], "or")
        raise Refused(f"{quote(names[0])} could be that of {whose}. Name one in “from”.")
    return owners[0] if owners else None


def _has(table: AnyTable, items: Sequence[Item], typed: str) -> bool:
    try:
        table.rules.require_gear().choose(typed, items, "item")
    except Refused:
        return is_among(typed, items)
    return True


def _strip(table: AnyTable, owner: AnyCreature, request: ItemRequest) -> list[Any]:
    """Take items from the fallen, who cannot hold on even to what they wear."""
    gear = table.rules.require_gear()
    item = gear.choose(request.name, pile.loot_of(table, owner), f"item on {owner.name}")
    rest, taken = verbs.split_off(owner.items, item, request)
    table.set_items(owner, rest)
    return taken
