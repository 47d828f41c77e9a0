"""Placing an area on the map, and finding whom it catches.

It is placed on what its user knows, and then catches whoever is truly there. So no refusal and no
choice of a point depends on a secret.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import atan2, floor, tau

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.events import GM, PLAYERS, CreatureRef, Viewer, event
from turnkeeper_rules.core.model.maps import OPAQUE, Ground, Square
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from . import fog, positions, shapes, sight
from .events import MapEvent
from .positions import OutOfReach
from .shapes import Area
from .squares import Block, Mask

_COMPASS = {
    "east": (1, 0),
    "south-east": (1, 1),
    "south": (0, 1),
    "south-west": (-1, 1),
    "west": (-1, 0),
    "north-west": (-1, -1),
    "north": (0, -1),
    "north-east": (1, -1),
}


@event("area_placed")
class AreaPlaced(MapEvent):
    who: CreatureRef
    area: str
    where: str
    where_hidden: bool
    """The party does not know that square."""
    seems_empty: bool
    """It caught nobody whom players know of."""

    def describe(self, viewer: Viewer) -> Markup:
        where = "lands out of sight" if self.where_hidden and not viewer.gm else self.where
        empty = " It seems to catch nobody." if self.seems_empty else ""
        return md("-# The {} {}.{}", self.area, where, empty)


class Aiming:
    """The ways in which one creature could place an area, as far as it knows."""

    def __init__(self, table: AnyTable, user: AnyCreature, area: Area) -> None:
        self.table, self.user, self.area = table, user, area
        positions.require_token(table, user)
        is_gms = user.is_monster or user.hidden or table.controller is Controller.GM
        self.viewer = GM if is_gms else PLAYERS
        self.terrain = fog.known(table, self.viewer)
        self._known = {each[0].id: each for each in fog.located(table, self.viewer)}
        self.here = self._known[user.id][1]
        self._holds: dict[str, Mask] = {}

    @cached_property
    def aims(self) -> shapes.Squares:
        return shapes.aims(self.terrain, self.area, self.here)

    @cached_property
    def within_reach(self) -> list[AnyCreature]:
        """Those whom it could catch, the nearest first."""
        known = sorted(self._known.values(), key=lambda each: self.here.feet_to(each[1]))
        return [each for each, _ in known if not each.has(DEAD) and self._holding(each).any()]

    def require(self, aim: Square) -> None:
        """Refuse a square at which the area cannot be aimed. Only a point needs range and sight."""
        name, there, reach = self.user.name, Block.at(aim), self.area.range
        if self.area.has_direction and self.here.overlaps(there):
            raise Refused(f"{name} is at {aim}. Name a square to point the {self.area.shape} at.")
        if not self.area.has_point:
            return
        fog.require_known(self.table, self.viewer, aim)
        if self.terrain.at(aim) in OPAQUE:
            raise Refused(f"There is a wall or a closed door at {aim}. Name a square beside it.")
        if not sight.sees(self.terrain, self.here, there):
            raise OutOfReach(f"{name} cannot see {aim}.", reach)
        if reach is not None and (feet := self.here.feet_to(there)) > reach:
            raise OutOfReach(f"{aim} is {feet:,} ft from {name}, and that reaches {reach:,} ft.")

    def over(self, targets: Sequence[AnyCreature], *, sparing: bool = False) -> Square:
        """Return an aim that catches all the targets and the fewest other allies, or refuse.

        It is straight at a lone target if it can be, unless sparing allies is to come first.
        """
        if targets == [self.user] and not self.area.has_direction:
            return self.here.corners[0]
        targets = [each for each in targets if self._is_aimed_at(each)]
        holds = np.logical_and.reduce([self._require_reach(each) for each in targets])
        if not targets or not holds.any():
            raise self._no_placement(targets)
        around = Block.around(at for each in targets for at in self._known[each.id][1].corners)
        keys: list[NDArray[np.generic]] = [self._count(allies=True, apart_from=targets)]
        keys.append(self._offsets(around))
        if sparing:
            keys.insert(1, -self._count(allies=False))
        elif len(targets) == 1:
            keys.insert(0, shapes.steps_from(around, self.aims) > 0)
        return self._first(holds, keys)

    def best(self) -> Square | None:
        """Return the aim that catches the most foes and no ally, if any catches one."""
        foes = self._count(allies=False)
        fit = (foes > 0) & (self._count(allies=True) == 0)
        if not fit.any():
            return None
        found = self._first(fit, [-foes, self._offsets(self.here)])
        return self.over(self.foreseen(found), sparing=True)

    def best_by(self, worths: Mapping[str, float], spared: Iterable[str]) -> Square | None:
        """Return the aim that catches the most worth and none of the spared, by their ids."""
        holds = {id: self._holding(self._known[id][0]) for id in worths if id in self._known}
        scores = sum((worths[id] * held for id, held in holds.items()), np.zeros(len(self.aims)))
        fit = scores > 0
        for id in spared:
            if id in self._known and fit.any():
                fit &= ~self._holding(self._known[id][0])
        if not fit.any():
            return None
        best = np.where(fit, scores, 0).argmax()
        caught = (self._known[id][1] for id, held in holds.items() if held[best])
        around = Block.around(corner for block in caught for corner in block.corners)
        return self._first(fit, [-scores, self._offsets(around)])

    def footprint(self, aim: Square) -> Mask:
        return shapes.footprint(self.terrain, self.area, self.here, aim)

    def foreseen(self, aim: Square) -> list[AnyCreature]:
        """List those who are known to be where the area would fall."""
        return _living_in(self.footprint(aim), list(self._known.values()))

    def allies_in(self, aim: Square) -> list[AnyCreature]:
        return [each for each in self.foreseen(aim) if each.side == self.user.side]

    def land(self, aim: Square) -> list[AnyCreature]:
        """Record where the area falls, and list everyone who is truly there."""
        table = self.table
        covered = shapes.footprint(fog.known(table, GM), self.area, self.here, aim)
        caught = _living_in(covered, positions.everyone(table))
        is_unseen = self.area.has_point and fog.known(table, PLAYERS).at(aim) is Ground.UNSEEN
        seems_empty = not any(map(PLAYERS.sees, caught))
        who, where = table.ref(self.user), self.where(aim)
        table.record(AreaPlaced(who, self.area.in_words, where, is_unseen, seems_empty))
        return caught

    def where(self, aim: Square) -> str:
        """Finish the sentence “The cone …”."""
        if self.area.has_point:
            return f"is centred on {aim}"
        if not self.area.has_direction:
            return "spreads all around"
        x, y = aim - shapes.middle(self.here)
        return f"points {[*_COMPASS][round(atan2(y, x) / tau * len(_COMPASS))]}"

    def directions(self) -> dict[str, Square]:
        """Return an aim for each point of the compass."""
        (x, y), far = shapes.middle(self.here), self.here.width
        return {
            name: Square(floor(x + east * far), floor(y + south * far))
            for name, (east, south) in _COMPASS.items()
        }

    def _holding(self, creature: AnyCreature) -> Mask:
        """Check which of the aims would catch a creature."""
        if (holds := self._holds.get(creature.id)) is None:
            block = self._known[creature.id][1]
            holds = shapes.holding(self.terrain, self.area, self.here, self.aims, block)
        return self._holds.setdefault(creature.id, holds)

    def _is_aimed_at(self, target: AnyCreature) -> bool:
        """A group or an area that was named may hold the user, who is rarely meant."""
        return target.id != self.user.id or (self.area.has_point and self.area.range is not None)

    def _require_reach(self, target: AnyCreature) -> Mask:
        name, area = self.user.name, self.area
        if target.id not in self._known:
            raise OutOfReach(f"{name} cannot see {target.name}.")
        if not (holds := self._holding(target)).any():
            reach = area.range if area.has_point else area.feet
            positions.require_within(self.table, self.user, target, reach)
        return holds

    def _no_placement(self, targets: Sequence[AnyCreature]) -> Refused:
        names = listing([each.name for each in targets]) or self.user.name
        return Refused(
            f"No {self.area.in_words} of {self.user.name}'s can hold {names}. "
            "Name fewer, or a square to aim at."
        )

    def _count(self, *, allies: bool, apart_from: Sequence[AnyCreature] = ()) -> NDArray[np.int_]:
        """Count, for each aim, the living allies that it catches, or the foes who are standing."""
        counts = np.zeros(len(self.aims), int)
        for creature, _ in self._known.values():
            is_ally = creature.side == self.user.side
            is_out = creature.has(DEAD) if is_ally else self.table.rules.is_down(creature)
            if is_ally == allies and not is_out and creature not in apart_from:
                counts += self._holding(creature)
        return counts

    def _offsets(self, block: Block) -> NDArray[np.float64]:
        offsets: NDArray[np.float64] = np.hypot(*(self.aims - shapes.middle(block)).T)
        return offsets

    def _first(self, fit: Mask, keys: Sequence[NDArray[np.generic]]) -> Square:
        """Return the fit aim with the lowest keys, of which the first counts most."""
        return Square(*self.aims[np.lexsort((*reversed(keys), ~fit))[0]].tolist())


def _living_in(covered: Mask, placed: list[tuple[AnyCreature, Block]]) -> list[AnyCreature]:
    return [each for each, block in placed if not each.has(DEAD) and covered[block.slices].any()]
