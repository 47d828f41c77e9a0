"""What a fight is worth in XP, and how hard the fifth edition's thresholds make it."""

from bisect import bisect_right

from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.games.d20.options import is_old_school, rule
from turnkeeper_rules.games.d20.sheet import D20Table

_XP_BY_WHOLE_RATING = (
    *(10, 200, 450, 700, 1100, 1800, 2300, 2900, 3900, 5000, 5900),
    *(7200, 8400, 10_000, 11_500, 13_000, 15_000, 18_000, 20_000, 22_000, 25_000),
    *(33_000, 41_000, 50_000, 62_000, 75_000, 90_000, 105_000, 120_000, 135_000, 155_000),
)
XP = {"1/8": 25, "1/4": 50, "1/2": 100} | {
    str(rating): xp for rating, xp in enumerate(_XP_BY_WHOLE_RATING)
}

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
    book, adjusted, how = rule(table, "difficulty"), sum(worth), ""
    if book["multipliers"]:
        step = bisect_right(_CROWDS, len(worth)) + 1 - bisect_right(_PARTIES, len(levels))
        adjusted = int(adjusted * book["multipliers"][step])
        how = f", at {adjusted:,} adjusted XP"
    rows = (book["xp"][min(level, len(book["xp"])) - 1] for level in levels)
    limits = [sum(column) + book["are_budgets"] for column in zip(*rows, strict=True)]
    return f"{said} By the book it is {book['names'][bisect_right(limits, adjusted)]}{how}."
