"""Steps that summon creatures, change their shapes, ward them, and end spells."""

import re
from dataclasses import dataclass
from typing import ClassVar, Self

from turnkeeper_rules.games.d20.actions.model import ACTION, Clause, Lasting
from turnkeeper_rules.games.d20.terms import ABILITIES, CREATURE_TYPES, SIZES

UNRULY, HARMLESS = "unruly", "harmless"
MIND, HP, SPELLS, TRAITS = "mind", "hp", "spells", "traits"
"""What a creature can keep in another shape."""
TEMP_HP, WHILE_THEY_LAST = "temp HP", "temp HP while they last"

_NAME = r"[a-z][a-z' -]{0,48}[a-z]"
_TYPE = "|".join((*CREATURE_TYPES, "living creature", "creature"))
_KEPT = f"(?:{MIND}|{HP}|{SPELLS}|{TRAITS})"
_CHOICE = (
    rf"(?P<name>{_NAME})(?: \(or (?:any (?:(?P<size>{'|'.join(SIZES)}) or smaller )?"
    rf"(?P<types>(?:{_TYPE})(?: or (?:{_TYPE}))*) up to "
    r"(?:cr (?P<cr>[0-9]{1,2}|1/[248])|its own cr)"
    r"(?: that cannot (?P<barred>fly or swim|fly|swim))?(?P<more>, more if weaker)?"
    rf"|(?P<others>{_NAME}(?:/{_NAME})*))\))?"
)


@dataclass(frozen=True)
class Choice:
    """A monster of the compendium, and which others its user may name in its place."""

    name: str
    others: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    size: str | None = None
    cr: str | None = None
    """None for the challenge rating, or else the level, of whoever is changed."""
    more_if_weaker: bool = False
    cannot: tuple[str, ...] = ()
    """Of `fly` and `swim`."""

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        others = tuple(found["others"].split("/")) if found["others"] else ()
        types = tuple(found["types"].lower().split(" or ")) if found["types"] else ()
        size = found["size"] and found["size"].lower()
        cannot = tuple(found["barred"].lower().split(" or ")) if found["barred"] else ()
        return cls(found["name"], others, types, size, found["cr"], bool(found["more"]), cannot)

    @property
    def offer(self) -> str:
        if not self.types:
            return "/".join(self.others)
        size, cr = self.size and f"{self.size} or smaller ", self.cr and f"cr {self.cr}"
        cannot = f" that cannot {' or '.join(self.cannot)}" if self.cannot else ""
        return f"any {size or ''}{' or '.join(self.types)} up to {cr or 'its own cr'}{cannot}"

    def __str__(self) -> str:
        more = ", more if weaker" * self.more_if_weaker
        return f"{self.name} (or {self.offer}{more})" if self.offer else self.name


@dataclass(frozen=True)
class Summon(Clause, Lasting):
    pattern = (
        rf"summons (?P<count>[0-9]{{1,2}}) (?:(?P<manner>{UNRULY}|{HARMLESS}) )?{_CHOICE}"
        r"(?=$|[,;.])"
    )
    worth: ClassVar[float] = 1.5
    count: int
    choice: Choice
    manner: str | None = None

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        manner = found["manner"] and found["manner"].lower()
        return cls(int(found["count"]), Choice.read(found), manner)

    def __str__(self) -> str:
        return " ".join(filter(None, (f"summons {self.count}", self.manner, str(self.choice))))


@dataclass(frozen=True)
class Become(Clause, Lasting):
    pattern = (
        rf"becomes {_CHOICE}(?:, keeping its (?P<kept>{_KEPT}(?: and {_KEPT}){{0,3}}))?"
        rf"(?:, with its HP as (?P<temp>{WHILE_THEY_LAST}|{TEMP_HP}))?"
        r"(?:, reverting as an? (?P<cost>action|bonus action))?(?=$|[,;.])"
    )
    choice: Choice
    keeps: tuple[str, ...] = ()
    reverts_by: str | None = None
    """What it costs the target to take its own shape again, if it can."""
    temp: str = ""
    """The target keeps its own hit points, and has the monster's as temporary ones."""

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        keeps = tuple(found["kept"].lower().split(" and ")) if found["kept"] else ()
        temp = (found["temp"] or "").lower().replace(HP, HP.upper())
        return cls(Choice.read(found), keeps, found["cost"] and found["cost"].lower(), temp)

    def __str__(self) -> str:
        kept = f", keeping its {' and '.join(self.keeps)}".replace(HP, HP.upper())
        back = f", reverting as {'an' if self.reverts_by == ACTION else 'a'} {self.reverts_by}"
        gains = kept * bool(self.keeps) + f", with its HP as {self.temp}" * bool(self.temp)
        return f"becomes {self.choice}{gains}{back * bool(self.reverts_by)}"


@dataclass(frozen=True)
class Dispel(Clause):
    pattern = r"dispels up to level ([0-9])\b"
    level: int

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]))

    def __str__(self) -> str:
        return f"dispels up to level {self.level}"


@dataclass(frozen=True)
class Duplicates(Clause, Lasting):
    pattern = r"makes ([1-9]) duplicates?\b"
    worth: ClassVar[float] = 0.2
    count: int

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]))

    def __str__(self) -> str:
        return f"makes {self.count} duplicate{'s' * (self.count > 1)}"


@dataclass(frozen=True)
class Ward(Clause, Lasting):
    """Whoever would aim harm at the target must first make a Wisdom save."""

    pattern = r"wards at dc ([1-9][0-9]?)\b"
    dc: int

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]))

    def __str__(self) -> str:
        return f"wards at DC {self.dc}"


@dataclass(frozen=True)
class StopTime(Clause):
    pattern = r"stops time\b"

    def __str__(self) -> str:
        return "stops time"


@dataclass(frozen=True)
class ShakeOff(Clause):
    """End the condition that grants the action, if its user makes a save."""

    pattern = rf"shakes it off at dc ([1-9][0-9]?) ({'|'.join(ABILITIES)})\b"
    worth: ClassVar[float] = 1
    dc: int
    ability: str

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls(int(found[1]), found[2].lower())

    def __str__(self) -> str:
        return f"shakes it off at DC {self.dc} {self.ability}"


@dataclass(frozen=True)
class UseUp(Clause):
    """End the condition that grants the action."""

    pattern = r"spends the effect\b"

    def __str__(self) -> str:
        return "spends the effect"
