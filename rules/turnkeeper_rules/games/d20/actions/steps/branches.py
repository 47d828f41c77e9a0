"""Clauses that hold more notation in square brackets, for some targets or for a later time."""

import re
from dataclasses import dataclass
from typing import Self

from turnkeeper_rules.games.d20.actions import formulas
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.model import BRACKETS, Clause

TURN_STARTS, TURN_ENDS = "as its turn starts", "as its turn ends"
GIVER_STARTS, DAMAGED = "as my turn starts", "as it takes damage"
WORSENS, SAVES_ON_DAMAGE = "worsens", "save ends on damage"
INURED = "inured"
"""The condition of one on whom an action no longer works."""


@dataclass(frozen=True)
class Provided(Clause):
    fact: str
    inner: tuple[str, ...]

    pattern = rf"((?:if|unless) [^,;.\[\]()]+?) ?{BRACKETS}"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(found[1].lower(), (found[2],))

    def __str__(self) -> str:
        return f"{self.fact} [{self.inner[0]}]"


@dataclass(frozen=True)
class AtHitPoints(Clause):
    least: int
    most: int
    inner: tuple[str, ...]

    follows_a_drop = True
    pattern = (
        r"at (?:([0-9]{1,4}) to |(?=0 hp|[0-9]+ hp or))([0-9]{1,4}) hp(?: or less)? " + BRACKETS
    )

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1] or 0), int(found[2]), (found[3],))

    def __str__(self) -> str:
        if self.least:
            return f"at {self.least} to {self.most} HP [{self.inner[0]}]"
        return f"at {self.most} HP{' or less' * bool(self.most)} [{self.inner[0]}]"


@dataclass(frozen=True)
class OnSuccess(Clause):
    inner: tuple[str, ...]

    outcomes = ("success",)
    pattern = rf"on a success {BRACKETS}"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls((found[1],))

    def __str__(self) -> str:
        return f"on a success [{self.inner[0]}]"


@dataclass(frozen=True)
class FailingBy(Clause):
    margin: int
    inner: tuple[str, ...]

    outcomes = ("failure",)
    pattern = rf"failing by ([1-9][0-9]?)(?: or more)? {BRACKETS}"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]), (found[2],))

    def __str__(self) -> str:
        return f"failing by {self.margin} [{self.inner[0]}]"


@dataclass(frozen=True)
class HalfOnMiss(Clause):
    pattern = "half on a miss"

    def __str__(self) -> str:
        return self.pattern


@dataclass(frozen=True)
class OnMiss(Clause):
    inner: tuple[str, ...]

    pattern = rf"on a miss {BRACKETS}"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls((found[1],))

    def __str__(self) -> str:
        return f"on a miss [{self.inner[0]}]"


@dataclass(frozen=True)
class Inure(Clause):
    outcomes: tuple[str, ...]

    pattern = r"immune (?:after a success|(afterwards))"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(("success", "failure") if found[1] else ("success",))

    def __str__(self) -> str:
        return "immune afterwards" if "failure" in self.outcomes else "immune after a success"


@dataclass(frozen=True)
class Rider(Clause):
    """Something that the condition before it does to its bearer later."""

    when: str
    inner: tuple[str, ...] = ()

    needs_condition = True
    pattern = (
        rf"({TURN_STARTS}|{TURN_ENDS}|{GIVER_STARTS}|{DAMAGED}|{WORSENS}(?: after [2-9])?) "
        rf"{BRACKETS}|({SAVES_ON_DAMAGE}(?: with advantage)?)"
    )

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(found[3].lower()) if found[3] else cls(found[1].lower(), (found[2],))

    def __str__(self) -> str:
        return self.when + "".join(f" [{text}]" for text in self.inner)


@dataclass(frozen=True)
class EndIt(Clause):
    """End the conditions that this action has given."""

    pattern = r"ends it(?=$|[,;.])"

    def __str__(self) -> str:
        return "ends it"


@dataclass(frozen=True)
class Pool(Clause):
    formula: Formula
    inner: tuple[str, ...]

    harms = True
    pattern = rf"pool of ({formulas.PATTERN}) hp {BRACKETS}"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(Formula.read(found[1]), (found[found.re.groups],))

    def __str__(self) -> str:
        return f"pool of {self.formula} HP [{self.inner[0]}]"


@dataclass(frozen=True)
class OneOf(Clause):
    inner: tuple[str, ...]
    doubles: bool = False
    """The die has one more face, which gives two of the others."""

    pattern = rf"one( or two)? of(?: {BRACKETS}){{2,12}}"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(tuple(re.findall(BRACKETS, found[0])), bool(found[1]))

    def __str__(self) -> str:
        return f"one{' or two' * self.doubles} of " + " ".join(f"[{text}]" for text in self.inner)
