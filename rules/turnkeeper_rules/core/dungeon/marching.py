"""Moving the party as one, in single file."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from turnkeeper_rules.core.combat import actions, turns
from turnkeeper_rules.core.map import fog, movement, paths, positions
from turnkeeper_rules.core.map.squares import Block
from turnkeeper_rules.core.map.survey import Survey
from turnkeeper_rules.core.model.events import CreatureRef, Event, Viewer, event
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.refusal import Refused

from . import pacing, stocked


@event("marching_order")
class OrderSet(Event):
    order: tuple[CreatureRef, ...]

    def describe(self, viewer: Viewer) -> Markup:
        names = listing([who.name for who in self.order])
        return md("👣 The marching order, from the front: {}. Any others follow.", names)


def party(table: AnyTable) -> list[AnyCreature]:
    """List those of the party on the map who can act, from the front."""
    return [member for member in pacing.explorers(table) if not turns.is_out(table, member)]


def set_order(table: AnyTable, order: Sequence[AnyCreature]) -> None:
    if stranger := next((creature for creature in order if creature.side != PARTY), None):
        raise Refused(f"{stranger.name} is not of the party, and has no place in its order.")
    places = {member.id: place for place, member in enumerate(order, 1)}
    for creature in list(table.creatures.values()):
        if creature.file != places.get(creature.id, 0):
            table.put(replace(creature, file=places.get(creature.id, 0)))
    table.record(OrderSet(tuple(map(table.ref, order))))


def march(table: AnyTable, group: Sequence[AnyCreature], to: Square | AnyCreature) -> None:
    """Take the first who can get there to a square or a creature, with the others behind."""

    def lead(leader: AnyCreature) -> None:
        if isinstance(to, Square):
            movement.move_to(table, leader, to, or_near=True)
        else:
            movement.move_up_to(table, leader, to)

    follow(table, group, lead)


def follow(
    table: AnyTable, group: Sequence[AnyCreature], lead: Callable[[AnyCreature], None]
) -> None:
    """Have the first who is able `lead`. The rest close up, wherever that one has stopped."""
    ahead: list[AnyCreature] = []

    def go(member: AnyCreature) -> None:
        if ahead:
            _close_up(table, member, ahead[-1])
        else:
            lead(member)
            fog.update(table)
        ahead.append(member)

    actions.one_by_one(table, group, go)


def _close_up(table: AnyTable, member: AnyCreature, other: AnyCreature) -> None:
    """Walk toward another, as far as the last free square on the way."""
    turns.spend_on_map(table, member, 0, "move")
    survey, there = Survey(table, member), positions.require_token(table, other).at
    if not survey.routes.reaches(there):
        movement.move_to(table, member, there, or_near=True)
    elif end := short_of_traps(survey, there):
        movement.walk(survey, end)


def found_traps(table: AnyTable) -> tuple[Block, ...]:
    return tuple(map(stocked.block_of, stocked.found_traps(table)))


def short_of_traps(survey: Survey, goal: Square) -> Square | None:
    """Return the furthest free square toward a goal to which a move crosses no found trap."""
    traps, token = found_traps(survey.table), survey.token
    around = paths.routes(survey.terrain, token.size, token.at, traps) if traps else None
    way = around.path_to(goal) if around and around.reaches(goal) else survey.path_to(goal)

    def is_clear(end: Square) -> bool:
        blocks = (Block.at(step, token.size) for step in survey.path_to(end)[1:])
        return not any(block.overlaps(trap) for block in blocks for trap in traps)

    ends = (at for at in way[:0:-1] if survey.free[at.y, at.x] and survey.routes.reaches(at))
    return next(filter(is_clear, ends), None)
