"""Rations: what counts as one, and who eats whose."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from turnkeeper_rules.core.gear.item_requests import head
from turnkeeper_rules.core.gear.stacks import split
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.dummies.expedition.events import Ate
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable

from .items import DummiesItem

Group = Sequence[DummiesCreature]

_RATION = re.compile(r"(?:.* )?(?:rations?|food|provisions?)")


def is_ration(item: DummiesItem) -> bool:
    return _names_a_ration(item.name) and not item.stored and not item.broken


def rations(creatures: Iterable[DummiesCreature]) -> int:
    return sum(item.count for each in creatures for item in each.items if is_ration(item))


def unfed(group: Group) -> list[DummiesCreature]:
    return [each for each in group if each.sheet.fed_on != each.sheet.day]


def shortfall(group: Group) -> int:
    """Return how many of a group at one place would go without today."""
    return max(0, len(unfed(group)) - rations(group))


def days(group: Group) -> int:
    """Return for how many more days there is a ration a head: today too, if any has yet to eat."""
    to_feed = len(unfed(group))
    already_eaten = len(group) - to_feed if to_feed else 0
    return (rations(group) + already_eaten) // len(group)


def note_meal(table: DummiesTable, creature: DummiesCreature) -> None:
    sheet = table.current(creature).sheet
    table.set_sheet(creature, replace(sheet, fed_on=sheet.day))


def feed(table: DummiesTable, group: Group) -> list[DummiesCreature]:
    """Feed those who have not eaten today, and return any who go hungry.

    All eat their own first. The rest are fed by whoever has most, and the hurt before the others.
    """
    stock = Counter({each.id: rations([each]) for each in group})
    hungry = []
    for eater in sorted(unfed(group), key=lambda each: (not stock[each.id], not _is_hurt(each))):
        owner = eater.id if stock[eater.id] else max(stock, key=stock.__getitem__)
        if stock[owner]:
            stock[owner] -= 1
            _spend_one(table, table.creatures[owner])
            note_meal(table, eater)
        else:
            hungry.append(eater)
    return hungry


def report(before: Group, after: Group, hungry: Counter[str]) -> Ate:
    """Sum up a stretch of meals. `hungry` counts the days that each went without, by name."""
    left = rations(after)
    return Ate(rations(before) - left, left, days(after), tuple(hungry.items()))


@lru_cache(maxsize=1024)
def _names_a_ration(name: str) -> bool:
    return _RATION.fullmatch(head(name)) is not None


def _is_hurt(creature: DummiesCreature) -> bool:
    return bool(creature.sheet.injuries or creature.sheet.afflictions)


def _spend_one(table: DummiesTable, owner: DummiesCreature) -> None:
    table.set_items(owner, split(owner.items, next(filter(is_ration, owner.items)), 1)[0])
