"""Advantage and disadvantage: the lone d20 of an expression becomes the better or worse of two."""

from dataclasses import replace

from turnkeeper_rules.dice.errors import DiceError, quote
from turnkeeper_rules.dice.tree import (
    Arithmetic,
    Call,
    Clamp,
    Comparison,
    ComputedDice,
    Dice,
    Explode,
    Node,
    Number,
    RankFilter,
    Reroll,
    Set,
    dice_in,
)

_D20 = range(1, 21)


def d20s_in(node: Node) -> list[Dice]:
    return [dice for dice in dice_in(node) if dice.faces == _D20]


def apply(words: list[str], node: Node, fragment: str) -> Node:
    """Replace the expression's one d20 with `2d20kh1` for `adv`, or `2d20kl1` for `dis`."""
    d20s = d20s_in(node)
    if len(words) > 1:
        raise DiceError(
            f"{quote(fragment)} has more than one adv or dis. Use one, like 1d20+5 adv."
        )
    if len(d20s) != 1 or not _is_lone(d20s[0]):
        raise needs_lone_d20(words[0], fragment)
    keep = RankFilter(keep=True, highest=words[0].startswith("adv"), count=1)
    swapped = _swap_d20(node, replace(d20s[0], count=2, operators=(*d20s[0].operators, keep)))
    if swapped == node:  # The d20 is part of a computed term.
        raise needs_lone_d20(words[0], fragment)
    return swapped


def needs_lone_d20(word: str, fragment: str) -> DiceError:
    return DiceError(
        f"“{word}” needs exactly one lone d20, which {quote(fragment)} doesn't have. "
        "Write it like 1d20+5 adv, or say what to keep: 2d12kh1 is the better of two d12s."
    )


def _is_lone(dice: Dice) -> bool:
    """Check that the term is one die, with no operator that could add or drop a die."""
    return dice.count == 1 and all(
        isinstance(operator, Reroll | Clamp)
        or (isinstance(operator, Explode) and operator.compound)
        for operator in dice.operators
    )


def _swap_d20(node: Node, pair: Dice) -> Node:
    match node:
        case Number() | ComputedDice():
            return node
        case Dice():
            return pair if node.faces == _D20 else node
        case Arithmetic(first, rest):
            swapped = tuple((symbol, _swap_d20(operand, pair)) for symbol, operand in rest)
            return Arithmetic(_swap_d20(first, pair), swapped)
        case Comparison(left, symbol, right):
            return Comparison(_swap_d20(left, pair), symbol, _swap_d20(right, pair))
        case Set(members):
            return replace(node, members=tuple(_swap_d20(member, pair) for member in members))
        case Call(name, arguments):
            return Call(name, tuple(_swap_d20(each, pair) for each in arguments))
        case _:
            return replace(node, inner=_swap_d20(node.inner, pair))
