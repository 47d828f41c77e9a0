"""The GM's list of a campaign's maps, and of the piles in its other channels."""

from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files.encoding import MIB
from turnkeeper.play.map import maps, relocating
from turnkeeper.play.map.relocating import Movable
from turnkeeper.store.queries import backgrounds
from turnkeeper.store.records import Encounter, Pile, SavedBoard, SavedMap
from turnkeeper.ui.paging import Page
from turnkeeper.ui.reply import Card, Menu, Reply, channel_link
from turnkeeper_rules.core.wording import counted, listing, shorten
from turnkeeper_rules.markup import Markup, lines, md

_ROOM = 1000
"""So short a page has no more lines than a menu has choices."""
_KIB = 1024


async def page(context: PlayContext, number: int = 0, *, replaces: bool = False) -> Reply:
    names = {saved.id: name for name, saved in (await maps.named(context)).items()}
    every = {movable.id: movable for movable in await relocating.movables(context)}
    names |= {
        id: _contents(pile)
        for id, pile in every.items()
        if isinstance(pile, Pile) and pile.channel_id != context.caller.channel_id
    }
    fetchable = {movable.id for movable in await relocating.fetchable(context)}
    await context.records.read(SavedBoard)
    sizes = await backgrounds.sizes(context.records.connection, context.campaign.id)
    described = {id: _line(context, names[id], every[id], sizes) for id in names}
    shown = Page([*described.values()], number, room=_ROOM)
    choices = {id: names[id] for id in names if id in fetchable and described[id] in shown.lines}
    used = maps.picture_bytes(context, sizes) / MIB
    footer = (
        f"Pictures take {used:.1f} of {maps.BACKGROUND_BYTES // MIB} MiB. "
        "/map clear with a name removes a map."
    )
    card = Card("Maps and piles", lines(shown.lines) or "There are none.", footer=footer)
    menu = [Menu("Bring one here", "map_bring", choices)] if choices else []
    turning = shown.buttons("map_list", lambda to: (to,))
    return Reply(cards=[card], rows=[menu, turning], private=True, replaces=replaces)


def _contents(pile: Pile[Any]) -> str:
    return shorten(f"On the ground: {listing([item.name for item in pile.items], most=3)}", 90)


def _line(context: PlayContext, name: str, movable: Movable, sizes: Mapping[str, int]) -> Markup:
    fights = context.records.all(Encounter).values()
    facts = [f"goes with “{f.name}”" for f in fights if relocating.goes_with(movable, f)]
    if isinstance(movable, SavedMap):
        facts = [*_about_map(context, movable, sizes), *facts]
    where = channel_link(movable.channel_id) if movable.channel_id else "in no channel"
    return md("**{}** · {}{}", name, where, "".join(f" · {fact}" for fact in facts))


def _about_map(context: PlayContext, saved: SavedMap, sizes: Mapping[str, int]) -> Iterator[str]:
    yield f"{saved.map.terrain.width}x{saved.map.terrain.height}"
    if saved.map.is_saved:
        yield "saved"
    if size := sizes.get(saved.map.background or ""):
        yield f"{ceil(size / _KIB):,} KiB"
    for stored in context.records.all(SavedBoard).values():
        if stored.map_id == saved.id and stored.board.waiting:
            yield f"{counted(len(stored.board.waiting), 'monster')} waiting"
