"""The size limits of a roll, and the error for each. A `fragment` is the text to quote in it."""

from .errors import DiceError, quote

CHARACTERS = 1_000
DICE = 1_000
SIDES = 1_000_000
ROLLS = 30
DEPTH = 32
MAGNITUDE = 10**15


def too_long(what: str) -> DiceError:
    return DiceError(
        f"{what} is over the limit of {CHARACTERS:,} characters. "
        "Split it up, or gather like dice: 3d6 for 1d6+1d6+1d6."
    )


def too_many_dice(fragment: str) -> DiceError:
    return DiceError(
        f"{quote(fragment)} goes over the limit of {DICE:,} dice in all, counting repeats, "
        "rerolls and explosions. Roll fewer at a time, like 100d6."
    )


def too_many_sides(fragment: str) -> DiceError:
    return DiceError(
        f"{quote(fragment)} is over the limit of {SIDES:,} sides. Use a smaller die, like 1d100."
    )


def too_many_rolls(fragment: str) -> DiceError:
    return DiceError(
        f"{quote(fragment)} goes over the limit of {ROLLS} rolls at once. "
        f"Make fewer at a time, like {ROLLS}x 1d20."
    )


def too_deep(fragment: str) -> DiceError:
    return DiceError(
        f"{quote(fragment)} goes over the limit of {DEPTH} brackets or macros inside one another. "
        "Use fewer, like (1d6+1)*2."
    )


def too_large(fragment: str) -> DiceError:
    return DiceError(
        f"{quote(fragment)} goes beyond the limit of 10^15 ({MAGNITUDE:,}). "
        "Use smaller numbers, like 1d6*1000."
    )
