"""What happens to those who are inside another creature."""

from collections.abc import Iterator
from dataclasses import replace

from turnkeeper_rules.core.combat import conditions as core_conditions
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import Deal
from turnkeeper_rules.games.d20.actions.run import Run
from turnkeeper_rules.games.d20.actions.steps.space import Swallow
from turnkeeper_rules.games.d20.combat import checks, conditions, economy
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

from . import apart, lasting


def digest(table: D20Table, holder: D20Creature) -> None:
    for victim, (name, action), step in list(_inside(table, holder)):
        if step.damage and not victim.has(DEAD):
            plain = replace(action, steps=(Deal((step.damage,)),))
            Run(table, holder, Named(name, plain)).play(plain.steps, [victim])


def retch(table: D20Table, victim: D20Creature) -> None:
    """As a victim's turn ends, have a holder that it has hurt enough save or bring everyone up."""
    holder = table.creatures.get(apart.holder_of(table.current(victim)) or "")
    if holder is None:
        return
    inside, dealt = list(_inside(table, holder)), economy.tally(table, victim, apart.FROM_INSIDE)
    needed = next((step.retches for c, _, step in inside if c.id == victim.id), None)
    if needed and dealt >= needed[0]:
        save = checks.Save("con", needed[1], purpose=f"to keep {victim.name} down")
        if not checks.passes(table, holder, save):
            for creature, _, _ in inside:
                _release(table, creature, holder.id)


def settle(table: D20Table) -> None:
    """Carry each victim along, or free it if its holder has fallen or gone."""
    for victim, held, cause in lasting.caused(table):
        if held.name not in apart.INSIDE:
            continue
        holder, tokens = table.creatures.get(cause.giver), table.board.tokens
        if holder and positions.are_on_map(table, holder, victim):
            positions.put(table, victim, replace(tokens[victim.id], at=tokens[holder.id].at))
        if holder is None or table.rules.is_down(holder):
            _release(table, victim, cause.giver)


def _release(table: D20Table, victim: D20Creature, holder_id: str) -> None:
    def is_holders(held: Condition) -> bool:
        is_hold = held.name in (*apart.INSIDE, "restrained")
        return is_hold and held.cause is not None and held.cause.giver == holder_id

    for held in filter(is_holders, table.current(victim).conditions):
        core_conditions.end(table, victim, held)
    if victim.has(apart.SWALLOWED):
        conditions.fall_prone(table, table.current(victim))


def _inside(table: D20Table, holder: D20Creature) -> Iterator[tuple[D20Creature, Named, Swallow]]:
    for victim, held, cause in lasting.caused(table):
        is_inside = held.name in apart.INSIDE and cause.giver == holder.id
        if is_inside and (action := library.of(holder).get(cause.action)):
            for step in [step for step in action.every_step if isinstance(step, Swallow)][:1]:
                yield victim, Named(cause.action, action), step
