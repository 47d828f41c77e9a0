"""Control of minds: fighting for another side, and turns that a condition takes over."""

from contextlib import suppress

from turnkeeper_rules.core.combat import attacks, turns
from turnkeeper_rules.core.interface.values import UNARMED, Attack
from turnkeeper_rules.core.map import movement, positions
from turnkeeper_rules.core.map.survey import Survey
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import SQUARE_FEET, Square
from turnkeeper_rules.core.model.state import SUMMONED, Condition, Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics.footwork import Footwork
from turnkeeper_rules.core.tactics.view import View
from turnkeeper_rules.games.d20.actions import choosing
from turnkeeper_rules.games.d20.combat import conditions
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from .conditions import flags
from .vocabulary import COMPULSIONS

_DIRECTIONS = (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)
_AT_RANDOM = "wanders", *["halts"] * 5, "lashes out", "lashes out", None, None
"""By the face of a d10."""


def take_side(table: D20Table, creature: D20Creature) -> None:
    """Put a creature on the side of whoever controls it, or back on its own."""
    givers = (
        _giver(table, held)
        for held in creature.conditions
        if flags(creature, held, "changes sides")
    )
    master = next(filter(None, givers), None) if table.has_joined(creature) else None
    if master and master.side != creature.side:
        true_side = creature.true_side or creature.side
        table.put(replace(creature, side=master.side, true_side=true_side))
        table.record(Remark(table.ref(creature), "changes sides."))
    elif master is None:
        set_free(table, creature)


def set_free(table: D20Table, creature: D20Creature) -> None:
    if creature.true_side and creature.true_side != SUMMONED:
        table.put(replace(creature, side=creature.true_side, true_side=None))
        table.record(Remark(table.ref(creature), "is back on its own side."))


def compel(table: D20Table, creature: D20Creature) -> None:
    """Play and end a turn that has just started, if a condition says how it goes."""
    found = (
        (c, flag) for c in creature.conditions for flag in COMPULSIONS if flags(creature, c, flag)
    )
    condition, how = next(found, (None, None))
    if condition is None or not turns.is_up(table, creature):
        return
    why = condition.name
    if how == "acts at random":
        face = table.dice.roll(len(_AT_RANDOM))
        how, why = _AT_RANDOM[face - 1], f"{why}, {face} on a d10"
    table.record(Remark(table.ref(creature), f"{how or 'acts freely'} ({why})."))
    if how is None:
        return
    controller, table.controller = table.controller, Controller.ORDERS
    try:
        with suppress(Refused), table.attempt():
            _obey(table, creature, how, _giver(table, condition))
    finally:
        table.controller = controller
    if turns.is_up(table, creature):
        turns.end_turn(table, table.current(creature), declared=False)


def _obey(table: D20Table, creature: D20Creature, how: str, giver: D20Creature | None) -> None:
    is_placed = positions.is_on_map(table, creature)
    if how == "grovels":
        conditions.fall_prone(table, creature)
    elif how == "lashes out":
        _lash_out(table, creature)
    elif how == "wanders" and is_placed:
        _wander(table, creature)
    elif how == "flees" and is_placed:
        view, survey = View(table, creature, Orders()), Survey(table, creature)
        feared = [view.known(giver)] if giver and positions.is_on_map(table, giver) else []
        if feared and (end := Footwork(view).way_out(survey, feared)):
            movement.walk(survey, end)
    elif how == "approaches" and giver and positions.are_on_map(table, creature, giver):
        survey = Survey(table, creature)
        movement.head_for(survey, movement.position_for(survey, giver, SQUARE_FEET))


def _wander(table: D20Table, creature: D20Creature) -> None:
    survey = Survey(table, creature, may_dash=False)
    (across, down), end = _DIRECTIONS[table.dice.roll(8) - 1], survey.token.at
    terrain = survey.terrain
    for _ in range(int(survey.feet) // SQUARE_FEET):
        x, y = end.x + across, end.y + down
        if not (0 <= x < terrain.width and 0 <= y < terrain.height and survey.in_reach[y, x]):
            break
        end = Square(x, y)
    if end != survey.token.at:
        movement.walk(survey, end)


def _lash_out(table: D20Table, creature: D20Creature) -> None:
    """Make one melee attack on anyone in reach. Without a map, that is anyone."""
    free = choosing.free_actions(creature).items()
    melee = ((name, a.reach) for name, a in free if a.bonus and not a.is_ranged(None))
    name, reach = next(melee, (UNARMED, None))
    near = [
        other
        for other in turns.each_standing(table)
        if other.id != creature.id and not other.hidden
        if positions.is_within(table, creature, other, reach or SQUARE_FEET)
    ]
    if near:
        victim = near[table.dice.roll(len(near)) - 1] if near[1:] else near[0]
        attacks.attack_once(table, creature, victim, Attack(weapon=name))


def _giver(table: D20Table, condition: Condition) -> D20Creature | None:
    return table.creatures.get(condition.cause.giver) if condition.cause else None
