"""The stand-in's users, guilds, channels and files, and the JSON that Discord sends for each."""

import itertools
import time
from dataclasses import dataclass, field

from discord import Permissions

DISCORD_EPOCH_MS = 1_420_070_400_000
LONG_AGO = "2020-01-01T00:00:00+00:00"
EVERYONE = Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    use_application_commands=True,
)

_increments = itertools.count()


def snowflake(milliseconds=None):
    """Return a fresh id that tells its time of creation, as Discord's do."""
    milliseconds = milliseconds or time.time_ns() // 1_000_000
    return (milliseconds - DISCORD_EPOCH_MS) << 22 | next(_increments) % (1 << 22)


@dataclass(eq=False)
class User:
    """An account, which is a member of every guild."""

    name: str
    admin: bool = False
    bot: bool = False
    accepts_direct_messages: bool = True
    id: int = field(default_factory=snowflake)

    @property
    def permissions(self):
        return Permissions.all() if self.admin else EVERYONE

    def payload(self):
        return {
            "id": str(self.id),
            "username": self.name,
            "discriminator": "0",
            "avatar": None,
            "bot": self.bot,
        }

    def member_payload(self):
        return {
            "user": self.payload(),
            "roles": [],
            "flags": 0,
            "joined_at": LONG_AGO,
            "permissions": str(self.permissions.value),
        }


# The id is fixed because a bot may remember under which application it registered its commands.
BOT = User("Turnkeeper", bot=True, id=1_000_000_000_000_000_001)
OWNER = User("owner", admin=True)


@dataclass(eq=False)
class Guild:
    """A server, with its channels and threads."""

    name: str
    id: int
    channels: list = field(default_factory=list, repr=False)

    def shard(self, shard_count):
        """Return which of that many shards receives this guild's events."""
        return (self.id >> 22) % shard_count

    def payload(self):
        everyone = {"id": str(self.id), "name": "@everyone", "permissions": str(EVERYONE.value)}
        threads = [each for each in self.channels if isinstance(each, Thread)]
        return {
            "id": str(self.id),
            "name": self.name,
            "owner_id": str(OWNER.id),
            "member_count": 1,
            "roles": [everyone],
            "members": [BOT.member_payload()],
            "channels": [each.payload() for each in self.channels if each not in threads],
            "threads": [each.payload() for each in threads if not each.archived],
        }


@dataclass(eq=False)
class Channel:
    """A text channel; `messages` holds what everyone there can see, oldest first."""

    name: str
    guild: Guild | None
    id: int = field(default_factory=snowflake)
    messages: list = field(default_factory=list, repr=False)

    def payload(self):
        return {
            "id": str(self.id),
            "guild_id": str(self.guild.id),
            "type": 0,
            "name": self.name,
            "position": 0,
        }


@dataclass(eq=False, kw_only=True)
class Thread(Channel):
    """A public thread under a text channel."""

    parent: Channel
    archived: bool = False
    locked: bool = False

    def payload(self):
        return super().payload() | {
            "type": 11,
            "parent_id": str(self.parent.id),
            "owner_id": str(OWNER.id),
            "message_count": len(self.messages),
            "member_count": 1,
            "thread_metadata": {
                "archived": self.archived,
                "locked": self.locked,
                "auto_archive_duration": 1440,
                "archive_timestamp": LONG_AGO,
            },
        }


@dataclass(eq=False, kw_only=True)
class DirectChannel(Channel):
    """The direct messages between the bot and one person."""

    recipient: User

    def payload(self):
        return {"id": str(self.id), "type": 1, "recipients": [self.recipient.payload()]}


@dataclass(eq=False)
class File:
    """An attachment, sent by the bot or given to a command."""

    name: str
    data: bytes = field(repr=False)
    id: int = field(default_factory=snowflake)
    url: str = ""

    def payload(self):
        return {
            "id": str(self.id),
            "filename": self.name,
            "size": len(self.data),
            "url": self.url,
            "proxy_url": self.url,
        }


@dataclass
class World:
    """Everything that outlives a bot's process, by id."""

    url: str = ""
    users: dict = field(default_factory=lambda: {BOT.id: BOT, OWNER.id: OWNER})
    guilds: dict = field(default_factory=dict)
    channels: dict = field(default_factory=dict)
    messages: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    answers: dict = field(default_factory=dict)
    commands: dict = field(default_factory=dict)  # By guild id, with the global ones under None.
    nonces: dict = field(default_factory=dict)
    creations_left: int = 200  # Of commands, today.
    logins_left: int = 1000
    logins_reset_ms: int = 24 * 60 * 60 * 1000

    @property
    def gateway_url(self):
        return self.url.replace("http", "ws", 1) + "/gateway"

    def host(self, name, data):
        """Keep a file where the bot can download it."""
        file = File(name, data)
        file.url = f"{self.url}/attachments/{file.id}"
        self.files[file.id] = file
        return file

    def direct_channel(self, user):
        """Return a person's direct messages with the bot, opening them if need be."""
        for channel in self.channels.values():
            if isinstance(channel, DirectChannel) and channel.recipient is user:
                return channel
        channel = DirectChannel(user.name, None, recipient=user)
        self.channels[channel.id] = channel
        return channel
