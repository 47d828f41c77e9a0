"""What an action does. `str` gives the text that `does.read` takes."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from turnkeeper_rules.core.map.shapes import Area
from turnkeeper_rules.core.model.maps import SQUARE_FEET
from turnkeeper_rules.core.wording import counted

from .formulas import Formula


class Damage(NamedTuple):
    formula: Formula
    type: str = ""

    def __str__(self) -> str:
        return f"{self.formula} {self.type or ('' if self.formula.dice else 'damage')}".strip()


@dataclass(frozen=True)
class Harm:
    """What a hit or a failed save does."""

    damage: tuple[Damage, ...] = ()
    condition: str | None = None
    rounds: int | None = None

    def __str__(self) -> str:
        lasting = f" for {counted(self.rounds, 'round')}" if self.rounds else ""
        condition = self.condition and self.condition + lasting
        return ", ".join(filter(None, (" plus ".join(map(str, self.damage)), condition)))


@dataclass(frozen=True)
class Save:
    ability: str | None = None
    dc: int | None = None
    """An old-school save has neither of these."""
    harm: Harm = Harm()
    half: bool = False
    repeats: bool = False
    """It is rolled again as each of the target's turns ends, to end the condition."""

    def __str__(self) -> str:
        roll = f"DC {self.dc} {self.ability}" if self.ability else "save"
        parts = roll, str(self.harm), self.half and "half", self.repeats and "save ends"
        return ", ".join(each for each in parts if each)


class Limit(NamedTuple):
    most: int
    rest: Literal["short", "long"] | None = None
    recharge: int | None = None
    """The lowest face of a d6 that brings it back."""

    def __str__(self) -> str:
        if self.recharge:
            return f"recharge {self.recharge}"
        return f"{self.most} per {self.rest} rest" if self.rest else f"{self.most}, never refilled"


Routine = tuple[tuple[int, str], ...]
"""How many times to use each of a creature's other actions."""


@dataclass(frozen=True, kw_only=True)
class Action:
    """An attack has a `bonus`, healing has `heals`, and a multiattack has `routines`.

    Any other does its `harm`, or calls for its `save`, on each of its targets.
    """

    bonus: Formula | None = None
    harm: Harm = Harm()
    save: Save | None = None
    heals: Formula | None = None
    temporary: bool = False
    routines: tuple[Routine, ...] = ()
    """The first that can reach the target is used."""
    reach: int | None = None
    range: tuple[int, int] | None = None
    """The normal range and the long one."""
    area: Area | None = None
    properties: tuple[str, ...] = ()
    limit: Limit | None = None
    counter: str | None = None
    """A counter of which it spends one."""

    @property
    def takes_group(self) -> bool:
        return self.bonus is None and not self.routines

    @property
    def farthest(self) -> int | None:
        """The feet that it reaches, or None for whatever is in sight."""
        if (area := self.placed_area) and not area.has_point:
            return max(SQUARE_FEET, area.feet)
        return self._given_reach or (SQUARE_FEET if self.bonus else None)

    @property
    def placed_area(self) -> Area | None:
        """Its area, with the range at which that can be placed."""
        return self.area and self.area._replace(range=self._given_reach)

    @property
    def is_free(self) -> bool:
        """It spends no use of its own or of a counter."""
        return not (self.limit or self.counter)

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

    def __str__(self) -> str:
        routines = (
            " + ".join(f"{n} {name}".removeprefix("1 ") for n, name in r) for r in self.routines
        )
        is_sure = self.bonus is None and self.harm != Harm()
        parts = (
            " or ".join(routines),
            self.bonus and self.bonus.signed,
            is_sure and "always hits",
            str(self.harm),
            self.save,
            self.heals and f"heals {self.heals}{' temp' if self.temporary else ''}",
            self.reach is not None and f"reach {self.reach}",
            self.range and f"range {'/'.join(map(str, dict.fromkeys(self.range)))}",
            self.area,
            *self.properties,
            self.limit,
            self.counter and f"uses {self.counter}",
        )
        return ", ".join(str(each) for each in parts if each)
