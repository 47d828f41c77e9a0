"""Deadlines. Every change to a timer, or to whether a fight is paused, is a function here.

A *wait* lasts while a fight is on the same turn or question. `after_step` gives each new wait a new
`Timer`, which is stored beside the encounter, so that undo never turns it back.

    State        Stored as                    Ends by
    stopped      no remind_at or deadline_at  a deadline being set, while someone is awaited
    running      remind_at, deadline_at       the turn passing, or `mark_overdue`
    overdue      overdue                      `extend`, a lone player acting, `take_over` or Pass
    paused       paused == "gm"               `resume`
    idle         paused == "idle"             `note_presence` or `resume`
    stalled      paused == "stalled"          `note_presence` or `resume`
    unreachable  paused == "unreachable"      `resume`

A GM gets a reminder, but a deadline only where the bot would then stand in. A question always has
one, whoever is asked. After an undo of what the bot did, the timer is `held`: the bot plays, begins
and ends nothing until the turn passes, or `release_hold`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from turnkeeper.events.campaign import Called, Extended, Idled, MissedAgain, Overdue, Reminded
from turnkeeper.play.asks import pending
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outcome import AUTOMATIC, Outcome
from turnkeeper.store.queries import schedule
from turnkeeper.store.records import Ask, Encounter, Member, Timer
from turnkeeper_rules.core.combat import turns
from turnkeeper_rules.core.combat.fights import Joined
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.options import Choice, Duration
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.core.parsing import durations
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.refusal import Refused

from . import stand_in, waiting

DEADLINE = Duration("deadline", "off", "How long a player has for a turn.", ("off",))
REMINDER = Duration(
    "reminder", "auto", "How long before the deadline to ping; auto is a quarter.", ("auto", "off")
)
ON_DEADLINE = Choice("on_deadline", "gm", "Tell the GM, or pass the turn.", ("gm", "pass"))

LEAST_WARNING = 30
"""Seconds. A reminder that would leave less time than this is not sent."""

CLOCK_SLACK = 60
"""Seconds by which the clock may be put back before timers are set afresh."""

_SECONDS_TO_ANSWER = 6 * 3600  # Where turns have no deadline.
_SECONDS_FOR_GM = 24 * 3600  # Likewise.
_SECONDS_TO_ADD_MORE = 5 * 60
_SHORTEST_LEAD = 2 * LEAST_WARNING  # The scheduler may look at a timer half a minute late.
_STOPPED = "stopped"
_FOR_PLAYERS = ("idle", "stalled")
"""The pauses that end when a player acts."""


def seconds_allowed(context: PlayContext) -> int | None:
    """Return the time that a turn may take, or None if deadlines are off."""
    deadline = context.table.option(DEADLINE)
    return None if deadline == "off" else durations.parse(deadline)


# What play does


def after_step(context: PlayContext, before: waiting.Wait, outcome: Outcome) -> None:
    """Start, restart or stop the timer to suit a step, and ping whoever is newly awaited."""
    after, encounter = waiting.Wait.of(context), context.encounter
    is_new = outcome.restarts_wait or (after.turn, after.question) != (before.turn, before.question)
    if encounter is None:
        if after.question and is_new:
            context.record(Called(None))
        return
    rewound = bool(outcome.rewound)
    if (
        after.turn != before.turn
        and not rewound
        and (encounter.extended_to or encounter.taken_over)
    ):
        context.records.update(encounter, extended_to=None, taken_over=False)
    timer, gained = context.timer or Timer(), after.people - before.people
    if is_new:
        still_held = timer.held and rewound and after.turn == before.turn
        held = outcome.holds_autoplay or still_held
        timer = Timer(
            held=held,
            missed_in_a_row=timer.missed_in_a_row,
            missed_at=timer.missed_at,
            handed_over=timer.handed_over if before.turn else None,
            alone_since=timer.alone_since,
        )
        if after.turn:
            context.record(Called(timer.token))
    elif gained:
        newcomers = (c.id for c in waiting.awaited(context) if waiting.mover(context, c) in gained)
        context.record(Called(timer.token, tuple(newcomers)))
    timer = _follow_autoplay(context, timer, outcome)
    # Without a word, the table's last tracker would still show someone as up.
    went_unseen = before.people and not after.people and waiting.awaited_in_person(context)
    if went_unseen and not PLAYERS.is_told_of_any(context.table.events):
        context.announce("The GM takes the turn.")
    # Acting buys a lone player time to finish the turn, but cannot buy it for a whole side.
    acted = after.spent != before.spent and len(before.people) == 1
    terms = _terms(context)
    if (
        acted
        or gained
        or terms != timer.terms
        or _is_too_far_off(context, timer, _time_left(context))
    ):
        _start(context, replace(timer, terms=terms), _time_left(context))


def time_asks(context: PlayContext) -> None:
    """Start the timer of each ask here that has none, or whose terms have changed."""
    for ask in pending.here(context).values():
        timer, terms = context.records.timers.get(ask.id), _terms_of_asks(context)
        seconds = seconds_allowed(context)
        if timer and timer.terms == terms and not _is_too_far_off(context, timer, seconds):
            continue
        timer = Timer(terms=terms)
        if seconds and terms != _STOPPED:
            end, warning = context.caller.now + seconds, _warning(context, seconds)
            timer = replace(timer, remind_at=end - warning if warning else None, deadline_at=end)
        context.records.set_timer(ask, timer)


async def recheck_other_fights(context: PlayContext) -> None:
    """Have the scheduler look at the campaign's other channels, since options or people changed."""
    await schedule.wake_others(context.records.connection, context.channel, context.caller.now)


