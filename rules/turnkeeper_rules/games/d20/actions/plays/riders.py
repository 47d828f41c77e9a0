"""The rules of `steps.riders`."""

import re

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.core.combat.amounts import Amount
from turnkeeper_rules.core.model.frozen import replace
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.games.d20.actions.run import Run, Targets, plays
from turnkeeper_rules.games.d20.actions.steps.branches import TURN_STARTS
from turnkeeper_rules.games.d20.actions.steps.riders import (
    Deepen,
    Interrupt,
    MoveMark,
    OrSave,
    PassDamage,
    RolledWith,
    ShakenOff,
)
from turnkeeper_rules.games.d20.combat import health
from turnkeeper_rules.games.d20.defences import NO_WEAPON
from turnkeeper_rules.games.d20.effects import facts, lasting
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.terms import CONCENTRATING

_MARKED = "marked"
_MOST_DICE = 99


@plays(RolledWith)
def _rolled_with(run: Run, step: RolledWith, targets: Targets) -> None:
    """The roll has read this already."""


@plays(OrSave)
def _or_save(run: Run, step: OrSave, targets: Targets) -> None:
    """The save has read this already."""


@plays(Interrupt)
def _interrupt(run: Run, step: Interrupt, targets: Targets) -> None:
    if run.moment and targets:
        run.moment.changes = replace(run.moment.changes, countered=True, spares_slot=True)


@plays(PassDamage)
def _pass_damage(run: Run, step: PassDamage, targets: Targets) -> None:
    if run.moment and run.moment.damage:
        for held in facts.held_by(run.table, run.user):
            health.hurt(run.table, held, health.Blow({"": Amount(run.moment.damage)}, NO_WEAPON))


@plays(ShakenOff)
def _shaken_off(run: Run, step: ShakenOff, targets: Targets) -> None:
    def with_save(condition: Condition) -> Condition:
        cause = condition.cause
        if not cause or (cause.giver, cause.action) != (run.user.id, run.chosen.name):
            return condition
        return replace(condition, cause=replace(cause, save=(step.ability, step.dc)))

    for target in targets:
        run.table.put(replace(target, conditions=tuple(map(with_save, target.conditions))))


@plays(MoveMark)
def _move_mark(run: Run, step: MoveMark, targets: Targets) -> None:
    table, user = run.table, run.user
    held = next((c for c in user.conditions if c.name == CONCENTRATING and c.cause), None)
    marks = [
        (bearer, condition)
        for bearer, condition, cause in lasting.caused(table)
        if condition.name == _MARKED and cause.giver == user.id
    ]
    if not (held and held.cause) or any(bearer.sheet.hp for bearer, _ in marks):
        table.record(Remark(table.ref(user), "has no mark that is free to move."))
        return
    for target in targets[:1]:
        conditions.give(table, target, Condition(_MARKED, cause=replace(held.cause, held=True)))
        for bearer, mark in marks:
            conditions.end(table, bearer, mark)


@plays(Deepen)
def _deepen(run: Run, step: Deepen, targets: Targets) -> None:
    def more(count: re.Match[str]) -> str:
        return str(min(_MOST_DICE, int(count[0]) + step.dice))

    for target in targets:
        for condition, cause in run.given_to(target):
            riders = tuple(
                (when, re.sub(r"^[0-9]+(?=d)", more, text) if when == TURN_STARTS else text)
                for when, text in cause.riders
            )
            lasting.change(run.table, target, condition, replace(cause, riders=riders))
