"""Use cases: taking a map or a pile to another channel, alone or with a fight.

The bot cannot always tell that a channel has been deleted, so a GM can fetch these from any.
"""

from typing import Any

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.records import Encounter, Pile, SavedMap
from turnkeeper_rules.core.combat import fights
from turnkeeper_rules.core.gear.stacks import stack
from turnkeeper_rules.core.map.events import MapChanged, MapEdited
from turnkeeper_rules.refusal import Refused

Movable = SavedMap | Pile[Any]


async def movables(context: PlayContext) -> list[Movable]:
    """List the campaign's maps, and its piles that hold anything."""
    maps, piles = await context.records.read(SavedMap), await context.records.read(Pile)
    return [*maps.values(), *(pile for pile in piles.values() if pile.items)]


def goes_with(movable: Movable, fight: Encounter) -> bool:
    shares_channel = fight.channel_id is not None and movable.channel_id == fight.channel_id
    return shares_channel or movable.follows == fight.id


async def fetchable(context: PlayContext) -> list[Movable]:
    """List the maps and piles that are neither here nor part of a fight."""
    every_fight = (await context.records.read(Encounter)).values()
    return [
        movable
        for movable in await movables(context)
        if movable.channel_id != context.caller.channel_id
        if not any(goes_with(movable, fight) for fight in every_fight)
    ]


async def fetch(context: PlayContext, id: str) -> None:
    """Bring a pile here, or a map with the pile of its channel."""
    context.require_gm("bring a map or a pile here")
    others = await fetchable(context)
    chosen = next((movable for movable in others if movable.id == id), None)
    if chosen is None:
        raise Refused("That is no longer there to bring. See /map list.")
    _move_here(context, chosen)
    for pile in others if isinstance(chosen, SavedMap) and chosen.channel_id else ():
        if isinstance(pile, Pile) and pile.channel_id == chosen.channel_id:
            _move_here(context, pile)
    await _settle_in(context)


async def move_fight_here(context: PlayContext, fight: Encounter) -> None:
    """Move a fight to this channel, with its map and its pile."""
    for movable in await movables(context):
        if goes_with(movable, fight):
            _move_here(context, movable)
    context.records.update(fight, channel_id=context.caller.channel_id)
    await _settle_in(context)


async def tie_to(context: PlayContext, fight: Encounter) -> None:
    """Have a fight's map and pile follow it, as the fight loses its channel."""
    for movable in await movables(context):
        if movable.channel_id == fight.channel_id:
            context.records.update(movable, follows=fight.id)


def _move_here(context: PlayContext, movable: Movable) -> None:
    table, here = context.table, context.caller.channel_id
    if movable.channel_id == here:
        context.records.update(movable, follows=None)
    elif isinstance(movable, Pile):
        context.records.delete(movable)
        table.pile = stack(table.pile, *movable.items)
        context.announce("💰 What lay on the ground there now lies here, for /item take.")
    elif table.map:
        raise Refused(
            "That brings its own map, and this channel has another. "
            "Use a thread, or /map clear first."
        )
    else:
        context.records.update(movable, channel_id=here, follows=None)
        context.record(MapEdited(f"{movable.map.name} is now here."))
        context.record(MapChanged("new"))


async def _settle_in(context: PlayContext) -> None:
    """A fight may have met a map on which monsters wait."""
    await context.load_arrivals()
    fights.call_in(context.table)
