"""A campaign's maps, on their way into an export and out of one."""

from base64 import b64decode, b64encode
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files import json_files
from turnkeeper.play.files.schema import Export, MapEntry
from turnkeeper.play.map.maps import BACKGROUND_BYTES
from turnkeeper.store.queries import backgrounds
from turnkeeper.store.records import Encounter, SavedBoard, SavedMap
from turnkeeper_rules.core.map import thin_walls
from turnkeeper_rules.core.model.maps import Ground
from turnkeeper_rules.core.parsing.names import clean
from turnkeeper_rules.refusal import Refused

from . import images

MOST_MAPS = 1000


async def gather(context: PlayContext) -> dict[str, bytes]:
    """Read the campaign's maps and boards, and return the pictures under them, by id."""
    records = context.records
    await records.read(SavedBoard)
    ids = [each.map.background for each in (await records.read(SavedMap)).values()]
    return {id: await backgrounds.read(records.connection, id) or b"" for id in filter(None, ids)}


def entries(
    context: PlayContext, fights: Sequence[Encounter], jpegs: Mapping[str, bytes]
) -> tuple[MapEntry, ...]:
    """Return an entry for each map. `fights` are in the order in which the export lists them."""
    boards = {each.map_id: each.board for each in context.records.all(SavedBoard).values()}

    def entry(saved: SavedMap) -> MapEntry:
        board, jpeg = boards[saved.id], jpegs.get(saved.map.background or "")
        tokens = {id: each for id, each in board.tokens.items() if id in context.characters}
        on_it = [at for at, each in enumerate(fights) if each.id == saved.follows]
        on_it += [at for at, e in enumerate(fights) if e.channel_id == (saved.channel_id or 0)]
        return MapEntry(
            channel=str(saved.channel_id) if saved.channel_id else None,
            encounter=next(iter(on_it), None),
            map=replace(saved.map, background=None),
            board=replace(
                board, tokens=tokens, mover=board.mover if board.mover in tokens else None
            ),
            picture=b64encode(jpeg).decode() if jpeg else None,
        )

    every = context.records.all(SavedMap).values()
    return tuple(map(entry, sorted(every, key=lambda each: (each.channel_id or 0, each.map.name))))


def square_of(id: str, maps: Sequence[MapEntry], fight: int | None) -> str | None:
    """Name a creature's square. Of several maps, that of its fight counts, or else the first."""
    its_own_first = sorted(maps, key=lambda each: fight is None or each.encounter != fight)
    return next((str(m.board.tokens[id].at) for m in its_own_first if id in m.board.tokens), None)


def maps_in(document: json_files.Document) -> tuple[MapEntry, ...]:
    found, room = [], BACKGROUND_BYTES
    for index, written in enumerate(json_files.listed({"maps": []} | document, "maps", MOST_MAPS)):
        with json_files.reading(f"maps.{index}"):
            found.append(entry := json_files.validated(MapEntry, written))
            _check_map(entry)
            room -= _check_picture(entry)
            _require(room >= 0, "the pictures under the maps are too large together.")
    return tuple(found)


def check_against(export: Export[Any, Any]) -> None:
    """Check that the maps name only the export's own creatures and fights, and agree with `at`."""
    creatures = (*export.characters, *export.retired)
    fights = [each.encounter for each in export.maps if each.encounter is not None]
    with json_files.reading("maps"):
        _require(len(set(fights)) == len(fights), "a fight has two maps.")
        _require(all(each < len(export.encounters) for each in fights), "a map's fight is missing.")
        ids = {each.id for each in creatures}
        _require(all(m.board.tokens.keys() <= ids for m in export.maps), "a token is nobody's.")
    fight_of = fights_by_member([each.fight.members for each in export.encounters])
    for each in creatures:
        true = square_of(each.id, export.maps, fight_of.get(each.id))
        with json_files.reading("characters"):
            _require(
                each.at == true or "at" not in each.model_fields_set,
                f"{each.name}'s “at” follows from “maps”, which has {true or 'no square'}. "
                "Make the two agree.",
            )


def fights_by_member(members: Sequence[Collection[str]]) -> dict[str, int]:
    return {id: index for index, ids in enumerate(members) for id in ids}


async def add(context: PlayContext, maps: Sequence[MapEntry], fights: Sequence[Encounter]) -> None:
    """Save imported maps. An only one goes to this channel, and several wait for theirs."""
    records = context.records
    for entry in maps:
        background = None
        if entry.picture:
            jpeg = b64decode(entry.picture)
            background = await backgrounds.add(records.connection, records.campaign_id, jpeg)
        saved = SavedMap(
            channel_id=None if len(maps) > 1 else context.caller.channel_id,
            map=replace(entry.map, background=background),
            follows=None if entry.encounter is None else fights[entry.encounter].id,
        )
        records.add(SavedBoard(map_id=records.add(saved).id, board=entry.board))


def _check_map(entry: MapEntry) -> None:
    terrain, board = entry.map.terrain, entry.board
    _require(bool(terrain.rows), "a map has no rows.")
    _require(clean(entry.map.name) == entry.map.name, "its name has odd characters.")
    for rows, banned in ((terrain.rows, Ground.UNSEEN), (board.seen, Ground.SECRET_DOOR)):
        shape = [terrain.width] * terrain.height if rows else []
        _require([*map(len, rows)] == shape, "its rows are not all of the map's size.")
        _require(set("".join(rows)) <= set(Ground) - {banned}, "a square has an unknown ground.")
    named = *(t.at for t in board.tokens.values()), *board.trail, *(n.at for n in entry.map.notes)
    _require(all(map(terrain.holds, named)), "a token, a note or the last move is off the map.")
    opened = {*terrain.opened, *board.seen_open}
    _require(opened <= set(range(len(terrain.doors))), "an open door is not among its doors.")
    _require(all(terrain.doors), "a door is no line.")
    _require(all("\0" not in each.text for each in entry.map.notes), "a note has odd characters.")
    thin_walls.require_sound(terrain)


def _check_picture(entry: MapEntry) -> int:
    """Check that any picture is one that an import could have made, and return its size."""
    if entry.picture is None:
        return 0
    jpeg, terrain = b64decode(entry.picture, validate=True), entry.map.terrain
    with images.opened(jpeg) as image:
        side = image.width // terrain.width
        is_ours = image.format == "JPEG" and max(image.size) <= images.LONGEST_SIDE
        fits = image.size == (side * terrain.width, side * terrain.height)
        _require(is_ours and fits, "its picture does not fit it.")
        image.load()
    return len(jpeg)


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise Refused(fault)
