"""Moving on the map.

A move is planned on what the mover knows, and then walked on the true map. So no refusal and no
path depends on a secret, and a mover learns of one only by being stopped.
"""

from collections.abc import Iterable
from typing import Literal

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.dungeon import traps
from turnkeeper_rules.core.model.maps import SOLID, SQUARE_FEET, Ground, Square
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.refusal import Refused

from . import doors, fog, paths, positions, shapes, steps
from .events import Walked
from .hazards import Hazards
from .paths import Path
from .survey import Survey
from .walking import Walk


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


def head_for(survey: Survey, end: Square) -> bool:
    """Go as far along the way to a position as this turn allows. Return False if that is none."""
    stops = [step for step in survey.path_to(end) if survey.in_reach[step.y, step.x]]
    if stops:
        walk(survey, stops[-1])
    elif end != survey.token.at:
        turns.require_speed(survey.table, survey.creature)
    return bool(stops)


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
    """Make a planned move, and pay for as much as is walked. Return False if it stopped short."""
    require_in_reach(survey, end)
    table, mover = survey.table, survey.creature
    Walk(survey, end).go()
    if mover.id in table.creatures:
        table.rules.after_move(table, table.current(mover))
    return steps.is_at(table, mover, end)


def push(
    table: AnyTable, pusher: AnyCreature, target: AnyCreature, feet: int, *, pulls: bool = False
) -> None:
    """Force a creature straight from or to another, until a wall or a creature is in the way."""
    here, there = positions.block_of(table, pusher), positions.block_of(table, target)
    if here is None or there is None or feet < SQUARE_FEET:
        return
    squares = min(feet // SQUARE_FEET, limits.MAP_SIDE)
    line = shapes.line_away(here, there, squares)
    if pulls:
        x, y = line[0]
        line = tuple(Square(2 * x - at.x, 2 * y - at.y) for at in line)
        line = line[: max(1, here.feet_to(there) // SQUARE_FEET)]
    _slide(table, target, line, "pulled" if pulls else "pushed")


def move_freely(table: AnyTable, creature: AnyCreature, to: Square, feet: int) -> None:
    """Make a move that an action gives, which takes no speed and provokes nothing."""
    survey = Survey(table, creature)
    fog.require_known(table, survey.viewer, to)
    _require_room(survey, to)
    if not (survey.routes.reaches(to) and survey.free[to.y, to.x]):
        raise _no_way(survey, str(to), [to])
    if (far := survey.routes.feet_to(to)) > feet:
        raise Refused(f"The way to {to} is {far:,} ft, and that moves {feet:,} ft.")
    _slide(table, creature, survey.path_to(to), None)


def _slide(
    table: AnyTable, target: AnyCreature, line: Path, verb: Literal["pushed", "pulled"] | None
) -> None:
    trail: Path = ()
    squares = len(line) - 1
    while len(line) > 1 and steps.is_at(table, target, line[0]):
        path, met = steps.clear_part(table, target, line)
        if stepped := traps.first_along(table, target, path):
            path, met = path[: stepped[0] + 1], []
        meeting = next(Hazards.actual(table, target, provokes=False).along(path), None)
        path = path[: meeting.start + 2] if meeting else path
        if len(path) > 1 or len(line) > squares:
            trail, seen = steps.take(table, target, path, trail)
            moved = SQUARE_FEET * (len(path) - 1)
            table.record(
                Walked(
                    table.ref(target),
                    path,
                    moved,
                    None,
                    seen,
                    pushed=bool(verb),
                    verb=verb or "pushed",
                )
            )
        if stepped and len(path) > stepped[0]:
            line = path
            traps.spring_under(table, target)
        if meeting is None:
            steps.run_into(table, met)
            return
        fog.update(table)
        table.rules.enter_zones(table, table.current(target), meeting.zones)
        line = line[len(path) - 1 :]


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
    why = "Walls or creatures are in the way."
    if found := doors.in_the_way(survey.terrain, survey.token, ends):
        why = f"The door at {found[0]} is closed. Go next to it, and use /map door."
    return Refused(f"{survey.creature.name} has no way to {where}. {why}")
