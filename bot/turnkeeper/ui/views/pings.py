"""Whom a message pings: those who have something to do, and nobody else."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from turnkeeper.events.asks import AskEnded, AskWaits
from turnkeeper.events.campaign import (
    Called,
    FightOpened,
    Idled,
    MissedAgain,
    Overdue,
    Reminded,
    Stalled,
)
from turnkeeper.events.proposals import ProposalWaits
from turnkeeper.play.asks import pending
from turnkeeper.play.by_post import deadlines, waiting
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.proposals import pending as proposals
from turnkeeper.ui.reply import Reply, mention, timestamp
from turnkeeper_rules.core.combat.turns import Decided
from turnkeeper_rules.core.model.events import PLAYERS, Event
from turnkeeper_rules.markup import Markup, join, lines, md

_MOST_PINGS = 30

_Ping = tuple[list[int], str]
"""Some Discord ids, and what to say to them."""


def is_current(
    context: PlayContext, events: Sequence[Event], kind: type[Called | Reminded | Overdue]
) -> bool:
    """Check that there is an event of this kind, and that the wait has not moved on since."""
    timer, encounter = context.timer, context.encounter
    if not any(isinstance(e, kind) and e.token == (timer.token if timer else None) for e in events):
        return False
    if kind is Called or timer is None or encounter is None:
        return True
    if kind is Overdue:
        return timer.overdue
    return not (timer.overdue or encounter.paused) and deadlines.is_worth_reminding(context)


def with_pings(reply: Reply, context: PlayContext, events: Sequence[Event]) -> Reply:
    """Add a line for each reason to ping. Nobody is mentioned twice."""
    pinged: list[int] = []
    said = []
    for users, words in (_for_fight(context, events), *_for_other_reasons(context, events)):
        if fresh := [each for each in users if each not in pinged][: _MOST_PINGS - len(pinged)]:
            pinged += fresh
            said.append(md("{}, {}", join(" ", map(mention, fresh)), words))
    return replace(reply, ping_line=lines(said), pings=pinged) if pinged else reply


def without(reply: Reply, user_ids: Collection[int]) -> Reply:
    """Take some people out of a reply's pings, and drop each line that is left with nobody."""
    if not user_ids:
        return reply
    kept, dropped = [], set(map(mention, user_ids))
    for line in (reply.ping_line or "").splitlines():
        mentions, comma, words = line.partition(", ")
        if left := [each for each in mentions.split() if each not in dropped]:
            kept.append(Markup(f"{' '.join(left)}{comma}{words}"))
    pinged = [each for each in reply.pings if each not in user_ids]
    return replace(reply, ping_line=lines(kept) or None, pings=pinged)


def _for_other_reasons(context: PlayContext, events: Sequence[Event]) -> Iterator[_Ping]:
    for event in filter(PLAYERS.sees, events):
        match event:
            case AskWaits(ping="first" | "reminder") if ask := pending.here(context).get(event.ask):
                words = "your roll, please" if event.ping == "first" else "a reminder to roll"
                at = pending.deadline_at(context, ask)
                then = md(" The bot rolls for you {}.", timestamp(at)) if at else ""
                yield pending.users(context, ask), md("{}.{}", words, then)
            case ProposalWaits(is_new=True) if proposal := proposals.here(context):
                words = md("do you agree? It goes ahead {}.", timestamp(proposal.deadline_at))
                yield list(proposals.awaited(context, proposal)), words
            case AskEnded() if not context.is_gm:
                yield context.gm_ids, "the rolls are in."
            case MissedAgain(deadlines=2):
                yield context.gm_ids, "you can mark that player as away."


def _for_fight(context: PlayContext, events: Sequence[Event]) -> _Ping:
    if is_current(context, events, Overdue) or any(isinstance(event, Idled) for event in events):
        return waiting.present_gms(context), "it is your call."
    if context.encounter and any(isinstance(event, Stalled) for event in events):
        players = waiting.present_users(context, context.table.fighters)
        return players or waiting.present_gms(context), "the fight is paused until you carry on."
    if waiting.is_over(context) and any(isinstance(event, Decided) for event in events):
        return context.gm_ids, "the fight is yours to end."
    invited = waiting.invited_users(context)
    if invited and any(isinstance(event, FightOpened) for event in events):
        return invited, "press Join to take part."
    if is_current(context, events, Reminded):
        if invited:
            return invited, "a reminder: press Join to take part."
        return waiting.awaited_users(context), "a reminder: the fight is waiting for you."
    if not is_current(context, events, Called) or (
        context.encounter and context.encounter.paused == "gm"
    ):
        return [], ""
    calls = [event for event in events if isinstance(event, Called)]
    among = (
        [id for each in calls for id in each.newcomers] if all(e.newcomers for e in calls) else []
    )
    asked = context.table.pause
    return waiting.awaited_users(context, among), "your answer, please." if asked else "your turn."
