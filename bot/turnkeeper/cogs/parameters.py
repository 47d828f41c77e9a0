"""Types and decorators for the options that several commands share."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

import discord
from discord import app_commands
from discord.app_commands import Range, Transform

from turnkeeper_rules.core import limits
from turnkeeper_rules.refusal import Refused

T = TypeVar("T")
CallbackT = TypeVar("CallbackT", bound=Callable[..., Any])

Say = Range[str, 1, limits.NARRATION_LENGTH]
Cost = Range[int, 0, 10]
Count = Range[int, 1, limits.AMOUNT]
Difficulty = Range[int, limits.LOWEST_DIFFICULTY, limits.HIGHEST_DIFFICULTY]
Feet = Range[int, 0, limits.FEET]
Size = Literal["medium", "large", "huge", "gargantuan"]


class _ChannelOrForum(app_commands.Transformer):
    """discord.py's own type for a forum also offers media channels, which the stable API lacks."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        return [discord.ChannelType.text, discord.ChannelType.news, discord.ChannelType.forum]

    async def transform(
        self, interaction: discord.Interaction, value: app_commands.AppCommandChannel, /
    ) -> discord.abc.GuildChannel:
        if (channel := value.resolve()) is None:
            raise app_commands.TransformerError(value, self.type, self)
        return channel


Channel = Transform[discord.abc.GuildChannel, _ChannelOrForum]


def as_option(callback: CallbackT) -> CallbackT:
    """Present the parameter `as_`."""
    described = app_commands.describe(as_="Who acts, if you control several.")
    return app_commands.rename(as_="as")(described(callback))


def action_options(callback: CallbackT) -> CallbackT:
    """Present the parameters `as_`, `say` and `done`."""
    described = app_commands.describe(say="Narration to show.", done="End the turn too.")
    return as_option(described(callback))


def anywhere(command: T) -> T:
    """Offer a command or a group in DMs too, and wherever its user has installed the bot."""
    contexts = app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    return contexts(app_commands.allowed_installs(guilds=True, users=True)(command))


def require_person(user: discord.abc.User | None) -> None:
    if user is not None and user.bot:
        raise Refused("A bot cannot play. Name a person.")
