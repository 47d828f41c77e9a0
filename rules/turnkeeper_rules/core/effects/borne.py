"""Sum the modifiers of a creature's conditions."""

from collections.abc import Iterable
from math import prod
from typing import Literal, NamedTuple

from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.state import AnyCreature, Effect
from turnkeeper_rules.dice.sums import Sum

from . import modifiers
from .modifiers import ADD, FLAG, Modifier

_SPEED_TIMES = {"half speed": 0.5, "double speed": 2, "no speed": 0}
_HELPING = (modifiers.RESIST, modifiers.IMMUNE, modifiers.CRIT)


class Bonus(NamedTuple):
    """What one condition adds to a roll. Positive helps whoever rolls."""

    condition: str
    points: int


def on_attack(dice: DiceSource, attacker: AnyCreature, target: AnyCreature) -> tuple[Bonus, ...]:
    if not attacker.conditions and not target.conditions:
        return ()
    against = (Bonus(f"target {name}", -points) for name, points in _bonuses(target, "defence"))
    return (*_bonuses(attacker, "attacks"), *added_to(dice, attacker, "attacks"), *against)


def on_check(dice: DiceSource, creature: AnyCreature) -> tuple[Bonus, ...]:
    return *_bonuses(creature, "checks"), *added_to(dice, creature, "checks")


def added_to(dice: DiceSource, creature: AnyCreature, to: str) -> tuple[Bonus, ...]:
    """Roll what a creature's modifiers add to something."""
    adding = ((name, m) for name, m in _modifiers(creature) if (m.does, m.to) == (ADD, to))
    return tuple(rolled(dice, name, modifier.amount) for name, modifier in adding)


def rolled(dice: DiceSource, name: str, amount: Sum) -> Bonus:
    shown = f", {amount.signed.lstrip('+-')}" if amount.dice else ""
    return Bonus(name + shown, amount.roll(dice)[0])


def accept(modifier: Modifier, *more: str) -> Modifier | None:
    """Accept the modifiers that any game has, and those that add to `more`. A save is a check."""
    to = "checks" if modifier.to == "saves" else modifier.to
    is_plain = modifier == Modifier(ADD, modifier.to, amount=modifier.amount)
    if is_plain and to in ("attacks", "checks", *more):
        return Modifier(ADD, to, amount=modifier.amount)
    return modifier if _changes_speed(modifier) else None


def total(bonuses: Iterable[Bonus]) -> int:
    return sum(each.points for each in bonuses)


def _changes_speed(modifier: Modifier) -> bool:
    is_added = (modifier.does, modifier.to, modifier.kind) == (ADD, "speed", "")
    is_factor = modifier.does == FLAG and modifier.to in _SPEED_TIMES
    return (is_added or is_factor) and not modifier.facts and not modifier.amount.dice


def speed(creature: AnyCreature, feet: int) -> int:
    """Return what a creature's conditions make of its usual speed."""
    return speed_with((modifier for _, modifier in _modifiers(creature)), feet)


def speed_with(borne: Iterable[Modifier], feet: int) -> int:
    changes = list(filter(_changes_speed, borne))
    feet += sum(change.amount.flat for change in changes)
    return max(0, int(feet * prod(_SPEED_TIMES.get(to, 1) for to in {c.to for c in changes})))


def hinders(effect: Effect) -> bool:
    worst = min(effect.attacks, effect.checks, effect.defence)
    is_bad = bool(effect.damage) or worst < 0 or effect.no_actions or effect.helpless
    return is_bad or not all(_helps(modifiers.read(text)) for text in effect.modifiers)


def _helps(modifier: Modifier) -> bool:
    if modifier.does in (modifiers.ADVANTAGE, modifiers.DISADVANTAGE):
        return (modifier.does == modifiers.ADVANTAGE) != (modifier.to == modifiers.AGAINST_IT)
    if modifier.to == modifiers.DAMAGE_TO_IT:
        return modifier.amount.mean < 0
    return modifier.does in _HELPING or modifier.amount.mean > 0


def _modifiers(creature: AnyCreature) -> dict[tuple[str, Modifier], None]:
    """Return each modifier once, after its condition's name."""
    return {
        (condition.name, modifiers.read(text)): None
        for condition in creature.conditions
        for text in (condition.effect.modifiers if condition.effect else ())
    }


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
