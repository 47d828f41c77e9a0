"""The arguments and results of a ruleset's methods."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from turnkeeper_rules.core.model.events import CreatureRef
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import Condition, Zone

from .command_options import Extras

UNARMED = "unarmed"
"""The weapon name that means attacking without a weapon."""


@dataclass(frozen=True, kw_only=True)
class Attack:
    """How to attack: the options of `/attack`."""

    weapon: str | None = None
    modifier: int = 0
    cost: int | None = None
    """The actions that it takes, if the GM overrides the game's own number."""
    distance: int | None = None
    """In feet."""
    approach: bool = False
    """On a map, move into reach first."""
    aim: Square | None = None
    """The point or the direction of an area. Without one, it is placed over its targets."""
    amount: int | None = None
    """How much to draw from a pool, such as one of healing."""
    extras: Extras = field(default_factory=dict)


@dataclass(frozen=True)
class AttackResult:
    """A summary of one attack, from which its odds are worked out."""

    hit: bool
    harm: Mapping[str, int] = field(default_factory=dict)
    """The harm dealt to the target, keyed by the game's word for it, such as `HP`."""
    tags: tuple[str, ...] = ()
    """Anything else that happened and whose chance is worth showing: keys of `odds_tags`."""


@dataclass(frozen=True)
class Forecast:
    """The exact odds of one attack."""

    hit: Fraction
    harm: Mapping[str, Fraction]
    """The average harm over hits and misses, keyed by the game's word for it."""
    drop: Fraction
    """The chance that the target is down afterwards."""
    tags: Mapping[str, Fraction] = field(default_factory=dict, compare=False)
    """The chance of each of the game's `odds_tags` that is possible."""
    note: str = field(default="", compare=False)
    """A sentence on what the figures cover, if that is not plain."""


@dataclass(frozen=True, kw_only=True)
class Check:
    """The options of `/check`."""

    ability: str
    skill: str | None = None
    difficulty: int | None = None
    is_save: bool = False
    """It is rolled against harm or a condition, as the `save` option of a command."""
    extras: Extras = field(default_factory=dict)


Task = Literal["search", "disarm", "pick", "force", "sneak"]


@dataclass(frozen=True)
class CheckResult:
    """A summary of one check, from which its odds are worked out."""

    tested: str
    """The full name of what was tested."""
    passed: bool | None
    """None if the check has no verdict without a difficulty, and was given none."""
    notes: tuple[str, ...] = ()
    """A sentence on each thing that the rule assumed or added."""
    total: int | None = None
    """What was rolled, in a game whose checks come to a number."""


@dataclass(frozen=True, kw_only=True)
class Heal:
    """The options of `/heal`."""

    means: str | None = None
    amount: str | None = None
    condition: str | None = None
    extras: Extras = field(default_factory=dict)


@dataclass(frozen=True)
class Health:
    """How hurt a creature is. Its health bar is `left` out of `most`."""

    left: int
    most: int
    text: str
    """Such as `9/15 HP`."""


class Speeds(NamedTuple):
    """How many times its speed a creature can move in this turn."""

    free: int
    most: int
    """With a dash, which `Ruleset.after_move` charges for."""


class Placed(NamedTuple):
    """A zone, with its owner's id and the condition that keeps it there."""

    owner: str
    condition: Condition
    zone: Zone


@dataclass(frozen=True, kw_only=True)
class Question:
    """A choice that play waits on, for a creature's player or the GM to make."""

    asked: CreatureRef
    text: str
    """Everyone reads it, unless the creature's stats are hidden. Then only the GM does."""
    answers: Mapping[str, str]
    """Up to five answers, each a short word, with its button's label."""
    default: str
    """The answer when nobody gives one."""
