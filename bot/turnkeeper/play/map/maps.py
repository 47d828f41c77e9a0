"""Use cases: making, drawing on and clearing maps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files.encoding import MIB
from turnkeeper.store import tables
from turnkeeper.store.queries import backgrounds
from turnkeeper.store.records import Character, SavedBoard, SavedMap
from turnkeeper_rules.core.map import editing, fog, positions, squares
from turnkeeper_rules.core.map.events import MapChanged, MapEdited
from turnkeeper_rules.core.model.maps import BattleMap, Board
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing.names import pick
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from . import crossing

DEFAULT_SIZE = "20x15"
BACKGROUND_BYTES = 6 * MIB
"""For all of a campaign's maps together, so that its export fits in one file."""
_MOST_BLOCKS = 100


@dataclass(frozen=True)
class NewMap:
    map: BattleMap
    jpeg: bytes | None = None
    remarks: Sequence[str] = ()
    """Sentences for the GM, on what was assumed or left out."""


async def new(context: PlayContext, size: str | None) -> None:
    context.require_gm("make a map")
    terrain = editing.open_floor(*squares.read_size(size or DEFAULT_SIZE))
    await lay_out(context, NewMap(BattleMap(terrain=terrain)))


async def lay_out(context: PlayContext, new: NewMap) -> None:
    """Make this the channel's map, in place of any other."""
    context.require_gm("import a map")
    table, had_one = context.table, context.table.map is not None
    unseen = [fighter for fighter in table.fighters if _awaits_sight(table.board, fighter)]
    if table.map and table.map.is_saved:
        new = replace(new, remarks=[*new.remarks, f"{table.map.name} stays saved."])
        crossing.put_aside(context)
    remarks = [*new.remarks, *(await _discard(context, table.saved_map) if table.saved_map else ())]
    background = await _keep(context, new.jpeg) if new.jpeg else None
    table.map = replace(new.map, background=background)
    for monster in unseen:
        positions.hold_back(table, monster)
    if unseen:
        remarks.append(f"Hidden until placed and seen: {_names(unseen)}.")
    terrain = new.map.terrain
    size = f"{new.map.name} is {terrain.width}x{terrain.height} squares."
    replaced = "It replaces the last one, which /undo brings back." if had_one else ""
    foggy = "Fog is on: players see only what the party has seen." if fog.is_on(table) else ""
    advice = "Put creatures on it with /map place."
    context.record(MapEdited(" ".join(filter(None, (size, replaced, *remarks, foggy, advice)))))
    context.record(MapChanged("new"))


async def clear(context: PlayContext, name: str | None = None) -> None:
    """Remove the map here, or any other by its name."""
    context.require_gm("clear the map")
    table, saved = context.table, context.table.saved_map
    if name is not None:
        every = await named(context)
        saved = every[pick(name, every, "map")]
    if saved is None:
        raise Refused("There is no map here. /map list has those in other channels.")
    is_here = saved.channel_id == context.caller.channel_id
    unseen = [c for c in table.fighters if is_here and _awaits_sight(table.board, c)]
    remarks = await _discard(context, saved)
    if unseen:
        remarks.append(f"Still hidden, until /encounter reveal: {_names(unseen)}.")
    context.record(MapEdited(" ".join((f"{saved.map.name} is put away.", *remarks))))
    if is_here:
        context.record(MapChanged("cleared"))


async def named(context: PlayContext) -> dict[str, SavedMap]:
    """Return all of the campaign's maps, each under a distinct name."""
    context.require_gm("list the maps")
    every = (await context.records.read(SavedMap)).values()
    return lookup.distinctly_named(every, lambda saved: saved.map.name)


def draw(context: PlayContext, what: str, at: str, difficulty: int | None = None) -> None:
    """Draw on a square, a block, or a list of them."""
    context.require_gm("draw on the map")
    terrain = positions.require_map(context.table).terrain
    if "/" in at and what != "floor":
        editing.lock(context.table, what, at, difficulty)
        return
    parts = squares.listed(at.replace("/", ":"))  # Floor on both sides removes a thin wall.
    if len(parts) > _MOST_BLOCKS:
        raise Refused(f"List up to {_MOST_BLOCKS} squares or blocks at a time.")
    blocks = [squares.read_block(terrain, part) for part in parts]
    editing.draw(context.table, what, blocks, difficulty)


def picture_bytes(context: PlayContext, sizes: Mapping[str, int]) -> int:
    """Add up the pictures under the maps that have been read. Those kept for undo do not count."""
    every = context.records.all(SavedMap).values()
    return sum(sizes.get(saved.map.background or "", 0) for saved in every)


def _awaits_sight(board: Board, creature: AnyCreature) -> bool:
    return creature.hidden and board.is_unseen(creature.id)


def _names(creatures: Sequence[AnyCreature]) -> str:
    return listing([creature.name for creature in creatures])


async def _discard(context: PlayContext, saved: SavedMap) -> list[str]:
    """Delete a map, and the monsters that wait on it. Return a sentence on any of those."""
    records = context.records
    boards = await records.read(SavedBoard, tables.boards.c.map_id == saved.id)
    characters = await records.read(Character, tables.characters.c.map_id == saved.id)
    [board] = [board for board in boards.values() if board.map_id == saved.id]
    monsters = [c for c in characters.values() if c.map_id == saved.id and not c.retired]
    for record in (saved, board, *monsters):
        records.delete(record)
    names = _names([monster.creature for monster in monsters])
    return [f"Gone with it, unless you /undo: {names}."] if monsters else []


async def _keep(context: PlayContext, jpeg: bytes) -> str:
    records = context.records
    await records.read(SavedMap)
    sizes = await backgrounds.sizes(records.connection, records.campaign_id)
    if picture_bytes(context, sizes) + len(jpeg) > BACKGROUND_BYTES:
        raise Refused(
            f"A campaign keeps {BACKGROUND_BYTES // MIB} MiB of pictures under its maps. "
            "See them with /map list, and free one with /map clear and its name."
        )
    await backgrounds.drop_unused(records.connection, records.campaign_id)
    return await backgrounds.add(records.connection, records.campaign_id, jpeg)
