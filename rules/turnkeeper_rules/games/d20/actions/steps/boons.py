"""Clauses for small blessings: uses that come back, long shots, restful songs and awe."""

import re
from dataclasses import dataclass
from typing import Self

from turnkeeper_rules.games.d20.actions.model import BRACKETS, Clause
from turnkeeper_rules.games.d20.effects import facts


@dataclass(frozen=True)
class Refill(Clause):
    pattern = r"refills ([1-9][0-9]?) ([a-z][a-z0-9' ]*?)( when empty)?(?=$|[,;.])"
    count: int
    counter: str
    when_empty: bool = False

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]), found[2], bool(found[3]))

    def __str__(self) -> str:
        return f"refills {self.count} {self.counter}{' when empty' * self.when_empty}"


@dataclass(frozen=True)
class Chance(Clause):
    """One roll of a d100 decides for all the targets."""

    pattern = rf"([1-9][0-9]?|100) percent chance {BRACKETS}"
    percent: int
    inner: tuple[str, ...]

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]), (found[2],))

    def __str__(self) -> str:
        return f"{self.percent} percent chance [{self.inner[0]}]"


@dataclass(frozen=True)
class EaseRests(Clause):
    """Whoever shares a short rest adds this die to the first hit die that it spends."""

    pattern = r"eases rests by 1?d([1-9][0-9]?)\b"
    is_passive = True
    sides: int

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]))

    def __str__(self) -> str:
        return f"eases rests by 1d{self.sides}"


@dataclass(frozen=True)
class Daunt(Clause):
    """Some attackers need a Wisdom save, until they have passed one that day."""

    pattern = r"daunts at dc ([1-9][0-9]?) ((?:if|unless) [^,;.]+)"
    is_passive = True
    dc: int
    fact: str

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        facts.require_known([found[2].lower()])
        return cls(int(found[1]), found[2].lower())

    def __str__(self) -> str:
        return f"daunts at DC {self.dc} {self.fact}"


@dataclass(frozen=True)
class Stride(Clause):
    """A map's own rough ground costs no more than floor. That of a zone still does."""

    pattern = r"strides over rough ground\b"
    is_passive = True

    def __str__(self) -> str:
        return "strides over rough ground"
