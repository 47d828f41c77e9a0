"""What the conditions that a creature bears come to."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from turnkeeper_rules.core.model.state import AnyCreature, Effect


class Bonus(NamedTuple):
    """What one condition adds to a roll. Positive helps whoever rolls."""

    condition: str
    points: int


def on_attack(attacker: AnyCreature, target: AnyCreature) -> tuple[Bonus, ...]:
    if not attacker.conditions and not target.conditions:
        return ()
    against = (Bonus(f"target {name}", -points) for name, points in _bonuses(target, "defence"))
    return (*_bonuses(attacker, "attacks"), *against)


def on_check(creature: AnyCreature) -> tuple[Bonus, ...]:
    return _bonuses(creature, "checks")


def total(bonuses: Iterable[Bonus]) -> int:
    return sum(each.points for each in bonuses)


def hinders(effect: Effect) -> bool:
    worst = min(effect.attacks, effect.checks, effect.defence)
    return bool(effect.damage) or worst < 0 or effect.no_actions or effect.helpless


def stopping(creature: AnyCreature) -> list[str]:
    """Return the names of the conditions that leave a creature no actions."""
    return [each.name for each in creature.conditions if each.effect and each.effect.no_actions]


def is_stopped_for_good(creature: AnyCreature) -> bool:
    return any(e.effect and e.effect.no_actions and not e.rounds for e in creature.conditions)


def is_helpless(creature: AnyCreature) -> bool:
    return any(each.effect and each.effect.helpless for each in creature.conditions)


def _bonuses(
    creature: AnyCreature, to: Literal["attacks", "checks", "defence"]
) -> tuple[Bonus, ...]:
    return tuple(
        Bonus(each.name, points)
        for each in creature.conditions
        if each.effect and (points := getattr(each.effect, to))
    )
