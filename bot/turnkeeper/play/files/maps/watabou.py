"""A dungeon from Watabou's One Page Dungeon generator, as its JSON export has it."""

from math import floor
from typing import Annotated

import numpy as np
from annotated_types import Interval, Len, MaxLen
from pydantic import BaseModel

from turnkeeper.play.map.maps import NewMap
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.map import squares
from turnkeeper_rules.core.model.maps import BattleMap, Catch, Ground, MapNote, Square, Terrain
from turnkeeper_rules.core.wording import counted, listing, shorten
from turnkeeper_rules.refusal import Refused

from .names import map_name

_ENTRANCE, _LOCKED = 3, 5
_GROUND_OF_A_DOOR = {
    0: Ground.FLOOR,
    1: Ground.DOOR,
    2: Ground.FLOOR,
    _ENTRANCE: Ground.STAIRS,
    4: Ground.BARS,
    _LOCKED: Ground.DOOR,
    6: Ground.SECRET_DOOR,
    7: Ground.DOOR,
    8: Ground.STAIRS,
    9: Ground.STAIRS,
}
_AT_MOST_ONE_A_SQUARE = MaxLen(limits.MAP_SIDE**2)

_Whole = Annotated[int, Interval(ge=-(10**6), le=10**6)]
_Coordinate = Annotated[float, Interval(ge=-(10**6), le=10**6)]
_Length = Annotated[int, Interval(ge=1, le=10**6)]


class _Point(BaseModel, allow_inf_nan=False):
    x: _Coordinate
    y: _Coordinate


class _Rect(BaseModel):
    x: _Whole
    y: _Whole
    w: _Length
    h: _Length
    rotunda: bool = False


class _Door(_Point):
    type: int = 0


class _Note(BaseModel):
    text: str
    pos: _Point


class Dungeon(BaseModel):
    title: str | None = None
    rects: Annotated[list[_Rect], Len(1, limits.MAP_SIDE**2)]
    doors: Annotated[list[_Door], _AT_MOST_ONE_A_SQUARE] = []
    notes: Annotated[list[_Note], MaxLen(limits.MAP_NOTES)] = []
    water: Annotated[list[_Point], _AT_MOST_ONE_A_SQUARE] = []
    columns: Annotated[list[object], _AT_MOST_ONE_A_SQUARE] = []


def read(dungeon: Dungeon, name: str) -> NewMap:
    rooms = [(each.x, each.y, each.w, each.h) for each in dungeon.rects]
    rooms += [(floor(each.x), floor(each.y), 1, 1) for each in dungeon.doors]
    # One square of rock is left all round.
    left, top = min(x for x, _, _, _ in rooms) - 1, min(y for _, y, _, _ in rooms) - 1
    width = max(x + w for x, _, w, _ in rooms) + 1 - left
    height = max(y + h for _, y, _, h in rooms) + 1 - top
    squares.require_size(width, height)

    def square_of(point: _Point) -> Square:
        x, y = floor(point.x) - left, floor(point.y) - top
        return Square(min(max(0, x), width - 1), min(max(0, y), height - 1))

    codes = np.full((height, width), ord(Ground.WALL), np.uint8)
    for x, y, w, h in rooms:
        codes[y - top : y - top + h, x - left : x - left + w] = ord(Ground.FLOOR)
    for x, y in map(square_of, dungeon.water):
        if codes[y, x] == ord(Ground.FLOOR):
            codes[y, x] = ord(Ground.WATER)
    for door in dungeon.doors:
        x, y = square_of(door)
        codes[y, x] = ord(_GROUND_OF_A_DOOR.get(door.type, Ground.DOOR))
    texts = (
        (each.pos, " ".join(filter(str.isprintable, each.text.split()))) for each in dungeon.notes
    )
    entrances = [square_of(door) for door in dungeon.doors if door.type == _ENTRANCE]
    chambers = [(x - left, y - top, w, h) for x, y, w, h in rooms if min(w, h) > 1]
    keyholes = dict.fromkeys(square_of(door) for door in dungeon.doors if door.type == _LOCKED)
    locked = [square for square in keyholes if codes[square.y, square.x] == ord(Ground.DOOR)]
    if len(locked) > limits.LOCKS:
        raise Refused(f"A map takes {limits.LOCKS} locked doors, and that has {len(locked):,}.")
    battle_map = BattleMap(
        terrain=Terrain(squares.rows_of(codes)),
        name=map_name(dungeon.title or "", name),
        is_dungeon=True,
        catches=tuple(Catch(str(square)) for square in locked),
        notes=tuple(
            MapNote(square_of(at), shorten(text, limits.NOTES_LENGTH)) for at, text in texts
        ),
        rooms=tuple((x, y, x + w - 1, y + h - 1) for x, y, w, h in chambers[: limits.ROOMS]),
        entrance=next(iter(entrances), None),
    )
    return NewMap(battle_map, None, _remarks(dungeon, [*map(str, entrances)]))


def _remarks(dungeon: Dungeon, entrances: list[str]) -> list[str]:
    unknown = sum(each.type not in _GROUND_OF_A_DOOR for each in dungeon.doors)
    remarks = {
        f"The way in is at {listing(entrances)}.": entrances,
        f"Details has its {counted(len(dungeon.notes), 'note')}.": dungeon.notes,
        "/map stock at:notes has them posted as the party finds their rooms.": dungeon.notes,
        "Water counts as floor.": dungeon.water,
        "Round rooms are square here.": any(each.rotunda for each in dungeon.rects),
        "Columns were left out.": dungeon.columns,
        f"Taken for plain doors: {unknown} of an unknown type.": unknown,
    }
    return [sentence for sentence, applies in remarks.items() if applies]
