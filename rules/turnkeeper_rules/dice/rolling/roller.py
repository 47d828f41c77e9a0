"""Evaluate a tree, drawing dice from left to right and recording what happens to each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from turnkeeper_rules.dice import limits
from turnkeeper_rules.dice.errors import DiceError, quote
from turnkeeper_rules.dice.rendering.canonical import canonical
from turnkeeper_rules.dice.tree import (
    ARITHMETIC,
    CHOOSING_FUNCTIONS,
    COMPARISONS,
    ONE_NUMBER_FUNCTIONS,
    Arithmetic,
    Call,
    Clamp,
    Comparison,
    ComputedDice,
    Dice,
    Explode,
    Negative,
    Node,
    Number,
    Operator,
    RankFilter,
    Reroll,
    RerollAndAdd,
    Set,
    Value,
    ValueFilter,
)

Die: TypeAlias = Callable[[int], int]

# The marks in a die's history, as the breakdown shows them.
REROLLED, COMPOUNDED, RAISED, LOWERED = "↻", "!+", "↑", "↓"
_VALUE = attrgetter("value")
_KEPT_APART = "an explosion is a die of its own here; !! adds it to the die that made it"


@dataclass(slots=True)
class RolledDie:
    """One die of a pool, or one member of a set.

    `value` is what it counts as and `face` is what it last showed; they differ once it compounds.
    `history` holds each earlier face, with the mark that says why it changed.
    """

    value: Value
    face: Value
    history: tuple[tuple[Value, str], ...] = ()
    kept: bool = True
    exploded: bool = False

    def change_to(self, value: Value, face: Value, mark: str) -> None:
        self.history += ((self.face, mark),)
        self.value, self.face = value, face

    def lower_by_one(self) -> None:
        self.change_to(self.value - 1, self.face - 1, LOWERED)


Pool: TypeAlias = list[RolledDie] | list[int]
"""Dice that are only added up have no history, so their pool is just their faces."""


class ComparisonResult(NamedTuple):
    left: Value
    right: Value
    passed: bool


@dataclass(slots=True)
class RollRecord:
    """The total of one roll, with its faces, pools and comparisons in order of evaluation."""

    total: int
    faces: list[int]
    pools: list[Pool]
    comparisons: list[ComparisonResult]
    computed: tuple[Dice, ...] = ()
    """What each computed term turned out to be."""
    notes: tuple[str, ...] = ()


def calculate(node: Arithmetic, symbol: str, left: Value, right: Value) -> Value:
    """Apply one operation of `node`. Refuse a division by zero or a result over the limit."""
    try:
        value = ARITHMETIC[symbol](left, right)
    except ZeroDivisionError:
        raise DiceError(
            f"{quote(canonical(node))} can divide by zero. Divide by something else, like 2d6/2."
        ) from None
    if not -limits.MAGNITUDE <= value <= limits.MAGNITUDE:
        raise limits.too_large(canonical(node))
    return value


def sized(node: ComputedDice, count: Value, sides: Value | None) -> Dice:
    """Return the dice that a computed term stands for. A count below zero is no dice."""
    if count // 1 > limits.DICE:
        raise limits.too_many_dice(canonical(node))
    dice = replace(node.pattern, count=max(count // 1, 0))
    if sides is None:
        return dice
    if sides // 1 > limits.SIDES:
        raise limits.too_many_sides(canonical(node))
    if sides < 1:
        raise DiceError(
            f"{quote(canonical(node))} can have no sides. Give the die at least one, like 1d(1d6)."
        )
    return replace(dice, faces=range(1, sides // 1 + 1))


class Roller:
    """Rolls the trees of one text, which share one limit on the number of dice."""

    __slots__ = ("_dice_left", "_die", "_record")

    def __init__(self, die: Die) -> None:
        self._die = die
        self._dice_left = limits.DICE

    def roll(self, node: Node) -> RollRecord:
        """Roll a tree, rounding its total down."""
        self._record = record = RollRecord(0, [], [], [])
        record.total = self._evaluate(node) // 1
        return record

    def _evaluate(self, node: Node) -> Value:
        # Most rolls have only these three, and `isinstance` is several times as quick as `match`.
        if isinstance(node, Dice):
            return self._roll_dice(node)
        if isinstance(node, Number):
            return node.value
        if isinstance(node, Arithmetic):
            value = self._evaluate(node.first)
            for symbol, operand in node.rest:
                value = calculate(node, symbol, value, self._evaluate(operand))
            return value
        match node:
            case Comparison():
                return self._compare(node)
            case Set():
                return self._roll_set(node)
            case Negative():
                return -self._evaluate(node.inner)
            case Call(name, arguments):
                values = list(map(self._evaluate, arguments))
                if name in CHOOSING_FUNCTIONS:
                    return reduce(CHOOSING_FUNCTIONS[name], values)
                return ONE_NUMBER_FUNCTIONS[name](*values)
            case ComputedDice(count, sides):
                dice = sized(node, self._evaluate(count), self._evaluate(sides) if sides else None)
                self._record.computed += (dice,)
                return self._roll_dice(dice)
            case _:
                return self._evaluate(node.inner)

    def _compare(self, node: Comparison) -> int:
        left, right = self._evaluate(node.left), self._evaluate(node.right)
        passed = COMPARISONS[node.symbol](left, right)
        self._record.comparisons.append(ComparisonResult(left, right, passed))
        return int(passed)

    def _roll_set(self, node: Set) -> Value:
        pool = [RolledDie(value, value) for value in map(self._evaluate, node.members)]
        for operator in node.operators:
            _keep_or_drop(pool, operator)
        return self._total_pool(node, pool)

    def _roll_dice(self, dice: Dice) -> Value:
        faces = self._draw(dice, dice.count)
        if not (dice.operators or dice.success_count or dice.order):
            self._record.pools.append(faces)
            return sum(faces)
        pool = [RolledDie(face, face) for face in faces]
        for operator in dice.operators:
            self._apply(operator, dice, pool)
        if dice.order:
            pool.sort(key=_VALUE, reverse=dice.order == "sd")
        return self._total_pool(dice, pool)

    def _total_pool(self, node: Dice | Set, pool: list[RolledDie]) -> Value:
        """Record a finished pool, and return its sum or its count of successes."""
        self._record.pools.append(pool)
        values = [each.value for each in pool if each.kept]
        total = sum(map(node.success_count.score, values) if node.success_count else values)
        if not -limits.MAGNITUDE <= total <= limits.MAGNITUDE:
            raise limits.too_large(canonical(node))
        return total

    def _draw(self, dice: Dice, count: int) -> list[int]:
        """Draw `count` faces for a dice term, counting them against the limit."""
        self._dice_left -= count
        if self._dice_left < 0:
            raise limits.too_many_dice(canonical(dice))
        sides, shift, faces = len(dice.faces), dice.faces.start - 1, []
        for _ in range(count):
            face = self._die(sides)
            self._record.faces.append(face)
            faces.append(face + shift)
        return faces

    def _extra_die(self, dice: Dice) -> RolledDie:
        (face,) = self._draw(dice, 1)
        return RolledDie(face, face)

    def _apply(self, operator: Operator, dice: Dice, pool: list[RolledDie]) -> None:
        match operator:
            case RankFilter() | ValueFilter():
                if operator is not dice.operators[0] and _parts_explosions(pool, operator, dice):
                    self._record.notes += (_KEPT_APART,)
                _keep_or_drop(pool, operator)
            case Reroll():
                for each in _kept(pool):
                    self._reroll(each, operator, dice)
            case Explode(compound=True):
                for each in _kept(pool):
                    self._compound(each, operator, dice)
            case Explode():
                pool[:] = [new for each in pool for new in self._explode(each, operator, dice)]
            case RerollAndAdd():
                self._reroll_and_add(pool, operator, dice)
            case Clamp():
                for each in _kept(pool):
                    if (value := operator.apply(each.value)) != each.value:
                        each.change_to(value, value, RAISED if operator.minimum else LOWERED)

    def _reroll(self, rolled: RolledDie, reroll: Reroll, dice: Dice) -> None:
        while reroll.condition.matches(rolled.value):
            (face,) = self._draw(dice, 1)
            rolled.change_to(face, face, REROLLED)
            if reroll.once:
                break

    def _compound(self, rolled: RolledDie, explode: Explode, dice: Dice) -> None:
        face = rolled.value
        while explode.condition.matches(face):
            (face,) = self._draw(dice, 1)
            rolled.change_to(rolled.value + face, face, COMPOUNDED)
            if explode.penetrates:
                rolled.lower_by_one()

    def _explode(self, rolled: RolledDie, explode: Explode, dice: Dice) -> list[RolledDie]:
        dice_so_far, face = [rolled], rolled.value
        while rolled.kept and explode.condition.matches(face):
            dice_so_far[-1].exploded = True
            dice_so_far.append(extra := self._extra_die(dice))
            face = extra.face
            if explode.penetrates:
                extra.lower_by_one()
        return dice_so_far

    def _reroll_and_add(self, pool: list[RolledDie], operator: RerollAndAdd, dice: Dice) -> None:
        for index, each in enumerate(pool):
            if each.kept and operator.condition.matches(each.value):
                each.exploded = True
                pool.insert(index + 1, self._extra_die(dice))
                return


def _kept(pool: list[RolledDie]) -> list[RolledDie]:
    return [each for each in pool if each.kept]


def _parts_explosions(pool: list[RolledDie], operator: Operator, dice: Dice) -> bool:
    """Check whether keeping by rank gives another total than it would after `!!`."""
    if not isinstance(operator, RankFilter) or not any(
        isinstance(each, Explode) for each in dice.operators
    ):
        return False
    singles, together, follows = list[Value](), list[Value](), False
    for each in _kept(pool):
        singles.append(each.value)
        together.append(together.pop() + each.value if follows else each.value)
        follows = each.exploded
    apart, joined = (sum(sorted(v)[operator.kept_slice(len(v))]) for v in (singles, together))
    return apart != joined


def _keep_or_drop(pool: list[RolledDie], operator: Operator) -> None:
    """Mark as dropped the dice that a keep or drop operator removes."""
    kept = _kept(pool)
    if isinstance(operator, ValueFilter):
        for each in kept:
            each.kept = operator.is_kept(each.value)
    elif isinstance(operator, RankFilter):
        kept.sort(key=_VALUE)
        del kept[operator.kept_slice(len(kept))]
        for each in kept:
            each.kept = False
