"""Actions that take longer than a turn."""

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from .library import Named
from .notation import ROUNDS_IN
from .steps.casting_time import Takes


def take_time(table: D20Table, user: D20Creature, chosen: Named) -> None:
    """Let an action's time pass for everyone here who is in no fight."""
    minutes = sum(step.minutes for step in chosen.action.every_step if isinstance(step, Takes))
    if minutes and table.in_combat(user):
        raise Refused(f"{chosen.name} {Takes(minutes)}, which is too long for a fight.")
    for creature in [*table.creatures.values()] if minutes else ():
        if creature.id in table.creatures and not table.in_combat(creature):
            conditions.run_out(table, table.current(creature), minutes * ROUNDS_IN["minute"])
