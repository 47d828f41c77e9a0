"""A long walk goes in stages of ten minutes, so that wanderers meet the party on its way."""

from collections.abc import Callable, Sequence
from math import ceil

from turnkeeper_rules.core.map import fog, steps
from turnkeeper_rules.core.map.events import Walked
from turnkeeper_rules.core.map.squares import Block, require_on_map
from turnkeeper_rules.core.map.survey import Survey
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.maps import SQUARE_FEET, TURN_SECONDS, Square
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable

from . import lookout, marching, pacing, residents


def walk(
    table: AnyTable, group: Sequence[AnyCreature], goal: Square, go: Callable[[Square], None]
) -> None:
    """Have a group `go` to a goal, and spend the time. It stops wherever something happens."""
    while True:
        halt, told, met = _halt(table, group, goal), len(table.events), _monsters_seen(table)
        go(halt or goal)
        if halt:
            fog.update(table)
        shown = [event for event in table.events[told:] if PLAYERS.sees(event)]
        pacing.spend_on_walks(table, table.events[told:])
        if not (halt and steps.is_at(table, group[0], halt) and _monsters_seen(table) <= met):
            return
        is_eventful = any(not isinstance(event, Walked) for event in shown)
        if is_eventful or any(event.calls_for for event in table.events[told:]):
            return


def _halt(table: AnyTable, group: Sequence[AnyCreature], goal: Square) -> Square | None:
    """Return the square short of a goal at which the next wandering check falls due."""
    if not (pacing.is_exploring(table) and table.rules.has_wanderers(table)):
        return None
    party = {member.id for member in pacing.explorers(table)}
    if any(member.id not in party for member in group):
        return None
    survey, board = Survey(table, table.current(group[0])), table.board
    require_on_map(survey.terrain, goal)
    if not survey.routes.reaches(goal):
        return None
    seconds = TURN_SECONDS - board.seconds + min(board.tokens[m.id].behind for m in group)
    feet = pacing.pace_of(table, [*map(table.current, group)]) * seconds / TURN_SECONDS
    rest = survey.path_to(goal)[max(1, ceil(feet / SQUARE_FEET)) :]
    # A walk that starts beside a found trap is taken to mean stepping on it.
    traps = [trap.grown(survey.token.size) for trap in marching.found_traps(table)]
    halts = (at for at in rest[:-1] if not any(map(Block.at(at).overlaps, traps)))
    return next((at for at in halts if survey.free[at.y, at.x]), None)


def _monsters_seen(table: AnyTable) -> set[object]:
    if not table.rules.has_wanderers(table):
        return set()
    lairs = lookout.lairs_among(table, fog.in_view(table))
    return {*lairs, *(monster.id for monster in residents.in_view(table))}
