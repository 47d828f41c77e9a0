"""Options that a game adds to shared commands such as `/attack`."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, Literal, TypeVar

from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

Extras = Mapping[str, Any]
"""The values of a game's own command options, by name. An omitted one is missing or None."""

SharedOption = Literal["distance", "skill", "surprised"]
"""Command options that shared code understands, but that not every game has a use for."""

T = TypeVar("T", bool, int, str)


@dataclass(frozen=True)
class CommandOption(Generic[T]):
    """A slash command option that one game adds. It is never required; other games refuse it."""

    name: str
    type: type[T]
    description: str
    _: KW_ONLY
    bounds: tuple[int, int] | None = None
    """The lowest and highest value of a number."""
    choices: tuple[str, ...] = ()
    gm_only: bool = False

    def read(self, extras: Extras) -> T | None:
        """Return the value given for this option, or None."""
        value: T | None = extras.get(self.name)
        return value

    def check(self, title: str, value: Any) -> None:
        """Refuse a value outside this option's choices or bounds.

        Another game's option of the same name may allow it, so the command can still receive it.
        """
        if self.choices and value not in self.choices:
            raise not_this_value(title, self.name, listing(self.choices, "or"))
        if self.bounds and not self.bounds[0] <= value <= self.bounds[1]:
            raise not_this_value(title, self.name, "from {:,} to {:,}".format(*self.bounds))


def not_in_this_game(title: str, option: str) -> Refused:
    return Refused(f"{title} has no “{option}”. Send the command without it.")


def not_this_value(title: str, option: str, allowed: str) -> Refused:
    return Refused(f"In {title}, “{option}” is {allowed}.")


def only_for_gms(option: str) -> Refused:
    return Refused(f"Only a GM can set “{option}”. Send the command without it.")
