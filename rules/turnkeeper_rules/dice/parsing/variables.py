"""Stats and macros: which names are allowed, and the limits on expanding macros."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeAlias

from rapidfuzz import fuzz, process

from turnkeeper_rules.dice import limits
from turnkeeper_rules.dice.errors import AmbiguousRoll, DiceError, quote

from . import tokens

Names: TypeAlias = Mapping[str, int | str]
"""Maps each lower-case name to a stat's value or a macro's text."""

_LONGEST_NAME = 32
# Bounds the work of parsing. `limits.CHARACTERS` is applied later, to the canonical form.
_MOST_EXPANDED_CHARACTERS = 4 * limits.CHARACTERS
_NOTATION = re.compile(
    rf"(?:x|roll)?{tokens.DIE}"
    rf"|(?:{tokens.OPERATOR_WORDS}|x|vs|versus|dc|vs[ad]c|roll)(?:[0-9]|$)"
    rf"|(?:with|at)?(?:{tokens.ADVANTAGE_WORDS})(?:$|{tokens.UNSPACED_SUFFIX})"
)


def check_name(name: str) -> None:
    """Refuse a macro name that could not be typed in a roll, or that the notation already uses."""
    folded = tokens.fold(name)
    if not tokens.NAME.fullmatch(folded) or " " in name or folded != name.lower():
        raise DiceError(
            f"{quote(name)} can't be a name. Start with a letter, and use only letters, "
            "digits and underscores, like sneak_attack."
        )
    if len(name) > _LONGEST_NAME:
        raise DiceError(
            f"{quote(name)} is over the limit of {_LONGEST_NAME} characters for a name. "
            "Choose a shorter one, like fireball."
        )
    if _NOTATION.match(folded):
        raise DiceError(
            f"{quote(name)} already means something in a roll. Choose a word, like fireball."
        )


class Scope:
    """The names that one text may use, and how deep the parser is in brackets and macros.

    With `keeps_stats`, a stat is written as its name and not as its value.
    """

    __slots__ = ("_depth", "_expanded_length", "_macro_stack", "keeps_stats", "names")

    def __init__(self, names: Names, *, keeps_stats: bool = False) -> None:
        self.names = names
        self.keeps_stats = keeps_stats
        self._depth = 0
        self._macro_stack: list[str] = []
        self._expanded_length = 0

    @property
    def open_macros(self) -> tuple[str, ...]:
        """The macros that are being expanded, outermost first."""
        return tuple(self._macro_stack)

    def enter_nesting(self, fragment: str) -> None:
        self._depth += 1
        if self._depth > limits.DEPTH:
            raise limits.too_deep(fragment)

    def leave_nesting(self) -> None:
        self._depth -= 1

    @contextmanager
    def expanding(self, name: str) -> Iterator[str]:
        """Yield a macro's text to parse. An error inside it names the outermost macro."""
        notation = str(self.names[name])
        self._check_expansion(name, notation)
        self._macro_stack.append(name)
        try:
            yield notation
        except DiceError as error:
            is_outermost = len(self._macro_stack) == 1
            message = f"In the macro {quote(name)}: {error}" if is_outermost else str(error)
            if not isinstance(error, AmbiguousRoll):
                raise DiceError(message) from None
            raise AmbiguousRoll(message, error.readings, error.kind, error.macro or name) from None
        finally:
            self._macro_stack.pop()

    def _check_expansion(self, name: str, notation: str) -> None:
        """Refuse a macro that uses itself, nests too deeply or makes the text too long."""
        if name in self._macro_stack:
            last = self._macro_stack[-1]
            through = "" if last == name else f", through {quote(last)}"
            raise DiceError(f"{quote(name)} uses itself{through}. Use dice instead, like 1d20+5.")
        if len(self._macro_stack) >= limits.DEPTH:
            raise limits.too_deep(name)
        self._expanded_length += len(notation)
        if len(notation) > limits.CHARACTERS or self._expanded_length > _MOST_EXPANDED_CHARACTERS:
            raise limits.too_long(f"With {quote(name)} written out, the roll")

    def nearest(self, name: str) -> str | None:
        """Return the known name most like this one, or None if none is close."""
        found = process.extractOne(name, list(self.names), scorer=fuzz.WRatio, score_cutoff=50)
        return found[0] if found else None
