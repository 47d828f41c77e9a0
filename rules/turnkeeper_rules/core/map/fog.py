"""Fog: what the party sees now, and what it remembers. All that players learn of a map is here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.maps import SOLID, Ground, Square, Terrain
from turnkeeper_rules.core.model.options import DARK, FOG
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from . import darkness, paths, positions, sight, thin_walls
from .darkness import Glow
from .events import MonstersMet, Walked
from .squares import Block, Mask, filled_with, grid, mask_of, require_on_map, rows_of, shifted

_MOST_GLANCES = 60
"""After a longer walk, the party has looked around from this many of its squares, evenly spaced.

In the dark it looks from all, since a light reaches too little way to fill the gaps.
"""


class _Look(NamedTuple):
    """The squares that the party looks from and, in the dark, all that it can see by."""

    eyes: tuple[Square, ...]
    glows: frozenset[Glow] | None


def is_on(table: AnyTable) -> bool:
    if table.map is None:
        return False
    option = table.option(FOG)
    return (table.map.is_dungeon or table.option(DARK)) if option == "auto" else option == "on"


def in_sight(table: AnyTable) -> Mask:
    """Return the squares that the party sees now, with the walls and doors that bound them."""
    terrain = positions.require_map(table).terrain
    return _noticed(terrain, _look(table)) if is_on(table) else ~mask_of(terrain)


def in_view(table: AnyTable, *, on_the_way: bool = False) -> Mask:
    """As `in_sight` under fog, whether or not that is on. It can add what this step's walks saw."""
    look = _look(table, _glances(table) if on_the_way else ())
    return _noticed(positions.require_map(table).terrain, look)


def seen_by(table: AnyTable, looker: AnyCreature, eyes: tuple[Square, ...]) -> Mask:
    """Return what one of the party would see from some squares."""
    glows = _glows(table, [(looker, eye) for eye in eyes])
    return _seen(positions.require_map(table).terrain, _Look(eyes, glows))


def in_dim_light(table: AnyTable) -> Mask:
    """Return the squares that the party sees now, but not in bright light."""
    terrain = positions.require_map(table).terrain
    if not (darkness.falls(table) and is_on(table)):
        return mask_of(terrain)
    return in_sight(table) & ~darkness.lit(terrain, darkness.lamps(table, "bright"))


def known(table: AnyTable, viewer: Viewer) -> Terrain:
    """Return the terrain as a viewer knows it. To players, a secret door is a wall."""
    terrain, board = positions.require_map(table).terrain, table.board
    if viewer.gm:
        return terrain
    if not is_on(table):
        return _without_secrets(terrain)
    memory = _remembered(terrain, board.seen, board.seen_open, _look(table))
    if stale := [line for line in board.stale_walls if not shows(table, line)]:
        return replace(memory, walls=thin_walls.joined((memory.walls, *stale)))
    return memory


def shows(table: AnyTable, line: str) -> bool:
    """Check whether the party now sees where a thin wall or door is, or was."""
    return _borders(in_sight(table), line)


def located(table: AnyTable, viewer: Viewer) -> list[tuple[AnyCreature, Block]]:
    """List those on the map whose squares a viewer knows."""
    return _located(table, viewer, positions.everyone(table))


def unlocated(table: AnyTable, viewer: Viewer, among: Iterable[AnyCreature]) -> set[str]:
    """As `out_of_sight`, for a few."""
    blocks = positions.blocks(table)
    placed = [(creature, blocks[creature.id]) for creature in among if creature.id in blocks]
    return {c.id for c, _ in placed} - {c.id for c, _ in _located(table, viewer, placed)}


def _located(
    table: AnyTable, viewer: Viewer, placed: list[tuple[AnyCreature, Block]]
) -> list[tuple[AnyCreature, Block]]:
    placed = [pair for pair in placed if viewer.sees(pair[0])]
    if viewer.gm or not is_on(table) or not any(creature.is_monster for creature, _ in placed):
        return placed
    seen = in_sight(table)
    return [(c, block) for c, block in placed if not c.is_monster or block.meets(seen)]


def out_of_sight(table: AnyTable, viewer: Viewer) -> set[str]:
    """Return the ids of those on the map whose squares a viewer does not know."""
    return table.board.tokens.keys() - {creature.id for creature, _ in located(table, viewer)}


def require_known(table: AnyTable, viewer: Viewer, square: Square) -> None:
    """Refuse a square that is off the map or unseen. Under fog, players cannot tell which."""
    terrain = known(table, viewer)
    is_unseen = not terrain.holds(square) or terrain.at(square) is Ground.UNSEEN
    if is_unseen and is_on(table) and not viewer.gm:
        raise Refused(f"The party has not seen {square}. /map show has what it knows.")
    require_on_map(terrain, square)


def update(table: AnyTable) -> None:
    """Remember what the party sees, and reveal the foes in it. Call it after every change."""
    if table.map is None:
        return
    terrain, board, seen = table.map.terrain, table.board, None
    if is_on(table):
        look = _look(table, _glances(table))
        memory = _remembered(terrain, board.seen, board.seen_open, look)
        if look.eyes and (memory.rows, memory.opened) != (board.seen, board.seen_open):
            table.board = replace(board, seen=memory.rows, seen_open=memory.opened)
        seen = _noticed(terrain, look)
        if board.stale_walls:
            stale = tuple(line for line in board.stale_walls if not _borders(seen, line))
            table.board = replace(table.board, stale_walls=stale)
    met = (
        table.creatures.get(id)
        for id, block in positions.blocks(table).items()
        if board.tokens[id].unseen and (seen is None or block.meets(seen))
    )
    reveal(table, filter(None, met))


