"""Build a dice term from how many dice it has and how large they are, and parse its operators."""

import re
from dataclasses import replace

from turnkeeper_rules.dice import limits
from turnkeeper_rules.dice.errors import DiceError, quote
from turnkeeper_rules.dice.rendering.canonical import canonical
from turnkeeper_rules.dice.rolling.roller import Roller, sized
from turnkeeper_rules.dice.tree import DIGIT_DICE, FUDGE_FACES, ComputedDice, Dice, Node, dice_in

from . import tokens
from .operators import ANY_FACES, OperatorParser

_EVERYDAY = {
    f"{count}d{sides}": Dice(count, range(1, sides + 1))
    for count in range(1, 11)
    for sides in (4, 6, 8, 10, 12, 20, 100)
}
"""Terms that need no checks, built once for speed."""
_ONE_DIE = "d{0} has {0} sides here"
_FRACTION = re.compile(r"(?<!/)/(?!/)|\.[0-9]")
_ROUNDED = re.compile(r"\(*(?:floor|ceil|round)\(")


def plain(scanner: tokens.Scanner, found: re.Match[str], notes: list[str]) -> Dice:
    """Parse a term whose `tokens.DICE` has just been taken."""
    start = found.start()
    dice = _EVERYDAY.get(found[0]) or _checked(scanner, found, notes)
    if not scanner.peek(tokens.OPERATOR):
        return dice
    return OperatorParser(scanner, dice, start, notes).parse()


def _checked(scanner: tokens.Scanner, found: re.Match[str], notes: list[str]) -> Dice:
    count, start = int(found[1] or 1), found.start()
    if count > limits.DICE:
        raise limits.too_many_dice(scanner.text_since(start))
    if found[1] and scanner.folded[found.end(1)] == " ":
        notes.append(f"reads {count} as a number of dice")  # As in `3 d20`, or `1d20+5 d4`.
    faces = _faces(scanner, found[2], start)
    if len(faces) in DIGIT_DICE:
        _ask_about_digits(scanner, found, str(len(faces)), notes)
    return Dice(count, faces)


def computed(
    scanner: tokens.Scanner, start: int, count: Node, sides: Node | str, notes: list[str]
) -> ComputedDice:
    """Parse a term whose count and sides, one of them an expression, have just been taken."""
    if isinstance(sides, str):
        node = ComputedDice(count, None, Dice(1, _faces(scanner, sides, start)))
        if len(node.pattern.faces) in DIGIT_DICE:
            notes.append(_ONE_DIE.format(sides))
    else:
        node = ComputedDice(count, sides, Dice(1, ANY_FACES))
    for what, part in (("dice", node.count), ("sides", node.sides)):
        if part and _FRACTION.search(text := canonical(part)) and not _ROUNDED.match(text):
            notes.append(f"rounds the number of {what} down")
    # Operators are checked against what is known before rolling. A rolled count may be any.
    number = _constant(count)
    known = sized(node, limits.DICE if number is None else number, _constant(node.sides))
    pattern = OperatorParser(scanner, known, start, notes).parse()
    return replace(node, pattern=replace(pattern, count=1) if number is None else pattern)


def _constant(node: Node | None) -> int | None:
    """Return the value of an expression that has no dice."""
    if node is None or any(dice_in(node)):
        return None
    return Roller(lambda sides: 1).roll(node).total


def _faces(scanner: tokens.Scanner, size: str, start: int) -> range:
    if size == "f":
        return FUDGE_FACES
    sides = 100 if size == "%" else int(size)
    if sides > limits.SIDES:
        raise limits.too_many_sides(scanner.text_since(start))
    if sides == 0:
        fragment = quote(scanner.text_since(start))
        raise DiceError(f"{fragment} has no sides. Give the die at least one, like 1d6 or d%.")
    return range(1, sides + 1)


def _ask_about_digits(
    scanner: tokens.Scanner, found: re.Match[str], digits: str, notes: list[str]
) -> None:
    """Refuse `d66`. With a count, as in `1d66`, it is an ordinary die and gets a note."""
    if found[1]:
        notes.append(_ONE_DIE.format(digits))
        return
    die, start = f"1d{digits[0]}", found.end() - len(found[0].lstrip())
    as_digits = "+".join([f"{die}*100", f"{die}*10", die][-len(digits) :])
    is_alone = not start and not scanner.remaining()
    raise scanner.ambiguity(
        "digits",
        f"“d{digits}” could be {len(digits)} dice read as digits, or one die of {digits} sides.",
        start,
        as_digits if is_alone else f"({as_digits})",
        f"1d{digits}",
    )
