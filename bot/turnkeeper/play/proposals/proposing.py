"""Use cases: proposing an action, Agree, Wait, and the deadline.

Those that may play the action yield as it goes, since it can take long.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from turnkeeper.events.proposals import ProposalWaits
from turnkeeper.play.by_post import deadlines
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.sight import AudienceUnknown
from turnkeeper.store.records import Proposal
from turnkeeper_rules.core.combat.conditions import DEAD
from turnkeeper_rules.core.model.options import PLAYERS_LEAD
from turnkeeper_rules.core.model.state import PARTY, AnyCreature
from turnkeeper_rules.core.parsing import durations
from turnkeeper_rules.refusal import Refused

from . import actions, pending
from .actions import PartyAction

Choose = Callable[[PlayContext], PartyAction]
"""Reads a command's options into an action, as the caller may know things."""

_USUAL_WAIT = 24 * durations.HOUR


class _Tried(Refused):
    """Rolls back a trial that worked."""


def lead(context: PlayContext, what: str, choose: Choose) -> None:
    """As `lead_long`, for an action that is quick."""
    for _ in lead_long(context, what, choose):
        pass


def lead_long(context: PlayContext, what: str, choose: Choose) -> Iterator[None]:
    """Play a GM's action, or propose a player's. `what` finishes “Only a GM can …”."""
    standing = pending.here(context)
    if context.is_gm or not context.table.option(PLAYERS_LEAD):
        context.require_gm(what)
        action = choose(context)
        if standing:
            pending.close(context, standing, "The GM has taken the lead.")
        yield from action.play(context) or ()
        return
    speaker, action = _speaker(context), choose(context)
    if standing is None:
        yield from _propose(context, speaker, action)
    elif (standing.kind, standing.options) == (action.kind, vars(action)):
        yield from agree(context, standing.id)
    else:
        raise Refused(
            f"There is already a proposal to {standing.summary}. "
            "Press Agree or Wait under it first."
        )


def agree(context: PlayContext, proposal_id: str) -> Iterator[None]:
    proposal = _still_open(context, proposal_id)
    if context.is_gm:
        yield from _go_ahead(context, proposal, "The GM agrees.")
        return
    speaker = _speaker(context)
    if speaker.player not in proposal.waiting:
        raise Refused("This does not wait for you. Press Wait if you want to call it off.")
    actions.proposed(proposal).take_part(context)
    others = tuple(member for member in proposal.waiting if member != speaker.player)
    proposal = context.records.update(proposal, waiting=others)
    if pending.awaited(context, proposal):
        _report(context, proposal, speaker, is_new=False)
    else:
        yield from _go_ahead(context, proposal, f"{speaker.name} was the last to agree.")


def call_off(context: PlayContext, proposal_id: str) -> None:
    proposal = _still_open(context, proposal_id)
    who = "The GM" if context.is_gm else _speaker(context).name
    pending.close(context, proposal, f"{who} pressed Wait.")


def run_timer(context: PlayContext) -> Iterator[None]:
    """Go ahead if the deadline has passed, or if nobody is left to wait for."""
    pending.review(context)
    if (proposal := pending.here(context)) is None:
        return
    if proposal.deadline_at <= context.caller.now:
        yield from _go_ahead(context, proposal, "Nobody pressed Wait.")
    else:
        context.records.put_to_sleep(proposal)


def _propose(context: PlayContext, speaker: AnyCreature, action: PartyAction) -> Iterator[None]:
    action.check_for_players(context)
    living = [member for member in _party(context) if not member.has(DEAD)]
    players = dict.fromkeys(member.player for member in context.onlookers([speaker, *living]))
    proposal = Proposal(
        channel_id=context.caller.channel_id,
        parent_id=context.caller.parent_id,
        kind=action.kind,
        options=vars(action),
        summary=action.summary(context),
        scene=pending.scene(context),
        waiting=tuple(player for player in players if player and player != speaker.player),
        deadline_at=context.caller.now + (deadlines.seconds_allowed(context) or _USUAL_WAIT),
    )
    action.take_part(context)
    if not (pending.awaited(context, proposal) and action.needs_agreement(context)):
        yield from _play(context, action)
        return
    # With the highest rolls nothing is met on the way, so all of a journey is tried.
    trial = PlayContext(context.records, context.caller, die=lambda sides: sides)
    with suppress(_Tried), context.table.attempt():
        yield from _play(trial, action)
        raise _Tried("It would work.")
    _report(context, context.records.add(proposal), speaker, is_new=True)


def _go_ahead(context: PlayContext, proposal: Proposal, why: str) -> Iterator[None]:
    action = actions.proposed(proposal)
    try:
        with context.table.attempt():
            pending.close(context, proposal, why, goes_ahead=True)
            action.check_for_players(context)
            yield from _play(context, action)
    except AudienceUnknown:
        raise
    except Refused as refusal:
        pending.close(context, proposal, f"It no longer works: {refusal}")


def _play(context: PlayContext, action: PartyAction) -> Iterator[None]:
    with context.in_the_gms_stead():
        yield from action.play(context) or ()


def _report(
    context: PlayContext, proposal: Proposal, speaker: AnyCreature, *, is_new: bool
) -> None:
    waiting = tuple(pending.awaited(context, proposal).values())
    context.record(ProposalWaits(proposal.id, speaker.name, proposal.summary, waiting, is_new))


def _still_open(context: PlayContext, proposal_id: str) -> Proposal:
    proposal = pending.here(context)
    if proposal is None or proposal.id != proposal_id:
        raise Refused("That proposal has gone ahead, or was called off. See /log.")
    return proposal


def _party(context: PlayContext) -> list[AnyCreature]:
    present = lookup.present(context)
    return [member for member in present if member.side == PARTY and not member.hidden]


def _speaker(context: PlayContext) -> AnyCreature:
    """Return the character by whose name the caller goes: a living one, if they have any."""
    if mine := [member for member in _party(context) if context.owns(member)]:
        return min(mine, key=lambda member: member.has(DEAD))
    raise Refused("Only players with a character here have a say. Use /character create.")
