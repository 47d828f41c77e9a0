"""Initiative, and what happens as a creature's turn starts or is skipped, or it leaves a fight."""

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import DEAD, add, inflict, lift
from turnkeeper_rules.core.interface.command_options import Extras
from turnkeeper_rules.core.map.events import Walked
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.options import MONSTERS
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.core.tactics.turn import act_between_turns
from turnkeeper_rules.games.d20.actions import library, uses
from turnkeeper_rules.games.d20.actions.model import ACTION, LEGENDARY, When
from turnkeeper_rules.games.d20.effects import (
    lasting,
    minds,
    moments,
    noting,
    second_turns,
    summons,
    swallowing,
    zones,
)
from turnkeeper_rules.games.d20.effects.moments import Moment
from turnkeeper_rules.games.d20.events import InitiativeRolled, Remark, SideRolled
from turnkeeper_rules.games.d20.gear import starting
from turnkeeper_rules.games.d20.options import INITIATIVE, is_old_school, rule
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table, bonus
from turnkeeper_rules.games.d20.terms import DODGING, SURPRISED
from turnkeeper_rules.refusal import Refused

from . import conditions, economy, health, rolls


def slot_of(table: D20Table, creature: D20Creature) -> str:
    return creature.side if is_old_school(table) else creature.id


def join(table: D20Table, creature: D20Creature, extras: Extras) -> None:
    conditions.get_up_at_leisure(table, creature)
    starting.remind(table, creature)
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
    edge = rolls.edge_of(table, creature, {}, "initiative", "checks", kinds=("ability", "dex"))
    rolled = rolls.d20(table, added, edge)
    table.record(InitiativeRolled(table.ref(creature), rolled))
    return rolled.total, added


def catch_unawares(table: D20Table, creature: D20Creature) -> bool:
    if not (goes_last := bool(rule(table, "surprise_takes_a_turn"))):
        inflict(table, creature, SURPRISED)
    return goes_last


def surprise(table: D20Table, creature: D20Creature) -> None:
    if not rule(table, "surprise_takes_a_turn"):
        lift(table, creature, SURPRISED, quietly=True)
    elif not creature.has(SURPRISED):
        add(table, creature, SURPRISED, 1, table.rules.implied_effects[SURPRISED])


def before_turn(table: D20Table, creature: D20Creature) -> None:
    """Do what comes with a creature's place in the order, even if it then cannot act."""
    lasting.start_turn(table, creature)
    health.before_turn(table, table.current(creature))
    conditions.start_turn(table, creature)
    _moment_of(table, creature, "its turn starts")
    zones.act(table, creature, "starting")
    zones.act_for_owner(table, creature, "owner starting")
    swallowing.digest(table, table.current(creature))


def start(table: D20Table, creature: D20Creature) -> None:
    lift(table, creature, DODGING)  # The GM may have given it by hand.
    uses.recharge(table, table.current(creature))
    if creature.conditions:
        minds.compel(table, table.current(creature))


def end(table: D20Table, creature: D20Creature) -> None:
    zones.act(table, creature, "ending")
    zones.act_for_owner(table, creature, "owner ending")
    swallowing.retch(table, creature)
    _moment_of(table, creature, "its turn ends")
    conditions.repeat_saves(table, table.current(creature))
    noting.end_turn(table, creature)
    second_turns.end_turn(table, creature)
    lasting.end_turn(table, creature)
    if not creature.has(DEAD):
        _take_legendary_actions(table, after=creature)


def skip(table: D20Table, creature: D20Creature) -> None:
    if not creature.has(DEAD):
        start(table, creature)
    end(table, table.current(creature))


def _take_legendary_actions(table: D20Table, after: D20Creature) -> None:
    """After a foe's turn, have each monster that plays itself take one, if it has any."""
    for monster in table.fighters:
        is_foe = monster.is_monster and monster.side != after.side and not monster.hidden
        if is_foe and library.of(monster).mentions(LEGENDARY):
            is_always = monster.orders is not None and monster.orders.when == "always"
            was_played = economy.has_used(table, monster, economy.PLAYED)
            is_automatic = table.option(MONSTERS) == "auto" or is_always or was_played
            if is_automatic and not turns.is_out(table, table.current(monster)):
                act_between_turns(table, table.current(monster))


def permit(table: D20Table, creature: D20Creature, action: str) -> None:
    if action == "ready":
        economy.pay(table, creature, ACTION)


def after_move(table: D20Table, creature: D20Creature) -> None:
    walks = (e for e in table.events if isinstance(e, Walked) and e.who.id == creature.id)
    if turns.has_dashed(table, creature) and any(walk.dashes for walk in walks):
        economy.dash(table, creature)
    zones.settle(table)


def leave_fight(table: D20Table, creature: D20Creature) -> None:
    table.set_sheet(
        creature,
        replace(creature.sheet, initiative=None, morale_held=0, is_resting=False, lately=()),
    )
    summons.leave_fight(table, creature)
    lasting.leave_fight(table, creature)
    minds.set_free(table, table.current(creature))


def _moment_of(table: D20Table, creature: D20Creature, when: When) -> None:
    if moments.may_react(creature, when):
        text = when.replace("its", f"{creature.name}'s")
        moments.happen(table, Moment(when=when, reactor=creature, text=f"{text}."))
