"""A `does` as it is written, and the steps that it compiles to. `does.read` takes its `str`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

from turnkeeper_rules.core.model.state import Effect, End, Grants
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.games.d20.terms import HOLDS, PRONE

from . import zone_details
from .formulas import Formula
from .model import (
    ACTION,
    FREE,
    LEGENDARY,
    Action,
    Alter,
    AttackRoll,
    Clause,
    Contest,
    Damage,
    Deal,
    Escape,
    Gain,
    Give,
    Header,
    LayZone,
    Lift,
    Only,
    OnSelf,
    Push,
    Restore,
    SavingThrow,
    Step,
    Steps,
    outcomes_of,
)

ROUNDS_IN = {"round": 1, "minute": 10, "hour": 600}
UNTIL: dict[End, str] = {
    "giver starts": "until next turn",
    "giver ends": "until end of turn",
    "giver next ends": "until end of next turn",
    "bearer starts": "until its next turn",
    "bearer next ends": "until end of its next turn",
}


@dataclass(frozen=True)
class Harm:
    """What a hit, a failed save or a won contest does, or else what the action simply gives."""

    damage: tuple[Damage, ...] = ()
    condition: str | None = None
    rounds: int | None = None
    effect: Effect | None = None
    is_gift: bool = False
    """It was written with “gives”, so it needs no roll and may be a help."""
    until: End | None = None
    once: bool = False
    escape: int | None = None
    push: int | None = None
    more: tuple[str, ...] = ()
    """Further conditions, which last as long as the first. Being prone never does."""
    grants: Grants = ()
    steps: tuple[Clause, ...] = ()

    def with_condition(self, name: str) -> "Harm":
        names = dict.fromkeys(filter(None, (self.condition, *self.more, name)))
        first, *more = sorted(names, key=lambda name: name == PRONE)
        return replace(self, condition=first, more=tuple(more))

    @property
    def hurts(self) -> bool:
        return bool(self.damage or self.push or (self.condition and not self.is_gift))

    def __str__(self) -> str:
        condition = (
            self.is_gift and "gives",
            self.condition,
            self.effect and f"({self.effect})",
            *(f"and {name}" for name in self.more),
            self.rounds and _lasting(self.rounds),
            self.until and UNTIL[self.until],
        )
        parts = (
            " plus ".join(map(str, self.damage)),
            " ".join(part for part in condition if part),
            self.once and "once",
            self.escape and f"escape DC {self.escape}",
            *(f"grants {name} [{text}]" for name, text in self.grants),
            self.push and f"pushes {self.push}",
            *map(str, self.steps),
        )
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True)
class Save:
    ability: str | None = None
    dc: int | None = None
    """An old-school save has neither of these."""
    harm: Harm = Harm()
    half: bool = False
    repeats: bool = False
    """It is rolled again as each of the target's turns ends, to end the condition."""

    def __str__(self) -> str:
        roll = f"DC {self.dc} {self.ability}" if self.ability else "save"
        parts = roll, str(self.harm), self.half and "half", self.repeats and "save ends"
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True, kw_only=True)
class Line(Header):
    """An attack has a `bonus`, and healing has `heals`.

    Any other line does its `harm`, or calls for its `save` or `contest`, on each of its targets.
    """

    bonus: Formula | None = None
    contest: Contest | None = None
    harm: Harm = Harm()
    save: Save | None = None
    heals: Restore | None = None
    others: tuple[Lift | Gain | Escape | Alter | Clause, ...] = ()
    zone: LayZone | None = None
    rounds: int | None = None
    """Of the zone, or else of any condition that has none of its own."""
    only: tuple[str, ...] = ()
    """Facts of a target. One that does not fit takes an attack's damage, and nothing else."""
    also: "Line | None" = None
    holds_harm: bool = False
    """Something in its square brackets is for use against someone."""

    @property
    def hurts(self) -> bool:
        is_against: object = self.holds_harm or (self.contest and self.contest.against)
        is_against = is_against or any(isinstance(s, Clause) and s.harms for s in self.others)
        return bool(self.bonus or self.save or is_against or self.harm.hurts or self.routines)

    def __str__(self) -> str:
        return ", ".join(str(clause) for clause in self._clauses() if clause)

    def _clauses(self) -> Iterator[object]:
        cost = None if self.cost == (FREE if self.trigger else ACTION) else self.cost
        cost = counted(self.legendary, LEGENDARY) if cost == LEGENDARY else cost
        yield " ".join(filter(None, (cost, self.trigger and f"when {self.trigger}")))
        yield self.on_self and "self"
        yield self.zone and zone_details.in_words(self.zone)
        yield self.missiles and "{} {}".format(*self.missiles)
        yield " or ".join(
            " + ".join(f"{count} {name}".removeprefix("1 ") for count, name in routine)
            for routine in self.routines
        )
        yield self.bonus and self.bonus.signed
        yield self.contest and _contest_in_words(self.contest)
        yield self.harm.hurts and not (self.bonus or self.contest) and "always hits"
        yield from (str(self.harm), self.save, *self.only)
        if healing := self.heals:
            yield f"heals {healing.formula or 'amount'}{' temp' if healing.temporary else ''}"
        yield from map(_in_words, self.others)
        yield self.most_targets and f"up to {counted(self.most_targets, 'target')}"
        yield self.side and f"{self.side} only"
        yield self.reach is not None and f"reach {self.reach}"
        yield self.range and f"range {'/'.join(map(str, dict.fromkeys(self.range)))}"
        yield from (self.area, *self.properties)
        yield self.weapon and f"weapon ({', '.join(self.weapon)})"
        yield from self.facts
        yield {None: None, 0: "cantrip"}.get(self.level, f"level {self.level}")
        yield self.concentration and "concentration"
        yield self.rounds and _lasting(self.rounds)
        yield self.once_per_turn and "once per turn"
        price = f"{self.price} " * (self.price > 1)
        yield from (self.limit, self.counter and f"uses {price}{self.counter}")
        yield self.supply
        yield self.also and f"also {self.also}"

    def compiled(self) -> Action:
        header = {field.name: getattr(self, field.name) for field in fields(Header)}
        header["level"] = self._spell_level()
        return Action(**header, steps=self._steps(), harms=self.hurts, rounds=self.rounds)

    def _spell_level(self) -> int | None:
        """What spends a slot is a spell, of the level in the counter's name or else the first."""
        spends_slot = re.search("slot|spell", self.counter or "", re.I)
        if self.level is not None or not spends_slot or self.trigger == "hitting":
            return self.level
        return int(digit[0]) if (digit := re.search("[1-9]", self.counter or "")) else 1

    def _steps(self) -> Steps:
        steps = self._outcome(self.harm)
        if save := self.save:
            halved = (Deal(save.harm.damage, halved=True),) if save.half else ()
            after = self._outcome(save.harm, save)
            failure = (step for step in after if outcomes_of(step) != ("success",))
            success = (step for step in after if "success" in outcomes_of(step))
            outcomes = (Deal(save.harm.damage), *failure), (*halved, *success)
            steps += (SavingThrow(save.ability, save.dc, *outcomes),)
        if self.only and self.bonus:
            steps = (Only(self.only, steps),)
        if self.bonus:
            steps = (AttackRoll(self.bonus, Deal(self.harm.damage), steps),)
        elif self.harm.hurts and (self.harm.damage or not self.contest):
            steps = Deal(self.harm.damage), *steps
        if self.contest:
            steps = (replace(self.contest, on_winning=steps),)
        steps = *filter(None, [self.heals]), *steps, *self.others
        if self.only and not self.bonus:
            steps = (Only(self.only, steps),)
        if self.zone:
            steps = (replace(self.zone, steps=steps, rounds=self.rounds),)
        if also := self.also:
            steps += (OnSelf(also._steps()),) if also.on_self else also._steps()
        return steps

    def _outcome(self, harm: Harm, save: Save | None = None) -> Steps:
        """Return the steps of some harm, apart from its damage."""
        steps: list[Step] = []
        if harm.condition:
            rounds = harm.rounds or (None if self.zone else self.rounds)
            ability, dc = (save.ability, save.dc) if save else (None, None)
            again = (ability, dc) if save and save.repeats and ability and dc else None
            escape = harm.escape or (dc if harm.condition in HOLDS and not again else None)
            steps += [
                Give(
                    harm.condition,
                    harm.effect,
                    rounds,
                    harm.until,
                    harm.once,
                    again,
                    escape,
                    grants=harm.grants,
                )
            ]
            steps += [
                Give(name, tied_to=None if name == PRONE else harm.condition) for name in harm.more
            ]
        return *steps, *([Push(harm.push)] if harm.push else []), *harm.steps


def _lasting(rounds: int) -> str:
    if rounds >= 1000 and not rounds % ROUNDS_IN["hour"]:
        return f"for {rounds // ROUNDS_IN['hour']} hours"
    return f"for {rounds} {'round' if rounds == 1 else 'rounds'}"


def _contest_in_words(contest: Contest) -> str:
    return f"{contest.skill} against {' or '.join(contest.against) or 'passive perception'}"


def _in_words(step: Lift | Gain | Escape | Alter | Clause) -> str:
    match step:
        case Clause():
            return str(step)
        case Lift(conditions):
            return f"ends {' or '.join(conditions)}"
        case Gain(what):
            return what
        case Alter("counters", Damage(level)):
            return f"counters up to level {level}"
        case Alter(how, amount):
            return f"{how} {amount or ''}".strip()
    return "escapes"
