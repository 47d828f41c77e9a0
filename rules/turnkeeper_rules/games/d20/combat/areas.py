"""Whom an action without an attack roll catches."""

from collections.abc import Sequence

import numpy as np

from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import fog, positions, shapes
from turnkeeper_rules.core.map.aiming import Aiming
from turnkeeper_rules.core.model.events import GM
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Zone
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import Action, LayZone
from turnkeeper_rules.games.d20.events import Remark, Used
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.refusal import Refused


def announce(
    table: D20Table,
    user: D20Creature,
    targets: Sequence[D20Creature],
    chosen: Named,
    attack: Attack,
) -> tuple[list[D20Creature], Zone]:
    """Record that an area is used. Return whom it affects, and where it would stay.

    On a map its shape decides, for those who are on it. Otherwise it affects its targets.
    """
    name, action = chosen
    area, is_zone = action.placed_area, action.has(LayZone)
    assert area is not None
    table.record(Used(table.ref(user), name))
    placed = [target for target in targets if positions.are_on_map(table, user, target)]
    zone = Zone(aura=area.feet if area.shape == "emanation" else None)
    if zone.aura is not None and not targets and positions.is_on_map(table, user):
        placed = [user]
    if not (placed or attack.aim):
        targets = without_user(table, user, targets, action)
        if not targets and not is_zone:
            raise Refused(f"{name} needs a target.")
        return list(targets), replace(zone, members=tuple(target.id for target in targets))
    aiming = Aiming(table, user, area)
    # Nobody said to hurt an ally if nobody chose the action, or the moment.
    is_unasked = attack.weapon is None or table.controller is Controller.ORDERS
    is_unasked = is_unasked and action.harms and action.side is None
    is_unasked = is_unasked and action.trigger != "it dies"
    aim = attack.aim or aiming.over(placed, sparing=is_unasked)
    aiming.require(aim)
    allies = [ally.name for ally in aiming.allies_in(aim) if ally not in targets]
    if is_unasked and allies:
        raise Refused(f"{user.name}'s {name} would catch {listing(allies)}.")
    caught = {creature.id: creature for creature in aiming.land(aim)}
    named = [target for target in targets if target.id in caught or target not in placed]
    if is_zone:
        covered = shapes.footprint(fog.known(table, GM), area, aiming.here, aim)
        squares = () if zone.aura else tuple((int(x), int(y)) for y, x in np.argwhere(covered))
        zone = replace(zone, squares=squares, members=tuple(t.id for t in named if t not in placed))
    if not action.harms and action.side != "foes":
        return named or [c for c in caught.values() if c.side == user.side], zone
    return [*({target.id: target for target in named} | caught).values()], zone


def without_user(
    table: D20Table, user: D20Creature, targets: Sequence[D20Creature], action: Action
) -> Sequence[D20Creature]:
    """Harm spares its user, unless it has a range or was aimed at nobody else."""
    others = [target for target in targets if target.id != user.id]
    if action.range or not action.harms or not others:
        return targets
    if len(others) < len(targets):
        table.record(Remark(table.ref(user), "is not caught in it."))
    return others


def spares_allies(table: D20Table, user: D20Creature, foe: D20Creature, action: Action) -> bool:
    """Check that an action can be used on a foe in its reach without catching an ally."""
    if action.side or not ((area := action.placed_area) and positions.are_on_map(table, user, foe)):
        return True
    aiming = Aiming(table, user, area)
    return not aiming.allies_in(aiming.over([foe], sparing=True))
