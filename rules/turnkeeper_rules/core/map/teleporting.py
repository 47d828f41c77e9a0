"""Putting a creature somewhere without its passing through the squares between."""

from dataclasses import replace

import numpy as np

from turnkeeper_rules.core.dungeon import traps
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from . import fog, paths, positions, sight, steps, zones
from .events import Placed
from .squares import Block, mask_of
from .survey import Survey


def teleport(
    table: AnyTable, user: AnyCreature, moved: AnyCreature, to: Square, feet: int, *, by_sight: bool
) -> None:
    """Refuse on what the user knows. If a secret is on the square, arrive beside it."""
    survey, there = Survey(table, user), Block.at(to)
    here = paths.filled(survey.terrain, survey.token.size, survey.token.at)
    fog.require_known(table, survey.viewer, to)
    if not paths.has_room(survey.terrain, table.board.tokens[moved.id].size)[to.y, to.x]:
        raise Refused(f"There is no room for {moved.name} at {to}.")
    if by_sight and not sight.sees(survey.terrain, here, there):
        raise Refused(f"{user.name} cannot see {to}.")
    if (far := Block.at(survey.token.at).feet_to(there)) > feet:
        raise Refused(f"{to} is {far:,} ft from {user.name}, and that reaches {feet:,} ft.")
    if occupant := survey.occupant(to):
        raise Refused(f"{occupant.name} is at {to}. Name a free square.")
    _arrive(table, moved, _nearest_free(table, moved, to))
    if user.side == PARTY:
        traps.spring_under(table, moved)


def make_room(table: AnyTable, creature: AnyCreature) -> None:
    """Move a creature to the nearest free square, if another or a solid zone is in its own."""
    token = table.board.tokens.get(creature.id)
    if token and (free := _nearest_free(table, creature, token.at)) != token.at:
        _arrive(table, creature, free)


def _nearest_free(table: AnyTable, creature: AnyCreature, at: Square) -> Square:
    terrain, size = positions.require_map(table).terrain, table.board.tokens[creature.id].size
    others = positions.standing(table, apart_from={creature.id})
    taken = paths.covering(terrain, size, mask_of(terrain, (block for _, block in others)))
    free = paths.has_room(zones.walled(terrain, zones.on_map(table)), size) & ~taken
    if free[at.y, at.x]:
        return at
    costs = np.where(free, paths.routes(terrain, 1, at).costs, np.inf)
    y, x = divmod(int(costs.argmin()), terrain.width)
    return Square(x, y) if costs[y, x] < np.inf else table.board.tokens[creature.id].at


def _arrive(table: AnyTable, creature: AnyCreature, at: Square) -> None:
    positions.put(table, creature, replace(table.board.tokens[creature.id], at=at))
    if table.board.mover == creature.id:
        table.board = replace(table.board, trail=())
    fog.update(table)
    is_seen = steps.seen_of(table, creature, (at,))
    table.record(Placed(table.ref(table.current(creature)), at, "all" if is_seen else "part"))
