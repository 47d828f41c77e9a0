"""Clean, match and number names. Matching ignores case and accents, and accepts a prefix."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from rapidfuzz import fuzz, process

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.refusal import Refused

T = TypeVar("T")

# Scripts whose marks are part of the spelling: Thaana, N'Ko, those of South and Southeast Asia,
# kana and Adlam. Elsewhere a mark is an accent or a reading aid, which people often leave out.
_MARKED_SCRIPTS = (
    "[\u0780-\u07ff\u0900-\u109f\u1700-\u17ff\u1900-\u1aaf\u1b00-\u1c4f\u3099\u309a\ua800-\uabff"
    "\U00011000-\U00011fff\U0001e900-\U0001e95f]"
)
LETTER = rf"(?:[^\W\d]|(?!\d){_MARKED_SCRIPTS})"
"""A pattern for one character of a folded word. The `re` module counts no mark as a letter."""

_NEEDED_MARK = re.compile(_MARKED_SCRIPTS)
# Letters in their own right, which Unicode would split into another letter and a mark: kana,
# Arabic hamza on waw or yeh, and Cyrillic apart from yo and the stressed vowels.
_WHOLE_LETTER = re.compile("(?![ёѐѝ])[\u0400-\u04ff\u0624\u0626\u3040-\u30ff]")
_JOINERS = "\u200c\u200d"  # Invisible, but emoji and several scripts need them.
_NUMBERED = re.compile(r"(.+?) ([0-9]{1,9})")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Normalize a name for comparing: no case, accents, underscores or extra spaces.

    Marks that a script needs are kept, so `Zoë` is `zoe` but `パン` is not `ハン`. The database
    holds folded names as keys, so a change here needs a migration.
    """
    plain = name.casefold().replace("_", " ").replace("’", "'")
    if plain.isascii():
        return " ".join(plain.split())
    kept = [" "]
    for letter in unicodedata.normalize("NFKC", plain):
        for part in letter if _WHOLE_LETTER.match(letter) else unicodedata.normalize("NFD", letter):
            if _is_spelling(part, after=kept[-1]):
                kept.append(part)
    return " ".join("".join(kept).split())


def without_marks(name: str) -> str:
    """Fold a name, and drop even the marks that its script needs."""
    parts = unicodedata.normalize("NFD", fold(name))
    return "".join(each for each in parts if unicodedata.category(each) != "Mn")


def _is_spelling(character: str, after: str) -> bool:
    category = unicodedata.category(character)
    if category == "Mn":
        return bool(_NEEDED_MARK.match(character)) and not after.isascii()
    return category != "Cf"


def clean(text: str, what: str = "name", longest: int = limits.NAME_LENGTH) -> str:
    """Put a new name on one line without control characters. Refuse it if empty or too long."""
    words = " ".join(unicodedata.normalize("NFC", text).split())
    visible = (
        c for c in words if c in _JOINERS or unicodedata.category(c) not in ("Cc", "Cf", "Cs")
    )
    name = words if words.isprintable() else "".join(visible).strip()
    if not fold(name):
        raise Refused(f"The {what} is empty. Type at least one character.")
    if len(name) > longest:
        raise Refused(f"That {what} has {len(name)} characters. Keep it to {longest}.")
    return name


def label(text: str, what: str) -> str:
    """Clean a new label, such as a condition or a side. Labels are kept in lower case."""
    return clean(text.lower(), what, limits.LABEL_LENGTH)


def matches(typed: str, things: Iterable[T], name: Callable[[T], str] = str) -> list[T]:
    """Return the things with exactly this name or, if none, those whose names start with it."""
    wanted = fold(typed)
    starting = [thing for thing in things if wanted and fold(name(thing)).startswith(wanted)]
    return [thing for thing in starting if fold(name(thing)) == wanted] or starting


def pick(typed: str, things: Iterable[T], what: str, name: Callable[[T], str] = str) -> T:
    """Return the one thing that matches, or refuse with suggestions. `what` names its kind."""
    things = list(things)
    found = matches(typed, things, name)
    if len(found) == 1:
        return found[0]
    if found:
        options = listing([name(thing) for thing in found], "or")
        raise Refused(f"{quote(typed)} could be {options}. Type more of the name.")
    raise Refused(f"There is no {what} called {quote(typed)}. {hint(typed, map(name, things))}")


def hint(typed: str, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest names, or else all of them."""
    known = list(dict.fromkeys(known))
    if near := nearest(typed, known):
        return f"Did you mean {listing(near, 'or')}?"
    return f"Choose from {listing(known, 'or')}." if known else "There are none to choose from."


def nearest(typed: str, known: Sequence[str], likeness: int = 60) -> list[str]:
    """Return up to three of the most similar names that score at least `likeness` out of 100."""
    found = process.extract(
        typed, known, scorer=fuzz.WRatio, processor=fold, limit=3, score_cutoff=likeness
    )
    return [name for name, score, _ in found if score > found[0][1] - 10]


def family(name: str) -> str:
    """Return a name without its trailing number: `Guard` for `Guard 3`."""
    numbered = _NUMBERED.fullmatch(name)
    return numbered[1] if numbered else name


def number_of(name: str, unnumbered: int = 1) -> int:
    """Return a name's trailing number: 3 for `Guard 3`. A plain `Guard` is its family's first."""
    numbered = _NUMBERED.fullmatch(name)
    return int(numbered[2]) if numbered else unnumbered


def sort_key(name: str) -> tuple[str, int]:
    """Order names as people do, with `Guard 2` before `Guard 10`."""
    return fold(family(name)), number_of(name, unnumbered=0)


def numbered(name: str, count: int, taken: Iterable[str]) -> list[str]:
    """Return unused names for `count` new creatures: `Guard 3` and up if `Guard 2` is taken."""
    taken = {fold(each) for each in taken}
    if count == 1 and fold(name) not in taken and fold(name) not in map(family, taken):
        return [name]
    stem = family(name) if fold(name) in taken else name
    same_family = [each for each in taken if family(each) == fold(stem)]
    first = 1 + max(map(number_of, same_family), default=0)
    return [clean(f"{stem} {number}", "numbered name") for number in range(first, first + count)]


def numbered_range(names: Sequence[str]) -> str:
    """Write the names of one family as one: `Guard 1-3, 5`."""
    runs: list[list[int]] = []
    for number in sorted(map(number_of, names)):
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return f"{family(names[0])} {', '.join('-'.join(map(str, run)) for run in runs)}"


def listed(names: Sequence[str], most: int = 12) -> str:
    """Join names as `listing` does, with each numbered family of three or more as a range."""
    families: dict[str, list[str]] = {}
    for name in names:
        families.setdefault(family(name), []).append(name)
    parts = ([numbered_range(kin)] if len(kin) > 2 else kin for kin in families.values())
    return listing([name for part in parts for name in part], most=most)
