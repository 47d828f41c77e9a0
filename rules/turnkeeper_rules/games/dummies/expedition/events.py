"""The events of an expedition, and their text. Any plain name in them is a party member's."""

import zlib
from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Len

from turnkeeper_rules.core.model.events import CreatureRef, Event, Offer, Viewer, event
from turnkeeper_rules.core.parsing.names import listed
from turnkeeper_rules.core.wording import counted, listing, shorten
from turnkeeper_rules.games.dummies.time.events import TURN, length_of
from turnkeeper_rules.markup import Markup, join, lines, md

Stop = Literal["encounter", "food"]
_MOST_FACES = 14


@event("dummies.lit")
class Lit(Event):
    who: CreatureRef
    item: str
    minutes: int

    def describe(self, viewer: Viewer) -> Markup:
        return md("🔥 **{}** lights {}: {} of light.", self.who, self.item, length_of(self.minutes))


@event("dummies.went_out")
class WentOut(Event):
    who: CreatureRef
    item: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("**{}**'s {} goes out.", self.who, self.item)


@dataclass(frozen=True)
class LightSource:
    """What one of the party would light next."""

    owner_id: str
    owner: str
    item: str

    @property
    def key(self) -> str:
        """Stands for the item in a button's id, for which its name may be too long."""
        return f"{zlib.crc32(self.item.encode()):x}"


@event("dummies.light_left")
class LightLeft(Event):
    minutes: int
    spare: int
    """The minutes of light in what is not yet lit."""
    among: str
    """The id of one of the group."""
    sources: tuple[LightSource, ...] = ()

    def describe(self, viewer: Viewer) -> Markup:
        spare = f"Unlit: {length_of(self.spare)}." if self.spare else "Nothing is left to light."
        if not self.minutes:
            return md("🌑 **No light is burning.** {}", spare)
        if self.minutes <= TURN:
            return md("⚠️ **The light is on its last turn.** {}", spare)
        return md("🔥 Light for **{}**. {}", length_of(self.minutes), spare)

    def offers(self) -> tuple[Offer, ...]:
        return tuple(
            Offer(
                f"Light {shorten(source.owner, 30)}'s {shorten(source.item, 30)}",
                "kindle",
                (source.owner_id, source.key),
            )
            for source in (self.sources if self.minutes <= TURN else ())
        )


@event("dummies.ate")
class Ate(Event):
    rations: int
    left: int
    days_left: int
    hungry: tuple[tuple[str, int], ...]
    """Each who went without, with the number of days."""

    def describe(self, viewer: Viewer) -> Markup:
        enough = f", enough for {counted(self.days_left, 'day')}" if self.days_left else ""
        eaten = md("🍞 {} eaten; {} left{}.", counted(self.rations, "ration"), self.left, enough)
        spells = sorted({days for _, days in self.hungry}, reverse=True)
        hungry = (
            md(
                "⚠️ **Hungry** for {}, with no healing: {}.",
                counted(spell, "day"),
                listed([name for name, days in self.hungry if days == spell]),
            )
            for spell in spells
        )
        return lines((eaten, *hungry))


@event("dummies.wandering")
class WanderingChecked(Event):
    """A run of wandering checks. Only the last can have met something."""

    faces: tuple[int, ...]
    chance: str
    table: str | None
    """The random table to roll, if something was met."""

    def describe(self, viewer: Viewer) -> Markup:
        few = len(self.faces) <= _MOST_FACES
        rolled = ", ".join(map(str, self.faces)) if few else counted(len(self.faces), "check")
        if self.table is None:
            return md("-# Wandering ({}): {}. Nothing comes.", self.chance, rolled)
        return md(
            "👣 **Something comes** ({}: {}). Details shows the GM what.", self.chance, rolled
        )

    @property
    def calls_for(self) -> str | None:
        return self.table


@event("dummies.explore_cut")
class ExploringCutShort(Event):
    taken: int
    turns: int

    def describe(self, viewer: Viewer) -> Markup:
        return md("-# Stopped after {} of {} turns.", self.taken, self.turns)


