"""The ways in which time moves on, which a GM commands or the players propose."""

from collections.abc import Iterator
from dataclasses import dataclass

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.proposals.actions import GroupAction, PartyAction
from turnkeeper.store.records import new_id
from turnkeeper_rules.core.parsing import durations
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.games.dummies.expedition import exploring, travel
from turnkeeper_rules.games.dummies.expedition.exploring import Pace
from turnkeeper_rules.games.dummies.sheet import RestKind
from turnkeeper_rules.games.dummies.time import clock, rest
from turnkeeper_rules.games.dummies.town import long_rest


@dataclass(frozen=True)
class Explore(GroupAction, kind="dummies.explore"):
    turns: int
    pace: Pace

    def summary(self, context: PlayContext) -> str:
        turns = counted(self.turns, "turn")
        return f"explore for {turns} at a {self.pace} pace ({self.names(context)})"

    def play(self, context: PlayContext) -> None:
        exploring.explore(context.table, self.group(context), self.pace, self.turns)


@dataclass(frozen=True)
class Travel(GroupAction, kind="dummies.travel"):
    days: int
    to: str | None

    def summary(self, context: PlayContext) -> str:
        to = f" to {self.to}" if self.to else ""
        return f"travel for {counted(self.days, 'day')}{to} ({self.names(context)})"

    def play(self, context: PlayContext) -> Iterator[None]:
        return travel.travel(context.table, self.group(context), self.days, self.to, new_id())


@dataclass(frozen=True)
class CarryOn(PartyAction, kind="dummies.carry_on"):
    stop: str

    def summary(self, context: PlayContext) -> str:
        return "carry on with the journey"

    def play(self, context: PlayContext) -> Iterator[None]:
        return travel.carry_on(context.table, self.stop, new_id())


@dataclass(frozen=True)
class PassTime(GroupAction, kind="dummies.pass_time"):
    seconds: int

    def summary(self, context: PlayContext) -> str:
        return f"let {durations.show(self.seconds)} pass ({self.names(context)})"

    def play(self, context: PlayContext) -> Iterator[None]:
        return clock.pass_time(context.table, self.group(context), self.seconds // durations.MINUTE)


@dataclass(frozen=True)
class CallRest(GroupAction, kind="dummies.call_rest"):
    length: RestKind
    retired_at: tuple[str, ...] = ()

    def summary(self, context: PlayContext) -> str:
        return f"rest ({self.length}: {self.names(context)})"

    def needs_agreement(self, context: PlayContext) -> bool:
        """A plan spends no time, so the players are asked only when someone presses Rest."""
        return not rest.needs_plan(self.group(context))

    def play(self, context: PlayContext) -> None:
        rest.begin(context.table, self.group(context), self.length, new_id(), self.retired_at)


@dataclass(frozen=True)
class RestLong(GroupAction, kind="dummies.rest_long"):
    length: RestKind
    days: int
    retired_at: tuple[str, ...]

    def summary(self, context: PlayContext) -> str:
        where = " at a workshop" if self.length == "workshop" else ""
        return f"rest for {counted(self.days, 'day')}{where} ({self.names(context)})"

    def play(self, context: PlayContext) -> Iterator[None]:
        group = self.group(context)
        return long_rest.take(context.table, group, self.length, self.days, self.retired_at)


@dataclass(frozen=True)
class TakeRest(PartyAction, kind="dummies.take_rest"):
    plan: str

    def summary(self, context: PlayContext) -> str:
        return "rest as planned"

    def play(self, context: PlayContext) -> None:
        rest.take(context.table, self.plan)
