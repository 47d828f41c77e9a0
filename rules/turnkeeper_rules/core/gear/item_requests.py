"""What someone asks for when they name an item."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.plurals import is_plural, one_of
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.refusal import Unclear

from . import money

_ONE_OF = re.compile(r"^(?:suit|set|pair)s? of ")
_DETAILS = re.compile(
    r" (?:(?:made|carved|set|inlaid|engraved|etched|studded|decorated|shaped|tipped|full) )?"
    r"(?:of|with|worth|for|in|on|to|from|about|like|named|called|bearing|depicting|showing) "
    r"| \(| \+| [-–—] |: ",
    re.I,
)
_IRREGULAR = re.compile(r"\b(?:teeth|dice|geese|mice|oxen|fungi|denarii)$")
_MADE_IN_PAIRS = re.compile(
    r"(?:boot|shoe|sandal|slipper|sock|stocking|glove|mitten|gauntlet|bracer|greave|knuckle|earring"
    r"|trouser|pant|breeche|legging|scissor|shear|tong|plier|tweezer|bellow|scale|spectacle|glasse"
    r"|goggle|binocular|manacle|shackle|cuff|crampon|skate|ski|stilt|wing|clothe|tool|supplie)s$"
    r"|dice$"
)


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
    every: bool = False
    """Whether it says `all`."""

    def means_several(self, found: str) -> bool:
        """Whether its name alone means a whole stack: `torches`, `flasks of oil` or `gold`.

        `found` is the name of the item that it found: `silver` may have found daggers.
        """
        noun = _DETAILS.split(fold(self.name))[0]
        plural = is_plural(noun) or bool(_IRREGULAR.search(noun))
        return self.every or plural or (money.is_sum(self.name) and money.is_money(found))


def head(name: str) -> str:
    """Return the folded words that say what an item is: `potion` for `Potion of Healing`."""
    return _DETAILS.split(_ONE_OF.sub("", fold(name)))[0]


def is_made_in_pairs(name: str) -> bool:
    """Check for a plural that names one thing, such as `boots`."""
    return bool(_MADE_IN_PAIRS.search(head(name)))


def name_of_one(name: str) -> str:
    """Return what to call one of a stack: `flask of oil` for `flasks of oil`."""
    noun = _DETAILS.split(name)[0]
    return name if is_made_in_pairs(noun) else one_of(noun) + name.removeprefix(noun)


def unclear(typed: str, readings: Sequence[str], advice: str = "Which is meant?") -> Unclear:
    """Return a refusal that offers each of these texts in place of `typed`."""
    offered = listing([quote(each) for each in readings], "or")
    return Unclear(f"{quote(typed)} could be {offered}. {advice}", readings, typed)
