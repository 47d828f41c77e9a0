"""Reading a minus sign however it is typeset."""

from turnkeeper_rules.dice.parsing.tokens import DASHES

_TO_HYPHEN = str.maketrans(dict.fromkeys(DASHES, "-"))


def plain_minus(text: str) -> str:
    return text.translate(_TO_HYPHEN)
