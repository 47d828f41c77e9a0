"""When the bot uses what a duel cannot weigh: what follows an attack, or has a later price."""

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.memo import by_identity
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20 import content
from turnkeeper_rules.games.d20.actions import choosing, library
from turnkeeper_rules.games.d20.actions.model import ACTION, BONUS_ACTION, Action, Give
from turnkeeper_rules.games.d20.actions.steps.prowess import Strike
from turnkeeper_rules.games.d20.effects import bearing, facts
from turnkeeper_rules.games.d20.effects.conditions import flags
from turnkeeper_rules.games.d20.effects.facts import Situation
from turnkeeper_rules.games.d20.effects.moments import Moment
from turnkeeper_rules.games.d20.effects.vocabulary import ENDS_WHEN_IDLE
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import CONCENTRATING, DODGING, EXHAUSTION

from . import economy

_MAY_SPEND, _SPENT = "may spend", "spent on a hit"
_IN_DANGER = 3
"""With one of so many parts of its HP left, a creature puts defence first."""


def is_timely(table: D20Table, creature: D20Creature, action: Action) -> bool:
    if action.has(Strike) and not _has_a_target(table, creature, action):
        return False
    if is_a_breather(action):
        return creature.sheet.hp * 2 <= creature.sheet.max_hp
    if not action.has(Give):
        return True
    gifts = (step for step in action.every_step if isinstance(step, Give))
    return all(_is_worth_it(table, creature, action, gift) for gift in gifts)


def is_a_breather(action: Action) -> bool:
    """Check for quick healing that a short rest gives back, which need not wait for the worst."""
    is_quick = action.on_self and action.heals and action.cost == BONUS_ACTION
    return bool(is_quick and action.limit and action.limit.rest == "short")


def _has_a_target(table: D20Table, creature: D20Creature, action: Action) -> bool:
    foes = turns.each_foe_standing(table, creature)
    return any(facts.hold(action.facts, Situation(table, creature, foe, action)) for foe in foes)


def _is_worth_it(table: D20Table, creature: D20Creature, action: Action, gift: Give) -> bool:
    is_in_danger = creature.sheet.hp * _IN_DANGER <= creature.sheet.max_hp
    if content.load("conditions", creature.sheet.edition).get(gift.condition, {}).get("leaves"):
        is_hard = creature.sheet.hp * 2 <= creature.sheet.max_hp and not creature.has(*EXHAUSTION)
        return is_hard or creature.has(gift.condition)
    if gift.condition == DODGING and action.cost == BONUS_ACTION:
        return is_in_danger
    if gift.condition == "invisible" and action.cost == ACTION and action.is_free:
        return not _can_close(table, creature)  # Else it would attack in every other turn only.
    if gift.effect and flags(creature, _as_borne(gift), ENDS_WHEN_IDLE):
        return _can_close(table, creature) and not creature.has(CONCENTRATING)
    return True


@by_identity
def _as_borne(gift: Give) -> Condition:
    return Condition(gift.condition, effect=gift.effect)


def _can_close(table: D20Table, creature: D20Creature) -> bool:
    """Check that it can still attack a foe hand to hand in this turn."""
    reach = choosing.best_melee(creature).action.reach or SQUARE_FEET
    feet = bearing.speed(creature) - turns.feet_moved(table, creature) + reach
    foes = turns.each_foe_standing(table, creature)
    return any(positions.is_within(table, creature, foe, feet) for foe in foes)


def allow_spending(table: D20Table, creature: D20Creature) -> None:
    if not library.of(creature).triggered.keys().isdisjoint(("hitting", "missing")):
        economy.use_once(table, creature, economy.this_turn(table, _MAY_SPEND))


def decides(table: D20Table, moment: Moment) -> bool:
    """Check for an attack that the bot makes for someone who lets it spend."""
    if moment.when not in ("hitting", "missing") or table.controller is not Controller.ORDERS:
        return False
    return economy.has_used(table, moment.reactor, economy.this_turn(table, _MAY_SPEND))


def would_spend(table: D20Table, moment: Moment, action: Action) -> bool:
    """Spend on one hit in a turn and on any critical one, unless the foe falls without it."""
    foe = moment.other and table.current(moment.other)
    if foe is None or foe.sheet.hp + foe.sheet.temp_hp <= moment.damage:
        return False
    if action.concentration and table.current(moment.reactor).has(CONCENTRATING):
        return False
    gifts = [step.condition for step in action.every_step if isinstance(step, Give)]
    if gifts and foe.has(*gifts):
        return False
    is_first = economy.use_once(table, moment.reactor, economy.this_turn(table, _SPENT))
    return is_first or (moment.critical and not gifts)
