"""What the steps of `steps.beings` do. Most give a condition, which `effects.beings` acts on."""

from typing import Any

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.state import Condition, Effect
from turnkeeper_rules.games.d20.actions.model import BONUS_ACTION
from turnkeeper_rules.games.d20.actions.run import Run, Targets, plays
from turnkeeper_rules.games.d20.actions.steps import beings as steps
from turnkeeper_rules.games.d20.combat import checks
from turnkeeper_rules.games.d20.compendium import forms
from turnkeeper_rules.games.d20.effects import lasting, shapes, summons, wards
from turnkeeper_rules.games.d20.effects.conditions import is_flagged
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.sheet import D20Creature


@plays(steps.Summon)
def _summon(run: Run, step: steps.Summon, targets: Targets) -> None:
    """A summoning that is timed, and needs no concentration, adds to an earlier one."""
    table, (name, action) = run.table, run.chosen
    form = forms.chosen(step.choice, action.choice, run.user.sheet.edition)
    count = forms.number(step, form, run.user.sheet.edition)
    adds_up = action.rounds and not action.concentration
    for condition, cause in summons.kept_by(run.user):
        if adds_up and (cause.action, cause.form) == (name, form):
            count += cause.count
        elif not adds_up and cause.action.partition(" (")[0] == name.partition(" (")[0]:
            conditions.end(table, run.user, condition)
    count = min(count, summons.MOST)
    _give(run, [run.user], summons.name_for(form), form=form, count=count, manner=step.manner)


@plays(steps.Become)
def _become(run: Run, step: steps.Become, targets: Targets) -> None:
    form = forms.chosen(step.choice, run.chosen.action.choice, run.user.sheet.edition)
    mutes = steps.MIND in step.keeps and steps.SPELLS not in step.keeps
    effect = Effect(modifiers=("no spells",)) if mutes else None
    way_back = f"{'bonus action, ' * (step.reverts_by == BONUS_ACTION)}self, spends the effect"
    grants = ((shapes.REVERT, way_back),) if step.reverts_by else ()
    manner = " ".join((*step.keeps, step.temp)).strip() or None
    for target in targets:
        if is_flagged(target, "keeps its shape"):
            run.table.record(Remark(run.table.ref(target), "cannot be given another shape."))
        elif target.sheet.hp:
            conditions.lift(run.table, target, shapes.TRANSFORMED)
            _give(
                run, [target], shapes.TRANSFORMED, effect, form=form, manner=manner, grants=grants
            )
        else:
            run.table.record(Remark(run.table.ref(target), "has 0 HP, and keeps its shape."))


@plays(steps.Dispel)
def _dispel(run: Run, step: steps.Dispel, targets: Targets) -> None:
    table = run.table
    for target in targets:
        spells: dict[tuple[str, str, int], list[Condition]] = {}
        for held in target.conditions:
            if (cause := held.cause) and cause.level is not None and cause.until != "bearer leaves":
                spells.setdefault((cause.giver, cause.action, cause.level), []).append(held)
        if not spells:
            table.record(Remark(table.ref(target), "is under no spell."))
        for (_, _, level), borne in spells.items():
            if level <= step.level or checks.spellcasting(table, run.user, 10 + level):
                for held in borne:
                    if held.name == summons.SUMMONED:
                        summons.send_back(table, target)
                    else:
                        conditions.end(table, target, held)
    lasting.tidy(table)


@plays(steps.Duplicates)
def _duplicates(run: Run, step: steps.Duplicates, targets: Targets) -> None:
    _give(run, targets, wards.MIRRORED, count=step.count)


@plays(steps.Ward)
def _ward(run: Run, step: steps.Ward, targets: Targets) -> None:
    _give(run, targets, "in sanctuary", Effect(modifiers=("ends on attacking",)), ward=step.dc)


@plays(steps.StopTime)
def _stop_time(run: Run, step: steps.StopTime, targets: Targets) -> None:
    turns = run.table.dice.roll(4) + 1
    run.table.record(Remark(run.table.ref(run.user), f"stops time, for {turns} more turns."))
    _give(run, [run.user], wards.OUTSIDE_TIME, count=turns)


@plays(steps.ShakeOff)
def _shake_off(run: Run, step: steps.ShakeOff, targets: Targets) -> None:
    if checks.passes(run.table, run.user, checks.Save(step.ability, step.dc, dc_hidden=True)):
        _end_grant(run, run.user)


@plays(steps.UseUp)
def _use_up(run: Run, step: steps.UseUp, targets: Targets) -> None:
    _end_grant(run, run.user)


def _end_grant(run: Run, bearer: D20Creature) -> None:
    for condition in bearer.conditions:
        if condition.cause and run.chosen.name in dict(condition.cause.grants):
            conditions.end(run.table, bearer, condition)


def _give(run: Run, targets: Targets, name: str, effect: Effect | None = None, **more: Any) -> None:
    condition = Condition(name, run.chosen.action.rounds, effect, run.cause(**more))
    for target in targets:
        if not target.has(DEAD):
            conditions.give(run.table, target, condition)
