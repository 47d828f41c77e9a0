"""Fights that begin and end by themselves. No hidden monster has a say in either."""

from turnkeeper.events.campaign import FightEnded, RanFight
from turnkeeper.play.engine.context import PlayContext
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import choices, fights, retreat, turns
from turnkeeper_rules.core.map import positions
from turnkeeper_rules.core.model.options import PLAYERS_LEAD
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.model.table import AnyTable, Controller
from turnkeeper_rules.core.tactics import nerve
from turnkeeper_rules.refusal import Refused

from . import stand_in, waiting


def why_begin(context: PlayContext) -> str | None:
    """Return why the fight should begin now, if it should."""
    timer = context.timer
    if timer is None or not waiting.can_begin(context):
        return None
    if timer.begin_at and timer.begin_at <= context.caller.now:
        return "everyone has joined"
    return stand_in.LATE if timer.handed_over else None


def begin(context: PlayContext, why: str) -> None:
    """Begin the fight as the bot, with the hirelings who are with the party."""
    table = context.table
    table.controller = Controller.GM
    context.record(RanFight("The fight begins", why))
    bring_hirelings(table)
    fights.begin(table)


def bring_hirelings(table: AnyTable) -> None:
    """Have the hirelings who are with the party join, since no player would do it for them."""
    room = limits.CREATURES_IN_A_FIGHT - len(table.fighters)
    for hireling in _hirelings_at_hand(table)[:room]:
        fights.join(table, hireling)


def should_end(context: PlayContext) -> bool:
    return stand_in.runs_fights(context) and waiting.is_over(context)


def end(context: PlayContext, why: str) -> None:
    """End the fight as the bot."""
    table = context.table
    table.controller = Controller.GM
    choices.settle(table)
    nerve.settle(table)
    encounter = context.require_encounter()
    context.record(RanFight("The fight is over", why))
    context.record(FightEnded(encounter.name, encounter.fight.round))
    fights.end(table)


def offers_retreat(context: PlayContext) -> bool:
    fight = context.table.fight
    if fight is None or not fight.round or fight.decided:
        return False
    return stand_in.runs_fights(context) or context.table.option(PLAYERS_LEAD)


def press_retreat(context: PlayContext) -> None:
    """Call for a retreat with all of the caller's characters, or take that back."""
    table = context.table
    if not offers_retreat(context):
        raise Refused("This fight is not one to retreat from now. The GM can end it.")
    if context.require_encounter().paused == "gm":
        raise Refused("The GM has paused the fight. It carries on with /encounter resume.")
    own = [creature for creature in table.fighters if context.owns(creature)]
    if not own:
        raise Refused("Retreat is for those with a character in the fight.")
    turns.require_no_question(table, own[0])
    retreat.call_or_take_back(table, own)


def side_that_has_left(context: PlayContext) -> str | None:
    table = context.table
    if not (table.fight and table.fight.retreating and offers_retreat(context)) or table.pause:
        return None
    return retreat.side_away(table, [c for c in table.fighters if waiting.is_attended(context, c)])


def withdraw(context: PlayContext, side: str) -> None:
    """Take a side out of the fight, and end it unless others fight on."""
    table = context.table
    table.controller = Controller.GM
    context.record(RanFight("The retreat succeeds", "all who called it are out of reach"))
    retreat.leave(table, side)
    if len(turns.sides_standing(table, seen_only=True)) <= 1:
        end(context, "one side is left")


def _hirelings_at_hand(table: AnyTable) -> list[AnyCreature]:
    party, gear = [c for c in table.fighters if c.side == PARTY], table.rules.gear

    def is_with(hireling: AnyCreature, other: AnyCreature) -> bool:
        if positions.is_on_map(table, other):
            return positions.is_on_map(table, hireling)
        return not (gear and gear.why_apart(hireling, other))

    return [
        creature
        for creature in table.creatures.values()
        if creature.side == PARTY and creature.player is None
        if not table.has_joined(creature) and not turns.is_out(table, creature)
        if any(is_with(creature, other) for other in party)
    ]
