"""Doors, whether they fill a square or are thin: finding, opening and closing them."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.model.events import PLAYERS, Viewer
from turnkeeper_rules.core.model.maps import SQUARE_FEET, Catch, Ground, Square, Terrain, Token
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused, Unclear

from . import fog, paths, positions, sight, thin_walls
from .events import DoorLocked, DoorUsed, Seen
from .squares import Block, filled_with, mask_of, read_square

_OPENS_TO = {
    Ground.DOOR: Ground.OPEN_DOOR,
    Ground.SECRET_DOOR: Ground.OPEN_DOOR,
    Ground.BARS: Ground.OPEN_BARS,
}
_CLOSES_TO = {Ground.OPEN_DOOR: Ground.DOOR, Ground.OPEN_BARS: Ground.BARS}
_BETWEEN = re.compile(r"[/|:,-]")


@dataclass(frozen=True)
class Door:
    sides: tuple[tuple[Square, Square], ...]
    """The pairs of squares that it parts. One that fills a square has that square twice."""
    is_open: bool
    thin: int | None = None
    """Its position in `Terrain.doors`."""

    @property
    def squares(self) -> set[Square]:
        return {square for pair in self.sides for square in pair}

    def __str__(self) -> str:
        return "/".join(map(str, dict.fromkeys(self.sides[0])))


@lru_cache(maxsize=32)
def listed(terrain: Terrain) -> tuple[Door, ...]:
    """Return a terrain's doors, apart from any that lie wholly in unseen squares."""
    ys, xs = np.nonzero(filled_with(terrain, "".join((*_OPENS_TO, *_CLOSES_TO))))
    squares = map(Square, xs.tolist(), ys.tolist())
    thick = (Door(((each, each),), terrain.at(each) in _CLOSES_TO) for each in squares)
    thin = (
        Door(thin_walls.sides(line, terrain.width, terrain.height), index in terrain.opened, index)
        for index, line in enumerate(terrain.doors)
    )
    return tuple(
        door
        for door in (*thick, *thin)
        if any(terrain.at(square) is not Ground.UNSEEN for square in door.squares)
    )


@lru_cache(maxsize=8)
def all_open(terrain: Terrain) -> Terrain:
    opening = {ord(closed): opened for closed, opened in _OPENS_TO.items()}
    rows = tuple(row.translate(opening) for row in terrain.rows)
    return replace(terrain, rows=rows, opened=tuple(range(len(terrain.doors))))


def open_but(terrain: Terrain, closed: Collection[str]) -> Terrain:
    """Open every door but the secret ones, and those with these names."""
    rows, opened = [list(row) for row in terrain.rows], set(terrain.opened)
    for door in listed(terrain):
        if door.is_open or str(door) in closed or is_secret(terrain, door):
            continue
        if door.thin is None:
            [square] = door.squares
            rows[square.y][square.x] = _OPENS_TO[terrain.at(square)]
        else:
            opened.add(door.thin)
    return replace(terrain, rows=tuple(map("".join, rows)), opened=tuple(sorted(opened)))


def is_secret(terrain: Terrain, door: Door) -> bool:
    return door.thin is None and terrain.at(door.sides[0][0]) is Ground.SECRET_DOOR


def crossed(terrain: Terrain, start: Square, end: Square) -> Door | None:
    """Return a closed door that is in the way of a step."""
    swept = set(Block.around((start, end)).squares)
    closed = (door for door in listed(terrain) if not door.is_open)
    return next((d for d in closed if any(set(pair) <= swept for pair in d.sides)), None)


def catch_of(table: AnyTable, door: Door) -> Catch | None:
    name = str(door)
    return next((c for c in positions.require_map(table).catches if c.door == name), None)


def known_locks(table: AnyTable) -> set[str]:
    """Return the names of the doors that the party has found locked."""
    return {catch.door for catch in positions.require_map(table).catches if catch.tried}


def forget_untried_locks(table: AnyTable) -> None:
    """Leave only the locks that the party knows of, so that no odds depend on the others."""
    if table.map:
        set_catches(table, {catch.door for catch in table.map.catches if not catch.tried})


def is_known_to_stop(table: AnyTable, creature: AnyCreature, door: Door) -> bool:
    return creature.side == PARTY and str(door) in known_locks(table)


def set_catches(table: AnyTable, names: Collection[str], *new: Catch) -> None:
    """Take any catches off the doors with these names, and add others."""
    battle_map = positions.require_map(table)
    catches = *(catch for catch in battle_map.catches if catch.door not in names), *new
    if len(catches) > limits.LOCKS:
        raise Refused(f"A map takes {limits.LOCKS} locks and secret doors with a difficulty.")
    if catches != battle_map.catches:
        table.map = replace(battle_map, catches=catches)


def uncover(table: AnyTable, door: Door) -> None:
    """Make a secret door a plain, closed one."""
    set_catches(table, [str(door)])
    battle_map = positions.require_map(table)
    opened = _toggled(battle_map.terrain, door)
    table.map = replace(battle_map, terrain=_toggled(opened, door))


def in_the_way(
    terrain: Terrain, token: Token, ends: Iterable[Square]
) -> tuple[Door, Square] | None:
    """If only closed doors bar the way to some squares, return the first and the step before it."""
    goal = mask_of(terrain, map(Block.at, ends))
    if paths.routes(terrain, token.size, token.at).nearest(goal) is not None:
        return None
    with_doors_open = paths.routes(all_open(terrain), token.size, token.at)
    end = with_doors_open.nearest(goal)
    barred = (
        (door, step[0])
        for step in pairwise(with_doors_open.path_to(end) if end else ())
        if not paths.can_step(terrain, token.size, *step)
        for door in listed(terrain)
        if not door.is_open and door.squares & set(step)
    )
    return next(barred, None)


