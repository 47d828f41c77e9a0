"""Actions that take longer than a turn, and spells that only last."""

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from . import library
from .library import Named
from .notation import ROUNDS_IN
from .run import Run, Targets
from .steps.casting_time import Takes


def take_time(table: D20Table, user: D20Creature, chosen: Named) -> None:
    """Let an action's time pass for everyone here who is in no fight."""
    minutes = sum(step.minutes for step in chosen.action.every_step if isinstance(step, Takes))
    if minutes and table.in_combat(user):
        raise Refused(f"{chosen.name} {Takes(minutes)}, which is too long for a fight.")
    for creature in [*table.creatures.values()] if minutes else ():
        if creature.id in table.creatures and not table.in_combat(creature):
            conditions.run_out(table, table.current(creature), minutes * ROUNDS_IN["minute"])


def show_duration(run: Run, targets: Targets) -> None:
    """Count down a spell that is only a note, as a condition of its name."""
    table, (name, action) = run.table, run.chosen
    if not action.rounds or action.concentration:
        return
    is_only_a_note = all(isinstance(step, Takes) for step in action.steps)
    if is_only_a_note and (spell := library.of(run.user).spell(name)):
        lasting = Condition(spell.entry.name.lower(), action.rounds, cause=run.cause())
        for bearer in [run.user] if action.area else targets:
            conditions.give(table, table.current(bearer), lasting)
