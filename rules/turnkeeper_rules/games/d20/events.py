"""What happens in a d20 game. Players see a foe's totals, and none of the numbers behind them."""

from dataclasses import dataclass
from typing import Literal

from turnkeeper_rules.core.combat.amounts import Amount
from turnkeeper_rules.core.effects import borne
from turnkeeper_rules.core.effects.borne import Bonus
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
from turnkeeper_rules.core.wording import counted, listing, shorten, signed
from turnkeeper_rules.markup import Markup, join, md

Verdict = Literal["miss", "hit", "critical"]

_NOTE_SHOWN = 1500
_ROOM_FOR_ROLLS = 70
_DEFENCES = {"resist": "resisted", "immune": "immune", "vulnerable": "vulnerable"}


@dataclass(frozen=True)
class D20Roll:
    faces: tuple[int, ...]
    face: int
    """The one that was kept."""
    bonus: int = 0
    effects: tuple[Bonus, ...] = ()
    advantages: tuple[str, ...] = ()
    disadvantages: tuple[str, ...] = ()
    """The reasons for each. One that was asked for is an empty string."""
    luck: str = ""
    """Why the first face, a 1, was rolled again."""

    @property
    def total(self) -> int:
        return self.face + self.bonus + borne.total(self.effects)

    def show(self, *, in_full: bool, tells_face: bool = False) -> Markup:
        """Word the roll. Where the outcome `tells_face`, a total would give the bonus away."""
        if tells_face and not in_full:
            return join(" ", (md("d20 [**{}**]", self.face), self._why))
        total = md("**{}**", self.total)
        if in_full:
            kept = self.faces.index(self.face)
            faces = (md("{}" if at == kept else "~~{}~~", f) for at, f in enumerate(self.faces))
            added = [signed(self.bonus)] if self.bonus else []
            added += [f"{signed(each.points)} ({each.condition})" for each in self.effects]
            total = join(" ", (md("d20 [{}]", join(", ", faces)), *added, "=", total))
        return join(" ", (total, self._why))

    @property
    def _why(self) -> str:
        sides = {"advantage": self.advantages, "disadvantage": self.disadvantages}
        told = [
            f"{side}: {listing(named)}" if (named := [*filter(None, reasons)]) else side
            for side, reasons in sides.items()
            if reasons
        ]
        told += ["they cancel"] * (len(told) > 1)
        told += [f"{self.luck}: a 1 is rolled again"] * bool(self.luck)
        return f"({'; '.join(told)})" if told else ""


@dataclass(frozen=True)
class Dealt:
    """One type of damage."""

    type: str
    rolled: Amount
    taken: int
    changes: tuple[str, ...] = ()
    """`halved`, and each kind of defence that applied."""


@event("d20.initiative")
class InitiativeRolled(Event):
    who: CreatureRef
    roll: D20Roll

    def describe(self, viewer: Viewer) -> Markup:
        roll = self.roll.show(in_full=viewer.sees_stats(self.who))
        return md("🎲 {} rolls initiative: {}", self.who, roll)

    def gist(self, viewer: Viewer) -> Gist:
        return None


@event("d20.side_initiative")
class SideRolled(Event):
    who: CreatureRef
    side: str
    face: int

    def describe(self, viewer: Viewer) -> Markup:
        return md("🎲 Initiative for {}: d6 [**{}**]", self.side, self.face)

    def gist(self, viewer: Viewer) -> Gist:
        return None


@event("d20.attack")
class Attacked(Event):
    attacker: CreatureRef
    target: CreatureRef
    action: str
    roll: D20Roll | None
    """None if the GM gave the verdict, or the attack cannot miss."""
    ac: int
    verdict: Verdict
    why: str = ""
    ac_reasons: tuple[str, ...] = ()

    def describe(self, viewer: Viewer) -> Markup:
        roll = md("no roll" if self.why else "the GM's call")
        if self.roll:
            against = _against(self.target, self.ac, self.ac_reasons, viewer)
            in_full, is_natural = viewer.sees_stats(self.attacker), self.roll.face in (1, 20)
            roll = join(" ", (self.roll.show(in_full=in_full, tells_face=is_natural), against))
        verdict = "critical hit!" if self.verdict == "critical" else self.verdict
        return md(
            "⚔️ **{}** attacks **{}** with {}: {} — **{}**{}",
            *(self.attacker, self.target, self.action, roll, verdict),
            f" ({self.why})" if self.why else "",
        )

    def gist(self, viewer: Viewer) -> Gist:
        outcome = "critical hit" if self.verdict == "critical" else self.verdict
        return Tried(self.attacker, "attack", self.target, self.action, outcome)


@event("d20.turned")
class Turned(Event):
    """A reaction has raised the AC of one who was hit."""

    attacker: CreatureRef
    target: CreatureRef
    ac: int
    ac_reasons: tuple[str, ...]

    def describe(self, viewer: Viewer) -> Markup:
        against = _against(self.target, self.ac, self.ac_reasons, viewer)
        return join(" ", (md("🛡️ The attack on **{}** is now a **miss**", self.target), against))


