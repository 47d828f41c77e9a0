"""Moving, and dragging what is too much to carry."""

from collections.abc import Sequence
from dataclasses import replace

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.gear import pile, verbs
from turnkeeper_rules.core.gear.item_lists import ItemRequest, Traits
from turnkeeper_rules.core.gear.stacks import carried, find, is_among, stack
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.parsing.names import fold, hint, matches
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.dummies.gear import armor, bodies, load
from turnkeeper_rules.games.dummies.gear.hooks import GEAR
from turnkeeper_rules.games.dummies.gear.items import DummiesItem
from turnkeeper_rules.games.dummies.sheet import DummiesCreature, DummiesTable
from turnkeeper_rules.refusal import Refused

from . import engagement
from .events import DragChanged, Moved


def move(table: DummiesTable, creature: DummiesCreature) -> None:
    """Move without a map."""
    turns.spend(table, creature, 1, "move")
    engagement.break_off(table, creature)
    table.record(Moved(table.ref(creature), armor.speed(creature), creature.sheet.dragging))


def after_move(table: DummiesTable, creature: DummiesCreature) -> None:
    engagement.break_off(table, creature)
    bodies.bring_along(table, creature)


def permit(creature: DummiesCreature, action: str) -> None:
    if creature.sheet.dragging and action not in ("move", "drag"):
        raise Refused(f"{creature.name} is dragging, and can only /move. /drag stop is free.")


def start_dragging(
    table: DummiesTable, creature: DummiesCreature, requests: Sequence[ItemRequest]
) -> None:
    """Start dragging fallen creatures, nearby items or carried gear, up to twice the usual load."""
    turns.spend(table, creature, 1, "drag")
    bodies.follow(table)
    before = table.current(creature)
    table.set_sheet(before, replace(before.sheet, dragging=True))
    names = tuple(_take_hold(table, table.current(creature), each) for each in requests)
    table.record(DragChanged(table.ref(creature), names, armor.speed(table.current(creature))))
    verbs.check_limits(table, before)


def stop_dragging(
    table: DummiesTable, creature: DummiesCreature, leave: Sequence[ItemRequest] = ()
) -> None:
    """Stop dragging, which costs no Action on the creature's turn.

    If `leave` names nothing, bodies are set down and everything else is kept.
    """
    if not creature.sheet.dragging:
        raise Refused(f"{creature.name} is not dragging anything. /drag start begins it.")
    if table.controller is not Controller.GM or not turns.is_out(table, creature):
        turns.spend(table, creature, 0, "drag")
    held = (item for item in carried(creature.items) if item.kind == "body")
    leave = leave or [ItemRequest(body.name, body.count) for body in held]
    left = verbs.part_with(table, creature, leave)
    pile.add(table, left, creature.sheet.place)
    after = table.set_sheet(creature, replace(table.current(creature).sheet, dragging=False))
    if (excess := load.of(after) - load.limit(after)) > 0:
        raise Refused(
            f"{after.name} would have load {load.of(after)}, and can carry {load.limit(after)}. "
            f"By weight: {load.itemised(after.items)}. "
            f"Name in “leave” what stays behind, weighing {excess} more at least."
        )
    table.record(DragChanged(table.ref(after), tuple(map(GEAR.label, left)), None))
    verbs.check_limits(table, creature)


def _take_hold(table: DummiesTable, creature: DummiesCreature, request: ItemRequest) -> str:
    """Add what is to be dragged to a creature's items, and return its name.

    It may be on the ground, already carried, or a new item that the request describes.
    """
    bodies.require_next_to(table, creature, request.name)
    fallen = [each.name for each in bodies.lying_near(table, creature)]
    around = pile.within_reach(table, creature)
    seen = (fold(other.name) for other in table.creatures.values() if not other.hidden)
    # A whole name, such as `Bo`, is not the start of `bow`.
    is_lying = any(fold(item.name) == fold(request.name) for item in around)
    may_be_item = is_lying or fold(request.name) not in seen
    if matches(request.name, fallen) or (may_be_item and is_among(request.name, around)):
        items = verbs.pick_up(table, creature, request)
    elif may_be_item and not request.count and is_among(request.name, carried(creature.items)):
        return GEAR.label(find(request.name, carried(creature.items), "item"))
    else:
        items = [_described(table, creature, request, [*fallen, *(each.name for each in around)])]
    table.set_items(creature, stack(table.current(creature).items, *items))
    return ", ".join(map(GEAR.label, items))


def _described(
    table: DummiesTable, creature: DummiesCreature, request: ItemRequest, known: list[str]
) -> DummiesItem:
    item = GEAR.make(request, Traits())
    seen = (each.name for each in table.creatures.values() if not each.hidden)
    if named := matches(request.name, seen):
        raise Refused(
            f"{named[0]} is not lying here. Only the fallen can be dragged, by one hauler."
        )
    if item.kind == "gear" and item.weight is None:
        raise Refused(
            f"Nothing here is called {quote(request.name)}. {hint(request.name, known)} "
            "For something new, say what it weighs: chest weighing 15."
        )
    verbs.require_may_create(table, creature)
    return item
