"""Whole numbers in words: `three`, `twenty-five`, `two hundred and ten`, `half a dozen`."""

import re

_UNITS = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {
    **{word: value for value, word in enumerate(f"zero {_UNITS} {_TEENS}".split())},
    **{word: 10 * tens for tens, word in enumerate(_TENS.split(), start=2)},
}
_MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 1000}

_SMALL = (
    rf"(?:(?:{_TENS.replace(' ', '|')})[ -](?:{_UNITS.replace(' ', '|')})|{'|'.join(_VALUES)})\b"
)
_TIMES = rf"(?:(?:{_SMALL}|[0-9]{{1,4}}|a) )?"
_HUNDREDS = rf"(?:{_TIMES}hundred(?: (?:and )?{_SMALL})?|{_SMALL})"
PATTERN = (
    rf"(?a:(?:half a|(?:a )?half)[ -]dozen|{_TIMES}dozen"
    rf"|(?:(?:{_HUNDREDS}|[0-9]{{1,4}}|a) )?thousand(?: (?:and )?{_HUNDREDS})?|{_HUNDREDS})\b"
)
"""Matches one number, in text with single spaces."""


def value(text: str) -> int:
    """Return the value of a text that `PATTERN` matches."""
    words = re.split("[ -]", text.lower())
    thousands = rest = 0
    for word in words:
        if word in _MULTIPLIERS:
            rest = (rest or 1) * _MULTIPLIERS[word]
        else:
            rest += int(word) if word.isdigit() else _VALUES.get(word, 0)
        if word == "thousand":
            thousands, rest = rest, 0
    return rest // 2 if "half" in words else thousands + rest
