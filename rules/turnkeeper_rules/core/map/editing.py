"""What the GM does to a map: drawing on it, and placing creatures."""

from collections.abc import Sequence
from dataclasses import replace

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.core.model.maps import SOLID, Catch, Ground, Square, Terrain, Token
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from . import doors, fog, paths, positions, thin_walls
from .events import MapChanged, MapEdited, Placed, Seen
from .squares import Block, grid, mask_of, require_on_map, rows_of

DRAWABLE = {
    "wall": Ground.WALL,
    "floor": Ground.FLOOR,
    "rough": Ground.ROUGH,
    "door": Ground.DOOR,
    "locked door": Ground.DOOR,
    "secret door": Ground.SECRET_DOOR,
    "window": Ground.WINDOW,
}
_RIMS = {Ground.FLOOR: 0.15, Ground.DOOR: 0, Ground.SECRET_DOOR: 0, Ground.WINDOW: 0}
"""These remove the thin walls under them. Floor spares a rim, so that a room keeps its own."""


def open_floor(width: int, height: int) -> Terrain:
    return Terrain((Ground.FLOOR * width,) * height)


def draw(
    table: AnyTable, what: str, blocks: Sequence[Block], difficulty: int | None = None
) -> None:
    _require_use_for(what, difficulty)
    battle_map, known = positions.require_map(table), fog.known(table, PLAYERS)
    ground, where = DRAWABLE[what], listing([*map(str, blocks)])
    for creature, there in positions.everyone(table) if ground in SOLID else ():
        if any(there.overlaps(block) for block in blocks):
            raise Refused(f"{creature.name} is at {there}. Move it first, with /map place.")
    codes = grid(battle_map.terrain.rows).copy()
    codes[mask_of(battle_map.terrain, blocks)] = ord(ground)
    rows = rows_of(codes)
    table.map = replace(battle_map, terrain=replace(battle_map.terrain, rows=rows))
    removed = _remove_thin(table, blocks, _RIMS[ground]) if ground in _RIMS else ""
    drawn = [str(square) for square in dict.fromkeys(s for block in blocks for s in block.squares)]
    _fit_catches(table, drawn, what, difficulty)
    if table.map == battle_map:
        has_thin = battle_map.terrain.walls and ground is Ground.FLOOR
        advice = " To remove a thin wall, name the squares on both sides." if has_thin else ""
        raise Refused(f"That changes nothing: {where} is {what} already.{advice}")
    # Someone who is fighting in another channel must not come back inside a wall.
    tokens = table.board.tokens.items()
    kept = {id: each for id, each in tokens if rows[each.at.y][each.at.x] not in SOLID}
    table.board = replace(table.board, tokens=kept)
    also = " The thin walls and doors there are gone." if removed else ""
    table.record(MapEdited(f"{where}: {what}.{also}"))
    if fog.known(table, PLAYERS).rows != known.rows or (removed and fog.shows(table, removed)):
        table.record(MapChanged("drawn"))


def lock(table: AnyTable, what: str, typed: str, difficulty: int | None) -> None:
    """Make a thin door, which is named as in `C2/D2`, a locked or a plain one."""
    _require_use_for(what, difficulty)
    if what not in ("door", "locked door"):
        raise Refused("Between two squares, draw a door, a locked door or floor.")
    door = doors.find(table, GM, typed)
    if door.is_open:
        doors.toggle(table, door)
    _fit_catches(table, [str(door)], what, difficulty)
    table.record(MapEdited(f"{door}: {what}."))


def _require_use_for(what: str, difficulty: int | None) -> None:
    if difficulty is not None and what not in ("locked door", "secret door"):
        raise Refused("Only a locked door or a secret door has a difficulty.")


def _fit_catches(table: AnyTable, names: Sequence[str], what: str, difficulty: int | None) -> None:
    """Give these doors the catches of what was drawn, and drop those of doors that are gone."""
    battle_map = positions.require_map(table)
    held = {catch.door for catch in battle_map.catches}
    gone = held - set(map(str, doors.listed(battle_map.terrain))) if held else held
    has_catch = what == "locked door" or difficulty is not None
    new = (Catch(name, difficulty) for name in names if has_catch)
    doors.set_catches(table, {*names, *gone}, *new)


