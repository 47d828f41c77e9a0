"""The pile, which is whatever lies on the ground in a channel, and the gear of fallen foes."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import filterfalse
from typing import Any

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.state import AnyCreature, Item
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, md

from .stacks import carried, loose, stack


@event("bodies_left")
class BodiesLeft(Event):
    of: tuple[CreatureRef, ...]

    def describe(self, viewer: Viewer) -> Markup:
        names = listing([each.name for each in self.of])
        opening = "The body of {} stays" if len(self.of) == 1 else "The bodies of {} stay"
        return md("{} here. `/item take` has any loot.", md(opening, names))


def add(table: AnyTable, items: Iterable[Item], place: str) -> None:
    dropped = table.rules.require_gear().as_dropped(table, items)
    table.pile = stack(table.pile, *(replace(loose(item), place=place) for item in dropped))


def add_loot(table: AnyTable, creature: AnyCreature) -> None:
    """Move a creature's items to the pile, if it is a fallen foe.

    One that was slain unseen leaves its items too, but no body, which would name it.
    """
    if gear := table.rules.gear:
        is_slain = creature.is_monster and turns.is_slain(table, creature)
        if is_slain or _is_lootable(table, creature):
            add(table, filter(gear.is_loot, creature.items), gear.place_of(creature))
            table.set_items(creature, filterfalse(gear.is_loot, creature.items))
        gear.after_loot(table)


def add_bodies(table: AnyTable, leaving: Iterable[AnyCreature]) -> None:
    """Put on the pile the bodies of any fallen foes among these, if the game keeps them."""
    gear, left = table.rules.gear, []
    for creature in leaving:
        if gear and _is_lootable(table, creature) and (body := gear.body_of(table, creature)):
            add(table, [body], gear.place_of(creature))
            left.append(table.ref(creature))
    if left:
        table.record(BodiesLeft(tuple(left)))


def within_reach(table: AnyTable, creature: AnyCreature) -> list[Any]:
    """Return the items that can be taken: the pile's, fallen foes' and the creature's stored ones.

    Stored items are out of reach during combat.
    """
    place, own = place_of(table, creature), () if table.in_combat(creature) else creature.items
    return [
        *lying(table, place),
        *(item for foe in fallen_foes_near(table, creature) for item in loot_of(table, foe)),
        *(item for item in own if item.stored and item.place == place),
    ]


def lying(table: AnyTable, place: str) -> list[Any]:
    return [item for item in table.pile if item.place == place]


def place_of(table: AnyTable, creature: AnyCreature) -> str:
    return table.rules.require_gear().place_of(creature)


def loot_of(table: AnyTable, fallen: AnyCreature) -> list[Any]:
    return [*filter(table.rules.require_gear().is_loot, carried(fallen.items))]


def fallen_foes(table: AnyTable) -> list[AnyCreature]:
    present = *table.fighters, *positions.waiting(table)
    return [creature for creature in present if _is_lootable(table, creature)]


def fallen_foes_near(table: AnyTable, creature: AnyCreature) -> list[AnyCreature]:
    return [each for each in fallen_foes(table) if can_touch(table, creature, each)]


def can_touch(table: AnyTable, one: AnyCreature, other: AnyCreature) -> bool:
    """Check that the map lets items pass between two creatures."""
    return not needs_next_square(table, one) or positions.is_next_to(table, one, other)


def require_touch(table: AnyTable, one: AnyCreature, other: AnyCreature) -> None:
    if needs_next_square(table, one):
        positions.require_next_to(table, one, other)


def needs_next_square(table: AnyTable, creature: AnyCreature) -> bool:
    return table.rules.require_gear().needs_next_square and positions.is_on_map(table, creature)


def helpless_near(table: AnyTable, creature: AnyCreature) -> list[AnyCreature]:
    """Return those whose gear a creature can take: the beaten, and captives."""
    return [
        each
        for each in table.creatures.values()
        if turns.is_beaten(table, each) or table.is_captive(each)
        if not each.hidden and each.id != creature.id and are_together(table, each, creature)
        if can_touch(table, creature, each)
    ]


def are_together(table: AnyTable, one: AnyCreature, other: AnyCreature) -> bool:
    """Check whether two creatures are both in the fight, or both out of it and not apart."""
    if table.has_joined(one) or table.has_joined(other):
        return table.has_joined(one) and table.has_joined(other)
    return not table.rules.require_gear().why_apart(one, other)


def _is_lootable(table: AnyTable, creature: AnyCreature) -> bool:
    return creature.is_monster and not creature.hidden and turns.is_beaten(table, creature)
