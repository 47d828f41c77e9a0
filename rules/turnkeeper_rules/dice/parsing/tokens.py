"""The tokens of the notation, and the scanner that matches them.

A token's meaning depends on its position (`d1` is a die or a drop), so the text is not split into
tokens beforehand. The parser asks the scanner for each token that could come next.
"""

import re
import unicodedata
from functools import lru_cache

from turnkeeper_rules.dice.errors import AmbiguousRoll, quote
from turnkeeper_rules.dice.tree import CHOOSING_FUNCTIONS, ONE_NUMBER_FUNCTIONS

LETTER = r"[^\W\d]"
ADVANTAGE_WORDS = r"disadvantage|advantage|disadv|adv|dis"
OPERATOR_WORDS = r"k[hl]?|d[hl]?|p[hl]?|r[ora]?|m[ia]|cs|[etf]"
_END = rf"(?!{LETTER})"
_SIDES = rf"[0-9]+|%|(?=\()|f(?=(?:{OPERATOR_WORDS}|x|vs|dc)?{_END})"
DIE = rf"d ?(?:{_SIDES})"
_X = rf"x(?:{_END}|(?={DIE}))"
UNSPACED_SUFFIX = r"(?=(?:x|vs|dc) ?[0-9])"  # As in `2d20khvs15`, typed without a space.
_INITIALS = rf"{LETTER}[&.]{LETTER}"
FUNCTION_NAMES = "|".join((*ONE_NUMBER_FUNCTIONS, *CHOOSING_FUNCTIONS))
# After a space, `sa` is likelier to be short for a sneak attack.
_SORT = rf"(?<! )s[ad]?(?:(?!\w)|(?=(?:{OPERATOR_WORDS}){_END})|{UNSPACED_SUFFIX})"
_NOT_A_COMMENT = rf"(?:{OPERATOR_WORDS}|vs|versus|dc|s[ad]|i[er]|xo){_END}"
_BANG_COMMENT = rf" !(?: |(?={LETTER}{{2,}}(?!\w))(?!{_NOT_A_COMMENT}))"

COMMAND = re.compile(rf" ?(?:[/!]r(?:oll)?|roll)(?:{_END}|(?={DIE}))(?: dice:)?")
REPEAT = re.compile(rf" ?([0-9]+)(?: ?({_X}|#)| (?=[1-9][0-9]* ?{DIE}))")
DICE = re.compile(rf" ?(?:([0-9]+) ?)?d ?({_SIDES})")
SIZE = re.compile(rf"d({_SIDES})")
NUMBER = re.compile(r" ?([0-9]+(?:\.[0-9]+)?|\.[0-9]+)")
NAME = re.compile(rf" ?({LETTER}\w*)")
FUNCTION = re.compile(rf" ?({FUNCTION_NAMES})(?=( ?)\()")
SIGNS = re.compile(r"(?: ?[-+])+")
PLUS = re.compile(r" ?([-+])")
TIMES = re.compile(rf" ?(/ ?/|[*×/%]|{_X})")
COMPARE = re.compile(r" ?([<>] ?=|= ?[<>=]|!=|[<>=≤≥≠])")
VERSUS = re.compile(rf" ?(?:(?:vs\.?|versus) ?(?:[ad]c{_END})?|(dc)){_END}:?")
OPEN = re.compile(r" ?([({])")
CLOSE = re.compile(r" ?([)}])")
COMMA = re.compile(r" ?,")
LABEL = re.compile(r" ?\[([^\[\]]*)\]")
ADVANTAGE = re.compile(rf" ?(?:(?:with|at|w/) ?)?({ADVANTAGE_WORDS})(?:(?!\w)|{UNSPACED_SUFFIX})")
OPERATOR = re.compile(
    rf"(?!{_BANG_COMMENT}| {_INITIALS})"
    rf" ?(!!?|(?:{OPERATOR_WORDS}){_END}|[kdp][hl]{UNSPACED_SUFFIX}|{_SORT}"
    r"|(?<! )m(?:in|ax)(?=[0-9]))"
)
PENETRATING = re.compile(
    rf"p(?![hl])(?:{_END}|(?=(?:{OPERATOR_WORDS}){_END}|{_SORT})|{UNSPACED_SUFFIX})"
)
# A number after a space is not the operator's if it starts a dice term, as in `4d6kh 2d6`.
CONDITION = re.compile(rf"(?: ?([<>] ?=|==|[<>=≤≥]))?(?! [0-9]+{DIE}) ?([0-9]+)")
AMOUNT = re.compile(rf"(?! [0-9]+{DIE}) ?([0-9]+)")
COMMENT = re.compile(rf" ?#| ?//|(?! !(?:{ADVANTAGE_WORDS}){_END}){_BANG_COMMENT}")
SEPARATOR = re.compile(r" ?(?:;[; ]*|$)")

