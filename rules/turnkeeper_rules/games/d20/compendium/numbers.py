"""The numbers in braces by which an entry scales, as in `{8+up}d6` and `DC {dc} dex`."""

import re
from collections.abc import Mapping
from typing import NoReturn

from turnkeeper_rules import dice
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.wording import quote
from turnkeeper_rules.games.d20.characters import classes
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.refusal import Refused

Numbers = Mapping[str, int]

_BRACES = re.compile(r"\{([^{}|]{1,60})(?:\|([^{}]{1,200}))?\}")
_TIERS = (5, 11, 17)


def of(stats: Stats) -> dict[str, int]:
    """Return what a sheet gives the braces. An ability is its modifier, and a class its level."""

    def number(name: str, otherwise: int) -> int:
        value = stats.get(name)
        return value if isinstance(value, int) else otherwise

    modifiers = {ability: number(ability, 10) // 2 - 5 for ability in ABILITIES}
    level = max(1, number("level", 1))
    prof = number("prof", 2 + (level - 1) // 4)
    best = max(modifiers[ability] for ability in ("int", "wis", "cha"))
    mod = modifiers.get(str(stats.get("casts")), best)
    levels = {cls.key: count for cls, count in classes.levels_on(stats)}
    dc = number("spell dc", 8 + prof + mod)
    return modifiers | {
        # A class's features use its spell DC, so they gain what a printed one does.
        **{f"{ability}_dc": dc - mod + modifiers[ability] for ability in ("int", "wis", "cha")},
        **dict.fromkeys(classes.every(), level),
        **levels,
        "level": level,
        "tier": 1 + sum(level >= start for start in _TIERS),
        "prof": prof,
        "mod": mod,
        "dc": dc,
        "attack": number("spell attack", prof + mod),
        "slot": 0,
        "up": 0,
    }


def filled(text: str, numbers: Numbers) -> str:
    """Replace each sum in braces by its value or, in `{slot | 1: 1 hour, 3: 8 hours}`, its row."""

    def value(found: re.Match[str]) -> str:
        total = _total(found[1], numbers)
        rows = re.findall(r"([0-9]+): ?(.*?)(?=, ?[0-9]+:|$)", found[2] or "")
        reached = [text for lowest, text in rows if int(lowest) <= total]
        return (reached[-1] if reached else "") if found[2] else str(total)

    # A row can hold braces of its own, which the first pass fills.
    return re.sub(r"\+ ?-", "-", _BRACES.sub(value, _BRACES.sub(value, text)))


def scales_with_slot(text: str) -> bool:
    return any(re.search(r"\b(?:up|slot)\b", found[1]) for found in _BRACES.finditer(text))


def _total(text: str, numbers: Numbers) -> int:
    def no_die(sides: int) -> NoReturn:
        raise Refused(f"{quote(text)} has dice. Put them after the braces, as in {{1+up}}d6.")

    if (name := text.strip()) in numbers:
        return numbers[name]
    try:
        return int(dice.roll(text, no_die, names=numbers)[0].total)
    except dice.DiceError as error:
        raise Refused(f"In {quote('{' + text + '}')}: {error}") from None
