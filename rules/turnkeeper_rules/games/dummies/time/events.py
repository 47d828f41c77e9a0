"""The events of game time, and their text. Any plain name in them is a party member's."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Len

from turnkeeper_rules.core.model.events import CreatureRef, Event, Offer, Viewer, event
from turnkeeper_rules.core.parsing.names import listed
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.games.dummies.combat.outcomes import Harm, Roll
from turnkeeper_rules.games.dummies.sheet import RestKind
from turnkeeper_rules.markup import Markup, join, lines, md

TURN = 10
"""The minutes of an exploration turn."""
RESTS: dict[RestKind, str] = {
    "night": "A night's rest",
    "day": "A day's rest",
    "workshop": "A day at a workshop",
}


def length_of(minutes: int, *, in_days: bool = False) -> str:
    """Write minutes as `2 hours and 10 minutes`."""
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24) if in_days else (0, hours)
    parts = {"day": days, "hour": hours, "minute": minutes}
    return listing([counted(count, unit) for unit, count in parts.items() if count])


@event("dummies.chore_begun")
class ChoreBegun(Event):
    who: CreatureRef
    task: str
    item: str
    minutes: int
    too_heavy: bool = False

    def describe(self, viewer: Viewer) -> Markup:
        too_heavy = self.too_heavy and viewer.sees_stats(self.who)
        return md(
            "⏳ **{}** starts {} {}. It takes {} minutes, of `/time pass` or `/explore`.{}",
            self.who,
            self.task,
            self.item,
            self.minutes,
            " It is too much to carry, and will be left on the ground." if too_heavy else "",
        )


@event("dummies.chore_done")
class ChoreDone(Event):
    who: CreatureRef
    task: str
    item: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("**{}** finishes {} {}.", self.who, self.task, self.item)


@event("dummies.left_out")
class LeftOut(Event):
    apart: tuple[str, ...]
    fighting: tuple[str, ...]

    def describe(self, viewer: Viewer) -> Markup:
        fighting = self.fighting and f"{listing(self.fighting)} (in a fight)"
        return md("-# Left out: {}.", join("; ", (listing(self.apart), fighting or None)))


@event("dummies.time")
class TimePassed(Event):
    names: tuple[str, ...]
    minutes: int

    def describe(self, viewer: Viewer) -> Markup:
        length = length_of(self.minutes, in_days=True)
        return md("⏳ Time passes for {}: **{}**.", listing(self.names), length)


@event("dummies.explore")
class Explored(Event):
    names: tuple[str, ...]
    lying: tuple[str, ...]
    """The fallen whom nobody hauls."""
    feet: int
    careful: bool
    slowest: str | None
    minutes: int = TURN

    def describe(self, viewer: Viewer) -> Markup:
        explored = md(
            "🧭 {}: **{} ft** in {}, {}{}.",
            listed(self.names),
            self.feet,
            length_of(self.minutes),
            "with care" if self.careful else "without care",
            f", at {self.slowest}'s pace" if self.slowest else "",
        )
        behind = md("-# Down, and left lying without a `/drag start`: {}.", listing(self.lying))
        return lines((explored, behind if self.lying else None))


@event("dummies.clocks")
class ClocksRead(Event):
    times: tuple[tuple[str, tuple[str, ...]], ...]
    """Each game time, with the names of the creatures whose clocks show it."""

    def describe(self, viewer: Viewer) -> Markup:
        if len(self.times) == 1:
            return md("🕰️ It is **{}**.", self.times[0][0])
        return lines(md("🕰️ It is **{}** for {}.", time, listing(who)) for time, who in self.times)


@dataclass(frozen=True)
class WearHistory:
    """All the Wear checks of one item over a stretch of time."""

    item: str
    before: int
    after: int
    day: int
    """The day of the last check."""
    rolls: Annotated[tuple[Roll, ...], Len(1)]

    def describe(self) -> Markup:
        rolls = self.rolls
        dice = f"rolled {rolls[0].shown}" if len(rolls) == 1 else counted(len(rolls), "check")
        if rolls[-1].passed:
            return md("{} Wear {} → {} ({})", self.item, self.before, self.after, dice)
        return md("{} **broke** on day {} ({})", self.item, self.day, dice)


@event("dummies.aged")
class Aged(Event):
    who: CreatureRef
    fates: tuple[WearHistory, ...]

    def describe(self, viewer: Viewer) -> Markup | None:
        fates = join("; ", (fate.describe() for fate in self.fates))
        return md("🔧 **{}**: {}.", self.who, fates) if viewer.sees_stats(self.who) else None


@dataclass(frozen=True)
class Share:
    """One creature's part in a planned rest. Items are held as display text."""

    name: str
    armor: Literal["none", "on", "off"]
    maintained: tuple[str, ...]
    renewed: tuple[str, ...]
    at_risk: tuple[str, ...]
    """What will be checked for Wear as the day ends."""
    broken: tuple[str, ...]

    def describe(self) -> Markup:
        armor = {"on": md("⚠️ **stays in armor, and gains nothing**"), "off": "armor off"}
        lists = {
            "maintain": self.maintained,
            "make as new": self.renewed,
            "🎲 left to a Wear check": self.at_risk,
            "broken": self.broken,
        }
        parts = [f"{what}: {', '.join(items)}" for what, items in lists.items() if items]
        said = join(" · ", (armor.get(self.armor), *parts))
        return md("• **{}** — {}", self.name, said or "nothing to see to")


