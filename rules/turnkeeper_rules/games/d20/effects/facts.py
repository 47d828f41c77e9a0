"""Facts: the named things that a modifier or an action can depend on, as in `if close`."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.wording import listing, quote
from turnkeeper_rules.games.d20.actions.model import Action
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import CREATURE_TYPES, SIZES
from turnkeeper_rules.refusal import Refused

from .conditions import sees


class Situation(NamedTuple):
    """A roll or a moment, from the side of the creature whose modifier or action is in question."""

    table: D20Table
    me: D20Creature
    other: D20Creature | None = None
    """Its target, or its attacker."""
    action: Action | None = None
    """What is being used, by either of them."""
    feet: int | None = None
    advantage: bool = False
    giver: str | None = None
    """The id of whoever gave the condition."""


def _is_ranged(now: Situation) -> bool:
    return now.action is not None and now.action.is_ranged(now.feet)


def _is_close(now: Situation) -> bool:
    """Without a map, any attack but a shot is from within 5 ft."""
    return not _is_ranged(now) if now.feet is None else now.feet <= SQUARE_FEET


def _sees_giver(now: Situation) -> bool:
    giver = now.table.creatures.get(now.giver or "")
    if giver is None:
        return now.giver is None
    return sees(now.me, giver) and positions.is_within(now.table, now.me, giver, None)


def _is_giver_by_target(now: Situation) -> bool:
    giver = now.table.creatures.get(now.giver or "")
    return not (giver and now.other) or positions.is_next_to(now.table, giver, now.other)


def _is_ally_by_target(now: Situation) -> bool:
    table, me, target = now[:3]
    allies = (c for c in table.fighters if c.side == me.side and c.id != me.id and not c.hidden)
    return target is not None and any(
        not turns.is_out(table, ally) and positions.is_next_to(table, ally, target)
        for ally in allies
    )


def _size(creature: D20Creature) -> int:
    return list(SIZES).index(str(creature.sheet.stats.get("size", "medium")))


def _is_no_larger(size: int, now: Situation) -> bool:
    return now.other is not None and _size(now.other) <= size


def _is_of_type(name: str, now: Situation) -> bool:
    return now.other is not None and now.other.sheet.stats.get("type", "humanoid") == name


OF_THE_TARGET = {
    **{f"{name} or smaller": partial(_is_no_larger, size) for size, name in enumerate(SIZES)},
    **{name: partial(_is_of_type, name) for name in CREATURE_TYPES},
}
"""These pick out whom an action affects, and do not stop it from being used."""
FOR_THE_GM = ("by ear", "by eye")
"""The bot cannot know these. It takes them to be false, and says so."""
_FACTS: dict[str, Callable[[Situation], object]] = {
    "close": _is_close,
    "ranged": _is_ranged,
    "melee": lambda now: now.action and now.action.bonus and not _is_ranged(now),
    "spell": lambda now: now.action and now.action.level is not None,
    "advantage": lambda now: now.advantage,
    "it sees them": lambda now: now.other and sees(now.me, now.other),
    "it can move": lambda now: (
        now.table.rules.speed(now.me) and not turns.is_out(now.table, now.me)
    ),
    "giver in sight": _sees_giver,
    **dict.fromkeys(
        ("against giver", "from giver"), lambda now: now.other and now.other.id == now.giver
    ),
    "giver next to target": _is_giver_by_target,
    "ally next to target": _is_ally_by_target,
    "target is hurt": lambda now: now.other and now.other.sheet.hp < now.other.sheet.max_hp,
    "target is too big": lambda now: now.other and _size(now.other) > _size(now.me) + 1,
    **OF_THE_TARGET,
    **dict.fromkeys(FOR_THE_GM, lambda now: False),
}


def hold(facts: Iterable[str], now: Situation) -> bool:
    """Check clauses such as `if advantage or ally next to target` and `unless close`."""
    return all(
        any(_FACTS[name](now) for name in _names(clause)) == clause.startswith("if")
        for clause in facts
    )


def require_known(facts: Iterable[str]) -> None:
    for name in (name for clause in facts for name in _names(clause) if name not in _FACTS):
        known = listing(list(_FACTS), "or", most=len(_FACTS))
        advice = f"After “if” can come {known}."
        raise Refused(f"The bot cannot tell whether {quote(name)}. {advice}")


def are_of_the_target(clause: str) -> bool:
    return all(name in OF_THE_TARGET for name in _names(clause))


def _names(clause: str) -> list[str]:
    return re.split(r" or (?!smaller)", clause.partition(" ")[2])
