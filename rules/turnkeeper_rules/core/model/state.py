"""Creatures, items and the fight. These are stored as they are, so a new field needs a default."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Generic, Literal, TypeVar

from annotated_types import Ge, Interval, Len, MaxLen

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.wording import counted

PARTY = "party"
FOES = "foes"
SUMMONED = "summoned"
"""The true side of a creature that a spell has made."""
HOME = "Home"
"""The first place, and the only one in a game without travel."""

_LONG = 100

Name = Annotated[str, Len(1, limits.NAME_LENGTH)]
Label = Annotated[str, Len(1, limits.LABEL_LENGTH)]
Notes = Annotated[str, MaxLen(limits.NOTES_LENGTH)]


Points = Annotated[int, Interval(ge=-limits.MODIFIER, le=limits.MODIFIER)]
Phrase = Annotated[str, Len(1, 200)]
Amounts = Annotated[tuple[Label, ...], MaxLen(limits.AMOUNTS_IN_AN_EFFECT)]


@dataclass(frozen=True, kw_only=True)
class Effect:
    """What a condition does. A positive modifier helps its bearer."""

    damage: Amounts = ()
    """Dealt as the bearer's turn starts. Each is an amount as `/damage` takes it."""
    healing: Amounts = ()
    attacks: Points = 0
    checks: Points = 0
    defence: Points = 0
    no_actions: bool = False
    helpless: bool = False
    modifiers: Annotated[tuple[Phrase, ...], MaxLen(limits.MODIFIERS_IN_AN_EFFECT)] = ()
    """All else that it does, each as `modifiers.read` takes it: `+1d4 saves`, `resist fire`."""

    def __str__(self) -> str:
        modifiers = {"attacks": self.attacks, "checks": self.checks, "defence": self.defence}
        flags = {"no actions": self.no_actions, "helpless": self.helpless}
        parts = (
            *(f"{each} damage" for each in self.damage),
            *(f"{each} healing" for each in self.healing),
            *(f"{points:+} {name}" for name, points in modifiers.items() if points),
            *(name for name, raised in flags.items() if raised),
            *self.modifiers,
        )
        return ", ".join(parts)


End = Literal[
    "giver starts",
    "giver ends",
    "giver next ends",
    "bearer starts",
    "bearer ends",
    "bearer next ends",
    "bearer leaves",
]
"""A point of someone's turn, or the bearer's leaving the zone that gave it."""
Grants = Annotated[tuple[tuple[Label, Annotated[str, MaxLen(1000)]], ...], MaxLen(4)]
"""Actions that a condition gives its bearer: the name of each, and what it does."""
Coordinate = Annotated[int, Interval(ge=0, lt=limits.MAP_SIDE)]


@dataclass(frozen=True, kw_only=True)
class Zone:
    """A lasting area. It lies on `squares`, moves with its owner, or holds `members` off a map."""

    squares: Annotated[tuple[tuple[Coordinate, Coordinate], ...], MaxLen(limits.MAP_SIDE**2)] = ()
    aura: Annotated[int, Interval(ge=0, le=limits.FEET)] | None = None
    """The feet around its owner."""
    members: Annotated[tuple[str, ...], MaxLen(limits.CHARACTERS_IN_A_CAMPAIGN)] = ()
    rough: bool = False
    solid: bool = False
    each_step: bool = False
    """Every step into one of its squares counts as entering it."""
    fringe: Annotated[tuple[tuple[Coordinate, Coordinate], ...], MaxLen(limits.MAP_SIDE**2)] = ()
    """Squares beside it, which count as inside for one who ends a turn there."""


@dataclass(frozen=True, kw_only=True)
class Cause:
    """Whose action gave a condition, and what ends it besides its rounds."""

    giver: str
    """A creature's id."""
    action: Name
    held: bool = False
    """By the giver's concentration."""
    until: End | None = None
    once: bool = False
    """It ends when it has changed a roll."""
    save: tuple[Label, int] | None = None
    """The ability and the difficulty of a save at the end of each of the bearer's turns."""
    escape: int | None = None
    """The difficulty of breaking free."""
    grants: Grants = ()
    riders: Annotated[tuple[tuple[Label, Annotated[str, MaxLen(1000)]], ...], MaxLen(16)] = ()
    """What the condition does to its bearer later: each moment, with the text of an action."""
    tally: tuple[int, int] = (0, 0)
    """The saves passed and failed, where it takes several to settle it."""
    max_hp: int = 0
    """What it adds to the bearer's most hit points."""
    tied_to: Label | None = None
    """Another condition from the same action, with which it ends."""
    level: Annotated[int, Interval(ge=0, le=9)] | None = None
    """Of the spell, if it is one."""
    form: Name | None = None
    """The monster that it summons, or whose shape it gives."""
    manner: Label | None = None
    """How that monster differs from its kind, in its game's words."""
    count: Annotated[int, Interval(ge=0, le=100)] = 0
    """What is left of what it made: creatures, duplicates or turns."""
    ward: int | None = None
    """The difficulty of aiming harm at the bearer."""
    zone: Zone | None = None
    """The area that the action left. Its giver bears this condition for as long as that lasts."""


