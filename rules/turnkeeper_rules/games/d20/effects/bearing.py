"""Finding the modifiers that apply to a creature now, from its conditions and passive actions."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.effects.borne import speed_with
from turnkeeper_rules.core.effects.modifiers import FLAG, IMMUNE, Modifier
from turnkeeper_rules.core.memo import by_identity
from turnkeeper_rules.core.model.state import Cause, Condition, Effect
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.options import STYLE
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

from . import facts, nearby, wielding
from .conditions import borne_by, modifiers_of
from .facts import Situation

USUAL_SPEED = 30

_SUSPENDED = ("charmed", "frightened")
"""These do nothing for as long as their bearer is immune."""
_SHARED = frozenset(("saves", *facts.STATES))
"""What an ally's aura can change."""


class Borne(NamedTuple):
    condition: Condition
    modifier: Modifier


@by_identity
def every(creature: D20Creature, style: str = "") -> tuple[Borne, ...]:
    return _from(borne_by(creature), style, creature.sheet.edition)


def _from(held: Iterable[Condition], style: str, edition: str) -> tuple[Borne, ...]:
    return tuple(
        Borne(condition, modifier)
        for condition in held
        for modifier in modifiers_of(condition.name, condition.effect, style, edition)
    )


@by_identity
def _changed_by(condition: Condition) -> frozenset[str]:
    return _in_any_style(condition.name, condition.effect)


@lru_cache(maxsize=2048)
def _in_any_style(name: str, effect: Effect | None) -> frozenset[str]:
    return frozenset(m.to for style in STYLE.choices for m in modifiers_of(name, effect, style))


@by_identity
def subjects_of(creature: D20Creature) -> frozenset[str]:
    """Return all that its conditions and passive actions could change, in any style."""
    return frozenset().union(*map(_changed_by, borne_by(creature)))


def applying(now: Situation, *subjects: str, kinds: Collection[str] = ()) -> list[Borne]:
    """List the modifiers of some subjects whose facts hold. The same one twice counts once."""
    shared = () if _SHARED.isdisjoint(subjects) else nearby.shared_with(now.table, now.me)
    if not shared and subjects_of(now.me).isdisjoint(subjects):
        return []
    found: dict[tuple[str, Modifier], Borne] = {}
    style = now.table.option(STYLE)
    lent = _from(shared, style, now.me.sheet.edition) if shared else ()
    for borne in every(now.me, style) + lent:
        condition, modifier = borne
        if modifier.to not in subjects or (kinds and modifier.kind not in ("", *kinds)):
            continue
        if condition in nearby.lapsed(now.table, now.me) and condition not in shared:
            continue
        if condition.name in _SUSPENDED and _is_suspended(now, condition, subjects):
            continue
        giver = condition.cause.giver if condition.cause else None
        if not modifier.facts or facts.hold(modifier.facts, now._replace(giver=giver)):
            found.setdefault((condition.name, modifier), borne)
    return _strongest(list(found.values()), shared) if shared else list(found.values())


def _is_suspended(now: Situation, condition: Condition, subjects: Collection[str]) -> bool:
    is_borne = condition in now.me.conditions and set(subjects).isdisjoint(_SUSPENDED)
    return is_borne and is_immune(Situation(now.table, now.me), condition.name)


def _strongest(found: list[Borne], shared: Collection[Condition]) -> list[Borne]:
    """Of two auras with one name, only the stronger counts."""
    names = {condition.name for condition in shared}
    ranked = sorted(found, key=lambda borne: borne.modifier.amount.mean)
    best = {(c.name, m.does, m.to, m.kind): Borne(c, m) for c, m in ranked if c.name in names}
    return [borne for borne in found if borne.condition.name not in names] + [*best.values()]


def flagging(now: Situation, flag: str) -> str | None:
    """Return the name of a condition that sets a flag now."""
    for condition, modifier in applying(now, flag):
        if modifier.does == FLAG:
            return condition.name
    return None


def facing_cause(table: D20Table, creature: D20Creature, cause: Cause | None) -> Situation:
    """Return a creature's situation against whoever and whatever gives it a condition."""
    giver = table.creatures.get(cause.giver) if cause else None
    action = library.of(giver).get(cause.action) if giver and cause else None
    return Situation(table, creature, giver, action)


def is_immune(now: Situation, name: str) -> bool:
    return any(modifier.does == IMMUNE for _, modifier in applying(now, name))


def use_up(table: D20Table, creature: D20Creature, applied: Iterable[Borne]) -> None:
    """End the conditions that last for one roll, now that they have changed one."""
    for condition, _ in applied:
        if condition.cause and condition.cause.once:
            conditions.end(table, creature, condition)


@by_identity
def speed(creature: D20Creature) -> int:
    distinct = {(condition.name, modifier) for condition, modifier in every(creature)}
    usual = int(creature.sheet.stats.get("speed", USUAL_SPEED))
    return speed_with((_as_dressed(creature, modifier) for _, modifier in distinct), usual)


def _as_dressed(creature: D20Creature, modifier: Modifier) -> Modifier:
    """Drop the facts about armor that hold. Speed is found with no table, so no others can."""
    if modifier.to == "speed" and modifier.facts and wielding.is_so(creature, modifier.facts):
        return replace(modifier, facts=())
    return modifier
