"""Events of an ask: a check that the GM calls for. Each holds the ask's id."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import InstanceOf, WithJsonSchema

from turnkeeper_rules.core.model.events import PLAYERS, CreatureRef, Event, Offer, Viewer, event
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, join, lines, md

# `store.stored_events` writes and reads these, since it alone knows every kind.
_AnyEvent = Annotated[InstanceOf[Event], WithJsonSchema({"type": "object"})]

_VERDICTS = {True: "succeeded", False: "failed", None: "rolled"}


class _AboutSeveral:
    """Players are told of the creatures that they can see, and get no hint of the others."""

    who: tuple[CreatureRef, ...]

    @property
    def creatures(self) -> Iterator[CreatureRef]:
        return filter(PLAYERS.sees, self.who)

    @property
    def hidden(self) -> bool:
        return bool(self.who) and all(each.hidden for each in self.who)


@event("asked")
class Asked(_AboutSeveral, Event):
    ask: str
    who: tuple[CreatureRef, ...]
    tested: str
    difficulty: int | None
    secret: bool

    def describe(self, viewer: Viewer) -> Markup:
        shown = self.difficulty is not None and (viewer.gm or not self.secret)
        return md(
            "🎯 The GM asks {} for a {}check of **{}**{}.",
            _names(filter(viewer.sees, self.who)),
            "secret " if self.secret else "",
            self.tested,
            f", difficulty {self.difficulty}" if shown else "",
        )


@event("ask_rolled")
class AskRolled(Event):
    """One creature's roll. It holds the game's own events, so that it can keep them secret."""

    ask: str
    who: CreatureRef
    secret: bool
    why: str | None = None
    """The reason, if the roll was made for a player."""
    events: tuple[_AnyEvent, ...] = ()

    def describe(self, viewer: Viewer) -> Markup:
        label = self.why and md("-# 🤖 Rolled for {} ({}).", self.who, self.why)
        if self.secret and not viewer.gm:
            return lines((label, md("🎲 **{}** rolls in secret.", self.who)))
        return lines((label, *viewer.describe(self.events)))


@event("ask_waits")
class AskWaits(Event):
    """Says who has yet to roll, and brings the buttons."""

    ask: str
    who: tuple[CreatureRef, ...]
    tested: str
    secret: bool
    ping: Literal["first", "reminder"] | None = None

    def describe(self, viewer: Viewer) -> Markup:
        return md("-# Still to roll {}: {}.", self.tested, _names(self.who))

    def offers(self) -> tuple[Offer, ...]:
        rolls = (
            Offer("Roll", "ask_roll", (self.ask,)),
            Offer("GM: roll the rest", "ask_rest", (self.ask,)),
        )
        return (*rolls, _results(self.ask, secret=True)) if self.secret else rolls


@event("ask_ended")
class AskEnded(_AboutSeveral, Event):
    """The summary, once nobody is left to roll."""

    ask: str
    who: tuple[CreatureRef, ...]
    tested: str
    secret: bool
    passed: tuple[bool | None, ...]
    """For each of `who`. None is a roll that has no verdict, for want of a difficulty."""
    totals: tuple[int | None, ...]

    def describe(self, viewer: Viewer) -> Markup:
        if self.secret and not viewer.gm:
            return md("📋 **{}**: all have rolled. Only the GM sees the results.", self.tested)
        seen = [
            (who.name if passed is not None or total is None else f"{who.name} ({total})", passed)
            for who, passed, total in zip(self.who, self.passed, self.totals, strict=True)
            if viewer.sees(who)
        ]
        parts = [
            md("{} {}", listing(group), verb)
            for verdict, verb in _VERDICTS.items()
            if (group := [who for who, passed in seen if passed is verdict])
        ]
        return md("📋 **{}**: {}.", self.tested, join("; ", parts) or "nobody is left to roll")

    def offers(self) -> tuple[Offer, ...]:
        return (_results(self.ask, secret=self.secret),) if any(self.creatures) else ()


def _results(ask: str, *, secret: bool) -> Offer:
    return Offer("GM: see the rolls" if secret else "See the rolls", "ask_results", (ask,))


def _names(creatures: Iterable[CreatureRef]) -> str:
    return listing([each.name for each in creatures])
