"""Who is asking, where and when, without any of discord.py's types."""

from dataclasses import dataclass, field
from typing import Self

from turnkeeper.store.queries.schedule import ChannelRef

from .sight import Audiences


@dataclass(frozen=True, kw_only=True)
class Caller:
    channel_id: int
    now: int
    user_id: int | None = None
    """None when the bot acts by itself."""
    guild_id: int | None = None
    parent_id: int | None = None
    """The channel that a thread belongs to."""
    campaign_id: str | None = None
    """Names the campaign outright, whatever the channel is linked to."""
    interaction_id: int | None = None
    reply_token: str | None = field(default=None, repr=False)
    """The interaction's token, which is a secret."""
    manages_server: bool = False
    rolls_inline: bool = False
    """They have written a roll into narration, so their macros are needed."""
    audiences: Audiences | None = None
    """What Discord has said so far. None, unless the caller came through Discord."""

    @classmethod
    def bot(cls, channel: ChannelRef, now: int) -> Self:
        """Make the caller for what the bot does by itself."""
        return cls(campaign_id=channel.campaign_id, channel_id=channel.channel_id, now=now)
