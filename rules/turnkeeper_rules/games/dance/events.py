"""The events of The Slow Dungeon Dance, and their text."""

from collections.abc import Sequence

from turnkeeper_rules.core.combat.amounts import Amount
from turnkeeper_rules.core.effects.borne import Bonus, total
from turnkeeper_rules.core.model.events import (
    CreatureRef,
    Event,
    Gist,
    Offer,
    Suffered,
    Tried,
    Viewer,
    event,
)
from turnkeeper_rules.core.wording import counted, signed
from turnkeeper_rules.markup import Markup, md


def _d12(face: int, *bonuses: int, effects: Sequence[Bonus] = ()) -> Markup:
    named = (f"{signed(each.points)} {each.condition}" for each in effects)
    added = " ".join((*map(signed, bonuses), *named))
    return md("d12 ({}) {} = **{}**", face, added, face + sum(bonuses) + total(effects))


def _own_roll(
    viewer: Viewer, who: CreatureRef, face: int, *bonuses: int, effects: Sequence[Bonus] = ()
) -> Markup:
    """Show only the total of a foe's roll, since the rest is one of its scores."""
    if viewer.sees_stats(who):
        return _d12(face, *bonuses, effects=effects)
    return md("**{}**", face + sum(bonuses) + total(effects))


def _against(viewer: Viewer, who: CreatureRef, what: str, number: int) -> str:
    return f" against {what} {number}" if viewer.sees_stats(who) else ""


@event("dance.initiative")
class InitiativeRolled(Event):
    who: CreatureRef
    face: int
    bonus: int

    def describe(self, viewer: Viewer) -> Markup:
        roll = _own_roll(viewer, self.who, self.face, self.bonus)
        return md("🎲 {} rolls for the order: {}", self.who, roll)

    def gist(self, viewer: Viewer) -> Gist:
        return None


@event("dance.attack")
class Attacked(Event):
    attacker: CreatureRef
    target: CreatureRef
    weapon: str | None
    face: int
    bonus: int
    modifier: int
    armor: int
    hit: bool
    natural: bool
    """True if a natural 1 or 12 decided the attack, under the Eight Percent rule."""
    effects: tuple[Bonus, ...] = ()

    def describe(self, viewer: Viewer) -> Markup:
        plain, natural = ("hit", "critical hit!") if self.hit else ("miss", "fumble!")
        bonuses = (self.bonus, self.modifier) if self.modifier else (self.bonus,)
        roll = _own_roll(viewer, self.attacker, self.face, *bonuses, effects=self.effects)
        if self.natural and not viewer.sees_stats(self.attacker):
            roll = md("a natural **{}**", self.face)  # With the total, this would give the score.
        return md(
            "⚔️ **{}** attacks **{}**{}: {}{} — **{}**",
            self.attacker,
            self.target,
            f" with {self.weapon}" if self.weapon else "",
            roll,
            _against(viewer, self.target, "Armor", self.armor),
            natural if self.natural else plain,
        )

    def gist(self, viewer: Viewer) -> Gist:
        plain, natural = ("hit", "critical hit") if self.hit else ("miss", "fumble")
        outcome = natural if self.natural else plain
        return Tried(self.attacker, "attack", self.target, self.weapon, outcome)


@event("dance.hurt")
class Hurt(Event):
    who: CreatureRef
    damage: int
    working: str
    hp: int
    max_hp: int
    looks: str
    from_secret: bool = False
    """The damage follows from a Kick Ass that players may not see."""

    def describe(self, viewer: Viewer) -> Markup:
        is_told, with_stats = viewer.gm or not self.from_secret, viewer.sees_stats(self.who)
        # Whoever sees a creature's HP sees what it has lost.
        amount = md(" **{}**", self.damage) if is_told or with_stats else ""
        # How one who is down has fared is for the next line to say.
        looks = "" if self.looks == "down" else f": {self.looks}"
        left = f": {self.hp}/{self.max_hp} HP" if with_stats else looks
        working = self.working if is_told else ""
        return md("💥 **{}** takes{} damage{}{}.", self.who, amount, working, left)

    def gist(self, viewer: Viewer) -> Gist:
        is_told = viewer.gm or not self.from_secret or viewer.sees_stats(self.who)
        return Suffered(self.who, {"damage": self.damage}) if is_told else self.describe(viewer)


@event("dance.fumble")
class Fumbled(Event):
    who: CreatureRef
    number: int

    def describe(self, viewer: Viewer) -> Markup:
        return md("-# The GM may move the fumble to an ally, or waive it.")

    def offers(self) -> tuple[Offer, ...]:
        fumble = (self.who.id, str(self.number))
        return Offer("Move fumble", "fumble_ally", fumble), Offer("Waive", "fumble", fumble)


