"""Create a campaign from a checked export.

Its log is saved in short transactions while nobody can see it, and all the rest in the last.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.play.asks import pending, rolling
from turnkeeper.play.campaign import campaigns, erasing
from turnkeeper.play.engine import background
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.pipeline import Pipeline, Report
from turnkeeper.play.files.maps import imports as map_imports
from turnkeeper.store import stored_pauses
from turnkeeper.store.connection.database import Unavailable
from turnkeeper.store.queries import campaigns as stored_campaigns
from turnkeeper.store.queries import steps, unfinished
from turnkeeper.store.records import (
    Ask,
    Campaign,
    Character,
    Encounter,
    Homebrew,
    Monster,
    Pile,
    SavedBoard,
    SavedMap,
    SavedTable,
    Shop,
)
from turnkeeper_rules.core.gear.stacks import loose
from turnkeeper_rules.core.model.state import Item
from turnkeeper_rules.core.wording import counted, listing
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
        await _add_records(context, checked)
        await context.records.save()  # They are no newcomers, and keep their names and places.
        _welcome(context, checked)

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
            batch = await background.call(
                imported_log.unpack, packed, checked.new_ids, checked.public
            )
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


async def _add_records(context: PlayContext, checked: CheckedExport) -> None:
    records, export = context.records, checked.export
    fights = [
        records.add(
            Encounter(
                channel_id=None,
                name=e.name,
                fight=e.fight,
                options=e.options,
                pause=stored_pauses.read(context.rules, e.pause),
            )
        )
        for e in export.encounters
    ]
    where = {id: each.id for each in fights for id in each.fight.members}
    await map_imports.add(context, export.maps, fights)
    if not all(checked.is_public(each.channel) for each in export.maps):
        for saved_map in list(records.all(SavedMap).values()):
            records.update(saved_map, channel_id=None)
    # A placeholder member owns unclaimed characters, so that they are not treated as monsters.
    nobody = await records.add_member(None)
    for retired, entries in ((False, export.characters), (True, export.retired)):
        for entry in entries:
            character = Character(
                id=entry.id,
                creature=entry.creature(nobody.id if entry.has_had_a_player else None),
                encounter_id=where.get(entry.id),
                retired=retired,
                only_in=int(entry.only_in) if entry.only_in else None,
                last_in=int(entry.last_in) if entry.last_in else None,
                claimant=(await context.ensure_member(int(entry.user))).id if entry.user else None,
            )
            records.add(character)
    for saved in records.all(SavedBoard).values():
        for id in saved.board.waiting:
            records.update(context.characters[id], map_id=saved.map_id)
    for ask in (each for each in export.asks if checked.is_public(each.channel)):
        fields = {name: value for name, value in ask if name != "channel"}
        records.add(Ask(channel_id=context.caller.channel_id, **fields))
    for monster in export.bestiary:
        records.add(Monster(name=monster.name, stats=monster.stats, orders=monster.orders))
    for random_table in export.random_tables:
        records.add(SavedTable(random_table=random_table))
    for own in export.homebrew:
        records.add(Homebrew(name=own.name, text=own.text, waiting=own.waiting))
    if export.shop:
        records.add(Shop(offers=export.shop))
    _add_piles(context, checked, fights)


def _add_piles(context: PlayContext, checked: CheckedExport, fights: list[Encounter]) -> None:
    """Put what lay in public channels here. Any other pile waits, with its fight if it had one."""
    export, here = checked.export, list[Item]()
    fight_in = {e.channel: fight.id for e, fight in zip(export.encounters, fights, strict=True)}
    for pile in export.piles:
        items = tuple(replace(loose(item), place=item.place) for item in pile.items)
        if checked.is_public(pile.channel):
            here += items
        elif items:
            follows = fight_in.get(pile.channel) if pile.channel else None
            follows = follows if pile.encounter is None else fights[pile.encounter].id
            context.records.add(Pile(channel_id=None, items=items, follows=follows))
    if here:
        context.records.add(Pile(channel_id=context.caller.channel_id, items=tuple(here)))


def _welcome(context: PlayContext, checked: CheckedExport) -> None:
    export, records = checked.export, context.records
    history = " /log has its history." if checked.public else ""
    context.announce(
        f"📦 “{export.name}”, a campaign of {context.rules.title}, carries on here.{history}"
    )
    if any(each.user for each in export.characters):
        context.announce(
            "Players take their characters back with /character claim, "
            "or the GM hands them out with /character assign."
        )
    if fights := len(export.encounters):
        waiting = f"{counted(fights, 'fight')} {'waits' if fights == 1 else 'wait'}"
        context.announce(
            f"{waiting} for the GM's /encounter resume, here or in a thread.",
            gm_only=not all(checked.is_public(each.channel) for each in export.encounters),
        )
    tell_gm = partial(context.announce, gm_only=True)
    if private := checked.log.channels - checked.public:
        tell_gm(
            f"The log of {counted(len(private), 'channel')} may be private, so only a GM can "
            "read it, with /log everywhere."
        )
    placed: tuple[SavedMap | Pile[Item], ...] = (
        *records.all(SavedMap).values(),
        *records.all(Pile).values(),
    )
    if any(each.channel_id is None for each in placed):
        tell_gm("A fight brings its map and its pile along. /map list offers any others.")
    if left := [each.tested for each in export.asks if not checked.is_public(each.channel)]:
        tell_gm(f"Use /ask again for what was asked in a private channel: {listing(left)}.")
    if unmet := [each.name for each in context.offstage]:
        tell_gm(f"Unknown to the players until /character use: {listing(unmet)}.")
    for ask in pending.here(context).values():
        rolling.report(context, ask)  # Its Roll button was left behind in the old channel.
