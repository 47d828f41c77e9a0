"""What happens to a character between fights."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from turnkeeper_rules.core.model.events import CreatureRef, Event, Offer, Viewer, event
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20.terms import ABILITIES
from turnkeeper_rules.markup import Markup, lines, md


@event("d20.xp_gained")
class XpGained(Event):
    who: tuple[CreatureRef, ...]
    amount: int
    total: int = 0
    """Of the fight that it is a share of."""

    def describe(self, viewer: Viewer) -> Markup:
        names, several = listing([member.name for member in self.who], most=8), len(self.who) > 1
        share = f", of the fight's {self.total:,}" if self.total and several else ""
        verb = "each gain" if several else "gains"
        return md("⭐ {} {} **{} XP**{}.", names, verb, f"{self.amount:,}", share)


@event("d20.level_earned")
class LevelEarned(Event):
    who: CreatureRef
    level: int
    xp: int
    classes: tuple[str, ...]

    def describe(self, viewer: Viewer) -> Markup:
        return md("**{}** has {} XP, enough for level {}.", self.who, f"{self.xp:,}", self.level)

    def offers(self) -> tuple[Offer, ...]:
        return tuple(
            Offer(
                f"Level up as {key}" if len(self.classes) > 1 else "Level up",
                "d20_level",
                (self.who.id, str(self.level), key),
            )
            for key in self.classes
        )


@dataclass(frozen=True)
class Opening:
    """What a new level adds to one choice."""

    choice: str
    suggested: tuple[str, ...]
    kept: int
    """How many of the choice's answers belong to earlier levels."""
    room: int


@event("d20.level_gained")
class LevelGained(Event):
    who: CreatureRef
    level: int
    classes: str
    gains: tuple[str, ...]
    openings: tuple[Opening, ...]

    def describe(self, viewer: Viewer) -> Markup | None:
        if not viewer.sees_stats(self.who):
            return None
        heading = md(
            "🎉 **{}** reaches **level {}** ({}): {}.",
            *(self.who, self.level, self.classes, ", ".join(self.gains)),
        )
        taken = [
            md("• {}: {}", opening.choice, answers(opening.suggested) or "open")
            for opening in self.openings
        ]
        how = md("-# These suggestions stand unless you pick others.") if taken else None
        return lines((heading, *taken, how))

    def offers(self) -> tuple[Offer, ...]:
        return (Offer("All choices", "d20_choices", (self.who.id,), self.who.stats_hidden),)


@event("d20.started_out")
class StartedOut(Event):
    """What a new character with a class can still take or change."""

    who: CreatureRef
    gear: str | None
    """What is on offer."""
    carried: tuple[str, ...]
    improvements: str | None
    """The key of its choice of ability scores, if they were all left to the bot."""

    def describe(self, viewer: Viewer) -> Markup | None:
        if not ((self.gear or self.carried) and viewer.sees_stats(self.who)):
            return None
        if self.carried:
            return md("{} carries: {}.", self.who, ", ".join(self.carried))
        return md("{} has no gear yet. On offer: {}.", self.who, self.gear)

    def offers(self) -> tuple[Offer, ...]:
        id, secret = self.who.id, self.who.stats_hidden
        offers = [Offer("Take starting gear", "d20_gear", (id,), secret)] if self.gear else []
        if self.improvements:
            offers.append(Offer("Improve scores", "d20_swap", (id, self.improvements), secret))
        return (*offers, Offer("Change choices", "d20_choices", (id,), secret))


@event("d20.came_unarmed")
class CameUnarmed(Event):
    """A character joins a fight without having taken its starting gear."""

    who: CreatureRef

    def describe(self, viewer: Viewer) -> Markup | None:
        return md("{} has no weapon or armor.", self.who) if viewer.sees_stats(self.who) else None

    def offers(self) -> tuple[Offer, ...]:
        label = f"{self.who.name}: Take starting gear"
        return (Offer(label, "d20_gear", (self.who.id,), self.who.stats_hidden),)


@event("d20.hit_dice_offered")
class HitDiceOffered(Event):
    who: CreatureRef
    health: str
    left: int

    def describe(self, viewer: Viewer) -> Markup | None:
        if not viewer.sees_stats(self.who):
            return None
        dice = hit_dice_count(self.left)
        return md("-# {} is at {}, with {} to spend.", self.who, self.health, dice)

    def offers(self) -> tuple[Offer, ...]:
        return (Offer("Spend a hit die", "d20_hit_die", (self.who.id,), self.who.stats_hidden),)


def hit_dice_count(count: int) -> str:
    return f"{count} hit {'die' if count == 1 else 'dice'}"


def answers(names: Iterable[str]) -> str:
    """Word what a choice holds. A score is there once for each point."""
    return ", ".join(
        f"+{count} {ABILITIES[name]}" if name in ABILITIES else name
        for name, count in Counter(names).items()
    )
