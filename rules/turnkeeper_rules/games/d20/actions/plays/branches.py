"""What the clauses with square brackets do."""

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Cause, Condition
from turnkeeper_rules.games.d20 import defences
from turnkeeper_rules.games.d20.actions import does, run
from turnkeeper_rules.games.d20.actions.model import Damage, Give
from turnkeeper_rules.games.d20.actions.notation import ROUNDS_IN
from turnkeeper_rules.games.d20.actions.run import Run, Targets
from turnkeeper_rules.games.d20.actions.steps import branches
from turnkeeper_rules.games.d20.combat import damage, health
from turnkeeper_rules.games.d20.effects import facts, lasting
from turnkeeper_rules.games.d20.events import Remark

_A_DAY = 24 * ROUNDS_IN["hour"]


def _play(now: Run, text: str, targets: Targets) -> None:
    if targets:
        now.play(does.read_inner(text).steps, targets)


@run.plays(branches.Provided)
def _provided(now: Run, step: branches.Provided, targets: Targets) -> None:
    _play(now, step.inner[0], [t for t in targets if facts.hold([step.fact], now.facing(t))])


@run.plays(branches.AtHitPoints)
def _at_hit_points(now: Run, step: branches.AtHitPoints, targets: Targets) -> None:
    _play(now, step.inner[0], [t for t in targets if step.least <= t.sheet.hp <= step.most])


@run.plays(branches.OnSuccess)
def _on_success(now: Run, step: branches.OnSuccess, targets: Targets) -> None:
    _play(now, step.inner[0], targets)


@run.plays(branches.FailingBy)
def _failing_by(now: Run, step: branches.FailingBy, targets: Targets) -> None:
    _play(now, step.inner[0], targets if now.failed_by >= step.margin else [])


@run.plays(branches.OnMiss)
def _on_miss(now: Run, step: branches.OnMiss, targets: Targets) -> None:
    """The attack roll plays this step, which adds nothing to a hit."""


@run.plays(branches.HalfOnMiss)
def _half_on_miss(now: Run, step: branches.HalfOnMiss, targets: Targets) -> None:
    """The attack roll looks for this step, which adds nothing to a hit."""


@run.plays(branches.Inure)
def _inure(now: Run, step: branches.Inure, targets: Targets) -> None:
    cause = Cause(giver=now.user.id, action=now.chosen.name)
    for target in (target for target in targets if not target.has(conditions.DEAD)):
        conditions.give(now.table, target, Condition(branches.INURED, _A_DAY, cause=cause))


@run.plays(branches.Rider)
def _rider(now: Run, step: branches.Rider, targets: Targets) -> None:
    for target in targets:
        for condition, cause in now.given_to(target)[-1:]:
            riders = dict(cause.riders) | {step.when: "".join(step.inner)}
            changed = replace(cause, riders=tuple(riders.items()))
            lasting.change(now.table, target, condition, changed)


@run.plays(branches.EndIt)
def _end_it(now: Run, step: branches.EndIt, targets: Targets) -> None:
    for target in targets:
        for condition, _ in now.given_to(target):
            conditions.end(now.table, target, condition)
    lasting.tidy(now.table)


@run.plays(branches.Pool)
def _pool(now: Run, step: branches.Pool, targets: Targets) -> None:
    """Nothing is spent on one who is down, or whom the condition would not change."""
    table, steps = now.table, does.read_inner(step.inner[0]).steps
    names = [gift.condition for gift in steps if isinstance(gift, Give)]
    left = damage.roll_one(table, now.user, Damage(step.formula)).total
    table.record(Remark(table.ref(now.user), f"rolls {step.formula} for {left} hit points."))
    for target in sorted(targets, key=lambda target: target.sheet.hp):
        is_proof = any(target.has(n) or defences.is_immune(table, target, n) for n in names)
        if not (is_proof or health.is_down(target)) and target.sheet.hp <= left:
            left, now.hit = left - target.sheet.hp, True
            now.play(steps, [target])


@run.plays(branches.OneOf)
def _one_of(now: Run, step: branches.OneOf, targets: Targets) -> None:
    dice, count = now.table.dice, len(step.inner)
    for target in targets:
        face = dice.roll(count + step.doubles)
        for picked in [face] if face <= count else [dice.roll(count), dice.roll(count)]:
            _play(now, step.inner[picked - 1], [target])
