"""Moving on the map.

A move is planned on what the mover knows, and then walked on the true map. So no refusal and no
path depends on a secret, and a mover learns of one only by being stopped.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from math import ceil, inf

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.core.model.maps import SOLID, SQUARE_FEET, Ground, Square
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.refusal import Refused

from . import doors, fog, paths, positions, sight
from .events import Seen, Walked
from .paths import Path, Routes
from .squares import Block, Mask, mask_of


class Survey:
    """Where one creature could go, as far as it knows."""

    def __init__(self, table: AnyTable, creature: AnyCreature, *, may_dash: bool = True) -> None:
        self.table, self.creature = table, table.current(creature)
        self._may_dash = may_dash and table.rules.allows_dash
        self.token = positions.require_token(table, creature)
        is_gms = self.creature.is_monster or self.creature.hidden
        # The GM may lead the party into the unknown, but not around a hidden monster.
        self.viewer = GM if is_gms or table.controller is Controller.GM else PLAYERS
        self.terrain = fog.known(table, self.viewer)
        self.others = {
            each.id: (each, block)
            for each, block in fog.located(table, GM if is_gms else PLAYERS)
            if each.id != creature.id
        }
        self._standing = [each for each in self.others.values() if not table.rules.is_down(each[0])]

    @cached_property
    def routes(self) -> Routes:
        foes = tuple(block for each, block in self._standing if each.side != self.creature.side)
        return paths.routes(self.terrain, self.token.size, self.token.at, foes)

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
        speeds = 2 if self._may_dash else self.actions
        return self._feet_left(speeds)

    @property
    def easy_feet(self) -> int:
        """How far it can move with one action, or without a dash."""
        return self._feet_left(1)

    def _feet_left(self, speeds: int) -> int:
        rules, creature = self.table.rules, self.creature
        spent = turns.feet_moved(self.table, creature) + rules.feet_to_rise(creature)
        return max(0, speeds * rules.speed(creature) - spent)

    @cached_property
    def in_reach(self) -> Mask:
        """The other positions to which it can move now."""
        return self.routes.within(self.feet) & self.free & (self.routes.costs > 0)

    def is_dash(self, feet: int) -> bool:
        return self.actions is not None and self.table.rules.allows_dash and feet > self.easy_feet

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

    def within(self, other: AnyCreature, reach: int | None) -> Square | None:
        """Return the nearest position that has another in sight and within reach, if any."""
        block = self.block_of(other)
        near = sight.seen_from(self.terrain, block.squares)
        if reach is not None:
            near &= mask_of(self.terrain, [block.grown(reach // SQUARE_FEET)])
        return self.routes.nearest(paths.covering(self.terrain, self.token.size, near) & self.free)

    def nearest_to(self, square: Square) -> Square | None:
        """Return the free position that has the shortest way left to a square, if any has one."""
        possible = self.routes.within(inf) & self.free
        return paths.routes(self.terrain, 1, square).nearest(possible)


def move_to(table: AnyTable, creature: AnyCreature, to: Square, *, or_near: bool = False) -> None:
    """Move to a square or, for one of a group, to the free square that is nearest to it."""
    survey = _begin(table, creature)
    fog.require_known(table, survey.viewer, to)
    _require_room(survey, to)
    end = survey.nearest_to(to) if or_near else to
    if end is None:
        raise _no_way(survey, str(to), [to])
    if end == survey.token.at:
        raise Refused(f"{creature.name} is already at {end}.")
    if occupant := survey.occupant(end):
        raise Refused(
            f"{occupant.name} is at {end}. Name a free square, or a creature to go up to."
        )
    if not survey.routes.reaches(end):
        raise _no_way(survey, str(end), [end])
    walk(survey, end)


def move_up_to(table: AnyTable, creature: AnyCreature, other: AnyCreature) -> None:
    survey = _begin(table, creature)
    end = position_for(survey, other, SQUARE_FEET)
    if end == survey.token.at:
        raise Refused(f"{creature.name} is already next to {other.name}.")
    walk(survey, end)


def position_for(survey: Survey, other: AnyCreature, reach: int | None) -> Square:
    """Return the nearest position that has another within reach, or refuse."""
    if (end := survey.within(other, reach)) is None:
        raise _no_way(survey, f"a free square by {other.name}", survey.block_of(other).squares)
    return end


def head_for(survey: Survey, end: Square) -> None:
    """Go as far along the way to a position as this turn allows."""
    stops = [each for each in survey.routes.path_to(end) if survey.in_reach[each.y, each.x]]
    if not stops:
        turns.require_speed(survey.table, survey.creature)
        raise Refused(f"{survey.creature.name} can get no nearer to a foe.")
    walk(survey, stops[-1])


def require_in_reach(survey: Survey, end: Square) -> None:
    if (feet := survey.routes.feet_to(end)) > survey.feet:
        name, table = survey.creature.name, survey.table
        turns.require_speed(table, survey.creature)
        counts = turns.counts_actions(table, survey.creature)
        left = f" with {counted(survey.actions or 0, 'action')}" if counts else ""
        left += " more" if turns.feet_moved(table, survey.creature) else ""
        raise Refused(
            f"The way to {end} is {feet:,} ft, and {name} can move {survey.feet:,.0f} ft{left}. "
            "Go part of the way, with /move to a nearer square."
        )


def walk(survey: Survey, end: Square) -> bool:
    """Pay for a planned move and make it. Return False if something stopped it short."""
    require_in_reach(survey, end)
    table, creature = survey.table, survey.creature
    path, met = _as_far_as_it_goes(survey, survey.routes.path_to(end))
    feet = survey.routes.feet_to(path[-1])
    actions = survey.actions_for(feet)
    dashes = survey.is_dash(feet)
    turns.spend_on_map(table, creature, actions, "move")
    turns.spend_feet(table, creature, feet)
    trail = _seen_of(survey, path)
    if trail and survey.token.unseen:
        fog.reveal(table, [creature])
    positions.put(table, creature, replace(table.board.tokens[creature.id], at=path[-1]))
    if trail and not table.current(creature).hidden:
        table.board = replace(table.board, mover=creature.id, trail=trail)
    counted_actions = actions if actions and turns.counts_actions(table, creature) else None
    seen = _how_much(path, trail)
    stopped = path[-1] != end
    table.record(Walked(table.ref(creature), path, feet, counted_actions, seen, stopped, dashes))
    fog.reveal(table, met)
    table.rules.after_move(table, table.current(creature))
    return path[-1] == end


def _begin(table: AnyTable, creature: AnyCreature) -> Survey:
    """Refuse one who may not act at all, before finding fault with where it is going."""
    positions.require_token(table, creature)
    turns.spend_on_map(table, creature, 0, "move")
    return Survey(table, creature)


def _require_room(survey: Survey, at: Square) -> None:
    ground = survey.terrain.at(at)
    if ground in (Ground.DOOR, Ground.BARS):
        raise Refused(f"The door at {at} is closed. Go next to it, and use /map door.")
    if ground in SOLID:
        raise Refused(f"There is a {ground.name.lower().replace('_', ' ')} at {at}.")
    if not paths.has_room(survey.terrain, survey.token.size)[at.y, at.x]:
        raise Refused(f"{survey.creature.name} does not fit with its top left square at {at}.")


def _no_way(survey: Survey, where: str, ends: Iterable[Square]) -> Refused:
    """Say that there is no way, and name the door if one is to blame."""
    terrain, token, why = survey.terrain, survey.token, "Walls or creatures are in the way."
    with_doors_open = paths.routes(doors.all_open(terrain), token.size, token.at)
    goal = mask_of(terrain, map(Block.at, ends))
    if paths.routes(terrain, token.size, token.at).nearest(goal) is None:
        end = with_doors_open.nearest(goal)
        closed = [door for door in doors.listed(terrain) if not door.is_open]
        crossed = (
            door
            for step in pairwise(with_doors_open.path_to(end) if end else ())
            if not paths.can_step(terrain, token.size, *step)
            for door in closed
            if door.squares & set(step)
        )
        if door := next(crossed, None):
            why = f"The door at {door} is closed. Go next to it, and use /map door."
    return Refused(f"{survey.creature.name} has no way to {where}. {why}")


def _as_far_as_it_goes(survey: Survey, planned: Path) -> tuple[Path, list[AnyCreature]]:
    """Cut a path at the first thing that is truly in the way. Return also whom it ran into."""
    table, mover, size = survey.table, survey.creature, survey.token.size
    terrain = positions.require_map(table).terrain
    standing = positions.standing(table, apart_from={mover.id})
    unknown = [each for each in standing if each[0].id not in survey.others]

    def those_at(at: Square, among: list[tuple[AnyCreature, Block]]) -> list[AnyCreature]:
        block = paths.filled(terrain, size, at)
        return [each for each, there in among if there.overlaps(block)]

    for index, (start, end) in enumerate(pairwise(planned), 1):
        is_open = paths.can_step(terrain, size, start, end)
        met = those_at(end, unknown) if is_open else []
        if met or not is_open:
            path = planned[:index]
            while len(path) > 1 and those_at(path[-1], standing):
                path = path[:-1]
            return path, met
    return planned, []


def _seen_of(survey: Survey, path: Path) -> Path:
    """Return the positions along a path at which the party has the mover in sight."""
    table = survey.table
    if not fog.is_on(table) or not survey.creature.is_monster:
        return path
    seen, size = fog.in_sight(table), survey.token.size
    return tuple(at for at in path if seen[paths.filled(survey.terrain, size, at).slices].any())


def _how_much(path: Path, trail: Path) -> Seen:
    if len(trail) == len(path):
        return "all"
    if not trail:
        return "none"
    return "end" if trail[-1] == path[-1] else "part"
