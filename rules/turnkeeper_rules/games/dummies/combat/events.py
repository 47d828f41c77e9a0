"""The events of combat and gear, and their text."""

from turnkeeper_rules.core.model.events import (
    CreatureRef,
    Event,
    Gist,
    Suffered,
    Tried,
    Viewer,
    Went,
    event,
)
from turnkeeper_rules.core.wording import counted, listing
from turnkeeper_rules.markup import Markup, lines, md

from .outcomes import Harm, Roll, Term, itemise


@event("dummies.initiative")
class SideRolled(Event):
    member: CreatureRef
    """A visible member of the side, if any, so that only a fully hidden side rolls in secret."""
    side: str
    face: int

    def describe(self, viewer: Viewer) -> Markup:
        return md("🎲 Side **{}** rolls for the order: d20 (**{}**)", self.side, self.face)

    def gist(self, viewer: Viewer) -> Gist:
        return None


@event("dummies.attack")
class Attacked(Event):
    attacker: CreatureRef
    target: CreatureRef
    weapon: str | None
    terms: tuple[Term, ...]
    roll: Roll
    shots_left: int | None = None
    again: bool = False
    """True if the attacker, target, weapon and Difficulty match those of the previous attack."""

    def describe(self, viewer: Viewer) -> Markup:
        with_stats, ranged = viewer.sees_stats(self.attacker), self.shots_left is not None
        opening = md("{} **{}**", "🏹" if ranged else "⚔️", self.attacker)
        outcome = md("{} — {}", self.roll.describe(with_stats=with_stats), self.roll.verdict)
        shots = f" · {counted(self.shots_left or 0, 'shot')} left" if with_stats and ranged else ""
        if self.again:
            return md("{} again: {}{}", opening, outcome, shots)
        means = f"with {self.weapon}" if self.weapon else "unarmed"
        attack = md("{} attacks **{}** {}: {}", opening, self.target, means, outcome)
        ranks = f" · Fighting {self.roll.skill}" if with_stats else ""
        return lines(
            (attack, md("-# {}{}{}", itemise(self.terms, with_stats=with_stats), ranks, shots))
        )

    def gist(self, viewer: Viewer) -> Gist:
        outcome = "hit" if self.roll.passed else "miss"
        return Tried(self.attacker, "attack", self.target, self.weapon, outcome)


def counts_as_movement(skill: str | None) -> str:
    return f"The Skill {skill} counts as movement. If this is not, set “movement” to False."


@event("dummies.check")
class Checked(Event):
    who: CreatureRef
    ability: str
    skill: str | None
    terms: tuple[Term, ...]
    roll: Roll | None
    hopeless: str = ""
    """The reason that the check failed without a roll."""
    movement_implied: bool = False

    def describe(self, viewer: Viewer) -> Markup:
        implied = md("-# {}", counts_as_movement(self.skill)) if self.movement_implied else None
        return lines((self._result(viewer), implied))

    def _result(self, viewer: Viewer) -> Markup:
        with_stats = viewer.sees_stats(self.who)
        skill = f" ({self.skill})" if self.skill else ""
        opening = md("🎲 **{}** checks {}{}", self.who, self.ability.capitalize(), skill)
        if self.roll is None:
            return md("{}: {} — **failure**", opening, self.hopeless)
        check = md(
            "{}: {} — {}", opening, self.roll.describe(with_stats=with_stats), self.roll.verdict
        )
        ranks = f" · Skill {self.roll.skill}" if with_stats else ""
        return lines((check, md("-# {}{}", itemise(self.terms, with_stats=with_stats), ranks)))


