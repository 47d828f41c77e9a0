"""Comparing a pool with a number. Roll20 counts the dice that pass, and Avrae adds them up."""

import re

from turnkeeper_rules.dice.errors import AmbiguousRoll, quote
from turnkeeper_rules.dice.tree import (
    Arithmetic,
    Brackets,
    ComputedDice,
    Dice,
    Explode,
    Labelled,
    Negative,
    Node,
    Set,
    dice_in,
)

from . import operators, tokens

_STRICT_FAILURE = re.compile(r"^( ?[0-9]+ ?f[<>])(?!=)")
_AS_IN_ROLL20 = {">": "t", "<": "cs<="}  # There, > and < include the number.


def left_side(
    scanner: tokens.Scanner, left: Node, start: int, sign: re.Match[str], notes: list[str]
) -> Node:
    """Check the sum before a comparison sign, and bracket it if its canonical form needs that."""
    last, typed = _last_term(left), scanner.typed[start : sign.start()].strip()
    if isinstance(last, Brackets) and scanner.folded[sign.start() - 1] == "}":
        if any(map(is_several, dice_in(last))):
            notes.append("compares the total, not each die")
        last, typed = _last_term(last.inner), typed.replace("{", "").replace("}", "")
    if is_several(last):
        raise _count_or_sum_error(scanner, typed, start, sign)
    symbol = tokens.canonical_symbol(sign[1])
    return Brackets(left) if _would_explode(_last_term(left), symbol) else left


def is_several(term: Node) -> bool:
    """Check whether a term adds up several dice or members."""
    if isinstance(term, ComputedDice):
        return term.pattern.success_count is None
    return (
        isinstance(term, Dice | Set)
        and term.success_count is None
        and operators.pool_size(term) > 1
    )


def _count_or_sum_error(
    scanner: tokens.Scanner, pool: str, start: int, sign: re.Match[str]
) -> AmbiguousRoll:
    symbol = tokens.canonical_symbol(sign[1])
    before, rest = scanner.typed[:start], scanner.typed[scanner.position :]
    readings = [f"{pool}cs{symbol}{rest}", f"({pool}){symbol}{rest}"]
    if inclusive := _AS_IN_ROLL20.get(symbol):
        readings.append(pool + inclusive + _STRICT_FAILURE.sub(r"\1=", rest))
    return AmbiguousRoll(
        f"The {quote(sign[1])} after {quote(pool)} could count the dice that pass (cs), "
        "or compare their sum (brackets)."
        + (" In Roll20, a die that equals the number counts too." if inclusive else ""),
        (before + each for each in readings),
        "count",
    )


def _would_explode(term: Node, symbol: str) -> bool:
    """Check whether a comparison sign written straight after a term would parse as an explosion."""
    if isinstance(term, ComputedDice):
        term = term.pattern
    if not isinstance(term, Dice | Set):
        return False
    return symbol == "!=" or any(isinstance(last, Explode) for last in term.operators[-1:])


def _last_term(node: Node) -> Node:
    while isinstance(node, Arithmetic | Negative | Labelled):
        node = node.rest[-1][1] if isinstance(node, Arithmetic) else node.inner
    return node
