"""The `Table` that rules play on in a real campaign."""

from collections.abc import ItemsView, Iterator, MutableMapping, ValuesView
from contextlib import contextmanager
from typing import Any, cast

from turnkeeper.store.records import (
    AnyCharacter,
    Character,
    Encounter,
    Member,
    Pile,
    SavedBoard,
    SavedMap,
    new_id,
)
from turnkeeper.store.unit_of_work import UnitOfWork
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.maps import EMPTY_BOARD, BattleMap, Board
from turnkeeper_rules.core.model.options import MONSTERS, PLAYERS_LEAD, Option, Options, ValueT
from turnkeeper_rules.core.model.pauses import AnyPause
from turnkeeper_rules.core.model.state import AnyCreature, Fight
from turnkeeper_rules.core.model.table import Controller, Table
from turnkeeper_rules.refusal import Refused

from .caller import Caller


class StoredTable(Table[Any, Any]):
    """A view of one channel's records. It holds no copy of them.

    Whatever a rule does to the table is done to the records, and whatever a use case does to the
    records shows on the table at once. So there is nothing to keep in step.
    """

    can_pause = is_real = True

    def __init__(
        self, records: UnitOfWork, caller: Caller, dice: DiceSource, controller: Controller
    ) -> None:
        self.rules, self.dice, self.controller, self.events = records.rules, dice, controller, []
        self.judged = {}
        self.creatures = self._creatures = _Creatures(records, caller)
        self._records, self._channel_id = records, caller.channel_id
        self._members, self._now = records.all(Member), caller.now
        self._encounters = records.all(Encounter)
        self._maps, self._boards = records.all(SavedMap), records.all(SavedBoard)

    @property
    def encounter(self) -> Encounter | None:
        """The record of this channel's fight."""
        for each in self._encounters.values():
            if each.channel_id == self._channel_id:
                return each
        return None

    @property
    def options(self) -> Options:  # type: ignore[override]
        """What the rules go by: the settings, except that monsters never wait for absent GMs."""
        settings = self.settings
        is_unattended = self._are_gms_away() or self._runs_itself(settings)
        return {**settings, MONSTERS.name: "auto"} if is_unattended else settings

    def option(self, option: Option[ValueT]) -> ValueT:
        """Only who plays the monsters depends on more than the settings."""
        options = self.options if option.name == MONSTERS.name else self.settings
        return cast(ValueT, options.get(option.name, option.default))

    def _runs_itself(self, settings: Options) -> bool:
        """Check for players leading on a map, if no GM has said who plays its stocked monsters."""
        is_unsaid = bool(settings.get(PLAYERS_LEAD.name)) and MONSTERS.name not in settings
        return is_unsaid and bool(self.board.residents)

    def _are_gms_away(self) -> bool:
        has_gm = False
        for member in self._members.values():
            if member.gm and self._records.user_ids.get(member.id):
                if not member.is_away(self._now):
                    return False
                has_gm = True
        return has_gm

    @property
    def settings(self) -> Options:
        """The campaign's options, with the fight's own laid over them."""
        shared, encounter = self._records.campaign.options, self.encounter
        return {**shared, **encounter.options} if encounter and encounter.options else shared

    @property
    def fight(self) -> Fight | None:
        encounter = self.encounter
        return encounter.fight if encounter else None

    @fight.setter
    def fight(self, fight: Fight | None) -> None:
        encounter = self.encounter
        assert encounter is not None, "a fight is opened by adding its Encounter"
        if fight is None:
            self._records.delete(encounter)
        else:
            self._records.update(encounter, fight=fight)
        members = fight.members if fight else ()
        if members != encounter.fight.members:
            for id in set(members) ^ set(encounter.fight.members):
                character = self._records.all(Character)[id]
                self._records.update(
                    character, encounter_id=encounter.id if id in members else None
                )

    @property
    def pause(self) -> AnyPause | None:
        encounter = self.encounter
        return (encounter and encounter.pause) or self.rules.inherited_pause(self)

    @pause.setter
    def pause(self, pause: AnyPause | None) -> None:
        if encounter := self.encounter:
            named = pause and replace(pause, id=pause.id or new_id())
            self._records.update(encounter, pause=named)

    @property
    def fighters(self) -> list[AnyCreature]:
        fight, characters = self.fight, self._records.all(Character)
        return [characters[id].creature for id in fight.members] if fight else []

    @property
    def elsewhere(self) -> list[AnyCreature]:
        away = (each for each in self._creatures.away() if each.on_roster)
        return [each.creature for each in away if self._creatures.is_known(each)]

    def is_known(self, character: AnyCharacter) -> bool:
        """Check whether this channel may know of a character, wherever that is."""
        return self._creatures.is_known(character) or self._creatures.is_here(character)

    @property
    def pile(self) -> tuple[Any, ...]:
        record = self._pile_record
        return record.items if record else ()

    @pile.setter
    def pile(self, items: tuple[Any, ...]) -> None:
        if record := self._pile_record:
            self._records.update(record, items=items)
        elif items:
            self._records.add(Pile(channel_id=self._channel_id, items=items))

    @property
    def saved_map(self) -> SavedMap | None:
        """The record of this channel's map."""
        for each in self._maps.values():
            if each.channel_id == self._channel_id:
                return each
        return None

    @property
    def saved_board(self) -> SavedBoard | None:
        saved_map = self.saved_map
        for each in self._boards.values():
            if saved_map and each.map_id == saved_map.id:
                return each
        return None

    @property
    def map(self) -> BattleMap | None:
        record = self.saved_map
        return record.map if record else None

    @map.setter
    def map(self, battle_map: BattleMap | None) -> None:
        record, board = self.saved_map, self.saved_board
        if record and board and battle_map is None:
            self._records.delete(record)
            self._records.delete(board)
        elif record:
            self._records.update(record, map=battle_map)
        elif battle_map:
            record = self._records.add(SavedMap(channel_id=self._channel_id, map=battle_map))
            self._records.add(SavedBoard(map_id=record.id))

    @property
    def board(self) -> Board:
        record = self.saved_board if self._boards else None
        return record.board if record else EMPTY_BOARD

    @board.setter
    def board(self, board: Board) -> None:
        record = self.saved_board
        assert record is not None, "only a map has a board"
        self._records.update(record, board=board)
        if board.waiting != record.board.waiting:
            for id in set(board.waiting) ^ set(record.board.waiting):
                if character := self._records.all(Character).get(id):
                    map_id = record.map_id if id in board.waiting else None
                    self._records.update(character, map_id=map_id)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        events = list(self.events)
        try:
            with self._records.attempt():
                yield
        except Refused:
            self.events = events
            raise

    @property
    def _pile_record(self) -> Pile[Any] | None:
        piles = self._records.all(Pile).values()
        return next((each for each in piles if each.channel_id == self._channel_id), None)


