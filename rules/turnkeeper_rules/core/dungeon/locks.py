"""Picking and forcing a door that is known to be locked."""

from typing import Literal

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.map import doors, positions, sight
from turnkeeper_rules.core.map.doors import Door
from turnkeeper_rules.core.map.events import DoorLocked
from turnkeeper_rules.core.map.squares import Block, Mask, filled_with, mask_of, shifted
from turnkeeper_rules.core.model.maps import SOLID, SQUARE_FEET, TURN_SECONDS
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from . import pacing

NEARBY_FEET = 30


def nearby(table: AnyTable, creature: AnyCreature) -> Mask:
    """Return the squares that a creature can work on from where it is, with their walls."""
    terrain, token = positions.require_map(table).terrain, positions.require_token(table, creature)
    seen = sight.seen_from(terrain, (token.at,))
    beside = shifted(seen, 1, 0) | shifted(seen, -1, 0) | shifted(seen, 0, 1) | shifted(seen, 0, -1)
    near = mask_of(terrain, [Block.at(token.at, token.size).grown(NEARBY_FEET // SQUARE_FEET)])
    return near & (seen | (beside & filled_with(terrain, SOLID)))


def is_near(table: AnyTable, creature: AnyCreature, door: Door) -> bool:
    near = nearby(table, creature)
    return any(near[square.y, square.x] for square in door.squares)


def work_on(
    table: AnyTable, creature: AnyCreature, door: Door, task: Literal["pick", "force"]
) -> None:
    """Try to open it. Picking takes ten minutes, and forcing one minute or an action."""
    lock = doors.catch_of(table, door)
    if lock is None or not lock.tried:
        raise Refused(f"The door at {door} is not known to be locked. Try it with /map door.")
    if task == "pick":
        pacing.require_exploring(table, "Picking a lock")
    if not pacing.is_exploring(table):
        doors.require_beside(table, creature, door)
    elif not is_near(table, creature, door):
        raise Refused(f"{creature.name} is too far from the door at {door}. Use /move first.")
    turns.spend_on_map(table, creature, 1, "door")
    if table.rules.try_task(table, table.current(creature), task, lock.difficulty):
        doors.toggle(table, door, creature)
    else:
        table.record(DoorLocked(str(door), table.ref(creature), again=True))
    pacing.spend(table, [creature], TURN_SECONDS if task == "pick" else pacing.MINUTE)
