"""Where stock cuts a walk short: on a trap, before one that was found, or in sight of monsters."""

from typing import NamedTuple

from turnkeeper_rules.core.map.paths import Path
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.model.stock import Stock, Used
from turnkeeper_rules.core.model.table import AnyTable

from . import lookout, stocked, traps
from .stock_events import TrapAhead


class Stop(NamedTuple):
    last: int
    """The index in the path of the last position that is reached."""
    trap: Stock | None = None
    avoids: bool = False
    """The trap is on the next position, and not on that one."""


def first(table: AnyTable, mover: AnyCreature, path: Path) -> Stop | None:
    """Find where a walk must end. Monsters know their own dungeon, and nothing stops them."""
    if mover.side != PARTY:
        return None
    sighting = lookout.first_sighting(table, mover, path)
    if stepped := traps.first_along(table, mover, path[: sighting + 1] if sighting else path):
        index, stock = stepped
        avoids = index > 1 and Used.TRAP_FOUND in stocked.used(table, stock)
        return Stop(index - avoids, stock, avoids)
    return Stop(sighting) if sighting else None


def meet(table: AnyTable, mover: AnyCreature, stop: Stop) -> None:
    if stop.trap and stop.avoids:
        table.record(TrapAhead(table.ref(mover), str(stocked.block_of(stop.trap))))
    elif stop.trap:
        traps.spring_under(table, mover)
