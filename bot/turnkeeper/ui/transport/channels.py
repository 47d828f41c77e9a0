"""What can be told of a channel without asking Discord."""

import discord

Members = dict[tuple[int, int], discord.Member]
"""By the ids of the server and the user."""

_ROLES_KEPT_SECONDS = 600


class RecentMembers:
    """Those who were looked up lately, so that a fight's pings need not each ask for roles."""

    def __init__(self) -> None:
        self._period = 0
        self._members: Members = {}

    def recent(self, now: int) -> Members:
        """Return them, to read or add to. All are dropped every few minutes."""
        if (period := now // _ROLES_KEPT_SECONDS) != self._period:
            self._period, self._members = period, {}
        return self._members


def is_open(channel: object) -> bool:
    """Check whether everyone in its server can see a channel. In doubt, they cannot."""
    if isinstance(channel, discord.Thread):
        return not channel.is_private() and is_open(channel.parent)
    if not isinstance(channel, discord.abc.GuildChannel) or not has_roles(channel.guild):
        return False
    guild = channel.guild
    denied = {who.id for who, rule in channel.overwrites.items() if rule.view_channel is False}
    is_bot_alone = denied <= {guild.me.id} if guild.me else not denied
    return is_bot_alone and channel.permissions_for(guild.default_role).view_channel


def is_private_thread(channel: object) -> bool:
    return isinstance(channel, discord.Thread) and channel.is_private()


def has_roles(guild: discord.Guild) -> bool:
    """Check that a server is cached. It is not as the bot starts, or if another process has it."""
    return guild.get_role(guild.id) is not None
