"""What creatures do with items, in any game that has gear: a function for each `/item` command."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.state import AnyCreature, Item, ItemT
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from . import item_lists, kindling, money, pile
from .item_lists import ItemRequest, Traits
from .stacks import carried, gather, is_among, loose, part_of, split, stack

_MOST_NAMED = 40


@event("gear_handled")
class GearHandled(Event):
    who: CreatureRef
    verb: str
    items: tuple[str, ...]
    to: CreatureRef | None = None
    on_sheet: bool = False
    """An edit to the sheet, not an action that others could watch."""
    notes: tuple[str, ...] = ()
    """What was assumed in reading the list of items."""
    owner: CreatureRef | None = None
    """The fallen creature that they were taken from."""

    def describe(self, viewer: Viewer) -> Markup | None:
        if self.on_sheet and not viewer.sees_stats(self.who):
            return None
        other = md(" to **{}**", self.to) if self.to else ""
        other = md(" from **{}**", self.owner) if self.owner else other
        done = md(
            "**{}** {} {}{}.", self.who, self.verb, listing(self.items, most=_MOST_NAMED), other
        )
        return md("{} ({})", done, " ".join(self.notes)) if self.notes else done


Requests = Sequence[ItemRequest]

ALL = "all"
_EVERYTHING = (ALL, "everything")
_MOST_NOTES = 5


def read_existing(table: AnyTable, text: str, count: int | None = None) -> list[ItemRequest]:
    """Parse a list of things that are already here, whose names may look like counts or lists."""
    seen = [each for each in table.creatures.values() if not each.hidden]
    items = [*table.pile, *(item for each in seen for item in each.items)]
    names = {each.name for each in seen} | {item.name for item in items}
    return item_lists.parse(text, count, known=names)


def add(table: AnyTable, creature: AnyCreature, requests: Requests, traits: Traits) -> None:
    """Create items, and add them to a creature's sheet."""
    require_may_create(table, creature)
    requests, items = make(table, requests, traits)
    # A long list is cut short, and treasure must not be in the part that nobody sees.
    told = sorted(items, key=_value, reverse=True) if len(items) > _MOST_NAMED else items
    record(table, creature, "gains", told, on_sheet=True, asked=requests)
    gear = table.rules.require_gear()
    for item in gear.in_order(items):
        gear.outfit(table, table.current(creature), item)
    check_limits(table, creature)


def _value(item: Item) -> int:
    return (money.worth_of(item.name) or money.value_of(item.name) or 0) * item.count


def use(table: AnyTable, creature: AnyCreature, requests: Requests) -> None:
    """Use one of each item. What is used is gone, so a mere plural does not mean all of them."""
    pay(table, creature, "use")
    gear, spent = table.rules.require_gear(), []
    for request in requests:
        if gear.use(table, table.current(creature), request):
            continue
        if burning := kindling.kindle(table, creature, request):
            record(table, creature, "lights", [burning])
        else:
            spent.append(request if request.every else replace(request, count=request.count or 1))
    if spent:
        record(table, creature, "uses up", _remove(table, creature, spent), asked=spent)
    check_limits(table, creature)


def drop(table: AnyTable, creature: AnyCreature, requests: Requests) -> None:
    pay(table, creature, "drop")
    items = part_with(table, creature, requests)
    pile.add(table, items, pile.place_of(table, creature))
    require_room_on_pile(table)
    record(table, creature, "drops", items, asked=requests)
    check_limits(table, creature)


def give(table: AnyTable, creature: AnyCreature, requests: Requests, receiver: AnyCreature) -> None:
    if receiver.id == creature.id:
        raise Refused(f"{creature.name} already has that. Name someone else in “to”.")
    turns.require_same_fight(table, creature, receiver)
    pile.require_touch(table, creature, receiver)
    pay(table, creature, "give")
    items = part_with(table, creature, requests)
    record(table, creature, "gives", items, to=table.ref(receiver), asked=requests)
    check_limits(table, creature)
    receive_all(table, table.current(receiver), items)


def take(table: AnyTable, creature: AnyCreature, requests: Requests) -> None:
    """Take from the pile, a fallen foe or storage. `loot` has the other ways to take."""
    pay(table, creature, "take")
    items = [item for each in requests for item in pick_up(table, table.current(creature), each)]
    record(table, creature, "takes", items, asked=requests)
    receive_all(table, creature, items)


