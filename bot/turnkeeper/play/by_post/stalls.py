"""Pausing a fight that is going nowhere, and carrying on with it."""

from dataclasses import replace

from turnkeeper.events.campaign import Stalled
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outcome import Outcome
from turnkeeper_rules.core.combat import deeds, turns
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.tactics import turn
from turnkeeper_rules.refusal import Refused

from . import deadlines, stand_in

MOST_ROUNDS_ALONE = 20
"""The bot plays no more rounds than this without a step of someone's."""

_ROUNDS_OF_GRACE = 5
"""After a pause, those who carry on have this long to find each other."""


def has_run_too_long(context: PlayContext) -> bool:
    since = context.timer and context.timer.alone_since
    return bool(since and turns.begun_fight(context.table).round >= since + MOST_ROUNDS_ALONE)


def is_stuck(context: PlayContext) -> bool:
    """Check, from the second round on, whether nobody whom players know of can reach a foe."""
    encounter, table = context.require_encounter(), context.table
    fight, last = encounter.fight, encounter.stalled_in
    if not (table.map and stand_in.runs_fights(context)) or table.pause or fight.decided:
        return False
    if fight.round < (last + _ROUNDS_OF_GRACE if last else 2) or fight.acted:
        return False
    if not any(map(PLAYERS.sees, turns.up(table))):
        return False
    seen = table.copy(table.dice)
    seen.fight = replace(fight, members=deeds.ids(filter(PLAYERS.sees, table.fighters)))
    return turn.is_stuck(seen)


def pause(context: PlayContext, *, stuck: bool) -> None:
    deadlines.pause_stalled(context)
    context.record(Stalled(None if stuck else MOST_ROUNDS_ALONE))


def carry_on(context: PlayContext) -> Outcome:
    """End such a pause, for a GM or for anyone who has a character in the fight."""
    if not any(map(context.owns, context.table.fighters)):
        context.require_gm("carry on with a fight that they have no character in")
    if context.require_encounter().paused != "stalled":
        raise Refused("The fight is no longer waiting for that. See it with /encounter show.")
    return deadlines.resume(context)
