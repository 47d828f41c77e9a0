"""A whole campaign, written as one JSON document."""

import gzip
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from turnkeeper.events.campaign import Announced
from turnkeeper.play.campaign import campaign_options
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.history import log
from turnkeeper.store.queries.steps import Step
from turnkeeper.store.records import (
    AnyCharacter,
    Ask,
    Character,
    Encounter,
    Monster,
    Pile,
    SavedTable,
)
from turnkeeper.store.stored_events import write_events
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.order import title
from turnkeeper_rules.core.model.events import Event
from turnkeeper_rules.core.model.state import InitiativeSlot
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.refusal import Refused

from .encoding import JSON_VALUES, UNPACKED_BYTES, UPLOAD_BYTES, values_in
from .maps import exports as map_exports
from .schema import (
    AnyEntry,
    AskEntry,
    EncounterEntry,
    EventEntry,
    LogEntry,
    MonsterEntry,
    PileEntry,
    entry_type,
    export_type,
)

_MARGIN = 0.95
"""Steps differ in size, so aim a little under the limit and spare another try."""


@dataclass(frozen=True)
class CampaignData:
    """A campaign read into memory, so that writing it needs neither database nor event loop."""

    context: PlayContext
    log: Sequence[Step]
    backgrounds: Mapping[str, bytes]


@dataclass(frozen=True)
class ExportFile:
    data: bytes
    extension: str
    left_out: int
    """How many of the log's oldest steps did not fit."""


async def gather(context: PlayContext) -> CampaignData:
    """Read the whole campaign. The context must have been opened with `snapshot`."""
    context.require_gm("export the campaign")
    for kind in (Character, Encounter, Ask, Pile, Monster, SavedTable):
        await context.records.read(kind)
    steps = [step async for step in log.walk(context, everywhere=True)]
    return CampaignData(context, steps, await map_exports.gather(context))


def write(campaign: CampaignData, room: int = UPLOAD_BYTES) -> ExportFile:
    """Write a file that can be sent and imported: compressed if need be, and only then cut."""
    context, kept = campaign.context, len(campaign.log)
    head = _head(context, campaign.backgrounds)
    log = [_logged(context, step).model_dump_json() for step in campaign.log]
    while True:
        left_out = len(log) - kept
        gap = [_gap(campaign.log[left_out - 1])] if left_out else []
        text = _document(head, [*gap, *log[left_out:]])
        data = text if len(text) <= room else gzip.compress(text)
        fullness = max(len(data) / room, len(text) / UNPACKED_BYTES, values_in(text) / JSON_VALUES)
        if fullness <= 1:
            return ExportFile(data, "json" if data is text else "json.gz", left_out)
        if not kept:
            raise Refused(
                "Even compressed and without its log, this campaign is too big for one file. "
                "Ask the bot's host for a copy of the database."
            )
        kept = int(_MARGIN * kept / fullness)


def order(table: AnyTable) -> tuple[str, ...]:
    """Name each slot of the order, by its creature, family or side."""

    def name(slot: InitiativeSlot) -> str:
        return title(table, slot) or table.creatures[slot.members[0]].name

    return tuple(name(each) for each in (table.fight.order if table.fight else ()) if each.members)


def to_act(table: AnyTable) -> Mapping[str, int]:
    return {each.name: turns.actions_left(table, each) for each in turns.up(table)}


def _document(head: str, log: Sequence[str]) -> bytes:
    """Join the parts: indented for people to read, with one line for each entry of the log."""
    opening, entries = head.removesuffix("\n}"), ",".join(f"\n    {each}" for each in log)
    return f'{opening},\n  "log": [{entries}\n  ]\n}}\n'.encode()


def _head(context: PlayContext, backgrounds: Mapping[str, bytes]) -> str:
    rules, records, campaign = context.rules, context.records, context.campaign
    characters = sorted(context.characters.values(), key=lambda each: fold(each.creature.name))
    encounters = sorted(records.all(Encounter).values(), key=attrgetter("name"))
    monsters = sorted(records.all(Monster).values(), key=lambda each: fold(each.name))
    piles = sorted(records.all(Pile).values(), key=attrgetter("channel_id"))
    asks = sorted(records.all(Ask).values(), key=attrgetter("tested"))
    random_tables = (each.random_table for each in records.all(SavedTable).values())
    maps = map_exports.entries(context, encounters, backgrounds)
    fight_of = map_exports.fights_by_member([each.fight.members for each in encounters])

    def entry(character: AnyCharacter) -> AnyEntry:
        at = map_exports.square_of(character.id, maps, fight_of.get(character.id))
        return _character(context, character, at)

    export = export_type(rules)(
        ruleset=rules.key,
        name=campaign.name,
        options={
            o.name: campaign.options.get(o.name, o.default)
            for o in campaign_options.options_of(rules)
        },
        characters=tuple(entry(each) for each in characters if not each.retired),
        retired=tuple(entry(each) for each in characters if each.retired),
        encounters=tuple(_encounter(context, each) for each in encounters),
        asks=tuple(map(_ask, asks)),
        piles=tuple(_pile(context, each) for each in piles if each.items),
        bestiary=tuple(MonsterEntry(name=each.name, stats=each.stats) for each in monsters),
        random_tables=tuple(sorted(random_tables, key=lambda each: fold(each.name))),
        maps=maps,
    )
    return export.model_dump_json(indent=2)


def _character(context: PlayContext, character: AnyCharacter, at: str | None) -> AnyEntry:
    creature = character.creature
    player, former = _user(context, creature.player), _user(context, character.claimant)
    forgotten = creature.player is not None and not (player or former)
    return entry_type(context.rules).of(
        context.rules,
        creature,
        player=player,
        former_player=former,
        player_forgotten=forgotten,
        at=at,
    )


def _encounter(context: PlayContext, encounter: Encounter) -> EncounterEntry:
    fight = encounter.fight
    table = context.table.copy(context.table.dice)
    table.fight, table.creatures = (
        fight,
        {id: context.characters[id].creature for id in fight.members},
    )
    return EncounterEntry(
        channel=str(encounter.channel_id) if encounter.channel_id else None,
        name=encounter.name,
        round=fight.round,
        order=order(table),
        to_act=to_act(table),
        options=encounter.options,
        fight=fight,
    )


def _ask(ask: Ask) -> AskEntry:
    fields = {name: value for name, value in vars(ask).items() if name in AskEntry.model_fields}
    return AskEntry(channel=str(ask.channel_id), **fields)


def _pile(context: PlayContext, pile: Pile[Any]) -> PileEntry[Any]:
    shape = PileEntry[context.rules.item_type]  # type: ignore[name-defined]
    return shape(channel=str(pile.channel_id), items=pile.items)


def _logged(context: PlayContext, step: Step) -> LogEntry:
    return LogEntry(
        channel=str(step.channel_id),
        at=step.at,
        by=_user(context, step.member_id),
        undone=step.undone and not step.targets,
        faces=step.faces,
        events=_events(step.events),
    )


def _gap(last_left_out: Step) -> str:
    notice = Announced("✂️ The log before this point was too long to come along.")
    return LogEntry(at=last_left_out.at, events=_events([notice])).model_dump_json()


def _events(events: Sequence[Event]) -> tuple[EventEntry, ...]:
    return tuple(EventEntry(**each) for each in write_events(events))


def _user(context: PlayContext, member_id: str | None) -> str | None:
    user_id = context.records.user_ids.get(member_id or "")
    return str(user_id) if user_id else None
