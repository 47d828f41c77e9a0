"""A creature's conditions, in words."""

from dataclasses import replace
from math import inf

from turnkeeper_rules.core.model.state import AnyCreature, Condition

_LONGEST_IN_A_ROW = 20


def in_full(creature: AnyCreature) -> list[str]:
    return [str(condition) for condition in _distinct(creature)]


def in_brief(creature: AnyCreature) -> list[str]:
    """Leave out each effect that would crowd a row. The sheet has it."""
    return [
        str(replace(held, effect=None) if len(str(held.effect)) > _LONGEST_IN_A_ROW else held)
        for held in _distinct(creature)
    ]


def _distinct(creature: AnyCreature) -> list[Condition]:
    """Of a name that is borne several times, keep the one that lasts longest."""
    longest: dict[str, Condition] = {}
    for condition in creature.conditions:
        kept = longest.setdefault(condition.name, condition)
        if (condition.rounds or inf) > (kept.rounds or inf):
            longest[condition.name] = condition
    return [*longest.values()]