def _remove_thin(table: AnyTable, blocks: Sequence[Block], rim: float) -> str:
    """Remove the thin walls and doors in some blocks, and return their lines."""
    battle_map, board = positions.require_map(table), table.board
    terrain, ground = battle_map.terrain, thin_walls.ground_under(blocks, rim)
    walls, cut_out = thin_walls.cut(terrain.walls, ground)
    kept = [i for i, door in enumerate(terrain.doors) if not thin_walls.is_on(door, ground)]
    gone = {i: door for i, door in enumerate(terrain.doors) if i not in kept}
    if not cut_out and not gone:
        return ""

    def renumbered(indexes: Sequence[int]) -> tuple[int, ...]:
        return tuple(kept.index(index) for index in indexes if index in kept)

    left = tuple(terrain.doors[index] for index in kept)
    terrain = replace(terrain, walls=walls, doors=left, opened=renumbered(terrain.opened))
    thin_walls.require_sound(terrain)
    table.map = replace(battle_map, terrain=terrain)
    closed = (door for index, door in gone.items() if index not in board.seen_open)
    stale = *board.stale_walls, *filter(None, (cut_out, *closed) if fog.is_on(table) else ())
    table.board = replace(
        board, seen_open=renumbered(board.seen_open), stale_walls=stale[-limits.THIN_DOORS :]
    )
    return thin_walls.joined((cut_out, *gone.values()))


def place(
    table: AnyTable, group: Sequence[AnyCreature], at: Square, size: int | None = None
) -> None:
    """Put a creature on a square, or a group on the nearest free ones. Each keeps its size."""
    before, unlocated = table.board.tokens, fog.out_of_sight(table, PLAYERS)
    sizes = [
        size or (before[c.id].size if c.id in before else table.rules.squares_across(c.sheet))
        for c in group
    ]
    for creature, token in zip(group, free_tokens(table, at, sizes, group), strict=True):
        positions.put(table, creature, replace(token, unseen=table.board.is_unseen(creature.id)))
    out_of_sight = fog.out_of_sight(table, PLAYERS)
    for creature in group:
        token, is_new = table.board.tokens[creature.id], creature.id not in before
        seen: Seen = "all"
        if creature.id in out_of_sight:
            seen = "none" if is_new or creature.id in unlocated else "part"
            if is_new and not creature.hidden and table.has_joined(creature):
                table.put(replace(creature, hidden=True))
                positions.put(table, creature, replace(token, unseen=True))
        if creature.id == table.board.mover and seen != "none":
            table.board = replace(table.board, mover=None, trail=())
        table.record(Placed(table.ref(creature), token.at, seen))


def take_off(table: AnyTable, group: Sequence[AnyCreature]) -> None:
    placed = [each for each in group if positions.is_on_map(table, each)]
    if not placed:
        raise Refused(f"{listing([each.name for each in group])}: nobody there is on the map.")
    for creature in placed:
        if creature.hidden and table.board.is_unseen(creature.id):
            positions.hold_back(table, creature)
        else:
            positions.remove(table, creature)
        table.record(Placed(table.ref(creature), None))


def free_tokens(
    table: AnyTable, at: Square, sizes: Sequence[int], leaving: Sequence[AnyCreature] = ()
) -> list[Token]:
    """Find room for tokens of these sizes: one exactly at a square, or several around it."""
    terrain = positions.require_map(table).terrain
    require_on_map(terrain, at)
    if terrain.at(at) in SOLID:
        raise Refused(f"Nobody can stand at {at}. Name a free square, or use /map draw.")
    standing = positions.standing(table, apart_from={each.id for each in leaving})
    if len(sizes) == 1:
        if not paths.has_room(terrain, sizes[0])[at.y, at.x]:
            raise Refused(f"That creature does not fit with its top left square at {at}.")
        for each, block in standing:
            if block.overlaps(paths.filled(terrain, sizes[0], at)):
                raise Refused(f"{each.name} is at {block}. Name a free square.")
        return [Token(at, sizes[0])]
    taken, routes = mask_of(terrain, (block for _, block in standing)), paths.routes(terrain, 1, at)
    tokens: list[Token] = []
    for size in sizes:
        free = ~paths.covering(terrain, size, taken)
        spot = routes.nearest(free & paths.fits(terrain, size))
        spot = spot or routes.nearest(free & paths.has_room(terrain, size))
        if spot is None:
            raise Refused(f"There is room for only {len(tokens)} of them around {at}.")
        taken[paths.filled(terrain, size, spot).slices] = True
        tokens.append(Token(spot, size))
    return tokens
