"""Which asks are open, and whom they wait for. Nothing here changes anything."""

from turnkeeper.play.by_post import waiting
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.records import Ask
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.state import AnyCreature

MOST_IN_A_CHANNEL = 10


def here(context: PlayContext) -> dict[str, Ask]:
    """Return this channel's open asks, by id."""
    asks = context.records.all(Ask).values()
    return {each.id: each for each in asks if each.channel_id == context.caller.channel_id}


def to_roll(context: PlayContext, ask: Ask) -> list[AnyCreature]:
    """List those who have yet to roll, apart from any who have died or left since."""
    found = filter(None, map(context.characters.get, ask.waiting))
    return [each.creature for each in found if not each.retired and not each.creature.has(DEAD)]


def for_caller(context: PlayContext) -> Ask | None:
    """Find an ask in this channel that waits for one of the caller's characters."""
    asks = here(context).values()
    return next((ask for ask in asks if any(map(context.owns, to_roll(context, ask)))), None)


def users(context: PlayContext, ask: Ask) -> list[int]:
    """List the Discord ids of the players who have yet to roll, and are not away."""
    return waiting.present_users(context, to_roll(context, ask))


def deadline_at(context: PlayContext, ask: Ask) -> int | None:
    timer = context.records.timers.get(ask.id)
    return timer.deadline_at if timer else None
