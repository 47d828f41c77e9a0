"""The work that a rest does on one creature's items."""

from collections.abc import Iterable, Sequence

from turnkeeper_rules.core.gear.item_lists import ItemRequest
from turnkeeper_rules.core.gear.stacks import carried, stack
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.dummies.gear import wear
from turnkeeper_rules.games.dummies.gear.hooks import GEAR
from turnkeeper_rules.games.dummies.gear.items import DummiesItem
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable, RestPlan

from .events import Maintained


def wearing_out(creature: DummiesCreature) -> list[DummiesItem]:
    """Return the items that a rest could work on: those used today first, then the most worn."""
    items = [item for item in wear.pieces(carried(creature.items)) if item.wears_out]
    return sorted(items, key=urgency)


def needs_care(item: DummiesItem) -> bool:
    return not item.broken and (item.used or not item.maintained)


def maintained(creature: DummiesCreature, plan: RestPlan) -> list[DummiesItem]:
    return _named([item for item in wearing_out(creature) if not item.broken], plan.maintain)


def renewed(creature: DummiesCreature, plan: RestPlan) -> list[DummiesItem]:
    """Return the items whose Wear the plan clears.

    Of several items with one name, choose a broken one, or else the most worn.
    """
    items = sorted(wearing_out(creature), key=lambda item: (not item.broken, -item.wear))
    return _named(items, plan.renew)


def urgency(item: DummiesItem) -> tuple[bool, bool, int]:
    return not item.used, not needs_care(item), -item.wear


def names(
    creature: DummiesCreature, requests: Sequence[ItemRequest], *, mending: bool
) -> tuple[str, ...]:
    """Return the requested items as a plan stores them: one name for each piece."""
    items = [item for item in wearing_out(creature) if mending or not item.broken]
    chosen: list[str] = []
    for each in requests:
        name = GEAR.choose(each.name, items, f"item of {creature.name}'s to work on").name
        owned = sum(item.name == name for item in items)
        chosen += [name] * min(
            each.count or (owned if each.means_several(name) else 1), owned - chosen.count(name)
        )
    return tuple(chosen)


def carry_out(table: DummiesTable, creature: DummiesCreature, plan: RestPlan) -> None:
    """Apply a plan's work to a creature's items, and record it.

    A maintained item skips today's Wear check and this week's. Only a workshop lowers Wear or mends
    a broken item.
    """
    if not plan.maintain and not plan.renew:
        return
    table.set_items(creature, stack((), *afterwards(creature, plan)))
    work = [tuple(t.name for t in each(creature, plan)) for each in (maintained, renewed)]
    if any(work):
        table.record(Maintained(table.ref(creature), *work))


def afterwards(creature: DummiesCreature, plan: RestPlan) -> list[DummiesItem]:
    """Return a creature's items, split into pieces, as they would be after the plan's work."""
    before = wear.pieces(creature.items)
    after = list(before)
    for index in _places(before, maintained(creature, plan)):
        after[index] = replace(after[index], used=False, maintained=True)
    for index in _places(before, renewed(creature, plan)):
        after[index] = replace(after[index], wear=0, broken=False, used=False, maintained=True)
    return after


def _places(items: Sequence[DummiesItem], chosen: Iterable[DummiesItem]) -> list[int]:
    places: list[int] = []
    for item in chosen:
        places.append(next(i for i, t in enumerate(items) if t == item and i not in places))
    return places


def _named(items: list[DummiesItem], names: Sequence[str]) -> list[DummiesItem]:
    """Return the first item that matches each name, skipping names that no longer match any."""
    requests, found = list(names), []
    for item in items:
        if item.name in requests:
            requests.remove(item.name)
            found.append(item)
    return found
