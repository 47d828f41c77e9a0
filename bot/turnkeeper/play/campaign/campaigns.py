"""Use cases: starting, linking, unlinking and deleting a campaign."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from inspect import isawaitable

from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outcome import Outcome
from turnkeeper.play.engine.pipeline import Pipeline, Report, UseCase
from turnkeeper.play.map import relocating
from turnkeeper.store.connection.database import Unavailable
from turnkeeper.store.queries import campaigns, schedule, unfinished
from turnkeeper.store.queries.schedule import ChannelRef
from turnkeeper.store.records import Ask, Campaign, Encounter, Link, Proposal
from turnkeeper.store.unit_of_work import UnitOfWork
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.parsing.names import clean, pick
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from . import erasing


async def start(
    pipeline: Pipeline, caller: Caller, ruleset: str, name: str | None, edition: str = ""
) -> Report:
    rules = RULESETS[ruleset]
    name = rules.title if name is None else clean(name)
    named = "" if name == rules.title else f", “{name}”,"
    welcome = (
        f"📜 A campaign of {rules.title}{named} begins here. Players make characters with "
        "/character create, and the GM opens a fight with /encounter start."
    )
    options = rules.editions.get(edition, {})
    campaign = Campaign(guild_id=caller.guild_id or 0, ruleset=ruleset, name=name, options=options)

    async def work(connection: AsyncConnection) -> Report:
        records = await campaigns.create(connection, campaign)
        return await found(pipeline, caller, records, lambda context: context.announce(welcome))

    return await pipeline.writer.write(work, lane=caller.channel_id)


async def require_none_here(connection: AsyncConnection, caller: Caller) -> None:
    if await campaigns.is_linked(connection, caller.channel_id, caller.parent_id):
        raise Refused("This channel already has a campaign. See it with /campaign show.")


async def found(
    pipeline: Pipeline, caller: Caller, records: UnitOfWork, populate: UseCase[[]]
) -> Report:
    """Put a new campaign here with the caller as GM, in a first step that cannot be undone."""

    async def first_step(context: PlayContext) -> Outcome:
        if isawaitable(pending := populate(context)):
            await pending
        return Outcome(undoable=False)

    await require_none_here(records.connection, caller)
    context = PlayContext(records, caller, pipeline.die)
    records.update(await context.ensure_member(caller.user_id), gm=True)
    records.add(Link(channel_id=caller.channel_id))
    context.start_step()  # The table is the GM's from here on.
    return await pipeline.apply(context, first_step)


async def linkable(pipeline: Pipeline, caller: Caller) -> list[Campaign]:
    """List the server's campaigns that the caller runs, or may bring back as its manager."""
    async with pipeline.database.reading() as connection:
        ids = await campaigns.joined_by(connection, caller.user_id or 0, caller.guild_id or 0)
        stranded = await _stranded(connection, caller)
        contexts = [
            await pipeline.open(connection, replace(caller, campaign_id=id))
            for id in dict.fromkeys((*ids, *stranded))
        ]
    return [each.campaign for each in contexts if each.is_gm or each.campaign.id in stranded]


async def _stranded(connection: AsyncConnection, caller: Caller) -> list[str]:
    """With no channel and its GM gone, a campaign could otherwise be neither played nor deleted."""
    if not caller.manages_server:
        return []
    return await campaigns.without_channels(connection, caller.guild_id or 0)


def labels(choices: list[Campaign]) -> dict[str, Campaign]:
    """Campaigns by name, with part of the id added where two are called the same."""
    names = [each.name for each in choices]
    return {f"{c.name} ({c.id[:4]})" if names.count(c.name) > 1 else c.name: c for c in choices}


async def link(
    pipeline: Pipeline, caller: Caller, name: str | None, channel_id: int | None
) -> Report:
    """Link another channel to the campaign that is here, or this channel to one of the caller's."""
    if name is not None or channel_id in (None, caller.channel_id):
        caller = replace(caller, campaign_id=_choose(await linkable(pipeline, caller), name).id)
    linked = channel_id or caller.channel_id

    async def add_link(context: PlayContext) -> None:
        if context.campaign.id not in await _stranded(context.records.connection, caller):
            context.require_gm("link a channel")
        parent = caller.parent_id if linked == caller.channel_id else None
        if await campaigns.is_linked(context.records.connection, linked, parent):
            raise Refused("That channel already has a campaign. See it there with /campaign show.")
        context.records.add(Link(channel_id=linked))
        which = "This" if linked == caller.channel_id else "Another"
        context.announce(
            f"🔗 {which} channel is now part of “{context.campaign.name}”, threads and all."
        )

    return await pipeline.run(caller, add_link)


