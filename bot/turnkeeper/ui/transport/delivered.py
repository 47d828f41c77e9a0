"""Asking Discord whether a reply arrived, when the bot has died before it could note that.

A reply takes no nonce, so Discord would not recognize a second telling as a repeat.
"""

import asyncio
from typing import NamedTuple

import discord
from discord.webhook.async_ import async_context

from turnkeeper.store.queries.schedule import ReplyKey

from .failures import SEND_FAILURES
from .services import services_of_client

SEE_BELOW = "…"
"""Fills a placeholder whose reply follows as another message."""
NOTHING_CHANGED = "Nothing changed."
"""Fills a placeholder whose refusal follows in private."""

_TOKEN_SECONDS = 15 * 60
_PATIENCE_SECONDS = 5
_UNSEEN = discord.MessageFlags(ephemeral=True, loading=True).value


class Delivered(NamedTuple):
    message_id: int
    content: str


async def public_reply(client: discord.Client, key: ReplyKey) -> Delivered | None:
    """Return the public reply to an interaction. None means that there is none, or in doubt."""
    age = services_of_client(client).clock.now() - key.at
    if age >= _TOKEN_SECONDS or client.application_id is None:
        return None
    hook = discord.Webhook.partial(client.application_id, key.token, client=client)
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            original = await async_context.get().get_original_interaction_response(
                hook.id, key.token, session=hook.session
            )
    except SEND_FAILURES:  # Not logged, since the error may quote the token.
        return None
    # After a press is deferred, its "original" is the older message that holds the button.
    is_new = int(original["id"]) > key.interaction_id
    is_filler = original["content"] in (SEE_BELOW, NOTHING_CHANGED)
    if is_new and not is_filler and not original.get("flags", 0) & _UNSEEN:
        return Delivered(int(original["id"]), original["content"])
    return None
