"""Write a tree in canonical form: the standard notation that parses back to the same tree."""

from collections.abc import Sequence

from turnkeeper_rules.dice import limits
from turnkeeper_rules.dice.parsing import notes
from turnkeeper_rules.dice.tree import (
    DIGIT_DICE,
    FUDGE_FACES,
    Arithmetic,
    Brackets,
    Call,
    Clamp,
    Comparison,
    ComputedDice,
    Condition,
    Dice,
    Explode,
    Labelled,
    Negative,
    Node,
    Number,
    Operator,
    RankFilter,
    Reroll,
    RerollAndAdd,
    Roll,
    Set,
    ValueFilter,
)


def canonical(node: Node) -> str:
    """Return an expression's canonical form, without spaces if they would put it over the limit."""
    spaced = _write(node, " ")
    return spaced if len(spaced) <= limits.CHARACTERS else _write(node, "")


def canonical_rolls(rolls: Sequence[Roll]) -> str:
    """Return a whole text's canonical form. To fit the limit, drop spaces and then cut comments."""
    share = limits.CHARACTERS
    for gap in (" ", ""):
        text = f";{gap}".join(_write_roll(roll, gap, share) for roll in rolls)
        if len(text) <= limits.CHARACTERS:
            return text
    bare = ";".join(_write_roll(roll, "", 0) for roll in rolls)
    share = (limits.CHARACTERS - len(bare)) // len(rolls) - len(" # ")
    return ";".join(_write_roll(roll, "", share) for roll in rolls)


def _write_roll(roll: Roll, gap: str, longest_comment: int) -> str:
    repeats = f"{roll.repeats}#" if roll.repeats > 1 else ""
    comment = roll.comment[: max(longest_comment, 0)]
    # After a lone number, a # could be taken for a repeat.
    mark = " ! " if isinstance(roll.node, Number) else f" #{gap}"
    return repeats + _write(roll.node, gap) + (mark + comment if comment else "")


def _write(node: Node, gap: str) -> str:
    # Most rolls have only these three, and `isinstance` is several times as quick as `match`.
    if isinstance(node, Dice):
        count = node.count if gap or node.count != 1 or len(node.faces) in DIGIT_DICE else ""
        return f"{count}d{size(node)}{_write_operators(node)}{node.order or ''}"
    if isinstance(node, Number):
        return node.text
    if isinstance(node, Arithmetic):
        text = _write(node.first, gap)
        for symbol, operand in node.rest:
            text += f"{gap}{symbol}{gap}{_write(operand, gap)}"
        return text
    match node:
        case Comparison(left, symbol, right):
            space = " " if symbol.isalpha() else gap
            return f"{_write(left, gap)}{space}{symbol}{space}{_write(right, gap)}"
        case Set():
            return (
                f"({', '.join(_write(each, gap) for each in node.members)}){_write_operators(node)}"
            )
        case Brackets():
            return f"({_write(node.inner, gap)})"
        case Labelled():
            return f"{_write(node.inner, gap)}[{node.label}]"
        case Negative():
            return f"-{_write(node.inner, gap)}"
        case Call(name, arguments):
            return f"{name}({', '.join(_write(each, gap) for each in arguments)})"
        case ComputedDice(count_node, sides, dice):
            term = f"{_write(count_node, gap)}d{_write(sides, gap) if sides else size(dice)}"
            return f"{term}{_write_operators(dice)}{dice.order or ''}"


def size(dice: Dice) -> str:
    return "F" if dice.faces == FUDGE_FACES else str(len(dice.faces))


def _write_operators(pool: Dice | Set) -> str:
    if not pool.operators and not pool.success_count:
        return ""
    text = ""
    for operator in pool.operators:
        written = _write_operator(operator, pool)
        # After a `!`, a `p` would make it a penetrating roll.
        text += "d" + written[1:] if written[0] == "p" and text.endswith("!") else written
    if success_count := pool.success_count:
        text += f"cs{success_count.success.symbol}{success_count.success.number}"
        if failure := success_count.failure:
            text += "f1" if failure == Condition("=", 1) else f"f{failure.symbol}{failure.number}"
    return text


def _write_operator(operator: Operator, pool: Dice | Set) -> str:
    match operator:
        case RankFilter(keep, highest, count):
            return f"{'k' if keep else 'd'}{'h' if highest else 'l'}{count}"
        case ValueFilter(keep, condition):
            return f"{'k' if keep else 'p'}{condition.symbol}{condition.number}"
        case Reroll(once, condition):
            return ("ro" if once else "rr") + _write_condition(condition)
        case RerollAndAdd(condition):
            return "ra" + _write_condition(condition)
        case Clamp(minimum, number):
            return f"{'mi' if minimum else 'ma'}{number}"
        case Explode(compound, condition, penetrates):
            mark = ("!!" if compound else "!") + ("p" if penetrates else "")
            is_default = isinstance(pool, Dice) and condition == notes.highest_face(pool.faces)
            return mark if is_default else mark + _write_condition(condition)


def _write_condition(condition: Condition) -> str:
    return f"{condition.symbol}{condition.number}".removeprefix("=")
