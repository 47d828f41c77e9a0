"""Typed stats that could mean two things, and so are asked about."""

import re

from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.refusal import Refused, Unclear

from . import fields
from .values import UNARMORED

_ENDS = r"(?=[ .]*(?:[,;\n]|$))"
_LOW_AC = re.compile(
    r"\b(?:ac|armou?r(?:[ _]class)?)[ :=*]*([-−–]?[0-9])\b"
    r"(?! ?(?:[\[/]|\([0-9]|\(?(?:a|de)scending))"
    rf"|(?<![\w+-])([0-9]) ?ac{_ENDS}",
    re.I,
)
_NO_MOVE = re.compile(rf"\b(?:move(?:ment)?|mv)[ :=]+none{_ENDS}", re.I)
_NOT_KEPT = re.compile(rf"(?:^|[,;\n]) *(to hit|attack bonus|damage|dmg)[ :=]+none{_ENDS}", re.I)
_OLD_SCHOOL_BLOCK = re.compile(r"\b(?:hd|hit dice|thac[0o])\b", re.I)


def ask_about_none(text: str) -> None:
    """Refuse a `none` for what only stat blocks have, where it is not the block's own word."""
    move, other = _NO_MOVE.search(text), _NOT_KEPT.search(text)
    if not (move or other) or fields.is_stat_block(text):
        return
    if move:
        question = (
            f"{quote(move[0])} could be a speed of 0, or no speed of its own, which is 30 ft."
        )
        raise Unclear(question, ("speed 0", "speed none"), move[0])
    if other:
        raise Refused(f"A sheet keeps {other[1]} in an action. Change that with /action save.")


def ask_about_ac(text: str, before: Stats) -> None:
    """Refuse an AC under 10 that nothing shows to be ascending or descending."""
    found = _LOW_AC.search(text)
    if found is None or _OLD_SCHOOL_BLOCK.search(text):
        return
    ac = int(plain_minus(found[1] or found[2]))
    if ac != before.get("ac"):
        readings = [f"ac {ac} descending", *([f"ac {ac} ascending"] if ac > 0 else [])]
        raise Unclear(
            f"Which AC is {quote(found[0])}? A sheet's is ascending, where higher is better, "
            f"so a descending {ac} becomes {UNARMORED - ac}.",
            readings,
            found[0],
        )
