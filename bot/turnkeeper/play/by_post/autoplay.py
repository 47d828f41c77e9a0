"""Playing for those who are not there: by standing orders, by tactics, or by passing."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from turnkeeper.events.campaign import PlayedFor, RanFight
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outcome import AUTOMATIC, Outcome
from turnkeeper_rules.core.combat import actions, choices, deeds, turns
from turnkeeper_rules.core.model.options import PLAYERS_LEAD
from turnkeeper_rules.core.model.state import SUMMONED, AnyCreature, Orders
from turnkeeper_rules.refusal import Refused

from . import begin_and_end, deadlines, stalls, stand_in, waiting
from .stand_in import AWAY, GMS_CALL, LATE


def next_automatic(context: PlayContext) -> Callable[[], None] | None:
    """Return the next step that needs no person, if there is one."""
    encounter, table = context.encounter, context.table
    if not encounter or encounter.paused in ("gm", "unreachable") or stand_in.is_held(context):
        return None
    if why := begin_and_end.why_begin(context):
        return partial(begin_and_end.begin, context, why)
    if begin_and_end.should_end(context):
        return partial(begin_and_end.end, context, "one side is left")
    if side := begin_and_end.side_that_has_left(context):
        return partial(begin_and_end.withdraw, context, side)
    if not stand_in.may_play(context):
        return None
    if stalls.is_stuck(context):
        return partial(stalls.pause, context, stuck=True)
    play = _next_turn(context)
    if play and not table.pause and stalls.has_run_too_long(context):
        return partial(stalls.pause, context, stuck=False)
    return play


def play_for_gm(context: PlayContext) -> None:
    """Have the bot play the GM's creatures, from those who are up until a player is."""
    is_leading = context.table.option(PLAYERS_LEAD) and any(
        map(context.owns, context.table.fighters)
    )
    if not is_leading or context.taken_over or stand_in.is_held(context):
        context.require_gm("have the monsters played")
    encounter = context.require_encounter()
    if encounter.paused:
        raise Refused("The fight is paused. Carry on with /encounter resume.")
    if waiting.is_over(context) or not stand_in.up_for_gm(context):
        raise Refused("No monster is waiting for its turn. See /encounter show.")
    if encounter.taken_over:
        raise Refused("You have taken over this turn. End it with /encounter next.")
    deadlines.hand_over(context, "asked")


def run_timer(context: PlayContext) -> Outcome:
    """Do what has fallen due. However late the bot is, that is one reminder or one turn."""
    due = deadlines.take_due(context)
    if due and not next_automatic(context):
        if due == "deadline" and context.table.pause:
            _answer_for_all(context, LATE)
            return AUTOMATIC
        if due == "deadline":
            if waiting.is_gm_timed(context) or not waiting.awaited_players(context):
                deadlines.hand_over(context, "late")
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
        _answer_for_all(context, GMS_CALL)
        return
    for creature in waiting.awaited_players(context):
        if not context.table.pause:
            _pass(context, creature, GMS_CALL)


def _next_turn(context: PlayContext) -> Callable[[], None] | None:
    table = context.table
    for creature in waiting.awaited(context):
        if why := stand_in.why_now(context, creature):
            return partial(_answer if table.pause else _play_turn, context, creature, why)
    if stand_in.runs_fights(context) and not table.pause and not turns.up(table):
        fight = context.require_encounter().fight
        if fight.round and any(table.rules.is_dying(table, c) for c in table.fighters):
            return partial(_pass_round, context)
    return None


def _answer(context: PlayContext, creature: AnyCreature, why: str) -> None:
    alike = (asked for asked in waiting.awaited(context) if stand_in.why_now(context, asked) == why)
    said = "the bot plays it" if why == stand_in.ITS_TURN else why
    choices.answer_for(context.table, deeds.ids([creature, *alike]), said)


def _play_turn(context: PlayContext, creature: AnyCreature, why: str) -> None:
    table, is_own_master = context.table, creature.true_side in (None, SUMMONED)
    orders = creature.orders if is_own_master else None
    is_once = orders is not None and orders.when == "turn"
    is_players = is_own_master and context.player_of(creature) is not None
    if orders or is_players:
        has_played = _follow_orders(context, creature, why)
    else:
        has_played = _follow_tactics(context, creature, why)
    # A player gets back a turn for which a single order has failed.
    if not has_played and not (is_once and is_players):
        _pass(context, creature, why)
    if is_once and (left := table.creatures.get(creature.id)):
        table.put(replace(left, orders=orders and orders.lasting))
    if is_players and why == AWAY:
        deadlines.note_missed(context, [creature])


def _pass_round(context: PlayContext) -> None:
    """Let the dying roll, although nobody can act."""
    context.record(RanFight("A round passes", "nobody can act"))
    choices.play(context.table, deeds.Skip())


def _meet_deadline(context: PlayContext) -> None:
    """Follow orders or pass for each late player, and tell the GM of any who are left."""
    table, late = context.table, waiting.awaited_players(context)
    held = stand_in.is_held(context)
    for creature in late:
        if table.pause:
            break  # The rest get the fresh deadline that follows the answer.
        ordered = not held and _follow_orders(context, creature, LATE)
        if not ordered and table.option(deadlines.ON_DEADLINE) == "pass":
            _pass(context, creature, LATE)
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
            table.record(_played(context, creature, "follows standing orders", why))
            choices.play(table, deeds.FollowOrders(creature.id, orders))
    except Refused as refusal:
        table.record(_played(context, creature, "cannot follow standing orders", why))
        table.record(actions.HeldBack.of(table, creature, refusal))
        return False
    return True


def _follow_tactics(context: PlayContext, creature: AnyCreature, why: str) -> bool:
    """Play and end the turn of one without orders, or return False if it can do nothing."""
    table = context.table
    with suppress(Refused), table.attempt():
        table.record(_played(context, creature, "is played by the bot", why))
        choices.play(table, deeds.FollowOrders(creature.id, Orders()))
        return True
    return False


def _played(context: PlayContext, creature: AnyCreature, how: str, why: str) -> PlayedFor:
    return PlayedFor(context.table.ref(creature), how, why, secret=creature.is_monster)


def _pass(context: PlayContext, creature: AnyCreature, why: str) -> None:
    context.record(_played(context, creature, "passes", why))
    choices.play(context.table, deeds.Finish((creature.id,), declared=False))
