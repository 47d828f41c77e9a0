"""A creature's conditions, in words."""

from dataclasses import replace
from math import inf

from turnkeeper_rules.core.model.state import AnyCreature, Condition

_LONGEST_IN_A_ROW = 20


def in_full(creature: AnyCreature) -> list[str]:
    return [str(condition) for condition in _distinct(creature)]


def in_brief(creature: AnyCreature) -> list[str]:
    """Leave out what would crowd a row. The sheet has it."""
    return [str(_shortened(condition)) for condition in _distinct(creature)]


def _shortened(condition: Condition) -> Condition:
    if condition.cause and condition.name == "concentrating":
        return replace(condition, rounds=None)  # What it holds shows them.
    is_long = len(str(condition.effect)) > _LONGEST_IN_A_ROW
    return replace(condition, effect=None) if is_long else condition


def _distinct(creature: AnyCreature) -> list[Condition]:
    """Of a name that is borne several times, keep the one that lasts longest."""
    longest: dict[str, Condition] = {}
    for condition in creature.conditions:
        kept = longest.setdefault(condition.name, condition)
        if (condition.rounds or inf) > (kept.rounds or inf):
            longest[condition.name] = condition
    return [*longest.values()]