def equip(table: AnyTable, creature: AnyCreature, requests: Requests, extras: Extras) -> None:
    table.accept_options("item equip", **extras)
    table.rules.require_gear().equip(table, creature, requests, extras)


def stow(table: AnyTable, creature: AnyCreature, requests: Requests, extras: Extras) -> None:
    """Put away what is equipped."""
    gear = table.rules.require_gear()
    table.accept_options("item stow", **extras)
    pay(table, creature, "stow")
    for each in requests:
        owner = table.current(creature)
        item = gear.choose(each.name, (i for i in owner.items if i.equipped), "equipped item")
        if not gear.stow(table, owner, item, extras):
            rest, item = split(owner.items, item)
            table.set_items(owner, stack(rest, item))
            record(table, owner, "stows", [item])
    check_limits(table, creature)


def store(table: AnyTable, creature: AnyCreature, requests: Requests) -> None:
    """Mark items as stored in a safe place: still on the sheet, but not carried."""
    if table.in_combat(creature):
        raise Refused("There is no safe place in a fight. Store it afterwards.")
    items = part_with(table, creature, requests)
    place = pile.place_of(table, creature)
    stored = (replace(item, stored=True, place=place) for item in items)
    table.set_items(creature, stack(table.current(creature).items, *stored))
    record(table, creature, "stores", items, on_sheet=True, asked=requests)
    check_limits(table, creature)


def edit(
    table: AnyTable, creature: AnyCreature, name: str, traits: Traits, count: int | None = None
) -> None:
    """Change an item's traits or count."""
    gear = table.rules.require_gear()
    table.accept_options("item set", **traits.extras)
    old = gear.choose(name, creature.items, f"item of {creature.name}'s")
    if count is not None and not 1 <= count <= limits.AMOUNT:
        raise Refused(f"A count is from 1 to {limits.AMOUNT:,}. For none, use /item use.")
    new = replace(gear.alter(old, traits), count=count or old.count)
    if new == old:
        raise Refused(f"That changes nothing about {old.name}. Give what should differ.")
    # Only one of a stack is ever in hand.
    spares = [part_of(loose(new), new.count - 1)] if new.equipped and new.count > 1 else []
    kept = part_of(new, 1) if spares else new
    table.set_items(creature, stack([kept if i is old else i for i in creature.items], *spares))
    change = f"{gear.describe(old)} → {gear.describe(new)}"
    table.record(GearHandled(table.ref(creature), "has", (change,), on_sheet=True))
    check_limits(table, creature)


# Helpers for the commands above. A game's own item commands use them too.


def make(table: AnyTable, requests: Requests, traits: Traits) -> tuple[Requests, list[Any]]:
    """Make new items. Return them after their requests, which may have been split."""
    gear = table.rules.require_gear()
    table.accept_options("item add", **traits.extras)
    requests = [one for each in gear.join(requests) for one in gear.separate(each, traits)]
    if len(requests) > limits.ITEMS_CARRIED:
        raise Refused(f"That is {len(requests):,} items. List up to {limits.ITEMS_CARRIED}.")
    return requests, [gear.make(each, traits) for each in requests]


def require_room_on_pile(table: AnyTable) -> None:
    if len(table.pile) > limits.ITEMS_IN_A_PILE:
        raise Refused("The pile here is full. Be rid of it with /item use.")


def require_may_create(table: AnyTable, creature: AnyCreature) -> None:
    """Refuse to let a player create items during combat."""
    if table.controller is not Controller.GM and table.in_combat(creature):
        raise Refused("Gear cannot be conjured in a fight. Ask the GM, or use /item take.")


def pay(table: AnyTable, creature: AnyCreature, action: str) -> None:
    """Spend one action on handling gear, if the creature is in a fight that has begun."""
    if table.in_combat(creature):
        turns.spend(table, creature, 1, action)


def part_with(table: AnyTable, creature: AnyCreature, requests: Requests) -> list[Any]:
    """Remove the requested items from a creature, and return them."""
    gear, creature = table.rules.require_gear(), table.current(creature)
    if not (requests and means_all(requests, creature.items)):
        return _remove(table, creature, requests)
    parted = [item for item in carried(creature.items) if not gear.why_fixed(creature, item)]
    if not parted:
        raise Refused(f"{creature.name} is carrying nothing to part with.")
    table.set_items(creature, (item for item in creature.items if item not in parted))
    return [*map(loose, parted)]


