"""What the rows of a campaign hold. Each is stored whole, so a new field needs a default."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal

from sqlalchemy import Table
from typing_extensions import TypeVar

from turnkeeper_rules.core.gear.offers import Offers
from turnkeeper_rules.core.interface.values import Check
from turnkeeper_rules.core.model.maps import EMPTY_BOARD, BattleMap, Board
from turnkeeper_rules.core.model.options import Options
from turnkeeper_rules.core.model.pauses import AnyPause
from turnkeeper_rules.core.model.state import Creature, Fight, ItemT, Name, Orders, SheetT
from turnkeeper_rules.core.parsing.names import fold
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.random_tables.model import RandomTable

from . import tables

PauseT = TypeVar("PauseT", default=AnyPause)


def new_id() -> str:
    """Make an id. The database does not, so that rules can name a thing before it is saved."""
    return secrets.token_hex(8)


@dataclass(frozen=True, kw_only=True)
class Record:
    table: ClassVar[Table]
    id: str = field(default_factory=new_id)

    def lookups(self) -> dict[str, object]:
        """Return the values of the columns by which it is looked up."""
        return {}


@dataclass(frozen=True, kw_only=True)
class Campaign(Record):
    table = tables.campaigns
    guild_id: int
    ruleset: str
    name: Name
    options: Options = field(default_factory=dict)

    def lookups(self) -> dict[str, object]:
        return {"guild_id": self.guild_id}


@dataclass(frozen=True, kw_only=True)
class Link(Record):
    """Ties a channel, and the threads under it, to a campaign."""

    table = tables.channels
    channel_id: int

    def lookups(self) -> dict[str, object]:
        return {"channel_id": self.channel_id}


@dataclass(frozen=True, kw_only=True)
class Member(Record):
    """A person's part in one campaign. Who they are on Discord is in the row's `user_id` alone."""

    table = tables.members
    gm: bool = False
    away_until: int | None = None
    using: Mapping[int, str] = field(default_factory=dict)
    """The character chosen in each channel, latest last."""

    def is_away(self, now: int) -> bool:
        return self.away_until is not None and now < self.away_until


@dataclass(frozen=True, kw_only=True)
class Encounter(Record, Generic[PauseT]):
    table = tables.encounters
    channel_id: int | None
    """None while an imported fight waits for a channel."""
    name: Name
    fight: Fight = field(default_factory=Fight)
    options: Options = field(default_factory=dict)
    paused: Literal["gm", "idle", "unreachable", "stalled"] | None = None
    stalled_in: int = 0
    """The round in which the bot last paused it for going nowhere."""
    missed: tuple[str, ...] = ()
    """Creatures whose turns were played for them since any player last acted."""
    extended_to: int | None = None
    """The GM has allowed this turn until then."""
    taken_over: bool = False
    """The GM is playing this turn for the players."""
    pause: PauseT | None = None
    """The deed that waits for answers."""

    def lookups(self) -> dict[str, object]:
        return {"channel_id": self.channel_id}


@dataclass(frozen=True)
class AskResult:
    """How one creature did. It has the name too, since a monster may be gone by the summary."""

    id: str
    name: Name
    hidden: bool
    passed: bool | None
    """None if the check has no verdict without a difficulty."""
    total: int | None = None


@dataclass(frozen=True, kw_only=True)
class Ask(Record):
    """A check that the GM has called for. It is deleted once nobody is left to roll."""

    table = tables.asks
    channel_id: int
    parent_id: int | None = None
    """The channel that its thread is under, so that unlinking that channel finds it."""
    ability: str
    skill: str | None = None
    difficulty: int | None = None
    extras: Mapping[str, bool | int | str] = field(default_factory=dict)
    tested: str
    """The game's full name for the ability and the skill."""
    secret: bool = False
    waiting: tuple[str, ...]
    """The creatures that have not rolled."""
    results: tuple[AskResult, ...] = ()

    @property
    def check(self) -> Check:
        return Check(
            ability=self.ability, skill=self.skill, difficulty=self.difficulty, extras=self.extras
        )

    def lookups(self) -> dict[str, object]:
        return {"channel_id": self.channel_id}


@dataclass(frozen=True, kw_only=True)
class Proposal(Record):
    """An action that waits for the players to agree. Undo never brings one back."""

    table = tables.proposals
    channel_id: int
    parent_id: int | None = None
    kind: str
    options: Mapping[str, bool | int | str | tuple[str, ...] | None]
    """The fields of the `PartyAction` of that kind."""
    summary: str
    scene: str
    waiting: tuple[str, ...]
    """The members who have not agreed."""
    deadline_at: int

    def lookups(self) -> dict[str, object]:
        return {"channel_id": self.channel_id}


