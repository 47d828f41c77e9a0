"""The events of stock."""

from turnkeeper_rules.core.map.events import MapEvent
from turnkeeper_rules.core.model.events import CreatureRef, Event, Offer, Viewer, event
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, md
from turnkeeper_rules.narration import formatted


class Discovery(Event):
    """The party has learnt a secret, so only a GM can take the step back."""


@event("place_described")
class PlaceDescribed(Discovery):
    text: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("📜 {}", formatted(self.text, bold=False))


@event("loot_found")
class LootFound(Discovery):
    who: CreatureRef
    unkept: str = ""
    """The loot in words, where it cannot be laid on the pile."""

    def describe(self, viewer: Viewer) -> Markup:
        return md("🔎 **{}** finds {}.", self.who, self.unkept or "something")


@event("trap_sprung")
class TrapSprung(Discovery, MapEvent):
    who: CreatureRef

    def describe(self, viewer: Viewer) -> Markup:
        return md("💥 **{}** sets off a trap!", self.who)


@event("trap_ahead")
class TrapAhead(Event):
    who: CreatureRef
    where: str

    def describe(self, viewer: Viewer) -> Markup:
        return md(
            "⚠️ **{}** stops short of the trap at {}. To go on is to set it off.",
            self.who,
            self.where,
        )


@event("left_in_peace")
class LeftInPeace(Event):
    """The party has come upon monsters that start no fight."""

    monsters: tuple[CreatureRef, ...]
    how: str

    def describe(self, viewer: Viewer) -> Markup:
        verb = "is" if len(self.monsters) == 1 else "are"
        return md("🤫 {} {} {}.", listing([who.name for who in self.monsters]), verb, self.how)

    def offers(self) -> tuple[Offer, ...]:
        return (Offer(f"Attack {self.monsters[0].name}"[:80], "disturb", (self.monsters[0].id,)),)


@event("sneaking_set")
class SneakingSet(Event):
    sneaks: bool

    def describe(self, viewer: Viewer) -> Markup:
        if self.sneaks:
            return md("🤫 The party sneaks, at half its pace. `/map sneak` again ends that.")
        return md("👣 The party no longer sneaks.")


@event("stock_failed")
class StockFailed(Event):
    """Stock could not be applied as it stood. The party's command goes through without it."""

    where: str
    reason: str

    @property
    def hidden(self) -> bool:
        return True

    @property
    def is_for_gm(self) -> bool:
        return True

    def describe(self, viewer: Viewer) -> Markup:
        return md("⚠️ Left out at {}: {} `/map stock` there sets it again.", self.where, self.reason)
