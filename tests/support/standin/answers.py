"""`Answer`: one interaction and the bot's responses, checked against Discord's rules."""

import asyncio
import time

from discord import InteractionResponseType as Response
from discord import InteractionType as Kind

from tests.support.standin import limits, messages
from tests.support.standin.limits import ApiError
from tests.support.standin.world import BOT, snowflake

ACKNOWLEDGE_SECONDS = 3
TOKEN_SECONDS = 15 * 60
PATIENCE_SECONDS = 30

REPLIES = {Response.channel_message, Response.deferred_channel_message}
UPDATES = {Response.message_update, Response.deferred_message_update}
DEFERRALS = {Response.deferred_channel_message, Response.deferred_message_update}
ALLOWED = {
    Kind.application_command: {*REPLIES, Response.modal},
    Kind.component: {*REPLIES, *UPDATES, Response.modal},
    Kind.modal_submit: {*REPLIES, *UPDATES},
    Kind.autocomplete: {Response.autocomplete_result},
}


class Unanswered(AssertionError):
    """The bot left an interaction without an answer."""


class Answer:
    """An interaction and what the bot has made of it so far; await it for the reply."""

    def __init__(self, world, kind, user, channel, data, source=None):
        self.id = snowflake()
        self.token = f"token-{self.id}"
        self.kind, self.user, self.channel, self.data = kind, user, channel, data
        self.source = source  # The message whose button was clicked.
        self.response = None
        self.original = None
        self.follow_ups = []
        self.choices = None
        self.form = None
        self.calls = []
        self.sent_at = time.perf_counter()
        self.seconds_to_acknowledge = None
        self.seconds_to_finish = None
        self._world = world
        self._acknowledged = asyncio.Event()
        self._finished = asyncio.Event()

    def __repr__(self):
        return f"<Answer to {self.data}: {self.text!r}>"

    def __await__(self):
        return self.wait().__await__()

    @property
    def age(self):
        return time.perf_counter() - self.sent_at

    @property
    def acknowledged(self):
        return self._acknowledged.is_set()

    @property
    def finished(self):
        """Whether the person has seen more than a deferral; follow-ups may yet come."""
        return self._finished.is_set()

    @property
    def deferred(self):
        return self.response in DEFERRALS

    @property
    def messages(self):
        """The original and the follow-ups, less any that were deleted."""
        return [each for each in (self.original, *self.follow_ups) if each and not each.deleted]

    @property
    def text(self):
        return "\n".join(message.text for message in self.messages)

    @property
    def ephemeral(self):
        """Whether there is a reply, and nobody else sees any part of it."""
        return bool(self.messages) and all(message.ephemeral for message in self.messages)

    async def acknowledgement(self):
        """Wait for the first response, for as long as Discord would."""
        await self._wait_for(self._acknowledged, ACKNOWLEDGE_SECONDS - self.age, "acknowledged")
        return self

    async def wait(self, patience=PATIENCE_SECONDS):
        """Wait for the first response and, if that was a deferral, for what follows it."""
        await self.acknowledgement()
        await self._wait_for(self._finished, patience, "finished after its deferral")
        return self

    async def _wait_for(self, event, seconds, outcome):
        try:
            async with asyncio.timeout(seconds):
                await event.wait()
        except TimeoutError:
            raise Unanswered(f"{self.data} was not {outcome}; calls: {self.calls}") from None

    def respond(self, body, files):
        """Take the one callback that an interaction gets."""
        if self.acknowledged:
            raise ApiError(400, 40060, "Interaction has already been acknowledged.")
        if self.age > ACKNOWLEDGE_SECONDS:
            raise ApiError(404, 10062, "Unknown interaction")
        response = Response(body["type"])
        if response not in ALLOWED[self.kind] or (response in UPDATES and not self.source):
            raise ApiError(400, 50035, f"Invalid Form Body: {response.name} does not fit here")
        self._apply(response, body.get("data") or {}, files)
        self.response, self.seconds_to_acknowledge = response, self.age
        self._acknowledged.set()
        if not self.deferred:
            self._finish()

    def _apply(self, response, data, files):
        match response:
            case Response.channel_message:
                self.original = messages.send(self._world, self.channel, data, files)
            case Response.deferred_channel_message:
                self.original = messages.send_placeholder(self._world, self.channel, data)
            case Response.message_update:
                self.source.edit(data, files)
                self.original = self.source
            case Response.deferred_message_update:
                self.original = self.source
            case Response.autocomplete_result:
                limits.check_choices(data["choices"])
                self.choices = {choice["name"]: choice["value"] for choice in data["choices"]}
            case Response.modal:
                limits.check_form(data)
                self.form = data

    def follow_up(self, body, files):
        """Send a further message, unless a deferred reply is still waiting to be filled."""
        self._check_token()
        if self.original and self.original.loading and not self.original.deleted:
            return self.edit("@original", body, files)
        self.follow_ups.append(messages.send(self._world, self.channel, body, files))
        self._finish()
        return self.follow_ups[-1]

    def find(self, message_id):
        """Return one of this interaction's messages, by id or as "@original"."""
        self._check_token()
        if message_id == "@original" and self.original:
            message_id = str(self.original.id)
        for message in self.messages:
            if str(message.id) == message_id:
                return message
        raise ApiError(404, 10008, "Unknown Message")

    def edit(self, message_id, body, files):
        message = self.find(message_id)
        message.edit(body, files)
        self._finish()
        return message

    def _check_token(self):
        if not self.acknowledged:
            raise ApiError(404, 10015, "Unknown Webhook")
        if self.age > TOKEN_SECONDS:
            raise ApiError(401, 50027, "Invalid Webhook Token")

    def _finish(self):
        if not self.finished:
            self.seconds_to_finish = self.age
            self._finished.set()

    def payload(self):
        """Describe the interaction as the gateway announces it."""
        guild_id = str(self.channel.guild.id)
        return {
            "id": str(self.id),
            "application_id": str(BOT.id),
            "type": self.kind.value,
            "token": self.token,
            "version": 1,
            "data": self.data,
            "guild_id": guild_id,
            "channel_id": str(self.channel.id),
            "channel": self.channel.payload(),
            "member": self.user.member_payload(),
            "app_permissions": str(BOT.permissions.value),
            "attachment_size_limit": limits.FILE_BYTES,
            "authorizing_integration_owners": {"0": guild_id},
            "context": 0,
            "locale": "en-US",
        } | ({"message": self.source.payload()} if self.source else {})

    def callback_payload(self):
        """Describe the outcome of a callback that asked `with_response`."""
        interaction = {"id": str(self.id), "type": self.kind.value}
        resource = {"type": self.response.value}
        if self.original:
            interaction["response_message_id"] = str(self.original.id)
            interaction["response_message_loading"] = self.original.loading
            interaction["response_message_ephemeral"] = self.original.ephemeral
        if self.original and not self.deferred:
            resource["message"] = self.original.payload()
        return {"interaction": interaction, "resource": resource}
