"""The types of campaign option, and the options that the shared rules read."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from turnkeeper_rules.core.parsing import durations
from turnkeeper_rules.core.parsing.names import clean, fold, pick
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused

Value = bool | int | str
Options = Mapping[str, Value]
ValueT = TypeVar("ValueT", bound=Value)

YES = frozenset({"on", "yes", "true", "1"})
NO = frozenset({"off", "no", "false", "0"})
OFF = "off"

_CHANCE = re.compile(
    r"([0-9]{1,3})(?:[ -]?(?:in|on|out of|/)[ -]?(?:an? |1(?=d))?d?([0-9]{1,3})| ?%)"
)


@dataclass(frozen=True)
class Option(ABC, Generic[ValueT]):
    name: str
    default: ValueT
    summary: str

    @abstractmethod
    def parse(self, text: str) -> ValueT:
        """Parse typed text into a value of this option, or refuse."""

    @property
    @abstractmethod
    def examples(self) -> tuple[str, ...]:
        """Values to offer while someone types."""

    def show_to_players(self, value: Value) -> str:
        return show(value)

    def explain(self, value: Value) -> str:
        """Say what the option does, in words that are true at this value."""
        return self.summary


class _OnOrOff(Option[ValueT]):
    """An option whose summary says what happens when it is on."""

    def explain(self, value: Value) -> str:
        if show(value) != OFF:
            return self.summary
        return f"If it were on: {self.summary[:1].lower()}{self.summary[1:]}"


class Switch(_OnOrOff[bool]):
    examples = ("on", "off")

    def parse(self, text: str) -> bool:
        if fold(text) not in YES | NO:
            raise Refused(f"{self.name} is a switch: give on or off, not {quote(text)}.")
        return fold(text) in YES


@dataclass(frozen=True)
class Number(Option[int]):
    lowest: int
    highest: int

    @property
    def examples(self) -> tuple[str, ...]:
        return (str(self.default),)

    def parse(self, text: str) -> int:
        number = re.fullmatch(r"\+?([0-9]{1,9}) ?%?", text.strip())
        if not number or not self.lowest <= int(number[1]) <= self.highest:
            raise Refused(f"{self.name} takes a whole number from {self.lowest} to {self.highest}.")
        return int(number[1])


@dataclass(frozen=True)
class Choice(Option[str]):
    choices: tuple[str, ...]

    @property
    def examples(self) -> tuple[str, ...]:
        return self.choices

    def parse(self, text: str) -> str:
        return pick(text, self.choices, f"{self.name} setting")


class AutoSwitch(_OnOrOff[str]):
    """A switch that can also be left to the bot."""

    examples = ("auto", "on", OFF)

    def parse(self, text: str) -> str:
        if fold(text) not in {"auto", *YES, *NO}:
            raise Refused(f"{self.name} takes on, off or auto, not {quote(text)}.")
        return "auto" if fold(text) == "auto" else show(fold(text) in YES)


@dataclass(frozen=True)
class Duration(Option[str]):
    """A length of time, or one of a few words such as `off`."""

    words: tuple[str, ...]

    @property
    def examples(self) -> tuple[str, ...]:
        return (*self.words, "1h", "6h", "24h", "2 days")

    def parse(self, text: str) -> str:
        return fold(text) if fold(text) in self.words else durations.show(durations.parse(text))


@dataclass(frozen=True)
class Chance(Option[str]):
    """So many faces of one die, kept as `1 in 6`."""

    examples = ("1 in 6", "2 in 6", "1 in 8", "1 in 12", "1 in 20")

    def parse(self, text: str) -> str:
        found = _CHANCE.fullmatch(fold(text))
        faces, sides = (int(found[1]), int(found[2] or 100)) if found else (0, 0)
        if not 1 <= faces <= sides or not 2 <= sides <= 100:
            raise Refused(f"{self.name} takes a chance such as 1 in 6, with a d100 at most.")
        return f"{faces} in {sides}"

    @staticmethod
    def faces_and_sides(value: str) -> tuple[int, int]:
        faces, sides = value.split(" in ")
        return int(faces), int(sides)


@dataclass(frozen=True)
class RandomTableName(Option[str]):
    """The name of one of the campaign's random tables, or `off`. The bot checks that it exists."""

    examples = (OFF,)

    def parse(self, text: str) -> str:
        return OFF if fold(text) in {*NO, "none"} else clean(text)

    def show_to_players(self, value: Value) -> str:
        return OFF if value == OFF else "a table of the GM's"


def show(value: Value) -> str:
    """Format an option's value as a user would type it."""
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


HIDE_MONSTERS = Switch("hide_monsters", True, "Players get only a word for how hurt a foe is.")
BLOCK_TURNS = Switch("block_turns", False, "Neighbouring players in the order share a turn.")
MONSTERS = Choice(
    "monsters",
    "gm",
    "Who plays monsters: the GM (gm), the bot once the GM's deadline passes (deadline), "
    "or the bot at once (auto).",
    ("gm", "deadline", "auto"),
)
FOG = AutoSwitch(
    "fog",
    "auto",
    "Players see on the map only what the party has seen. Auto: in imported dungeons.",
)
PLAYERS_LEAD = Switch(
    "players_lead",
    False,
    "Players can agree to begin or end a fight, rest, explore or travel. "
    "The bot plays stocked monsters. For all others, set monsters to auto.",
)
DARK = Switch("dark", False, "On a map, the party sees only by its lights and by darkvision.")