@event("d20.went_over")
class WentOver(Event):
    who: CreatureRef
    what: str

    def describe(self, viewer: Viewer) -> Markup:
        return md("⚠️ **{}** has no {} left for this.", self.who, self.what)

    @property
    def goes_over(self) -> bool:
        return True


@event("d20.used")
class Used(Event):
    who: CreatureRef
    action: str
    aimed: str = ""
    """The shape of its area, if the map decided whom it catches."""
    at: CreatureRef | None = None

    def describe(self, viewer: Viewer) -> Markup:
        aimed = md(": a {}, aimed at **{}**", self.aimed, self.at) if self.at else ""
        return md("✨ **{}** uses **{}**{}.", self.who, self.action, aimed)

    def gist(self, viewer: Viewer) -> Gist:
        return Tried(self.who, "use", means=self.action)


@event("d20.tested")
class Tested(Event):
    """A check or a save."""

    who: CreatureRef
    what: str
    roll: D20Roll | None
    """None if it fails without one."""
    dc: int | None
    passed: bool | None
    dc_hidden: bool = False
    why: str = ""

    def describe(self, viewer: Viewer) -> Markup:
        roll = self.roll.show(in_full=viewer.sees_stats(self.who)) if self.roll else "no roll"
        shows_dc = self.dc is not None and (viewer.gm or not self.dc_hidden)
        verdict = md("— **{}**", "success" if self.passed else "failure")
        parts = (
            md("🎲 **{}**, {}: {}", self.who, self.what, roll),
            f"against {self.dc}" if shows_dc else None,
            None if self.passed is None else verdict,
            f"({self.why})" if self.why and (shows_dc or not self.roll) else None,
        )
        return join(" ", parts)

    def gist(self, viewer: Viewer) -> Gist:
        if self.passed is None:
            return self.describe(viewer)
        return md("**{}**, {}: {}.", self.who, self.what, "success" if self.passed else "failure")


@event("d20.hurt")
class Hurt(Event):
    who: CreatureRef
    parts: tuple[Dealt, ...]
    health: str
    looks: str
    dice_hidden: bool = False
    helped_by: tuple[str, ...] = ()
    """The conditions that added to it."""
    prevented: int = 0
    """By a reaction."""

    def describe(self, viewer: Viewer) -> Markup:
        parts = join(" + ", (self._part(each, viewer) for each in self.parts))
        if self.helped_by and (viewer.gm or not self.dice_hidden):
            parts = md("{}, with {}", parts, listing(self.helped_by))
        if self.prevented:
            parts = md("{}, less **{}**", parts, self.prevented)
        health = self.health if viewer.sees_stats(self.who) else self.looks
        # The condition that follows says more than “down” does.
        return md(
            "💥 **{}** takes {}{}", self.who, parts, "" if health == "down" else f" → {health}"
        )

    def _part(self, part: Dealt, viewer: Viewer) -> Markup:
        dice = part.rolled.breakdown[2:-1] if viewer.gm or not self.dice_hidden else ""
        changes = ", ".join(_DEFENCES.get(each, each) for each in part.changes)
        how = "; ".join(filter(None, (dice, changes and f"{part.rolled.total}, {changes}")))
        return md("**{}** {}{}", part.taken, part.type or "damage", f" ({how})" if how else "")

    def gist(self, viewer: Viewer) -> Gist:
        taken = sum(part.taken for part in self.parts) - self.prevented
        return Suffered(self.who, {"damage": max(0, taken)})


@event("d20.healed")
class Healed(Event):
    who: CreatureRef
    amount: Amount
    gained: int
    temporary: bool
    health: str
    looks: str
    means: str | None = None
    dice_hidden: bool = False

    def describe(self, viewer: Viewer) -> Markup:
        means = f" from {self.means}" if self.means else ""
        if not viewer.sees_stats(self.who):
            by = f" by {self.means}" if self.means else ""
            return md("💚 **{}** is helped{} → {}", self.who, by, self.looks)
        dice = self.amount.breakdown if viewer.gm or not self.dice_hidden else ""
        verb, unit = ("gains", "temporary HP") if self.temporary else ("regains", "HP")
        why = "they do not add up" if self.temporary else "no more was missing"
        short = f", of {self.amount.total}: {why}" if self.gained < self.amount.total else ""
        return md(
            "💚 **{}** {} **{}** {}{}{}{} → {}",
            *(self.who, verb, self.gained, unit, means, dice, short, self.health),
        )


@event("d20.death_save")
class DeathSaved(Event):
    who: CreatureRef
    face: int | None
    """None for a failure that damage caused."""
    successes: int
    failures: int
    roll: D20Roll | None = None

    def describe(self, viewer: Viewer) -> Markup:
        tally = death_saves(self.successes, self.failures)
        if self.face is None:
            return md("☠️ **{}** is hurt while down: {}.", self.who, tally)
        tally = "back up with 1 HP" if self.face == 20 else tally
        roll = md("d20 [**{}**]", self.face)
        if self.roll and self.roll != D20Roll((self.face,), self.face):
            roll = self.roll.show(in_full=True)
        return md("☠️ **{}**, death save: {} — {}.", self.who, roll, tally)


