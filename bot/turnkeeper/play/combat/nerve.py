"""Use cases: what the demoralized do, which is the GM's choice."""

from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core.combat import choices, conditions, deeds, fights, turns
from turnkeeper_rules.core.model.events import PLAYERS, Viewer
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.refusal import Refused

from .acting import narrate
from .buttons import require_turn


def unsettled(context: PlayContext, viewer: Viewer) -> list[AnyCreature]:
    """List the demoralized who are up or, once a fight is decided, all of them."""
    table = context.table
    if table.fight is None or table.pause:
        return []
    due = table.fighters if table.fight.decided else turns.up(table)
    return [creature for creature in due if _wavers(context, creature) and viewer.sees(creature)]


def all_flee_or_surrender(context: PlayContext, token: str, one_id: str, *, flees: bool) -> None:
    """Settle it for each of a side whom the tracker offers, given one of them."""
    context.require_gm("say whether they flee or surrender")
    require_turn(context, token)
    like = wavering(context, one_id)
    for creature in unsettled(context, PLAYERS):
        if creature.side == like.side:
            fights.flee_or_surrender(context.table, creature, flees=flees)


def wavering(context: PlayContext, creature_id: str) -> AnyCreature:
    """Find a demoralized creature for the GM, or refuse."""
    context.require_gm("say what the demoralized do")
    creature = lookup.by_id(context, creature_id)
    if not _wavers(context, creature):
        raise Refused(f"What {creature.name} does has already been settled.")
    return creature


def take_another_course(
    context: PlayContext, creature_id: str, what: str, *, fights_on: bool
) -> None:
    """Tell what a creature does instead. It fights on, or else that was its turn."""
    creature, table = wavering(context, creature_id), context.table
    narrate(context, what, creature)
    if fights_on:
        conditions.lift(table, creature, conditions.DEMORALIZED)
    elif turns.is_up(table, creature):
        choices.play(table, deeds.Finish((creature.id,)))
    else:
        context.announce(f"{creature.name} stays out of the fight.", table.ref(creature))


def _wavers(context: PlayContext, creature: AnyCreature) -> bool:
    return creature.has(conditions.DEMORALIZED) and not turns.is_beaten(context.table, creature)
