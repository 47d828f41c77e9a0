"""An amount of damage or healing, typed as dice or a number."""

from dataclasses import dataclass

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.wording import quote, shorten
from turnkeeper_rules.dice import roll
from turnkeeper_rules.refusal import Refused


@dataclass(frozen=True)
class Amount:
    total: int
    expression: str = ""
    faces: tuple[int, ...] = ()

    @property
    def breakdown(self) -> str:
        """The dice rolled, as in ` (2d6+1: 3, 4)`, or an empty string for a plain number."""
        faces = shorten(", ".join(map(str, self.faces)), 150)
        return f" ({self.expression}: {faces})" if self.faces else ""


def roll_amount(dice: DiceSource, text: str) -> Amount:
    results = roll(text, dice.roll)
    if len(results) != 1:
        raise Refused(f"{quote(text)} is several rolls. Give one amount, such as 5 or 2d6+1.")
    [result] = results
    if (result.comment or "hp").lower() not in ("hp", "damage"):
        raise Refused(
            f"{quote(text)} says more than an amount. Give dice or a number, such as 2d6."
        )
    # A roll below zero counts as 0, but a plain negative number is probably a typo.
    if result.total > limits.AMOUNT or (result.total < 0 and not result.faces):
        raise Refused(f"Give an amount from 0 to {limits.AMOUNT:,}.")
    return Amount(max(0, result.total), shorten(result.expression, 150), tuple(result.faces))