_SYMBOLS = {
    "≤": "<=", "=<": "<=", "≥": ">=", "=>": ">=", "≠": "!=", "==": "=", "x": "*", "×": "*",
}  # fmt: skip
DASHES = "‐‑‒–—―−➖﹣"
"""What phones and typesetters put for a minus sign."""

_LOOKALIKES = {
    **dict.fromkeys(DASHES, "-"),
    **dict.fromkeys("✕✖⨯⋅∗", "×"),
    **dict.fromkeys("÷➗∕⁄", "/"),
    "➕": "+",
    "\ufe0f": " ",  # What a phone puts after a sign to draw it as an emoji.
}
_SPACE = re.compile(r"\s+")
_EMOJI_JOINER = "\u200d"


def canonical_symbol(spelling: str) -> str:
    """Return the spelling that the tree uses for a sign, such as `>=` for `≥`."""
    spelling = spelling.replace(" ", "")
    return _SYMBOLS.get(spelling, spelling)


def clean(text: str) -> str:
    """Remove invisible characters and leading space, and collapse each run of spaces to one."""
    if not text.isprintable():
        text = "".join(filter(_is_visible, text))
        return _SPACE.sub(" ", text).lstrip()
    return (_SPACE.sub(" ", text) if "  " in text else text).lstrip()


def _is_visible(character: str) -> bool:
    hidden = unicodedata.category(character) in ("Cc", "Cf", "Cs")
    return not hidden or character.isspace() or character == _EMOJI_JOINER


def fold(text: str) -> str:
    """Convert to lower case and plain digits and signs, one for one so that positions match."""
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


@lru_cache(maxsize=512)
def _fold_character(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    # Superscripts and fractions are left alone: 1d2² is not 1d22.
    if unicodedata.decomposition(character).startswith(("<wide>", "<small>", "<font>")):
        character = unicodedata.normalize("NFKC", character)[0]
    return _LOOKALIKES.get(character) or character.lower()[0]


class Scanner:
    """A position in a text. Tokens are matched in `folded`, and quoted from `typed`."""

    __slots__ = ("folded", "position", "typed")

    def __init__(self, text: str) -> None:
        self.typed = clean(text)
        self.folded = fold(self.typed)
        self.position = 0

    def peek(self, token: re.Pattern[str]) -> re.Match[str] | None:
        """Match a token at the current position, without moving."""
        return token.match(self.folded, self.position)

    def take(self, token: re.Pattern[str]) -> re.Match[str] | None:
        """Match a token at the current position, and move past it if it matches."""
        if found := token.match(self.folded, self.position):
            self.position = found.end()
        return found

    def text_since(self, start: int) -> str:
        return self.typed[start : self.position].strip()

    def remaining(self) -> str:
        return self.typed[self.position :].strip()

    def quote_recent(self) -> str:
        """Quote the last few characters taken, to show where an error is."""
        return quote(
            self.typed[: self.position]
            if self.position < 30
            else "…" + self.text_since(self.position - 25)
        )

    def ambiguity(self, kind: str, message: str, start: int, *spellings: str) -> AmbiguousRoll:
        """Build an error whose readings put each spelling in place of the text since `start`."""
        before, rest = self.typed[:start], self.typed[self.position :]
        return AmbiguousRoll(message, (before + spelling + rest for spelling in spellings), kind)