@event("dummies.hurt")
class Hurt(Event):
    who: CreatureRef
    harm: Harm
    working: str
    tally: str
    looks: str
    tipped: int = 0
    """The Injuries that its Afflictions have just turned into."""

    def describe(self, viewer: Viewer) -> Markup:
        # How one who is down has fared is for the save that follows to say.
        looks = "" if self.looks == "down" else f": {self.looks}"
        left = f": {self.tally}" if viewer.sees_stats(self.who) else looks
        if self.harm.fills:
            return md("💥 **{}** is caught unaware, and **every Injury fills**{}.", self.who, left)
        tipped = Harm(injuries=self.tipped) if viewer.sees_stats(self.who) else None
        working = self.working + (f", which makes {tipped}" if tipped else "")
        return md("💥 **{}** takes **{}**{}{}.", self.who, self.harm, working, left)

    def gist(self, viewer: Viewer) -> Gist:
        amounts = {"Injury": self.harm.injuries, "Affliction": self.harm.afflictions}
        if self.harm.fills or self.tipped or not any(amounts.values()):
            return self.describe(viewer)
        return Suffered(self.who, {unit: count for unit, count in amounts.items() if count})


@event("dummies.unharmed")
class Unharmed(Event):
    who: CreatureRef
    working: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("**{}** is unharmed{}.", self.who, self.working)

    def gist(self, viewer: Viewer) -> Gist:
        return md("**{}** is unharmed.", self.who)


@event("dummies.save")
class Saved(Event):
    who: CreatureRef
    roll: Roll

    def describe(self, viewer: Viewer) -> Markup:
        with_stats = viewer.sees_stats(self.who)
        burden = " (Difficulty 1 from load)" if with_stats and self.roll.difficulty else ""
        roll = self.roll.describe(with_stats=with_stats)
        return md(
            "🎲 **{}** makes a Strength save{}: {} — {}", self.who, burden, roll, self.roll.verdict
        )

    def gist(self, viewer: Viewer) -> Gist:
        return md("**{}** makes a Strength save: {}.", self.who, self.roll.verdict)


@event("dummies.heal")
class Healed(Event):
    healer: CreatureRef | None
    target: CreatureRef
    means: str | None
    harm: Harm
    working: str
    tally: str
    in_vain: bool = False
    """True if neither harm nor a condition was healed."""

    def describe(self, viewer: Viewer) -> Markup:
        means = f" with {self.means}" if self.means else ""
        whom = "" if self.healer == self.target else md(" **{}**", self.target)
        healer = self.healer or "The GM"
        opening = md("💚 **{}** heals{}{}", healer, whom, means)
        if not viewer.sees_stats(self.target):
            return md("{}.", opening)
        if self.in_vain:
            tries = md("**{}** tries to heal{}{}{}", healer, whom, means, self.working)
            return md("💚 {}, but it changes nothing: {}.", tries, self.tally)
        gone = md(" of **{}**", self.harm) if self.harm else ""
        return md("{}{}{}: {}.", opening, gone, self.working, self.tally)


@event("dummies.block")
class Blocked(Event):
    who: CreatureRef
    shield: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("🛡️ **{}** blocks with {}, which makes it a failure.", self.who, self.shield)


@event("dummies.wear")
class WearChecked(Event):
    owner: CreatureRef
    item: str
    roll: Roll
    wear: int

    def describe(self, viewer: Viewer) -> Markup:
        opening = md("🔧 **{}**'s {}", self.owner, self.item)
        # The number of dice would give away a foe's Wear.
        if not viewer.sees_stats(self.owner):
            return md("{} {}.", opening, "holds" if self.roll.passed else md("**breaks**"))
        fate = md("holds, now at **Wear {}**", self.wear) if self.roll.passed else md("**breaks**")
        return md(
            "{} checks for Wear (Durability {}, Wear {}): {} — {}.",
            opening,
            self.roll.skill,
            self.roll.difficulty,
            self.roll.describe(with_stats=True),
            fate,
        )

    def gist(self, viewer: Viewer) -> Gist:
        return None if self.roll.passed else md("🔧 **{}**'s {} **breaks**.", self.owner, self.item)


@event("dummies.explosion")
class Exploded(Event):
    who: CreatureRef
    item: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("🧨 The {} **explodes** in the face of **{}**!", self.item, self.who)


