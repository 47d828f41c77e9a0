"""Build a roll's chat line, and shorten it to fit."""

from collections.abc import Callable

from turnkeeper_rules.dice.rolling.roller import RollRecord
from turnkeeper_rules.dice.tree import Comparison, Node, Number, Value, dice_in, unwrapped
from turnkeeper_rules.markup import Markup, escape

from .breakdown import STRIKE, Breakdown


def chat_line(
    expression: str, breakdown: str, outcome: str, comment: str, notes: str, limit: int
) -> Markup:
    """Join the parts in at most `limit` characters, or as near as keeps the outcome whole.

    `breakdown` and `outcome` are markdown; the rest are plain text.
    """
    # Escaping is slow, and a canonical form needs it only for a `*` or a label.
    shown = escape(expression) if "*" in expression or "[" in expression else expression
    full = _assemble(
        shown, breakdown, outcome, comment and escape(comment), notes and escape(notes)
    )
    if len(full) <= limit:
        return full
    parts = _shortened([expression, breakdown, comment, notes], limit - len(outcome))
    return _assemble(parts[0], parts[1], outcome, parts[2], parts[3])


def _shortened(parts: list[str], room: int) -> list[str]:
    """Escape and cut the parts to share the room equally. A short one leaves more for the rest."""
    clips: list[Callable[[str, int], str]] = [_clip, _clip_breakdown, _clip, _clip]
    separators = [len(" = "), len(" → "), len(" · "), len(" *()*")]
    shortest_first = sorted(
        (index for index in range(4) if parts[index]), key=lambda i: len(parts[i])
    )
    for done, index in enumerate(shortest_first):
        share = room // (len(shortest_first) - done)
        parts[index] = clips[index](parts[index], share - separators[index])
        room -= len(parts[index]) + separators[index] if parts[index] else 0
    return parts


def breakdown_and_outcome(node: Node, record: RollRecord) -> tuple[str, str]:
    """Return the breakdown and the outcome: the total, or a compared value and its verdict."""
    breakdown, inner = Breakdown(record), unwrapped(node)
    if not isinstance(inner, Comparison):
        return breakdown.write(inner) if record.pools else "", f"**{record.total}**"
    left, right, passed = record.comparisons[-1]
    shown = breakdown.write(inner.left)
    if any(dice_in(inner.right)):
        shown += f" {inner.symbol} {breakdown.write(inner.right)}"
    verdict = "Success" if passed else "Failure"
    against = "" if isinstance(inner.right, Number) else f" against {_format_number(right)}"
    return shown if record.pools else "", f"**{_format_number(left)}**{against}: **{verdict}**"


def _format_number(value: Value) -> str:
    """Write a whole number as it is, and any other to two places, with … if digits were cut."""
    if value.denominator == 1:
        return str(value)
    whole, hundredths = divmod(abs(value.numerator) * 100 // value.denominator, 100)
    digits = f"{'-' if value < 0 else ''}{whole}.{hundredths:02}"
    return digits.rstrip("0") if (value * 100).denominator == 1 else digits + "…"


def _assemble(expression: str, breakdown: str, outcome: str, comment: str, notes: str) -> Markup:
    text = f"{expression} → {breakdown}" if expression and breakdown else expression or breakdown
    text = f"{text} = {outcome}" if text else outcome
    if comment:
        text += f" · {comment}"
    return Markup(f"{text} *({notes})*" if notes else text)


def _clip(text: str, room: int) -> str:
    """Escape plain text and cut it to fit. It is cut first, so that no escape is split."""
    shown, length = escape(text), min(len(text), room)
    while len(shown) > room:
        length -= max(1, (len(shown) - room) // 2) if length < room else 1
        if length < 1:
            return ""
        shown = escape(text[:length].rstrip() + "…")
    return shown


def _clip_breakdown(breakdown: str, room: int) -> str:
    """Cut the breakdown between dice, and close any strike-through left open."""
    if len(breakdown) <= room:
        return breakdown
    head = breakdown[: max(room - len(f"{STRIKE} …"), 0)].rpartition(" ")[0]
    if head.count(STRIKE) % 2:
        head += STRIKE
    return head and f"{head} …"
