"""What a note leaves to the GM: its figures, its dice, and the action that it may stand for."""

import re
from functools import lru_cache

from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.signs import plain_minus
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.dice.patterns import OPERATORS, ROLLABLE_DICE

from .actions.model import ACTION, BONUS_ACTION, FREE, LEGENDARY, REACTION, Action
from .sheet import ACTION as ACTION_STAT
from .sheet import COUNTER, NONE, NOTE, named
from .terms import DAMAGE_TYPES

ASSUMED, MULTIATTACK = "Assumed", "Multiattack"

_TERM = rf"{ROLLABLE_DICE}{OPERATORS}(?!\w)"
_ROLL = re.compile(
    rf"\b({_TERM}(?: ?[-+] ?(?:{_TERM}|[0-9]{{1,4}}\b)){{0,3}})\)?(?: ({'|'.join(DAMAGE_TYPES)}))?",
    re.I,
)
_FIGURE = re.compile(
    rf"\b{ROLLABLE_DICE}|\bDC ?[0-9]|[0-9] to hit|/ ?day\b|\brecharge|[0-9] slots?\b"
    r"|\b[2-9] actions\b"
    r"|[0-9] (?:\w+ )?damage|\b(?:twice|(?:two|three|four|five|six) (?:\w+ ){0,3}attacks)\b",
    re.I,
)
_NO_FEATURE = re.compile(
    rf"{ASSUMED}|Title|Description|Legendary actions|.* detail|N(?:o\.?|umber) [Aa]ppearing"
)
_COSTS = {"(bonus)": BONUS_ACTION, "(reaction)": REACTION, "(legendary)": LEGENDARY}
_LEGENDARY_COST = re.compile(r"\b([1-9]) actions\b", re.I)
_HAPPENS_BY_ITSELF = re.compile(
    r"(?:when|whenever|if|while|once per turn|at the (?:start|end))\b"
    r"|[^.]*\b(?:(?:starts|ends) its turn|that (?:touches|hits)|has advantage)",
    re.I,
)


def with_figures(stats: Stats) -> dict[str, str]:
    """Return the notes that have dice, a DC, a count or a limit."""
    return {
        name: text
        for name, text in _features(stats).items()
        if name == MULTIATTACK or _FIGURE.search(f"{name} {text}") or _counter_of(name, stats)
    }


def rolls_in(text: str) -> list[str]:
    """List the different rolls of a text, each with any type of damage as its comment."""
    found = _ROLL.findall(plain_minus(text))
    rolls = (dice.replace(" ", "") + (type and f" # {type}") for dice, type in found)
    return list(dict.fromkeys(roll.lower() for roll in rolls))


@lru_cache(maxsize=1024)
def as_actions(items: tuple[tuple[str, int | str], ...]) -> dict[str, Action]:
    """Return an action without steps for each feature that is only a note, and is worth using."""
    stats = dict(items)
    taken, telling = set(map(fold, named(stats, ACTION_STAT))), with_figures(stats)
    return {
        name: _as_action(name, text, stats)
        for name, text in _features(stats).items()
        if fold(name) not in taken and (name in telling or name.endswith(tuple(_COSTS)))
    }


def _features(stats: Stats) -> dict[str, str]:
    notes = named(stats, NOTE).items()
    return {name: text for name, text in notes if text != NONE and not _NO_FEATURE.fullmatch(name)}


def _as_action(name: str, text: str, stats: Stats) -> Action:
    """A note does not say whether it was a trait, so its first sentence has to."""
    usual = FREE if _HAPPENS_BY_ITSELF.match(text) else ACTION
    cost = next((cost for ending, cost in _COSTS.items() if name.endswith(ending)), usual)
    more = _LEGENDARY_COST.search(name)
    return Action(
        cost=cost, legendary=int(more[1]) if more else 1, counter=_counter_of(name, stats)
    )


def _counter_of(name: str, stats: Stats) -> str | None:
    counters = {fold(counter): counter for counter in named(stats, COUNTER)}
    forms = name, name.rpartition(" (")[0], name.partition(" (")[0]
    return next((counters[fold(form)] for form in forms if fold(form) in counters), None)
