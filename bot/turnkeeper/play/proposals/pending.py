"""A channel's open proposal: whom it waits for, and when it lapses."""

from turnkeeper.events.proposals import ProposalClosed
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.store.records import Proposal
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.options import PLAYERS_LEAD


def here(context: PlayContext) -> Proposal | None:
    proposals = context.records.all(Proposal).values()
    return next((one for one in proposals if one.channel_id == context.caller.channel_id), None)


def awaited(context: PlayContext, proposal: Proposal) -> dict[int, str]:
    """Map the Discord id of each player who has yet to agree, and is not away, to a name."""
    names: dict[int, str] = {}
    for character in filter(PLAYERS.sees, context.roster):
        player, user = context.player_of(character), context.user_of(character)
        is_asked = player and player.id in proposal.waiting
        if user and player and is_asked and not player.is_away(context.caller.now):
            names.setdefault(user, character.name)
    return names


def scene(context: PlayContext) -> str:
    """Identify the fight here and whether it has begun. A proposal lapses when that changes."""
    encounter = context.encounter
    return f"{encounter.id} {bool(encounter.fight.round)}" if encounter else ""


def close(context: PlayContext, proposal: Proposal, why: str, *, goes_ahead: bool = False) -> None:
    context.records.delete(proposal)
    context.record(ProposalClosed(proposal.summary, goes_ahead, why))


def review(context: PlayContext) -> None:
    """After a step, call off a proposal that it overtook, or hasten one that waits for nobody."""
    if (proposal := here(context)) is None:
        return
    if not context.table.option(PLAYERS_LEAD):
        close(context, proposal, "The GM leads again.")
    elif proposal.scene != scene(context):
        close(context, proposal, "The game has moved on.")
    elif not awaited(context, proposal):
        context.records.update(proposal, deadline_at=min(proposal.deadline_at, context.caller.now))
