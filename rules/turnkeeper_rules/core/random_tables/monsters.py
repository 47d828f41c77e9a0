"""Finding the bestiary's monsters in a result, and how many there are of each."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from turnkeeper_rules.core.parsing import number_words
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.plurals import is_plural, singular

from . import modifiers
from .ranges import COUNT_HEADING

# “half-ogre” and “ogre's” are one word each, so neither is an Ogre.
_TOKEN = re.compile(r"(?<!\S)-[0-9]+|[0-9]+(?:,[0-9]{3})+|\w+(?:['-]\w+)*(?:(?<=s)')?|\S")
_LINKING_WORD = r"(?:an?|the|and|or|of|with|by|from|to|in|on|at|for|away|later|ago)\b"
_UNIT = r"(?:f(?:oo|ee)?t|yards?|met(?:er|re)s?|miles?|years?|[a-z]p|gold|coins?)\b"
# Up to two words may come between, as in “4 very hungry wolves”, but not “12 foot ogre”.
_COUNT_BEFORE = re.compile(
    rf"(?:^| )(?:(?P<digits>-?[0-9][0-9,]{{0,20}})(?: ?[x×])?|(?P<words>{number_words.PATTERN})"
    r"|(?P<two>(?:pair|couple|brace) of)|an?)"
    rf"(?: (?!{_LINKING_WORD}|{_UNIT})[^\W\d]\S*){{0,2}}$"
)
_WORD = rf"(?!{_LINKING_WORD}|(?:who|that|carrying|guarding)\b)[^\W\d]\S*"
_COUNTED = rf"(?=$| [,.;:·()\]]| {_LINKING_WORD})"
# “Orcs x4”, “Goblin patrol (5)”.
_COUNT_AFTER = re.compile(
    rf"(?:{_WORD} ){{0,2}}?"
    r"(?:(?:[(\[] )?[x×] ?(-?[0-9]{1,9})\b|[(\[] (-?[0-9]{1,9})(?= [,;)\]]))"
)
# “Goblins 5”, “Goblin, 6”, “Goblin archers: 8”.
_COUNT_APART = re.compile(
    rf"(?:(?:{_WORD} )?[,:=–—-] |[^\W\d]+s |(?:{modifiers.BANDS}) (?:of )?)?"
    rf"(-?[0-9]{{1,9}}){_COUNTED}"
)
# “Goblin · No. Appearing: 6”, or “6 · Monster: Goblin”.
_COUNT_COLUMN = re.compile(rf"[·(,] (?:{COUNT_HEADING}) : (-?[0-9]{{1,9}})\b")
_FIRST_COLUMN = re.compile(r"([0-9]{1,9}) · [^·:]+ :")
_CONTEXT = 8
"""How many tokens on each side of a name can bear on it."""

_Names = dict[Sequence[str], str]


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
    role_at = None
    for mention in sorted(_mentions(tokens, bestiary)):
        before = " ".join(tokens[max(0, mention.start - _CONTEXT) : mention.start])
        after = " ".join(tokens[mention.end : mention.end + _CONTEXT])
        following = "" if mention.plural else after
        if modifiers.ends_in_remains(before) or not modifiers.keeps_the_creature(before, following):
            continue
        if mention.start == role_at:  # “2 goblin scouts” are not Scouts as well.
            continue
        role_at = None if mention.plural else mention.end
        several = mention.plural or modifiers.makes_several(before, following)
        plural.setdefault(mention.name, several)
        # A column counts the first monster of its row.
        rest = " ".join(tokens[mention.end :]) if len(plural) == 1 and not counts else ""
        # A name without a number adds nothing to one with: “3 goblins. The goblins are lost.”
        if (count := _count(before, after, rest, several)) is not None:
            counts[mention.name] += count
    groups = (
        Group(name, counts[name]) if name in counts else Group(name, 1, guessed=several)
        for name, several in plural.items()
    )
    return tuple(each for each in groups if each.count)


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(fold(text)))


@lru_cache(maxsize=4)
def _index(bestiary: tuple[str, ...]) -> tuple[_Names, _Names]:
    """Return the names by their words, and by the singulars of those."""
    exact: _Names = {}
    by_singular: _Names = {}
    for name in bestiary:
        words = _tokens(name)
        exact.setdefault(words, name)
        by_singular.setdefault(tuple(map(singular, words)), name)
    return exact, by_singular


def _mentions(tokens: tuple[str, ...], bestiary: Iterable[str]) -> Iterator[_Mention]:
    """Find the names, longest first, so that a Sewer Rat is not also a Rat."""
    exact, by_singular = _index(tuple(bestiary))
    singulars, taken = tuple(map(singular, tokens)), set[int]()
    for length in sorted(set(map(len, exact)), reverse=True):
        for start in range(len(tokens) - length + 1):
            end = start + length
            as_written = exact.get(tokens[start:end])
            found = as_written or by_singular.get(singulars[start:end])
            if found and taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                yield _Mention(start, end, found, plural=not as_written or is_plural(found))


def _count(before: str, after: str, rest: str, plural: bool) -> int | None:
    if given := _COUNT_AFTER.match(after):
        return max(0, int(given[1] or given[2]))
    found = _COUNT_BEFORE.search(before)
    if not (found and found.lastgroup):
        listed = _COUNT_COLUMN.search(rest) or _FIRST_COLUMN.fullmatch(before)
        if given := listed or (None if found and not plural else _COUNT_APART.match(after)):
            return max(0, int(given[1]))
    if found is None:
        return None
    if found["digits"]:
        return max(0, int(found["digits"].replace(",", "")))  # 1d4-2 can be below zero.
    if found["words"]:
        return number_words.value(found["words"])
    if found["two"]:
        return 2
    return None if plural else 1  # “A few goblins” gives no number.
