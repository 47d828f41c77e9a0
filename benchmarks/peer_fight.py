"""The fight that `peer.py` plays in two engines: who is in it, and what each does in its turn.

Both engines' Pythons import this, so it uses the standard library alone.
"""

from collections.abc import Mapping
from itertools import product
from typing import NamedTuple

Square = tuple[int, int]

SIDE = 16
"""Of the map, in squares. It is all open floor."""
LEVEL, SLOTS = 5, {1: 4, 2: 3, 3: 2}
STEPS = 6
"""The squares that anyone walks in a turn."""
WEAPON = "Mace"
_BLAST = 4


class Hero(NamedTuple):
    vocation: str
    hp: int
    ac: int
    scores: dict[str, int]
    at: Square
    spells: tuple[tuple[str, int], ...] = ()
    """With their levels, the best first."""


def _scores(best: str) -> dict[str, int]:
    abilities = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
    return {ability: 16 if ability == best else 10 for ability in abilities}


PARTY = {
    "Brak": Hero("fighter", 44, 17, _scores("strength"), (4, 6)),
    "Tova": Hero("fighter", 44, 17, _scores("strength"), (4, 9)),
    "Mira": Hero(
        "cleric", 38, 16, _scores("wisdom"), (3, 7), (("Guiding Bolt", 1), ("Sacred Flame", 0))
    ),
    "Zed": Hero(
        "wizard",
        32,
        13,
        _scores("intelligence"),
        (2, 8),
        (("Fireball", 3), ("Magic Missile", 1), ("Fire Bolt", 0)),
    ),
}
FOES = {"Ash": (10, 4), "Birch": (10, 7), "Cedar": (10, 9), "Elm": (10, 12)}
FOE_HP, FOE_AC, FOE_BONUS, FOE_DAMAGE = 60, 13, 6, "2d8+4"


class Turn(NamedTuple):
    """Move, if there is a square to go to. Then cast the spell, or attack if next to the target."""

    target: str
    to: Square | None = None
    strikes: bool = False
    spell: str | None = None
    level: int = 0


class Outcome(NamedTuple):
    is_won: bool
    rounds: int
    turns: int
    """Those that someone standing took."""


def apart(one: Square, other: Square) -> int:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def turn_of(
    name: str, hp: Mapping[str, int], at: Mapping[str, Square], slots: Mapping[int, int]
) -> Turn:
    """Go for the foe with the fewest hit points, as the other engine's own monsters do.

    `hp` is in the order of initiative, which settles ties. `at` has all who are not dead.
    """
    standing = (other for other in hp if hp[other] > 0 and (other in PARTY) != (name in PARTY))
    target = min(standing, key=hp.__getitem__)
    for spell, level in PARTY[name].spells if name in PARTY else ():
        burns_allies = spell == "Fireball" and any(
            apart(at[ally], at[target]) <= _BLAST for ally in PARTY if ally in at
        )
        if (not level or slots.get(level)) and not burns_allies:
            return Turn(target, spell=spell, level=level)
    here, there = at[name], at[target]
    if apart(here, there) == 1:
        return Turn(target, strikes=True)
    # A step is kept in hand, for the way round whoever is in between.
    around = (range(max(0, n - STEPS + 1), min(SIDE, n + STEPS)) for n in here)
    free = {(x, y) for x, y in product(*around)} - {*at.values()}
    beside = free.intersection(product(*((n - 1, n, n + 1) for n in there)))
    to = min(beside or free, key=lambda end: (apart(end, there), apart(end, here), end))
    return Turn(target, to, strikes=apart(to, there) == 1)
