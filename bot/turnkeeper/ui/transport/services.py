"""The parts of the running bot that a handler can reach from its interaction."""

from dataclasses import dataclass, field
from typing import Protocol, cast

import discord

from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.outbox import Outbox
from turnkeeper.play.engine.pipeline import Pipeline
from turnkeeper.play.engine.sight import EVERYONE, Audience
from turnkeeper.workers import Workers

from . import controls
from .admission import Admission
from .channels import RecentMembers, is_open
from .clock import Clock


@dataclass(frozen=True)
class Services:
    pipeline: Pipeline
    outbox: Outbox
    admission: Admission
    workers: Workers
    clock: Clock = field(default_factory=Clock)
    members: RecentMembers = field(default_factory=RecentMembers)
    command_ids: dict[str, int] = field(default_factory=dict)
    """For mentions. It is filled in as the bot starts."""


class _HasServices(Protocol):
    services: Services


def services_of(interaction: discord.Interaction) -> Services:
    return services_of_client(interaction.client)


def services_of_client(client: discord.Client) -> Services:
    return cast(_HasServices, client).services


def audiences_of(interaction: discord.Interaction) -> dict[int, Audience]:
    """Return what has been found out, for one interaction, about who can see which channel."""
    if "audiences" not in interaction.extras:
        here = {interaction.channel_id: EVERYONE} if is_open(interaction.channel) else {}
        interaction.extras["audiences"] = here
    return cast(dict[int, Audience], interaction.extras["audiences"])


def caller_of(interaction: discord.Interaction) -> Caller:
    channel = interaction.channel
    return Caller(
        user_id=interaction.user.id,
        guild_id=interaction.guild_id,
        channel_id=interaction.channel_id or 0,
        parent_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
        interaction_id=controls.action_id(interaction),
        reply_token=interaction.token,
        rolls_inline=any("[[" in each for each in controls.written(interaction)),
        manages_server=interaction.permissions.manage_guild,
        audiences=audiences_of(interaction),
        now=services_of(interaction).clock.now(),
    )
