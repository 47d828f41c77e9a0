"""Where a creature goes on the map: to use a ploy, to close in, to keep its distance or to run."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.interface.tactics import SHOT_FEET, Ploy
from turnkeeper_rules.core.map import doors, movement, paths, positions, shapes, sight
from turnkeeper_rules.core.map.squares import Block, Mask, mask_of
from turnkeeper_rules.core.map.survey import Survey
from turnkeeper_rules.core.model.maps import SQUARE_FEET, Square

from .view import Known, View

GUARDS_WITHIN = 10
_SQUARE_WALKED = 0.98
"""Each square on the way takes this much off a ploy's worth, so that the nearest foe is liked."""
_HAZARD = 0.25
"""And this much, if the way provokes an attack or enters a zone."""
_SHOTS_COMPARED = 4


class Spot(NamedTuple):
    """A place from which to use a ploy in this turn."""

    to: Square | None = None
    """None to stay put."""
    block: Block | None = None
    actions: int = 0
    appeal: float = 1
    is_safe: bool = True


class Footwork:
    def __init__(self, view: View) -> None:
        self.view, self.table, self.creature = view, view.table, view.creature
        self.here = Spot(block=view.me.block)
        self._spots: dict[tuple[str, int | None], Spot | None] = {}

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.table, self.creature, may_dash=False)

    @cached_property
    def may_move(self) -> bool:
        view = self.view
        if not view.me.block or view.orders.style == "hold":
            return False
        return turns.is_up(self.table, self.creature) and self.survey.feet >= SQUARE_FEET

    @cached_property
    def ward(self) -> Known | None:
        orders = self.view.orders
        allies = self.view.allies if orders.style == "guard" else ()
        return next((ally for ally in allies if ally.creature.id == orders.ward), None)

    def spots(self, ploy: Ploy, target: Known) -> Iterator[Spot]:
        """Yield where it stands, if that will do, and where it could go to do better."""
        feet = self.view.feet_to(target)
        if feet is None or self.reaches(self.here, target, ploy.reach):
            yield self.here
            if feet is None or feet <= (ploy.best_within or feet):
                return
            yield from filter(None, [self.spot_within(target, ploy.best_within)])
        else:
            nearer = dict.fromkeys((ploy.best_within, ploy.reach))
            yield from filter(None, (self.spot_within(target, within) for within in nearer))

    def spot_within(self, target: Known, feet: int | None) -> Spot | None:
        key = target.creature.id, feet
        if key not in self._spots:
            self._spots[key] = self._find_spot(target, feet)
        return self._spots[key]

    def reaches(self, spot: Spot, target: Known, feet: int | None) -> bool:
        here, there = spot.block, target.block
        if not (here and there):
            return True
        is_near = feet is None or here.feet_to(there) <= feet
        # Sight works both ways, and a target that has not moved has looked around already.
        return is_near and sight.sees(positions.require_map(self.table).terrain, there, here)

    def next_to(self, spot: Spot) -> list[Known]:
        """List the foes who could strike at once at someone in this spot."""
        foes = self.view.foes if spot.block else ()
        near = (foe for foe in foes if foe.block and self.reaches(spot, foe, SQUARE_FEET))
        return [foe for foe in near if not turns.is_out(self.table, foe.creature)]

    def close_in(self, others: Sequence[Known], feet: int | None, *, may_dash: bool) -> bool:
        """Head for the first of these to which there is a way, or open a door that is in it.

        One who shoots goes only as far as the first shot at any of them.
        """
        placed = [other for other in others if other.block]
        if not (placed and self.view.me.block) or self.view.orders.style == "hold":
            return False
        survey = Survey(self.table, self.creature) if may_dash else self.survey
        squares = (self._square_within(survey, other, feet) for other in placed)
        ends: Iterator[Square] = filter(None, squares)
        if _is_a_shot(feet) and placed[0].creature.id != self.view.orders.target:
            ends = iter(sorted(islice(ends, _SHOTS_COMPARED), key=survey.routes.feet_to))
        if end := next(ends, None):
            return movement.head_for(survey, end)
        goal = placed[0].block.corners[0] if placed[0].block else survey.token.at
        found = doors.in_the_way(survey.terrain, survey.token, [goal])
        if found is None:
            return movement.head_for(survey, survey.nearest_to(goal) or survey.token.at)
        door, before = found
        is_locked = doors.is_known_to_stop(self.table, self.creature, door)
        if is_locked or not self.view.tactics.opens_doors(self.creature):
            return False
        if door in doors.beside(self.table, survey.viewer, self.creature):
            doors.use(self.table, self.creature, door)
            return True
        return movement.head_for(survey, survey.nearest_to(before) or survey.token.at)

    def back_off(self, ploy: Ploy, *, at_any_cost: bool) -> bool:
        """Step out of the foes' way, to where it can still shoot. Return whether it moved."""
        foes = [foe for foe in self.view.foes if foe.block]
        enough = max((self.table.rules.speed(foe.creature) for foe in foes), default=0)
        enough = enough // SQUARE_FEET + 2
        nearest = min((self.view.feet_to(foe) or 0 for foe in foes), default=0)
        if not foes or nearest >= enough * SQUARE_FEET or not self.may_move:
            return False
        survey = self.survey
        shots = np.logical_or.reduce([survey.facing(f.creature, ploy.best_within) for f in foes])
        ends = shots & survey.in_reach & survey.routes.within(survey.easy_feet)
        end = self._farthest(survey, ends, foes, enough)
        if end is None or not (at_any_cost or survey.is_safe(survey.path_to(end))):
            return False
        movement.walk(survey, end)
        return True

    def run(self) -> bool:
        """Get as far from the foes as the turn allows. Return False if it is cornered."""
        foes = [foe for foe in self.view.foes if foe.block]
        may_dash = self.view.tactics.can_dash(self.table, self.creature)
        survey = Survey(self.table, self.creature, may_dash=may_dash)
        if end := self.way_out(survey, foes):
            movement.walk(survey, end)
        return end is not None

    def way_out(self, survey: Survey, foes: Sequence[Known]) -> Square | None:
        terrain = survey.terrain
        return self._farthest(survey, survey.in_reach, foes, terrain.width + terrain.height)

    def _farthest(
        self, survey: Survey, ends: Mask, foes: Sequence[Known], enough: int
    ) -> Square | None:
        """Return the end that is farthest from every foe, if it is better than staying."""
        squares = np.array([survey.token.at, *np.argwhere(ends)[:, ::-1]])
        size = survey.token.size - 1

        def steps(block: Block) -> NDArray[np.int_]:
            return shapes.steps_from(
                block._replace(left=block.left - size, top=block.top - size), squares
            )

        room = np.min([steps(foe.block) for foe in foes if foe.block], axis=0).clip(max=enough)
        walked = survey.routes.costs[squares[:, 1], squares[:, 0]]
        best = int(np.lexsort((walked, -room))[0])
        return Square(*squares[best].tolist()) if room[best] > room[0] else None

    def _square_within(
        self, survey: Survey, target: Known, feet: int | None, among: Mask | None = None
    ) -> Square | None:
        """Return the nearest square in range. For a shot, one next to no foe, if that is safe."""
        end = survey.within(target.creature, feet, among)
        if end is None or not _is_a_shot(feet):
            return end
        blocks = (foe.block.grown(1) for foe in self.view.foes if foe.block)
        clear = ~mask_of(survey.terrain, blocks)
        if clear[end.y, end.x]:
            return end
        clear &= survey.in_reach if among is None else survey.in_reach & among
        better = survey.within(target.creature, feet, clear)
        return better if better and survey.is_safe(survey.path_to(better)) else end

    def _find_spot(self, target: Known, feet: int | None) -> Spot | None:
        if not self.may_move:
            return None
        survey = self.survey
        if (self.view.feet_to(target) or 0) - (feet or 0) > survey.feet and feet:
            return None
        ward, among = self.ward and self.ward.block, None
        if ward:
            among = mask_of(survey.terrain, [ward.grown(GUARDS_WITHIN // SQUARE_FEET)])
        end = self._square_within(survey, target, feet, among)
        if end is None or not survey.in_reach[end.y, end.x]:
            return None
        walked = survey.routes.feet_to(end)
        is_safe = survey.is_safe(survey.path_to(end))
        appeal = _SQUARE_WALKED ** (walked / SQUARE_FEET) * (1 if is_safe else _HAZARD)
        counts = turns.counts_actions(self.table, self.creature)
        block = paths.filled(survey.terrain, survey.token.size, end)
        return Spot(end, block, survey.actions_for(walked) if counts else 0, appeal, is_safe)


def _is_a_shot(feet: int | None) -> bool:
    return feet is None or feet >= SHOT_FEET
