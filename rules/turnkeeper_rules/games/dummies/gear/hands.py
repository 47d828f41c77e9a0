"""The items that a creature holds in its two hands."""

from turnkeeper_rules.core.gear.stacks import loose, split, stack
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable

from .items import DummiesItem

HANDS = 2


def held(creature: DummiesCreature) -> list[DummiesItem]:
    return [item for item in creature.items if item.equipped and item.hands]


def weapons(creature: DummiesCreature) -> list[DummiesItem]:
    return [t for t in creature.items if t.equipped and t.is_weapon and not t.broken]


def shield(creature: DummiesCreature) -> DummiesItem | None:
    shields = (t for t in creature.items if t.equipped and t.kind == "shield" and not t.broken)
    return next(shields, None)


def in_the_way(creature: DummiesCreature, item: DummiesItem) -> list[DummiesItem]:
    """Return the held items that must be put away to hold `item`.

    Items of the same sort (weapon or shield) go first, then a second weapon, then the rest.
    """
    latest_first = held(creature)[::-1]
    holding = sorted(latest_first, key=lambda t: t.is_weapon != item.is_weapon)
    away = [each for each in holding if each.kind == item.kind == "shield"]
    for each in holding:
        used = sum(t.hands for t in holding) - sum(t.hands for t in away)
        if used + item.hands > HANDS and not any(each is t for t in away):
            away.append(each)
    return away


def take_up(
    table: DummiesTable, creature: DummiesCreature, item: DummiesItem, *, first: bool = False
) -> DummiesItem:
    """Put one item of a stack in hand, and put away whatever is needed to make room.

    With `first`, it goes to the front of the creature's items, so that attacks prefer it.
    """
    creature = table.current(creature)
    away = in_the_way(creature, item)
    items, taken = split(creature.items, item, 1)
    for each in away:
        items, _ = split(items, each)
    taken = replace(taken, equipped=True)
    items = stack(items, *map(loose, away))
    table.set_items(creature, (taken, *items) if first else (*items, taken))
    return taken


def swap(
    table: DummiesTable, creature: DummiesCreature, old: DummiesItem, new: DummiesItem
) -> DummiesItem:
    """Replace an item with a changed copy, at the same position in the creature's items."""
    items = list(table.current(creature).items)
    items[items.index(old)] = new
    table.set_items(creature, items)
    return new


def use(table: DummiesTable, creature: DummiesCreature, item: DummiesItem) -> DummiesItem:
    """Mark an item as used today."""
    return item if item.used else swap(table, creature, item, replace(item, used=True))
