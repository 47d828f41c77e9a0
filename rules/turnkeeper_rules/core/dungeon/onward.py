"""Going on into the unknown. The way is chosen by what the party knows, and nothing else."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.map import doors, fog, movement, paths, steps
from turnkeeper_rules.core.map.doors import Door
from turnkeeper_rules.core.map.events import Walked
from turnkeeper_rules.core.map.squares import filled_with
from turnkeeper_rules.core.map.survey import Survey
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.maps import Ground, Square
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.stock import Used
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from . import lookout, marching, residents

_MOST_LEGS = 4
"""A leg may only look around a corner, so one command walks several."""


def go_on(table: AnyTable, group: Sequence[AnyCreature]) -> None:
    """Head for the nearest unseen place, until something happens or a door has been tried."""
    reached: list[tuple[AnyCreature, Door]] = []

    def lead(leader: AnyCreature) -> None:
        turns.spend_on_map(table, leader, 0, "move")
        way = _way_on(table, leader)
        if way is None:
            raise _nowhere(table)
        for _ in range(_MOST_LEGS):
            end, door = way
            if not _walks_quietly(table, leader, end):
                return
            if door:
                reached.append((leader, door))
            if door or (way := _way_on(table, leader)) is None:
                return

    marching.follow(table, group, lead)
    for leader, door in reached:
        able = (c for c in (leader, *group) if not turns.is_out(table, table.current(c)))
        if opener := next((c for c in able if door in doors.beside(table, PLAYERS, c)), None):
            doors.use(table, table.current(opener), door)


def _walks_quietly(table: AnyTable, leader: AnyCreature, end: Square) -> bool:
    """Walk to a square. Return whether the leader got there, and nothing else happened."""
    told, sights = len(table.events), _sights(table)
    if not steps.is_at(table, leader, end):
        movement.walk(Survey(table, leader), end)
        fog.update(table)
    shown = filter(PLAYERS.sees, table.events[told:])
    is_quiet = all(isinstance(event, Walked) for event in shown) and _sights(table) <= sights
    return is_quiet and steps.is_at(table, leader, end)


def _sights(table: AnyTable) -> set[object]:
    """Return the stock in view that the party will be told of when the step is over."""
    seen = fog.in_view(table)
    texts = (stock for stock in lookout.touching(table, seen, Used.TEXT) if stock.text)
    monsters = (monster.id for monster in residents.in_view(table))
    return {*texts, *lookout.lairs_among(table, seen), *monsters}


def _way_on(table: AnyTable, leader: AnyCreature) -> tuple[Square, Door | None] | None:
    """Return the last known square on the way to the nearest unseen one, and any door there."""
    survey, known = Survey(table, leader), fog.known(table, PLAYERS)
    rows = tuple(row.replace(Ground.UNSEEN, Ground.FLOOR) for row in known.rows)
    hoped = doors.open_but(replace(known, rows=rows), doors.known_locks(table))
    routes = paths.routes(hoped, 1, survey.token.at, marching.found_traps(table))
    if (goal := routes.nearest(filled_with(known, Ground.UNSEEN))) is None:
        return None
    way = pairwise(routes.path_to(goal))
    edge, beyond = next(step for step in way if not paths.can_step(known, 1, *step))
    end, door = survey.nearest_to(edge), doors.crossed(known, edge, beyond)
    if end and end != survey.token.at and (safe := marching.short_of_traps(survey, end)) != end:
        end, door = safe, None
    return (end, door) if end and (door or end != survey.token.at) else None


def _nowhere(table: AnyTable) -> Refused:
    locked = sorted(doors.known_locks(table))
    return Refused(
        "The party sees no way on. It may need a light, a trap disarmed, or a /search."
        + (f" Still locked: {listing(locked, most=10)}." if locked else "")
    )
