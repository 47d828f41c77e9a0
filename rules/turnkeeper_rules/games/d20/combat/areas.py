"""Whom an action without an attack roll catches."""

from collections.abc import Sequence
from math import hypot

from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.map.squares import Block
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import Area
from turnkeeper_rules.games.d20.events import Remark, Used
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

_Point = tuple[float, float]


def announce(
    table: D20Table, user: D20Creature, targets: Sequence[D20Creature], chosen: Named
) -> list[D20Creature]:
    """Record that an action is used, and return whom it affects.

    On a map, an area with one target is aimed at it. Otherwise the user is spared, unless the
    action has a range or was aimed at nobody else.
    """
    (name, action), who = chosen, table.ref(user)
    others = [each for each in targets if each.id != user.id]
    if (
        action.area
        and len(targets) == len(others) == 1
        and positions.are_on_map(table, user, others[0])
    ):
        table.record(Used(who, name, action.area.shape, table.ref(others[0])))
        return caught(table, user, others[0], action.area)
    table.record(Used(who, name))
    if action.range or not others:
        return list(targets)
    if len(others) < len(targets):
        table.record(Remark(who, "is not caught in it."))
    return others


def caught(
    table: D20Table, user: D20Creature, target: D20Creature, area: Area
) -> list[D20Creature]:
    """List a target, and then the others who have the middle of a square in an area aimed at it."""
    if area.shape == "radius":
        near = (each for each, _ in positions.everyone(table) if each.id != target.id)
        near = (each for each in near if positions.is_within(table, target, each, area.feet))
        return [target, *(each for each in near if _can_be_caught(table, user, each))]
    blocks = {each.id: block for each, block in positions.everyone(table)}
    here, aim = blocks[user.id], _middle(blocks[target.id])
    # It starts in the middle of the user's square that is nearest to the target.
    start = min(max(aim[0], here.left), here.right), min(max(aim[1], here.top), here.bottom)
    others = (table.creatures[id] for id in blocks if id not in (user.id, target.id))
    return [target] + [
        each
        for each in others
        if _can_be_caught(table, user, each)
        if any(_covers(area, start, aim, (at.x, at.y)) for at in blocks[each.id].squares)
        if positions.is_within(table, user, each, area.feet)
    ]


def _can_be_caught(table: D20Table, user: D20Creature, other: D20Creature) -> bool:
    return not other.has(DEAD) and table.has_joined(other) == table.has_joined(user)


def _middle(block: Block) -> _Point:
    return (block.left + block.right) / 2, (block.top + block.bottom) / 2


def _covers(area: Area, start: _Point, aim: _Point, point: _Point) -> bool:
    """Check a point's direction. A cone is as wide at each point as that is far from its start."""
    (x, y), (px, py) = ((each[0] - start[0], each[1] - start[1]) for each in (aim, point))
    along, aside = px * x + py * y, abs(px * y - py * x)  # Both are `hypot(x, y)` times too large.
    widest = along if area.shape == "cone" else area.width / SQUARE_FEET * hypot(x, y)
    return along > 0 and 2 * aside <= widest
