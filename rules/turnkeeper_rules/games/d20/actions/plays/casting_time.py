"""A casting time has no part among the steps, since it passes before the first of them."""

from turnkeeper_rules.games.d20.actions import run
from turnkeeper_rules.games.d20.actions.steps.casting_time import Takes


@run.plays(Takes)
def _already_passed(playing: run.Run, step: Takes, targets: run.Targets) -> None:
    return
