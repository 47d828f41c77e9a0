"""Decide whether unmarked words (those after an expression, with no `#`) are a comment.

Taking `plus 5` for a comment would silently give the wrong total, so anything that looks like dice,
arithmetic or an instruction is refused. The rewrites here are guesses: those that parse become
readings.
"""

import re
from collections.abc import Collection, Iterator

from rapidfuzz import fuzz

from turnkeeper_rules.dice.errors import AmbiguousRoll, quote

from . import tokens
from .variables import Names

_AMOUNT = r"(?:[0-9]|(?:one|two|three|four|five|six|seven|eight|nine|ten)(?:e?s)?\b)"
_EXTREME = r"(?:highest|lowest|high|low|best|worst|top|bottom|higher|lower)(?![a-z])"
_FOREIGN_OPERATORS = r"ie|ir|xo|cf|min|max"
_ROUND_UP = r"\bround(?:ed|ing)?\ ?up\b"
_FOREIGN_DIE = r"[wкд]"  # German and Russian.
_SIGN_LIKE_LETTER = r"[\u0445\u30fc]"  # Cyrillic ha for times, a katakana long vowel for minus.
_PART_OF_A_ROLL = re.compile(
    rf"""
      (?<![^\W\dx])d\ ?[0-9%] | [0-9]\ ?df\b | ^df\b | [0-9]d\b      # dice
    | (?<!{tokens.LETTER}){_FOREIGN_DIE}[0-9] | ^{_SIGN_LIKE_LETTER}\ ?[0-9]
    | [-+*×/%^=<>≤≥≠±][ (]*\.?[0-9] | [0-9]\ ?[+*×^] | \+ | [<>]=    # arithmetic
    | \bx\ ?[0-9] | [0-9]\ ?x\b
    | ^[\W_]*[0-9] | ^[-*×/%^=<>≤≥≠±!)}}\[\]] | ^[({{][^)}}]*$       # a start that no phrase has
    | \b(?:{tokens.ADVANTAGE_WORDS})(?!{tokens.LETTER})
    | ^[a-z]{{1,2}}[0-9]+\b | ^k[hli]{{1,2}}\b                         # an operator that we lack
    | \b(?:{tokens.OPERATOR_WORDS}|{_FOREIGN_OPERATORS})[0-9] | \b(?:[kd][hl])\b
    | ^(?:{tokens.OPERATOR_WORDS}|ie|ir|xo|cf)\b(?![&.]{tokens.LETTER})
    | ^(?:vs|versus|dc|[hls])\W*$
    | \b(?:vs|versus|dc)(?![a-z])\D*[0-9]
    | \b(?:plus|minus|times|add|adding|subtract|less|bonus|penalty|mod|modifier|min|max|minimum
         |maximum|keep|keeping|drop|dropping|take|discard|rerolls?|rerolling|repeat|target
         |divided?|multipl(?:y|ied)|{_EXTREME})
      :?\ ?(?:(?:the|by|of|on|all|any)\ )?{_AMOUNT}
    | \b(?:keep|keeping|drop|dropping|take|discard|remove|reroll)\ ?(?:the\ )?{_EXTREME}
    | ^(?:no|without|ignore|ignoring|less)\ (?:the\ )?(?:highest|lowest)\b
    | {_AMOUNT}\ (?:times|bonus|penalty)\b
    | ^(?:and|with|or|over|under|above|below|against|beats?|at\ least|at\ most|ac)\ ?[0-9]
    | ^(?:plus|minus|times|twice|thrice|halved|doubled|squared)\b
    | ^(?:half|double|reroll|explodes?|exploding|{_EXTREME}|{_AMOUNT})(?:\ dice|\ damage)?$
    | \bexplod(?:es?|ing)\ (?:on\ )?{_AMOUNT}
    | \b(?:{tokens.FUNCTION_NAMES})\( | {_ROUND_UP}
    """,
    re.VERBOSE,
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\b(?:plus|add)\b", "+"),
        (r"\b(?:minus|subtract)\b", "-"),
        (r"\b(?:times|multiplied by)\b", "*"),
        (r"\bdivided? by\b", "/"),
        (r"^ ?(?:half|halved)\b", "/2"),
        (r"^ ?doubled?\b", "*2"),
        (r"\b(?:keep|take) ?(?:the )?(?:lowest|low|worst)(?![a-z]) ?", "kl"),
        (r"\b(?:keep|take)(?: ?(?:the )?(?:highest|high|best))?(?![a-z]) ?", "kh"),
        (r"\bdrop ?(?:the )?(?:highest|high|best)(?![a-z]) ?", "dh"),
        (r"\bdrop(?: ?(?:the )?(?:lowest|low|worst))?(?![a-z]) ?", "dl"),
        (r"\breroll ?([0-9]+)s?\b", r"r\1"),
        (r"^ ?explod(?:es?|ing)(?: on)?\b ?", "!"),
        (r"^ ?ie ?(?=[0-9])", "!>="),
        (r"^ ?ie\b", "!"),
        (r"^ ?(?:ac|against|at least) ?(?=[0-9])", " vs "),
        (r"^ ?ir ?(?=[0-9])", "rr<="),
        (r"^ ?(mi|ma)[nx] ?(?=[0-9])", r"\1"),
        (r"^,(?=[0-9]{3}\b)", ""),
        (r"^,(?=[0-9]{1,2}\b)", "."),
    ]
]
_ANOTHER_TERM = re.compile(rf" ?(?:,|&+|\|+|and\b)? ?(?=\.?[0-9]+(?![0-9a-ce-z])|{tokens.DIE}|\()")
_WORDS_THEN_MORE = re.compile(r" ?([^\W\d][\w' ]*?) ?(?=[-+*/] ?[\w(]|(?:vs|dc)\b)")
_NAME_FIRST = re.compile(rf"\W*(?:(?:with|and|using|add|my) )*({tokens.LETTER}\w*)")
_MIXED = re.compile(rf"{tokens.LETTER}[0-9]|[0-9]{tokens.LETTER}")
_WORD = re.compile(r"\w+")
_MODIFIER_WORDS = frozenset(
    {"crit", "critical", "max", "maximum", "half", "double", "exploding", "drop", "keep", "sort"}
)
_SHORT_WORD = re.compile(r" ?[a-z]{1,2} ?")
_NEXT_ROLL = re.compile(rf" ?(?:[,|&]| and) (?=(?:[^,:]+: ?)?[0-9]*{tokens.DIE})", re.I)
_AVERAGE_THEN_DICE = re.compile(r" \((.*d.*)\)(.*)")
_PROSE = re.compile(rf"{tokens.LETTER}{{3}}")
_PUNCTUATED_ADVANTAGE = re.compile(rf"\W*({tokens.ADVANTAGE_WORDS})\W*")
_LIKE_ADVANTAGE = re.compile(r"\b(?:ad|av|dis)[a-z]{2,}")


