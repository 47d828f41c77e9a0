"""The rules of `steps.prowess`."""

from itertools import cycle, islice

from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.conditions import has_dropped
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.games.d20.actions import choosing, does, library, uses, using
from turnkeeper_rules.games.d20.actions.formulas import Formula
from turnkeeper_rules.games.d20.actions.library import Named
from turnkeeper_rules.games.d20.actions.model import AttackRoll, Damage, Steps
from turnkeeper_rules.games.d20.actions.run import Run, Targets, plays
from turnkeeper_rules.games.d20.actions.steps import prowess as steps
from turnkeeper_rules.games.d20.combat import checks, economy
from turnkeeper_rules.games.d20.effects import facts, lasting, lately, wielding
from turnkeeper_rules.games.d20.effects.moments import Moment
from turnkeeper_rules.games.d20.sheet import D20Creature
from turnkeeper_rules.refusal import Refused


@plays(steps.Strike)
def _strike(run: Run, step: steps.Strike, targets: Targets) -> None:
    table, own = run.table, run.chosen
    after = does.read_inner(step.inner[0]).steps if step.inner else ()
    count = len(targets) if own.action.area else step.count
    for target in islice(cycle(targets), count):
        if has_dropped(table, target) or turns.is_out(table, table.current(run.user)):
            continue
        reach = own.action.reach
        if run.hit and reach and not positions.is_within(table, run.user, target, reach):
            continue  # An earlier hit has pushed it away.
        weapon = _weapon(run, step.kind, target)
        # The same run goes on, so that exact odds follow it.
        run.chosen = weapon
        try:
            run.play(_followed_by(weapon.action.steps, after), [target])
        finally:
            run.chosen = own
        uses.spend(table, run.user, weapon)


def _weapon(run: Run, kind: str, target: D20Creature) -> Named:
    """Find the best attack of a kind that reaches, or the one already in use in this turn."""
    table, user = run.table, run.table.current(run.user)
    feet = positions.distance(table, user, target)
    own = [Named(*pair) for pair in choosing.free_actions(user).items()]
    own.sort(key=lambda named: named.name != lately.weapon_in_use(table, user))
    for name, action in (*own, library.UNARMED_STRIKE):
        fits = {
            "melee": not action.is_ranged(feet),
            "ranged": action.is_ranged(feet),
            "unarmed": wielding.is_with("unarmed", action),
        }
        is_weapon = action.bonus and action.level is None and not action.missiles
        if (
            is_weapon
            and fits.get(kind, True)
            and (feet or 0) <= (action.farthest or 0)
            and uses.is_ready(user, Named(name, action))
        ):
            return Named(name, action)
    raise Refused(f"{user.name} has no {kind} attack that reaches {target.name}.")


def _followed_by(attack: Steps, after: Steps) -> Steps:
    return tuple(
        replace(step, on_hit=(*step.on_hit, *after)) if isinstance(step, AttackRoll) else step
        for step in attack
    )


@plays(steps.Smite)
def _smite(run: Run, step: steps.Smite, targets: Targets) -> None:
    moment, dice = _moment(run), step.dice + min(step.level, step.highest) - 1
    for target in targets:
        dice += bool(step.facts) and facts.hold(step.facts, run.facing(target))
        part = Damage(Formula.read(f"{dice}d{step.sides}"), step.type)
        moment.changes = replace(moment.changes, damage=(*moment.changes.damage, part))


@plays(steps.Hinder)
def _hinder(run: Run, step: steps.Hinder, targets: Targets) -> None:
    moment = _moment(run)
    moment.changes = replace(moment.changes, hindered_by=run.chosen.name.lower())


@plays(steps.Redirect)
def _redirect(run: Run, step: steps.Redirect, targets: Targets) -> None:
    table, action = run.table, _moment(run).action
    assert action is not None, "an attack set this off"
    for attacker in targets:
        others = (
            other
            for other in turns.each_foe_standing(table, run.user)
            if other.id != attacker.id
            if positions.is_within(table, attacker, other, action.farthest)
        )
        if (victim := next(others, None)) is None:
            raise Refused(f"{attacker.name} has nobody else to hit.")
        own = library.actions(attacker).items()
        name = next((name for name, other in own if other.steps is action.steps), "its attack")
        Run(table, attacker, Named(name, action)).play(action.steps, [victim])


@plays(steps.HangOn)
def _hang_on(run: Run, step: steps.HangOn, targets: Targets) -> None:
    moment = _moment(run)
    if moment.changes.succeeds or not moment.damage or "outright" in moment.kinds:
        raise Refused(f"{run.chosen.name} is of no use against this.")
    dc = step.dc + step.more * run.user.sheet.used.get(run.chosen.name, 0)
    if checks.passes(run.table, run.user, checks.Save("con", dc, purpose="to stay up")):
        moment.changes = replace(moment.changes, succeeds=True, hp=step.hp)


@plays(steps.TieTo)
def _tie_to(run: Run, step: steps.TieTo, targets: Targets) -> None:
    for target in targets:
        for condition, cause in run.given_to(target)[-1:]:
            lasting.change(run.table, target, condition, replace(cause, tied_to=step.condition))


@plays(steps.ActAs)
def _act_as(run: Run, step: steps.ActAs, targets: Targets) -> None:
    table, other = run.table, library.find(run.user, step.name)
    if other.action.has(steps.ActAs) or not other.action.is_chosen:
        raise Refused(f"{run.chosen.name} cannot go into {other.name}.")
    using.require_usable(table, run.user, other, [run.user], run.attack)
    economy.mark(table, run.user, other.action.cost)
    Run(table, run.user, other).play(other.action.steps, [run.user])


def _moment(run: Run) -> Moment:
    assert run.moment is not None, "only a triggered action has this step"
    return run.moment
