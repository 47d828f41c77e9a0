"""A Universal VTT file, as Dungeondraft and others write it: a picture with walls and doors."""

from base64 import b64decode
from collections.abc import Sequence
from math import ceil
from typing import Annotated

from annotated_types import Interval, Len
from pydantic import BaseModel, field_validator

from turnkeeper.play.map.maps import NewMap
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.map import doors, editing, squares, thin_walls
from turnkeeper_rules.core.model.maps import BattleMap, Terrain
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from . import images
from .decoding import Picture

MOST_POINTS = 20_000
"""In the whole file, which may have many walls outside its picture."""

_Coordinate = Annotated[float, Interval(ge=-(10**6), le=10**6)]


class _Point(BaseModel, allow_inf_nan=False):
    x: _Coordinate = 0
    y: _Coordinate = 0


class _Resolution(BaseModel):
    map_origin: _Point = _Point()
    map_size: _Point


class _Portal(BaseModel):
    bounds: Annotated[list[_Point], Len(2, 2)]
    closed: bool = True


class File(BaseModel):
    resolution: _Resolution
    line_of_sight: list[list[_Point]] | None = None
    objects_line_of_sight: list[list[_Point]] | None = None
    portals: list[_Portal] | None = None
    image: bytes | None = None

    @field_validator("image", mode="before")
    @staticmethod
    def _decoded(text: object) -> object:
        """Decode it at once, so that its text is not held while the picture is read."""
        # Some programs write a data URL.
        return b64decode(text.rpartition(",")[2]) if isinstance(text, str) else text


def read(file: File, name: str) -> NewMap:
    origin, size = file.resolution.map_origin, file.resolution.map_size
    width, height = ceil(round(size.x, 2)), ceil(round(size.y, 2))
    squares.require_size(width, height)
    walls = [*(file.line_of_sight or ()), *(file.objects_line_of_sight or ())]
    if sum(map(len, walls)) + 2 * len(file.portals or ()) > MOST_POINTS:
        raise Refused(
            f"That file's walls have more than the {MOST_POINTS:,} points that the bot takes."
        )

    def moved(line: Sequence[_Point]) -> list[thin_walls.Point]:
        return [(point.x - origin.x, point.y - origin.y) for point in line]

    def fitted(lines: Sequence[Sequence[_Point]]) -> str:
        return thin_walls.fitted(map(moved, lines), width, height)

    # Counted all at once, since fitting each takes far longer.
    count = len(thin_walls.clipped((moved(p.bounds) for p in file.portals or ()), width, height))
    if count > limits.THIN_DOORS:
        raise Refused(f"A map takes {limits.THIN_DOORS} doors, and that has {count:,}.")
    portals = [
        (line, each.closed) for each in file.portals or () if (line := fitted([each.bounds]))
    ]
    terrain = Terrain(
        editing.open_floor(width, height).rows,
        fitted(walls),
        tuple(line for line, _ in portals),
        tuple(index for index, (_, closed) in enumerate(portals) if not closed),
    )
    thin_walls.require_sound(terrain)
    jpeg = None
    if file.image:
        picture = Picture(file.image)
        jpeg = images.shrunk(picture, min(size.x, width), min(size.y, height))
    battle_map = BattleMap(terrain=terrain, name=name, is_dungeon=bool(terrain.walls or portals))
    return NewMap(battle_map, jpeg, _remarks(terrain, has_picture=jpeg is not None))


def _remarks(terrain: Terrain, *, has_picture: bool) -> list[str]:
    remarks = [] if has_picture else ["That file has no picture."]
    if not terrain.walls:
        remarks.append("That file has no walls: add any with /map draw.")
    if opened := [*dict.fromkeys(str(each) for each in doors.listed(terrain) if each.is_open)]:
        remarks.append(
            f"Open, and perhaps windows: {listing(opened, most=40)}. /map door closes one."
        )
    return remarks
