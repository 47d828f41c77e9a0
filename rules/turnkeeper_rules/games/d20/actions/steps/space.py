"""Steps that change where a creature or a zone is."""

import re
from dataclasses import dataclass
from typing import Self

from turnkeeper_rules.dice.patterns import DICE
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.model import Clause, Damage
from turnkeeper_rules.games.d20.terms import DAMAGE_TYPES

_FEET = r"([1-9][0-9]{0,3})\b(?: ?(?:ft\b\.?|feet))?"


@dataclass(frozen=True)
class Pull(Clause):
    feet: int

    pattern = rf"pull(?:s|ed)? {_FEET}"
    harms = True

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]))

    def __str__(self) -> str:
        return f"pulls {self.feet}"


@dataclass(frozen=True)
class Move(Clause):
    """The user goes to a square, for none of its speed."""

    feet: int

    pattern = rf"moves {_FEET}"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]))

    def __str__(self) -> str:
        return f"moves {self.feet}"


@dataclass(frozen=True)
class Teleport(Clause):
    feet: int
    unseen: bool = False
    """The square need not be in sight."""

    pattern = rf"teleports? {_FEET}( unseen)?"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]), bool(found[2]))

    def __str__(self) -> str:
        return f"teleports {self.feet}{' unseen' * self.unseen}"


@dataclass(frozen=True)
class MoveZone(Clause):
    """Move the zone that granted this action."""

    pattern = r"shifts the zone\b"

    def __str__(self) -> str:
        return "shifts the zone"


@dataclass(frozen=True)
class Swallow(Clause):
    engulfs: bool = False
    """The target can still see."""
    damage: Damage | None = None
    """As each of the user's turns starts."""
    retches: tuple[int, int] | None = None
    """The damage from inside, in one turn, that calls for a save, and that save's DC."""
    escape: int | None = None

    pattern = (
        r"(?P<how>swallows|engulfs)\b(?: \("
        rf"(?:(?P<dice>(?={DICE})[0-9d]{{2,7}}(?:\+[0-9]{{1,3}})?) "
        rf"(?P<type>{'|'.join(DAMAGE_TYPES)})(?:, )?)?"
        r"(?:(?P<least>[1-9][0-9]{0,2}) damage dc (?P<dc>[1-9][0-9]?)(?:, )?)?"
        r"(?:escape dc (?P<escape>[1-9][0-9]?))?\))?"
    )
    harms = True

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(
            found["how"].lower() == "engulfs",
            Damage(Formula.read(found["dice"]), found["type"].lower()) if found["dice"] else None,
            (int(found["least"]), int(found["dc"])) if found["least"] else None,
            int(found["escape"]) if found["escape"] else None,
        )

    def __str__(self) -> str:
        parts = (
            self.damage and str(self.damage),
            self.retches and "{} damage DC {}".format(*self.retches),
            self.escape and f"escape DC {self.escape}",
        )
        details = ", ".join(part for part in parts if part)
        return ("engulfs" if self.engulfs else "swallows") + (f" ({details})" if details else "")
