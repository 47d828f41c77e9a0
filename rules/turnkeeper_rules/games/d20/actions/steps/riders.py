"""Clauses that qualify an action's roll, or a condition that it gives."""

import re
from dataclasses import dataclass
from typing import Self

from turnkeeper_rules.core.effects import modifiers
from turnkeeper_rules.games.d20.actions.model import Clause
from turnkeeper_rules.games.d20.effects import facts
from turnkeeper_rules.games.d20.terms import ANY_ABILITY


@dataclass(frozen=True)
class RolledWith(Clause):
    """An edge on the action's attack roll, or on the save against it."""

    pattern = r"rolled with ((?:dis)?advantage(?: (?:if|unless) [^,;.]+)?)"
    edge: str
    facts: tuple[str, ...]

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        edge, clauses = modifiers.with_facts(found[1].lower())
        facts.require_known(clauses)
        return cls(edge, clauses)

    def __str__(self) -> str:
        return " ".join(("rolled with", self.edge, *self.facts))


@dataclass(frozen=True)
class ShakenOff(Clause):
    """A save that ends what the action gave, which took no save to give."""

    pattern = rf"shaken off by dc ?([0-9]{{1,2}}) ({ANY_ABILITY})\b"
    ability: str
    dc: int

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(found[2][:3].lower(), int(found[1]))

    def __str__(self) -> str:
        return f"shaken off by DC {self.dc} {self.ability}"


@dataclass(frozen=True)
class MoveMark(Clause):
    """Pass a mark that concentration holds to a new target, once its bearer has fallen."""

    pattern = r"moves marked\b"
    harms = True

    def __str__(self) -> str:
        return "moves marked"


@dataclass(frozen=True)
class Interrupt(Clause):
    """Counter the spell that is being cast, which then spends no slot."""

    pattern = r"interrupts the spell\b"
    trigger = "a spell is cast"

    def __str__(self) -> str:
        return "interrupts the spell"


@dataclass(frozen=True)
class OrSave(Clause):
    """Another ability that the action's save may be made with."""

    pattern = rf"saved with ({ANY_ABILITY}) if better\b"
    ability: str

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(found[1][:3].lower())

    def __str__(self) -> str:
        return f"saved with {self.ability} if better"


@dataclass(frozen=True)
class PassDamage(Clause):
    """Whoever the user is grappling takes as much as the user just took."""

    pattern = r"passes the damage on\b"
    harms = True

    def __str__(self) -> str:
        return "passes the damage on"


@dataclass(frozen=True)
class Deepen(Clause):
    """Add dice to what the action's earlier condition deals as its bearer's turn starts."""

    pattern = r"deepens by ([1-9]) (?:dice|die)\b"
    harms = True
    dice: int

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]))

    def __str__(self) -> str:
        return f"deepens by {self.dice} {'die' if self.dice == 1 else 'dice'}"
