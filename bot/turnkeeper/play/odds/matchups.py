"""Use cases: setting up the odds of an attack, a check or a fight, for a worker to work out."""

from dataclasses import dataclass

from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import attacks, fights
from turnkeeper_rules.core.combat.turns import sides_standing
from turnkeeper_rules.core.interface.values import Attack, Check
from turnkeeper_rules.core.map import reach
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.model.events import Viewer
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.model.table import AnyTable
from turnkeeper_rules.refusal import Refused

from .sampling import quick_die


@dataclass(frozen=True)
class Matchup:
    table: AnyTable
    viewer: Viewer
    attacker: AnyCreature
    target: AnyCreature

    @property
    def stats_hidden(self) -> bool:
        return not self.viewer.sees_stats(self.table.ref(self.target))


def matchup(context: PlayContext, target: str, as_: str | None, attack: Attack) -> Matchup:
    """Set up one attack. Of a group of attackers, the first stands for them all."""
    attacker, foe = lookup.subject(context, as_), lookup.target(context, target)
    attacks.accept_options(context.table, "odds attack", attacker, foe, attack)
    return Matchup(_detached(context), context.viewer, attacker, foe)


def checker(context: PlayContext, as_: str | None, check: Check) -> tuple[AnyTable, AnyCreature]:
    """Set up a check by a creature that the caller may act as, and so whose stats they may see."""
    context.table.accept_options("check", skill=check.skill, **check.extras)
    return _detached(context), lookup.subject(context, as_)


def fight(context: PlayContext) -> tuple[AnyTable, list[str]]:
    """Set up the fight. Return it with the names of those left out, as cut off from every foe."""
    context.require_gm("try a fight out")
    context.rules.require_tactics()
    context.require_encounter()
    table = _detached(context)
    if len(sides_standing(table)) < 2:
        raise Refused(
            "A fight needs two sides standing. "
            "Players come in with /encounter join, and foes with /encounter add."
        )
    left_out = reach.cut_off(table)
    for each in left_out:
        fights.leave(table, table.current(each))
    if len(sides_standing(table)) < 2:
        raise Refused("The sides can neither see nor reach each other. Open a door, or move them.")
    table.creatures = {each.id: each for each in table.fighters}
    return table, [each.name for each in left_out]


def _detached(context: PlayContext) -> AnyTable:
    """Copy the table for a worker process, with dice that are not the campaign's."""
    return context.table.copy(DiceSource(quick_die))