def note_presence(context: PlayContext) -> None:
    """A player has acted in person: forget the missed turns, and end a pause that they caused."""
    encounter = context.encounter
    if encounter and not context.is_gm and (encounter.missed or encounter.paused in _FOR_PLAYERS):
        paused = None if encounter.paused in _FOR_PLAYERS else encounter.paused
        context.records.update(encounter, missed=(), paused=paused)
    if context.me:
        forget_missed_deadlines(context, context.me)


def forget_missed_deadlines(context: PlayContext, member: Member) -> None:
    if (timer := context.timer) and member.id in timer.missed_in_a_row:
        counts = {id: count for id, count in timer.missed_in_a_row.items() if id != member.id}
        missed_at = {id: at for id, at in timer.missed_at.items() if id != member.id}
        _change(context, missed_in_a_row=counts, missed_at=missed_at)


def note_missed(context: PlayContext, creatures: Sequence[AnyCreature]) -> None:
    """Count turns that the bot played. Once every player has missed one, pause the fight."""
    if not creatures:
        return
    encounter, table = context.require_encounter(), context.table
    missed = tuple(dict.fromkeys([*encounter.missed, *(each.id for each in creatures)]))
    able = [c for c in table.fighters if context.player_of(c) and not turns.is_out(table, c)]
    if all(creature.id in missed for creature in able):
        context.records.update(encounter, missed=(), paused="idle")
        context.record(Idled())
    else:
        context.records.update(encounter, missed=missed)


def release_hold(context: PlayContext, creatures: Sequence[AnyCreature]) -> None:
    """End the hold on autoplay, if one of these is up and has been given new orders."""
    timer = context.timer
    if timer and timer.held and any(turns.is_up(context.table, each) for each in creatures):
        _change(context, held=False)


def restart_elsewhere(context: PlayContext, record: Encounter | Ask) -> None:
    """Give what an undo has sent back to another channel a new timer, due at once."""
    context.records.set_timer(record, Timer(remind_at=context.caller.now))


# What time does


def take_due(context: PlayContext) -> Literal["reminder", "deadline"] | None:
    """Note that the scheduler has looked at this fight, and say what has fallen due."""
    timer, now = context.timer, context.caller.now
    if timer is None:
        return None
    _change(context)  # Saving a timer resets when it is next looked at.
    if timer.terms != _terms(context):
        return None  # `after_step` will start it afresh.
    if timer.deadline_at and timer.deadline_at <= now and not timer.overdue:
        return "deadline"
    return "reminder" if timer.remind_at and timer.remind_at <= now else None


def take_due_of_ask(context: PlayContext, ask: Ask) -> Literal["reminder", "deadline"] | None:
    """As `take_due`. A reminder is used up, whether or not there is still time to send it."""
    timer, now = context.records.timers.get(ask.id), context.caller.now
    if timer is None or timer.terms != _terms_of_asks(context):
        return None  # `time_asks` will start it afresh.
    reminds = timer.remind_at is not None and timer.remind_at <= now
    context.records.set_timer(ask, replace(timer, remind_at=None) if reminds else timer)
    if timer.deadline_at is None:
        return None
    if timer.deadline_at <= now:
        return "deadline"
    return "reminder" if reminds and timer.deadline_at - now >= LEAST_WARNING else None