def reveal(table: AnyTable, creatures: Iterable[AnyCreature]) -> None:
    """Show the party creatures on the map that it has just come upon."""
    creatures = list(creatures)
    for each in creatures:
        positions.put(table, each, replace(table.board.tokens[each.id], unseen=False))
    turns.reveal(table, *creatures)
    left_to_gm = (c for c in creatures if c.hidden and c.id not in table.board.residents)
    if table.fight is None and any(left_to_gm):
        table.record_once(MonstersMet())


def _borders(seen: Mask, line: str) -> bool:
    pairs = thin_walls.sides(line, seen.shape[1], seen.shape[0])
    return any(seen[square.y, square.x] for pair in pairs for square in pair)


def _look(table: AnyTable, glances: Sequence[tuple[AnyCreature, Square]] = ()) -> _Look:
    eyes = (*_eyes(table), *(square for _, square in glances))
    return _Look(eyes, _glows(table, glances))


def _glows(
    table: AnyTable, glances: Sequence[tuple[AnyCreature, Square]]
) -> frozenset[Glow] | None:
    if not table.option(DARK):
        return None
    ranges = {
        id: max(darkness.groping_range(table, walker), table.rules.light(table, walker).dim)
        for id, walker in {walker.id: walker for walker, _ in glances}.items()
    }
    passed = ((square, ranges[walker.id]) for walker, square in glances)
    return frozenset((*darkness.lamps(table), *_sensed(table), *passed))


def _sensed(table: AnyTable) -> Iterator[Glow]:
    """Yield what the party makes out with no light. It can hear where a known foe is."""
    for creature, block in positions.everyone(table):
        if not creature.hidden:
            is_ours = _looks_for_the_party(table, creature)
            feet = darkness.groping_range(table, creature) if is_ours else 0
            yield from ((square, feet) for square in block.squares)


def _eyes(table: AnyTable) -> tuple[Square, ...]:
    blocks = positions.blocks(table)
    placed = [c for c in table.creatures.values() if not c.is_monster and c.id in blocks]
    looking = [blocks[c.id] for c in placed if _looks_for_the_party(table, c)]
    return tuple([square for block in looking for square in block.squares])


def _looks_for_the_party(table: AnyTable, creature: AnyCreature) -> bool:
    return not (creature.is_monster or creature.hidden or table.rules.is_down(creature))


def _glances(table: AnyTable) -> list[tuple[AnyCreature, Square]]:
    """Return the squares that the party has walked through in this step, each after its walker."""
    terrain = positions.require_map(table).terrain
    passed: dict[tuple[Square, str], AnyCreature] = {}
    is_dark = table.option(DARK)
    for walk in (each for each in table.events if isinstance(each, Walked)):
        creature, token = table.creatures.get(walk.who.id), table.board.tokens.get(walk.who.id)
        if creature and token and _looks_for_the_party(table, creature):
            blocks = (paths.filled(terrain, token.size, each) for each in walk.path)
            # Only in the dark does it matter who looks.
            who = creature.id if is_dark else ""
            passed |= {(square, who): creature for block in blocks for square in block.squares}
    glances = [(walker, square) for (square, _), walker in passed.items()]
    return glances if is_dark else glances[:: len(glances) // _MOST_GLANCES + 1]


def _seen(terrain: Terrain, look: _Look) -> Mask:
    in_line = sight.seen_from(terrain, look.eyes)
    return in_line if look.glows is None else in_line & darkness.lit(terrain, look.glows)


@lru_cache(maxsize=64)
def _noticed(terrain: Terrain, look: _Look) -> Mask:
    """No line reaches the centre of a wall, so one is noticed from the square that it faces."""
    seen = _seen(terrain, look)
    beside = shifted(seen, 1, 0) | shifted(seen, -1, 0) | shifted(seen, 0, 1) | shifted(seen, 0, -1)
    return seen | (beside & filled_with(terrain, SOLID))


@lru_cache(maxsize=32)
def _remembered(
    terrain: Terrain, seen: tuple[str, ...], seen_open: tuple[int, ...], look: _Look
) -> Terrain:
    """Lay what these eyes see over what was seen before."""
    now = _noticed(terrain, look)
    before = grid(seen) if seen else np.uint8(ord(Ground.UNSEEN))
    rows = rows_of(np.where(now, grid(_without_secrets(terrain).rows), before))

    def was_open(index: int, door: str) -> bool:
        return index in (terrain.opened if _borders(now, door) else seen_open)

    opened = tuple(index for index, door in enumerate(terrain.doors) if was_open(index, door))
    return replace(terrain, rows=rows, opened=opened)


@lru_cache(maxsize=32)
def _without_secrets(terrain: Terrain) -> Terrain:
    rows = tuple(row.replace(Ground.SECRET_DOOR, Ground.WALL) for row in terrain.rows)
    return replace(terrain, rows=rows)
