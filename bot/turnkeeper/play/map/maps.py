"""Use cases: making, drawing on and clearing a channel's map, and taking it to another channel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files.encoding import MIB
from turnkeeper.store.queries import backgrounds
from turnkeeper.store.records import Encounter, SavedMap
from turnkeeper_rules.core.map import editing, fog, positions, squares
from turnkeeper_rules.core.map.events import MapChanged, MapEdited
from turnkeeper_rules.core.model.maps import BattleMap
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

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
    remarks = [*new.remarks, *(_take_away(context) if had_one else ())]
    background = await _keep(context, new.jpeg) if new.jpeg else None
    table.map = replace(new.map, background=background)
    terrain = new.map.terrain
    size = f"{new.map.name} is {terrain.width}x{terrain.height} squares."
    replaced = "It replaces the last one, which /undo brings back." if had_one else ""
    foggy = "Fog is on: players see only what the party has seen." if fog.is_on(table) else ""
    advice = "Put creatures on it with /map place."
    context.record(MapEdited(" ".join(filter(None, (size, replaced, *remarks, foggy, advice)))))
    context.record(MapChanged("new"))


def clear(context: PlayContext) -> None:
    context.require_gm("clear the map")
    positions.require_map(context.table)
    context.record(MapEdited(" ".join(("The map is put away.", *_take_away(context)))))
    context.record(MapChanged("cleared"))


def draw(context: PlayContext, what: str, at: str) -> None:
    """Draw on a square, a block, or a list of them."""
    context.require_gm("draw on the map")
    terrain = positions.require_map(context.table).terrain
    parts = squares.listed(at)
    if len(parts) > _MOST_BLOCKS:
        raise Refused(f"List up to {_MOST_BLOCKS} squares or blocks at a time.")
    editing.draw(context.table, what, [squares.read_block(terrain, each) for each in parts])


async def waiting(context: PlayContext) -> list[SavedMap]:
    """List the imported maps that have neither a channel nor a fight to follow."""
    fights = await context.records.read(Encounter)
    every = (await context.records.read(SavedMap)).values()
    found = (each for each in every if each.channel_id is None and each.follows not in fights)
    return sorted(found, key=lambda each: (each.map.name, each.id))


async def bring(context: PlayContext, map_id: str) -> None:
    context.require_gm("bring a map here")
    saved = next((each for each in await waiting(context) if each.id == map_id), None)
    if saved is None:
        raise Refused("That map is no longer waiting. See /map show.")
    _move_here(context, saved)


async def tie_to(context: PlayContext, fight: Encounter) -> None:
    """Have the map under a fight follow it, as the fight loses its channel."""
    for each in list((await context.records.read(SavedMap)).values()):
        if each.channel_id == fight.channel_id:
            context.records.update(each, follows=fight.id)


async def bring_with(context: PlayContext, fight: Encounter) -> None:
    """Move a fight's map to this channel, before the fight itself moves."""
    for each in list((await context.records.read(SavedMap)).values()):
        if each.follows == fight.id or (fight.channel_id and each.channel_id == fight.channel_id):
            _move_here(context, each)


def _move_here(context: PlayContext, saved: SavedMap) -> None:
    here = context.caller.channel_id
    if saved.channel_id != here:
        if context.table.map:
            raise Refused(
                "That brings its own map, and this channel has another. "
                "Use a thread, or /map clear first."
            )
        context.record(MapEdited(f"{saved.map.name} is now here."))
        context.record(MapChanged("new"))
    context.records.update(saved, channel_id=here, follows=None)


def _take_away(context: PlayContext) -> list[str]:
    """Remove the map. Return a sentence on any monsters that its fog leaves hidden."""
    table = context.table
    placed = (each for each, _ in positions.everyone(table))
    unseen = [each.name for each in placed if each.hidden and table.board.tokens[each.id].unseen]
    table.map = None
    return [f"Still hidden, until /encounter reveal: {listing(unseen)}."] if unseen else []


async def _keep(context: PlayContext, jpeg: bytes) -> str:
    records = context.records
    used = (each.map.background for each in (await records.read(SavedMap)).values())
    if (
        await backgrounds.size(records.connection, [*filter(None, used)]) + len(jpeg)
        > BACKGROUND_BYTES
    ):
        raise Refused(
            f"A campaign keeps {BACKGROUND_BYTES // MIB} MiB of pictures under its maps. "
            "Use /map clear in a channel whose map you no longer need."
        )
    await backgrounds.drop_unused(records.connection, records.campaign_id)
    return await backgrounds.add(records.connection, records.campaign_id, jpeg)
