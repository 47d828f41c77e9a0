"""Use cases: forgetting a person or a server, without holding up anyone else's game."""

from collections.abc import Collection
from contextlib import suppress

from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.play.asks import rolling
from turnkeeper.play.by_post import waiting
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outcome import AUTOMATIC, Outcome
from turnkeeper.play.engine.pipeline import NoCampaign, Pipeline
from turnkeeper.store.queries import campaigns, holdings, macros, people
from turnkeeper.store.queries.schedule import ChannelRef
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.wording import listing

from . import erasing


async def forget(pipeline: Pipeline, user_id: int, now: int) -> None:
    async def work(connection: AsyncConnection) -> None:
        channels = await campaigns.in_play(connection, user_id)
        members = await people.forget(connection, user_id)
        await macros.forget(connection, user_id)
        for campaign_id, channel_id in channels:
            caller = Caller.bot(ChannelRef(campaign_id, channel_id), now)
            with suppress(NoCampaign):
                context = await pipeline.open(connection, caller, lock=True)
                await pipeline.apply(context, _carry_on_without, members)

    await pipeline.writer.write(work)


async def forget_server(pipeline: Pipeline, guild_id: int) -> None:
    """Delete every campaign of a server. The caller has checked who is asking."""
    async with pipeline.database.reading() as connection:
        ids = await holdings.campaign_ids(connection, guild_id)
    for campaign_id in ids:
        await erasing.erase(pipeline, campaign_id)


def _carry_on_without(context: PlayContext, members: Collection[str]) -> Outcome:
    """Roll the forgotten person's checks, and ping the GM if the fight was waiting for them."""
    rolling.roll_for_departed(context)
    left = [c.name for c in waiting.awaited(context) if c.player in members and PLAYERS.sees(c)]
    if not left or not context.encounter or context.encounter.paused == "unreachable":
        return AUTOMATIC
    context.announce(f"The GM runs {listing(left)} from now on.")
    return Outcome(kind="automatic", restarts_wait=True)
