"""Clauses for those who fight with weapons: more attacks, smites, and turning an attack."""

import re
from dataclasses import dataclass
from typing import Self

from turnkeeper_rules.core.effects import modifiers
from turnkeeper_rules.games.d20.actions.model import BRACKETS, Clause
from turnkeeper_rules.games.d20.effects import facts
from turnkeeper_rules.games.d20.terms import DAMAGE_TYPES

_NAME = r"([a-z][a-z' -]{0,48}[a-z])(?=$|[,;.])"


@dataclass(frozen=True)
class Strike(Clause):
    """Attack with the user's best weapon of a kind. In an area, everyone is attacked."""

    pattern = rf"makes ([1-9]) (melee|ranged|unarmed|weapon) attacks?\b(?: {BRACKETS})?"
    harms = True
    follows_roll = False
    count: int
    kind: str
    inner: tuple[str, ...] = ()
    """What follows each hit."""

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]), found[2].lower(), (found[3],) if found[3] else ())

    def __str__(self) -> str:
        after = "".join(f" [{text}]" for text in self.inner)
        return f"makes {self.count} {self.kind} attack{'s' * (self.count > 1)}{after}"


@dataclass(frozen=True)
class Smite(Clause):
    """Add dice to a hit, and one more for each level of the slot above the first."""

    pattern = (
        rf"adds ([1-9])d([1-9][0-9]?) ({'|'.join(DAMAGE_TYPES)}) by slot "
        r"\(up to level ([1-9])(?:, 1 more die (if [^()]+))?\)"
    )
    trigger = "hitting"
    dice: int
    sides: int
    type: str
    highest: int
    facts: tuple[str, ...] = ()
    """While these hold, it has one more die."""
    level: int = 1
    """Of the slot, which is picked when it is used."""

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        _, clauses = modifiers.with_facts(f" {found[5] or ''}".lower())
        facts.require_known(clauses)
        return cls(int(found[1]), int(found[2]), found[3].lower(), int(found[4]), clauses)

    def __str__(self) -> str:
        more = f", 1 more die {' '.join(self.facts)}" if self.facts else ""
        terms = f"up to level {self.highest}{more}"
        return f"adds {self.dice}d{self.sides} {self.type} by slot ({terms})"


@dataclass(frozen=True)
class Hinder(Clause):
    pattern = r"imposes disadvantage\b"
    trigger = "an ally is attacked"

    def __str__(self) -> str:
        return "imposes disadvantage"


@dataclass(frozen=True)
class Redirect(Clause):
    """Have the attacker make the same attack on one of its own allies."""

    pattern = r"turns the attack on another\b"
    trigger = "attacked"
    harms = True

    def __str__(self) -> str:
        return "turns the attack on another"


@dataclass(frozen=True)
class HangOn(Clause):
    """Be left standing by a Constitution save, which each earlier use makes harder."""

    pattern = (
        r"hangs on at dc ?([0-9]{1,2}) and ([1-9]) more each time(?: with ([1-9][0-9]?) hp)?\b"
    )
    trigger = "dropping"
    dc: int
    more: int
    hp: int

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]), int(found[2]), int(found[3] or 1))

    def __str__(self) -> str:
        left = f" with {self.hp} HP" * (self.hp > 1)
        return f"hangs on at DC {self.dc} and {self.more} more each time{left}"


@dataclass(frozen=True)
class TieTo(Clause):
    """Have what the action gave end with another condition from the same giver."""

    pattern = r"while ([a-z]{1,30})(?=$|[,;.])"
    needs_condition = True
    condition: str

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(found[1].lower())

    def __str__(self) -> str:
        return f"while {self.condition}"


@dataclass(frozen=True)
class Radiate(Clause):
    """Allies within so many feet have what a passive action gives, while its owner is up."""

    pattern = r"shared within ([1-9][0-9]?)\b"
    is_passive = True
    feet: int

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]))

    def __str__(self) -> str:
        return f"shared within {self.feet}"


@dataclass(frozen=True)
class ActAs(Clause):
    """Use another of the user's actions on the user, for its part of a turn but no uses."""

    pattern = rf"goes into {_NAME}"
    name: str

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(found[1])

    def __str__(self) -> str:
        return f"goes into {self.name}"
