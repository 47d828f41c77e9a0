"""A `Scene`: what one viewer may know of the map. A picture is drawn from nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from turnkeeper.ui import bars
from turnkeeper.ui.reply import MapView
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.dungeon import stocked
from turnkeeper_rules.core.map import fog, positions, zones
from turnkeeper_rules.core.map.squares import Block, Mask, filled_with, mask_of
from turnkeeper_rules.core.map.survey import Survey
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.maps import Ground, Square, Terrain
from turnkeeper_rules.core.model.state import FOES, PARTY
from turnkeeper_rules.core.model.stock import Used
from turnkeeper_rules.core.model.table import AnyTable

from . import marks

_LEAST, _MOST = (14, 10), (22, 22)
"""Squares across and down. With more than the most, marks are too small to read on a phone."""
_MARGIN = 2


@dataclass(frozen=True)
class Figure:
    """A creature, as it is drawn."""

    mark: str
    block: Block
    side: int
    """0 for the party, 1 for foes, and higher for other sides."""
    health: int
    is_up: bool
    is_down: bool
    is_hidden: bool


@dataclass(frozen=True)
class Patch:
    """A zone or an aura, as it is drawn."""

    name: str
    squares: Mask


@dataclass(frozen=True)
class Scene:
    terrain: Terrain
    window: Block
    """The part that is shown."""
    dim: Mask
    """The squares that the party does not see now."""
    figures: Sequence[Figure]
    trail: Sequence[Block]
    trail_side: int
    moves: Sequence[Mask]
    """Where a creature can move with one action, and then where with more."""
    notes: Sequence[Square]
    for_gm: bool
    area: Mask | None
    """The squares of an area that is being aimed."""
    zones: Sequence[Patch]
    faint: Mask
    """The squares that the party sees by dim light or darkvision."""


def of(view: MapView) -> Scene:
    table, viewer = view.table, view.viewer
    terrain, figures = fog.known(table, viewer), _figures(table, viewer)
    board, trail, side = table.board, [], 0
    if (mover := table.creatures.get(board.mover or "")) and mover.id in board.tokens:
        size, side = board.tokens[mover.id].size, _side(table, mover.side)
        trail = [Block.at(each, size) for each in board.trail]
    focus = [each.block for each in figures.values() if each.is_up] or trail[-1:]
    moves: list[Mask] = []
    if view.mover:
        survey, focus = Survey(table, table.creatures[view.mover]), [figures[view.mover].block]
        if survey.actions is not None:
            moves = [survey.in_reach & survey.routes.within(survey.easy_feet), survey.in_reach]
    if view.area is not None and view.area.any():
        focus.append(Block.around(Square(x, y) for y, x in np.argwhere(view.area).tolist()))
    window = bounds = _bounds(terrain)
    if not view.whole:
        standing = sorted(figures.values(), key=lambda each: (each.is_down, each.side))
        window = _window(bounds, [*focus, *(each.block for each in standing)], trail[:1])
    notes = [each.at for each in positions.require_map(table).notes] if viewer.gm else []
    shown = [*figures.values()]
    dim = ~fog.in_sight(table)
    patches = [Patch(area.condition.name, mask) for area, mask in zones.known(table, viewer)]
    patches += _stock(table, viewer, terrain)
    return Scene(
        terrain,
        window,
        dim,
        shown,
        trail,
        side,
        moves,
        notes,
        viewer.gm,
        view.area,
        patches,
        fog.in_dim_light(table),
    )


def is_cropped(view: MapView) -> bool:
    return _is_large(_bounds(fog.known(view.table, view.viewer)))


def _stock(table: AnyTable, viewer: Viewer, terrain: Terrain) -> list[Patch]:
    """Mark for the GM all that is yet to be met, and for players the traps that they have found."""
    kinds = {"trap": stocked.live_traps(table) if viewer.gm else stocked.found_traps(table)}
    for part in (Used.MONSTERS, Used.LOOT, Used.TEXT) if viewer.gm else ():
        name = str(part.name).lower()
        having = (stock for stock in stocked.every(table) if getattr(stock, name))
        kinds[name] = [stock for stock in having if part not in stocked.used(table, stock)]
    known = ~filled_with(terrain, Ground.UNSEEN)
    blocks = {name: map(stocked.block_of, places) for name, places in kinds.items() if places}
    return [Patch(name, mask_of(terrain, among) & known) for name, among in blocks.items()]


def _is_large(bounds: Block) -> bool:
    return bounds.width > _MOST[0] or bounds.height > _MOST[1]


def _figures(table: AnyTable, viewer: Viewer) -> dict[str, Figure]:
    return {
        id: Figure(
            spot.mark,
            spot.at,
            _side(table, creature.side),
            bars.health(table, creature, viewer)[0],
            turns.is_up(table, creature),
            table.rules.is_down(creature),
            creature.hidden,
        )
        for id, spot in marks.spots(table, viewer).items()
        if spot.at and (creature := table.creatures[id])
    }


def _side(table: AnyTable, side: str) -> int:
    seen = (each.side for each in table.creatures.values() if not each.hidden)
    return [*dict.fromkeys((PARTY, FOES, *sorted(seen), side))].index(side)


def _bounds(terrain: Terrain) -> Block:
    """Return the block around all that is known, so that fog does not give the map's size away."""
    ys, xs = np.nonzero(~filled_with(terrain, Ground.UNSEEN))
    if not len(xs):
        return Block(0, 0, 0, 0)
    return Block(int(xs.min()), int(ys.min()), int(xs.max()), int(ys.max()))


def _window(bounds: Block, wanted: Sequence[Block], also: Sequence[Block]) -> Block:
    """Return all of a small map. Of a large one, take in what fits, from the first `wanted` out."""
    if not wanted or not _is_large(bounds):
        return bounds
    action = wanted[0]
    for block in sorted((*wanted, *also), key=wanted[0].feet_to):
        both = Block.around((*action.corners, *block.corners))
        if both.width <= _MOST[0] - _MARGIN and both.height <= _MOST[1] - _MARGIN:
            action = both
    left, right = _span(action.left, action.right, bounds.left, bounds.right, _LEAST[0], _MOST[0])
    top, bottom = _span(action.top, action.bottom, bounds.top, bounds.bottom, _LEAST[1], _MOST[1])
    return Block(left, top, right, bottom)


def _span(low: int, high: int, first: int, last: int, least: int, most: int) -> tuple[int, int]:
    """Widen a range by the margin, and keep it between `first` and `last`."""
    length = min(max(high - low + 1 + 2 * _MARGIN, least), most, last - first + 1)
    start = min(max(first, (low + high + 1 - length) // 2), last + 1 - length)
    return start, start + length - 1
