"""A free roll, as the log keeps it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from turnkeeper_rules import dice
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.wording import shorten
from turnkeeper_rules.markup import Markup, lines, md

ROOM = 1_800
"""For the lines of one text. The rest of a message is for saying who rolled."""


@dataclass(frozen=True)
class StoredRoll:
    expression: str
    faces: tuple[int, ...]
    total: int
    comment: str = ""

    @classmethod
    def of(cls, result: dice.Result) -> "StoredRoll":
        return cls(result.expression, result.faces, result.total, result.comment)

    @property
    def _replayed(self) -> dice.Result | None:
        """The roll made again with the same faces, unless they do not add up."""
        faces = iter(self.faces)
        with suppress(dice.DiceError, StopIteration):
            result, *_ = dice.roll(self.expression, lambda sides: next(faces))
            if (result.total, result.faces) == (self.total, self.faces):
                return replace(result, comment=self.comment)
        return None

    @property
    def passed(self) -> bool | None:
        return result.passed if (result := self._replayed) else None

    def line(self, limit: int) -> Markup:
        if result := self._replayed:
            return result.line(limit)
        return md("{} = **{}**", shorten(self.expression, limit // 2), self.total)


@event("rolled")
class Rolled(Event):
    who: CreatureRef | None
    by_gm: bool
    member: str | None
    throws: tuple[StoredRoll, ...]
    again: str
    """The text that rolls the same again."""
    secret: bool = False
    """For the GM and the roller alone. Others learn only that it was made."""

    @property
    def hidden(self) -> bool:
        return False  # A secret roll for a hidden monster is announced as any other by the GM.

    def is_open_to(self, viewer: Viewer) -> bool:
        mine = self.member is not None and viewer.member == self.member
        return not self.secret or viewer.gm or mine

    def describe(self, viewer: Viewer) -> Markup:
        nameless = "The GM" if self.by_gm else "A player"
        if not self.is_open_to(viewer):
            return md(
                "🎲 **{}** rolls in secret.", nameless if self.by_gm else self.who or nameless
            )
        secretly = " in secret" if self.secret else ""
        return shown(md("**{}** rolls{}", self.who or nameless, secretly), self.throws)


def shown(heading: Markup | None, throws: Sequence[StoredRoll | dice.Result]) -> Markup:
    """One line for a single roll, or a line for each of several under their heading."""
    if len(throws) == 1:
        line = throws[0].line(ROOM - 1)
        return md("🎲 {}: {}", heading, line) if heading else md("🎲 {}", line)
    tallies = [tally(throws, index) for index in range(len(throws))]
    room = (ROOM - sum(len(f"**{each}**\n") for each in tallies if each)) // len(throws) - 1
    written = [md("🎲 {}:", heading or f"{len(throws)} rolls")]
    for throw, counted in zip(throws, tallies, strict=True):
        written += [throw.line(room), md("**{}**", counted)] if counted else [throw.line(room)]
    return lines(written)


def tally(throws: Sequence[StoredRoll | dice.Result], index: int) -> str | None:
    """Count the successes of a repeated comparison, if `index` is its last roll."""
    expression = throws[index].expression
    if any(each.expression == expression for each in throws[index + 1 : index + 2]):
        return None
    run = list(takewhile(lambda each: each.expression == expression, throws[index::-1]))
    if len(run) == 1 or throws[index].passed is None:
        return None
    return f"{sum(each.total for each in run)} of {len(run)} succeeded"
