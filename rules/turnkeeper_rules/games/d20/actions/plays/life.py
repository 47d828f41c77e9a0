"""What the clauses about hit points and death do."""

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.amounts import Amount
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Cause, Condition
from turnkeeper_rules.games.d20.actions import run
from turnkeeper_rules.games.d20.actions.model import Damage
from turnkeeper_rules.games.d20.actions.notation import ROUNDS_IN
from turnkeeper_rules.games.d20.actions.run import Run, Targets
from turnkeeper_rules.games.d20.actions.steps import life
from turnkeeper_rules.games.d20.combat import checks, damage, health, vitality
from turnkeeper_rules.games.d20.combat.conditions import ease_exhaustion, fall_prone
from turnkeeper_rules.games.d20.defences import NO_WEAPON
from turnkeeper_rules.games.d20.effects import lasting
from turnkeeper_rules.games.d20.effects.conditions import is_flagged
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import MOST_HP, D20Creature
from turnkeeper_rules.refusal import Refused

_FORTITUDE_DC = 5
"""The damage is added to this."""


def _taken(now: Run, target_id: str, type: str) -> int:
    taken = now.wounds.get(target_id, {})
    return taken.get(type, 0) if type else sum(taken.values())


def _heal(now: Run, target: D20Creature, points: int) -> None:
    if points > 0 and not target.has(DEAD) and health.can_gain(target, temporary=False):
        health.restore(now.table, target, Amount(points), now.chosen.name)


@run.plays(life.StayUp)
def _stay_up(now: Run, step: life.StayUp, targets: Targets) -> None:
    moment = now.moment
    assert moment is not None, "only a triggered action has this step"
    is_too_much = step.most is not None and moment.damage > step.most
    is_no_damage = not moment.damage and step != life.StayUp()
    if is_too_much or is_no_damage or moment.changes.succeeds or moment.kinds & {*step.barred_by}:
        raise Refused(f"{now.chosen.name} is of no use against this.")
    save = checks.Save("con", _FORTITUDE_DC + moment.damage, purpose="to stay up")
    if not step.needs_save or checks.passes(now.table, now.user, save):
        moment.changes = replace(moment.changes, succeeds=True)


@run.plays(life.Slay)
def _slay(now: Run, step: life.Slay, targets: Targets) -> None:
    for target in (target for target in targets if not target.has(DEAD)):
        now.hit = True
        health.strike_down(now.table, target, kills=step.kills)


@run.plays(life.Stabilize)
def _stabilize(now: Run, step: life.Stabilize, targets: Targets) -> None:
    for target in targets:
        if health.is_dying(target):
            health.stabilize(now.table, target)
        elif not now.chosen.action.harms:
            raise Refused(f"{now.chosen.name} is for the dying, and {target.name} is not dying.")


@run.plays(life.Revive)
def _revive(now: Run, step: life.Revive, targets: Targets) -> None:
    table = now.table
    for target in targets:
        if not target.has(DEAD):
            raise Refused(f"{now.chosen.name} is for the dead, and {target.name} is alive.")
        if is_flagged(target, "dies"):
            ease_exhaustion(table, target)
        table.set_sheet(target, replace(table.current(target).sheet, hp=0))
        conditions.lift(table, target, DEAD, quietly=True)
        table.record(Remark(table.ref(target), "returns to life."))
        points = target.sheet.max_hp if step.fully else 1
        health.restore(table, target, Amount(points), now.chosen.name)
        fall_prone(table, table.current(target))


@run.plays(life.Drain)
def _drain(now: Run, step: life.Drain, targets: Targets) -> None:
    for target in targets:
        if target.has(DEAD) or not (points := _taken(now, target.id, step.type)):
            continue
        earlier = [c for held, c in now.given_to(target) if held.name == vitality.DRAINED]
        change = max(-MOST_HP, sum(cause.max_hp for cause in earlier) - points)
        cause = Cause(giver=now.user.id, action=now.chosen.name, max_hp=change)
        rounds = step.hours and step.hours * ROUNDS_IN["hour"]
        conditions.give(now.table, target, Condition(vitality.DRAINED, rounds, cause=cause))
        if points >= target.sheet.max_hp and not now.chosen.action.has(life.Spare):
            health.strike_down(now.table, target, kills=True)


@run.plays(life.RaiseMaximum)
def _raise_maximum(now: Run, step: life.RaiseMaximum, targets: Targets) -> None:
    points = min(MOST_HP, damage.roll_one(now.table, now.user, Damage(step.formula)).total)
    for target in targets:
        for condition, cause in now.given_to(target)[-1:]:
            lasting.change(now.table, target, condition, replace(cause, max_hp=points))
            vitality.settle_maximum(now.table, target)
            after = now.table.current(target)
            _heal(now, after, after.sheet.max_hp - target.sheet.max_hp)


@run.plays(life.Feed)
def _feed(now: Run, step: life.Feed, targets: Targets) -> None:
    points = sum(_taken(now, target.id, step.type) for target in targets)
    _heal(now, now.user, points // (2 if step.halved else 1))


@run.plays(life.Spare)
def _spare(now: Run, step: life.Spare, targets: Targets) -> None:
    """Each blow of the action looks for this step."""


@run.plays(life.ShareHealing)
def _share_healing(now: Run, step: life.ShareHealing, targets: Targets) -> None:
    left = step.amount
    for target in sorted(targets, key=lambda target: target.sheet.hp):
        most = min(health.most_hp(target), target.sheet.max_hp // (2 if step.to_half else 1))
        needed = 0 if target.has(DEAD) else max(0, most - target.sheet.hp)
        _heal(now, target, min(left, needed))
        left -= min(left, needed)
    if left == step.amount:
        why = "is below half their HP" if step.to_half else "is hurt"
        now.table.record(Remark(now.table.ref(now.user), f"finds nobody to heal who {why}."))


@run.plays(life.ShareDamage)
def _share_damage(now: Run, step: life.ShareDamage, targets: Targets) -> None:
    if now.moment and now.moment.damage and all(t.id != now.user.id for t in targets):
        health.hurt(now.table, now.user, health.Blow({"": Amount(now.moment.damage)}, NO_WEAPON))
        if not now.table.current(now.user).sheet.hp:
            for target in targets:
                for condition, _ in now.given_to(now.table.current(target)):
                    conditions.end(now.table, target, condition)


@run.plays(life.Remove)
def _remove(now: Run, step: life.Remove, targets: Targets) -> None:
    for target in targets:
        for condition in target.conditions:
            if condition.name in step.conditions:
                conditions.end(now.table, target, condition)
