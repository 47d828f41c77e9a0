"""What a fight is worth in XP, and how hard the fifth edition's thresholds make it."""

from bisect import bisect_right

from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import D20Table

_XP_BY_WHOLE_RATING = (
    *(10, 200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900),
    *(7200, 8400, 10_000, 11_500, 13_000, 15_000, 18_000, 20_000, 22_000, 25_000),
    *(33_000, 41_000, 50_000, 62_000, 75_000, 90_000, 105_000, 120_000, 135_000, 155_000),
)
XP = {"1/8": 25, "1/4": 50, "1/2": 100} | {
    str(rating): xp for rating, xp in enumerate(_XP_BY_WHOLE_RATING)
}

_DIFFICULTIES = ("trivial", "easy", "medium", "hard", "deadly")
_THRESHOLDS = (
    (25, 50, 75, 100),
    (50, 100, 150, 200),
    (75, 150, 225, 400),
    (125, 250, 375, 500),
    (250, 500, 750, 1100),
    (300, 600, 900, 1400),
    (350, 750, 1100, 1700),
    (450, 900, 1400, 2100),
    (550, 1100, 1600, 2400),
    (600, 1200, 1900, 2800),
    (800, 1600, 2400, 3600),
    (1000, 2000, 3000, 4500),
    (1100, 2200, 3400, 5100),
    (1250, 2500, 3800, 5700),
    (1400, 2800, 4300, 6400),
    (1600, 3200, 4800, 7200),
    (2000, 3900, 5900, 8800),
    (2100, 4200, 6300, 9500),
    (2400, 4900, 7300, 10_900),
    (2800, 5700, 8500, 12_700),
)
"""For one character of each level, the XP from which a fight is easy, medium, hard and deadly."""
_MULTIPLIERS = (0.5, 1, 1.5, 2, 2.5, 3, 4, 5)
_CROWDS = (1, 2, 3, 7, 11, 15)
"""The numbers of foes at which the multiplier goes up a step."""
_PARTIES = (3, 6)
"""The numbers of characters at which it goes down a step."""


def rating(table: D20Table) -> str | None:
    """Return a sentence on the fight's XP, if any foe has a `cr`."""
    characters = [fighter for fighter in table.fighters if not fighter.is_monster]
    sides = {PARTY, *(character.side for character in characters)}
    foes = [fighter for fighter in table.fighters if fighter.side not in sides]
    worth = [xp for foe in foes if (xp := XP.get(str(foe.sheet.stats.get("cr"))))]
    if not worth or is_old_school(table):
        return None
    unrated = f", leaving out {len(foes) - len(worth)} with no cr" if foes[len(worth) :] else ""
    said = f"Worth {sum(worth):,} XP{unrated}."
    levels = [character.sheet.number("level") or 0 for character in characters]
    if not (levels and all(levels)):
        return f"{said} Give each character a level to see its difficulty by the book."
    step = bisect_right(_CROWDS, len(worth)) + 1 - bisect_right(_PARTIES, len(levels))
    adjusted = int(sum(worth) * _MULTIPLIERS[step])
    rows = (_THRESHOLDS[min(level, len(_THRESHOLDS)) - 1] for level in levels)
    thresholds = [sum(column) for column in zip(*rows, strict=True)]
    difficulty = _DIFFICULTIES[bisect_right(thresholds, adjusted)]
    return f"{said} By the book it is {difficulty}, at {adjusted:,} adjusted XP."
