"""Pulling, extra moves, teleporting, swallowing, and moving a zone."""

from turnkeeper_rules.core.combat import conditions as core_conditions
from turnkeeper_rules.core.map import movement, positions, teleporting
from turnkeeper_rules.core.model.state import Condition
from turnkeeper_rules.games.d20.actions.run import Run, Targets, plays
from turnkeeper_rules.games.d20.actions.steps.space import Move, MoveZone, Pull, Swallow, Teleport
from turnkeeper_rules.games.d20.combat import conditions
from turnkeeper_rules.games.d20.effects import apart, zones
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.games.d20.terms import HOLDS
from turnkeeper_rules.refusal import Refused


@plays(Pull)
def _pull(run: Run, step: Pull, targets: Targets) -> None:
    for target in targets:
        if positions.are_on_map(run.table, run.user, target):
            movement.push(run.table, run.user, target, step.feet, pulls=True)
        else:
            said = f"is pulled {step.feet} ft."
            run.table.record(Remark(run.table.ref(target), said, to_rule=True))


@plays(Move)
def _move(run: Run, step: Move, targets: Targets) -> None:
    table, user, to = run.table, run.user, run.attack.aim
    if not table.rules.speed(user):
        return
    if to and positions.is_on_map(table, user):
        movement.move_freely(table, user, to, step.feet)
    else:
        table.record(Remark(table.ref(user), f"may move {step.feet} ft."))


@plays(Teleport)
def _teleport(run: Run, step: Teleport, targets: Targets) -> None:
    table, to = run.table, run.attack.aim
    for target in targets:
        if not positions.is_on_map(table, target):
            table.record(Remark(table.ref(target), f"teleports up to {step.feet:,} ft."))
        elif to is None:
            raise Refused(f"{run.chosen.name} needs a square to go to. Name one as its target.")
        else:
            teleporting.teleport(table, run.user, target, to, step.feet, by_sight=not step.unseen)
        for held in target.conditions:
            is_hold = held.name in HOLDS and held.cause and held.cause.escape
            if is_hold or held.name in ("grappled", *apart.INSIDE):
                core_conditions.end(table, target, held)
        if positions.is_on_map(table, target):
            zones.act(table, table.current(target), "entering")


@plays(Swallow)
def _swallow(run: Run, step: Swallow, targets: Targets) -> None:
    table, name = run.table, apart.ENGULFED if step.engulfs else apart.SWALLOWED
    for target in targets:
        for held in target.conditions:
            if held.name == "grappled":
                core_conditions.end(table, target, held)
        if step.escape:
            hold = Condition("restrained", cause=run.cause(escape=step.escape))
            conditions.afflict(table, table.current(target), hold)
        cause = run.cause(tied_to="restrained" if step.escape else None)
        conditions.afflict(table, table.current(target), Condition(name, cause=cause))


@plays(MoveZone)
def _move_zone(run: Run, step: MoveZone, targets: Targets) -> None:
    others = [target for target in targets if target.id != run.user.id]
    zones.move(run.table, run.user, run.chosen.name, run.attack.aim, others)
