"""The entry point of parsing: checks the limits, caches, and finds an ambiguous text's readings."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from turnkeeper_rules.dice import limits
from turnkeeper_rules.dice.errors import AmbiguousRoll, DiceError
from turnkeeper_rules.dice.rendering.canonical import canonical, canonical_rolls
from turnkeeper_rules.dice.tree import Roll, dice_in

from . import tokens
from .roll_lists import parse_rolls
from .variables import Names, Scope

_LONGEST_CACHED = 100
MOST_READINGS = 5  # A row of buttons.
_MOST_TRIES = 40
_LONGEST_LISTED = 60


class ParsedRoll(NamedTuple):
    """A roll, with the canonical form of its expression."""

    roll: Roll
    expression: str


def check(text: str, *, names: Names | None = None) -> str:
    """Parse a text without rolling it. Return its canonical form, which parses without `names`."""
    return canonical_rolls([roll for roll, _ in parse(text, names)])


def without_macros(text: str, names: Names) -> str:
    """Return the canonical form with macros expanded but stats left as names.

    The text must already have passed `check`.
    """
    return canonical_rolls(parse_rolls(text, Scope(names, keeps_stats=True)))


def parse(text: str, names: Names | None = None) -> tuple[ParsedRoll, ...]:
    """Parse a text into rolls within the limits, or raise a `DiceError` with valid readings."""
    try:
        if not names and len(text) <= _LONGEST_CACHED:
            return _parse_cached(text)
        return _parse_within_limits(text, names or {})
    except AmbiguousRoll as ambiguity:
        raise _with_readings(text, ambiguity, names or {}) from None


@lru_cache(maxsize=1024)
def _parse_cached(text: str) -> tuple[ParsedRoll, ...]:
    return _parse_within_limits(text, {})


def _parse_within_limits(text: str, names: Names) -> tuple[ParsedRoll, ...]:
    if len(text) > limits.CHARACTERS:
        raise limits.too_long("That roll")
    rolls = parse_rolls(text, Scope(names))
    parsed, dice_count, rough_length = [], 0, 0
    for roll in rolls:
        for dice in dice_in(roll.node):
            dice_count += roll.repeats * dice.count
        if dice_count > limits.DICE:
            raise limits.too_many_dice(tokens.clean(text))
        expression = canonical(roll.node)
        parsed.append(ParsedRoll(roll, expression))
        rough_length += len(expression) + len("30#; ")
    if rough_length > limits.CHARACTERS and len(canonical_rolls(rolls)) > limits.CHARACTERS:
        raise limits.too_long("Written out in full, that roll")
    return tuple(parsed)


def _with_readings(text: str, ambiguity: AmbiguousRoll, names: Names) -> DiceError:
    """Build the error that the player sees, with only the readings that parse."""
    tried = islice(_try_readings(text, ambiguity, names, {}), _MOST_TRIES)
    readings = list(dict.fromkeys(filter(None, tried)))[:MOST_READINGS]
    listed = " or ".join(f"“{reading}”" for reading in readings)
    is_short = readings and max(map(len, readings)) <= _LONGEST_LISTED
    error = DiceError(
        f"{ambiguity} Did you mean {listed}?" if is_short else str(ambiguity), readings
    )
    error.typed = text
    return error


def _try_readings(
    text: str,
    ambiguity: AmbiguousRoll,
    names: Names,
    chosen: dict[str, int],
    in_macro: bool = False,
) -> Iterator[str | None]:
    """Yield each candidate reading that parses, and None for each that does not.

    A reading may itself be ambiguous. `chosen` holds the choice made for each kind of ambiguity so
    far, and a kind met again gets the same choice: `2d6r1+1d8r1` has two readings, not four.
    Once a macro has been given another text, the readings have their macros written out.
    """
    in_macro = in_macro or bool(ambiguity.macro)
    for choice, candidate in enumerate(ambiguity.readings):
        if chosen.get(ambiguity.kind, choice) != choice:
            continue
        if ambiguity.macro:
            reading, names = text, {**names, ambiguity.macro: candidate}
        else:
            reading = candidate
        try:
            _parse_within_limits(reading, names)
        except AmbiguousRoll as further:
            yield None
            choices = {**chosen, ambiguity.kind: choice}
            yield from _try_readings(reading, further, names, choices, in_macro)
        except DiceError:
            yield None
        else:
            yield without_macros(reading, names) if in_macro else reading.strip()
