"""What a target's modifiers spare it of an action: all of a spell, or the damage of a save."""

from collections.abc import Sequence
from dataclasses import replace

from turnkeeper_rules.games.d20.effects import bearing
from turnkeeper_rules.games.d20.effects.facts import Situation
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

from .library import Named
from .model import Action, Deal, Give, SavingThrow, Steps


def affected(
    table: D20Table, user: D20Creature, chosen: Named, targets: Sequence[D20Creature]
) -> list[D20Creature]:
    """Leave out the foes who are immune to a spell."""

    def is_spared(target: D20Creature) -> bool:
        now = Situation(table, target, user, chosen.action)
        if is_immune := target.side != user.side and bearing.is_immune(now, "spells"):
            table.record_once(Remark(table.ref(target), f"is untouched by {chosen.name}."))
        return is_immune

    return [target for target in targets if chosen.action.level is None or not is_spared(target)]


def threats(save: SavingThrow) -> tuple[str, ...]:
    """Return the conditions and types of damage that a failure brings."""
    steps = Action(steps=save.on_failure).every_step
    types = (part.type for step in steps if isinstance(step, Deal) for part in step.parts)
    return *types, *(step.condition for step in steps if isinstance(step, Give))


def outcome(table: D20Table, target: D20Creature, save: SavingThrow, *, passed: bool) -> Steps:
    steps = save.on_success if passed else save.on_failure
    is_for_half = save.ability == "dex" and any(isinstance(s, Deal) for s in save.on_success)
    if not (is_for_half and bearing.flagging(Situation(table, target), "evasion")):
        return steps
    if passed:
        return tuple(step for step in steps if not isinstance(step, Deal))
    return tuple(replace(s, halved=True) if isinstance(s, Deal) else s for s in steps)