@event("dance.fumble_lifted")
class FumbleLifted(Event):
    who: CreatureRef
    moved: bool
    hp: int
    max_hp: int
    actions: int = 0
    """Those that it lost by being down, and has back."""

    def describe(self, viewer: Viewer) -> Markup:
        where = "back to" if self.hp else "still at"
        back = f": {where} {self.hp}/{self.max_hp} HP" if viewer.sees_stats(self.who) else ""
        verb = "moves" if self.moved else "waives"
        owed = (
            f" The {counted(self.actions, 'action')} that it cost can still be taken."
            if self.actions
            else ""
        )
        return md("The GM {} the fumble of **{}**{}.{}", verb, self.who, back, owed)


@event("dance.kill_check")
class KillChecked(Event):
    attacker: CreatureRef
    target: CreatureRef
    face: int
    bonus: int
    difficulty: int

    def describe(self, viewer: Viewer) -> Markup:
        return md(
            "🗡️ **{}** makes a Kill Check on **{}**: {}{} — **{}**",
            self.attacker,
            self.target,
            _own_roll(viewer, self.attacker, self.face, self.bonus),
            _against(viewer, self.target, "Combat Kick Ass", self.difficulty),
            "success" if self.face + self.bonus > self.difficulty else "failure",
        )


@event("dance.heal")
class Healed(Event):
    healer: CreatureRef | None
    target: CreatureRef
    means: str | None
    amount: Amount | None
    """None when a condition was removed instead."""
    hp: int
    max_hp: int
    gained: int | None = None
    """The HP really restored. Release 0.1.0 did not record it."""

    def describe(self, viewer: Viewer) -> Markup:
        means = f" with {self.means}" if self.means else ""
        whom = "" if self.healer == self.target else md(" **{}**", self.target)
        healer = self.healer or "The GM"
        opening = md("💚 **{}** heals{}{}", healer, whom, means)
        if self.amount is None:
            return md("{}.", opening)
        if not viewer.sees_stats(self.target):  # What it really gained could give away its HP.
            return md("{} for up to **{}**{}.", opening, self.amount.total, self.amount.breakdown)
        now = f": {self.hp}/{self.max_hp} HP"
        gained = self.amount.total if self.gained is None else self.gained
        if not gained:
            return md(
                "💚 **{}** tries to heal{}{}, but it changes nothing{}.", healer, whom, means, now
            )
        offered = f" of {self.amount.total}" if gained < self.amount.total else ""
        return md("{} for **{}**{}{}{}.", opening, gained, offered, self.amount.breakdown, now)


@event("dance.check")
class Checked(Event):
    who: CreatureRef
    ability: str
    face: int
    score: int
    difficulty: int | None
    effects: tuple[Bonus, ...] = ()

    @property
    def rolled(self) -> int:
        return self.face + self.score + total(self.effects)

    @property
    def passed(self) -> bool | None:
        return None if self.difficulty is None else self.rolled > self.difficulty

    def describe(self, viewer: Viewer) -> Markup:
        rolled = _own_roll(viewer, self.who, self.face, self.score, effects=self.effects)
        roll = md("🎲 **{}** checks {}: {}", self.who, self.ability, rolled)
        if self.difficulty is None:
            return roll
        outcome = "success" if self.passed else "failure"
        return md("{} against {} — **{}**", roll, self.difficulty, outcome)


@event("dance.taunt")
class Taunted(Event):
    attacker: CreatureRef
    target: CreatureRef
    theme: str
    face: int
    bonus: int
    armor: int
    damage: int | None
    """None for a miss."""
    pooled: int
    is_pool_secret: bool = False
    """A foe with hidden stats has added to this theme, so its total would give their Smart Ass."""

    def describe(self, viewer: Viewer) -> Markup:
        roll = md(
            "🗯️ **{}** taunts **{}** ({}): {}{}",
            self.attacker,
            self.target,
            self.theme,
            _own_roll(viewer, self.attacker, self.face, self.bonus),
            _against(viewer, self.target, "Emotional Armor", self.armor),
        )
        if self.damage is None:
            return md("{} — **miss**", roll)
        if not viewer.sees_stats(self.attacker):  # The damage is its Smart Ass.
            return md("{} — **hit**", roll)
        in_all = f", {self.pooled} in all" if viewer.gm or not self.is_pool_secret else ""
        return md("{} — **hit** for **{}** Emotional Damage{}", roll, self.damage, in_all)

    def gist(self, viewer: Viewer) -> Gist:
        outcome = "miss" if self.damage is None else "hit"
        return Tried(self.attacker, "taunt", self.target, outcome=outcome)


@event("dance.words")
class WordsRolled(Event):
    who: CreatureRef
    face: int
    bonus: int
    allowed: int

    def describe(self, viewer: Viewer) -> Markup:
        roll = _own_roll(viewer, self.who, self.face, self.bonus)
        allowed = counted(self.allowed, "word")
        return md("💬 **{}** has {} for a `/plan`: {}", self.who, allowed, roll)


@event("dance.plan")
class Planned(Event):
    who: CreatureRef
    text: str
    allowed: int

    def describe(self, viewer: Viewer) -> Markup:
        used = len(self.text.split())
        return md("💬 **{}** plans: “{}” ({} of {} words)", self.who, self.text, used, self.allowed)
