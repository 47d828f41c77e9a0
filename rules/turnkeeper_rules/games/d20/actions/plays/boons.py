"""The rules of `steps.boons`, apart from the passive ones."""

from turnkeeper_rules.games.d20.actions import does, uses
from turnkeeper_rules.games.d20.actions.run import Run, Targets, plays
from turnkeeper_rules.games.d20.actions.steps.boons import Chance, Refill
from turnkeeper_rules.games.d20.events import Remark
from turnkeeper_rules.refusal import Refused


@plays(Refill)
def _refill(run: Run, step: Refill, targets: Targets) -> None:
    for target in targets:
        if step.when_empty and (left := uses.left(target, step.counter)):
            raise Refused(f"{target.name} still has {left} {step.counter}.")
        uses.change(run.table, target, step.counter, step.count)


@plays(Chance)
def _chance(run: Run, step: Chance, targets: Targets) -> None:
    [face], _ = run.table.dice.test(1, 100, max, lambda rolled: rolled <= step.percent)
    said = f"rolls {face} on a d100, and needs {step.percent} or less."
    run.table.record(Remark(run.table.ref(run.user), said))
    if face <= step.percent:
        run.play(does.read_inner(step.inner[0]).steps, targets)