def _remove(table: AnyTable, creature: AnyCreature, requests: Requests) -> list[Any]:
    gear, parted = table.rules.require_gear(), []
    for each in requests:
        creature = table.current(creature)
        item = gear.choose(each.name, carried(creature.items), f"item on {creature.name}")
        rest, taken = split_off(creature.items, item, each)
        for gone in (item for item in creature.items if item not in rest):
            if reason := gear.why_fixed(creature, gone):
                raise Refused(reason)
        table.set_items(creature, rest)
        parted += taken
    return parted


def pick_up(table: AnyTable, creature: AnyCreature, request: ItemRequest) -> list[Any]:
    """Remove items from the pile, a fallen foe or the creature's own storage, and return them."""
    gear = table.rules.require_gear()
    if (special := gear.pick_up(table, creature, request)) is not None:
        return special
    found = gear.choose(request.name, pile.within_reach(table, creature), "item within reach")
    if any(item is found for item in creature.items):
        rest, taken = split_off(creature.items, found, request)
        table.set_items(creature, rest)
        return taken
    for foe in pile.fallen_foes_near(table, creature):
        if not pile.needs_next_square(table, foe):
            if any(item.name == found.name for item in foe.items):
                pile.add_loot(table, foe)
        elif any(item is found for item in foe.items):
            # The pile has no square, so the rest of its gear has to stay on it.
            rest, taken = split_off(foe.items, found, request)
            table.set_items(foe, rest)
            return [*map(loose, taken)]
    found = gear.choose(request.name, pile.lying(table, gear.place_of(creature)), "item")
    table.pile, taken = split_off(table.pile, found, request)
    return taken


def check_limits(table: AnyTable, before: AnyCreature) -> None:
    """Refuse if a creature now has too many items, and then call the game's `after_change`."""
    if len(table.current(before).items) > max(limits.ITEMS_CARRIED, len(before.items)):
        raise Refused(
            f"{before.name} can keep {limits.ITEMS_CARRIED} different items. "
            "Drop some with /item drop."
        )
    table.rules.require_gear().after_change(table, before)


def record(
    table: AnyTable,
    creature: AnyCreature,
    verb: str,
    items: Sequence[Item],
    *,
    to: CreatureRef | None = None,
    owner: CreatureRef | None = None,
    on_sheet: bool = False,
    asked: Requests = (),
) -> None:
    """Record that a creature did something with items, without revealing a foe's item details."""
    gear, who = table.rules.require_gear(), table.ref(creature)
    named = tuple(map(gear.label if who.stats_hidden and not on_sheet else gear.describe, items))
    table.record(GearHandled(who, verb, named, to, on_sheet, notes_of(asked), owner))


def notes_of(requests: Requests) -> tuple[str, ...]:
    return tuple(dict.fromkeys(note for each in requests for note in each.notes))[:_MOST_NOTES]


def split_off(
    items: Sequence[ItemT], item: ItemT, request: ItemRequest
) -> tuple[tuple[ItemT, ...], list[ItemT]]:
    """Split the requested items from a list. Return the remaining items and those taken.

    With no count, `torch` means one, while `torches`, `all oil` and `gold` mean all of them.
    """
    # An item chosen by more than its name, such as `broken lamps`, means only that stack.
    every = None if is_among(request.name, [item]) else item.count
    return gather(items, item, request.count or (every if request.means_several(item.name) else 1))


def means_all(requests: Requests, items: Sequence[Item]) -> bool:
    """Check for the word `all` alone, unless one of these items has it as a name."""
    name = fold(requests[0].name)
    is_alone = len(requests) == 1 and requests[0].count is None
    return is_alone and name in _EVERYTHING and not any(fold(item.name) == name for item in items)


def receive_all(table: AnyTable, creature: AnyCreature, items: Sequence[Item]) -> None:
    gear = table.rules.require_gear()
    for item in gear.in_order(items):
        gear.receive(table, table.current(creature), item)
    check_limits(table, creature)
