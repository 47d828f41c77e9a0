"""Find a rule's exact odds by running it once for each way that its dice can fall.

The real rule is run, so the odds need no second copy of it.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from turnkeeper_rules.core.model.dice_source import DiceSource, Keep, Verdict
from turnkeeper_rules.dice import odds
from turnkeeper_rules.dice.sums import odds_of_term

T = TypeVar("T")

Fork = Sequence[tuple[int, Fraction]]
"""The branches of one roll: each possible value, with its chance."""

_EITHER_WAY: Fork = ((0, Fraction(1, 2)), (1, Fraction(1, 2)))


class BranchingDice(DiceSource):
    """Dice that follow `path`, which says which branch to take at each roll.

    Past the end of the path they take the first branch, and add the other paths to `untaken`.
    """

    def __init__(self, path: tuple[int, ...]) -> None:
        super().__init__(lambda sides: self.take_branch(_sum_chances(1, sides)))
        self._path = path
        self._taken: list[int] = []
        self.chance = Fraction(1)
        self.untaken: list[tuple[int, ...]] = []

    def pool(self, count: int, sides: int) -> tuple[int, ...]:
        return _faces_of(self.take_branch(_sum_chances(count, sides)), count)

    def term(self, text: str) -> tuple[int, tuple[int, ...]]:
        return self.take_branch(list(odds_of_term(text).items())), ()

    def test(
        self, count: int, sides: int, keep: Keep, passes: Callable[[int], Verdict]
    ) -> tuple[tuple[int, ...], Verdict]:
        verdicts: dict[Verdict, tuple[int, Fraction]] = {}
        for face, chance in _kept_face_chances(count, sides, keep):
            _, so_far = verdicts.get(passes(face), (face, 0))
            verdicts[passes(face)] = face, so_far + chance
        face = self.take_branch(list(verdicts.values()))
        return (face,) * count, passes(face)

    def take_branch(self, fork: Fork) -> int:
        if len(self._taken) < len(self._path):
            self._taken.append(self._path[len(self._taken)])
        else:
            self.untaken += [(*self._taken, other) for other in range(1, len(fork))]
            self._taken.append(0)
        value, chance = fork[self._taken[-1]]
        self.chance *= chance
        return value


class AveragingDice(BranchingDice):
    """As `BranchingDice`, but a pool comes to its mean, which is rounded each way in turn."""

    _half: int | None = None

    def pool(self, count: int, sides: int) -> tuple[int, ...]:
        total, is_odd = divmod(count * (sides + 1), 2)
        if is_odd and self._half is None:
            self._half = self.take_branch(_EITHER_WAY)
        return _faces_of(total + ((is_odd and self._half) or 0), count)

    def term(self, text: str) -> tuple[int, tuple[int, ...]]:
        total, rest = divmod(round(2 * odds_of_term(text).mean), 2)
        if rest and self._half is None:
            self._half = self.take_branch(_EITHER_WAY)
        return total + ((rest and self._half) or 0), ()


def every_outcome(
    rule: Callable[[BranchingDice], T], kind: type[BranchingDice] = BranchingDice
) -> Iterator[tuple[T, Fraction]]:
    """Yield the rule's result and its chance for each way that the dice fall. Chances sum to 1."""
    paths: list[tuple[int, ...]] = [()]
    while paths:
        dice = kind(paths.pop())
        yield rule(dice), dice.chance
        paths += dice.untaken


def _faces_of(total: int, count: int) -> tuple[int, ...]:
    share, remainder = divmod(total, max(1, count))
    return (share + 1,) * remainder + (share,) * (count - remainder)


@lru_cache(maxsize=64)
def _sum_chances(count: int, sides: int) -> Fork:
    return list(odds(f"{count}d{sides}").items())


@lru_cache(maxsize=64)
def _kept_face_chances(count: int, sides: int, keep: Keep) -> Fork:
    """Return the chance that each face is the one kept.

    The nth worst face is kept if all the dice are among the n worst, but not the n - 1 worst.
    """
    worst_first = range(1, sides + 1) if keep is max else range(sides, 0, -1)
    return [
        (face, Fraction(rank**count - (rank - 1) ** count, sides**count))
        for rank, face in enumerate(worst_first, 1)
    ]
