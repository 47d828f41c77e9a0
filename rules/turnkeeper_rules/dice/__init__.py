"""Parse dice notation, roll it, write the result, and work out its odds.

The names in `__all__` are public. The modules are internal, and a text goes through them so:

1. `parsing/` turns the text into the tree that `tree.py` defines. Start at `reading.parse`; the
   grammar is at the top of `parser.py`.
2. `rolling/` draws the dice and records what happened to each. Start at `result.roll`.
3. `rendering/` writes the chat line: `2d20kh1 + 5 → [~~7~~, 15] + 5 = **20**`. Start at `line.py`.
4. `probability/` takes the same tree and gives the chance of each total. Start at `chances.odds`.

The rules read dice through two more: `sums.py` for a plain sum, and `patterns.py` to find dice.

An ambiguous text is never guessed at. It is refused with a `DiceError` that lists its readings.

Terms used throughout:

- pool: the dice of one term, such as `4d6`, or the members of a set, such as `(1d6, 1d8)`.
- operator: what follows a pool and changes it, such as `kh3`.
- canonical form: the standard spelling of a tree, such as `2d20kh1 + 5` for `d20+5 adv`.
- breakdown: the expression with the rolled faces in place of the dice: `[~~7~~, 15] + 5`.
- reading: a complete, valid text that an ambiguous one may have meant.
- note: a few words in the chat line that say how a doubtful spelling was understood.
"""

from turnkeeper_rules.dice.parsing.reading import check
from turnkeeper_rules.dice.parsing.variables import check_name
from turnkeeper_rules.dice.probability.chances import Odds, estimate, odds
from turnkeeper_rules.dice.rolling.result import Result, roll

from .errors import DiceError, TooCostly

__all__ = [
    "DiceError",
    "Odds",
    "Result",
    "TooCostly",
    "check",
    "check_name",
    "estimate",
    "odds",
    "roll",
]
