"""The clause by which a feature changes its owner's spells. `changing` applies it."""

import re
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, cast, get_args

from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.games.d20.actions.model import Clause
from turnkeeper_rules.refusal import Refused

Kind = Literal[
    "+N to each hit",
    "+N to one damage roll",
    "+N healing",
    "heals its caster by N",
    "pushes N",
    "range N",
    "spares N allies",
    "saves for N allies",
    "rerolls N dice",
    "dN backlash",
    "fullest healing",
    "fullest damage",
    "half on a success",
    "half on a miss",
    "+N to the DC",
    "one more target",
    "without a slot",
    "double range",
    "double duration",
    "quickened",
    "twinned",
    "heightened",
    "unnoticed",
    "resisted for N minutes",
    "combines",
]

_AMOUNT = r"(level\+[0-9]{1,2}|level|[0-9]{1,3})"
_PATTERNS = {kind: re.escape(kind).replace("N", _AMOUNT).lower() for kind in get_args(Kind)}


class Amount(NamedTuple):
    flat: int = 0
    adds_level: bool = False

    @classmethod
    def read(cls, text: str) -> "Amount":
        return cls(int(text.removeprefix("level") or 0), text.startswith("level"))

    def at(self, level: int) -> int:
        return self.flat + level * self.adds_level

    def __str__(self) -> str:
        return f"level+{self.flat}".removesuffix("+0") if self.adds_level else str(self.flat)


class Term(NamedTuple):
    kind: Kind
    amount: Amount

    @classmethod
    def read(cls, text: str) -> "Term":
        for kind, pattern in _PATTERNS.items():
            if found := re.fullmatch(pattern, text.strip().lower()):
                return cls(cast(Kind, kind), Amount.read("".join(found.groups())))
        known = listing([*_PATTERNS], "or", most=len(_PATTERNS))
        raise Refused(f"A spell cannot be changed by {quote(text.strip())}. Give {known}.")

    def __str__(self) -> str:
        return self.kind.replace("N", str(self.amount))


@dataclass(frozen=True)
class ChangeSpells(Clause):
    pattern = (
        r"changes (?P<scope>[a-z][a-z' /-]*?)"
        r"(?: of level (?P<lowest>[0-9]) to (?P<highest>[0-9]))? \((?P<terms>[^()]+)\)"
        rf"(?: for (?P<price>{_AMOUNT}) (?P<counter>[a-z][a-z' ]*[a-z]))?(?=$|[,;.])"
    )
    is_passive = True
    scope: str
    """`spells`, `cantrips`, either after a class, a school or a type of damage, or a name."""
    levels: range
    terms: tuple[Term, ...]
    price: Amount = Amount()  # noqa: RUF009 - It is a tuple.
    counter: str | None = None

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        levels = range(int(found["lowest"] or 0), int(found["highest"] or 9) + 1)
        terms = tuple(map(Term.read, found["terms"].split(",")))
        price = Amount.read((found["price"] or "").lower())
        return cls(found["scope"], levels, terms, price, found["counter"])

    def has(self, *kinds: Kind) -> bool:
        return any(term.kind in kinds for term in self.terms)

    def __str__(self) -> str:
        levels = f" of level {self.levels.start} to {self.levels.stop - 1}"
        price = f" for {self.price} {self.counter}" if self.counter else ""
        terms = ", ".join(map(str, self.terms))
        return f"changes {self.scope}{levels * (self.levels != range(10))} ({terms}){price}"
