"""Hauling fallen creatures. A hauled body is an item that refers to its creature by id.

A dead foe's creature goes with its fight. Its body stays on the pile, as an item like any other.
"""

from dataclasses import replace

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.gear import pile
from turnkeeper_rules.core.map import paths, positions
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import shorten
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable

from . import load
from .items import HEAVIEST, HUMANOID_WEIGHT, DummiesItem


def of(creature: DummiesCreature) -> DummiesItem:
    """Return the body item for a creature, whose weight includes all that the creature carries."""
    name = shorten(creature.name, limits.LABEL_LENGTH)
    weight = min(HEAVIEST, HUMANOID_WEIGHT + load.of(creature))
    return DummiesItem(name=name, kind="body", weight=weight, body_of=creature.id)


def left_by(table: DummiesTable, creature: DummiesCreature) -> DummiesItem | None:
    """Return the body of a dead foe, without its gear, unless someone is hauling it already."""
    if not creature.has(DEAD) or bearer(table, creature):
        return None
    return replace(of(creature), weight=HUMANOID_WEIGHT, body_of=None)


def hauled(creature: DummiesCreature) -> list[DummiesItem]:
    return [item for item in creature.items if item.body_of]


def bearer(table: DummiesTable, fallen: DummiesCreature) -> DummiesCreature | None:
    bearers = (c for c in table.creatures.values() for t in c.items if t.body_of == fallen.id)
    return next(bearers, None)


def lying_near(table: DummiesTable, creature: DummiesCreature) -> list[DummiesCreature]:
    """Return the fallen creatures that this one could start hauling."""
    return [
        each
        for each in table.creatures.values()
        if turns.is_out(table, each) and not each.hidden and each.id != creature.id
        if pile.are_together(table, each, creature) and not bearer(table, each)
        if pile.can_touch(table, creature, each)
    ]


def require_next_to(table: DummiesTable, creature: DummiesCreature, name: str) -> None:
    """Refuse if this is the whole name of a fallen creature that the map puts out of reach."""
    for each in table.creatures.values():
        if fold(each.name) == fold(name) and turns.is_out(table, each) and not each.hidden:
            positions.require_next_to(table, creature, each)


def bring_along(table: DummiesTable, hauler: DummiesCreature) -> None:
    """Put each creature that is being hauled on its hauler's square."""
    at = positions.require_token(table, hauler).at
    for item in hauled(hauler):
        fallen = table.creatures.get(item.body_of or "")
        if fallen and (token := table.board.tokens.get(fallen.id)):
            fits = paths.has_room(positions.require_map(table).terrain, token.size)[at.y, at.x]
            positions.put(table, fallen, replace(token, at=at) if fits else token)


def set_down(table: DummiesTable, creature: DummiesCreature) -> None:
    """Release every body that a creature is hauling."""
    creature = table.current(creature)
    if hauled(creature):
        _hold(table, creature, [item for item in creature.items if not item.body_of])


def let_go_of(table: DummiesTable, fallen: DummiesCreature) -> None:
    """Have whoever is hauling a creature release it."""
    if hauler := bearer(table, fallen):
        _hold(table, hauler, [item for item in hauler.items if item.body_of != fallen.id])


def follow(table: DummiesTable) -> None:
    """Update the weight of each hauled body, and release any that is awake or is held twice."""
    for creature in list(table.creatures.values()):
        if hauled(creature):
            items = (_as_it_is_now(table, creature, item) for item in creature.items)
            _hold(table, creature, [item for item in items if item])


def _as_it_is_now(
    table: DummiesTable, hauler: DummiesCreature, item: DummiesItem
) -> DummiesItem | None:
    fallen = table.creatures.get(item.body_of or "")
    if fallen is None:
        return item
    # While its hauler fought in another channel, someone here may have taken hold of it too.
    first = bearer(table, fallen) or hauler
    return of(fallen) if turns.is_out(table, fallen) and first.id == hauler.id else None


def _hold(table: DummiesTable, creature: DummiesCreature, items: list[DummiesItem]) -> None:
    """Set a hauler's items. Stop dragging if its last body is gone and it can carry the rest."""
    lightened = len(items) < len(creature.items) and not any(t.body_of for t in items)
    table.set_items(creature, items)
    if lightened and load.weigh(items) <= creature.sheet.max_load:
        table.set_sheet(creature, replace(creature.sheet, dragging=False))
