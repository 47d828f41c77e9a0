"""Finding the bestiary's monsters in a result, and how many there are of each.

No rule tells every “goblin camp” from a “goblin archer”, so the GM is shown what was found.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from turnkeeper_rules.core.parsing import number_words
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.plurals import is_plural, singular

# “half-ogre” and “ogre's” are one word each, so neither is an Ogre.
_TOKEN = re.compile(r"(?<!\S)-[0-9]+|[0-9]+(?:,[0-9]{3})+|\w+(?:['-]\w+)*(?:(?<=s)')?|\S")
_REMAINS = (
    r"(?:track|(?:foot)?print|trail|sign|spoor|dropping|dung|ear|tooth|teeth|tusk|tail|skull|head"
    r"|bone|blood|hide|pelt|skin|egg|corpse|carcass|body|bodies|remains|statue|idol)(?:e?s)?"
)
_REMAINS_BEFORE = re.compile(rf"\b(?:dead|slain|no|{_REMAINS} of(?: \S+)?)$")
_REMAINS_AFTER = re.compile(rf"{_REMAINS}\b")
_LINKING_WORD = r"(?:an?|the|and|or|of|with|by|from|to|in|on|at|for|away|later|ago)\b"
_UNIT = r"(?:f(?:oo|ee)?t|yards?|met(?:er|re)s?|miles?|years?|[a-z]p|gold|coins?)\b"
# Up to two words may come between, as in “4 very hungry wolves”, but not “12 foot ogre”.
_COUNT_BEFORE = re.compile(
    rf"(?:^| )(?:(?P<digits>-?[0-9][0-9,]{{0,20}})(?: ?[x×])?|(?P<words>{number_words.PATTERN})"
    r"|(?P<two>(?:pair|couple|brace) of)|an?)"
    rf"(?: (?!{_LINKING_WORD}|{_UNIT})[^\W\d]\S*){{0,2}}$"
)
_COUNT_AFTER = re.compile(r"(?:\( )?[x×] ?([0-9]{1,9})\b|\( ([0-9]{1,9}) \)")
# “Goblin, 6”, “Goblins: 8”, or a column: “Goblin · No. Appearing: 6”.
_COLUMN = r"(?:no \.|no|number|#)(?: appearing| encountered| enc \.)?|na|count|qty|quantity|amount"
_COUNT_APART = re.compile(rf"(?:[,:]|· (?:{_COLUMN}) :) ([0-9]{{1,9}})(?:$| [,.;·(])")
_CONTEXT = 8
"""How many tokens on each side of a name can bear on it."""


@dataclass(frozen=True)
class Group:
    name: str
    count: int
    guessed: bool = False
    """The result has the name in the plural, but no number."""

    def __str__(self) -> str:
        return f"{self.name} ×{self.count}{' (no number given)' if self.guessed else ''}"


@dataclass(frozen=True, order=True)
class _Mention:
    start: int
    end: int
    name: str
    plural: bool


def named_in(text: str, bestiary: Iterable[str]) -> tuple[Group, ...]:
    """Return the monsters in the text's order. Of two names that match alike, the first wins."""
    tokens = _tokens(text)
    counts, plural = Counter[str](), dict[str, bool]()
    for mention in sorted(_mentions(tokens, bestiary)):
        before = " ".join(tokens[max(0, mention.start - _CONTEXT) : mention.start])
        after = " ".join(tokens[mention.end : mention.end + _CONTEXT])
        if _REMAINS_BEFORE.search(before) or (_REMAINS_AFTER.match(after) and not mention.plural):
            continue
        plural.setdefault(mention.name, mention.plural)
        # A name without a number adds nothing to one with: “3 goblins. The goblins are lost.”
        if (count := _count(before, after, mention.plural)) is not None:
            counts[mention.name] += count
    groups = (
        Group(name, counts[name]) if name in counts else Group(name, 1, guessed=several)
        for name, several in plural.items()
    )
    return tuple(each for each in groups if each.count)


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(fold(text)))


def _mentions(tokens: tuple[str, ...], bestiary: Iterable[str]) -> Iterator[_Mention]:
    """Find the names, longest first, so that a Sewer Rat is not also a Rat."""
    exact: dict[Sequence[str], str] = {}
    by_singular: dict[Sequence[str], str] = {}
    for name in bestiary:
        words = _tokens(name)
        exact.setdefault(words, name)
        by_singular.setdefault(tuple(map(singular, words)), name)
    singulars, taken = tuple(map(singular, tokens)), set[int]()
    for length in sorted(set(map(len, exact)), reverse=True):
        for start in range(len(tokens) - length + 1):
            end = start + length
            as_written = exact.get(tokens[start:end])
            found = as_written or by_singular.get(singulars[start:end])
            if found and taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                yield _Mention(start, end, found, plural=not as_written or is_plural(found))


def _count(before: str, after: str, plural: bool) -> int | None:
    if found := _COUNT_AFTER.match(after):
        return int(found[1] or found[2])
    if (found := _COUNT_BEFORE.search(before)) is None:
        return int(apart[1]) if (apart := _COUNT_APART.match(after)) else None
    if found["digits"]:
        return max(0, int(found["digits"].replace(",", "")))  # 1d4-2 can be below zero.
    if found["words"]:
        return number_words.value(found["words"])
    if found["two"]:
        return 2
    return None if plural else 1  # “A few goblins” gives no number.
