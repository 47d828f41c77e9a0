"""The source of every die that a rule rolls."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from turnkeeper_rules.dice import roll

Verdict = TypeVar("Verdict", bound=Hashable)
Die = Callable[[int], int]
Keep = Callable[[Iterable[int]], int]
"""`min` or `max`."""


class DiceSource:
    """A source of die rolls that records their faces.

    A rule calls the method that matches how it uses the faces. Exact odds use a subclass that tries
    every outcome, which then needs only one branch for each sum, or for pass and fail, instead of
    one for each face.
    """

    def __init__(self, die: Die) -> None:
        self._die = die
        self.faces: list[int] = []

    def roll(self, sides: int) -> int:
        face = self._die(sides)
        self.faces.append(face)
        return face

    def pool(self, count: int, sides: int) -> tuple[int, ...]:
        """Roll dice and return their faces. The rule must depend only on their sum."""
        return tuple([self.roll(sides) for _ in range(count)])

    def term(self, text: str) -> tuple[int, tuple[int, ...]]:
        """Roll a term such as `2d6ro<3`. The rule must depend on its total, and not its faces."""
        [result] = roll(text, self.roll)
        return result.total, result.faces

    def test(
        self, count: int, sides: int, keep: Keep, passes: Callable[[int], Verdict]
    ) -> tuple[tuple[int, ...], Verdict]:
        """Roll dice, and return their faces and the verdict on the kept one.

        The rule must depend only on that verdict.
        """
        faces = self.pool(count, sides)
        return faces, passes(keep(faces))
