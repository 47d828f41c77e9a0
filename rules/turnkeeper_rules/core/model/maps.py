"""A map, and what stands on it. These are stored as they are, so a new field needs a default."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from string import ascii_uppercase
from typing import Annotated, NamedTuple

from annotated_types import Interval, Len, MaxLen

from turnkeeper_rules.core import limits

from .state import Label, Name, Notes
from .stock import Bounds, Difficulty, Resident, Stairs, Stock

SQUARE_FEET = 5
TURN_SECONDS, MOST_BEHIND = 600, 3600
SIZES = {"medium": 1, "large": 2, "huge": 3, "gargantuan": 4}
"""How many squares across a creature is."""


class Square(NamedTuple):
    """Counted from 0 at the top left, and named as in a spreadsheet."""

    x: int
    y: int

    @property
    def column(self) -> str:
        first, last = divmod(self.x, len(ascii_uppercase))
        return (ascii_uppercase[first - 1] if first else "") + ascii_uppercase[last]

    def __str__(self) -> str:
        return f"{self.column}{self.y + 1}"


class Ground(StrEnum):
    """What fills a square. Water and stairs are drawn, and count as floor."""

    FLOOR = "."
    ROUGH = ":"
    WATER = "~"
    STAIRS = ">"
    WALL = "#"
    WINDOW = "="
    DOOR = "+"
    OPEN_DOOR = "/"
    SECRET_DOOR = "S"
    BARS = "H"
    OPEN_BARS = "h"
    UNSEEN = "?"
    """Only in what the party knows of a map."""


OPAQUE = Ground.WALL + Ground.DOOR + Ground.SECRET_DOOR + Ground.UNSEEN
SOLID = OPAQUE + Ground.WINDOW + Ground.BARS

Rows = Annotated[tuple[Annotated[str, Len(1, limits.MAP_SIDE)], ...], MaxLen(limits.MAP_SIDE)]
"""One `Ground` for each square."""
Ids = Annotated[tuple[str, ...], MaxLen(limits.CREATURES_IN_A_FIGHT)]


@dataclass(frozen=True)
class Terrain:
    """All that stops movement or sight. It is hashable, so what follows from it can be cached.

    Thin walls and doors lie between squares' centres. They are lines in Well-Known Text, measured
    in squares from the top left corner.
    """

    rows: Rows
    walls: str = ""
    doors: Annotated[tuple[str, ...], MaxLen(limits.THIN_DOORS)] = ()
    opened: tuple[int, ...] = ()
    """The positions in `doors` of those that are open, in order."""

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def closed_lines(self) -> list[str]:
        closed = (door for index, door in enumerate(self.doors) if index not in self.opened)
        return [*filter(None, (self.walls, *closed))]

    def holds(self, square: Square) -> bool:
        return 0 <= square.x < self.width and 0 <= square.y < self.height

    def at(self, square: Square) -> Ground:
        return Ground(self.rows[square.y][square.x])


@dataclass(frozen=True)
class MapNote:
    """For the GM alone."""

    at: Square
    text: Notes


@dataclass(frozen=True)
class Catch:
    """A door's lock, or how hard a secret door is to find. It is gone once the door has opened."""

    door: Annotated[str, MaxLen(11)]
    """The door's name, such as `D4` or `D4/D5`."""
    difficulty: Difficulty | None = None
    """None for the game's usual one."""
    tried: bool = False
    """The party knows that the door is locked."""


@dataclass(frozen=True, kw_only=True)
class BattleMap:
    terrain: Terrain
    name: Name = "The map"
    """Players are not shown it, until they have been on a map that is saved."""
    is_saved: bool = False
    """It is put aside when the party leaves it, and found again by its name."""
    is_dungeon: bool = False
    """It was imported with its walls, so it has fog unless the GM says otherwise."""
    background: str | None = None
    """The id of the picture under it, which the bot keeps."""
    notes: Annotated[tuple[MapNote, ...], MaxLen(limits.MAP_NOTES)] = ()
    catches: Annotated[tuple[Catch, ...], MaxLen(limits.LOCKS)] = ()
    rooms: Annotated[tuple[Bounds, ...], MaxLen(limits.ROOMS)] = ()
    """Those of an imported dungeon, without its passages."""
    entrance: Square | None = None
    """Where the party arrives."""
    stock: Annotated[tuple[Stock, ...], MaxLen(limits.STOCKED_PLACES)] = ()


@dataclass(frozen=True)
class Token:
    at: Square
    """The top left of the squares that it fills."""
    size: Annotated[int, Interval(ge=1, le=max(SIZES.values()))] = 1
    unseen: bool = False
    """Its creature is hidden only until the party sees it."""
    behind: Annotated[int, Interval(ge=0, le=MOST_BEHIND)] = 0
    """The seconds for which it has waited on the others, and that it can spend for nothing."""


@dataclass(frozen=True, kw_only=True)
class Board:
    """What changes on a map from turn to turn. It is stored apart, to keep a move's step small."""

    tokens: Mapping[str, Token] = field(default_factory=dict)
    """By creature id. One whose creature is not at the table counts for nothing."""
    seconds: Annotated[int, Interval(ge=0, lt=TURN_SECONDS)] = 0
    """How much the party has spent of its present turn of ten minutes."""
    mover: str | None = None
    trail: Annotated[tuple[Square, ...], MaxLen(limits.MAP_SIDE**2)] = ()
    """The part of the last move, which was `mover`'s, that the party saw."""
    seen: Rows = ()
    """Each square as the party last saw it. Empty until it has seen any."""
    seen_open: tuple[int, ...] = ()
    """The thin doors that were open when it last saw them."""
    stale_walls: Annotated[tuple[str, ...], MaxLen(limits.THIN_DOORS)] = ()
    """The thin walls that have been removed where it has not looked since."""
    unplaced: Ids = ()
    """The monsters that have no token, and are hidden only until the party sees them."""
    waiting: Ids = ()
    """The monsters that stayed on the map after a fight, and will join the next."""
    used: Annotated[
        tuple[Annotated[int, Interval(ge=0, le=255)], ...], MaxLen(limits.STOCKED_PLACES)
    ] = ()
    """The `Used` parts of each stocked place, in the order of their numbers."""
    left_at: Square | None = None
    left_in: Label | None = None
    """The party's place when it last left the map. From there, players can return."""
    way_back: tuple[Square, Stairs] | None = None
    """The foot of the stairs by which the party came, if the GM has stocked none there."""
    residents: Mapping[str, Resident] = field(default_factory=dict)
    """By creature id. One that is `waiting` joins only a fight that rouses it."""
    sneaks: bool = False
    """The party is sneaking."""

    def is_unseen(self, id: str) -> bool:
        """Check whether a creature is hidden only until the party sees it."""
        return self.tokens[id].unseen if id in self.tokens else id in self.unplaced


EMPTY_BOARD = Board()
