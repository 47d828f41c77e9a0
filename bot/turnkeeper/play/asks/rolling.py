"""Making the rolls of an ask, and summing it up."""

from collections.abc import Container, Iterable
from typing import Literal

from turnkeeper.events.asks import AskEnded, AskRolled, AskWaits
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.records import Ask, AskResult
from turnkeeper_rules.core.combat.actions import HeldBack
from turnkeeper_rules.core.model.events import CreatureRef
from turnkeeper_rules.core.model.state import AnyCreature
from turnkeeper_rules.refusal import Refused

from . import pending


def roll(
    context: PlayContext, ask: Ask, creatures: Iterable[AnyCreature], why: str | None = None
) -> Ask:
    """Roll the check for each creature, at no cost in actions. Return the ask as that leaves it."""
    table = context.table
    for creature in creatures:
        who, start, results = table.ref(creature), len(table.events), ask.results
        try:
            with table.attempt():
                result = context.rules.check(table, creature, ask.check)
            results = (
                *results,
                AskResult(who.id, who.name, who.hidden, result.passed, result.total),
            )
        except Refused as refusal:  # Its sheet has changed since the GM asked.
            table.record(HeldBack(who, str(refusal)))
        table.events[start:] = [
            AskRolled(ask.id, who, ask.secret, why, tuple(table.events[start:]))
        ]
        waiting = tuple(id for id in ask.waiting if id != creature.id)
        ask = context.records.update(ask, waiting=waiting, results=results)
    return ask


def roll_unattended(context: PlayContext, ask: Ask) -> Ask:
    """Roll for the creatures that the GM runs, and for those whose players are away."""
    for creature in pending.to_roll(context, ask):
        player = context.player_of(creature)
        unclaimed = context.characters[creature.id].claimant is not None
        if player and player.is_away(context.caller.now):
            ask = roll(context, ask, [creature], "away")
        elif creature.hidden or not (player or unclaimed):
            ask = roll(context, ask, [creature])
    return ask


def roll_for_departed(context: PlayContext) -> None:
    """Roll in each of this channel's asks for a player who has gone away, or been forgotten."""
    for ask in pending.here(context).values():
        if (rolled := roll_unattended(context, ask)) != ask:
            report(context, rolled)


def report(
    context: PlayContext, ask: Ask, ping: Literal["first", "reminder"] | None = None
) -> None:
    """Say who has yet to roll or, if nobody has, sum the ask up and close it."""
    if left := pending.to_roll(context, ask):
        who = tuple(map(context.table.ref, left))
        context.record(AskWaits(ask.id, who, ask.tested, ask.secret, ping))
        return
    who = tuple(CreatureRef(each.id, each.name, hidden=each.hidden) for each in ask.results)
    passed = tuple(each.passed for each in ask.results)
    totals = tuple(each.total for each in ask.results)
    context.record(AskEnded(ask.id, who, ask.tested, ask.secret, passed, totals))
    context.records.delete(ask)


def ask_again(context: PlayContext, restored: Container[str]) -> None:
    """Call for the missing rolls of each ask that an undo or a redo has put back."""
    for ask in pending.here(context).values():
        if ask.id in restored and pending.to_roll(context, ask):
            report(context, ask, "first")


def close_finished(context: PlayContext) -> None:
    """Sum up each ask whose last creature has died or left without rolling."""
    for ask in pending.here(context).values():
        if not pending.to_roll(context, ask):
            report(context, ask)
