"""Posting an ordinary message in a channel, as opposed to answering an interaction."""

from contextlib import suppress

import discord

from turnkeeper.ui.reply import Reply

from . import audience, payload
from .services import services_of_client

_MISSING_PERMISSIONS, _THREAD_ARCHIVED = 50013, 50083


async def post(client: discord.Client, channel_id: int, reply: Reply) -> discord.Message:
    """Post a reply, reopening an archived thread if need be. It pings no outsider."""
    if reply.pings:
        channel = client.get_channel(channel_id) or await client.fetch_channel(channel_id)
        if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            reply = await audience.without_outsiders(client, channel, reply)
    has = permissions_in(client, channel_id)
    may_embed = None if has is None else has.embed_links
    try:
        return await _send(client, channel_id, reply, embeds=may_embed is not False)
    except discord.HTTPException as error:
        if error.code == _THREAD_ARCHIVED:
            await client.http.edit_channel(channel_id, archived=False)
        elif error.code == _MISSING_PERMISSIONS and may_embed is None:
            may_embed = False
        else:
            raise
    return await _send(client, channel_id, reply, embeds=may_embed is not False)


async def _send(
    client: discord.Client, channel_id: int, reply: Reply, *, embeds: bool
) -> discord.Message:
    message = payload.message(reply, embeds=embeds, commands=services_of_client(client).command_ids)
    if reply.report and reply.report.steps:
        # With the same nonce, Discord takes a retry of what did arrive for the same message.
        message["nonce"] = f"tk{reply.report.steps[-1].id}"
    sent: discord.Message = await client.get_partial_messageable(channel_id).send(**message)
    return sent


def permissions_in(client: discord.Client, channel_id: int) -> discord.Permissions | None:
    """Return the bot's permissions. None means that the channel is not cached yet, or archived."""
    channel = client.get_channel(channel_id)
    if isinstance(channel, discord.abc.GuildChannel | discord.Thread) and channel.guild.me:
        with suppress(discord.ClientException):  # A thread whose parent is not known.
            return channel.permissions_for(channel.guild.me)
    return None
