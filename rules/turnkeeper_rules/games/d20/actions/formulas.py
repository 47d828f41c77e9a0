"""The sums that an action may have, such as `1d8+str+2`: their stats and their limits."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Self

from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.dice import DiceError
from turnkeeper_rules.dice.patterns import DICE, OPERATORS
from turnkeeper_rules.dice.sums import Sum
from turnkeeper_rules.games.d20.sheet import D20Table, Sheet, value_of
from turnkeeper_rules.games.d20.terms import ABILITIES, ANY_ABILITY
from turnkeeper_rules.refusal import Refused

MOST_DICE = MOST_SIDES = 100

_NAMES = (*ABILITIES, *map(str.lower, ABILITIES.values()), "prof")
_FLAT = rf"(?:[0-9]{{1,5}}|{ANY_ABILITY}|prof)\b"
BONUS = rf"(?:[-+] ?{_FLAT} ?)*[-+] ?{_FLAT}"
"""A pattern for a formula that starts with a sign, and has no dice."""
_TERM = rf"(?:{DICE}{OPERATORS}(?!\w)|{_FLAT})"
PATTERN = rf"{_TERM}(?: ?[-+] ?{_TERM})*"
_HAS_OPERATORS = re.compile(rf"{DICE}[a-z!]", re.I)


class Formula(Sum):
    @classmethod
    def read(cls, text: str, names: Iterable[str] = _NAMES, *, with_operators: bool = True) -> Self:
        """Read a text that `PATTERN` or `BONUS` matches."""
        try:
            found = Sum.read(text, names, with_operators=with_operators)
            if _is_in_range(found):
                stats = [(sign, name if name == "prof" else name[:3]) for sign, name in found.stats]
                return cls(found.dice, tuple(stats), found.flat)
        except DiceError as error:
            if _HAS_OPERATORS.search(text):
                raise Refused(str(error)) from None
        raise Refused(
            f"{quote(text)} is out of range. "
            f"Give 1 to {MOST_DICE} dice, of 1 to {MOST_SIDES} sides."
        )

    def filled_in(self, table: D20Table, sheet: Sheet) -> Self:
        """Put a sheet's numbers in place of the names."""
        return self.with_stats(partial(value_of, table, sheet)) if self.stats else self


def _is_in_range(formula: Sum) -> bool:
    return (
        all(term.number and term.sides <= MOST_SIDES for term in formula.dice)
        and sum(abs(term.number) for term in formula.dice) <= MOST_DICE
        and abs(formula.flat) <= 99_999
        # This raises `TooCostly` now, and not in the middle of a fight.
        and bool(formula.totals)
    )
