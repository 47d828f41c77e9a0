"""Asking Discord who can see a channel, and keeping its messages from calling anyone else.

Without privileged intents the bot has no list of a server's or a thread's members. It can look up
one person at a time, and does so only for a channel that is not open to everyone.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from enum import Enum, auto

import discord

from turnkeeper.play.engine.sight import EVERYONE, Audience, AudienceUnknown
from turnkeeper.store.connection.database import Unavailable
from turnkeeper.store.queries import people
from turnkeeper.ui.reply import Reply, Response
from turnkeeper.ui.views import pings

from . import channels
from .channels import Members
from .failures import SEND_FAILURES
from .services import audiences_of, services_of_client

_Channel = discord.abc.GuildChannel | discord.Thread

_UNKNOWN_MEMBER = 10007
_MOST_QUESTIONS = 5
"""For one command. Each is about all the channels and people that it has come to need."""


class _Sight(Enum):
    YES = auto()
    NO = auto()
    IN_DOUBT = auto()
    GONE = auto()
    """They have left the server."""


async def carry_out(
    interaction: discord.Interaction, handler: Callable[[], Awaitable[Response]]
) -> Response:
    """Run a handler, again after each question for Discord. Its reply pings no outsider."""
    response = await _answering_questions(interaction, handler)
    is_open = audiences_of(interaction).get(interaction.channel_id or 0) is EVERYONE
    if isinstance(response, Reply) and isinstance(interaction.channel, _Channel) and not is_open:
        client, channel = interaction.client, interaction.channel
        return await without_outsiders(client, channel, response, insider=interaction.user.id)
    return response


async def without_outsiders(
    client: discord.Client, channel: _Channel, reply: Reply, insider: int | None = None
) -> Reply:
    """Drop the pings of those who cannot see a channel. One could add them to a private thread."""
    users = [each for each in reply.pings if each != insider]
    if not users or channels.is_open(channel):
        return reply
    is_private = channels.is_private_thread(channel)
    if not is_private and not channels.has_roles(channel.guild):
        return reply
    services = services_of_client(client)
    members = services.members.recent(services.clock.now())
    sees = await asyncio.gather(*(_sees(client, channel, each, members) for each in users))
    # Outside a private thread Discord itself notifies no outsider, so doubt need cost no ping.
    safe = {_Sight.YES} if is_private else {_Sight.YES, _Sight.IN_DOUBT}
    return pings.without(reply, {u for u, s in zip(users, sees, strict=True) if s not in safe})


async def is_shut_out(client: discord.Client, channel: object) -> bool:
    """Check for a private thread that the bot has not been added to."""
    if not isinstance(channel, discord.Thread) or not channel.is_private() or not client.user:
        return False
    try:
        await channel.fetch_member(client.user.id)
    except SEND_FAILURES as error:
        return isinstance(error, discord.Forbidden)
    return False


async def _answering_questions(
    interaction: discord.Interaction, handler: Callable[[], Awaitable[Response]]
) -> Response:
    known = audiences_of(interaction)
    members: Members = {}
    for _ in range(_MOST_QUESTIONS):
        try:
            return await handler()
        except AudienceUnknown as question:
            for id in question.channel_ids:
                found = await _audience(interaction, id, question.user_ids, members)
                sees = {**known.get(id, found).sees, **found.sees}
                known[id] = Audience(found.is_everyone, sees)
    return await handler()


async def _audience(
    interaction: discord.Interaction, channel_id: int, user_ids: Collection[int], members: Members
) -> Audience:
    client, is_here = interaction.client, channel_id == interaction.channel_id
    try:
        channel = await _channel(client, channel_id, interaction.channel if is_here else None)
    except discord.Forbidden:
        return Audience(sees={u: await _has_played_in(client, u, channel_id) for u in user_ids})
    except (*SEND_FAILURES, discord.InvalidData):
        return Audience(sees=dict.fromkeys(user_ids, False))
    if channels.is_open(channel):
        return EVERYONE
    sees: dict[int, bool | None] = {}
    for user in user_ids:
        is_caller = is_here and user == interaction.user.id
        sight = _Sight.YES if is_caller else await _sees(client, channel, user, members)
        sees[user] = None if sight is _Sight.GONE else sight is _Sight.YES
    return Audience(sees=sees)


async def _channel(client: discord.Client, channel_id: int, given: object) -> _Channel:
    """Find a channel, with its server's roles even if the server is not cached."""
    found = given or client.get_channel(channel_id) or await client.fetch_channel(channel_id)
    if not isinstance(found, _Channel):
        raise discord.InvalidData("that channel is in no server")
    if channels.has_roles(found.guild):
        return found
    return await (await client.fetch_guild(found.guild.id)).fetch_channel(channel_id)


async def _sees(
    client: discord.Client, channel: _Channel, user_id: int, members: Members
) -> _Sight:
    """Ask whether someone can see a channel. Roles kept in `members` are trusted only for a yes."""
    guild = channel.guild
    if isinstance(channel, discord.Thread) and not channels.has_roles(guild):
        return await _is_in(client, channel, user_id, may_look=False)  # The bot has just started.
    try:
        holder = channel
        if isinstance(channel, discord.Thread):
            holder = channel.parent or await guild.fetch_channel(channel.parent_id)
        member = members.get((guild.id, user_id))
        if member is None or not holder.permissions_for(member).view_channel:
            member = members[guild.id, user_id] = await guild.fetch_member(user_id)
    except SEND_FAILURES as error:
        has_left = isinstance(error, discord.NotFound) and error.code == _UNKNOWN_MEMBER
        return _Sight.GONE if has_left else _Sight.IN_DOUBT
    rights = holder.permissions_for(member)
    if rights.view_channel and isinstance(channel, discord.Thread) and channel.is_private():
        return await _is_in(client, channel, user_id, may_look=rights.manage_threads)
    return _Sight.YES if rights.view_channel else _Sight.NO


async def _is_in(
    client: discord.Client, thread: discord.Thread, user_id: int, *, may_look: bool
) -> _Sight:
    """Ask whether someone is in a private thread. If Discord will not say, go by the log.

    A moderator `may_look` at any thread, but is no part of one in which they have never played.
    """
    try:
        await thread.fetch_member(user_id)
    except SEND_FAILURES as error:
        by_the_log = may_look or isinstance(error, discord.Forbidden)
        is_in = by_the_log and await _has_played_in(client, user_id, thread.id)
        return _Sight.YES if is_in else _Sight.NO
    return _Sight.YES


async def _has_played_in(client: discord.Client, user_id: int, channel_id: int) -> bool:
    with suppress(Unavailable):
        async with services_of_client(client).pipeline.database.reading() as connection:
            return await people.has_played_in(connection, user_id, channel_id)
    return False