@event("d20.counted")
class Counted(Event):
    who: CreatureRef
    name: str
    left: int
    most: int

    def describe(self, viewer: Viewer) -> Markup | None:
        line = md("-# {} has {} of {} left: {}.", self.who, self.left, self.most, self.name)
        return line if viewer.sees_stats(self.who) else None

    def gist(self, viewer: Viewer) -> Gist:
        return None


@event("d20.recharged")
class Recharged(Event):
    who: CreatureRef
    name: str
    face: int
    needed: int

    def describe(self, viewer: Viewer) -> Markup | None:
        verdict = "recharges" if self.face >= self.needed else "does not recharge"
        line = md("🔄 {}'s **{}** {}: d6 [{}].", self.who, self.name, verdict, self.face)
        return line if viewer.sees_stats(self.who) else None

    def gist(self, viewer: Viewer) -> Gist:
        return None


@event("d20.morale")
class MoraleChecked(Event):
    who: CreatureRef
    faces: tuple[int, ...]
    morale: int

    def describe(self, viewer: Viewer) -> Markup:
        verdict = "breaks" if sum(self.faces) > self.morale else "holds"
        roll = f"2d6 {list(self.faces)} = {sum(self.faces)} against {self.morale} — "
        shown = roll if viewer.sees_stats(self.who) else ""
        return md("🏳️ **{}**, morale: {}**{}**", self.who, shown, verdict)

    def gist(self, viewer: Viewer) -> Gist:
        verdict = "breaks" if sum(self.faces) > self.morale else "holds"
        return md("🏳️ **{}**, morale: **{}**", self.who, verdict)


@event("d20.morale_due")
class MoraleDue(Event):
    who: CreatureRef
    """One of the side who is standing."""
    side: str
    is_first_loss: bool

    def describe(self, viewer: Viewer) -> Markup:
        why = "has had its first loss" if self.is_first_loss else "has lost half of its number"
        return md("-# The side “{}” {}, so the GM may roll morale.", self.side, why)

    def offers(self) -> tuple[Offer, ...]:
        return (Offer("Roll morale", "d20_morale", (self.who.id,)),)

    @property
    def is_for_gm(self) -> bool:
        return True


@event("d20.remark")
class Remark(Event):
    """A sentence about a creature, which follows its name."""

    who: CreatureRef
    text: str
    for_players: str | None = None
    """What those who may not see its stats are told instead. An empty one tells them nothing."""
    to_rule: bool = False
    """The bot could not apply what it tells of."""

    def describe(self, viewer: Viewer) -> Markup | None:
        is_open = self.for_players is None or viewer.sees_stats(self.who)
        text = self.text if is_open else self.for_players
        if not text:
            return None
        return md("**{}**{}{}", self.who, "" if text.startswith("'s ") else " ", text)

    @property
    def is_for_gm(self) -> bool:
        return self.to_rule


@event("d20.left_to_gm")
class LeftToGm(Event):
    """The words of an action that is not wholly automated."""

    who: CreatureRef
    action: str
    text: str
    rolls: tuple[str, ...] = ()

    def describe(self, viewer: Viewer) -> Markup:
        start = md("**{}** has more to its {}, for the GM to rule", self.who, self.action)
        if not viewer.sees_stats(self.who):
            return md("{}, under Details.", start)
        rest = md(" The rest is on its sheet.") if len(self.text) > _NOTE_SHOWN else ""
        return md("{}: {}{}", start, shorten(self.text, _NOTE_SHOWN), rest)

    @property
    def is_for_gm(self) -> bool:
        return True

    def offers(self) -> tuple[Offer, ...]:
        """One button rolls all the dice, unless its id has no room for them."""
        groups: list[str] = []
        for roll in self.rolls:
            if groups and len(both := f"{groups[-1]}; {roll}") <= _ROOM_FOR_ROLLS:
                groups[-1] = both
            elif len(roll) <= _ROOM_FOR_ROLLS:
                groups.append(roll)
        secret = self.who.stats_hidden or self.who.hidden
        seen_by = "me" if secret else "public"
        return tuple(
            Offer(shorten(f"Roll {rolls.replace(' #', '')}", 45), "roll", (seen_by, rolls), secret)
            for rolls in groups
        )


def _against(target: CreatureRef, ac: int, reasons: tuple[str, ...], viewer: Viewer) -> str:
    if not viewer.sees_stats(target):
        return "".join(f"(with {r.partition(' ')[2]})" for r in reasons if " cover from " in r)
    return f"against AC {ac}" + (f" ({', '.join(reasons)})" if reasons else "")


def death_saves(successes: int, failures: int) -> str:
    return f"{counted(successes, 'success', 'successes')}, {counted(failures, 'failure')}"
