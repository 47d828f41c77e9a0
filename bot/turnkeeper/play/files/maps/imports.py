"""The maps of an export that is being imported: checking them, and saving them."""

from base64 import b64decode
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files import json_files
from turnkeeper.play.files.encoding import UPLOAD_BYTES
from turnkeeper.play.files.schema import Export, MapEntry
from turnkeeper.play.files.validation import require
from turnkeeper.store.queries import backgrounds
from turnkeeper.store.records import Encounter, SavedBoard, SavedMap
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.dungeon import preparing
from turnkeeper_rules.core.map import thin_walls
from turnkeeper_rules.core.model.maps import Ground, Square
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.core.parsing.names import clean

from . import images
from .decoding import Picture
from .exports import fights_by_member, square_of

MOST_MAPS = 1000
_PICTURE_BYTES = UPLOAD_BYTES
"""All that a file can hold. An undo can take a campaign's pictures past their quota."""


def maps_in(document: json_files.Document) -> tuple[MapEntry, ...]:
    found, room = [], _PICTURE_BYTES
    for index, written in enumerate(json_files.listed({"maps": []} | document, "maps", MOST_MAPS)):
        with json_files.reading(f"maps.{index}"):
            found.append(entry := json_files.validated(MapEntry, written))
            _check_map(entry)
            room -= _check_picture(entry)
            require(room >= 0, "the pictures under the maps are too large together.")
    return tuple(found)


def check_against(export: Export[Any, Any]) -> None:
    """Check that the maps name only the export's own creatures and fights, and agree with `at`."""
    creatures = (*export.characters, *export.retired)
    fights = [each.encounter for each in export.maps if each.encounter is not None]
    with json_files.reading("maps"):
        require(len(set(fights)) == len(fights), "a fight has two maps.")
        require(all(each < len(export.encounters) for each in fights), "a map's fight is missing.")
        ids = {each.id for each in creatures}
        require(all(m.board.tokens.keys() <= ids for m in export.maps), "a token is nobody's.")
        waiting = [id for entry in export.maps for id in entry.board.waiting]
        free = {c.id for c in export.characters if c.side != PARTY and not c.has_had_a_player}
        free.difference_update(*(entry.fight.members for entry in export.encounters))
        require(len(set(waiting)) == len(waiting), "a monster waits twice.")
        require(set(waiting) <= free, "only a monster that is in no fight can wait on a map.")
    fight_of = fights_by_member([each.fight.members for each in export.encounters])
    for each in creatures:
        true = square_of(each.id, export.maps, fight_of.get(each.id))
        with json_files.reading("characters"):
            require(
                each.at == true or "at" not in each.model_fields_set,
                f"{each.name}'s “at” follows from “maps”, which has {true or 'no square'}. "
                "Make the two agree.",
            )


async def add(context: PlayContext, maps: Sequence[MapEntry], fights: Sequence[Encounter]) -> None:
    """Save imported maps. An only one goes to this channel, and several wait for theirs."""
    records = context.records
    for entry in maps:
        background = None
        if entry.picture:
            jpeg = b64decode(entry.picture)
            background = await backgrounds.add(records.connection, records.campaign_id, jpeg)
        is_aside = entry.map.is_saved and entry.channel is None
        saved = SavedMap(
            channel_id=None if len(maps) > 1 or is_aside else context.caller.channel_id,
            map=replace(entry.map, background=background),
            follows=None if entry.encounter is None else fights[entry.encounter].id,
        )
        records.add(SavedBoard(map_id=records.add(saved).id, board=entry.board))


def _check_map(entry: MapEntry) -> None:
    terrain, board = entry.map.terrain, entry.board
    require(bool(terrain.rows), "a map has no rows.")
    require(clean(entry.map.name) == entry.map.name, "its name has odd characters.")
    for rows, banned in ((terrain.rows, Ground.UNSEEN), (board.seen, Ground.SECRET_DOOR)):
        shape = [terrain.width] * terrain.height if rows else []
        require([*map(len, rows)] == shape, "its rows are not all of the map's size.")
        require(set("".join(rows)) <= set(Ground) - {banned}, "a square has an unknown ground.")
    named = *(t.at for t in board.tokens.values()), *board.trail, *(n.at for n in entry.map.notes)
    require(all(map(terrain.holds, named)), "a token, a note or the last move is off the map.")
    opened = {*terrain.opened, *board.seen_open}
    require(opened <= set(range(len(terrain.doors))), "an open door is not among its doors.")
    require(all(terrain.doors), "a door is no line.")
    require(all("\0" not in each.text for each in entry.map.notes), "a note has odd characters.")
    _check_stock(entry)
    thin_walls.require_sound(terrain)
    require(all(board.stale_walls), "a wall is no line.")
    thin_walls.require_sound(replace(terrain, walls="", doors=board.stale_walls))


def _check_stock(entry: MapEntry) -> None:
    """Words that its game cannot use are reported to the GM if the party comes upon them."""
    battle_map, stock = entry.map, entry.map.stock
    for left, top, right, bottom in (*battle_map.rooms, *(place.bounds for place in stock)):
        is_block = left <= right and top <= bottom
        require(
            is_block and battle_map.terrain.holds(Square(right, bottom)), "a room is off the map."
        )
    require(battle_map.terrain.holds(battle_map.entrance or Square(0, 0)), "its way in is off it.")
    numbers, blocks = {place.number for place in stock}, {place.bounds for place in stock}
    require(len(numbers) == len(blocks) == len(stock), "a place is stocked twice.")
    for place in stock:
        words = [part or "" for part in vars(preparing.in_words(place)).values()]
        require("\0" not in "".join(words), "its stock has odd characters.")
        count = sum(band.count for band in place.monsters)
        require(count <= limits.MONSTERS_IN_A_ROOM, "a place has too many monsters.")


def _check_picture(entry: MapEntry) -> int:
    """Check that any picture is one that an import could have made, and return its size."""
    if entry.picture is None:
        return 0
    jpeg, terrain = b64decode(entry.picture, validate=True), entry.map.terrain
    picture = Picture(jpeg)
    side = picture.size[0] // terrain.width
    is_ours = picture.format == "jpeg" and max(picture.size) <= images.LONGEST_SIDE
    fits = picture.size == (side * terrain.width, side * terrain.height)
    require(is_ours and fits, "its picture does not fit it.")
    picture.resized((1, 1))  # Damage shows only in decoding.
    return len(jpeg)
