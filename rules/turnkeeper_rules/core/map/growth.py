"""Keeping a token as big as its creature's sheet says."""

from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from . import editing, paths, positions
from .squares import Block, mask_of


def follow_sheet(table: AnyTable, before: AnyCreature) -> None:
    """Resize the token of a creature whose size has changed, shifting it as little as will do."""
    creature, token = table.current(before), table.board.tokens.get(before.id)
    size = table.rules.squares_across(creature.sheet)
    if token is None or size in (token.size, table.rules.squares_across(before.sheet)):
        return
    terrain = positions.require_map(table).terrain
    taken = mask_of(terrain, (block for _, block in positions.standing(table, {creature.id})))
    free = paths.has_room(terrain, size) & ~paths.covering(terrain, size, taken)
    in_place = paths.covering(terrain, size, mask_of(terrain, [Block.at(token.at)]))
    routes = paths.routes(terrain, 1, token.at)
    choices = free & in_place & paths.fits(terrain, size), free & in_place, free
    if (at := next(filter(None, map(routes.nearest, choices)), None)) is None:
        raise Refused(
            f"There is no room at {token.at} for {creature.name} to be that big. "
            "The GM can move it first, with /map place."
        )
    editing.place(table, [creature], at, size)
