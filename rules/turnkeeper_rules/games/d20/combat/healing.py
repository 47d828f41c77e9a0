"""`/heal`: a healing action, first aid, or an amount that the GM gives."""

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.amounts import roll_amount
from turnkeeper_rules.core.interface.values import Attack, Check, Heal
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.parsing.names import clean, fold
from turnkeeper_rules.games.d20 import amounts
from turnkeeper_rules.games.d20.actions import library, using
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import ACTION
from turnkeeper_rules.games.d20.effects import lasting
from turnkeeper_rules.games.d20.effects.conditions import is_flagged
from turnkeeper_rules.games.d20.effects.vocabulary import OPEN_WOUND
from turnkeeper_rules.games.d20.options import ANYWAY
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused

from . import checks, economy, health

FIRST_AID = "First aid"

_FIRST_AID = Check(ability="medicine", difficulty=10)
_STANCHING = Check(ability="medicine", difficulty=12)
_NAMES_OF_FIRST_AID = ("first aid", "medicine", "stabilize", "stabilise")


def means(creature: D20Creature) -> list[str]:
    return [
        *(
            name
            for name, each in library.actions(creature).items()
            if each.heals and each.is_chosen
        ),
        FIRST_AID,
    ]


def reach(healer: D20Creature, means: str) -> int | None:
    chosen = _action(healer, means)
    return chosen.action.farthest if chosen else SQUARE_FEET


def in_need(table: D20Table, healer: D20Creature, means: str) -> list[D20Creature]:
    """List the allies in the fight whom a means of healing would help, the dying first."""
    chosen = _action(healer, means)

    def needs_it(ally: D20Creature) -> bool:
        return _gains(ally, chosen) if chosen else _needs_first_aid(ally)

    allies = (each for each in table.fighters if each.side == healer.side and not each.hidden)
    needy = [each for each in allies if not each.has(conditions.DEAD) and needs_it(each)]
    return sorted(needy, key=lambda each: not health.is_dying(each))


def heal(table: D20Table, healer: D20Creature | None, target: D20Creature, heal: Heal) -> None:
    if heal.condition is not None:
        _cure(table, target, heal)
    elif heal.amount is not None:
        _give(table, target, heal.amount, heal.means and clean(heal.means, "means"))
    elif healer is None:
        raise Refused("Give an “amount”, such as 2d4+2 or 5 temp, or name the healer in “as”.")
    elif chosen := _action(healer, heal.means):
        positions.require_within(table, healer, target, chosen.action.farthest)
        using.perform(table, healer, chosen, [target], Attack(extras=heal.extras))
    elif heal.means is None and not _needs_first_aid(target):
        raise Refused(f"{healer.name} has no healing. Add some with /action save: heals 2d4+2.")
    else:
        _first_aid(table, healer, target, anyway=bool(ANYWAY.read(heal.extras)))


def as_area(healer: D20Creature, heal: Heal) -> Attack | None:
    """Return a healing action of which one use serves for all its targets."""
    if heal.amount is not None or heal.condition is not None:
        return None
    chosen = _action(healer, heal.means)
    return (
        Attack(weapon=chosen.name, extras=heal.extras)
        if chosen and (chosen.action.area or chosen.action.most_targets)
        else None
    )


def _gains(target: D20Creature, chosen: Named) -> bool:
    healing = chosen.action.heals
    return healing is not None and health.can_gain(target, temporary=healing.temporary)


def _action(healer: D20Creature, typed: str | None) -> Named | None:
    """Return the action that is meant, or None for first aid."""
    own = means(healer)[:-1]
    if typed is None and len(own) > 1:
        raise Refused(f"Name one in “with”: {', '.join(own)}.")
    if (typed is None and not own) or (
        typed not in own and fold(typed or "") in _NAMES_OF_FIRST_AID
    ):
        return None
    chosen = library.find(healer, typed or own[0])
    if chosen.action.heals is None:
        raise Refused(f"{chosen.name} does not heal. Send it with /use.")
    return chosen


def _needs_first_aid(target: D20Creature) -> bool:
    return health.is_dying(target) or is_flagged(target, OPEN_WOUND)


def _first_aid(table: D20Table, healer: D20Creature, target: D20Creature, *, anyway: bool) -> None:
    if not _needs_first_aid(target):
        raise Refused(f"First aid makes the dying stable, and {target.name} is not dying.")
    positions.require_next_to(table, healer, target)
    economy.pay(table, healer, ACTION, anyway=anyway)
    if is_flagged(target, OPEN_WOUND):
        if checks.check(table, healer, _STANCHING).passed:
            lasting.end_flagged(table, target, OPEN_WOUND)
    elif checks.check(table, healer, _FIRST_AID).passed:
        health.stabilize(table, target)


def _give(table: D20Table, target: D20Creature, amount: str, means: str | None) -> None:
    for dice, unit in amounts.split(amount):
        if unit not in ("", amounts.TEMPORARY):
            raise Refused("Healing has no type. Give dice or a number, or 5 temp for temporary HP.")
        health.restore(table, target, roll_amount(table.dice, dice), means, temporary=bool(unit))


def _cure(table: D20Table, target: D20Creature, heal: Heal) -> None:
    if table.controller is not Controller.GM:
        raise Refused("Only the GM can cure a condition. Say what you do with /act.")
    name = conditions.find(target, heal.condition or "")
    if heal.amount is not None or (name == conditions.UNCONSCIOUS and not target.sheet.hp):
        raise Refused("Give either an “amount” or a “condition”. At 0 HP, only an amount wakes.")
    conditions.lift(table, target, name)
