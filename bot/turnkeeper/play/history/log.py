"""Reading the log."""

from collections.abc import AsyncIterator, Sequence
from contextlib import nullcontext

from turnkeeper.events.asks import Asked, AskEnded, AskRolled
from turnkeeper.events.campaign import PlayedFor
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outcome import TABLE_TALK
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.store.queries import steps
from turnkeeper.store.queries.steps import Step, StoredStep
from turnkeeper_rules.core.combat.turns import TurnEnded

RECAP_STEPS = 200
DIGEST_STEPS = 2000


async def walk(
    context: PlayContext,
    *,
    everywhere: bool = False,
    backwards: bool = False,
    beyond: int | None = None,
) -> AsyncIterator[Step]:
    """Yield this channel's steps, or those of every channel."""
    held = nullcontext(context.records.connection)
    where = context.campaign.id, _channel(context, everywhere)
    async for batch in steps.batches(lambda: held, *where, backwards=backwards, beyond=beyond):
        for row in batch:
            yield await steps.with_targets(context.records.connection, steps.decode(row))


def in_batches(
    pipeline: Pipeline,
    context: PlayContext,
    *,
    everywhere: bool,
    backwards: bool = False,
    beyond: int | None = None,
) -> AsyncIterator[Sequence[StoredStep]]:
    """As `walk`, for a whole log: it decodes nothing, and holds no connection between batches."""
    where = context.campaign.id, _channel(context, everywhere)
    return steps.batches(pipeline.database.reading, *where, backwards=backwards, beyond=beyond)


async def since_my_turn(context: PlayContext) -> list[Step]:
    """Return the steps since the caller last finished a turn in person, oldest first."""
    found: list[Step] = []
    async for step in walk(context, backwards=True):
        if len(found) == RECAP_STEPS or _ends_my_turn(context, step):
            break
        found.append(step)
    return found[::-1]


async def since_i_acted(context: PlayContext) -> list[Step]:
    """Return the steps that stand since the caller last did more than talk, oldest first."""
    found: list[Step] = []
    async for step in walk(context, backwards=True):
        is_mine = context.me is not None and step.member_id == context.me.id
        has_acted = is_mine and not all(isinstance(event, TABLE_TALK) for event in step.events)
        if step.undone:
            continue
        if not has_acted or any(isinstance(event, PlayedFor) for event in step.events):
            found.append(step)
        if has_acted or len(found) == DIGEST_STEPS:
            break
    return found[::-1]


async def of_ask(context: PlayContext, ask_id: str) -> list[Asked | AskRolled | AskEnded]:
    """Return the events of an ask that have not been undone, oldest first."""
    found: list[Asked | AskRolled | AskEnded] = []
    async for step in walk(context, backwards=True):
        events = [
            each
            for each in step.events
            if isinstance(each, Asked | AskRolled | AskEnded) and each.ask == ask_id
        ]
        if not step.undone:
            found[:0] = events
        if any(isinstance(each, Asked) for each in events):
            break
    return found


async def steps_between(context: PlayContext, first: int, last: int) -> list[Step]:
    channel = context.channel
    connection = context.records.connection
    found = await steps.between(connection, channel.campaign_id, channel.channel_id, first, last)
    return [await steps.with_targets(connection, step) for step in found]


async def targets_of(context: PlayContext, step: Step) -> list[Step]:
    """Return the steps that an undo or redo was about, oldest first."""
    return list(step.about or (await steps.with_targets(context.records.connection, step)).about)


def _ends_my_turn(context: PlayContext, step: Step) -> bool:
    """A player's step can also end the turn of another, such as a foe whom a reaction drops."""
    if step.undone or context.me is None or step.member_id != context.me.id:
        return False
    ended = [event.who.id for event in step.events if isinstance(event, TurnEnded)]
    mine = {id for id, each in context.characters.items() if context.owns(each.creature)}
    return bool(ended) if context.is_gm else not mine.isdisjoint(ended)


def _channel(context: PlayContext, everywhere: bool) -> int | None:
    if everywhere:
        context.require_gm("read the log of every channel")  # Some may be private.
    return None if everywhere else context.caller.channel_id
