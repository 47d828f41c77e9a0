"""Create a campaign from a checked export.

Its log is saved in short transactions while nobody can see it, and all the rest in the last.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.play.asks import pending, rolling
from turnkeeper.play.campaign import campaigns, erasing
from turnkeeper.play.engine import background
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.pipeline import Pipeline, Report
from turnkeeper.play.files.maps import imports as map_imports
from turnkeeper.play.files.schema import Export
from turnkeeper.store.connection.database import Unavailable
from turnkeeper.store.queries import campaigns as stored_campaigns
from turnkeeper.store.queries import steps, unfinished
from turnkeeper.store.records import (
    Ask,
    Campaign,
    Character,
    Encounter,
    Monster,
    Pile,
    SavedBoard,
    SavedTable,
)
from turnkeeper_rules.core.gear.stacks import loose
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.refusal import Refused

from . import imported_log
from .checking import CheckedExport


async def create_campaign(pipeline: Pipeline, caller: Caller, checked: CheckedExport) -> Report:
    export = checked.export
    campaign = Campaign(
        guild_id=caller.guild_id or 0,
        ruleset=export.ruleset,
        name=export.name,
        options=export.options,
    )

    async def begin(connection: AsyncConnection) -> None:
        await campaigns.require_none_here(connection, caller)
        await stored_campaigns.create(connection, campaign)
        await unfinished.begin_import(connection, campaign.id)

    async def add_steps(batch: list[steps.Imported], connection: AsyncConnection) -> None:
        await _require_under_way(connection, campaign)
        await steps.append_imported(connection, campaign.id, caller.channel_id, batch)

    async def populate(context: PlayContext) -> None:
        await _add_records(context, export)
        _welcome(context, export)

    async def finish(connection: AsyncConnection) -> Report:
        await _require_under_way(connection, campaign)
        await unfinished.finish_import(connection, campaign.id)
        records = (
            await pipeline.open(connection, replace(caller, campaign_id=campaign.id))
        ).records
        for user, id in checked.log.authors.items():
            await records.add_member(int(user), id)
        return await campaigns.found(pipeline, caller, records, populate)

    write, lane = pipeline.writer.write, caller.channel_id
    await write(begin, lane)
    try:
        for packed in checked.log.batches():
            batch = await background.call(imported_log.unpack, packed, checked.new_ids)
            await write(partial(add_steps, batch), lane)
        return await write(finish, lane)
    except Exception:
        with suppress(Unavailable):  # Then it is given up at the next start.
            await erasing.give_up_imports(pipeline, campaign.id)
            await erasing.finish(pipeline, campaign.id)
        raise


async def _require_under_way(connection: AsyncConnection, campaign: Campaign) -> None:
    if not await unfinished.is_being_imported(connection, campaign.id):
        raise Refused("The import was interrupted, and nothing was imported. Send it again.")


async def _add_records(context: PlayContext, export: Export[Any, Any]) -> None:
    records = context.records
    fights = [
        records.add(Encounter(channel_id=None, name=e.name, fight=e.fight, options=e.options))
        for e in export.encounters
    ]
    where = {id: each.id for each in fights for id in each.fight.members}
    await map_imports.add(context, export.maps, fights)
    # A placeholder member owns unclaimed characters, so that they are not treated as monsters.
    nobody = await records.add_member(None)
    for retired, entries in ((False, export.characters), (True, export.retired)):
        for entry in entries:
            character = Character(
                id=entry.id,
                creature=entry.creature(nobody.id if entry.has_had_a_player else None),
                encounter_id=where.get(entry.id),
                retired=retired,
                claimant=(await context.ensure_member(int(entry.user))).id if entry.user else None,
            )
            records.add(character)
    for saved in records.all(SavedBoard).values():
        for id in saved.board.waiting:
            records.update(context.characters[id], map_id=saved.map_id)
    for ask in export.asks:
        fields = {name: value for name, value in ask if name != "channel"}
        records.add(Ask(channel_id=context.caller.channel_id, **fields))
    for monster in export.bestiary:
        records.add(Monster(name=monster.name, stats=monster.stats))
    for random_table in export.random_tables:
        records.add(SavedTable(random_table=random_table))
    items = (item for pile in export.piles for item in pile.items)
    if lying := tuple(replace(loose(item), place=item.place) for item in items):
        records.add(Pile(channel_id=context.caller.channel_id, items=lying))


def _welcome(context: PlayContext, export: Export[Any, Any]) -> None:
    context.announce(
        f"📦 “{export.name}”, a campaign of {context.rules.title}, carries on here. "
        "/log has its history."
    )
    if any(each.user for each in export.characters):
        context.announce(
            "Players take their characters back with /character claim, "
            "or the GM hands them out with /character assign."
        )
    if fights := len(export.encounters):
        waiting = f"{counted(fights, 'fight')} {'waits' if fights == 1 else 'wait'}"
        context.announce(f"{waiting} for the GM's /encounter resume, here or in a thread.")
    if len(export.maps) > 1:
        context.announce("A fight brings its map along. The GM's /map show offers any others.")
    for ask in pending.here(context).values():
        rolling.report(context, ask)  # Its Roll button was left behind in the old channel.
