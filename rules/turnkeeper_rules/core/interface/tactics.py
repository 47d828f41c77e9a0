"""What a game tells `core.tactics`: what a creature can do, and how to try it and do it."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import Generic, Literal, NamedTuple

from turnkeeper_rules.core.combat import attacks
from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.model.state import Condition, Creature, ItemT, SheetT
from turnkeeper_rules.core.model.table import Table

from .values import Attack

LONGEST = 5.0
"""Tactics look no more turns ahead than this."""
SHOT_FEET = 30
"""What works well from this far away is a shot."""


class Ploy(NamedTuple):
    """One thing that a creature can do in a fight."""

    name: str
    """As `Attack.weapon` takes it."""
    parts: tuple[str, ...]
    """The names to try in a duel. What they do adds up to one use."""
    meant_for: Literal["foes", "allies", "self"] = "foes"
    reach: int | None = SQUARE_FEET
    """None for whatever is in sight."""
    best_within: int | None = SQUARE_FEET
    is_ranged: bool = False
    """It is best used from a distance. A weapon that can also be thrown is not."""
    area: Area | None = None
    spares: bool = False
    """Its area affects only those whom it is meant for."""
    targets: int = 1
    """The most that it takes. For an area, this is how many it catches without a map."""
    is_limited: bool = False
    goes_first: bool = False
    """It is quick, and helps whatever follows it."""
    pace: int = 1
    """The actions that each use takes in the long run, such as two with reloading."""
    setup: int = 0
    """The actions that come before its first use."""
    once: bool = False
    """It cannot be used again in this fight."""
    appeal: float = 1
    """Less for what would look odd unless it is clearly best, such as a change of weapon."""
    is_last_resort: bool = False
    """It is used only when no other attack can be."""
    is_harmless: bool = False
    """It surely takes no health, so no duel is needed to find how much."""
    worth: float = 0
    """In turns of its user's own fighting, if a duel cannot show what it does."""


class Circumstances(NamedTuple):
    """All that a duel is told of the fight around it."""

    feet: int | None = None
    has_opening: bool = False
    """The attacker's allies have made one, as `Tactics.opening` says."""
    is_pressed: bool = False
    """A foe is next to the attacker."""


class Tactics(ABC, Generic[SheetT, ItemT]):
    """What a ploy is worth is found by trying it in a duel, under the game's real rules."""

    usual_foe: str
    """The stats of a foe against which creatures are measured."""
    fewest_actions: int = 1
    """With fewer than this left, there is no time for a ploy."""

    # What is weighed

    @abstractmethod
    def traits(self, creature: Creature[SheetT, ItemT]) -> Hashable:
        """Return all that bears on a creature's ploys and duels, but its health and conditions."""

    @abstractmethod
    def for_duel(
        self, creature: Creature[SheetT, ItemT], left: int, most: int
    ) -> Creature[SheetT, ItemT]:
        """Return a creature with this health, and without what a duel should leave out."""

    @abstractmethod
    def ploys(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]
    ) -> Sequence[Ploy]:
        """List what a creature could do in some turn. This may depend only on its `traits`."""

    def try_out(
        self,
        duel: Table[SheetT, ItemT],
        user: Creature[SheetT, ItemT],
        name: str,
        target: Creature[SheetT, ItemT],
        circumstances: Circumstances,
    ) -> None:
        """Use one part of a ploy, in a duel that has no turns and no map."""
        attacks.attack_once(duel, user, target, Attack(weapon=name))

    def hidden_reserve(self, creature: Creature[SheetT, ItemT]) -> float:
        """Return how much longer, or shorter, it will fight than its health alone says."""
        return 0

    def turns_borne(self, condition: Condition) -> float:
        """Guess for how many of its bearer's turns a new condition will last."""
        return min(condition.rounds or LONGEST, LONGEST)

    def opening(
        self,
        table: Table[SheetT, ItemT],
        attacker: Creature[SheetT, ItemT],
        ploy: Ploy,
        target: Creature[SheetT, ItemT],
    ) -> float:
        """Return 1 if allies have laid a target open to a ploy, or less if they soon may."""
        return 0

    def notices(self, creature: Creature[SheetT, ItemT], foe: Creature[SheetT, ItemT]) -> bool:
        return True

    def is_caster(self, creature: Creature[SheetT, ItemT]) -> bool:
        return False

    def opens_doors(self, creature: Creature[SheetT, ItemT]) -> bool:
        return True

    # What is done

    @abstractmethod
    def ordered(
        self,
        table: Table[SheetT, ItemT],
        creature: Creature[SheetT, ItemT],
        ploys: Sequence[Ploy],
        weapon: str | None,
    ) -> Sequence[Ploy]:
        """Pick out the ploys that an order to attack means, with this weapon or the usual one."""

    def can_use(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], ploy: Ploy
    ) -> bool:
        """Check that the creature has the uses for a ploy, and the part of its turn."""
        return True

    def can_dash(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> bool:
        return True

    def use(
        self,
        table: Table[SheetT, ItemT],
        creature: Creature[SheetT, ItemT],
        targets: Sequence[Creature[SheetT, ItemT]],
        attack: Attack,
    ) -> None:
        """Use a ploy, or take the next action that prepares it."""
        attacks.attack_once(table, creature, targets[0], attack)

    def get_ready(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Do whatever comes before any choice, such as standing up."""
        return

    def allow_spending(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]
    ) -> None:
        """Called at the start of a turn in which what is limited may be used."""
        return

    def finish_off(
        self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT], may_spend: bool
    ) -> bool:
        """Keep down a fallen foe that will rise. Return whether anything was tried."""
        return False

    def bide(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> bool:
        """Put the rest of a turn to some use. Return whether there was any."""
        return False

    def break_away(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Called before a creature runs from foes who could strike at it as it goes."""
        return

    def check_nerve(self, table: Table[SheetT, ItemT], creature: Creature[SheetT, ItemT]) -> None:
        """Called after its side's first loss, and when half of the side has fallen."""
        return
