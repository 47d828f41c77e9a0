"""Patterns that find a dice term among words. What it means is for the parser to say."""

from .parsing.tokens import OPERATOR_WORDS

DICE = r"[0-9]*+d[0-9]++"
"""Such as `d6` or `2d8`. It also finds `1d0`, so that a reader can say what is wrong with it."""
ROLLABLE_DICE = r"[0-9]*+d(?:[1-9][0-9]*+|%)"
"""For dice that are rolled wherever they are found. It finds `d%`, and passes over `1d0`."""
OPERATORS = rf"(?:(?:min|max|{OPERATOR_WORDS}|!)(?![a-z])(?:[<>]=?|=)?[0-9]*+){{0,4}}"
"""Whatever follows a term without a space, such as `kh3`, `ro<3` or `!`. It may be empty."""
