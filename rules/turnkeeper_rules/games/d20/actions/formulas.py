"""A sum of dice, numbers and stats, such as `1d8+str+2`."""

import re
from dataclasses import dataclass
from typing import Self

from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.d20.sheet import D20Table, Sheet, value_of
from turnkeeper_rules.games.d20.terms import ANY_ABILITY
from turnkeeper_rules.refusal import Refused

MOST_DICE = MOST_SIDES = 100

_FLAT = rf"(?:[0-9]{{1,5}}|{ANY_ABILITY}|prof)\b"
_DICE = r"[0-9]{0,5}d[0-9]{1,5}\b"
BONUS = rf"(?:[-+] ?{_FLAT} ?)*[-+] ?{_FLAT}"
"""A pattern for a formula that starts with a sign, and has no dice."""
PATTERN = rf"(?:{_DICE}|{_FLAT})(?: ?\+ ?{_DICE}| ?[-+] ?{_FLAT})*"

_TERM = re.compile(r"(-?)(?:([0-9]*)d([0-9]+)|([0-9]+)|([a-z]+))")


@dataclass(frozen=True)
class Formula:
    dice: tuple[tuple[int, int], ...] = ()
    """The count and the sides of each kind."""
    stats: tuple[tuple[int, str], ...] = ()
    """The sign and the name of each."""
    flat: int = 0

    @classmethod
    def read(cls, text: str) -> Self:
        """Read a text that `PATTERN` or `BONUS` matches."""
        dice, stats, flat = [], [], 0
        for minus, count, sides, number, name in _TERM.findall(text.lower().replace(" ", "")):
            sign = -1 if minus else 1
            if sides:
                dice.append((int(count or 1), int(sides)))
            elif name:
                stats.append((sign, name if name == "prof" else name[:3]))
            else:
                flat += sign * int(number)
        is_sound = all(count and 0 < sides <= MOST_SIDES for count, sides in dice)
        if not is_sound or sum(count for count, _ in dice) > MOST_DICE or abs(flat) > 99_999:
            raise Refused(
                f"{quote(text)} is out of range. "
                f"Give 1 to {MOST_DICE} dice, of 1 to {MOST_SIDES} sides."
            )
        return cls(tuple(dice), tuple(stats), flat)

    def filled_in(self, table: D20Table, sheet: Sheet) -> "Formula":
        """Put a sheet's numbers in place of the names."""
        if not self.stats:
            return self
        named = sum(sign * value_of(table, sheet, name) for sign, name in self.stats)
        return Formula(self.dice, (), self.flat + named)

    def with_dice_doubled(self) -> "Formula":
        return Formula(tuple([(2 * n, sides) for n, sides in self.dice]), self.stats, self.flat)

    @property
    def signed(self) -> str:
        terms = [f"+{count}d{sides}" for count, sides in self.dice]
        terms += [("+" if sign > 0 else "-") + name for sign, name in self.stats]
        return "".join(terms) + (f"{self.flat:+}" if self.flat or not terms else "")

    def __str__(self) -> str:
        return self.signed[1:] if self.signed.startswith("+") else f"0{self.signed}"
