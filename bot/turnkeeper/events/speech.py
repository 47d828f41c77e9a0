"""Words that people post, and the rolls in the middle of them."""

from dataclasses import dataclass
from itertools import chain
from typing import Self, TypeAlias

from turnkeeper_rules import dice
from turnkeeper_rules.core.combat.amounts import Amount
from turnkeeper_rules.core.model.events import CreatureRef, Event, Offer, Viewer, event
from turnkeeper_rules.core.wording import shorten
from turnkeeper_rules.markup import Markup, join, lines, md
from turnkeeper_rules.narration import DIE, formatted, quoted

_ROLL = "\0"
"""Stands in for a roll while the words around it are formatted."""


@dataclass(frozen=True)
class InlineRoll(Amount):
    compared: str = ""
    """For a comparison, what it came to, such as `17: Success`."""
    comment: str = ""
    notes: str = ""

    @classmethod
    def of(cls, result: dice.Result) -> Self:
        return cls(
            result.total,
            shorten(result.expression, 100),
            result.faces,
            "" if result.passed is None else result.outcome,
            shorten(result.comment, 100),
            "; ".join(result.notes),
        )

    def shown(self, *, sees_stats: bool) -> Markup:
        """Show the roll. Its dice may have a stat written into them, which could be a secret."""
        outcome, breakdown = self.compared or str(self.total), self.breakdown
        if not sees_stats and "[" in self.expression:
            outcome, breakdown = outcome.rpartition(": ")[2], ""
        asides = "; ".join(filter(None, (self.comment, self.notes)))
        return md("{} **{}**{}{}", DIE, outcome, breakdown, asides and f" ({asides})")


Parts: TypeAlias = tuple[str | InlineRoll, ...]
"""Words, and the rolls between them."""


@event("said")
class Said(Event):
    who: CreatureRef | None
    parts: Parts
    voice: str | None = None
    """The name of a speaker who has no sheet."""
    edited: bool = False

    @property
    def speaker(self) -> str:
        return self.who.name if self.who else self.voice or "The GM"

    @property
    def words(self) -> str:
        """The text as it was typed, without any rolls."""
        return "".join(each for each in self.parts if isinstance(each, str))

    @property
    def has_rolls(self) -> bool:
        return any(isinstance(each, InlineRoll) for each in self.parts)

    def speech(self, viewer: Viewer) -> Markup:
        return _written(self.parts, sees_stats=self.who is None or viewer.sees_stats(self.who))

    def describe(self, viewer: Viewer) -> Markup:
        heading = md("**{}** says{}:", self.speaker, " (edited)" if self.edited else "")
        return lines([heading, quoted(self.speech(viewer))])

    def offers(self) -> tuple[Offer, ...]:
        if self.has_rolls:
            return ()
        return Offer("Edit", "edit_post"), Offer("Delete", "delete_post")


@event("narrated")
class Narrated(Event):
    """The `say` of an action. It names no creature, so that a hidden one's is still shown."""

    text: str
    """The words before any roll."""
    rest: Parts = ()
    stats_hidden: bool = False

    def describe(self, viewer: Viewer) -> Markup:
        sees_stats = viewer.gm or not self.stats_hidden
        return quoted(_written((self.text, *self.rest), sees_stats=sees_stats))


def _written(parts: Parts, *, sees_stats: bool) -> Markup:
    # The words are formatted as a whole, since emphasis may run across a roll.
    words = (each.replace(_ROLL, "") if isinstance(each, str) else _ROLL for each in parts)
    first, *others = map(Markup, formatted("".join(words)).split(_ROLL))
    rolls = (each.shown(sees_stats=sees_stats) for each in parts if isinstance(each, InlineRoll))
    return join("", (first, *chain.from_iterable(zip(rolls, others, strict=True))))
