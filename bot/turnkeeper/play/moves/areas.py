"""Use cases behind the panel that aims an area: seeing whom it would catch, and then using it."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from turnkeeper.play.combat.acting import ActionOptions, begin
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import choices, deeds
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.map.aiming import Aiming
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.refusal import Refused

from . import presses
from .presses import Press

_MOST_LISTED = 25
"""As many as a menu holds."""


@dataclass(frozen=True)
class Choice:
    """How an area is to be used. On a map that is its aim, and otherwise its targets."""

    key: str
    """What stands for it in a control's id."""
    caught: list[AnyCreature]
    aim: Square | None = None

    @property
    def checksum(self) -> str:
        return f"{zlib.crc32(repr([each.id for each in self.caught]).encode()):x}"


class AreaMove:
    """The area that a press is about, with the ways in which it could be used now."""

    def __init__(self, context: PlayContext, press: Press) -> None:
        self.table = table = context.table
        self.actor, self.move = presses.find(context, press)
        attack = self.move.area
        if attack is None or (area := table.rules.area(self.actor, attack)) is None:
            raise Refused("That has no area any more. Use the newest message.")
        self.attack, self.area = attack, area
        is_mapped = any(positions.are_on_map(table, self.actor, c) for c in self.move.targets or ())
        self.aiming = Aiming(table, self.actor, area) if is_mapped else None

    @cached_property
    def candidates(self) -> list[AnyCreature]:
        """Those who can be picked, with the likely ones first."""
        everyone = self.aiming.within_reach if self.aiming else self.table.fighters
        living = (each for each in everyone if not each.hidden and not each.has(DEAD))
        likely = {each.id for each in self.move.targets or ()}
        others = (c for c in living if c.id in likely or not (self.move.helps or c == self.actor))
        return sorted(others, key=lambda each: each.id not in likely)[:_MOST_LISTED]

    def suggested(self) -> Choice | None:
        """Return the aim that catches the most foes and no ally, or an aura's only aim."""
        if self.aiming and self.area.shape == "emanation":
            return self.at(self.aiming.here.corners[0])
        aim = self.aiming.best() if self.aiming and not self.move.helps else None
        return aim and self.at(aim)

    def over(self, ids: Collection[str]) -> Choice:
        """Return the choice that catches these creatures, and as few allies as it can."""
        picked = {at: each for at, each in enumerate(self.candidates) if each.id in ids}
        if not picked or len(picked) < len(ids):
            raise Refused("One of those can no longer be caught. Use the newest message.")
        if self.aiming:
            return self.at(self.aiming.over([*picked.values()], sparing=not self.move.helps))
        return Choice(f"{sum(1 << at for at in picked):x}", [*picked.values()])

    def at(self, aim: Square) -> Choice:
        assert self.aiming is not None, "only an area on a map has an aim"
        self.aiming.require(aim)
        caught = self.aiming.allies_in(aim) if self.move.helps else self.aiming.foreseen(aim)
        if self.move.spares_allies:
            caught = [creature for creature in caught if creature.side != self.actor.side]
        return Choice(f"{aim.x}_{aim.y}", caught, aim)

    def read(self, key: str) -> Choice:
        x, is_aim, y = key.partition("_")
        if bool(is_aim) != bool(self.aiming):
            raise Refused("The map has changed. Use the newest message.")
        if is_aim:
            return self.at(Square(int(x), int(y)))
        return self.over([c.id for at, c in enumerate(self.candidates) if int(key, 16) >> at & 1])


def use(context: PlayContext, press: Press, checksum: str) -> None:
    """Use an area as it was shown, unless it would now catch others than those it said."""
    area = AreaMove(context, press)
    choice = area.read(press.target)
    if choice.checksum != checksum:
        raise Refused("That would no longer catch just those it said. Aim it again.")
    actors = begin(context, [area.actor], ActionOptions())
    targets = [] if choice.aim else choice.caught
    attack = replace(area.attack, aim=choice.aim)
    choices.play(context.table, deeds.UseOn(actors, deeds.ids(targets), attack))