@event("dummies.rest_planned")
class RestPlanned(Event):
    token: str
    rest: RestKind
    shares: tuple[Share, ...]
    weight: int
    capacity: int
    rations_short: int = 0
    rations_eaten: int = 0

    def describe(self, viewer: Viewer) -> Markup:
        heading = "🏕️ **{}** is planned. Maintenance: weight **{}** of {}."
        short = counted(self.rations_short, "ration")
        eaten = counted(self.rations_eaten, "ration")
        mendable = self.rest == "workshop" and any(share.broken for share in self.shares)
        return lines(
            (
                md(heading, RESTS[self.rest], self.weight, self.capacity),
                *(share.describe() for share in self.shares),
                md("-# To mend what is broken, name it in Change plan.") if mendable else None,
                md("🍞 It eats {}.", eaten) if self.rations_eaten else None,
                md("⚠️ The food is **{} short**.", short) if self.rations_short else None,
                md("-# No die is rolled until the GM presses Rest."),
            )
        )

    def offers(self) -> tuple[Offer, ...]:
        armor, plan = {share.armor for share in self.shares}, (self.token,)
        offers = [Offer("Rest", "rest", plan), Offer("Change plan", "rest_plan", plan)]
        if "on" in armor:
            offers.append(Offer("Armor off", "rest_armor", (*plan, "off")))
        if "off" in armor:
            offers.append(Offer("Armor on", "rest_armor", (*plan, "on")))
        return tuple(offers)


@event("dummies.rest")
class RestBegan(Event):
    names: tuple[str, ...]
    rest: RestKind

    def describe(self, viewer: Viewer) -> Markup:
        return md("🏕️ **{}** for {}.", RESTS[self.rest], listing(self.names))


@event("dummies.rested")
class Rested(Event):
    who: CreatureRef
    healed: Harm | None
    """None for one who rested in armor."""
    tally: str

    def describe(self, viewer: Viewer) -> Markup:
        if self.healed is None:
            return md("**{}** stays in armor, and gains nothing.", self.who)
        return md("💚 **{}** recovers from **{}**: {}.", self.who, self.healed, self.tally)


@event("dummies.maintained")
class Maintained(Event):
    who: CreatureRef
    maintained: tuple[str, ...]
    renewed: tuple[str, ...]

    def describe(self, viewer: Viewer) -> Markup:
        work = {"maintained": self.maintained, "as good as new": self.renewed}
        done = (f"{_tallied(names)} {what}" for what, names in work.items() if names)
        return md("🧰 **{}**: {}.", self.who, join("; ", done))


def _tallied(names: tuple[str, ...]) -> str:
    return listing(
        [f"{name} ×{n}" if n > 1 else name for name, n in Counter(names).items()], most=40
    )
