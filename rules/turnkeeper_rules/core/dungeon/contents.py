"""Reading what is in a place: as a GM types it, or as a random table's result has it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.gear import item_lists, money
from turnkeeper_rules.core.model.stock import Band, Mood
from turnkeeper_rules.core.parsing.names import fold, pick
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.core.random_tables.monsters import named_in
from turnkeeper_rules.refusal import Refused

_MOOD = re.compile(r"[(\[]?\b(?:(asleep|sleeping)|peaceful|friendly)\b[)\]]?", re.I)
_LABEL = re.compile(r"\b(loot|treasure|trap|text|monsters?):", re.I)
_COINS = re.compile(
    rf"\b[0-9][0-9,]* ?(?:{money.COIN}|(?:gold |silver |copper )?coins|gold)\b", re.I
)
_NOTHING = re.compile(r"(?:nothing|none|empty|empty room|no encounter)?\W*")
_PUNCTUATION = " .,;·|"


@dataclass(frozen=True, kw_only=True)
class Contents:
    """What to put in a place, in words. None leaves a part as it is, and `none` removes it."""

    text: str | None = None
    monsters: str | None = None
    loot: str | None = None
    damage: str | None = None
    save: str | None = None
    half: bool | None = None
    find: int | None = None
    disarm: int | None = None
    stairs: str | None = None


def bands(typed: str, bestiary: Collection[str]) -> tuple[Band, ...]:
    """Read a list such as `3 Goblins, Ogre asleep`."""
    spelled = {singular(name): name for name in bestiary} | {fold(name): name for name in bestiary}
    found = []
    for entry in filter(str.strip, re.split("[,;]", typed)):
        # A name such as Friendly Ghost is taken whole.
        is_named = any(_MOOD.search(group.name) for group in named_in(entry, bestiary))
        mood: Mood = "awake" if is_named else _mood(entry)
        bare = entry if is_named else _MOOD.sub(" ", entry)
        whole = spelled.get(fold(bare.strip()))
        for request in [item_lists.ItemRequest(whole)] if whole else item_lists.parse(bare):
            name = spelled.get(fold(request.name)) or spelled.get(singular(request.name))
            name = name or pick(request.name, bestiary, "monster in the bestiary")
            found.append(Band(name, request.count or 1, mood))
    if (
        len(found) > limits.BANDS_IN_A_ROOM
        or sum(b.count for b in found) > limits.MONSTERS_IN_A_ROOM
    ):
        raise Refused(
            f"A place holds {limits.MONSTERS_IN_A_ROOM} monsters, of "
            f"{limits.BANDS_IN_A_ROOM} kinds."
        )
    return tuple(found)


def of_result(result: str, bestiary: Collection[str]) -> Contents:
    """Read a table's result, whose parts may be labelled, as in `2 Orcs. Loot: axe. Trap: 4`.

    Words without a label give the monsters and coins that they name, or else are a text.
    """
    plain, *rest = _LABEL.split(result)
    parts = {fold(label): words.strip() for label, words in zip(rest[::2], rest[1::2], strict=True)}
    named = f"{plain}; {parts.get('monsters') or parts.get('monster') or ''}"
    monsters, coins = ", ".join(_monsters(named, bestiary)), _COINS.findall(plain)
    loot = (parts.get(label, "").strip(_PUNCTUATION) for label in ("loot", "treasure"))
    is_text = not (monsters or _NOTHING.fullmatch(fold(plain.strip())))
    damage, *terms = (term.strip(_PUNCTUATION) for term in parts.get("trap", "").split(","))
    saves = [term for term in terms if fold(term) != "half"]
    return Contents(
        text=parts.get("text") or (plain.strip() if is_text else None),
        monsters=monsters,
        loot=", ".join(filter(None, (*coins, *loot))),
        damage=damage,
        save=" ".join(saves),
        half=len(saves) < len(terms) if damage else None,
    )


def _monsters(words: str, bestiary: Collection[str]) -> Iterator[str]:
    for clause in words.split(";"):
        for group in named_in(clause, bestiary):
            mood: Mood = "awake" if _MOOD.search(group.name) else _mood(clause)
            yield str(Band(group.name, group.count, mood))


def _mood(words: str) -> Mood:
    found = _MOOD.search(words)
    return "awake" if found is None else "asleep" if found[1] else "peaceful"
