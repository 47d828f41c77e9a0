"""What happens to a creature as its turn starts or is skipped, and as it leaves a fight."""

from turnkeeper_rules.core.combat.conditions import DEAD, lift
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.d20.actions import uses
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import DODGING

from . import conditions


def start(table: D20Table, creature: D20Creature) -> None:
    lift(table, creature, DODGING)
    uses.recharge(table, table.current(creature))


def skip(table: D20Table, creature: D20Creature) -> None:
    if not creature.has(DEAD):
        start(table, creature)
        conditions.repeat_saves(table, table.current(creature))


def leave_fight(table: D20Table, creature: D20Creature) -> None:
    table.set_sheet(creature, replace(creature.sheet, initiative=None, morale_held=0))