@event("dummies.dawn_awaited")
class DawnAwaited(Event):
    time: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("🌄 It is {}, too late for a day's march. They set out at dawn.", self.time)


@event("dummies.travelled")
class Travelled(Event):
    names: tuple[str, ...]
    days: int
    """Those spent in this step."""
    origin: str
    to: str | None
    resumed: bool
    carried: tuple[str, ...] = ()
    """Those who are down, and came along all the same."""
    brought: tuple[str, ...] = ()
    """Captives, and the dead who are hauled."""

    def describe(self, viewer: Viewer) -> Markup:
        length = counted(self.days, "more day" if self.resumed else "day")
        goal = "and back" if self.to == self.origin else self.to and md("towards **{}**", self.to)
        route = join(" ", (md("from {}", self.origin), goal))
        what = md("**{}** of travel", length) if self.days else "setting out"
        return lines(
            (
                md("🥾 {}: {} {}.", listed(self.names), what, route),
                md("-# Carried along: {}.", listing(self.carried)) if self.carried else None,
                md("-# Brought along: {}.", listing(self.brought)) if self.brought else None,
            )
        )


@event("dummies.journey_stopped")
class JourneyStopped(Event):
    token: str
    why: Stop
    days_left: int
    short: int = 0
    """The rations that the next day lacks."""
    mouths: int = 0

    def describe(self, viewer: Viewer) -> Markup:
        to_go = counted(self.days_left, "day")
        if self.why == "encounter":
            eats = f" Each day eats {counted(self.mouths, 'ration')}." if self.mouths else ""
            return md("⏸️ The journey waits, with **{}** to go, today included.{}", to_go, eats)
        return md(
            "⏸️ The food is **{} short** for today, with {} to go. Find more, or go on hungry.",
            counted(self.short, "ration"),
            to_go,
        )

    def offers(self) -> tuple[Offer, ...]:
        return (Offer("Carry on", "carry_on", (self.token,)),)


@event("dummies.left_behind")
class LeftBehind(Event):
    place: str
    things: tuple[str, ...]

    def describe(self, viewer: Viewer) -> Markup:
        return md("-# Left at {}: {}.", self.place, listing(self.things, most=8))


@event("dummies.arrived")
class Arrived(Event):
    place: str
    things: tuple[str, ...]
    """What had been left there."""

    def describe(self, viewer: Viewer) -> Markup:
        found = md("Still here: {}.", listing(self.things)) if self.things else None
        return join(" ", (md("📍 They reach **{}**.", self.place), found))


@event("dummies.upkeep")
class Upkeep(Event):
    """The maintenance and Wear of a journey, in sum."""

    maintained: int
    checks: int
    worn: tuple[str, ...]
    broken: tuple[str, ...]

    def describe(self, viewer: Viewer) -> Markup:
        maintained = f"{counted(self.maintained, 'item')} maintained"
        checks = counted(self.checks, "Wear check") if self.checks else "no Wear checks"
        return lines(
            (
                md("🧰 {}; {}.", maintained, checks),
                md("🔧 Worn: {}.", listing(self.worn)) if self.worn else None,
                md("🔧 **Broken:** {}.", listing(self.broken, most=30)) if self.broken else None,
            )
        )


@event("dummies.captives_taken")
class CaptivesTaken(Event):
    captives: Annotated[tuple[CreatureRef, ...], Len(1)]

    def describe(self, viewer: Viewer) -> Markup:
        names = listing([each.name for each in self.captives])
        return md("⛓️ Held, until the GM lets them go: {}.", names)

    def offers(self) -> tuple[Offer, ...]:
        return (Offer("Let captives go", "release", (self.captives[0].id,)),)


@event("dummies.captives_released")
class CaptivesReleased(Event):
    captives: tuple[CreatureRef, ...]

    def describe(self, viewer: Viewer) -> Markup:
        return md("Let go: {}.", listing([each.name for each in self.captives]))