class _Creatures(MutableMapping[str, AnyCreature]):
    """The creatures in the records of those in this channel's fight, on its map, or in neither."""

    def __init__(self, records: UnitOfWork, caller: Caller) -> None:
        self._records, self._channel_id = records, caller.channel_id
        self._known_in = None, caller.channel_id, caller.parent_id
        self._encounters, self._maps = records.all(Encounter), records.all(SavedMap)
        self._characters: dict[str, AnyCharacter] = records.all(Character)

    def __getitem__(self, id: str) -> AnyCreature:
        character = self._characters[id]
        if not self.is_here(character):
            raise KeyError(id)
        return character.creature

    def __setitem__(self, id: str, creature: AnyCreature) -> None:
        if character := self._characters.get(id):
            self._records.update(character, creature=creature)
        else:
            self._records.add(Character(id=id, creature=creature))

    def __delitem__(self, id: str) -> None:
        self._records.delete(self._characters[id])

    def __iter__(self) -> Iterator[str]:
        return (id for id, _ in self.items())

    def items(self) -> ItemsView[str, AnyCreature]:
        """As a mapping's, but in one pass: every reply copies the table several times."""
        return self._here().items()

    def values(self) -> ValuesView[AnyCreature]:
        return self._here().values()

    def _here(self) -> dict[str, AnyCreature]:
        here = {id: character.creature for id, character in self._characters.items()}
        for character in self.away():
            del here[character.id]
        return here

    def away(self) -> list[AnyCharacter]:
        """List those who are not here. In a crowd, most are plainly in this channel's fight."""
        fights = {e.id for e in self._encounters.values() if e.channel_id == self._channel_id}
        others = [c for c in self._characters.values() if c.encounter_id not in fights]
        return [character for character in others if not self.is_here(character)]

    def __len__(self) -> int:
        return len(self.items())

    def is_known(self, character: AnyCharacter) -> bool:
        return character.only_in in self._known_in

    def is_here(self, character: AnyCharacter) -> bool:
        keeper: Encounter | SavedMap | None
        if character.encounter_id:
            keeper = self._encounters.get(character.encounter_id)
        elif character.map_id and not character.retired:
            keeper = self._maps.get(character.map_id)
        else:
            return not character.retired and character.only_in in self._known_in
        return keeper is not None and keeper.channel_id == self._channel_id