async def unlink(
    context: PlayContext, channel_id: int | None, parents: Mapping[int, int | None]
) -> Outcome:
    """Free a channel: by default this one, or the one that this thread is under.

    Fights there and in its threads wait for another channel, and the rest is called off.
    `parents` has each thread's parent.
    """
    require_gm_or_manager(context, "unlink a channel")
    caller, records = context.caller, context.records
    links = {each.channel_id: each for each in (await records.read(Link)).values()}
    freed = channel_id or (caller.channel_id if caller.channel_id in links else caller.parent_id)
    if freed not in links:
        raise Refused("That channel is not one of this campaign's. See them with /campaign show.")
    records.delete(links.pop(freed))
    here = freed in (caller.channel_id, caller.parent_id)
    context.announce(
        f"🔗 {'This' if here else 'Another'} channel is no longer part of "
        f"“{context.campaign.name}”, nor are its threads."
    )

    def tell(text: str, of_channel: int) -> None:
        is_known = of_channel == caller.channel_id or context.shared([of_channel])
        context.announce(text, gm_only=not is_known)

    for fight in list((await records.read(Encounter)).values()):
        at = fight.channel_id
        if at and at not in links and freed in (at, parents.get(at)):
            records.update(fight, channel_id=None)
            await relocating.tie_to(context, fight)
            await schedule.cancel_notices(records.connection, ChannelRef(records.campaign_id, at))
            tell("A fight there waits for /encounter resume in another channel.", at)
    for ask in list((await records.read(Ask)).values()):
        at = ask.channel_id
        if at not in links and freed in (at, ask.parent_id):
            records.delete(ask)
            await schedule.cancel_notices(records.connection, ChannelRef(records.campaign_id, at))
            tell("A check that was asked for there is called off.", at)
    for proposal in list((await records.read(Proposal)).values()):
        at = proposal.channel_id
        if at not in links and freed in (at, proposal.parent_id):
            records.delete(proposal)
            tell("What the players proposed there is called off.", at)
    if not links:
        context.announce("Nothing is deleted. A GM carries on in any channel with /campaign link.")
    return Outcome(privileged=True)


def require_gm_or_manager(context: PlayContext, action: str) -> None:
    if not context.is_gm and not context.caller.manages_server:
        raise Refused(f"Only a GM, or someone with Manage Server, can {action}.")


async def set_gm(
    context: PlayContext, user_id: int, *, remove: bool, gone: Collection[int]
) -> None:
    """Appoint or dismiss a GM. `gone` holds the GMs who have left the server."""
    abandoned = all(gm in gone for gm in context.gm_ids)
    if context.caller.manages_server and not context.is_gm and not abandoned:
        raise Refused("This campaign's GM is still on the server. Ask them to run /campaign gm.")
    if not (context.caller.manages_server and abandoned):
        context.require_gm("appoint a GM")
    member = await context.ensure_member(user_id)
    if member.gm != remove:
        raise Refused(f"They are {'not' if remove else 'already'} a GM. See /campaign show.")
    if remove and context.gm_ids == [user_id]:
        raise Refused("A campaign needs a GM. Appoint another first.")
    for each in filter(None, map(context.member_of, gone if abandoned else ())):
        context.records.update(each, gm=False)
    context.records.update(member, gm=not remove)
    context.announce("👑 A GM steps down." if remove else "👑 The campaign has a new GM.")


async def delete(pipeline: Pipeline, caller: Caller, campaign_id: str) -> Campaign:
    async def work(connection: AsyncConnection) -> Campaign:
        context = await pipeline.open(connection, caller, lock=True)
        require_gm_or_manager(context, "delete the campaign")
        if context.campaign.id != campaign_id:
            raise Refused("That campaign is already gone.")
        await unfinished.begin_deletion(connection, campaign_id)
        return context.campaign

    deleted = await pipeline.writer.write(work, lane=caller.channel_id)
    with suppress(Unavailable):  # It is gone all the same, and the scheduler erases the rest.
        await erasing.finish(pipeline, campaign_id)
    return deleted


def _choose(choices: list[Campaign], name: str | None) -> Campaign:
    if not choices:
        raise Refused("You are the GM of no campaign in this server. Use /campaign start.")
    named = labels(choices)
    if name is None and len(choices) > 1:
        raise Refused(f"Say which in “campaign”: {listing(list(named), 'or')}.")
    return choices[0] if name is None else named[pick(name, named, "campaign of yours")]
