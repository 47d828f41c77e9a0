"""Planning a move on what the mover knows, so that no path and no refusal depends on a secret."""

from dataclasses import replace
from math import ceil, inf

from propcache.api import cached_property

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.dungeon import stocked
from turnkeeper_rules.core.interface.values import Speeds
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.core.model.maps import SQUARE_FEET, Ground, Square
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.refusal import Refused

from . import darkness, fog, paths, positions, sight, zones
from .hazards import Hazards, is_aura_of
from .paths import Path, Routes
from .squares import Block, Mask, mask_of


class Survey:
    """Where one creature could go, as far as it knows."""

    def __init__(self, table: AnyTable, creature: AnyCreature, *, may_dash: bool = True) -> None:
        self.table, self.creature = table, table.current(creature)
        self._may_dash = may_dash
        self.token = positions.require_token(table, creature)
        is_gms = self.creature.is_monster or self.creature.hidden
        # The GM may lead the party into the unknown, but not around a hidden monster.
        self.viewer = GM if is_gms or table.controller is Controller.GM else PLAYERS
        self.terrain = fog.known(table, self.viewer)
        self._mind = GM if is_gms else PLAYERS
        self.others = {
            each.id: (each, block)
            for each, block in fog.located(table, self._mind)
            if each.id != creature.id
        }
        self._standing = [
            each
            for each in self.others.values()
            if not (table.rules.is_down(each[0]) or table.rules.is_absent(each[0]))
        ]

    @cached_property
    def routes(self) -> Routes:
        """What each position costs. `path_to` has the way there."""
        return paths.routes(self._hazards.ground, self.token.size, self.token.at, self._foes)

    @cached_property
    def _careful_routes(self) -> Routes:
        ground, token = self._hazards.ground, self.token
        leaving, entering = self._hazards.tolls()
        tolls = paths.Tolls(leaving, [*entering, *self._traps])
        return paths.careful_routes(ground, token.size, token.at, self._foes, tolls)

    @cached_property
    def _traps(self) -> list[Mask]:
        """The positions on each trap that the party has found."""
        found = stocked.found_traps(self.table) if self.creature.side == PARTY else ()
        masks = (mask_of(self.terrain, [stocked.block_of(stock)]) for stock in found)
        return [paths.covering(self.terrain, self.token.size, mask) for mask in masks]

    @property
    def _foes(self) -> tuple[Block, ...]:
        return tuple(block for other, block in self._standing if other.side != self.creature.side)

    @cached_property
    def _hazards(self) -> Hazards:
        table, mover = self.table, self.creature

        def is_hidden_foe(id: str) -> bool:
            return table.creatures[id].hidden and table.creatures[id].side != mover.side

        threats = {
            id: (self.others[id][1], feet)
            for id, feet in table.rules.threats(table, mover).items()
            if id in self.others and not is_hidden_foe(id)
        }
        known = [
            (area, mask)
            for area, mask in zones.known(table, self._mind)
            if not (is_hidden_foe(area.owner) or is_aura_of(area, mover))
        ]
        is_sure_footed = table.rules.is_sure_footed(mover)
        return Hazards(self.terrain, self.token.size, threats, known, is_sure_footed)

    def path_to(self, end: Square) -> Path:
        """Return a cheapest path: one that provokes least, and then enters the fewest zones."""
        path = self.routes.path_to(end)
        return path if self.is_safe(path) else self._careful_routes.path_to(end)

    def is_safe(self, path: Path) -> bool:
        is_trapped = any(mask[y, x] for mask in self._traps for x, y in path)
        return not (is_trapped or any(self._hazards.along(path)))

    def provokes(self, end: Square) -> bool:
        return any(meeting.foe_ids for meeting in self._hazards.along(self.path_to(end)))

    @cached_property
    def free(self) -> Mask:
        """The positions at which a move may end."""
        taken = mask_of(self.terrain, (block for _, block in self._standing))
        return ~paths.covering(self.terrain, self.token.size, taken)

    @cached_property
    def actions(self) -> int | None:
        """The actions that it has to move with, or None if a move costs it none."""
        table, creature = self.table, self.creature
        if turns.is_up(table, creature):
            return turns.actions_left(table, creature)
        readied = turns.readied(table, creature)
        return readied.actions if readied else None

    @property
    def feet(self) -> float:
        """How far it can move now."""
        if self.actions is None:
            return inf
        if turns.counts_actions(self.table, self.creature):
            return self.feet_left(self.actions)
        return self.feet_left(self._speeds.most if self._may_dash else self._speeds.free)

    @property
    def easy_feet(self) -> int:
        """How far it can move with one action, or without a dash."""
        return self.feet_left(self._speeds.free)

    @cached_property
    def _speeds(self) -> Speeds:
        return self.table.rules.speeds(self.table, self.creature)

    def feet_left(self, speeds: int) -> int:
        rules, creature = self.table.rules, self.creature
        spent = turns.feet_moved(self.table, creature) + rules.feet_to_rise(creature)
        return max(0, speeds * rules.speed(creature) - spent)

    @cached_property
    def in_reach(self) -> Mask:
        """The other positions to which it can move now."""
        return self.routes.within(self.feet) & self.free & (self.routes.costs > 0)

    def is_dash(self, feet: int) -> bool:
        can_dash = self.actions is not None and self._speeds.most > self._speeds.free
        return can_dash and feet > self.easy_feet

    def actions_for(self, feet: int) -> int:
        """A move costs one action for each speed's worth begun."""
        if self.actions is None:
            return 0
        return max(1, ceil(feet / max(1, self.table.rules.speed(self.creature))))

    def occupant(self, at: Square) -> AnyCreature | None:
        block = paths.filled(self.terrain, self.token.size, at)
        return next((each for each, there in self._standing if there.overlaps(block)), None)

    def block_of(self, other: AnyCreature) -> Block:
        positions.require_token(self.table, other)
        if other.id == self.creature.id:
            raise Refused(f"{other.name} is the one who moves. Name a square, or someone else.")
        if other.id not in self.others:
            raise Refused(f"{other.name} is out of sight. /move to a square, and look.")
        return self.others[other.id][1]

    def facing(self, other: AnyCreature, reach: int | None) -> Mask:
        """Return the free positions that have another in sight and within reach."""
        block = self.block_of(other)
        near = sight.seen_from(self.terrain, block.squares)
        if reach is not None:
            near &= mask_of(self.terrain, [block.grown(reach // SQUARE_FEET)])
        return paths.covering(self.terrain, self.token.size, near) & self.free

    def within(
        self, other: AnyCreature, reach: int | None, among: Mask | None = None
    ) -> Square | None:
        """Return the nearest position that is `facing` another, if any."""
        ends = self.facing(other, reach) if among is None else self.facing(other, reach) & among
        end = self.routes.nearest(ends)
        if end is None or self.is_safe(self.routes.path_to(end)):
            return end
        return self._careful_routes.nearest(ends)

    def nearest_to(self, square: Square) -> Square | None:
        """Return the free position that has the shortest way left to a square, if any has one."""
        possible = self.routes.within(inf) & self.free
        terrain = self.terrain
        if darkness.falls(self.table):  # A foe can be heard across ground that nobody has seen.
            rows = tuple(row.replace(Ground.UNSEEN, Ground.FLOOR) for row in terrain.rows)
            terrain = replace(terrain, rows=rows)
        return paths.routes(terrain, 1, square).nearest(possible)
