"""What someone asks for when they name an item."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.refusal import Unclear

_ONE_OF = re.compile(r"^(?:suit|set|pair)s? of ")
_DETAILS = re.compile(r" (?:of|with|worth|for|in an?) | \(| \+")


@dataclass(frozen=True)
class ItemRequest:
    """One entry of an item list: the name as typed, and the count if one was given."""

    name: str
    count: int | None = None
    typed: str = field(default="", compare=False)
    """The text that it was read from, exactly as it stands in the list."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """Sentences for the reply, on what was assumed in reading it."""
    in_days: bool = field(default=False, compare=False)
    """Whether the count is of days, and so covers both halves of `food and water`."""


def head(name: str) -> str:
    """Return the folded words that say what an item is: `potion` for `Potion of Healing`."""
    return _DETAILS.split(_ONE_OF.sub("", fold(name)))[0]


def unclear(typed: str, readings: Sequence[str], advice: str = "Which is meant?") -> Unclear:
    """Return a refusal that offers each of these texts in place of `typed`."""
    offered = listing([quote(each) for each in readings], "or")
    return Unclear(f"{quote(typed)} could be {offered}. {advice}", readings, typed)
