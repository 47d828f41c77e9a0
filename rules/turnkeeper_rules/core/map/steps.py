"""Taking a token along a path on the true map, whether it walks or is pushed."""

from collections.abc import Container, Iterable
from dataclasses import replace
from itertools import pairwise

from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable

from . import fog, paths, positions, zones
from .events import Seen
from .paths import Path
from .squares import Block


def clear_part(
    table: AnyTable, mover: AnyCreature, planned: Path, passable: Container[str] = ()
) -> tuple[Path, list[AnyCreature]]:
    """Cut a path at the first thing in the way, so that it ends on nobody who is standing.

    Return also whom it ran into. It goes through those with a `passable` id.
    """
    terrain, size = positions.require_map(table).terrain, table.board.tokens[mover.id].size
    standing = positions.standing(table, apart_from={mover.id})
    ground = zones.walled(terrain, zones.on_map(table))
    span = Block.around(planned).grown(size - 1)
    near = [(other, block) for other, block in standing if block.overlaps(span)]

    def those_at(at: Square) -> list[AnyCreature]:
        block = paths.filled(terrain, size, at)
        return [other for other, there in near if there.overlaps(block)]

    path, met = planned, []
    for index, (start, end) in enumerate(pairwise(planned), 1):
        is_open = paths.can_step(ground, size, start, end)
        met = [other for other in those_at(end) if other.id not in passable] if is_open else []
        if met or not is_open:
            path = planned[:index]
            break
    while len(path) > 1 and those_at(path[-1]):
        path = path[:-1]
    return path, met


def take(table: AnyTable, mover: AnyCreature, path: Path, trail: Path) -> tuple[Path, Seen]:
    """Put a token at the end of a path. Return the trail with that added, and how much was seen."""
    seen = seen_of(table, mover, path)
    if seen and table.board.tokens[mover.id].unseen:
        fog.reveal(table, [mover])
    positions.put(table, mover, replace(table.board.tokens[mover.id], at=path[-1]))
    if not table.current(mover).hidden:
        trail = joined(trail, seen)
    show(table, mover, trail)
    return trail, _how_much(path, seen)


def run_into(table: AnyTable, met: Iterable[AnyCreature]) -> None:
    fog.reveal(table, (creature for creature in met if creature.hidden))


def joined(trail: Path, more: Path) -> Path:
    return trail + more[trail[-1:] == more[:1] :]


def show(table: AnyTable, mover: AnyCreature, trail: Path) -> None:
    """Make a trail the one that the picture shows, unless it is empty."""
    if trail:
        table.board = replace(table.board, mover=mover.id, trail=trail)


def is_at(table: AnyTable, creature: AnyCreature, at: Square) -> bool:
    return is_present(table, creature) and table.board.tokens[creature.id].at == at


def is_present(table: AnyTable, creature: AnyCreature) -> bool:
    return creature.id in table.creatures and positions.is_on_map(table, creature)


def seen_of(table: AnyTable, mover: AnyCreature, path: Path) -> Path:
    """Return the positions along a path at which the party has the mover in sight."""
    if not fog.is_on(table) or not mover.is_monster:
        return path
    terrain, size = positions.require_map(table).terrain, table.board.tokens[mover.id].size
    seen = fog.in_sight(table)
    return tuple(at for at in path if seen[paths.filled(terrain, size, at).slices].any())


def _how_much(path: Path, seen: Path) -> Seen:
    if len(seen) == len(path):
        return "all"
    if not seen:
        return "none"
    return "end" if seen[-1] == path[-1] else "part"
