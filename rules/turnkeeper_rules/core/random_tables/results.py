"""The parts of a result that are filled in when it comes up: dice, and links to other tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.dice.parsing.reading import parse
from turnkeeper_rules.dice.patterns import ROLLABLE_DICE
from turnkeeper_rules.refusal import Refused

from . import ranges, table_dice

# A capital D needs a count before it, since “D4” is more often a room than a die.
_DICE = rf"(?!D)(?i:{ROLLABLE_DICE})(?:k[hl][0-9]*)?"
_NUMBER = r"[0-9]+(?:,[0-9]{3})*"
# A sign has spaces on both sides or on neither: “1d4 +1 arrows” is 1d4 of them.
_OPERATOR = r"(?:[-+−–]| [-+−–] | ?[x×*] ?)"
_PART = re.compile(
    rf"""
      `(?P<kept>[^`]+)`
    | \[\[(?P<bracketed>[^\[\]0-9%]*+[0-9%][^\[\]]*+)\]\]
    | \{{(?P<link>[^{{}}]{{1,{limits.NAME_LENGTH}}})\}}
    | (?:(?<![\w/])|(?<=\b[xX]))
      (?P<bare>(?-x:{_DICE}(?:{_OPERATOR}(?:{_DICE}|{_NUMBER}))*))(?=\W|$|[a-z]p\b|x\b)
    | (?P<range>(?-x:{ranges.PATTERN}))
    """,
    re.VERBOSE,
)
_CONTEXT = 80
"""How many characters on each side of a range can bear on it."""
_AS_NOTATION = str.maketrans({"x": "*", "×": "*", "−": "-", "–": "-", ",": None})


@dataclass(frozen=True)
class Dice:
    written: str
    expression: str


@dataclass(frozen=True)
class Link:
    name: str


def parts(text: str) -> Iterator[str | Dice | Link]:
    """Split a result into words, dice and links."""
    end = 0
    for found in _PART.finditer(text):
        yield text[end : found.start()]
        end = found.end()
        if bare := found["bare"]:
            yield _dice(bare, bare.translate(_AS_NOTATION))
        elif written := found["range"]:
            before, after = text[: found.start()][-_CONTEXT:], text[end : end + _CONTEXT]
            expression = ranges.dice_for(written, before, after)
            yield Dice(written, expression) if expression else written
        elif bracketed := found["bracketed"]:
            yield _dice(bracketed.strip(), bracketed.strip())
        elif name := (found["link"] or "").strip():
            yield Link(name)
        else:
            yield found["kept"] or found[0]
    yield text[end:]


def links(text: str) -> list[str]:
    """Return the names of the tables that a result rolls, once for each time."""
    return [each.name for each in parts(text) if isinstance(each, Link)] if "{" in text else []


def check(text: str) -> None:
    """Refuse a result with dice that cannot be rolled."""
    for each in parts(text):
        if isinstance(each, Dice):
            first, *others = parse(each.expression)
            if others or first.roll.repeats > 1:
                raise Refused(f"{quote(each.written)} is several rolls. Give each its own [[ ]].")


def _dice(written: str, expression: str) -> Dice:
    # In a table, d66 is always two digits. `/roll` would ask.
    digits = table_dice.DIGITS.get(expression)
    return Dice(written, digits.expression if digits else expression)
