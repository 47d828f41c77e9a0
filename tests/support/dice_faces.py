"""Dice whose faces are chosen by the test."""

import random
from collections import Counter
from fractions import Fraction

from turnkeeper_rules.dice import roll


def rolled(text, faces="", names=None):
    """Roll with exactly these faces: each must fit its die, and none may be left over."""
    waiting = [int(face) for face in faces.split()]

    def die(sides):
        assert waiting, "a die too many was drawn"
        assert 1 <= waiting[0] <= sides
        return waiting.pop(0)

    results = roll(text, die, names=names)
    assert not waiting
    return results


def seeded(seed=0):
    source = random.Random(seed)
    return lambda sides: source.randint(1, sides)


class _AnotherDieError(Exception):
    pass


def brute_force(text, most_dice=12):
    """Roll every run of faces. Return the chances, and the chance of runs too long to follow."""
    chances, unfollowed, runs = Counter(), Fraction(), [((), Fraction(1))]
    while runs:
        faces, chance = runs.pop()
        waiting = list(faces)

        def die(sides, waiting=waiting):
            if not waiting:
                raise _AnotherDieError(sides)
            return waiting.pop(0)

        try:
            chances[roll(text, die)[0].total] += chance
        except _AnotherDieError as wanted:
            (sides,) = wanted.args
            if len(faces) == most_dice:
                unfollowed += chance
            else:
                runs += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
    return dict(chances), unfollowed
