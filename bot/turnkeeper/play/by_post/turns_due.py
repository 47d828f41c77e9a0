"""Use case: `/turns`, which finds the fights and asks that wait on someone in any campaign."""

from dataclasses import replace
from typing import NamedTuple

from turnkeeper.play.asks import pending
from turnkeeper.play.engine import sight
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.pipeline import NoCampaign, Pipeline
from turnkeeper.play.proposals import pending as proposals
from turnkeeper.store.queries import campaigns
from turnkeeper.store.records import Ask, Proposal

from . import waiting


class Due(NamedTuple):
    """An ask, a proposal or, with neither, the fight in the context's channel."""

    context: PlayContext
    ask: Ask | None = None
    proposal: Proposal | None = None


async def waiting_on(pipeline: Pipeline, caller: Caller) -> list[Due]:
    """List all that waits on the caller, soonest deadline first."""
    due = []
    async with pipeline.database.reading() as connection:
        for campaign_id, channel_id in await campaigns.in_play(connection, caller.user_id or 0):
            there = replace(caller, campaign_id=campaign_id, channel_id=channel_id)
            try:
                context = await pipeline.open(connection, there)
            except NoCampaign:
                continue  # It was deleted a moment ago.
            if _fight_waits_on_caller(context):
                due.append(Due(context))
            for ask in pending.here(context).values():
                if caller.user_id in pending.users(context, ask):
                    due.append(Due(context, ask))
            proposal = proposals.here(context)
            if proposal and caller.user_id in proposals.awaited(context, proposal):
                due.append(Due(context, proposal=proposal))
    # A GM may know of all of a campaign. The others are asked about together, to run only twice.
    as_player = {each.context.caller.channel_id for each in due if not each.context.is_gm}
    unseen = as_player - sight.seen_by_all(caller.audiences, as_player, [caller.user_id or 0])
    seen = (each for each in due if each.context.caller.channel_id not in unseen)
    return sorted(seen, key=_deadline)


def _deadline(due: Due) -> float:
    context, ask, proposal = due
    if proposal:
        return proposal.deadline_at
    timer = context.records.timers.get(ask.id) if ask else context.timer
    return (timer and timer.deadline_at) or float("inf")


def _fight_waits_on_caller(context: PlayContext) -> bool:
    encounter = context.encounter
    if encounter is None or encounter.paused == "gm":
        return False
    if context.is_gm and (encounter.paused or (context.timer and context.timer.overdue)):
        return True
    if waiting.is_over(context):
        return context.is_gm
    invited = waiting.invited_users(context)
    return context.caller.user_id in (*waiting.awaited_users(context), *invited)
