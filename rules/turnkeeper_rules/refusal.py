"""The exception that refuses a request, with a message for the person who made it."""

from collections.abc import Iterable, Sequence
from typing import Self

_MOST_FIXES = 10


class Refused(Exception):
    """What was asked cannot be done, and nothing has changed.

    The message is plain text for the player, and says what to do instead. It is escaped on its
    way out, so it may quote anything that they typed.
    """


class Unclear(Refused):
    """Some `typed` text cannot be used as it is. `readings` are texts that could take its place.

    If it came from an option of a command, the bot offers a button for each reading.
    """

    def __init__(self, message: str, readings: Iterable[str] = (), typed: str = "") -> None:
        super().__init__(message)
        self.readings = tuple(readings)
        self.typed = typed


class Fixable(Refused):
    """The same command would work with these further `options`, so the bot offers a button."""

    def __init__(self, message: str, label: str, **options: str | int | bool) -> None:
        super().__init__(message)
        self.fixes = {label: options}
        """The options of each button, by its label."""

    @classmethod
    def by_any(cls, message: str, option: str, values: Sequence[str]) -> Self:
        """Offer a button for each of several values of one option."""
        error = cls(message, values[0])
        error.fixes = {value: {option: value} for value in values[:_MOST_FIXES]}
        return error
