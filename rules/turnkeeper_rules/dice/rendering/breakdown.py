"""Write a roll's breakdown: its expression, with the rolled faces in place of each dice term."""

from typing import cast

from turnkeeper_rules.dice.rolling.roller import (
    LOWERED,
    RAISED,
    REROLLED,
    Pool,
    RolledDie,
    RollRecord,
)
from turnkeeper_rules.dice.tree import (
    Arithmetic,
    Brackets,
    Call,
    Comparison,
    ComputedDice,
    Dice,
    Labelled,
    Negative,
    Node,
    Number,
    Set,
    SuccessCount,
    Value,
)

from .canonical import size

STRIKE = "~~"
_SCORE_MARKS = {1: "✓", 0: "", -1: "✗"}


class Breakdown:
    """Writes the breakdown of a tree. Nodes must be written in the order that they were rolled.

    The text holds only our own signs and numbers, so it needs no escaping.
    """

    __slots__ = ("_comparisons", "_computed", "_pools")

    def __init__(self, record: RollRecord) -> None:
        self._pools = iter(record.pools)
        self._comparisons = iter(record.comparisons)
        self._computed = iter(record.computed)

    def write(self, node: Node) -> str:
        # Most rolls have only these three, and `isinstance` is several times as quick as `match`.
        if isinstance(node, Dice):
            return _write_pool(next(self._pools), node)
        if isinstance(node, Number):
            return node.text
        if isinstance(node, Arithmetic):
            text = self.write(node.first)
            for symbol, operand in node.rest:
                text += f" {'×' if symbol == '*' else symbol} {self.write(operand)}"
            return text
        match node:
            case Brackets():
                return f"({self.write(node.inner)})"
            case Labelled():
                return self.write(node.inner)
            case Comparison():
                sides = f"{self.write(node.left)} {node.symbol} {self.write(node.right)}"
                return f"{sides} {'✓' if next(self._comparisons).passed else '✗'}"
            case Set():
                members = [self.write(member) for member in node.members]
                pairs = zip(members, cast(list[RolledDie], next(self._pools)), strict=True)
                marked = [_mark_result(text, each, node.success_count) for text, each in pairs]
                return f"({', '.join(marked)})"
            case Negative():
                return f"-{self.write(node.inner)}"
            case Call():
                return f"{node.name}({', '.join([self.write(each) for each in node.arguments])})"
            case ComputedDice():
                count = self.write(node.count)
                term = f"{count}d{self.write(node.sides) if node.sides else size(node.pattern)}"
                faces = self.write(next(self._computed))
                return f"{term} {faces}" if "[" in term else faces


def _write_pool(pool: Pool, dice: Dice) -> str:
    shown, faces = [], dice.faces
    for die in pool:
        shown.append(_write_face(die, faces) if isinstance(die, int) else _write_die(die, dice))
    return f"[{', '.join(shown)}]"


def _write_die(rolled: RolledDie, dice: Dice) -> str:
    text = _write_face(rolled.face, dice.faces)
    if rolled.history:
        if rolled.history[-1][1] in (RAISED, LOWERED):
            text = str(rolled.face)  # A clamped value was not rolled, so it is never bold.
        for face, mark in reversed(rolled.history):
            text = _write_earlier_face(face, mark, dice.faces) + text
    if rolled.exploded:
        text += "!"
    return _mark_result(text, rolled, dice.success_count)


def _write_face(face: Value, faces: range) -> str:
    if faces.start < 0:  # A Fudge die.
        return f"+{face}" if face > 0 else str(face)
    return f"**{face}**" if face == 1 or face == len(faces) else f"{face}"


def _write_earlier_face(face: Value, mark: str, faces: range) -> str:
    shown = f"{STRIKE}{face}{STRIKE}" if mark == REROLLED else _write_face(face, faces)
    return shown + mark


def _mark_result(text: str, rolled: RolledDie, success_count: SuccessCount | None) -> str:
    """Strike out a dropped die, or mark a counted one as a success or a failure."""
    if not rolled.kept:
        # A nested strike would end the outer one, and dropped dice are not shown in bold.
        return STRIKE + text.replace(STRIKE, "").replace("**", "") + STRIKE
    return text + _SCORE_MARKS[success_count.score(rolled.value)] if success_count else text
