"""The models of a JSON export. Old exports must stay readable, so a new field needs a default."""

from collections.abc import Mapping
from typing import Annotated, Any, Generic, Self

from annotated_types import Ge, Interval, MaxLen
from pydantic import AfterValidator, BaseModel, StringConstraints

from turnkeeper.play.people import portraits
from turnkeeper.store.records import AskResult
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.gear.offers import Offers
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.core.model.maps import BattleMap, Board
from turnkeeper_rules.core.model.options import Options
from turnkeeper_rules.core.model.state import (
    PARTY,
    AnyCreature,
    Condition,
    Creature,
    Effect,
    Fight,
    GroupAttack,
    ItemT,
    Label,
    Name,
    Notes,
    Orders,
    SheetT,
)
from turnkeeper_rules.core.parsing.stats import Stats
from turnkeeper_rules.core.random_tables.model import RandomTable

FORMAT = 1
ID = r"^[0-9a-f]{16}$"

_END_OF_YEAR_9999 = 253_402_300_799
# Rules may split a stack, and so take a creature a little past the limit.
_MOST_ITEMS = 2 * limits.ITEMS_CARRIED

Id = Annotated[str, StringConstraints(pattern=ID)]
DiscordId = Annotated[str, StringConstraints(pattern=r"^([1-9][0-9]{0,17}|[1-8][0-9]{18})$")]
"""Digits that fit a signed 64-bit database column."""
Difficulty = Annotated[int, Interval(ge=limits.LOWEST_DIFFICULTY, le=limits.HIGHEST_DIFFICULTY)]


class CharacterEntry(BaseModel, Generic[SheetT, ItemT], extra="allow"):
    """A character or monster. Extra fields hold the game's summary of its sheet, such as `hp`."""

    id: Id
    name: Name
    player: DiscordId | None = None
    former_player: DiscordId | None = None
    """The user who may claim this character after an import."""
    player_forgotten: bool = False
    """Its player used /forget-me. The GM runs it, but unlike a monster it stays after a fight."""
    side: Label = PARTY
    true_side: Label | None = None
    """Its own side, while magic has it fight for another."""
    hidden: bool = False
    conditions: tuple[Label, ...] = ()
    rounds_left: Mapping[Label, Annotated[int, Ge(1)]] = {}
    """The rounds left of each timed condition."""
    effects: Mapping[Label, Effect] = {}
    """What each condition does, if it is more than a label."""
    given: Annotated[tuple[Condition, ...], MaxLen(2 * limits.CONDITIONS)] = ()
    """In full, each condition of a name that an action has given."""
    sheet: SheetT
    items: Annotated[tuple[ItemT, ...], MaxLen(_MOST_ITEMS)] = ()
    orders: Orders | None = None
    portrait: Annotated[str, AfterValidator(portraits.checked)] | None = None
    notes: Notes = ""
    waiting_attacks: GroupAttack | None = None
    only_in: DiscordId | None = None
    """The one channel that knows of it, if the players have yet to meet it."""
    last_in: DiscordId | None = None
    """The private channel where it last changed."""
    at: Label | None = None
    """Its square, which is a summary of `maps`."""

    @classmethod
    def of(cls, rules: AnyRuleset, creature: AnyCreature, **more: str | bool | None) -> Self:
        copied = ("id", "name", "side", "true_side", "hidden", "sheet", "items", "orders")
        given = {condition.name for condition in creature.conditions if condition.cause}
        plain = [condition for condition in creature.conditions if condition.name not in given]
        fields: dict[str, Any] = {
            **{name: getattr(creature, name) for name in copied},
            "portrait": creature.portrait and portraits.lasting(creature.portrait),
            "notes": creature.notes,
            "waiting_attacks": creature.waiting_attacks,
            "conditions": tuple({condition.name: None for condition in creature.conditions}),
            "rounds_left": {each.name: each.rounds for each in plain if each.rounds},
            "effects": {each.name: each.effect for each in plain if each.effect},
            "given": tuple(each for each in creature.conditions if each.name in given),
        }
        return cls.model_construct(None, **fields, **more, **rules.figures(creature))

    @property
    def user(self) -> str | None:
        """The Discord id of whoever may claim it after an import."""
        return self.player or self.former_player

    @property
    def has_had_a_player(self) -> bool:
        return self.user is not None or self.player_forgotten

    def creature(self, player: str | None = None) -> Creature[SheetT, ItemT]:
        return Creature(
            id=self.id,
            name=self.name,
            sheet=self.sheet,
            side=self.side,
            true_side=self.true_side,
            player=player,
            hidden=self.hidden,
            conditions=tuple(
                condition
                for name in self.conditions
                for condition in [given for given in self.given if given.name == name]
                or [Condition(name, self.rounds_left.get(name), self.effects.get(name))]
            ),
            items=self.items,
            orders=self.orders,
            portrait=self.portrait,
            notes=self.notes,
            waiting_attacks=self.waiting_attacks,
        )


