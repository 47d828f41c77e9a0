"""Clauses for zones that burn beside them, wait to burst, or shake concentration."""

import re
from dataclasses import dataclass
from typing import Self

from turnkeeper_rules.games.d20.actions.model import Clause
from turnkeeper_rules.games.d20.terms import DAMAGE_TYPES


@dataclass(frozen=True)
class Radiate(Clause):
    """Have the action's wall act on those who end a turn near one side of it."""

    pattern = r"radiates ([1-9][0-9]) (outwards|inwards)\b"
    feet: int
    way: str

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]), found[2].lower())

    def __str__(self) -> str:
        return f"radiates {self.feet} {self.way}"


@dataclass(frozen=True)
class Prime(Clause):
    """Have the action's zone gain a die each turn, and burst when concentration ends."""

    pattern = rf"primes the zone with d(4|6|8|10|12) ({'|'.join(DAMAGE_TYPES)})\b"
    sides: int
    type: str

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]), found[2].lower())

    def __str__(self) -> str:
        return f"primes the zone with d{self.sides} {self.type}"


@dataclass(frozen=True)
class Distract(Clause):
    pattern = r"shakes concentration at dc ?([0-9]{1,2})\b"
    harms = True
    follows_roll = False
    dc: int

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]))

    def __str__(self) -> str:
        return f"shakes concentration at DC {self.dc}"
