"""Small pieces of English that replies are built from."""

from collections.abc import Sequence

from . import limits


def quote(typed: str) -> str:
    """Put typed text in quotation marks, on one line and shortened."""
    return f"“{shorten(' '.join(typed.split()), limits.NAME_LENGTH)}”"


def shorten(text: str, longest: int) -> str:
    """Cut text to `longest` characters, ending with an ellipsis if it was cut."""
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def listing(names: Sequence[str], conjunction: str = "and", most: int = 12) -> str:
    """Join names as `a, b and c`. A list longer than `most` ends like `and 3 more`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    *others, last = names or [""]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Write a count with its noun: `1 action`, `2 actions`."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def signed(number: int) -> str:
    """Write a modifier with its sign, spaced to follow a roll: `+ 2`."""
    return f"{'−' if number < 0 else '+'} {abs(number)}"