@dataclass(frozen=True)
class Condition:
    """A creature can bear one name several times, from different givers. That adds nothing up."""

    name: Label
    rounds: Annotated[int, Ge(1)] | None = None
    effect: Effect | None = None
    cause: Cause | None = None

    def __str__(self) -> str:
        is_long = self.cause and self.rounds and self.rounds >= _LONG
        left = length_of(self.rounds) if is_long and self.rounds else self.rounds
        on = self.cause and self.name == "concentrating" and self.cause.action
        details = "; ".join(str(part) for part in (on, left, self.effect) if part)
        return f"{self.name} ({details})" if details else self.name


def length_of(rounds: int) -> str:
    """Word a number of rounds. Many are given in minutes, of which each has ten."""
    if rounds >= _LONG and not rounds % 600:
        return counted(rounds // 600, "hour")
    return counted(rounds // 10, "minute") if rounds >= _LONG else counted(rounds, "round")


@dataclass(frozen=True, kw_only=True)
class Item:
    name: Label
    kind: str = "gear"
    count: Annotated[int, Interval(ge=1, le=limits.AMOUNT)] = 1
    equipped: bool = False
    stored: bool = False
    place: Label = HOME
    """Where it lies, if it is on the pile or stored."""


Preference = Literal["nearest", "weakest", "strongest", "casters", "whoever hit me"]
Style = Literal["smart", "charge", "keep away", "hold", "guard"]
Flight = Literal["never", "bloodied", "reeling"]
Moment = Literal["deadline", "turn", "always"]


@dataclass(frozen=True, kw_only=True)
class Orders:
    """How the bot plays a creature's turn. What is None is left to the creature's default."""

    target: str | None = None
    """A foe's id. Once it is gone, `prefers` decides."""
    prefers: Preference | None = None
    weapon: str | None = None
    distance: Annotated[int, Ge(0)] | None = None
    style: Style | None = None
    """By default one without a player is smart, and a character just attacks."""
    ward: str | None = None
    """The id of whom it guards."""
    flee: Flight = "never"
    spend: bool | None = None
    """It may use what is limited. By default a monster may, and a character may not."""
    when: Moment = "deadline"

    @property
    def lasting(self) -> "Orders | None":
        """What outlasts a fight, or the one turn that was ordered. A plain attack does not."""
        when: Moment = "always" if self.when == "always" else "deadline"
        manner = replace(self, target=None, weapon=None, distance=None, when=when)
        return None if manner == Orders(prefers=self.prefers) else manner


@dataclass(frozen=True, kw_only=True)
class GroupAttack:
    """What an earlier version stored of a group's attacks, when a question interrupted them."""

    attackers: Annotated[tuple[str, ...], Len(1, limits.CREATURES_IN_A_FIGHT)]
    target: str | None
    """None under standing orders that name no foe."""
    times: Annotated[int, Interval(ge=1, le=limits.ATTACKS_AT_ONCE)] = 1
    """The most attacks that each makes. Standing orders spend the whole turn instead."""
    made: Annotated[int, Ge(0)] = 0
    """How many the first attacker has made."""
    done: bool = False
    """The turn of each ends with its attacks."""
    by: Literal["player", "gm", "orders"] = "player"
    weapon: str | None = None
    modifier: Annotated[int, Interval(ge=-limits.AMOUNT, le=limits.AMOUNT)] = 0
    cost: Annotated[int, Ge(0)] | None = None
    distance: Annotated[int, Ge(0)] | None = None
    approach: bool = False
    extras: Mapping[str, bool | int | str | None] = field(default_factory=dict)


SheetT = TypeVar("SheetT")
ItemT = TypeVar("ItemT", bound=Item)


@dataclass(frozen=True, kw_only=True)
class Creature(Generic[SheetT, ItemT]):
    id: str
    name: Name
    sheet: SheetT
    side: Label = PARTY
    true_side: Label | None = None
    """Its own side, while magic has it fight for another. The bot then plays it."""
    player: str | None = None
    """The id of the campaign member who plays it; never a Discord id."""
    hidden: bool = False
    conditions: Annotated[tuple[Condition, ...], MaxLen(2 * limits.CONDITIONS)] = ()
    items: tuple[ItemT, ...] = ()
    orders: Orders | None = None
    portrait: str | None = None
    notes: Notes = ""
    file: int = 0
    """Its place in the party's marching order, from 1. Those with none come last."""
    waiting_attacks: GroupAttack | None = None
    """Only read, for `Ruleset.inherited_pause`."""

    @property
    def is_monster(self) -> bool:
        """True if it is outside the party, with no player. A monster is deleted after its fight."""
        return (self.true_side or self.side) != PARTY and self.player is None

    def has(self, *names: str) -> bool:
        """Check whether the creature has any of these conditions."""
        for each in self.conditions:  # noqa: SIM110 - Simulation's hottest line, and `any` is slow.
            if each.name in names:
                return True
        return False


AnyCreature = Creature[Any, Any]


@dataclass(frozen=True, kw_only=True)
class InitiativeSlot:
    """One position in the order, held by one creature or by a whole side."""

    key: str
    rank: Annotated[tuple[int, ...], Len(1)]
    """The initiative rolled, followed by any tie-breakers. Higher goes first."""
    arrival: int
    members: tuple[str, ...]
    late: bool = False
    """Surprised: goes last in this round."""


@dataclass(frozen=True, kw_only=True)
class Readied:
    """Actions kept back from a turn, for one command before the next."""

    trigger: Annotated[str, Len(1, limits.TRIGGER_LENGTH)]
    actions: Annotated[int, Interval(ge=0, le=100)]
    used: bool = False


@dataclass(frozen=True, kw_only=True)
class Fight:
    members: Annotated[tuple[str, ...], MaxLen(limits.CREATURES_IN_A_FIGHT)] = ()
    """In the order of joining."""
    order: tuple[InitiativeSlot, ...] = ()
    round: Annotated[int, Ge(0)] = 0
    """0 until the fight begins."""
    turn: int = 0
    """Counts up whenever the turn passes."""
    current: tuple[str, ...] = ()
    """The keys of the slots whose turn it is."""
    spent: Mapping[str, int] = field(default_factory=dict)
    """The actions used by each creature that is up. Only those who are up have an entry."""
    moved: Mapping[str, Annotated[int, Interval(ge=0, le=limits.FEET)]] = field(
        default_factory=dict
    )
    """The feet that each has moved in this turn, in a game that does not count actions."""
    used: Mapping[str, Annotated[tuple[Phrase, ...], MaxLen(500)]] = field(default_factory=dict)
    """What each has used since its turn last began, in its game's words, such as `reaction`."""
    acted: tuple[str, ...] = ()
    """Who is up and has acted. `spent` cannot say: some actions are free, and some turns short."""
    done: tuple[str, ...] = ()
    """Who has finished this turn."""
    decided: bool = False
    """No more than one side is standing."""
    contested: bool = False
    """More than one side has stood in it."""
    readied: Mapping[str, Readied] = field(default_factory=dict)
    delayed: tuple[str, ...] = ()
    """Whose turn has started once already, and has been put off."""
    moves: Mapping[str, str | None] = field(default_factory=dict)
    """Who moves to after whom, or to the top, when the round ends."""
    leaders: Mapping[str, str] = field(default_factory=dict)
    """For each monster that shares a turn, the one whose slot it takes."""
    uncounted: Mapping[str, tuple[Label, ...]] = field(default_factory=dict)
    """The conditions that each creature gained in its own turn, which does not count."""
    departed: tuple[Name, ...] = ()
    """The names of monsters that have left, so that their numbers are not used again."""
    hit_by: Mapping[str, str] = field(default_factory=dict)
    """Who last hit each creature."""
    nerve_checks: Mapping[str, int] = field(default_factory=dict)
    """How many of its side's losses each has checked its nerve for, when the bot played it."""
    retreating: tuple[str, ...] = ()
    """Who has called for a retreat."""
    xp: Annotated[int, Ge(0)] = 0
    """What the defeated who have already left it were worth, in a game with experience."""
    left_early: tuple[str, ...] = ()
    """The characters who fought and have left, and still share in that."""
