"""What play by post waits for: the reply to `/turns`, and the rolls of an ask."""

from discord import ButtonStyle

from turnkeeper.play.asks import pending
from turnkeeper.play.by_post import waiting
from turnkeeper.play.by_post.turns_due import Due
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.history import log
from turnkeeper.store.records import Ask
from turnkeeper.ui.reply import Button, Card, Reply, channel_link, timestamp
from turnkeeper.ui.transport.fitting import pages
from turnkeeper.ui.views import tracker
from turnkeeper_rules.core.wording import listing, shorten
from turnkeeper_rules.markup import Markup, join, lines, md

_ROOM = 3900
_LABEL_LENGTH = 60


def turns_due(due: list[Due], channel_id: int) -> Reply:
    """List what is due, with the buttons of each ask and proposal in the caller's own channel."""
    if not due:
        return Reply("No fight is waiting on you, and no check.", private=True)
    rows = [_row(each) for each in due]
    shown = pages(rows, _ROOM)[0]
    more = f"and {len(rows) - len(shown)} more" if len(shown) < len(rows) else None
    buttons = [
        Button(
            shorten(f"Roll {ask.tested}", _LABEL_LENGTH), "ask_roll", (ask.id,), ButtonStyle.primary
        )
        for _, ask, _ in due
        if ask and ask.channel_id == channel_id
    ]
    for _, _, proposal in due:
        if proposal and proposal.channel_id == channel_id:
            buttons += [Button(label, label.lower(), (proposal.id,)) for label in ("Agree", "Wait")]
    return Reply(lines((md("**Waiting on you**"), *shown, more)), rows=[buttons], private=True)


def _row(due: Due) -> Markup:
    context, ask, proposal = due
    where = md("{} **{}**", channel_link(context.caller.channel_id), context.campaign.name)
    if proposal:
        ahead = timestamp(proposal.deadline_at)
        return md("{} · a proposal to {} · ⏳ Goes ahead {}", where, proposal.summary, ahead)
    return join(" · ", (where, *(_check(context, ask) if ask else _fight(context))))


def _check(context: PlayContext, ask: Ask) -> tuple[str, str]:
    yours = [each.name for each in pending.to_roll(context, ask) if context.owns(each)]
    at = pending.deadline_at(context, ask)
    when = md("⏳ Deadline {} ({})", timestamp(at, "f"), timestamp(at)) if at else "no deadline"
    return f"{listing(yours, most=4)} to roll {ask.tested}", when


def _fight(context: PlayContext) -> tuple[str, str]:
    if waiting.is_over(context):
        return f"“{context.require_encounter().name}” is yours to end", "no deadline"
    when = tracker.pause(context) or tracker.deadline(context) or "no deadline"
    if invited := [each.name for each in waiting.yet_to_join(context) if context.owns(each)]:
        return (
            f"{listing(invited, 'or', most=4)} to join “{context.require_encounter().name}”",
            when,
        )
    awaited = waiting.awaited(context)
    yours = [each.name for each in awaited if context.owns(each)] or [each.name for each in awaited]
    return listing(yours, most=4), when


async def ask_rolls(context: PlayContext, ask_id: str) -> Reply:
    events = await log.of_ask(context, ask_id)
    if any(each.secret for each in events):
        context.require_gm("see the rolls of a secret check")
    body = lines(context.viewer.describe(events)) or "That check was taken back."
    return Reply(cards=[Card("The rolls", body)], private=True)
