"""Cutting a stat block's sentences into what matters in them: dice, DCs, conditions and hinges."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.terms import (
    ANY_ABILITY,
    CONDITIONS,
    CREATURE_TYPES,
    DAMAGE_TYPES,
    SIZES,
)
from turnkeeper_rules.refusal import Refused

_TYPE = "|".join(DAMAGE_TYPES)
_FEET = r"[ -]?(?:ft\b\.?|feet|foot)"
_DICE = r"[0-9]{1,3} ?d[0-9]{1,3}[\w<>=!]*(?: ?[-+] ?[0-9]{1,3}(?:d[0-9]{1,3})?\b)*"
_AMOUNT = (
    rf"(?:(?P<mean>[0-9]{{1,4}}) ?\((?P<dice>[^()]{{2,24}})\)|\(?(?P<bare>{_DICE}|[0-9]{{1,4}})\)?)"
)
_SAVE = r"sav(?:ing throws?|e)"
_SAVED = rf"(?: (?:{_SAVE}|one|throw))?"
_KIND = rf"(?:an? )?(?:{'|'.join(CREATURE_TYPES)})"
_TARGET = r"(?:(?:the|that|an?|each) (?:\w+ )?(?:target|creature)s?|it|they)"

_KINDS = {
    "attack": (
        r"(?:attack(?: roll)?:? ?(?P<bonus>[-+] ?[0-9]{1,2})\b(?: to hit)?"
        r"|(?P<to_hit>[-+]? ?\b[0-9]{1,2}) to hit(?! with))(?: ?\((?P<aside>[^()]*)\))?"
    ),
    "reach": rf"reach ([0-9]{{1,3}})(?:{_FEET})?",
    "range": rf"ranged? ([0-9]{{1,4}})(?:{_FEET})?(?: ?/ ?([0-9]{{1,4}}))?(?:{_FEET})?",
    "hit": r"hit ?:|on a hit\b",
    "heals": rf"regains? {_AMOUNT} (?:hit points|hp)",
    "damage": (
        rf"{_AMOUNT}(?P<ongoing> ongoing)?(?: (?:points of|(?:non)?magical))?"
        rf"(?: ?(?P<type>{_TYPE})(?P<or_type>(?:,? (?:or |and )?(?:{_TYPE}))*)(?: damage)?| damage)"
    ),
    "escape": r"escape(?: dc)? ?([0-9]{1,2})|dc ([0-9]{1,2}) to escape",
    "save": (
        rf"dc ?(?P<dc>[0-9]{{1,2}}) (?P<ability>{ANY_ABILITY})(?: ?{_SAVE}|\b(?! ?\(| check| or ))"
        rf"|(?P<first>{ANY_ABILITY}) {_SAVE}\W+(?:(?:against|with a) )?dc ?(?P<last>[0-9]{{1,2}})"
    ),
    "repeats": (
        rf"(?:can )?(?:repeat(?:s|ing)?|makes? another) (?:the |its |this )?{_SAVE},? "
        r"at the end of (?:each of )?(?:its|their) turns?[^.]*|at the end of each of its turns,? "
        rf"[\w ]{{2,30}} repeats? the {_SAVE}[^.]*"
    ),
    "later": rf"(?:repeats?|another|new) (?:the |its |this )?{_SAVE}|(?:second|third) fail\w*|dc",
    "worse": r"fail\w*[\w ]{0,20} by [0-9]|failure or success",
    "aside": r"against (?:this \w+|disease|poison|being (?:magically )?\w+)",
    "failure": rf"(?:on an? |first )?fail(?:ure|ed|s)?\b{_SAVED}:?",
    "success": (
        rf"(?:on|with) an? success(?:ful)?{_SAVED}|success:|(?:that|it) succeeds|is successful"
    ),
    "half": r"(?:only )?half(?: as much| of)?(?: the| this)?(?: damage)?\b(?! (?:\w+ )?speed)",
    "hands": r"(?:if|when) (?:used|wielded|held) (?:with|in) (?:two|both) hands[\w ]*",
    "size": (
        rf"if (?:{_TARGET}(?: is|['’]s)) (?:an? )?(?:creature (?:that is |of size )?)?"
        rf"(?P<size>{'|'.join(SIZES)}) or smaller(?: creature| size)?(?![\w ]* (?:and|that)\b)"
        rf"|if {_TARGET} is a creature(?=,| it\b)"
    ),
    "kind": (
        rf"if {_TARGET} (?P<not>is (?:a creature )?other than|is not|isn['’]t)?(?:is)? "
        rf"(?P<kinds>(?(not)(?:an? elf or )?){_KIND}(?: or {_KIND}){{0,3}})(?=,| it\b)"
    ),
    "free": r"if (?:the |it)[\w -]*(?:n['’]t|not) (?:already )?(?:grappl|constrict|hav)[^.,]*",
    "meanwhile": (
        r"until (?:the|this) grapple ends|for the (?:same )?duration|"
        rf"while (?:(?:{_TARGET}) is )?(?:grappled|poisoned|charmed|frightened)(?: in this way)?"
    ),
    "until": (
        r"until the (?P<edge>start|beginning|end) of (?:(?P<bearer>its|their|the "
        r"(?:target|creature)['’]?s)|your|[\w '’-]+?) next turn"
    ),
    "lasts": r"for (?:up to )?([0-9]{1,3}|one) ?(round|minute|hour)s?",
    "push": (
        rf"(?:push(?:ed|es|ing)|knocked back)(?: {_TARGET})?(?: back)?(?: up to)? ([0-9]{{1,3}})"
        rf"{_FEET}(?: (?:straight )?away(?: from (?:(?!and |or )[\w'’-]+ ?){{1,4}})?)?"
    ),
    "slow": rf"speed (?:is (?:reduced|decreased)|decreases) by ([0-9]{{1,2}}){_FEET}",
    "condition": rf"(?:{'|'.join(CONDITIONS)})(?! condition ends)",
    "guard": (
        r"if|when(?:ever)?|while|unless|instead|against|per|every"
        r"|for each|at the (?:start|beginning|end)|each time|after|once|until"
    ),
    "block": (
        r"can(?:not|['’]t)?|may|immune|no longer|not|isn['’]t|ends?|each|all|other|within|check"
        r"|the (?!target|creature)(?:[\w-]+ ){1,3}?takes"
    ),
    "or": r"or|but|whereas",
    "and": r"and|plus",
    "word": r"[\w'’]+",
    "comma": r"[,;]",
}
"""What comes first wins. A guard makes what it follows uncertain, and a block what follows it."""

_PATTERNS = {
    kind: re.compile(rf"(?:{pattern})(?!(?<=\w)\w)", re.I | re.A)
    for kind, pattern in _KINDS.items()
}
_START = re.compile(r"[\w(,;+-]")
_SENTENCE = re.compile(r"(?<=[.!])(?<!\bft\.) +|(?<=ft\.) +(?=[A-Z][a-z]+ [a-z]|[A-Z]\w+:)")
_SLIPS = str.maketrans("lIiOoBS", "1110085")


class Token(NamedTuple):
    kind: str
    found: re.Match[str]

    @property
    def text(self) -> str:
        return self.found[0].lower()

    @property
    def number(self) -> int:
        return int(next(filter(None, self.found.groups())))


def sentences(text: str) -> list[list[Token]]:
    return [found for sentence in _SENTENCE.split(text) if (found := list(_tokens(sentence)))]


def amount(token: Token) -> tuple[Formula, str | None]:
    """Return a token's dice. If a scanner has slipped in them, also say what was made of it."""
    typed, mean = token.found["dice"] or token.found["bare"], token.found["mean"]
    with suppress(Refused):
        return Formula.read(typed.strip()), None
    if mean is None:
        return Formula.read(typed.translate(_SLIPS)), f"“{typed}” was mended"
    with suppress(Refused):
        mended = Formula.read(typed.translate(_SLIPS).replace(" ", ""))
        if abs(mended.mean - int(mean)) < 1:
            return mended, f"“{typed}” was read as {mended}"
    return Formula(flat=int(mean)), f"“{typed}” is not dice, so the printed {mean} is used"


def _tokens(sentence: str) -> Iterator[Token]:
    at = 0
    while start := _START.search(sentence, at):
        tried = (
            Token(k, m) for k, p in _PATTERNS.items() if (m := p.match(sentence, start.start()))
        )
        token = next(tried, None)
        at = token.found.end() if token else start.end()
        yield from filter(None, [token])
