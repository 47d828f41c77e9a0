"""Pausing a fight that is going nowhere, and carrying on with it."""

from turnkeeper.events.campaign import Stalled
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outcome import Outcome
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.refusal import Refused

from . import deadlines

MOST_ROUNDS_ALONE = 20
"""The bot plays no more rounds than this without a step of someone's."""


def has_run_too_long(context: PlayContext) -> bool:
    since = context.timer and context.timer.alone_since
    return bool(since and turns.begun_fight(context.table).round >= since + MOST_ROUNDS_ALONE)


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
