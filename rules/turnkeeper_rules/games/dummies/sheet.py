"""A creature's sheet, and the values stored on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from annotated_types import Interval, MaxLen

from turnkeeper_rules.core.model.state import HOME, Creature, Label, Name
from turnkeeper_rules.core.model.table import Table
from turnkeeper_rules.games.dummies.gear.items import DummiesItem, WeaponKind

UNAWARE = "unaware"
ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
HIGHEST_SCORE = HIGHEST_SKILL = 20
MOST_SKILLS = 40
MOST_INJURIES = MOST_AFFLICTIONS = 100
QUARTERS = 4
"""Health is measured in quarters of an Injury slot."""
MOST_STRAIN = HIGHEST_WAGES = 1000
SPEED, FASTEST = 30, 1000
MAX_LOAD, HIGHEST_MAX_LOAD = 12, 200
DAY = 24 * 60
LAST_MINUTE = 10**10
LONGEST_JOURNEY = LONGEST_REST = 100
"""In days."""
MOST_HELPERS = 20
"""The retired characters who work on the gear of one rest."""
_MOST_JOBS = 2400
"""The most pieces that `wear.pieces` can split a creature's items into."""

Score = Annotated[int, Interval(ge=1, le=HIGHEST_SCORE)]
Skill = Annotated[int, Interval(ge=0, le=HIGHEST_SKILL)]
Id = Annotated[str, MaxLen(100)]
Block = Literal["injuries", "always", "never", "ask"]
RestKind = Literal["night", "day", "workshop"]


@dataclass(frozen=True)
class Hit:
    """A successful attack that has not yet been applied to its target."""

    attacker: Id
    attacker_name: Name
    weapon: WeaponKind | Literal["unarmed"]
    weapon_name: Label | None
    fills: bool
    """True if the target was unaware, so that the hit fills all its Injury slots."""


@dataclass(frozen=True)
class RestPlan:
    """One creature's share of a rest that is planned and not yet taken."""

    token: Id
    """The same for all who will rest together."""
    kind: RestKind
    unarmored: bool = False
    """It takes its armor off for the rest, and puts it back on afterwards."""
    maintain: Annotated[tuple[Label, ...], MaxLen(_MOST_JOBS)] = ()
    renew: Annotated[tuple[Label, ...], MaxLen(_MOST_JOBS)] = ()
    """The items whose Wear a workshop clears."""
    helpers: Annotated[int, Interval(ge=0, le=MOST_HELPERS)] = 0
    """The retired characters at its place, who share the work."""


@dataclass(frozen=True, kw_only=True)
class Journey:
    """A journey that has stopped short. Each of its travellers holds a copy."""

    token: Id
    """New at each stop, so that an old Carry on button does nothing."""
    to: Label | None
    days: Annotated[int, Interval(ge=1, le=LONGEST_JOURNEY)]
    done: Annotated[int, Interval(ge=0, lt=LONGEST_JOURNEY)] = 0
    checked_on: int | None = None
    """The day whose wandering check has met something, and so is not made again."""
    hungry: bool = False
    """It has stopped once for want of food, and now goes on without."""


@dataclass(frozen=True, kw_only=True)
class Sheet:
    strength: Score = 10
    dexterity: Score = 10
    constitution: Score = 10
    intelligence: Score = 10
    wisdom: Score = 10
    charisma: Score = 10
    fighting: Skill = 1
    morale: Skill = 0
    skills: Annotated[Mapping[Label, Skill], MaxLen(MOST_SKILLS)] = field(default_factory=dict)
    max_injuries: Annotated[int, Interval(ge=1, le=MOST_INJURIES)] = 3
    injuries: Annotated[int, Interval(ge=0, le=MOST_INJURIES)] = 0
    excess_injuries: Annotated[int, Interval(ge=0, le=MOST_INJURIES)] = 0
    """Injuries whose slots an edit took away. They return with the slots, unless one has healed."""
    afflictions: Annotated[int, Interval(ge=0, le=MOST_AFFLICTIONS)] = 0
    strain: Annotated[int, Interval(ge=0, le=MOST_STRAIN)] = 0
    monstrous: bool = False
    beast: bool | None = None
    """None leaves it to `natural.is_beast`."""
    speed_ft: Annotated[int, Interval(ge=0, le=FASTEST)] = SPEED
    max_load: Annotated[int, Interval(ge=1, le=HIGHEST_MAX_LOAD)] = MAX_LOAD
    block: Block = "injuries"
    dragging: bool = False
    engaged: Id | None = None
    """The id of the creature that it last attacked in melee."""
    incoming: Hit | None = None
    """An attack that an earlier version left waiting for the answer to whether it blocks."""
    clock: Annotated[int, Interval(ge=0, le=LAST_MINUTE)] = 0
    """Minutes since the dawn of day 1."""
    camp: RestPlan | None = None
    fed_on: int | None = None
    """The last day on which it had a ration."""
    place: Label = HOME
    journey: Journey | None = None
    exploring: bool = False
    """It is on the road, or has explored since it last travelled or stopped for a whole day."""
    daily_wages: Annotated[int, Interval(ge=0, le=HIGHEST_WAGES)] = 0
    """In coins."""

    @property
    def day(self) -> int:
        """The day that its clock has reached, counted from 1."""
        return self.clock // DAY + 1

    @property
    def free_slots(self) -> int:
        return max(0, self.max_injuries - self.injuries)


DummiesCreature = Creature[Sheet, DummiesItem]
DummiesTable = Table[Sheet, DummiesItem]
