"""A message that the bot sent, with its edits and deletion."""

import re
from dataclasses import dataclass, field

from discord.utils import snowflake_time

from tests.support.standin import limits
from tests.support.standin.limits import ApiError
from tests.support.standin.world import BOT, Channel, Thread, snowflake

EPHEMERAL = 1 << 6
LOADING = 1 << 7
COMPONENTS_V2 = 1 << 15
UNRESTRICTED = {"parse": ["users", "roles", "everyone"]}


@dataclass(eq=False)
class Message:
    """What a message shows now; `pings` holds whom it notified when it was sent."""

    channel: Channel
    flags: int = 0
    content: str = ""
    embeds: list = field(default_factory=list)
    components: list = field(default_factory=list)
    files: list = field(default_factory=list)
    allowed_mentions: dict | None = None
    pings: set = field(default_factory=set)
    nonce: str | None = None
    pinned: bool = False
    deleted: bool = False
    id: int = field(default_factory=snowflake)

    @property
    def ephemeral(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def loading(self):
        """Whether this is still the "thinking" placeholder of a deferred reply."""
        return bool(self.flags & LOADING)

    @property
    def text(self):
        """Everything readable in the content, embeds and text displays."""
        embedded = [text for embed in self.embeds for _, _, text in limits.embed_texts(embed)]
        parts = [self.content, *embedded, *limits.displayed_texts(self.components)]
        return "\n".join(filter(None, parts))

    def component(self, name):
        """Return the enabled button or menu with that label, placeholder or custom id."""
        usable = [each for each in limits.walk(self.components) if not each.get("disabled")]
        for each in usable:
            if name in (each.get("label"), each.get("placeholder"), each.get("custom_id")):
                return each
        raise LookupError(f"Nothing to click called {name!r} in {self.components}")

    def edit(self, body, files=()):
        """Change the parts that the body names, which never pings and never changes who sees it."""
        if isinstance(self.channel, Thread) and self.channel.archived:
            raise ApiError(400, 50083, "Thread is archived")
        self.write(body, files)

    def write(self, body, files):
        """Take on the body's parts, or refuse and stay as it was."""
        content = body.get("content", self.content) or ""
        embeds = body.get("embeds", self.embeds) or []
        components = body.get("components", self.components) or []
        files = [*self._files_kept(body), *files]
        flags = self.flags & ~LOADING | (body.get("flags") or 0) & COMPONENTS_V2
        limits.check_message(content, embeds, components, files)
        if flags & COMPONENTS_V2 and (content or embeds):
            raise ApiError(
                400, 50035, "Invalid Form Body: components v2 exclude content and embeds"
            )
        self.content, self.embeds, self.components, self.files = content, embeds, components, files
        self.flags, self.allowed_mentions = flags, body.get("allowed_mentions")

    def _files_kept(self, body):
        if "attachments" not in body:
            return self.files
        named = {int(each["id"]) for each in body["attachments"]}
        return [file for file in self.files if file.id in named]

    def delete(self):
        self.deleted = True
        if not self.ephemeral:
            self.channel.messages.remove(self)

    def payload(self):
        return {
            "id": str(self.id),
            "channel_id": str(self.channel.id),
            "type": 0,
            "author": BOT.payload(),
            "timestamp": snowflake_time(self.id).isoformat(),
            "content": self.content,
            "embeds": self.embeds,
            "components": self.components,
            "attachments": [file.payload() for file in self.files],
            "flags": self.flags,
            "pinned": self.pinned,
            "nonce": self.nonce,
        }


def send(world, channel, body, files=()):
    """Add a message to a channel, or beside it if the message is ephemeral."""
    message = Message(channel, flags=body.get("flags") or 0)
    message.write(body, files)
    message.pings = _pings(message)
    return _publish(world, message)


def send_placeholder(world, channel, body):
    """Add the message that stands for a deferred reply."""
    return _publish(world, Message(channel, flags=(body.get("flags") or 0) & EPHEMERAL | LOADING))


def _publish(world, message):
    channel = message.channel
    if isinstance(channel, Thread) and not message.ephemeral:
        if channel.locked:
            raise ApiError(403, 160005, "Thread is locked")
        channel.archived = False
    world.messages[message.id] = message
    if not message.ephemeral:
        channel.messages.append(message)
    return message


def _pings(message):
    """Return the ids of the users and roles notified, and "everyone" if they all were."""
    allowed = UNRESTRICTED if message.allowed_mentions is None else message.allowed_mentions
    parsed = allowed.get("parse", ())
    text = "\n".join([message.content, *limits.displayed_texts(message.components)])
    pings = {"everyone"} if "everyone" in parsed and re.search("@(everyone|here)", text) else set()
    for kind, pattern in (("users", r"<@!?(\d+)>"), ("roles", r"<@&(\d+)>")):
        named = set(map(int, re.findall(pattern, text)))
        pings |= named if kind in parsed else named & set(map(int, allowed.get(kind, ())))
    return pings
