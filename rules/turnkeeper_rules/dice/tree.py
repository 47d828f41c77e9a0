"""The syntax tree of a roll, which parsing builds and rolling, rendering and probability use."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias

Value: TypeAlias = int | Fraction

COMPARISONS: Mapping[str, Callable[[Value, Value], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "vs": operator.ge,
    "dc": operator.ge,
}
ARITHMETIC: Mapping[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
    "%": operator.mod,
}
ONE_NUMBER_FUNCTIONS: Mapping[str, Callable[[Value], Value]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + Fraction(1, 2)),  # Python's rounds 2.5 to 2.
    "abs": lambda value: max(value, -value),
}
CHOOSING_FUNCTIONS: Mapping[str, Callable[[Value, Value], Value]] = {"min": min, "max": max}
FUDGE_FACES = range(-1, 2)
DIGIT_DICE = frozenset({44, 66, 88, 444, 666, 888})
"""Sizes that many games use to mean small dice read as digits."""


@dataclass(frozen=True, slots=True)
class Condition:
    """A test of a die's value, such as `<3`."""

    symbol: str
    number: int

    def matches(self, value: Value) -> bool:
        return COMPARISONS[self.symbol](value, self.number)

    def matching_faces(self, faces: range) -> range:
        """Return the faces that meet the condition."""
        start, stop = faces.start, faces.stop
        if self.symbol in ("=", ">=", ">"):
            start = max(start, self.number + (self.symbol == ">"))
        if self.symbol in ("=", "<=", "<"):
            stop = min(stop, self.number + (self.symbol != "<"))
        return range(start, stop)


@dataclass(frozen=True, slots=True)
class RankFilter:
    """Keep or drop the highest or lowest few: `kh3`, `dl1`."""

    keep: bool
    highest: bool
    count: int

    def kept_slice(self, size: int) -> slice:
        """Return the slice that is kept of `size` values sorted from lowest to highest."""
        picked = min(self.count, size)
        kept = picked if self.keep else size - picked
        return slice(size - kept, size) if self.keep == self.highest else slice(0, kept)


@dataclass(frozen=True, slots=True)
class ValueFilter:
    """Keep or drop the values that meet a condition: `k>3`, `p<2`."""

    keep: bool
    condition: Condition

    def is_kept(self, value: Value) -> bool:
        return self.condition.matches(value) == self.keep


@dataclass(frozen=True, slots=True)
class Reroll:
    """Reroll each matching die, once (`ro`) or until it no longer matches (`rr`)."""

    once: bool
    condition: Condition


@dataclass(frozen=True, slots=True)
class RerollAndAdd:
    """Roll one more die if any die matches: `ra1`."""

    condition: Condition


@dataclass(frozen=True, slots=True)
class Explode:
    """Roll again for each matching die, as a new die (`!`) or added to the same one (`!!`).

    With `penetrates` (`!p`), each further roll counts one less, but explodes on what it shows.
    """

    compound: bool
    condition: Condition
    penetrates: bool = False


@dataclass(frozen=True, slots=True)
class Clamp:
    """Count each die as at least (`mi2`) or at most (`ma5`) a number."""

    minimum: bool
    number: int

    def apply(self, value: Value) -> Value:
        return max(value, self.number) if self.minimum else min(value, self.number)


Operator: TypeAlias = RankFilter | ValueFilter | Reroll | RerollAndAdd | Explode | Clamp


@dataclass(frozen=True, slots=True)
class SuccessCount:
    """Count successes minus failures instead of adding the dice: `t8f1`."""

    success: Condition
    failure: Condition | None = None

    def score(self, value: Value) -> int:
        """Return 1 for a success, -1 for a failure, and 0 for neither or both."""
        return self.success.matches(value) - bool(self.failure and self.failure.matches(value))


@dataclass(frozen=True, slots=True)
class Number:
    """A constant. `text` is how it is written: its digits, or a stat's name."""

    value: Value
    text: str


@dataclass(frozen=True, slots=True)
class Dice:
    """A dice term with its operators: `4d6kh3`. `order` sorts the dice as they are shown."""

    count: int
    faces: range
    operators: tuple[Operator, ...] = ()
    success_count: SuccessCount | None = None
    order: Literal["sa", "sd"] | None = None


@dataclass(frozen=True, slots=True)
class ComputedDice:
    """Dice whose number or size is an expression: `(1d4)d6`, `1d(2*4)`.

    `pattern` has the operators, and the faces too if `sides` is None. Where the number of dice has
    to be rolled, its count is 1.
    """

    count: "Node"
    sides: "Node | None"
    pattern: Dice


@dataclass(frozen=True, slots=True)
class Call:
    """A function of one number, or of several: `floor(1d6/2)`, `min(1d20, 10)`."""

    name: str
    arguments: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Set:
    """Expressions that are kept, dropped or counted like dice: `(1d6, 1d8)kh1`."""

    members: tuple["Node", ...]
    operators: tuple[Operator, ...] = ()
    success_count: SuccessCount | None = None


@dataclass(frozen=True, slots=True)
class Brackets:
    inner: "Node"


@dataclass(frozen=True, slots=True)
class Labelled:
    """A term with a label: `1d6[fire]`."""

    inner: "Node"
    label: str


@dataclass(frozen=True, slots=True)
class Negative:
    inner: "Node"


@dataclass(frozen=True, slots=True)
class Arithmetic:
    """Operations of one precedence, kept flat so that a long sum is not a deep tree."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


@dataclass(frozen=True, slots=True)
class Comparison:
    """A comparison, worth 1 if it passes and 0 if not: `1d20 vs 15`."""

    left: "Node"
    symbol: str
    right: "Node"


_Composite: TypeAlias = ComputedDice | Set | Call | Brackets | Labelled | Negative | Comparison
Node: TypeAlias = Number | Dice | Arithmetic | _Composite


@dataclass(frozen=True, slots=True)
class Roll:
    """One roll of a text. Equality ignores `notes`, which depend on spelling and not on meaning."""

    node: Node
    comment: str = ""
    repeats: int = 1
    notes: tuple[str, ...] = field(default=(), compare=False)


def _children(node: _Composite) -> Sequence[Node]:
    match node:
        case Comparison():
            return (node.left, node.right)
        case Set():
            return node.members
        case Call():
            return node.arguments
        case ComputedDice():
            return [each for each in (node.count, node.sides, node.pattern) if each]
        case _:
            return (node.inner,)


def dice_in(node: Node) -> list[Dice]:
    """List every dice term, from left to right."""
    if isinstance(node, Dice):
        return [node]
    if isinstance(node, Number):
        return []
    if isinstance(node, Arithmetic):
        found = dice_in(node.first)
        for _, operand in node.rest:
            found += dice_in(operand)
        return found
    return [dice for child in _children(node) for dice in dice_in(child)]


def unwrapped(node: Node) -> Node:
    """Return what is inside any brackets and labels."""
    while isinstance(node, (Brackets, Labelled)):
        node = node.inner
    return node
