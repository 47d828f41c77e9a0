"""Telling errors apart, and putting them into words."""

import logging
import secrets
from http import HTTPStatus
from typing import NamedTuple

import aiohttp
import discord

from turnkeeper.store.connection.database import Unavailable, Unconfirmed
from turnkeeper.ui.reply import Reply
from turnkeeper_rules.refusal import Refused

SEND_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)

_ALREADY_ANSWERED, _MALFORMED, _THREAD_LOCKED = 40060, 50035, 160005


class _Block(NamedTuple):
    """Why Discord refuses some messages in a channel that takes others."""

    by: str
    remedy: str


_AUTOMOD = _Block(
    "This server's AutoMod", "A moderator can change that under Server Settings, AutoMod."
)
_BLOCKS = {
    200000: _AUTOMOD,
    200001: _AUTOMOD,
    240000: _Block(
        "Discord's filter of harmful links",
        "Leave the link out, whether it is in your words, in a note or is a portrait.",
    ),
    400001: _Block(
        "Discord's limit on file uploads in this server",
        "No setting of the server's lifts it. Its owner can ask Discord's support.",
    ),
}

log = logging.getLogger(__name__)


def explain(error: Exception) -> Reply:
    """Return the reply for a refusal, a database failure or a bug. Log the last two."""
    if isinstance(error, Refused):
        return Reply(str(error), private=True)
    reference = secrets.token_hex(4)
    if isinstance(error, Unconfirmed):
        log.warning("Error %s: a commit was not confirmed: %s", reference, error)
        return Reply(
            "The database failed while saving that, so it may or may not have taken effect. "
            f"See /log before you try again, or tell the bot's host (error {reference}).",
            private=True,
        )
    if isinstance(error, Unavailable):
        log.warning("Error %s: the database is unavailable: %s", reference, error)
        return Reply(
            "The bot cannot use its database just now: it may be locked, full or out of reach. "
            f"Nothing changed. Try again, or tell the bot's host (error {reference}).",
            private=True,
        )
    log.error("Error %s", reference, exc_info=error)
    return Reply(
        "Something went wrong, and it is our fault. /log shows whether it took effect. "
        f"Tell the bot's host: error {reference}.",
        private=True,
    )


def is_our_fault(error: Exception) -> bool:
    """Check whether a message failed because it was unfit to send."""
    if isinstance(error, discord.HTTPException):
        return error.code == _MALFORMED or error.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    return not isinstance(error, SEND_FAILURES)


def is_already_answered(error: Exception) -> bool:
    """discord.py retries after a 500, by which time its first attempt may have arrived."""
    return isinstance(error, discord.HTTPException) and error.code == _ALREADY_ANSWERED


def is_blocked(error: Exception) -> bool:
    """Check whether this one message was refused, for its words, a link or a file."""
    return isinstance(error, discord.HTTPException) and error.code in _BLOCKS


def blocked_by(error: Exception) -> str:
    """Name what blocked a message, as the start of a sentence."""
    return _block(error).by


def is_unreachable(error: Exception) -> bool:
    """Check whether the channel will refuse every message. Retrying gets an address banned."""
    if not isinstance(error, discord.HTTPException) or is_blocked(error):
        return False
    return isinstance(error, discord.Forbidden | discord.NotFound) or error.code == _THREAD_LOCKED


def why_unreachable(error: Exception) -> str:
    """Finish the sentence “The bot could not post there: …”."""
    if isinstance(error, discord.NotFound):
        return "the channel is gone"
    if isinstance(error, discord.HTTPException) and error.code == _THREAD_LOCKED:
        return "the thread is locked"
    return "it needs View Channel, Send Messages and Send Messages in Threads"


def blocked(reply: Reply, error: Exception) -> Reply:
    """Return what to say in place of a reply that was blocked."""
    by, remedy = _block(error)
    saved = " The action was saved, so do not send it again: /log has it." if reply.report else ""
    return Reply(f"{by} blocked the bot's reply.{saved} {remedy}", private=True)


def _block(error: Exception) -> _Block:
    assert isinstance(error, discord.HTTPException), "`is_blocked` comes first"
    return _BLOCKS[error.code]