def count_missed_deadline(context: PlayContext, late: Sequence[AnyCreature]) -> None:
    """Count a deadline against each late player. From the second in a row, tell the GM.

    Misses at this point of the fight, or at a later one, have been undone, and no longer count.
    """
    encounter, timer = context.require_encounter(), context.timer or Timer()
    counts, missed_at = dict(timer.missed_in_a_row), dict(timer.missed_at)
    point = encounter.fight.turn, encounter.extended_to or 0
    for player, creature in {each.player: each for each in late if each.player}.items():
        noted = missed_at.get(player, ())
        missed_at[player] = (*(earlier for earlier in noted if earlier < point), point)
        counts[player] = counts.get(player, 0) + len(missed_at[player]) - len(noted)
        if counts[player] > 1 and not context.members[player].is_away(context.caller.now):
            context.record(MissedAgain(context.table.ref(creature), counts[player]))
    _change(context, missed_in_a_row=counts, missed_at=missed_at)


def remind(context: PlayContext) -> None:
    timer = _change(context, remind_at=None)
    if is_worth_reminding(context):
        context.record(Reminded(timer.token))


def is_worth_reminding(context: PlayContext) -> bool:
    """Check that there is still time to act, since a reminder may be late or retried."""
    deadline_at = context.timer and context.timer.deadline_at
    return not deadline_at or deadline_at - context.caller.now >= LEAST_WARNING


def mark_overdue(context: PlayContext, late: Sequence[AnyCreature]) -> None:
    timer = _change(context, remind_at=None, overdue=True)
    context.record(Overdue(timer.token, tuple(map(context.table.ref, late))))


def hand_over(context: PlayContext, why: Literal["asked", "late"]) -> None:
    """Have the bot stand in for the GM, until a player is up or the fight begins."""
    if waiting.awaited_players(context):  # They keep their deadline.
        _change(context, handed_over=why, held=False)
    else:
        _change(context, handed_over=why, held=False, remind_at=None, deadline_at=None)


def pause_stalled(context: PlayContext) -> None:
    encounter = context.require_encounter()
    context.records.update(encounter, paused="stalled", stalled_in=encounter.fight.round)


def pause_unreachable(context: PlayContext) -> Outcome:
    """Pause a fight whose channel the bot can no longer post in."""
    encounter = context.encounter
    if encounter and encounter.paused != "unreachable":
        context.records.update(encounter, paused="unreachable")
        context.announce("⏸️ The bot could not post here, so the fight's clock has stopped.")
    return AUTOMATIC


# What the GM does


def extend(context: PlayContext, duration: str | None = None) -> None:
    """Add to this turn's deadline: by default, as much again."""
    context.require_gm("extend a deadline")
    encounter, timer, now = context.require_encounter(), context.timer, context.caller.now
    if waiting.is_over(context):
        raise Refused("The fight is decided, so its clock has stopped. End it with /encounter end.")
    if timer is None or timer.deadline_at is None:
        raise Refused("No deadline is running. Set one with /encounter set option:deadline.")
    seconds = durations.parse(duration) if duration else seconds_allowed(context)
    seconds = seconds or (_SECONDS_TO_ANSWER if context.table.pause else _SECONDS_FOR_GM)
    until = max(now, timer.deadline_at) + seconds
    context.records.update(encounter, extended_to=until)
    _start(context, timer, until - now)
    context.record(Extended(seconds))


def take_over(context: PlayContext) -> Outcome:
    """Have the GM play the rest of this turn for the players."""
    context.require_gm("take over a turn")
    late = listing([each.name for each in waiting.awaited_players(context)])
    context.records.update(context.require_encounter(), taken_over=True)
    context.announce(f"🎭 The GM plays {late} for this turn.")
    return Outcome(restarts_wait=True)


def pause(context: PlayContext) -> None:
    context.require_gm("pause the fight")
    encounter = context.require_encounter()
    if encounter.paused == "gm":
        raise Refused("The fight is already paused. Carry on with /encounter resume.")
    context.records.update(encounter, paused="gm")
    context.announce("⏸️ The GM pauses the fight. Players and deadlines wait for /encounter resume.")


def resume(context: PlayContext) -> Outcome:
    """End any kind of pause, and start a new wait."""
    encounter = context.records.update(context.require_encounter(), paused=None, missed=())
    context.announce(f"▶️ {encounter.name} carries on.")
    return Outcome(restarts_wait=True)


def _change(context: PlayContext, **changes: Any) -> Timer:
    timer = replace(context.timer or Timer(), **changes)
    context.records.set_timer(context.require_encounter(), timer)
    return timer


