"""Playing for those who are not there: by standing orders, or by passing."""

from dataclasses import replace

from turnkeeper.events.campaign import PlayedFor
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outcome import AUTOMATIC, Outcome
from turnkeeper_rules.core.combat import actions, choices, deeds, turns
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.refusal import Refused

from . import deadlines, waiting

_AWAY, _LATE, _GMS_CALL = "away", "the deadline passed", "the GM's call"


def next_automatic(context: PlayContext) -> AnyCreature | None:
    """Find an awaited creature whose player is away, or that has orders to act at once."""
    encounter, timer = context.encounter, context.timer
    if not encounter or encounter.paused or not timer or timer.held or encounter.taken_over:
        return None
    asked = context.table.pause is not None
    for creature in waiting.awaited(context):
        if _is_away(context, creature) or (not asked and _has_turn_orders(creature)):
            return creature
    return None


def play_turn(context: PlayContext, creature: AnyCreature) -> None:
    """Play the turn, or give the answer, of the creature that `next_automatic` gave."""
    if context.table.pause:
        away = (asked.id for asked in waiting.awaited(context) if _is_away(context, asked))
        choices.answer_for(context.table, set(away), _AWAY)
        return
    if _has_turn_orders(creature):
        _follow_orders(context, creature, "its turn came")
        context.table.put(replace(context.table.current(creature), orders=None))
        return
    if not _follow_orders(context, creature, _AWAY):
        _pass(context, creature, _AWAY)
    deadlines.note_missed(context, [creature])


def run_timer(context: PlayContext) -> Outcome:
    """Do what has fallen due. However late the bot is, that is one reminder or one turn."""
    due = deadlines.take_due(context)
    if due and not next_automatic(context):
        if due == "deadline" and context.table.pause:
            _answer_for_all(context, _LATE)
            return AUTOMATIC
        if due == "deadline":
            late = waiting.awaited_players(context)
            _meet_deadline(context)
            deadlines.count_missed_deadline(context, late)
            return AUTOMATIC
        deadlines.remind(context)
    return Outcome(kind="notice")


def pass_for_players(context: PlayContext) -> None:
    """End the turn of the players who are late, at the GM's word."""
    context.require_gm("pass a player's turn")
    if context.table.pause:
        _answer_for_all(context, _GMS_CALL)
        return
    for creature in waiting.awaited_players(context):
        if not context.table.pause:
            _pass(context, creature, _GMS_CALL)


def _meet_deadline(context: PlayContext) -> None:
    """Follow orders or pass for each late player, and tell the GM of any who are left."""
    table, late = context.table, waiting.awaited_players(context)
    held = context.timer is not None and context.timer.held
    for creature in late:
        if table.pause:
            break  # The rest get the fresh deadline that follows the answer.
        ordered = not held and _follow_orders(context, creature, _LATE)
        if not ordered and table.option(deadlines.ON_DEADLINE) == "pass":
            _pass(context, creature, _LATE)
    still_up = [creature for creature in late if turns.is_up(table, creature)]
    deadlines.note_missed(context, [each for each in late if not turns.is_up(table, each)])
    if still_up and not table.pause:
        deadlines.mark_overdue(context, still_up)


def _answer_for_all(context: PlayContext, why: str) -> None:
    choices.answer_for(context.table, deeds.ids(waiting.awaited(context)), why)


def _follow_orders(context: PlayContext, creature: AnyCreature, why: str) -> bool:
    """Carry out standing orders and end the turn, or return False if there are none that work."""
    table, orders = context.table, creature.orders
    if orders is None or not turns.is_up(table, creature):
        return False
    try:
        with table.attempt():
            table.record(PlayedFor(table.ref(creature), "follows standing orders", why))
            choices.play(table, deeds.FollowOrders(creature.id, orders))
    except Refused as refusal:
        table.record(PlayedFor(table.ref(creature), "cannot follow standing orders", why))
        table.record(actions.HeldBack.of(table, creature, refusal))
        return False
    return True


def _pass(context: PlayContext, creature: AnyCreature, why: str) -> None:
    context.record(PlayedFor(context.table.ref(creature), "passes", why))
    choices.play(context.table, deeds.Finish((creature.id,), declared=False))


def _is_away(context: PlayContext, creature: AnyCreature) -> bool:
    player = context.player_of(creature)
    return player is not None and player.is_away(context.caller.now)


def _has_turn_orders(creature: AnyCreature) -> bool:
    return creature.orders is not None and creature.orders.when == "turn"
