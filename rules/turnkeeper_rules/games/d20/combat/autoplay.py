"""How a creature fights under standing orders, and in a simulation."""

from itertools import islice

from turnkeeper_rules.core.combat import attacks, turns
from turnkeeper_rules.core.interface.ruleset import Autoplay
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.d20.actions import library, uses
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import ACTION, Deal
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import PRONE
from turnkeeper_rules.refusal import Refused

from . import areas, conditions, economy

_FEET_FOR_EACH_TARGET = {"cone": 10, "line": 30, "radius": 5, "cube": 5, "emanation": 5}


def _take_action(table: D20Table, creature: D20Creature, foe: D20Creature, attack: Attack) -> None:
    if not (economy.left(table, creature, ACTION) or economy.attacks_left(table, creature)):
        raise Refused(f"{creature.name} has no action left.")
    if creature.has(PRONE) and table.rules.speed(creature):
        conditions.stand_up(table, creature)
    best = None if attack.weapon else _recharged(table, creature, foe)
    attack = replace(attack, weapon=best.name) if best else attack
    area = best and best.action.area
    if area and not positions.is_on_map(table, creature):
        others = (each for each in turns.each_foe_standing(table, creature) if each.id != foe.id)
        more = max(0, area.feet // _FEET_FOR_EACH_TARGET[area.shape] - 1)
        attacks.attack_group(table, creature, [foe, *islice(others, more)], attack)
    else:
        attacks.attack_once(table, creature, foe, attack)


def _recharged(table: D20Table, creature: D20Creature, foe: D20Creature) -> Named | None:
    """Find a monster's action that does damage, recharges, and can be used on a foe now."""
    limits = uses.limits(creature) if creature.is_monster else {}
    for each in map(Named._make, library.actions(creature).items()) if limits else ():
        action = each.action
        if (
            any(limits[name].recharge for name in uses.drawn_on(creature, each))
            and any(isinstance(step, Deal) and step.parts for step in action.every_step)
            and action.cost == ACTION
            and uses.is_ready(creature, each)
            and positions.is_within(table, creature, foe, action.farthest)
            and areas.spares_allies(table, creature, foe, action)
        ):
            return each
    return None


AUTOPLAY = Autoplay(
    "Everyone uses their default action on the first foe, and monsters what has recharged.",
    _take_action,
)
