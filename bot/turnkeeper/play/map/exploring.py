"""Use cases: going on into a dungeon, searching it, and working on its locks and traps."""

from collections.abc import Callable

from turnkeeper.play.combat import buttons
from turnkeeper.play.combat.acting import begin_action
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.dungeon import locks, marching, onward, pacing, searching
from turnkeeper_rules.core.map import doors, positions
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.refusal import Refused

from . import moving


def go_on(context: PlayContext, start: str) -> None:
    """Lead the party on, unless its first has left the square `start`."""
    table, party = context.table, marching.party(context.table)
    if (
        not (party and pacing.is_exploring(table))
        or str(table.board.tokens[party[0].id].at) != start
    ):
        raise Refused("That move is over. Use the newest message, or /map show.")
    if not moving.may_lead(context):
        raise Refused("Only someone with a character on this map can move the party.")
    begin_action(context, party, None)
    told = len(table.events)
    onward.go_on(table, party)
    pacing.spend_on_walks(table, table.events[told:])


def search(context: PlayContext, as_: str | None) -> None:
    pacing.require_exploring(context.table, "A search")
    group = moving.movers(context, as_)
    begin_action(context, group, None)
    searching.search(context.table, group)


def work_on_lock(context: PlayContext, name: str, *, picks: bool) -> None:
    table = context.table
    door = doors.find(table, context.viewer, name)
    worker = _worker(context, lambda member: locks.is_near(table, member, door))
    locks.work_on(table, worker, door, "pick" if picks else "force")


def disarm(context: PlayContext, at: str) -> None:
    table, trap = context.table, searching.found_trap(context.table, at)
    searching.disarm(table, _worker(context, lambda c: searching.is_near(table, c, trap)), trap)


def _worker(context: PlayContext, is_near: Callable[[AnyCreature], bool]) -> AnyCreature:
    """Choose the first in the marching order of the caller's own who are near enough."""
    table = context.table
    mine = [member for member in marching.party(table) if context.controls(member)]
    able = [member for member in mine if member in buttons.able(context)] or mine
    worker = next(filter(is_near, able), None) or lookup.actor(context, None)
    positions.require_token(table, worker)
    begin_action(context, [worker], None)
    return worker
