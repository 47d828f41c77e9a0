"""What comes before a roll: a title, as in `Stealth: 1d20`, and the marks of a pasted message."""

import re

from turnkeeper_rules.dice.errors import AmbiguousRoll, quote

from . import comments, tokens
from .parser import ExpressionParser

SPOILER = "||"

_OPENING_MARK = re.compile(rf"\s*(?:(?i:{tokens.COMMAND.pattern}) )?(`{{1,3}}|\|\||\*\*|__|[\"“])")
_TITLE = re.compile(
    rf"""\ ?(?: (?P<colon>[^-+0-9({{\[;#:\ ][^;#:]*) :
              | \( (?P<round>{tokens.LETTER}[^();#]*) \) (?=[\ 0-9])
              | \[ (?P<square>{tokens.LETTER}[^\[\];#]*) \] )""",
    re.VERBOSE,
)
_DIE = re.compile(rf"(?<!{tokens.LETTER}){tokens.DIE}")
_PLAIN_WORDS = re.compile(rf"(?:(?!\b(?:vs|versus|dc|x)\b)(?:{tokens.LETTER}|[ '’]))+")


def unwrap(text: str) -> tuple[str, str]:
    """Remove the code, spoiler, bold or quotation marks around a roll. Return it and the mark."""
    found = _OPENING_MARK.match(text)
    closer = found and found[1].replace("“", "”")
    if not found or not closer or closer not in text[found.end() :]:
        return text, ""
    return text.replace(found[1], " ").replace(closer, " "), found[1]


def take(scanner: tokens.Scanner, parser: ExpressionParser) -> slice | None:
    """Move past a title, and return where its words are."""
    found = scanner.peek(_TITLE)
    if not found or not found.lastgroup or not parser.operand_at(found.end()):
        return None
    kind, start = found.lastgroup, found.start(found.lastgroup)
    if _DIE.search(found[kind]) or (
        kind != "colon" and tokens.PLUS.match(scanner.folded, found.end())
    ):
        return None
    if parser.operand_at(start) or tokens.ADVANTAGE.match(scanner.folded, start):
        # It could begin a roll, as in `attack vs ac: 15` or `(level) d6`.
        dice = tokens.DICE.match(scanner.folded, found.end())
        if not (dice and (dice[1] or kind != "round") and _PLAIN_WORDS.fullmatch(found[kind])):
            return None
    scanner.position = found.end()
    return slice(*found.span(kind))


def refuse_instruction(scanner: tokens.Scanner, title: slice, start: int, roll_start: int) -> None:
    """Refuse a title such as `Advantage:`, once the roll after it has been parsed."""
    if comments.looks_like_a_roll(scanner.folded[title].strip()):
        words, rest = scanner.typed[title].strip(), scanner.typed[scanner.position :]
        roll = f"{scanner.typed[:start]} {scanner.text_since(roll_start)}".lstrip()
        raise AmbiguousRoll(
            f"{quote(words)} could change the roll, or only name it.",
            (f"{roll} {words}{rest}", comments.with_comment(roll, words + rest)),
            "title",
        )