AnyEntry = CharacterEntry[Any, Any]


class EncounterEntry(BaseModel):
    """An open fight. `round`, `order` and `to_act` are summaries of `fight`."""

    channel: DiscordId | None = None
    name: Name
    round: int
    order: tuple[str, ...]
    to_act: Mapping[str, int]
    options: Options = {}
    fight: Fight
    pause: dict[str, Any] | None = None
    """Its shape depends on the game, and so `stored_pauses` reads it."""


class AskEntry(BaseModel):
    """A check that the GM has asked for, and that still waits for rolls."""

    id: Id
    channel: DiscordId | None = None
    ability: str
    skill: str | None = None
    difficulty: Difficulty | None = None
    extras: Mapping[str, bool | int | str] = {}
    tested: Annotated[str, MaxLen(4 * limits.NAME_LENGTH)]
    secret: bool = False
    waiting: tuple[Id, ...]
    results: tuple[AskResult, ...] = ()


class PileEntry(BaseModel, Generic[ItemT]):
    channel: DiscordId | None = None
    encounter: Annotated[int, Ge(0)] | None = None
    """The position in `encounters` of a waiting fight that it follows."""
    items: tuple[ItemT, ...]


class MapEntry(BaseModel):
    channel: DiscordId | None = None
    encounter: Annotated[int, Ge(0)] | None = None
    """The position in `encounters` of the fight that is on it."""
    map: BattleMap
    board: Board
    picture: str | None = None
    """The background, as a JPEG in base64."""


class MonsterEntry(BaseModel):
    name: Name
    stats: Stats
    orders: Orders | None = None


class HomebrewEntry(BaseModel):
    name: Name
    text: str
    waiting: bool = False
    """No GM has approved it yet."""


class EventEntry(BaseModel):
    kind: str
    data: dict[str, Any]


class LogEntry(BaseModel):
    channel: DiscordId | None = None
    at: Annotated[int, Interval(ge=0, le=_END_OF_YEAR_9999)]
    by: DiscordId | None = None
    undone: bool = False
    faces: tuple[int, ...] = ()
    events: tuple[EventEntry, ...]


class CharacterExport(BaseModel, Generic[SheetT, ItemT]):
    format: int = FORMAT
    ruleset: str
    characters: tuple[CharacterEntry[SheetT, ItemT], ...]


class Export(BaseModel, Generic[SheetT, ItemT]):
    """A campaign without its `log`, which can be long and is handled one entry at a time."""

    format: int = FORMAT
    ruleset: str
    name: Name
    options: Options
    public_channels: tuple[DiscordId, ...] | None = None
    """The channels that every player could see. An older file does not say."""
    characters: tuple[CharacterEntry[SheetT, ItemT], ...]
    retired: tuple[CharacterEntry[SheetT, ItemT], ...] = ()
    encounters: tuple[EncounterEntry, ...]
    asks: tuple[AskEntry, ...] = ()
    piles: tuple[PileEntry[ItemT], ...] = ()
    bestiary: tuple[MonsterEntry, ...] = ()
    random_tables: tuple[RandomTable, ...] = ()
    homebrew: tuple[HomebrewEntry, ...] = ()
    shop: Offers = ()
    maps: tuple[MapEntry, ...] = ()


def export_type(rules: AnyRuleset) -> type[Export[Any, Any]]:
    return Export[rules.sheet_type, rules.item_type]  # type: ignore[name-defined]


def entry_type(rules: AnyRuleset) -> type[AnyEntry]:
    return CharacterEntry[rules.sheet_type, rules.item_type]  # type: ignore[name-defined]