@dataclass(frozen=True, kw_only=True)
class Timer:
    """The reminder and deadline of an ask, or of a fight's wait. `deadlines` owns its changes."""

    token: str = field(default_factory=new_id)
    """Identifies this wait on buttons and notices. It is never used again, not even after undo."""
    terms: str = ""
    """What the times below were worked out from. If that changes, they are worked out again."""
    remind_at: int | None = None
    deadline_at: int | None = None
    overdue: bool = False
    held: bool = False
    """A turn that the bot played was undone, so it plays for nobody until the turn passes."""
    missed_in_a_row: Mapping[str, int] = field(default_factory=dict)
    """By member id, the deadlines missed since they last acted. Each new wait takes it over."""
    missed_at: Mapping[str, tuple[tuple[int, int], ...]] = field(default_factory=dict)
    """The turn and the extension of each of those, so that none counts twice after an undo."""
    handed_over: Literal["asked", "late"] | None = None
    """Why the bot stands in for the GM, until a player is up or the fight begins."""
    alone_since: int | None = None
    """The round since which only the bot has played."""
    begin_at: int | None = None
    """When a fight that everyone has joined begins. It would tell of hidden monsters if shown."""

    @property
    def wake_at(self) -> int | None:
        """When the scheduler should next look at it."""
        due = self.remind_at or (None if self.overdue else self.deadline_at)
        return min(filter(None, (due, self.begin_at)), default=None)


@dataclass(frozen=True, kw_only=True)
class Character(Record, Generic[SheetT, ItemT]):
    """Any creature, monsters too. It shares the creature's id."""

    table = tables.characters
    creature: Creature[SheetT, ItemT]
    encounter_id: str | None = None
    map_id: str | None = None
    """The map on which it waits for the next fight."""
    retired: bool = False
    claimant: str | None = None
    """The member who played it before an import, and may claim it."""
    only_in: int | None = None
    """The one channel that knows of it, if it was made where not every player can see."""
    last_in: int | None = None
    """The channel where it last changed. Only those who can see that may know how it fares."""

    @property
    def on_roster(self) -> bool:
        return not self.retired and not self.creature.is_monster

    @property
    def is_captive(self) -> bool:
        is_kept_elsewhere = self.retired or self.encounter_id or self.map_id
        return self.creature.is_monster and not is_kept_elsewhere

    def lookups(self) -> dict[str, object]:
        # Every command loads the rows that have a roster name. A captive's must clash with none.
        captive = f"captive {self.id}" if self.is_captive else None
        return {
            "encounter_id": self.encounter_id,
            "map_id": self.map_id,
            "member_id": self.creature.player,
            "roster_name": fold(self.creature.name) if self.on_roster else captive,
        }


AnyCharacter = Character[Any, Any]


@dataclass(frozen=True, kw_only=True)
class Pile(Record, Generic[ItemT]):
    """What lies on the ground in one channel."""

    table = tables.piles
    channel_id: int | None
    """None while an imported pile waits for a channel."""
    items: tuple[ItemT, ...] = ()
    follows: str | None = None
    """The id of a fight that waits for a channel, and will take the pile along."""

    def lookups(self) -> dict[str, object]:
        return {"channel_id": self.channel_id}


@dataclass(frozen=True, kw_only=True)
class SavedMap(Record):
    table = tables.maps
    channel_id: int | None
    """None while it is put aside, or was imported and waits for a channel."""
    map: BattleMap
    follows: str | None = None
    """The id of a fight that waits for a channel, and will take the map along."""

    def lookups(self) -> dict[str, object]:
        return {"channel_id": self.channel_id}


@dataclass(frozen=True, kw_only=True)
class SavedBoard(Record):
    """Each map has one."""

    table = tables.boards
    map_id: str
    board: Board = EMPTY_BOARD

    def lookups(self) -> dict[str, object]:
        return {"map_id": self.map_id}


@dataclass(frozen=True, kw_only=True)
class Monster(Record):
    """An entry of the bestiary."""

    table = tables.bestiary
    name: Name
    stats: Stats
    orders: Orders | None = None

    def lookups(self) -> dict[str, object]:
        return {"folded_name": fold(self.name)}


@dataclass(frozen=True, kw_only=True)
class SavedTable(Record):
    """One of the GM's random tables."""

    table = tables.random_tables
    random_table: RandomTable

    def lookups(self) -> dict[str, object]:
        return {"folded_name": fold(self.random_table.name)}


@dataclass(frozen=True, kw_only=True)
class Shop(Record):
    """A campaign's price list. It has at most one."""

    table = tables.shops
    offers: Offers = ()


@dataclass(frozen=True, kw_only=True)
class Homebrew(Record):
    """One of a campaign's own spells or features, in its game's notation."""

    table = tables.homebrew
    name: Name
    text: str
    waiting: bool = False
    """A player wrote it, and no GM has approved it yet."""
    author: str | None = None
    """The member who may change it while it waits."""
