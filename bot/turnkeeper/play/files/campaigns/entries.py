"""What an export says of a campaign, apart from its log."""

from collections.abc import Mapping, Sequence, Set
from operator import attrgetter
from typing import Any

from turnkeeper.play.campaign import campaign_options
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files.maps import exports as map_exports
from turnkeeper.play.files.schema import (
    AnyEntry,
    AskEntry,
    EncounterEntry,
    HomebrewEntry,
    MonsterEntry,
    PileEntry,
    entry_type,
    export_type,
)
from turnkeeper.store import stored_pauses
from turnkeeper.store.records import (
    AnyCharacter,
    Ask,
    Encounter,
    Homebrew,
    Monster,
    Pile,
    SavedTable,
    Shop,
)
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.order import title
from turnkeeper_rules.core.model.state import InitiativeSlot
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.core.parsing.names import fold


def order(table: AnyTable) -> tuple[str, ...]:
    """Name each slot of the order, by its creature, family or side."""

    def name(slot: InitiativeSlot) -> str:
        return title(table, slot) or table.creatures[slot.members[0]].name

    return tuple(name(each) for each in (table.fight.order if table.fight else ()) if each.members)


def to_act(table: AnyTable) -> Mapping[str, int]:
    return {each.name: turns.actions_left(table, each) for each in turns.up(table)}


def head(context: PlayContext, backgrounds: Mapping[str, bytes], public: Set[int]) -> str:
    """Write all but the log. `public` has the channels that every player can see."""
    rules, records, campaign = context.rules, context.records, context.campaign
    characters = sorted(context.characters.values(), key=lambda each: fold(each.creature.name))
    encounters = sorted(records.all(Encounter).values(), key=attrgetter("name"))
    monsters = sorted(records.all(Monster).values(), key=lambda each: fold(each.name))
    piles = sorted(records.all(Pile).values(), key=lambda each: each.channel_id or 0)
    asks = sorted(records.all(Ask).values(), key=attrgetter("tested"))
    random_tables = (each.random_table for each in records.all(SavedTable).values())
    own = sorted(records.all(Homebrew).values(), key=attrgetter("name", "waiting"))
    maps = map_exports.entries(context, encounters, backgrounds)
    fight_of = map_exports.fights_by_member([each.fight.members for each in encounters])

    def entry(character: AnyCharacter) -> AnyEntry:
        at = map_exports.square_of(character.id, maps, fight_of.get(character.id))
        return _character(context, character, at, public)

    export = export_type(rules)(
        ruleset=rules.key,
        name=campaign.name,
        options={
            o.name: campaign.options.get(o.name, o.default)
            for o in campaign_options.options_of(rules)
        },
        public_channels=tuple(map(str, sorted(public))),
        characters=tuple(entry(each) for each in characters if not each.retired),
        retired=tuple(entry(each) for each in characters if each.retired),
        encounters=tuple(_encounter(context, each) for each in encounters),
        asks=tuple(map(_ask, asks)),
        piles=tuple(_pile(context, each, encounters) for each in piles if each.items),
        bestiary=tuple(MonsterEntry(name=m.name, stats=m.stats, orders=m.orders) for m in monsters),
        random_tables=tuple(sorted(random_tables, key=lambda each: fold(each.name))),
        homebrew=tuple(HomebrewEntry(name=h.name, text=h.text, waiting=h.waiting) for h in own),
        shop=tuple(offer for shop in records.all(Shop).values() for offer in shop.offers),
        maps=maps,
    )
    return export.model_dump_json(indent=2)


def _character(
    context: PlayContext, character: AnyCharacter, at: str | None, public: Set[int]
) -> AnyEntry:
    creature = character.creature
    player, former = user_of(context, creature.player), user_of(context, character.claimant)
    forgotten = creature.player is not None and not (player or former)
    return entry_type(context.rules).of(
        context.rules,
        creature,
        player=player,
        former_player=former,
        player_forgotten=forgotten,
        only_in=None if character.only_in in public else _written(character.only_in),
        last_in=None if character.last_in in public else _written(character.last_in),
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
        channel=_written(encounter.channel_id),
        name=encounter.name,
        round=fight.round,
        order=order(table),
        to_act=to_act(table),
        options=encounter.options,
        fight=fight,
        pause=stored_pauses.write(context.rules, encounter.pause),
    )


def _ask(ask: Ask) -> AskEntry:
    fields = {name: value for name, value in vars(ask).items() if name in AskEntry.model_fields}
    return AskEntry(channel=str(ask.channel_id), **fields)


def _pile(context: PlayContext, pile: Pile[Any], fights: Sequence[Encounter]) -> PileEntry[Any]:
    shape = PileEntry[context.rules.item_type]  # type: ignore[name-defined]
    follows = next((at for at, each in enumerate(fights) if each.id == pile.follows), None)
    return shape(channel=_written(pile.channel_id), encounter=follows, items=pile.items)


def user_of(context: PlayContext, member_id: str | None) -> str | None:
    return _written(context.records.user_ids.get(member_id or ""))


def _written(discord_id: int | None) -> str | None:
    return str(discord_id) if discord_id else None
