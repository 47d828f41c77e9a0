"""The errors raised for a roll that is refused."""

from collections.abc import Iterable

from turnkeeper_rules.refusal import Unclear

_LONGEST_QUOTE = 40


class DiceError(Unclear):
    """A roll that cannot be made. `readings` holds complete texts that it may have meant."""

    def __init__(self, message: str, readings: Iterable[str] = ()) -> None:
        super().__init__(message, readings)


class TooCostly(DiceError):
    """Exact odds would take too long, though `estimate` can still answer."""


class AmbiguousRoll(DiceError):
    """The parser's internal error for a text with several possible meanings.

    Its readings are only candidates: `reading.parse` keeps those that parse, and raises a plain
    `DiceError`. Ambiguities of the same `kind` in one text are all resolved the same way.
    If it lies in a `macro`, the readings are texts for that macro.
    """

    def __init__(
        self, message: str, readings: Iterable[str] = (), kind: str = "", macro: str = ""
    ) -> None:
        super().__init__(message, readings)
        self.kind, self.macro = kind, macro


def quote(text: str) -> str:
    """Put typed text in quotation marks, shortened to fit in a sentence."""
    text = text.strip()
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[:_LONGEST_QUOTE]}…”"
