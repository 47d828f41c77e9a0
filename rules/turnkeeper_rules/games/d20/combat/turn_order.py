"""Initiative, and what happens as a creature's turn starts or is skipped, or it leaves a fight."""

from turnkeeper_rules.core.combat.conditions import DEAD, add, lift
from turnkeeper_rules.core.effects import borne
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.games.d20.actions import uses
from turnkeeper_rules.games.d20.events import InitiativeRolled, Remark, SideRolled
from turnkeeper_rules.games.d20.options import INITIATIVE, is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, bonus
from turnkeeper_rules.games.d20.terms import DODGING, SURPRISED
from turnkeeper_rules.refusal import Refused

from . import advantage, conditions


def slot_of(table: D20Table, creature: D20Creature) -> str:
    return creature.side if is_old_school(table) else creature.id


def join(table: D20Table, creature: D20Creature, extras: Extras) -> None:
    conditions.get_up_at_leisure(table, creature)
    if (total := INITIATIVE.read(extras)) is None:
        return
    if is_old_school(table):
        raise Refused("In the style osr each side rolls a d6. Join without “initiative”.")
    table.set_sheet(creature, replace(creature.sheet, initiative=total))
    table.record(Remark(table.ref(creature), f"brings an initiative of {total}."))


def roll(table: D20Table, creature: D20Creature) -> tuple[int, ...]:
    """Ties go to the higher bonus or, between sides, to the party."""
    if is_old_school(table):
        face = table.dice.roll(6)
        seen = (c for c in table.fighters if c.side == creature.side and not c.hidden)
        table.record(SideRolled(table.ref(next(seen, creature)), creature.side, face))
        return face, int(creature.side == PARTY)
    added = bonus(table, creature.sheet, "init", "dex")
    if (total := creature.sheet.initiative) is not None:
        return total, added
    rolled = advantage.roll(
        table, added, advantage.on_check(table, creature), borne.on_check(creature)
    )
    table.record(InitiativeRolled(table.ref(creature), rolled))
    return rolled.total, added


def surprise(table: D20Table, creature: D20Creature) -> None:
    if not creature.has(SURPRISED):
        add(table, creature, SURPRISED, 1, conditions.IMPLIED_EFFECTS[SURPRISED])


def start(table: D20Table, creature: D20Creature) -> None:
    lift(table, creature, DODGING)
    uses.recharge(table, table.current(creature))


def skip(table: D20Table, creature: D20Creature) -> None:
    if not creature.has(DEAD):
        start(table, creature)
        conditions.repeat_saves(table, table.current(creature))


def leave_fight(table: D20Table, creature: D20Creature) -> None:
    table.set_sheet(creature, replace(creature.sheet, initiative=None, morale_held=0))
