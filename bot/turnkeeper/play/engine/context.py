"""The `PlayContext` that every use case and view is given."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import filterfalse

from turnkeeper.events.campaign import Announced
from turnkeeper.store import tables
from turnkeeper.store.queries.schedule import ChannelRef
from turnkeeper.store.records import (
    AnyCharacter,
    Campaign,
    Character,
    Encounter,
    Member,
    SavedBoard,
    Timer,
)
from turnkeeper.store.unit_of_work import UnitOfWork
from turnkeeper_rules.core.interface.command_options import only_for_gms
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.dice_source import DiceSource, Die
from turnkeeper_rules.core.model.events import PLAYERS, CreatureRef, Event, Viewer
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.parsing.names import sort_key
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from . import sight
from .caller import Caller
from .stored_table import StoredTable


class PlayContext:
    """One campaign, as seen from one channel by one caller, for one transaction.

    Rules work on `table`, and everything else on `records`. They are two views of the same state.
    """

    def __init__(self, records: UnitOfWork, caller: Caller, die: Die) -> None:
        self.records = records
        self.caller = caller
        self.rules = records.rules
        self.macros: Mapping[str, str] = {}
        """The caller's, if their narration may name one."""
        self._die = die
        self._stands_in = False
        self._other_fights: Mapping[str, Encounter] = {}
        self.start_step()

    def start_step(self) -> None:
        """Begin with no events and no dice rolled. The pipeline calls this between steps."""
        controller = Controller.GM if self.is_gm else Controller.PLAYER
        dice = DiceSource(self._die)
        self.table = StoredTable(self.records, self.caller, dice, controller)

    @property
    def campaign(self) -> Campaign:
        return self.records.campaign

    @property
    def channel(self) -> ChannelRef:
        return ChannelRef(self.records.campaign_id, self.caller.channel_id)

    # People

    @property
    def members(self) -> dict[str, Member]:
        return self.records.all(Member)

    def member_of(self, user_id: int | None) -> Member | None:
        for id, user in self.records.user_ids.items():
            if user and user == user_id:
                return self.members[id]
        return None

    async def ensure_member(self, user_id: int | None) -> Member:
        return self.member_of(user_id) or await self.records.add_member(user_id)

    @property
    def me(self) -> Member | None:
        return self.member_of(self.caller.user_id)

    @property
    def is_gm(self) -> bool:
        me = self.me
        return me is not None and me.gm

    @property
    def viewer(self) -> Viewer:
        me = self.me
        return Viewer(me.gm, me.id) if me else PLAYERS

    @property
    def gm_ids(self) -> list[int]:
        """The Discord ids of the GMs."""
        return [user for id, user in self.records.user_ids.items() if user and self.members[id].gm]

    def user_of(self, creature: AnyCreature) -> int | None:
        """Return the Discord id of whoever owns a creature."""
        return self.records.user_ids.get(creature.player or "")

    def player_of(self, creature: AnyCreature) -> Member | None:
        """Return the member who plays a creature, or None if the GM runs it."""
        member = self.members.get(creature.player or "")
        return member if member and not member.gm and self.user_of(creature) else None

    def owns(self, creature: AnyCreature) -> bool:
        return self.caller.user_id is not None and self.user_of(creature) == self.caller.user_id

    def controls(self, creature: AnyCreature) -> bool:
        """Check whether the caller may act as a creature: a GM as any, a player as their own."""
        return self.is_gm or self.owns(creature)

    def require_gm(self, action: str) -> None:
        """Refuse anyone but a GM. `action` finishes the sentence “Only a GM can …”."""
        if not (self.is_gm or self._stands_in):
            raise Refused(f"Only a GM can {action}. /campaign show says who to ask.")

    @contextmanager
    def in_the_gms_stead(self) -> Iterator[None]:
        """Let a block pass `require_gm`. The caller still sees and names only what they could."""
        before, self._stands_in = self._stands_in, True
        try:
            yield
        finally:
            self._stands_in = before

    def require_rules(self, *kinds: type[AnyRuleset]) -> None:
        """Refuse a command that belongs to other games."""
        if not isinstance(self.rules, kinds):
            titles = listing([kind.title for kind in kinds], "or")
            raise Refused(
                f"That is for {titles}, and this campaign plays {self.rules.title}. See /help."
            )

    def require_gm_for(self, **options: object) -> None:
        """Refuse a player any of these command options that was given."""
        for name, value in options.items():
            if value is not None and not self.is_gm:
                raise only_for_gms(name)

    # Other channels. Ask before anything is saved, since the command may have to run again.

    def visible(self, channel_ids: Iterable[int]) -> set[int]:
        """Return those of some channels that the caller may know about. A GM may know of all."""
        if self.is_gm:
            return set(channel_ids)
        return sight.seen_by_all(self.caller.audiences, channel_ids, [self.caller.user_id or 0])

    def shared(self, channel_ids: Iterable[int]) -> set[int]:
        """Return those of some channels that every player can see."""
        users = {*self.records.user_ids.values()} - {*self.gm_ids}
        return sight.seen_by_all(self.caller.audiences, channel_ids, [*filter(None, users)])

    def onlookers(self, creatures: Sequence[AnyCreature]) -> list[AnyCreature]:
        """Narrow a default group: leave out those whose players cannot see this channel."""
        users = {each.id: self.user_of(each) or 0 for each in creatures if self.player_of(each)}
        known, here = self.caller.audiences, [self.caller.channel_id]
        sight.seen_by_all(known, here, [*users.values()])  # So that all are asked about at once.
        absent = {id for id, user in users.items() if not sight.seen_by_all(known, here, [user])}
        # Where no player is known to be looking, the GM can only mean them all.
        return [each for each in creatures if each.id not in absent or len(absent) == len(users)]

    async def look_around(self) -> None:
        """Read where the other fights are, so that a view can show those the caller can see."""
        if self.table.elsewhere and not self.is_gm:
            self._other_fights = await self.records.read(Encounter)

    def can_watch(self, creature: AnyCreature) -> bool:
        """Check whether the caller may know how a character fares, wherever it is."""
        character = self.characters[creature.id]
        fight = self._other_fights.get(character.encounter_id or "")
        if character.encounter_id and (fight is None or fight.channel_id):
            return self.sees_fighting(creature)
        here = None, self.caller.channel_id, self.caller.parent_id
        if character.last_in in here or self.controls(creature):
            return True
        channels = (each.last_in for each in self.characters.values() if each.last_in)
        return character.last_in in self.visible(channels)

    def sees_fighting(self, creature: AnyCreature) -> bool:
        """Check whether a character is in a fight that the caller may know of."""
        if (fight_id := self.characters[creature.id].encounter_id) is None:
            return False
        if creature.id in self.table.creatures or self.controls(creature):
            return True
        fight = self._other_fights.get(fight_id)
        channels = (each.channel_id for each in self._other_fights.values() if each.channel_id)
        return fight is not None and fight.channel_id in self.visible(channels)

    # Creatures and the fight

    @property
    def characters(self) -> dict[str, AnyCharacter]:
        return self.records.all(Character)

    @property
    def roster(self) -> list[AnyCreature]:
        """The characters that this channel knows, wherever they are, by name. None is a monster."""
        known = filter(self.table.is_known, self.characters.values())
        return _by_name(each.creature for each in known if each.on_roster)

    @property
    def offstage(self) -> list[AnyCreature]:
        """The caller's characters and captives that only some other channel knows."""
        unknown = filterfalse(self.table.is_known, self.characters.values())
        kept = (each.creature for each in unknown if each.on_roster or each.is_captive)
        return _by_name(filter(self.controls, kept))

    @property
    def elsewhere(self) -> list[AnyCreature]:
        """The characters who are in another channel's fight."""
        return _by_name(self.table.elsewhere)

    def scores_of(self, creature: AnyCreature | None) -> dict[str, int]:
        """Return the stats that a roll can name."""
        return self.rules.scores(self.table, creature) if creature else {}

    @property
    def encounter(self) -> Encounter | None:
        return self.table.encounter

    def require_encounter(self) -> Encounter:
        if (encounter := self.encounter) is None:
            raise Refused("There is no fight here. The GM opens one with /encounter start.")
        return encounter

    @property
    def timer(self) -> Timer | None:
        encounter = self.encounter
        return self.records.timers.get(encounter.id) if encounter else None

    @property
    def taken_over(self) -> bool:
        encounter = self.encounter
        return encounter is not None and encounter.taken_over

    # Events

    def record(self, event: Event) -> None:
        self.table.record(event)

    def announce(
        self, text: str, about: CreatureRef | None = None, *, gm_only: bool = False
    ) -> None:
        """Record a plain sentence. If it is `about` a hidden monster, players do not see it."""
        self.record(Announced(text, about, gm_only))

    async def load_arrivals(self) -> None:
        """Read the monsters and the board that an undo or a resume has just brought here."""
        encounter = self.encounter
        if encounter and not self.characters.keys() >= set(encounter.fight.members):
            await self.records.read(Character, tables.characters.c.encounter_id == encounter.id)
        if (saved := self.table.saved_map) and self.table.saved_board is None:
            await self.records.read(SavedBoard, tables.boards.c.map_id == saved.id)
        if saved and not self.characters.keys() >= set(self.table.board.waiting):
            await self.records.read(Character, tables.characters.c.map_id == saved.id)


def _by_name(creatures: Iterable[AnyCreature]) -> list[AnyCreature]:
    return sorted(creatures, key=lambda creature: sort_key(creature.name))
