"""Check a campaign export, and create a new campaign from it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from turnkeeper.events.rolls import Rolled
from turnkeeper.play.asks import pending, rolling
from turnkeeper.play.campaign import campaigns
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.pipeline import Pipeline, Report
from turnkeeper.store.queries import steps
from turnkeeper.store.queries.steps import Step
from turnkeeper.store.records import Ask, Campaign, Character, Encounter, Monster, Pile, SavedTable
from turnkeeper.store.stored_events import event_kinds, read_events
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.gear.stacks import loose
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.core.wording import counted, quote
from turnkeeper_rules.refusal import Refused

from . import bestiary_files, dry_run, json_files, validation
from .encoding import MIB, check_size, unpacked
from .json_files import Document, listed, reading
from .maps import imports as map_imports
from .random_tables.exports import tables_in
from .schema import AnyEntry, EncounterEntry, Export, LogEntry, export_type

MOST_CREATURES = 5000
"""The limit on creatures in play, and separately on retired ones."""
MOST_FIGHTS = 1000
MOST_ASKS = 200
MOST_AUTHORS = 1000
"""Every command loads all members, so this many are kept. Steps by others get no author."""

_MOST_LOOSE_ITEMS = 10 * limits.ITEMS_IN_A_PILE
_STEP_BYTES = 2 * MIB
_BATCH = 200
_READ_APART = ("characters", "retired", "bestiary", "random_tables", "maps", "log")


@dataclass(frozen=True)
class CheckedExport:
    """An export that has passed every check, under new ids."""

    export: Export[Any, Any]
    log: Sequence[Step]
    """Each `member_id` is still a Discord id."""


def read(data: bytes) -> CheckedExport:
    rules, document = json_files.load(unpacked(data))
    if "encounters" not in document and "log" not in document:
        raise Refused("That file is not a whole campaign. For a character, use /character import.")
    document = {"retired": [], "bestiary": []} | json_files.with_new_ids(document)
    export = _head(rules, document).model_copy(
        update={
            "characters": _characters(rules, document, "characters"),
            "retired": _characters(rules, document, "retired"),
            "bestiary": bestiary_files.monsters_in(rules, document),
            "random_tables": tables_in(document),
            "maps": map_imports.maps_in(document),
        }
    )
    _check_creatures(rules, export)
    _check_asks(export)
    map_imports.check_against(export)
    fights = tuple(_encounter(rules, export, *each) for each in enumerate(export.encounters))
    kinds = event_kinds()
    log = [_step(*each, kinds) for each in enumerate(listed(document, "log"))]
    return CheckedExport(export.model_copy(update={"encounters": fights}), log)


async def create_campaign(pipeline: Pipeline, caller: Caller, checked: CheckedExport) -> Report:
    export = checked.export
    campaign = Campaign(
        guild_id=caller.guild_id or 0,
        ruleset=export.ruleset,
        name=export.name,
        options=export.options,
    )

    async def populate(context: PlayContext) -> None:
        await _add_records(context, export)
        await _add_log(context, checked.log)
        _welcome(context, export)

    return await campaigns.create(pipeline, caller, campaign, populate)


def _head(rules: AnyRuleset, document: Document) -> Export[Any, Any]:
    listed(document, "encounters", MOST_FIGHTS)
    head = {key: value for key, value in document.items() if key not in _READ_APART}
    with reading(""):
        export = json_files.validated(export_type(rules), head | {"characters": []})
        validation.require_bounded(head)
    with reading("name"):
        validation.name(export.name)
    with reading("piles"):
        lying = [item for pile in export.piles for item in pile.items]
        validation.require(len(lying) <= _MOST_LOOSE_ITEMS, "there are too many items.")
        validation.items(rules, lying)
    with reading("options"):
        return export.model_copy(update={"options": validation.options(rules, export.options)})


def _characters(rules: AnyRuleset, document: Document, key: str) -> tuple[AnyEntry, ...]:
    entries = []
    for index, written in enumerate(listed(document, key, MOST_CREATURES)):
        with reading(f"{key}.{index}"):
            entries.append(validation.character(rules, written))
    return tuple(entries)


def _check_creatures(rules: AnyRuleset, export: Export[Any, Any]) -> None:
    ids = [each.id for each in (*export.characters, *export.retired)]
    enlisted = [id for each in export.encounters for id in each.fight.members]
    fighting, in_play = set(enlisted), {each.id for each in export.characters}
    roster = [c.name for c in export.characters if c.side == PARTY or c.has_had_a_player]
    most = limits.CHARACTERS_IN_A_CAMPAIGN
    with reading("encounters"):
        validation.require(len(fighting) == len(enlisted), "someone has joined twice.")
        validation.require(fighting <= in_play, "a fight has a member who is not in “characters”.")
    with reading("characters"):
        validation.require(len(set(ids)) == len(ids), "two characters have the same id.")
        validation.require(len(roster) <= most, f"a campaign holds {most} characters.")
        validation.distinct(roster, "characters")
        free = len(in_play - fighting)
        validation.require(free <= most + limits.CAPTIVES, "there are too many captives.")
        for each in export.characters:
            is_captive = rules.takes_captives and not each.has_had_a_player
            is_foe = each.side != PARTY and not is_captive
            at_large = each.id not in fighting and (each.hidden or is_foe)
            validation.require(not at_large, f"{each.name} is hidden or a foe, and is in no fight.")


def _check_asks(export: Export[Any, Any]) -> None:
    ids = [each.id for each in (*export.characters, *export.retired)]
    ids += [each.id for each in export.asks]
    with reading("asks"):
        validation.require(len(export.asks) <= MOST_ASKS, f"there can be at most {MOST_ASKS}.")
        validation.require(len(set(ids)) == len(ids), "an id is used twice.")
        for each in export.asks:
            once = len(set(each.waiting)) == len(each.waiting)
            validation.require(once, "someone is asked twice.")


def _encounter(
    rules: AnyRuleset, export: Export[Any, Any], index: int, entry: EncounterEntry
) -> EncounterEntry:
    enlisted = set(entry.fight.members)
    members = (each.creature() for each in export.characters if each.id in enlisted)
    table = dry_run.table_of(rules, *members, fight=entry.fight)
    with reading(f"encounters.{index}"):
        options = validation.options(rules, entry.options)
        table.options = {**export.options, **options}
        validation.encounter(table, entry)
    return entry.model_copy(update={"options": options})


def _step(index: int, written: object, kinds: Collection[str]) -> Step:
    with reading(f"log.{index}"):
        check_size(len(repr(written)), _STEP_BYTES, "this step")
        entry = json_files.validated(LogEntry, written)
        for each in entry.events:
            known = each.kind in kinds
            validation.require(known, f"this version of the bot has no event {quote(each.kind)}.")
        events = read_events(map(vars, entry.events), extra="forbid")
        for viewer in (GM, PLAYERS):
            viewer.describe(events)
    return Step(
        campaign_id="",
        channel_id=0,
        member_id=entry.by,
        at=entry.at,
        kind="imported",
        events=events,
        faces=entry.faces,
        undone=entry.undone,
    )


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


async def _add_log(context: PlayContext, log: Sequence[Step]) -> None:
    users = list(dict.fromkeys(step.member_id for step in log if step.member_id))[:MOST_AUTHORS]
    authors = {user: (await context.ensure_member(int(user))).id for user in users}
    for start in range(0, len(log), _BATCH):
        batch = (
            _moved(context, s, authors.get(s.member_id or "")) for s in log[start : start + _BATCH]
        )
        await steps.append_all(context.records.connection, batch)


def _moved(context: PlayContext, step: Step, author: str | None) -> Step:
    """Move a step to the new campaign, keeping a secret roll visible to whoever made it."""
    events = (replace(e, member=author) if isinstance(e, Rolled) else e for e in step.events)
    return replace(
        step,
        campaign_id=context.channel.campaign_id,
        channel_id=context.channel.channel_id,
        member_id=author,
        events=tuple(events),
    )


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