@event("dummies.gunshot")
class Gunshot(Event):
    shooter: CreatureRef

    def describe(self, viewer: Viewer) -> Markup:
        return md("-# The shot echoes. GM: roll for a random encounter.")

    @property
    def is_for_gm(self) -> bool:
        return True


@event("dummies.morale")
class MoraleChecked(Event):
    who: CreatureRef
    roll: Roll

    def describe(self, viewer: Viewer) -> Markup:
        with_stats, roll = viewer.sees_stats(self.who), self.roll
        numbers = f" (morale {roll.skill}, strain {roll.difficulty})" if with_stats else ""
        held = md("**holds**{}", f", now at strain {roll.difficulty + 1}" if with_stats else "")
        fate = held if roll.passed else md("**breaks**")
        return md(
            "🏳️ **{}** checks Morale{}: {} — {}",
            self.who,
            numbers,
            roll.describe(with_stats=with_stats),
            fate,
        )

    def gist(self, viewer: Viewer) -> Gist:
        return md("🏳️ **{}**, Morale: **{}**", self.who, "holds" if self.roll.passed else "breaks")


@event("dummies.hidden_weapon")
class HiddenWeaponDrawn(Event):
    target: CreatureRef
    roll: Roll

    def describe(self, viewer: Viewer) -> Markup:
        return md(
            "🗡️ **{}** checks Wisdom against a hidden weapon: {} — **{}**",
            self.target,
            self.roll.describe(with_stats=viewer.sees_stats(self.target)),
            "sees it coming" if self.roll.passed else "caught unaware",
        )


@event("dummies.move")
class Moved(Event):
    who: CreatureRef
    feet: int
    dragging: bool

    def describe(self, viewer: Viewer) -> Markup:
        return md(
            "👣 **{}** moves {} ft{}.", self.who, self.feet, ", dragging" if self.dragging else ""
        )

    def gist(self, viewer: Viewer) -> Gist:
        return Went(self.who, f"{self.feet} ft")


@event("dummies.drag")
class DragChanged(Event):
    who: CreatureRef
    things: tuple[str, ...]
    feet: int | None
    """The distance moved per Action, or None when the creature stops dragging."""

    def describe(self, viewer: Viewer) -> Markup:
        items = listing(self.things, most=40)
        if self.feet is None:
            return md("**{}** stops dragging{}.", self.who, items and f", and leaves {items}")
        return md(
            "**{}** starts dragging {}: {} ft an Action, unaware, and able only to move.",
            self.who,
            items,
            self.feet,
        )


@event("dummies.reload")
class Reloaded(Event):
    who: CreatureRef
    weapon: str
    shots: int

    def describe(self, viewer: Viewer) -> Markup:
        left = f": {counted(self.shots, 'shot')} in all" if viewer.sees_stats(self.who) else ""
        return md("**{}** reloads {}{}.", self.who, self.weapon, left)

    def gist(self, viewer: Viewer) -> Gist:
        return Tried(self.who, "reload", means=self.weapon)


@event("dummies.equip")
class Equipped(Event):
    who: CreatureRef
    item: str
    put_away: tuple[str, ...] = ()
    worn: bool = False

    def describe(self, viewer: Viewer) -> Markup:
        away = f", putting away {listing(self.put_away)}" if self.put_away else ""
        return md("**{}** {} {}{}.", self.who, "wears" if self.worn else "readies", self.item, away)

    def gist(self, viewer: Viewer) -> Gist:
        return Tried(self.who, "draw", means=self.item) if not self.worn else self.describe(viewer)


@event("dummies.load")
class Loaded(Event):
    who: CreatureRef
    load: int
    limit: int
    cost: str

    def describe(self, viewer: Viewer) -> Markup | None:
        line = md("🎒 **{}** has load **{}**/{}: {}.", self.who, self.load, self.limit, self.cost)
        return line if viewer.sees_stats(self.who) else None
