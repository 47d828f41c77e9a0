"""The values that rules hand to each other and to events: a roll, its Difficulty, and harm."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from annotated_types import Len

from turnkeeper_rules.core.wording import counted, shorten, signed
from turnkeeper_rules.markup import Markup, md


@dataclass(frozen=True)
class Roll:
    faces: Annotated[tuple[int, ...], Len(1)]
    needed: int
    """The highest face that passes."""
    skill: int
    difficulty: int
    passed: bool

    @property
    def shown(self) -> str:
        return shorten(", ".join(map(str, self.faces)), 80)

    def describe(self, *, with_stats: bool) -> Markup:
        """Format the roll, as in `2d20 keep highest (4, 12) → 12, needs 12 or less`.

        Without `with_stats` it is only the die that counts: their number gives away the Skill.
        """
        helped = self.skill > self.difficulty
        which, kept = ("lowest", min(self.faces)) if helped else ("highest", max(self.faces))
        if not with_stats:
            return md("**{}**", kept)
        needs = f", needs {self.needed} or less"
        if len(self.faces) == 1:
            return md("d20 (**{}**){}", kept, needs)
        return md("{}d20 keep {} ({}) → **{}**{}", len(self.faces), which, self.shown, kept, needs)

    @property
    def verdict(self) -> Markup:
        return md("**{}**", "success" if self.passed else "failure")


@dataclass(frozen=True)
class Term:
    """One part of a Difficulty."""

    name: str
    points: int
    secret: bool = False
    """True if the term reveals something about the sheet of the creature that rolls."""


def itemise(terms: Sequence[Term], *, with_stats: bool) -> str:
    """Format a Difficulty, as in `Difficulty 4 = 1 base + 1 light armor + 2 range 40 ft`."""
    terms = [term for term in terms if with_stats or not term.secret]
    parts = " ".join(f"{signed(term.points)} {term.name}" for term in terms).removeprefix("+ ")
    total = str(sum(term.points for term in terms)).replace("-", "−")
    return f"Difficulty {total} = {parts}" if terms else "Difficulty 0"


@dataclass(frozen=True)
class Harm:
    injuries: int = 0
    afflictions: int = 0
    fills: bool = False
    """True if the Injuries fill all of the target's free Injury slots."""

    def __bool__(self) -> bool:
        return bool(self.injuries or self.afflictions)

    def __str__(self) -> str:
        injuries = counted(self.injuries, "Injury", "Injuries") if self.injuries else None
        afflictions = counted(self.afflictions, "Affliction") if self.afflictions else None
        return " and ".join(filter(None, (injuries, afflictions))) or "nothing"
