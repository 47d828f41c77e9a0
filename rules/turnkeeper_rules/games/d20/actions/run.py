"""The interpreter: one method for each kind of step. Play, simulation and exact odds run this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import conditions as core_conditions
from turnkeeper_rules.core.combat.actions import NothingToHeal
from turnkeeper_rules.core.combat.amounts import Amount
from turnkeeper_rules.core.combat.conditions import DEAD, has_dropped
from turnkeeper_rules.core.effects import borne, effect_text
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import movement, positions, teleporting, zones
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Cause, Condition, End, Grants, Zone
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.games.d20.combat import (
    attacks,
    checks,
    conditions,
    damage,
    economy,
    health,
)
from turnkeeper_rules.games.d20.combat.damage import Rolled
from turnkeeper_rules.games.d20.combat.health import Blow
from turnkeeper_rules.games.d20.defences import Source
from turnkeeper_rules.games.d20.effects import apart, bearing, facts, lasting, moments, wards
from turnkeeper_rules.games.d20.effects.conditions import is_flagged
from turnkeeper_rules.games.d20.effects.facts import Situation
from turnkeeper_rules.games.d20.effects.moments import Changes, Moment, Stake
from turnkeeper_rules.games.d20.events import Attacked, D20Roll, Remark, Tested, Turned
from turnkeeper_rules.games.d20.options import is_old_school
from turnkeeper_rules.games.d20.sheet import D20Creature, D20Table
from turnkeeper_rules.games.d20.terms import CONCENTRATING, MAGICAL, PRONE

from . import does, model, shaping, warding
from .formulas import Formula
from .library import Named, base_name
from .model import Action, Damage, Steps
from .steps.branches import INURED, HalfOnMiss, OnMiss
from .steps.life import Spare

Targets = Sequence[D20Creature]
StepT = TypeVar("StepT", bound=model.Step)
Play = Callable[["Run", StepT, Targets], None]


def is_for(action: Action, user: D20Creature, target: D20Creature) -> bool:
    return action.side in (None, "allies" if target.side == user.side else "foes")


def _shortfall(table: D20Table, target: D20Creature) -> int:
    """Return by how much a creature missed its last save. One that it could not roll is missed."""
    tests = (e for e in reversed(table.events) if isinstance(e, Tested) and e.who.id == target.id)
    last = next(tests, None)
    return (last.dc or 0) - (last.roll.total if last.roll else 0) if last else 0


@dataclass
class Run:
    """One use of an action, or one attack of a multiattack. It has been paid for already."""

    table: D20Table
    user: D20Creature
    chosen: Named
    attack: Attack = Attack()  # noqa: RUF009 - It is frozen.
    extra: tuple[Damage, ...] = ()
    """More damage, for the first step that deals any."""
    moment: Moment | None = None
    """What it is a reaction to."""
    zone: Zone = Zone()  # noqa: RUF009
    """Where a lasting area would lie."""
    until: End | None = None
    """The end of any condition that has none of its own."""
    giver: str | None = None
    """The id of whoever gave the condition that is acting, who may have left since."""

    is_lasting: bool = False
    """It is a zone that acts, wherever its owner is."""

    hit: bool = False
    """An attack hit, or someone failed a save."""
    dealt: int = 0
    wounds: dict[str, dict[str, int]] = field(default_factory=dict)
    """The damage that each target has taken, by its id and then by type."""
    failed_by: int = 0
    """Of the save whose outcome is being played."""
    _shared: dict[tuple[Damage, ...], list[Rolled]] = field(default_factory=dict)
    _is_saving: bool = False
    _rerolled: int = 0
    _attack_rolled: D20Roll | None = None

    def play(self, steps: Steps, targets: Targets) -> None:
        for step in steps:
            here = [self.table.current(t) for t in targets if t.id in self.table.creatures]
            self.user = self.table.current(self.user)
            here = warding.affected(self.table, self.user, self.chosen, here)
            if not self.is_lasting:
                here = [t for t in here if apart.can_affect(self.table, self.user, t)]
            _PLAYS[type(step)](self, step, here)

    def start_again(self) -> None:
        """Have the next steps roll their own damage, as each dart does."""
        self._shared.clear()

    # Exact odds override these two, to weigh damage in place of rolling it.

    def roll_damage(self, parts: Sequence[Damage]) -> list[Rolled]:
        rolled = damage.roll(self.table, parts)
        if rerolls := self.chosen.action.shaping.rerolls - self._rerolled:
            self._rerolled += shaping.reroll(self.table, rolled, rerolls)
        return rolled

    def land(self, target: D20Creature, blow: Blow, rolled: Sequence[Rolled]) -> None:
        taken = self.wounds.setdefault(target.id, {})
        for type, points in health.hurt(self.table, target, blow).items():
            taken[type] = taken.get(type, 0) + points
            self.dealt += points

    # Steps

    def _attack_roll(self, step: model.AttackRoll, targets: Targets) -> None:
        for target in targets:
            self._attack_rolled = None
            now = self.facing(target)
            if wards.strikes_duplicate(now, self.chosen.name, step.bonus, self.attack):
                lasting.end_flagged(self.table, self.user, "ends on attacking")
                continue
            attacked = attacks.roll(now, self.chosen.name, step.bonus, self.attack)
            lasting.end_flagged(self.table, self.user, "ends on attacking")
            before = self.dealt
            is_hit = attacked.verdict != "miss" and self._strike(step.damage, now, attacked)
            attacks.use_up_armor(now)
            if is_hit:
                is_up = not has_dropped(self.table, target)
                for after in step.on_hit:
                    applies = is_up or (isinstance(after, model.Clause) and after.follows_a_drop)
                    self.play((after,), [target] if applies else [])
            elif HalfOnMiss() in step.on_hit:
                self._deal(replace(step.damage, halved=True), [target])
            for clause in () if is_hit else step.on_hit:
                if isinstance(clause, OnMiss):
                    hit, extra, self.extra = self.hit, self.extra, ()
                    self.play(does.read_inner(clause.inner[0]).steps, [target])
                    self.hit, self.extra = hit, extra
            if target.id in self.table.creatures and self.user.id in self.table.creatures:
                attacks.finish(now, self.chosen.name, is_hit=is_hit, is_felt=self.dealt > before)

    def _deal(self, step: model.Deal, targets: Targets) -> None:
        for target in targets:
            rolled = self._rolled(step, target)
            blow = self._blow(rolled, target)._replace(halved=step.halved)
            if self.chosen.action.missiles and not self._is_saving:
                blow = self._defended(self.facing(target), blow, None) or blow
            self.hit = self.hit or not self._is_saving
            if rolled:
                self.land(target, health.braced(self.table, target, blow), rolled)

    def _saving_throw(self, step: model.SavingThrow, targets: Targets) -> None:
        """Roll the damage, then each save. Without an attack roll, `modifier` changes the DC."""
        targets = [target for target in targets if not self._is_inured(target)]
        if not targets:
            return
        table, self._is_saving = self.table, True
        deals = [s for s in step.on_failure if isinstance(s, model.Deal)]
        rolled = self._rolled(deals[0], targets[0]) if deals else []

        def damage_to(table: D20Table, target: D20Creature, passed: bool) -> int:
            outcome = warding.outcome(table, target, step, passed=passed)
            deal = next((s for s in outcome if isinstance(s, model.Deal)), None)
            blow = self._blow(rolled, target)
            return health.total(table, target, blow._replace(halved=deal.halved)) if deal else 0

        harder_by = 0 if self.chosen.action.bonus else self.attack.modifier
        save = checks.Save(step.ability, step.dc, harder_by, table.ref(self.user).stats_hidden)
        save = save._replace(by=self.user, action=self.chosen.action, against=warding.threats(step))
        shaped = model.Shaping() if self.is_lasting else self.chosen.action.shaping
        for target, passed in shaping.saves(table, targets, save, damage_to, shaped):
            self.hit, self.failed_by = self.hit or not passed, _shortfall(table, target)
            self.play(warding.outcome(table, target, step, passed=passed), [target])
        self._is_saving = False

    def _contest(self, step: model.Contest, targets: Targets) -> None:
        for target in targets:
            if checks.contest(self.table, self.user, step.skill, target, step.against):
                self.hit = True
                self.play(step.on_winning, [target])

    def _restore(self, step: model.Restore, targets: Targets) -> None:
        needy = [target for target in targets if health.can_gain(target, temporary=step.temporary)]
        does = [s for s in self.chosen.action.every_step if not isinstance(s, model.Only)]
        if targets and not needy and does == [step]:
            barred = [t.name for t in targets if not t.hidden and is_flagged(t, "no healing")]
            if barred:
                raise NothingToHeal(f"{listing(barred)} cannot regain HP for now.")
            raise NothingToHeal.of(targets)
        if not needy:
            return
        table, who = self.table, self.table.ref(self.user)
        amount = Amount(self.attack.amount or 0)
        if step.formula:
            amount = damage.roll_one(table, self.user, Damage(step.formula))
        means = self.chosen.name if who.hidden else f"{self.user.name}'s {self.chosen.name}"
        for target in needy:
            given = amount
            if step.formula and not step.temporary and is_flagged(target, "fullest healing"):
                given = Amount(step.formula.filled_in(table, self.user.sheet).totals[-1])
            health.restore(
                table, target, given, means, temporary=step.temporary, dice_hidden=who.stats_hidden
            )

    def _give(self, step: model.Give, targets: Targets) -> None:
        until = step.until or self.until
        cause = self.cause(
            until=until,
            once=step.once,
            save=step.save,
            escape=step.escape,
            tied_to=step.tied_to,
            grants=step.grants,
        )
        targets = [target for target in targets if not step.tied_to or target.has(step.tied_to)]
        effect = step.effect or effect_text.read(self.table.rules, step.condition, None)
        for target in targets:
            conditions.afflict(
                self.table, target, Condition(step.condition, step.rounds, effect, cause)
            )

    def _lift(self, step: model.Lift, targets: Targets) -> None:
        for target in targets:
            conditions.cure(self.table, target, step.conditions)

    def _push(self, step: model.Push, targets: Targets) -> None:
        for target in targets:
            if positions.are_on_map(self.table, self.user, target):
                movement.push(self.table, self.user, target, step.feet)
            else:
                self.table.record(
                    Remark(self.table.ref(target), f"is pushed {step.feet} ft.", to_rule=True)
                )

    def _escape(self, step: model.Escape, targets: Targets) -> None:
        for target in targets:
            conditions.escape(self.table, target)

    def _gain(self, step: model.Gain, targets: Targets) -> None:
        for target in targets:
            economy.gain(self.table, target, step.what, self.chosen.action.cost)

    def _lay_zone(self, step: model.LayZone, targets: Targets) -> None:
        kind = "zone" if self.zone.aura is None else "aura"
        name = f"{self.chosen.name.lower()[: limits.LABEL_LENGTH - 5]} {kind}"
        each_step = "stepping" in step.acts_on
        grants: Grants = ()
        zone = replace(self.zone, rough=step.rough, solid=step.solid, each_step=each_step)
        if step.movable:
            mover = f"Move {base_name(self.chosen.name)}"[: limits.LABEL_LENGTH]
            grants = ((mover, f"{step.moved_by}, shifts the zone".removeprefix(", ")),)
        cause = self.cause(zone=zone, grants=grants)
        # A solid zone would shield those whom it catches, so it rises after it has acted.
        if "casting" in step.acts_on and step.solid:
            self.play(step.steps, targets)
        core_conditions.give(self.table, self.user, Condition(name, step.rounds, cause=cause))
        if "casting" in step.acts_on and not step.solid:
            self.play(step.steps, targets)
        for creature in zones.walled_in(self.table) if step.solid else ():
            teleporting.make_room(self.table, creature)

    def _alter(self, step: model.Alter, targets: Targets) -> None:
        assert self.moment is not None, "only a triggered action alters anything"
        table, moment, changes = self.table, self.moment, self.moment.changes
        part = step.amount or Damage(Formula())
        amount = part.formula.filled_in(table, self.user.sheet)
        match step.how:
            case "adds" if moment.when == "hitting":
                changes = replace(changes, damage=(*changes.damage, part))
            case "adds":
                bonus = borne.rolled(table.dice, self.chosen.name, amount)
                changes = replace(changes, bonuses=(*changes.bonuses, bonus))
            case "subtracts":
                bonus = borne.rolled(table.dice, self.chosen.name, amount)
                bonus = bonus._replace(points=-bonus.points)
                changes = replace(changes, bonuses=(*changes.bonuses, bonus))
            case "reduces by":
                changes = replace(changes, less=changes.less + max(0, amount.roll(table.dice)[0]))
            case "halves":
                changes = replace(changes, halved=True)
            case "succeeds":
                changes = replace(changes, succeeds=True)
            case "rerolls":
                changes = replace(changes, rerolls=True)
            case "counters":
                level = (moment.action and moment.action.level) or 0
                works = level <= amount.flat or checks.spellcasting(table, self.user, 10 + level)
                changes = replace(changes, countered=works)
        moment.changes = changes

    def _only(self, step: model.Only, targets: Targets) -> None:
        self.play(step.steps, [t for t in targets if facts.hold(step.facts, self.facing(t))])

    def _on_self(self, step: model.OnSelf, targets: Targets) -> None:
        self.play(step.steps, [self.user])

    # A hit

    def _strike(self, step: model.Deal, now: Situation, attacked: Attacked) -> bool:
        """Deal a hit's damage, with its moments. Return False if a reaction makes it a miss."""
        table, target, critical = self.table, now.other, attacked.verdict == "critical"
        assert target is not None
        self._attack_rolled = attacked.roll
        now = self._with_edge(now)
        ours, theirs = attacks.added_damage(now) if step.parts else ([], [])
        adding = [*ours, *theirs]
        added = [Damage(Formula(m.amount.dice, flat=m.amount.flat), m.kind) for _, m in adding]
        weapon = damage.as_wielded(now, self._due(step, now))
        parts = *weapon, *added, *self.extra
        rolled = self.roll_damage(damage.formulas(table, self.user, parts, critical=critical))
        rolled += self.roll_damage(damage.critical_dice(now, weapon) if critical else ())
        if critical and bearing.flagging(now, "triple criticals"):
            own = damage.formulas(table, self.user, self._due(step, now))
            rolled += self.roll_damage([Damage(Formula(p.formula.dice), p.type) for p in own])
        blow = self._defended(now, self._blow(rolled, target)._replace(critical=critical), attacked)
        if blow is None:
            return False
        self.hit, self.extra = True, ()
        if moments.may_react(self.user, "hitting"):
            text = f"{self.user.name} {'critically ' * critical}hits {target.name}."
            moment = self._moment("hitting", now, text, blow)
            moment.reactor, moment.other = self.user, target
            moments.happen(table, moment)
            if moment.changes.rerolls and weapon:
                [again] = self.roll_damage([rolled[0].part])
                rolled[0] = max(rolled[0], again, key=lambda roll: roll.total)
            more = damage.formulas(
                table, self.user, (*parts, *moment.changes.damage), critical=critical
            )
            rolled += self.roll_damage(more[len(parts) :])
        if rolled and not table.current(target).has(DEAD):
            blow = blow._replace(
                amounts=damage.by_type(rolled), helped_by=tuple(c.name for c, _ in adding)
            )
            self.land(target, health.braced(table, target, blow), rolled)
        bearing.use_up(table, self.user, ours)
        bearing.use_up(table, target, theirs)
        return True

    def _defended(self, now: Situation, blow: Blow, attacked: Attacked | None) -> Blow | None:
        """Let a target react to being hit. Return what is left of the blow, or None for a miss."""
        target = now.other
        if target is None or not moments.may_react(target, "hit"):
            return blow

        def softened(changes: Changes) -> Blow:
            """Darts can be warded off, but only an attack can be dodged or parried."""
            return blow.softened(changes) if attacked else blow

        def stake(table: D20Table, changes: Changes) -> Stake:
            if attacked and not attacks.still_hits(
                attacked, attacks.armor(now._replace(table=table)).ac
            ):
                return Stake(False)
            return Stake(True, health.total(table, target, softened(changes)))

        moment = self._moment("hit", now, f"{self.user.name} hits {target.name}.", blow)
        moment.stake = stake
        moments.happen(self.table, moment)
        if attacked and attacked.roll and not stake(self.table, moment.changes).goes_badly:
            self.table.record(Turned(attacked.attacker, attacked.target, *attacks.armor(now)))
            return None
        return softened(moment.changes)

    def _moment(self, when: model.When, now: Situation, text: str, blow: Blow) -> Moment:
        assert now.other is not None
        return Moment(
            when=when,
            reactor=now.other,
            other=self.user,
            text=text,
            action=now.action,
            feet=now.feet,
            advantage=now.advantage,
            disadvantage=now.disadvantage,
            critical=blow.critical,
            damage=sum(amount.total for amount in blow.amounts.values()),
            kinds=frozenset(blow.amounts),
        )

    def facing(self, target: D20Creature) -> Situation:
        feet = self.attack.distance
        if feet is None:
            feet = positions.distance(self.table, self.user, target)
        now = Situation(self.table, self.table.current(self.user), target, self.chosen.action, feet)
        return self._with_edge(now) if self._attack_rolled else now

    def _with_edge(self, now: Situation) -> Situation:
        roll = self._attack_rolled
        return now._replace(
            advantage=attacks.had_advantage(roll), disadvantage=attacks.had_disadvantage(roll)
        )

    def given_to(self, target: D20Creature) -> list[tuple[Condition, Cause]]:
        """List the conditions that a target has from this action, apart from mere side effects."""
        return [
            (held, cause)
            for held in target.conditions
            if (cause := held.cause) and not (cause.tied_to or cause.zone)
            if (cause.giver, cause.action) == (self.giver or self.user.id, self.chosen.name)
            if held.name not in (PRONE, CONCENTRATING, INURED)
        ]

    def _is_inured(self, target: D20Creature) -> bool:
        ours = Cause(giver=self.user.id, action=self.chosen.name)
        return any(held.name == INURED and held.cause == ours for held in target.conditions)

    def _due(self, step: model.Deal, now: Situation) -> tuple[Damage, ...]:
        return tuple([part for part in step.parts if facts.hold(part.facts, now)])

    def _rolled(self, step: model.Deal, target: D20Creature) -> list[Rolled]:
        due = step.parts
        if any(part.facts for part in due):
            due = self._due(step, self.facing(target))
        if due not in self._shared:
            parts, self.extra = (*due, *self.extra), ()
            self._shared[due] = self.roll_damage(damage.formulas(self.table, self.user, parts))
        return self._shared[due]

    def _blow(self, rolled: Sequence[Rolled], target: D20Creature) -> Blow:
        action = self.chosen.action
        properties = *action.properties, *(action.missiles or ())[1:]
        least = int(is_old_school(self.table) and not self._is_saving)
        now = Situation(self.table, self.user, target, action, self.attack.distance)
        if action.level is not None or (action.bonus and bearing.flagging(now, "magic weapons")):
            properties = *properties, MAGICAL
        halved = bool(action.bonus and bearing.flagging(now, "deals half damage"))
        source = Source(properties, action.bonus is not None, least, action)
        hidden = self.table.ref(self.user).stats_hidden
        amounts, spares = damage.by_type(rolled), action.has(Spare)
        return Blow(amounts, source, self.user, halved, dice_hidden=hidden, spares=spares)

    def cause(self, **ends: Any) -> Cause:
        held = self.chosen.action.concentration
        ends.setdefault("level", self.chosen.action.level)
        return Cause(giver=self.user.id, action=self.chosen.name, held=held, **ends)


_PLAYS: dict[type[model.Step], Play[Any]] = {
    model.AttackRoll: Run._attack_roll,
    model.Deal: Run._deal,
    model.SavingThrow: Run._saving_throw,
    model.Contest: Run._contest,
    model.Restore: Run._restore,
    model.Give: Run._give,
    model.Lift: Run._lift,
    model.Push: Run._push,
    model.Escape: Run._escape,
    model.Gain: Run._gain,
    model.LayZone: Run._lay_zone,
    model.Alter: Run._alter,
    model.Only: Run._only,
    model.OnSelf: Run._on_self,
}


def plays(kind: type[StepT]) -> Callable[[Play[StepT]], Play[StepT]]:
    """Declare what a step of `steps` does."""

    def declare(play: Play[StepT]) -> Play[StepT]:
        _PLAYS[kind] = play
        return play

    return declare
