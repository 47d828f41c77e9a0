"""Changing the channel's map for a saved one, after a step in which the party has gone there.

A journey or a proposal is played without I/O, so the maps are read and changed here, afterwards.
"""

from collections.abc import Sequence

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store import tables
from turnkeeper.store.records import Character, Encounter, SavedBoard, SavedMap
from turnkeeper_rules.core.map import passages
from turnkeeper_rules.core.map.events import MapEdited, SetOff
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.model.stock import Stairs
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.refusal import Refused

from . import relocating


async def follow(context: PlayContext) -> None:
    """Bring the map up to date with stairs that were taken, and with any change of place."""
    if context.encounter:
        return
    table = context.table
    for event in [event for event in table.events if isinstance(event, SetOff)]:
        group = [table.creatures[id] for id in event.who]
        place = passages.place_of(table, group[0])
        await _cross(context, group, place, event.to, event.by_stairs_at)
    for (origin, place), group in _travellers(context).items():
        is_mapped = find(await saved_maps(context), place)
        if is_mapped and is_mapped is table.saved_map:
            group = [member for member in group if member.id not in table.board.tokens]
        if group and (is_mapped or (table.map and table.map.is_saved)):
            await _cross(context, group, origin, Stairs(place) if is_mapped else None)


async def saved_maps(context: PlayContext) -> list[SavedMap]:
    every = (await context.records.read(SavedMap)).values()
    return sorted((saved for saved in every if saved.map.is_saved), key=lambda s: s.map.name)


def find(saved_maps: Sequence[SavedMap], name: str) -> SavedMap | None:
    return next((saved for saved in saved_maps if fold(saved.map.name) == fold(name)), None)


def put_aside(context: PlayContext) -> None:
    """Take the map out of this channel as it is, with the monsters that wait on it."""
    table = context.table
    if saved := table.saved_map:
        if visitors := passages.visitors(table):
            passages.leave(table, visitors, passages.place_of(table, visitors[0]))
        context.records.update(saved, channel_id=None)


async def require_free(context: PlayContext, saved: SavedMap, ids: Sequence[str]) -> None:
    """Refuse a map that others are using in another channel."""
    records = context.records
    fights = (await records.read(Encounter)).values()
    boards = (await records.read(SavedBoard, tables.boards.c.map_id == saved.id)).values()
    [board] = [stored.board for stored in boards if stored.map_id == saved.id]
    others = (board.tokens.keys() - set(ids)) & {member.id for member in context.roster}
    is_elsewhere = saved.channel_id not in (None, context.caller.channel_id)
    if (is_elsewhere and others) or any(relocating.goes_with(saved, fight) for fight in fights):
        raise Refused("That map is in use in another channel.")


def _travellers(context: PlayContext) -> dict[tuple[str, str], list[AnyCreature]]:
    """Group those whose place this step has changed, by where they were and where they are."""
    table = context.table
    groups: dict[tuple[str, str], list[AnyCreature]] = {}
    for before, after in context.records.changes(Character):
        if before and after.creature.side == PARTY and after.id in table.creatures:
            way = (
                passages.place_of(table, before.creature),
                passages.place_of(table, after.creature),
            )
            if way[0] != way[1]:
                groups.setdefault(way, []).append(after.creature)
    return groups


async def _cross(
    context: PlayContext,
    group: Sequence[AnyCreature],
    origin: str,
    to: Stairs | None,
    by_stairs_at: Square | None = None,
) -> None:
    """The step itself stands even if this fails, since it may be a long journey."""
    table, here = context.table, context.table.saved_map
    back = Stairs(here.map.name, by_stairs_at) if here and by_stairs_at else None
    there = find(await saved_maps(context), to.map) if to else None
    if not by_stairs_at:
        passages.leave(table, group, origin)
    try:
        if there:
            await require_free(context, there, [member.id for member in group])
            await context.records.read(Character, tables.characters.c.map_id == there.id)
        if there and to:
            with table.attempt():
                passages.leave(table, group, origin)
                _lay_out(context, there)
                passages.enter(table, group, to.at and Square(*to.at), back)
            return
    except Refused as refusal:
        context.announce(f"🗺️ {refusal}")
    if here and here.map.is_saved and not passages.party_on(table):
        put_aside(context)
        context.announce("🗺️ The party leaves the map, which stays as it is until they return.")


def _lay_out(context: PlayContext, saved: SavedMap) -> None:
    here = context.table.saved_map
    if here and here.id == saved.id:
        return
    if passages.party_on(context.table):
        raise Refused("Others are still on the map here. The GM can use /map go in a thread.")
    put_aside(context)
    if here and not here.map.is_saved:
        context.record(MapEdited(f"{here.map.name} is put aside. /map list brings it back."))
    context.records.update(saved, channel_id=context.caller.channel_id, follows=None)