def beside(table: AnyTable, viewer: Viewer, *creatures: AnyCreature) -> list[Door]:
    """List the doors that each creature is next to, of those that a viewer knows of."""
    blocks = [block for creature in creatures if (block := positions.block_of(table, creature))]
    if not blocks:
        return []
    terrain = fog.known(table, viewer)
    known = listed(terrain)
    return [door for block in blocks for door in known if _is_beside(terrain, block, door)]


def named_squares(typed: str) -> set[Square]:
    """Read a door's name: `D4`, or `D4/D5` for the thin one between those."""
    return {read_square(each) for each in _BETWEEN.split(typed, maxsplit=1)}


def find(table: AnyTable, viewer: Viewer, typed: str, user: AnyCreature | None = None) -> Door:
    """Find a door by its square. A thin one goes by either square beside it, or by both."""
    named = named_squares(typed)
    found = [door for door in listed(fog.known(table, viewer)) if named <= door.squares]
    if not found:
        where = "/".join(map(str, sorted(named)))
        known = "" if viewer.gm else " that the party knows of"
        raise Refused(f"There is no door at {where}{known}. /map show has the doors.")
    found = [door for door in found if door.thin is None] or found
    if user:
        near = beside(table, viewer, user)
        found = [door for door in found if door in near] or found
    if len(names := list(dict.fromkeys(map(str, found)))) > 1:
        raise Unclear(f"That could be the door at {listing(names, 'or')}.", names, typed)
    return found[0]


def use(table: AnyTable, creature: AnyCreature, door: Door) -> None:
    """Have a creature open or close a door that it is next to, for an action in a fight.

    A lock stops only the party. Those who live there have the keys.
    """
    positions.require_token(table, creature)
    is_retry = is_known_to_stop(table, creature, door)
    turns.spend_on_map(table, creature, 0 if is_retry else 1, "door")
    require_beside(table, creature, door)
    lock = None if door.is_open else catch_of(table, door)
    if (
        lock
        and creature.side == PARTY
        and not is_secret(positions.require_map(table).terrain, door)
    ):
        set_catches(table, [lock.door], replace(lock, tried=True))
        table.record(DoorLocked(lock.door, table.ref(creature)))
    else:
        toggle(table, door, creature)


def require_beside(table: AnyTable, creature: AnyCreature, door: Door) -> None:
    terrain, block = positions.require_map(table).terrain, positions.block_of(table, creature)
    if block is None or not _is_beside(terrain, block, door):
        raise Refused(f"{creature.name} is not next to the door at {door}. Use /move first.")


def toggle(table: AnyTable, door: Door, by: AnyCreature | None = None) -> None:
    """Open a closed door, or close an open one. Once opened, it is neither secret nor locked."""
    if door.is_open and door.thin is None and _is_held_open(table, door, by):
        return
    set_catches(table, [str(door)])
    battle_map, before = positions.require_map(table), fog.in_sight(table)
    was_located = _is_located(table, by)
    table.map = replace(battle_map, terrain=_toggled(battle_map.terrain, door))
    either = before | fog.in_sight(table)
    seen: Seen = "all" if was_located or _is_located(table, by) else "part"
    if not any(either[square.y, square.x] for square in door.squares):
        seen = "none"
    table.record(DoorUsed(str(door), not door.is_open, table.ref(by) if by else None, seen))


def _toggled(terrain: Terrain, door: Door) -> Terrain:
    if door.thin is not None:
        # A file may give one doorway as two leaves, or twice.
        leaves = {d.thin for d in listed(terrain) if d.thin is not None and str(d) == str(door)}
        opened = set(terrain.opened) - leaves if door.is_open else {*terrain.opened, *leaves}
        return replace(terrain, opened=tuple(sorted(opened)))
    [square] = door.squares
    rows, ground = list(terrain.rows), (_OPENS_TO | _CLOSES_TO)[terrain.at(square)]
    rows[square.y] = rows[square.y][: square.x] + ground + rows[square.y][square.x + 1 :]
    return replace(terrain, rows=tuple(rows))


def _is_held_open(table: AnyTable, door: Door, by: AnyCreature | None) -> bool:
    """Refuse to close a door on anyone. If the party knew of nobody there, it finds out."""
    doorway = Block.around(door.squares)
    there = [each for each, block in positions.everyone(table) if block.overlaps(doorway)]
    if there and by and not by.is_monster and all(each.hidden for each in there):
        fog.reveal(table, there)
    elif there:
        name = min(there, key=lambda each: each.hidden).name
        raise Refused(f"{name} is in the doorway at {door}, so it cannot be closed.")
    return bool(there)


def _is_beside(terrain: Terrain, block: Block, door: Door) -> bool:
    for pair in door.sides:
        sides = [Block.at(square) for square in pair]
        if all(block.feet_to(side) <= SQUARE_FEET for side in sides) and (
            door.thin is None or any(sight.sees(terrain, block, side) for side in sides)
        ):
            return True
    return False


def _is_located(table: AnyTable, creature: AnyCreature | None) -> bool:
    return creature is not None and creature.id not in fog.out_of_sight(table, PLAYERS)
