"""The rules of `steps.hazards`."""

from turnkeeper_rules.core.combat import conditions
from turnkeeper_rules.games.d20.actions.run import Run, Targets, plays
from turnkeeper_rules.games.d20.actions.steps.hazards import Distract, Prime, Radiate
from turnkeeper_rules.games.d20.combat import checks
from turnkeeper_rules.games.d20.effects import lasting, zones
from turnkeeper_rules.games.d20.terms import CONCENTRATING


@plays(Radiate)
def _radiate(run: Run, step: Radiate, targets: Targets) -> None:
    zones.radiate(run, step.feet, outwards=step.way == "outwards")


@plays(Prime)
def _prime(run: Run, step: Prime, targets: Targets) -> None:
    zones.prime(run)


@plays(Distract)
def _distract(run: Run, step: Distract, targets: Targets) -> None:
    hidden = run.table.ref(run.user).stats_hidden
    save = checks.Save("con", step.dc, dc_hidden=hidden, purpose="to concentrate")
    for target in targets:
        if target.has(CONCENTRATING) and not checks.passes(run.table, target, save):
            conditions.lift(run.table, target, CONCENTRATING)
    lasting.tidy(run.table)
