"""Whether a creature has just run at its target."""

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.map import paths, positions
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table

DISTANCES = (10, 15, 20, 25, 30, 40, 50)
MADE = "made "
"""Starts the mark of each attack that has been made as part of the latest action."""


def has_charged(table: D20Table, me: D20Creature, target: D20Creature | None, feet: int) -> bool:
    """Off a map, the sides close in the first round, so its first attack then is a charge."""
    fight, board = table.fight, table.board
    if not (target and fight and turns.is_up(table, me)):
        return False
    here, there = positions.block_of(table, me), positions.block_of(table, target)
    if not (here and there):
        made = sum(mark.startswith(MADE) for mark in fight.used.get(me.id, ()))
        return fight.round == 1 and made <= 1
    if board.mover != me.id or not board.trail or turns.feet_moved(table, me) < feet:
        return False
    terrain, size = positions.require_map(table).terrain, board.tokens[me.id].size
    farthest = max(paths.filled(terrain, size, at).feet_to(there) for at in board.trail)
    return farthest - here.feet_to(there) >= feet
