"""Clauses that get spell slots back, or trade them for points. `amount` names a slot's level."""

import re
from dataclasses import dataclass
from typing import Self

from turnkeeper_rules.games.d20.actions.model import Clause

_COUNTER = r"([a-z][a-z' ]*[a-z])(?=$|[,;.])"


@dataclass(frozen=True)
class RecoverSlots(Clause):
    """Get back slots whose levels add up to so many, the highest first."""

    pattern = r"recovers ([1-9][0-9]?) levels? of slots up to level ([1-9])\b"
    levels: int
    highest: int

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]), int(found[2]))

    def __str__(self) -> str:
        levels = f"{self.levels} level{'s' * (self.levels > 1)}"
        return f"recovers {levels} of slots up to level {self.highest}"


@dataclass(frozen=True)
class BuySlot(Clause):
    pattern = rf"buys a slot for ([1-9][0-9]?(?:/[1-9][0-9]?){{0,8}}) {_COUNTER}"
    prices: tuple[int, ...]
    """For each level, from the first."""
    counter: str

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(tuple(map(int, found[1].split("/"))), found[2])

    def __str__(self) -> str:
        return f"buys a slot for {'/'.join(map(str, self.prices))} {self.counter}"


@dataclass(frozen=True)
class SellSlot(Clause):
    """Spend a slot, for so many points or else for as many as its level."""

    pattern = rf"sells a slot for (?:([1-9]) )?{_COUNTER}"
    counter: str
    points: int = 0

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(found[2], int(found[1] or 0))

    def __str__(self) -> str:
        return f"sells a slot for {f'{self.points} ' if self.points else ''}{self.counter}"


SLOT_STEPS = RecoverSlots, BuySlot, SellSlot
