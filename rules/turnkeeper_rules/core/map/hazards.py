"""What a move can meet on its way: the reach of foes who may react, and zones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

from propcache.api import cached_property

from turnkeeper_rules.core.interface.values import Placed
from turnkeeper_rules.core.model.maps import SQUARE_FEET, Terrain
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable

from . import paths, positions, sight, zones
from .paths import Path
from .squares import Block, Mask, mask_of


class Meeting(NamedTuple):
    """What one step meets: the foes whose reach it leaves, and the zones that it enters."""

    start: int
    """The index in the path of the position that the step leaves."""
    foe_ids: Sequence[str]
    zones: Sequence[Placed]


@dataclass(frozen=True)
class Hazards:
    """The hazards for one mover: all of them, or those that it knows."""

    terrain: Terrain
    size: int
    threats: Mapping[str, tuple[Block, int]]
    """Each foe's squares and feet of reach, by id."""
    zones: Sequence[tuple[Placed, Mask]]
    is_sure_footed: bool = False

    @classmethod
    def actual(cls, table: AnyTable, mover: AnyCreature, *, provokes: bool = True) -> Self:
        reaches = table.rules.threats(table, mover) if provokes else {}
        threats = {
            id: (block, feet)
            for id, feet in reaches.items()
            if (block := positions.block_of(table, table.creatures[id]))
        }
        terrain, size = positions.require_map(table).terrain, table.board.tokens[mover.id].size
        lying = [(area, mask) for area, mask in zones.on_map(table) if not is_aura_of(area, mover)]
        return cls(terrain, size, threats, lying, table.rules.is_sure_footed(mover))

    @cached_property
    def ground(self) -> Terrain:
        """The terrain, with rough ground wherever a zone is rough, and walls for solid ones."""
        rough = [mask for area, mask in self.zones if area.zone.rough]
        ground = paths.smoothed(self.terrain) if self.is_sure_footed else self.terrain
        ground = paths.roughened(ground, rough) if rough else ground
        return zones.walled(ground, self.zones)

    def along(self, path: Path) -> Iterator[Meeting]:
        """Yield, in order, the steps of a path that meet something."""
        if not (self.threats or self.zones):
            return
        blocks = [paths.filled(self.terrain, self.size, at) for at in path]
        span = Block.around(path).grown(self.size - 1)
        near = [id for id, (foe, feet) in self.threats.items() if foe.feet_to(span) <= feet]
        for index, (here, there) in enumerate(pairwise(blocks)):
            left = [id for id in near if self._reaches(id, here) and not self._reaches(id, there)]
            entered = [
                area
                for area, mask in self.zones
                if mask[there.slices].any() and (area.zone.each_step or not mask[here.slices].any())
            ]
            if left or entered:
                yield Meeting(index, left, entered)

    def tolls(self) -> paths.Tolls:
        """Return what steers a path clear of these."""
        terrain, size = self.terrain, self.size
        reaches = [
            paths.covering(terrain, size, mask_of(terrain, [foe.grown(feet // SQUARE_FEET)]))
            & paths.covering(terrain, size, sight.seen_from(terrain, foe.squares))
            for foe, feet in self.threats.values()
        ]
        return paths.Tolls(reaches, [paths.covering(terrain, size, mask) for _, mask in self.zones])

    def _reaches(self, foe_id: str, block: Block) -> bool:
        foe, feet = self.threats[foe_id]
        return foe.feet_to(block) <= feet and sight.sees(self.terrain, foe, block)


def is_aura_of(area: Placed, creature: AnyCreature) -> bool:
    return area.owner == creature.id and area.zone.aura is not None