def check_unmarked(
    scanner: tokens.Scanner, end: int, names: Names, used: Collection[str]
) -> list[str]:
    """Refuse the words from the scanner's position to `end` unless they are a comment.

    Return a note for each word that the player may have expected to affect the roll.
    """
    words = scanner.folded[scanner.position : end]
    first = _NAME_FIRST.match(words)
    if first and first[1] in names and first[1] not in used:
        raise _name_or_comment_error(scanner, first)
    if _is_attached(scanner) or looks_like_a_roll(words.strip()) or _has_alias(words, used):
        message = _error_message(scanner, end)
        raise AmbiguousRoll(message, _candidate_readings(scanner, end), message)
    # Other bots have letters for operators, and words for whole rolls: `4d6 u`, `3 cod`.
    if _SHORT_WORD.fullmatch(words) or scanner.folded[: scanner.position].isdecimal():
        return [f"{words.strip()} is only a comment here"]
    return notes_on(words, names, used)


def notes_on(words: str, names: Names, used: Collection[str]) -> list[str]:
    noteworthy = (
        word
        for word in _WORD.findall(words)
        if (word in names and word not in used) or word.isdecimal() or word in _MODIFIER_WORDS
    )
    return [f"{word} is only a comment here" for word in noteworthy]


def _is_attached(scanner: tokens.Scanner) -> bool:
    """Check whether the words touch the roll, as another tool's operator would: `4d6sd`."""
    return (
        scanner.folded[scanner.position].isalnum()
        and scanner.folded[scanner.position - 1] not in " ]"
    )


def _has_alias(words: str, used: Collection[str] = ()) -> bool:
    """Check for a word of letters and digits, as other bots' shortcuts are: `3 fitd2`."""
    return any(_MIXED.search(word) for word in _WORD.findall(words) if word not in used)


def looks_like_a_roll(words: str) -> bool:
    has_odd_numeral = not words.isascii() and any(
        character.isnumeric() and not character.isdecimal() and not character.isalpha()
        for character in words
    )
    return has_odd_numeral or bool(_PART_OF_A_ROLL.search(words) or _misspelt_advantage(words))


