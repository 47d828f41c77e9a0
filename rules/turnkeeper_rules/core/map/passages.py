"""Ways between maps: the stairs that the party stands on, and leaving and entering a map."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from turnkeeper_rules.core.model.maps import SOLID, Ground, Square
from turnkeeper_rules.core.model.state import HOME, PARTY, AnyCreature
from turnkeeper_rules.core.model.stock import Stairs
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.refusal import Refused

from . import editing, positions
from .events import Entered
from .squares import Block, filled_with

Flight = tuple[Square, Stairs]
"""A square, and where the stairs on it lead."""


def visitors(table: AnyTable) -> list[AnyCreature]:
    """List those on the map who go with the party: all but the monsters that wait there."""
    return [c for c, _ in positions.everyone(table) if c.id not in table.board.waiting]


def party_on(table: AnyTable) -> list[AnyCreature]:
    return [c for c in visitors(table) if c.side == PARTY and not c.hidden]


def place_of(table: AnyTable, creature: AnyCreature) -> str:
    return table.rules.gear.place_of(creature) if table.rules.gear else HOME


def stairs_here(table: AnyTable) -> Flight | None:
    """Return stairs that one of the party stands on. Standing there is how they are found."""
    if not (flights := [*_flights(table)]):
        return None
    for member in party_on(table):
        at = table.board.tokens[member.id].at
        for block, stairs in flights:
            if block.overlaps(positions.block_of(table, member) or Block.at(at)):
                return at, stairs
    return None


def leave(table: AnyTable, group: Sequence[AnyCreature], place: str) -> None:
    """Take a group off the map, and note where the party left it."""
    placed = [member for member in group if positions.is_on_map(table, member)]
    if placed:
        at = table.board.tokens[placed[0].id].at
        table.board = replace(table.board, left_at=at, left_in=place, mover=None, trail=())
    for member in placed:
        positions.remove(table, member)


def enter(
    table: AnyTable, group: Sequence[AnyCreature], at: Square | None, back: Stairs | None = None
) -> None:
    """Put a group around a square, or else the way in. `back` is where its stairs came from."""
    terrain = positions.require_map(table).terrain
    returning = (
        block.corners[0]
        for block, stairs in _flights(table)
        if back and fold(stairs.map) == fold(back.map)
    )
    ways = filter(None, (at, *returning, *_ways_in(table)))
    start = next((way for way in ways if terrain.holds(way) and terrain.at(way) not in SOLID), None)
    if start is None:
        raise Refused("That map has nowhere to stand.")
    # Room for one more, so that a lone arrival too can stand beside whoever is there.
    sizes = [table.rules.squares_across(member.sheet) for member in group]
    tokens = editing.free_tokens(table, start, sizes if len(sizes) > 1 else [*sizes, 1], group)
    for member, token in zip(group, tokens, strict=False):
        positions.put(table, member, token)
    if back and not any(fold(stairs.map) == fold(back.map) for _, stairs in _flights(table)):
        table.board = replace(table.board, way_back=(start, back))
    table.record(Entered(tuple(member.name for member in group if not member.hidden), start))


def _flights(table: AnyTable) -> Iterator[tuple[Block, Stairs]]:
    for stock in table.map.stock if table.map else ():
        if stock.stairs:
            yield Block(*stock.bounds), stock.stairs
    if way_back := table.board.way_back:
        yield Block.at(way_back[0]), way_back[1]


def _ways_in(table: AnyTable) -> Iterator[Square | None]:
    battle_map = positions.require_map(table)
    yield from (battle_map.entrance, table.board.left_at)
    for ground in (Ground.STAIRS, Ground.FLOOR):
        for y, x in np.argwhere(filled_with(battle_map.terrain, ground))[:1].tolist():
            yield Square(x, y)
