"""An action as the rules run it: a header that says when and on whom, and steps that say what."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, Self

from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.model.state import Effect, End, Grants

from .formulas import Formula

ACTION, BONUS_ACTION, REACTION = "action", "bonus action", "reaction"
ONE_ATTACK, LEGENDARY, FREE, PASSIVE = "one attack", "legendary action", "no action", "passive"

When = Literal[
    "hit",
    "targeted by a spell",
    "taking damage",
    "a foe leaves reach",
    "a spell is cast",
    "failing a save",
    "hitting",
    "its turn starts",
    "its turn ends",
    "dropping",
    "it dies",
    "missing",
    "attacked",
    "attacking",
    "an ally is attacked",
    "a foe hits",
    "a foe would fell an ally",
    "failing a check",
    "felling a foe",
    "resting",
]
"""The moments that can trigger an action. Each reads as a `does` has it, after “when”."""

BRACKETS = r"\[((?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])+)\]"
"""A pattern for notation within notation, three deep at most."""


class Damage(NamedTuple):
    formula: Formula
    type: str = ""
    facts: tuple[str, ...] = ()
    """It is dealt only while these hold."""

    def __str__(self) -> str:
        text = f"{self.formula} {self.type or ('' if self.formula.dice else 'damage')}".strip()
        return f"{text} ({' '.join(self.facts)})" if self.facts else text


class Limit(NamedTuple):
    most: int
    rest: Literal["short", "long"] | None = None
    recharge: int | None = None
    """The lowest face of a d6 that brings it back."""

    def __str__(self) -> str:
        if self.recharge:
            return f"recharge {self.recharge}"
        return f"{self.most} per {self.rest} rest" if self.rest else f"{self.most}, never refilled"


class Supply(NamedTuple):
    """The item that an action draws on."""

    verb: Literal["shoots", "consumes", "spends"]
    item: str
    charges: int = 0

    def __str__(self) -> str:
        charges = f" {self.charges} {'charge' if self.charges == 1 else 'charges'} of"
        return f"{self.verb}{charges if self.charges else ''} {self.item}"


class Step:
    """One thing that an action does to its targets. `Run` has a method for each kind."""


Steps = tuple[Step, ...]


class Lasting(Step):
    """A step that leaves a condition, which concentration can hold."""


class Clause(Step):
    """A step that is written as one clause. `str` gives a text that its pattern matches.

    After an attack bonus, a DC or a contest, it is part of what that roll leads to.
    """

    pattern: ClassVar[str]
    harms: ClassVar[bool] = False
    """It is for use against someone."""
    worth: ClassVar[float] = 0
    """In turns of its user's fighting, if a duel cannot show what it does."""
    is_passive: ClassVar[bool] = False
    """It is never played: a rule looks for it among a creature's passive actions."""
    trigger: ClassVar[When | None] = None
    """The only moment that it suits."""
    needs_condition: ClassVar[bool] = False
    follows_a_drop: ClassVar[bool] = False
    """It is played even after a hit that has dropped its target."""
    follows_roll: ClassVar[bool] = True

    @classmethod
    def read(cls, found: re.Match[str]) -> Self:
        return cls()


def inner_texts(step: Step) -> tuple[str, ...]:
    """Return the notation that a clause holds in square brackets."""
    return getattr(step, "inner", ())


def outcomes_of(step: Step) -> tuple[str, ...]:
    """Return the outcomes of a save that a clause is for, if it means nothing without one."""
    return getattr(step, "outcomes", ())


@dataclass(frozen=True)
class Deal(Step):
    """Damage. It is rolled once, however many steps and targets share it."""

    parts: tuple[Damage, ...]
    halved: bool = False


@dataclass(frozen=True)
class AttackRoll(Step):
    bonus: Formula
    damage: Deal
    on_hit: Steps = ()
    """What follows the damage."""


@dataclass(frozen=True)
class SavingThrow(Step):
    ability: str | None
    dc: int | None
    """An old-school save has neither of these."""
    on_failure: Steps
    on_success: Steps = ()


@dataclass(frozen=True)
class Contest(Step):
    skill: str
    against: tuple[str, ...]
    """The target rolls the best of these. With none, it is every foe's passive Perception."""
    on_winning: Steps = ()


@dataclass(frozen=True)
class Restore(Step):
    formula: Formula | None
    """None for as much as its user says, which spends that many uses."""
    temporary: bool = False


@dataclass(frozen=True)
class Give(Step):
    condition: str
    effect: Effect | None = None
    rounds: int | None = None
    until: End | None = None
    once: bool = False
    save: tuple[str, int] | None = None
    escape: int | None = None
    tied_to: str | None = None
    """It is given only with this other condition, and ends with it."""
    grants: Grants = ()


@dataclass(frozen=True)
class Lift(Step):
    """End the first of these conditions that the target has."""

    conditions: tuple[str, ...]


@dataclass(frozen=True)
class Push(Step):
    feet: int


@dataclass(frozen=True)
class Escape(Step):
    """Roll to break free of a hold."""


@dataclass(frozen=True)
class Gain(Step):
    """Add to what the target can do in this turn."""

    what: Literal["extra dash", "extra action"]


@dataclass(frozen=True)
class LayZone(Step):
    rough: bool = False
    acts_on: tuple[str, ...] = ()
    """Of `zone_details.MOMENTS`. With none, its conditions last while inside."""
    steps: Steps = ()
    rounds: int | None = None
    solid: bool = False
    inside: str | None = None
    """A condition that everyone in it has."""
    until_saved: bool = False
    drifts: int = 0
    movable: int = 0
    moved_by: str = ""
    """What moving it costs, if not an action."""


