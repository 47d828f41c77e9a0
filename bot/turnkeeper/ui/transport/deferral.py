"""Deferring: telling Discord within its three seconds that the reply will follow."""

import asyncio
import logging
import time

import discord

from turnkeeper_rules.refusal import Refused

from . import secrecy
from .failures import SEND_FAILURES, is_already_answered
from .services import services_of

DEFER_AFTER = 1.5
"""Seconds, of the three that Discord allows, when the bot is not busy."""
TOO_OLD_TO_RISK = 2.0
"""The age in seconds after which a direct reply may come too late."""

_PRIVATE, _AGE = "private", "age"
_SOONEST = 0.3
"""Enough to open a form, which cannot be deferred, however late the press came."""
_FLOOD = 1000
_PATIENCE_SECONDS = 10
"""The channel's later commands wait too, so a request that hangs is given up."""
_SOONER_FOR_EACH_WAITING = 0.004

log = logging.getLogger(__name__)


class TooLate(Refused):
    """Discord shows this command as failed, so whoever sent it will send it again."""

    def __init__(self) -> None:
        super().__init__("The bot could not answer in time, and nothing changed. Try again.")


def defer_privately(interaction: discord.Interaction) -> None:
    """Say that the reply will be private, in case it is slow and has to be deferred.

    Deferring fixes who sees the reply, so call this before the handler's first `await`.
    """
    interaction.extras[_PRIVATE] = True


def seconds_before_deferring(interaction: discord.Interaction) -> float:
    """Return how long to wait: less if the interaction came late, or if many are waiting."""
    waiting = services_of(interaction).admission.waiting
    if waiting > _FLOOD:
        return 0
    return max(_SOONEST, DEFER_AFTER - _age(interaction) - waiting * _SOONER_FOR_EACH_WAITING)


class Deferral:
    """The one deferral that an interaction can have."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self.is_private = False
        self.has_placeholder = interaction.message is None
        """A press gets none, so that its reply can still be an edit, or private, or public."""
        self._interaction = interaction
        self._risky_from = time.monotonic() + TOO_OLD_TO_RISK - _age(interaction)
        self._request: asyncio.Task[bool] | None = None

    @property
    def was_sent(self) -> bool:
        return self._request is not None

    def start(self) -> asyncio.Task[bool]:
        if self._request is None:
            interaction = self._interaction
            self.is_private = _PRIVATE in interaction.extras or secrecy.may_be_secret(interaction)
            self._request = asyncio.create_task(self._send())
        return self._request

    async def was_accepted(self) -> bool:
        return self._request is not None and await self._request

    def before_saving(self) -> asyncio.Task[bool] | None:
        """Let a command be saved only if it is young, or Discord has accepted its deferral."""
        if self._request is None and time.monotonic() < self._risky_from:
            return None
        request = self.start()
        if not request.done():
            return request
        if not request.result():
            raise TooLate
        return None

    async def _send(self) -> bool:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await self._interaction.response.defer(
                    ephemeral=self.is_private, thinking=self.has_placeholder
                )
        except SEND_FAILURES as error:
            if not is_already_answered(error):
                log.warning("An interaction could not be deferred: %s", error)
                return False
        return True


def _age(interaction: discord.Interaction) -> float:
    """Return how old an interaction was when it arrived."""
    if _AGE not in interaction.extras:
        clock = services_of(interaction).clock
        interaction.extras[_AGE] = clock.note_arrival(interaction.created_at.timestamp())
    return float(interaction.extras[_AGE])
