"""Clauses about hit points and death."""

import re
from dataclasses import dataclass
from typing import Self

from turnkeeper_rules.games.d20.actions import formulas
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.model import Clause
from turnkeeper_rules.games.d20.terms import DAMAGE_TYPES

_TYPE = f"(?:{'|'.join(DAMAGE_TYPES)})"
_TERM = rf"(?:con save|up to [0-9]{{1,4}} damage|not (?:critical|outright|{_TYPE}))"
_ALONE = r"(?=$|[,;.])"


def _with_terms(text: str, *terms: object) -> str:
    given = ", ".join(str(term) for term in terms if term)
    return f"{text} ({given})" if given else text


@dataclass(frozen=True)
class Regenerate(Clause):
    amount: int
    stopped_by: tuple[str, ...] = ()
    from_zero: bool = False

    is_passive = True
    pattern = (
        rf"regenerates ([1-9][0-9]{{0,3}})\b(?: \((?:stopped by ({_TYPE}(?: or {_TYPE})*))?"
        r"(?:, )?(even at 0 hp)?\))?"
    )

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        types = found[2].lower().split(" or ") if found[2] else ()
        return cls(int(found[1]), tuple(types), bool(found[3]))

    def __str__(self) -> str:
        stopped = self.stopped_by and f"stopped by {' or '.join(self.stopped_by)}"
        return _with_terms(f"regenerates {self.amount}", stopped, self.from_zero and "even at 0 HP")


@dataclass(frozen=True)
class Absorb(Clause):
    type: str

    is_passive = True
    pattern = rf"absorbs ({_TYPE})\b"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(found[1].lower())

    def __str__(self) -> str:
        return f"absorbs {self.type}"


@dataclass(frozen=True)
class StayUp(Clause):
    """Be left with 1 HP by the damage that would take the last."""

    needs_save: bool = False
    most: int | None = None
    barred_by: tuple[str, ...] = ()

    trigger = "dropping"
    pattern = rf"stays up\b(?: \({_TERM}(?:, {_TERM})*\))?"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        text = found[0].lower()
        most = re.search("[0-9]+", text)
        barred_by = tuple(re.findall(r"not (\w+)", text))
        return cls("con save" in text, int(most[0]) if most else None, barred_by)

    def __str__(self) -> str:
        most = self.most is not None and f"up to {self.most} damage"
        barred = (f"not {name}" for name in self.barred_by)
        return _with_terms("stays up", self.needs_save and "con save", most, *barred)


@dataclass(frozen=True)
class Slay(Clause):
    kills: bool

    harms = follows_a_drop = True
    pattern = rf"(?:(dies)|drops to 0 hp){_ALONE}"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(bool(found[1]))

    def __str__(self) -> str:
        return "dies" if self.kills else "drops to 0 HP"


@dataclass(frozen=True)
class Stabilize(Clause):
    follows_a_drop = True
    pattern = rf"stabili[sz]es{_ALONE}"

    def __str__(self) -> str:
        return "stabilizes"


@dataclass(frozen=True)
class Revive(Clause):
    fully: bool

    pattern = rf"revives( fully)?{_ALONE}"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(bool(found[1]))

    def __str__(self) -> str:
        return "revives fully" if self.fully else "revives"


@dataclass(frozen=True)
class Drain(Clause):
    """Lower a maximum by the damage that was just taken."""

    type: str = ""
    hours: int | None = None

    harms = follows_a_drop = True
    pattern = rf"drains max hp(?: by ({_TYPE}) damage)?(?: for ([1-9][0-9]?) hours?)?"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls((found[1] or "").lower(), int(found[2]) if found[2] else None)

    def __str__(self) -> str:
        lasting = f" for {self.hours} hour{'s' * (self.hours > 1)}" if self.hours else ""
        return f"drains max HP{self.type and f' by {self.type} damage'}{lasting}"


@dataclass(frozen=True)
class RaiseMaximum(Clause):
    formula: Formula

    needs_condition = True
    pattern = rf"raises max hp by ({formulas.PATTERN})"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(Formula.read(found[1]))

    def __str__(self) -> str:
        return f"raises max HP by {self.formula}"


@dataclass(frozen=True)
class Feed(Clause):
    """Heal the user by the damage that it has dealt."""

    halved: bool = False
    type: str = ""

    follows_a_drop = True
    pattern = rf"regains (half )?the (?:({_TYPE}) )?damage"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(bool(found[1]), (found[2] or "").lower())

    def __str__(self) -> str:
        return f"regains {'half ' * self.halved}the {self.type and f'{self.type} '}damage"


@dataclass(frozen=True)
class Spare(Clause):
    pattern = "never below 1 hp"

    def __str__(self) -> str:
        return "never below 1 HP"


@dataclass(frozen=True)
class ShareHealing(Clause):
    amount: int
    to_half: bool = False

    pattern = r"shares ([1-9][0-9]{0,3}) healing( up to half)?"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]), bool(found[2]))

    def __str__(self) -> str:
        return f"shares {self.amount} healing{' up to half' * self.to_half}"


@dataclass(frozen=True)
class ShareDamage(Clause):
    pattern = "giver shares the damage"

    def __str__(self) -> str:
        return self.pattern


@dataclass(frozen=True)
class Remove(Clause):
    """End all of these conditions, and say nothing of those that the target lacks."""

    conditions: tuple[str, ...]

    pattern = rf"removes ([a-z-]+(?: and [a-z-]+){{0,9}}){_ALONE}"

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(tuple(found[1].lower().split(" and ")))

    def __str__(self) -> str:
        return f"removes {' and '.join(self.conditions)}"