@dataclass(frozen=True)
class Alter(Step):
    """Change the moment that triggered the action."""

    how: Literal["adds", "subtracts", "reduces by", "halves", "succeeds", "rerolls", "counters"]
    amount: Damage | None = None


@dataclass(frozen=True)
class Only(Step):
    """Steps for those of the targets of whom some facts hold."""

    facts: tuple[str, ...]
    steps: Steps


@dataclass(frozen=True)
class OnSelf(Step):
    steps: Steps


Routine = tuple[tuple[int, str], ...]
"""How many times to use each of a creature's other actions."""


@dataclass(frozen=True, kw_only=True)
class Header:
    """What an action costs, and whom it can reach."""

    cost: str = ACTION
    legendary: int = 1
    """The legendary actions that it takes, if that is its cost."""
    trigger: When | None = None
    facts: tuple[str, ...] = ()
    """It can be used only while these hold."""
    routines: tuple[Routine, ...] = ()
    """A multiattack has these and no steps. The first that can reach the target is used."""
    missiles: tuple[int, str] | None = None
    """How many there are and what they are called. Each runs the steps on one target."""
    on_self: bool = False
    most_targets: int | None = None
    side: Literal["allies", "foes"] | None = None
    reach: int | None = None
    range: tuple[int, int] | None = None
    """The normal range and the long one."""
    area: Area | None = None
    properties: tuple[str, ...] = ()
    weapon: tuple[str, ...] = ()
    """What the weapon is like, and how it is held."""
    level: int | None = None
    """Of a spell."""
    concentration: bool = False
    once_per_turn: bool = False
    limit: Limit | None = None
    counter: str | None = None
    """A counter that it spends."""
    price: int = 1
    """How many of that."""
    supply: Supply | None = None

    @property
    def placed_area(self) -> Area | None:
        """Its area, with the range at which that can be placed."""
        return self.area and self.area._replace(range=self._given_reach)

    @property
    def is_free(self) -> bool:
        """It spends no use of its own, of a counter or of an item. Ammunition does not count."""
        is_supplied = self.supply and self.supply.verb != "shoots"
        return not (is_supplied or self.limit or self.counter)

    @property
    def _given_reach(self) -> int | None:
        if self.reach is None and self.range is None:
            return None
        return max(SQUARE_FEET, self.reach or 0, self.range[1] if self.range else 0)

    def is_ranged(self, feet: int | None) -> bool:
        """Check for a shot. Without a distance, a weapon that can be thrown is not."""
        if self.range is None or self.reach is None:
            return self.range is not None
        return feet is not None and feet > max(SQUARE_FEET, self.reach)


class Shaping(NamedTuple):
    """What its caster's features have made of a spell, apart from its steps."""

    by: tuple[str, ...] = ()
    """The actions that were readied for it, and that it uses up."""
    spares: int = 0
    """So many allies are left out of its save."""
    saves_for: int = 0
    """So many allies pass its save."""
    is_heightened: bool = False
    is_twinned: bool = False
    is_unnoticed: bool = False
    rerolls: int = 0
    adds_once: tuple[Damage, ...] = ()
    heals_caster: int = 0
    resists: tuple[str, int] | None = None
    """A type of damage that its caster then resists, and for how many rounds."""
    backlash: tuple[int, str] | None = None
    """The sides of a die, and a counter whose every use after the first brings more of them."""


@dataclass(frozen=True, kw_only=True)
class Action(Header):
    steps: Steps = ()
    harms: bool = False
    """It is for use against someone."""
    rounds: int | None = None
    """How long it lasts as a whole, and so for how long its user concentrates."""
    choice: str | None = None
    """The monster that its user named, as in `Polymorph (Brown Bear)`."""
    surcharge: tuple[tuple[str, int], ...] = ()
    """Further counters that it spends, and how many of each."""
    free_with: str | None = None
    """A counter that it spends in place of its slot, while that lasts."""
    shaping: Shaping = Shaping()  # noqa: RUF009 - It is a tuple.

    @cached_property
    def every_step(self) -> Steps:
        return tuple(_walk(self.steps))

    def has(self, *kinds: type[Step]) -> bool:
        return not self._kinds.isdisjoint(kinds)

    @cached_property
    def _kinds(self) -> frozenset[type]:
        return frozenset(kind for step in self.every_step for kind in type(step).__mro__)

    @cached_property
    def bonus(self) -> Formula | None:
        """That of its attack roll, if it starts with one."""
        first = self.steps[0] if self.steps else None
        return first.bonus if isinstance(first, AttackRoll) else None

    @cached_property
    def heals(self) -> Restore | None:
        first = self.steps[0] if self.steps else None
        first = first.steps[0] if isinstance(first, Only) and first.steps else first
        return first if isinstance(first, Restore) else None

    @property
    def takes_group(self) -> bool:
        is_shared = self.missiles is not None or self.shaping.is_twinned
        return not self.routines and (self.bonus is None or is_shared)

    @property
    def is_chosen(self) -> bool:
        """Someone picks it in their turn. The others are triggered, or always at work."""
        return self.trigger is None and self.cost != PASSIVE

    @property
    def farthest(self) -> int | None:
        """The feet that it reaches, or None for whatever is in sight."""
        if (area := self.placed_area) and not area.has_point:
            return max(SQUARE_FEET, area.feet)
        return self._given_reach or (SQUARE_FEET if self.bonus and not self.missiles else None)


def _walk(steps: Steps) -> Iterator[Step]:
    for step in steps:
        yield step
        for value in vars(step).values():
            inner = value if isinstance(value, tuple) else (value,)
            yield from _walk(tuple(part for part in inner if isinstance(part, Step)))
