"""Wear checks, which add Wear to an item and eventually break it."""

from collections.abc import Iterable, Sequence

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.gear.item_lists import ItemRequest
from turnkeeper_rules.core.gear.stacks import carried, stack
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.dummies.combat import house_rules
from turnkeeper_rules.games.dummies.combat.events import WearChecked
from turnkeeper_rules.games.dummies.combat.outcomes import Roll
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable
from turnkeeper_rules.refusal import Refused

from . import hands, item_names
from .items import MOST_WEAR, DummiesItem

SCORE = 10
_MOST_PIECES = 24


def test(table: DummiesTable, item: DummiesItem) -> tuple[DummiesItem, Roll]:
    """Roll a Wear check, and return the changed item and the roll.

    Durability is the Skill and Wear is the Difficulty. An item that passes gains a point of Wear,
    and one that fails breaks.
    """
    roll = house_rules.check(table, SCORE, item.durability, item.wear)
    worn = replace(item, wear=min(MOST_WEAR, item.wear + 1))
    return worn if roll.passed else item_names.broken(item), roll


def check(table: DummiesTable, owner: DummiesCreature, item: DummiesItem) -> DummiesItem:
    """Make a Wear check for an item that has just been used, and record it."""
    after, roll = test(table, replace(item, used=True))
    table.record(WearChecked(table.ref(owner), item.name, roll, after.wear))
    return hands.swap(table, owner, item, after)


def pieces(items: Iterable[DummiesItem]) -> list[DummiesItem]:
    """Split stacks into pieces: the units that make their own Wear checks.

    A stack of bundled or weightless items stays as one piece, as does a very large one.
    """
    parted: list[DummiesItem] = []
    for item in items:
        apart = item.wears_out and not item.stored and item.bundle == 1
        if apart and 1 < item.count <= item.total_weight <= _MOST_PIECES:
            parted += [replace(item, count=1)] * item.count
        else:
            parted.append(item)
    return parted


def strain(table: DummiesTable, creature: DummiesCreature, requests: Sequence[ItemRequest]) -> None:
    """Make a Wear check for improper use. The use itself is an `/act` or a `/check`."""
    if table.controller is not Controller.GM and table.in_combat(creature):
        turns.spend(table, creature, 0, "strain")
    for each in requests:
        creature = table.current(creature)
        items = pieces(creature.items)
        named = table.rules.require_gear().choose(each.name, carried(items), "item to strain")
        # Of the items with that name, prefer an unbroken one, and then the one in hand.
        alike = (item for item in carried(items) if item.name == named.name)
        item = min(alike, key=lambda item: (item.broken, not item.equipped))
        if item.broken or not item.wears_out:
            why = "is already broken" if item.broken else "does not wear out"
            raise Refused(f"{item.name} {why}. Spend it with /item use, or drop it.")
        check(table, table.set_items(creature, items), item)
        table.set_items(creature, stack((), *table.current(creature).items))
