"""The moments at which the rules stop for triggered actions, and what those can change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, cast

from turnkeeper_rules.core.effects.borne import Bonus
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.actions.model import Action, Damage, When
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table


@dataclass(frozen=True)
class Changes:
    """What the reactions to a moment have done to it so far."""

    damage: tuple[Damage, ...] = ()
    bonuses: tuple[Bonus, ...] = ()
    halved: bool = False
    less: int = 0
    succeeds: bool = False
    hp: int = 1
    """What is left to one who stays up."""
    rerolls: bool = False
    countered: bool = False
    spares_slot: bool = False
    hindered_by: str = ""
    """What gives the attack disadvantage."""


class Stake(NamedTuple):
    """How a moment would end for the one who may react."""

    goes_badly: bool
    damage: int = 0


@dataclass(kw_only=True)
class Moment:
    when: When
    reactor: D20Creature
    text: str
    """What is happening, in words that anyone who can see the reactor may read."""
    other: D20Creature | None = None
    """Whoever causes it. A reaction that needs a target has this one."""
    action: Action | None = None
    feet: int | None = None
    advantage: bool = False
    disadvantage: bool = False
    critical: bool = False
    damage: int = 0
    kinds: frozenset[str] = frozenset()
    """The types of the damage, with `critical` and `outright` if it is so."""
    is_over: bool = False
    """The damage has been taken, so only a reaction that strikes back is of use."""
    stake: Callable[[D20Table, Changes], Stake] | None = None
    """Works out the ending on any table, so that a reaction can be tried before it is offered."""
    is_secret: bool = False
    """Whether a reaction would help depends on a number that the reactor may not know."""
    changes: Changes = field(default_factory=Changes)


class _Reacting(Protocol):
    def react(self, table: D20Table, moments: Sequence[Moment]) -> None: ...

    def ride(
        self, table: D20Table, bearer: D20Creature, condition: Condition, text: str, damage: int
    ) -> None: ...


def ride(table: D20Table, bearer: D20Creature, when: str, damage: int = 0) -> None:
    """Have each of a creature's conditions do what it does at a moment."""
    for condition in table.current(bearer).conditions:
        text = condition.cause and dict(condition.cause.riders).get(when)
        if text and condition in table.current(bearer).conditions:
            play_rider(table, bearer, condition, text, damage)


def play_rider(
    table: D20Table, bearer: D20Creature, condition: Condition, text: str, damage: int = 0
) -> None:
    cast(_Reacting, table.rules).ride(table, table.current(bearer), condition, text, damage)


def may_react(creature: D20Creature, when: When) -> bool:
    return when in library.of(creature).triggered


def happen(table: D20Table, *moments: Moment) -> None:
    """Let creatures react, all at once.

    Reactions run actions, which have moments of their own, so this goes by way of the ruleset.
    """
    if moments:
        cast(_Reacting, table.rules).react(table, moments)
