"""Whom an action without an attack roll catches."""

from collections.abc import Sequence

from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.map.aiming import Aiming
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import Action
from turnkeeper_rules.games.d20.events import Remark, Used
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused


def announce(
    table: D20Table,
    user: D20Creature,
    targets: Sequence[D20Creature],
    chosen: Named,
    attack: Attack,
) -> list[D20Creature]:
    """Record that an action is used, and return whom it affects.

    On a map its area decides, for those who are on it. Otherwise it affects its targets, and spares
    its user unless it has a range or was aimed at nobody else.
    """
    (name, action), who = chosen, table.ref(user)
    table.record(Used(who, name))
    placed = [each for each in targets if positions.are_on_map(table, user, each)]
    if (area := action.placed_area) and (placed or attack.aim):
        aiming = Aiming(table, user, area)
        # Nobody said to hurt an ally if nobody chose the action, or the moment.
        is_unasked = attack.weapon is None or table.controller is Controller.ORDERS
        aim = attack.aim or aiming.over(placed, sparing=is_unasked)
        aiming.require(aim)
        allies = [each.name for each in aiming.allies_in(aim) if each not in targets]
        if is_unasked and allies:
            raise Refused(f"{user.name}'s {name} would catch {listing(allies)}.")
        caught = {each.id: each for each in aiming.land(aim)}
        named = [each for each in targets if each.id in caught or each not in placed]
        if action.heals:
            return named or [each for each in caught.values() if each.side == user.side]
        return [*({each.id: each for each in named} | caught).values()]
    others = [each for each in targets if each.id != user.id]
    if action.range or action.heals or not others:
        return list(targets)
    if len(others) < len(targets):
        table.record(Remark(who, "is not caught in it."))
    return others


def as_part(
    table: D20Table, user: D20Creature, target: D20Creature, part: Named
) -> list[D20Creature]:
    """As `announce`, for a part of a multiattack. One that would catch an ally is left out."""
    if not spares_allies(table, user, target, part.action):
        table.record(Remark(table.ref(user), f"holds back {part.name}, to spare an ally."))
        return []
    return announce(table, user, [target], part, Attack())


def spares_allies(table: D20Table, user: D20Creature, foe: D20Creature, action: Action) -> bool:
    """Check that an action can be used on a foe in its reach without catching an ally."""
    if not ((area := action.placed_area) and positions.are_on_map(table, user, foe)):
        return True
    aiming = Aiming(table, user, area)
    return not aiming.allies_in(aiming.over([foe], sparing=True))