def _follow_autoplay(context: PlayContext, timer: Timer, outcome: Outcome) -> Timer:
    """Save a step's timer, with what it keeps for the bot's own play brought up to date."""
    encounter = context.require_encounter()
    if timer != context.timer:
        context.records.set_timer(encounter, timer)
    alone_since = timer.alone_since if outcome.kind == "notice" else None
    if outcome.kind == "automatic":
        alone_since = timer.alone_since or encounter.fight.round or None
    stands_in = timer.handed_over and not outcome.rewound and _has_more_for_gm(context)
    updated = replace(
        timer,
        handed_over=timer.handed_over if stands_in else None,
        alone_since=alone_since,
        begin_at=_begin_at(context, timer, outcome),
    )
    if updated != timer:
        context.records.set_timer(encounter, updated)
    return updated


def _has_more_for_gm(context: PlayContext) -> bool:
    up = stand_in.up_for_gm(context)
    return waiting.is_gathering(context) or any(stand_in.why_now(context, c) for c in up)


def _begin_at(context: PlayContext, timer: Timer, outcome: Outcome) -> int | None:
    """Return when to begin a fight that all have joined. A GM gets time to add more to it."""
    if not (waiting.can_begin(context) and waiting.have_all_joined(context)):
        return None
    table, now = context.table, context.caller.now
    later = now + _SECONDS_TO_ADD_MORE
    if timer.begin_at:
        return later if outcome.privileged else min(timer.begin_at, later)
    joined = (table.creatures.get(e.who.id) for e in table.events if isinstance(e, Joined))
    by_a_player = outcome.kind == "play" and not outcome.privileged
    return now if by_a_player or any(creature and creature.player for creature in joined) else later


def _start(context: PlayContext, timer: Timer, seconds: int | None) -> None:
    """Set a timer to run for this long from now, or stop it if there is nothing to time."""
    remind_at = deadline_at = None
    if seconds is not None and not _is_stopped(context):
        end, warning = context.caller.now + seconds, _warning(context, seconds)
        remind_at = end - warning if warning else None
        is_timed = context.table.pause or waiting.awaited_players(context)
        deadline_at = end if is_timed or waiting.is_gm_timed(context) else None
    started = replace(timer, remind_at=remind_at, deadline_at=deadline_at, overdue=False)
    context.records.set_timer(context.require_encounter(), started)


def _is_stopped(context: PlayContext) -> bool:
    if context.require_encounter().paused:
        return True
    return not waiting.awaited(context) and not waiting.invited_users(context)


def _is_too_far_off(context: PlayContext, timer: Timer, seconds: int | None) -> bool:
    """Check for a timer that was set while the host's clock was ahead."""
    due = timer.deadline_at or timer.remind_at or 0
    return due > context.caller.now + (seconds or 0) + CLOCK_SLACK


def _time_left(context: PlayContext) -> int | None:
    """Return a whole deadline, or what remains of an extension if that is more."""
    seconds, extended_to = seconds_allowed(context), context.require_encounter().extended_to or 0
    if context.table.pause:
        seconds = seconds // 4 if seconds else _SECONDS_TO_ANSWER
    elif not seconds and not waiting.awaited_players(context) and waiting.is_gm_timed(context):
        seconds = _SECONDS_FOR_GM
    return seconds and max(seconds, extended_to - context.caller.now)


def _warning(context: PlayContext, seconds: int) -> int | None:
    """Return how long before the end of a wait of this length to send the reminder."""
    reminder = context.table.option(REMINDER)
    if reminder == "off":
        return None
    if reminder != "auto" and durations.parse(reminder) < seconds:
        return durations.parse(reminder)
    lead = max(_SHORTEST_LEAD, min(seconds, seconds_allowed(context) or seconds) // 4)
    return lead if lead < seconds else None


def _terms(context: PlayContext) -> str:
    """Sum up everything that should restart the timer if it changes. This text is stored."""
    if _is_stopped(context):
        return _STOPPED
    if not context.require_encounter().fight.round:
        return _terms_for(context, "beginning" if waiting.is_gathering(context) else "joining")
    if context.table.pause:
        return _terms_for(context, "answers")
    if waiting.awaited_players(context):
        return _terms_for(context, "players")
    return _terms_for(context, "monsters" if waiting.is_gm_timed(context) else "gm")


def _terms_of_asks(context: PlayContext) -> str:
    paused = context.encounter and context.encounter.paused in ("gm", "unreachable")
    return _STOPPED if paused else _terms_for(context, "rolls")


def _terms_for(context: PlayContext, waiting_on: str) -> str:
    return f"{waiting_on} {context.table.option(DEADLINE)} {context.table.option(REMINDER)}"
