"""Telling a campaign's GMs that the bot has given up on a message."""

import logging
from collections.abc import Awaitable

import discord

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outbox import Outbox
from turnkeeper.ui.reply import Reply, channel_link, mention
from turnkeeper.ui.transport import channels, failures, permissions, posting
from turnkeeper.ui.transport.failures import SEND_FAILURES
from turnkeeper_rules.markup import Markup, join, md

_OTHER_CHANNELS_TRIED = 3
_SOMEWHERE = md(
    "⚠️ The bot could not post in another of this campaign's channels, nor send a GM a direct "
    "message. `/turns` and `/log everywhere:True` show the GM more."
)

log = logging.getLogger(__name__)


async def tell_gms(
    client: discord.Client, outbox: Outbox, context: PlayContext, error: Exception
) -> bool:
    """Send each GM a DM or else ping them in another channel. Return whether either arrived."""
    text, gms = await _alert(client, context, error), context.gm_ids
    if any([await _arrives(_send_dm(client, each, Reply(text))) for each in gms]):
        return True
    if not channels.is_open(client.get_channel(context.caller.channel_id)):
        text = _SOMEWHERE  # Those in the other channel may not know of this one.
    reply = Reply(text, ping_line=join(" ", map(mention, gms)), pings=gms)
    for channel_id in (await outbox.other_channels(context))[:_OTHER_CHANNELS_TRIED]:
        if await _arrives(posting.post(client, channel_id, reply)):
            return True
    log.warning("No GM could be told about channel %s.", context.caller.channel_id)
    return False


async def _alert(client: discord.Client, context: PlayContext, error: Exception) -> Markup:
    then = md("`/log` there has what was missed.")
    if failures.is_unreachable(error):
        why = await permissions.why_unreachable(client, context.caller.channel_id, error)
        if context.encounter:
            then = md("The fight's deadlines are off until you use `/encounter resume`.")
    elif failures.is_blocked(error):
        why = f"its messages are blocked. {failures.blocked_by(error)} does that"
    else:
        why = "Discord kept failing"
    where = channel_link(context.caller.channel_id)
    words = "⚠️ The bot could not post in {}, for **{}**: {}. {}"
    return md(words, where, context.campaign.name, why, then)


async def _send_dm(client: discord.Client, user_id: int, reply: Reply) -> None:
    channel = await client.create_dm(discord.Object(user_id))
    await posting.post(client, channel.id, reply)


async def _arrives(sending: Awaitable[object]) -> bool:
    try:
        await sending
    except SEND_FAILURES:
        return False
    return True