def _misspelt_advantage(words: str) -> str | None:
    """Return "advantage" or "disadvantage" if one of the words resembles it."""
    for word in _LIKE_ADVANTAGE.findall(words):
        meant = "disadvantage" if word.startswith("dis") else "advantage"
        if meant.startswith(word) or fuzz.ratio(word, meant) >= 80:
            return meant
    return None


def _name_or_comment_error(scanner: tokens.Scanner, found: re.Match[str]) -> AmbiguousRoll:
    name, roll, words = (
        found[1],
        scanner.typed[: scanner.position],
        scanner.typed[scanner.position :],
    )
    rest = words[found.end() :]
    repeated = [f"{roll}x {name}{rest}"] if roll.isdecimal() else []
    return AmbiguousRoll(
        f"{quote(name)} is a stat or macro of yours. Put + before it to add it, "
        "or # to make it a comment.",
        [*repeated, f"{roll}+{name}{rest}", with_comment(roll, words)],
        "name",
    )


def _error_message(scanner: tokens.Scanner, end: int) -> str:
    words = scanner.folded[scanner.position : end]
    if re.match(r",[0-9]", words):
        advice = "Write numbers like 1000 or 1.5, and put ; between rolls."
    elif re.match(r" ?d(?![a-z])", words):
        advice = "Dice take whole numbers or brackets for how many and how large: 2d6, (1d4)d6."
    elif re.match(r" ?(?:[<>=]|vs\b|dc\b)", words):
        advice = "A roll is compared once, with a number, like 1d20+5 vs 15."
    elif re.match(r" ?[)}\]\[]", words):
        advice = "Brackets come in pairs, like (2d6[fire]+1)*2."
    elif re.search(_ROUND_UP, words):
        advice = "Totals round down. To round up, write it like ceil(1d6/2)."
    else:
        advice = "Write a roll like 4d6kh3+2, put ; between rolls, and put # before a comment."
    fragment = quote(scanner.typed[scanner.position : end])
    return f"I can't tell what {fragment} should do after {scanner.quote_recent()}. {advice}"


def _candidate_readings(scanner: tokens.Scanner, end: int) -> Iterator[str]:
    """Yield the whole text with the words rewritten as notation, and then as a marked comment."""
    roll, rest = scanner.typed[: scanner.position], scanner.typed[end:]
    typed, words = scanner.typed[scanner.position : end], scanner.folded[scanner.position : end]
    notations = list(_as_notation(typed, words))
    yield from (roll + notation + rest for notation in notations)
    if not notations and _NEXT_ROLL.search(typed):
        yield roll + _NEXT_ROLL.sub("; ", typed) + rest
    if roll.isdecimal() and (found := _AVERAGE_THEN_DICE.fullmatch(typed)):
        yield found[1] + found[2] + rest  # As a stat block prints it: `7 (2d6)`.
    if roll.endswith("!") and not roll.endswith(" !") and _PROSE.match(words):
        yield with_comment(roll.rstrip("!"), typed + rest)
    if roll.endswith(")") and words[0] == " " and tokens.SIZE.match(words, 1):
        yield roll + typed[1:] + rest
    if _PROSE.search(words) or (not notations and words[0] == " " and _has_alias(words)):
        yield with_comment(roll.removesuffix(" !"), typed.lstrip(" !") + rest)


def with_comment(roll: str, words: str) -> str:
    # After a lone number, a # could be taken for a repeat.
    return f"{roll} {'!' if roll.isdecimal() else '#'} {words.lstrip()}"


def _as_notation(typed: str, words: str) -> Iterator[str]:
    """Yield the notation that the words may have meant."""
    rewritten = words
    for pattern, replacement in _REWRITES:
        rewritten = pattern.sub(replacement, rewritten)
    if rewritten != words and not _PROSE.match(rewritten.lstrip()):
        yield rewritten
    elif found := _PUNCTUATED_ADVANTAGE.fullmatch(words):
        yield f" {found[1]}"
    elif found := _ANOTHER_TERM.match(words):
        yield from (sign + typed[found.end() :] for sign in _missing_signs(words, found.end()))
    elif found := _WORDS_THEN_MORE.match(words):
        yield f"[{typed[found.start(1) : found.end(1)]}] {typed[found.end() :]}"
    elif found := tokens.ADVANTAGE.search(words):
        yield f" {found[1]}{typed[: found.start()]}{typed[found.end() :]}".replace("()", "")
    elif meant := _misspelt_advantage(words):
        yield f" {meant}"


def _missing_signs(words: str, start: int) -> tuple[str, ...]:
    """Return the signs that may be missing before another term."""
    if words[0] == "(":
        return ("*", "+")
    if start == 0:
        return ()
    return ("+", "; ") if tokens.DICE.match(words, start) else ("+",)
