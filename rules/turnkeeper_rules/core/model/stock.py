"""What the GM has prepared on a map. These are stored as they are, so a new field needs a default.

Play never changes stock. What it uses up is marked on the `Board`, to keep a move's step small.
"""

from dataclasses import dataclass
from enum import IntFlag
from typing import Annotated, Literal

from annotated_types import Interval, Len, MaxLen

from turnkeeper_rules.core import limits

from .state import Coordinate, Name, Notes, Phrase

Bounds = tuple[Coordinate, Coordinate, Coordinate, Coordinate]
"""The left, top, right and bottom of a `Block`."""
Difficulty = Annotated[int, Interval(ge=limits.LOWEST_DIFFICULTY, le=limits.HIGHEST_DIFFICULTY)]
Mood = Literal["awake", "asleep", "peaceful"]
Attitude = Mood | Literal["unwary", "eluded"]
"""The party is sneaking past the unwary. It has fled from the eluded, who still see it."""


@dataclass(frozen=True)
class Band:
    """Monsters of one kind, by their name in the bestiary."""

    name: Name
    count: Annotated[int, Interval(ge=1, le=limits.MONSTERS_IN_A_ROOM)] = 1
    mood: Mood = "awake"

    def __str__(self) -> str:
        count = f" ×{self.count}" if self.count > 1 else ""
        return self.name + count + ("" if self.mood == "awake" else f" ({self.mood})")


@dataclass(frozen=True, kw_only=True)
class Trap:
    """Its damage and save are as they were typed. A difficulty of None is the game's usual one."""

    damage: Phrase
    save: Phrase | None = None
    half: bool = False
    find: Difficulty | None = None
    disarm: Difficulty | None = None


@dataclass(frozen=True)
class Stairs:
    """Where stairs lead: a saved map's name, and a square on it or else its way in."""

    map: Name
    at: tuple[Coordinate, Coordinate] | None = None


@dataclass(frozen=True, kw_only=True)
class Stock:
    """What is in one block of squares. Blocks may overlap, as a trap does its room."""

    number: Annotated[int, Interval(ge=1, le=limits.STOCKED_PLACES)]
    """Unique on its map. It tells how much is stocked, so players are never shown it."""
    bounds: Bounds
    text: Notes = ""
    monsters: Annotated[tuple[Band, ...], MaxLen(limits.BANDS_IN_A_ROOM)] = ()
    loot: Annotated[str, Len(0, limits.LOOT_LENGTH)] = ""
    """A list of items, as it would be typed."""
    trap: Trap | None = None
    stairs: Stairs | None = None


@dataclass(frozen=True)
class Resident:
    """What the board keeps of a stocked monster that has become a creature."""

    place: int
    """The number of its `Stock`."""
    mood: Attitude


class Used(IntFlag):
    """The parts of one `Stock` that play has used up. The values are stored."""

    TEXT = 1
    MONSTERS = 2
    """They have become creatures."""
    LOOT = 4
    TRAP = 8
    """It has gone off, or been disarmed."""
    TRAP_FOUND = 16
