"""Greeting a new server, and the buttons that lead from there to a first fight."""

import logging
from datetime import timedelta

import discord
from discord import Interaction
from discord.ext import commands

from turnkeeper.play.campaign import campaigns, characters, first_fight
from turnkeeper.play.combat import buttons
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.ui.flow import play, show
from turnkeeper.ui.reply import Form, Reply, Response
from turnkeeper.ui.transport import permissions, posting
from turnkeeper.ui.transport.controls import control, filled_in
from turnkeeper.ui.transport.failures import SEND_FAILURES
from turnkeeper.ui.transport.services import caller_of, services_of
from turnkeeper.ui.views import reports, sheets
from turnkeeper.ui.views.controls import welcome
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.refusal import Refused

_JUST_JOINED = timedelta(minutes=5)

log = logging.getLogger(__name__)


class Welcome(commands.Cog):
    def __init__(self, bot: commands.Bot) -> None:
        self._bot = bot

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        # discord.py also calls this for an old server whose data does not say that it is old.
        joined_at = guild.me and guild.me.joined_at
        if not joined_at or discord.utils.utcnow() - joined_at > _JUST_JOINED:
            return
        if channel := _where_to_greet(guild):
            try:
                await posting.post(self._bot, channel.id, welcome.greeting())
            except SEND_FAILURES as error:
                log.warning("A new server could not be greeted: %s", error)


def _where_to_greet(guild: discord.Guild) -> discord.TextChannel | None:
    """Return the server's channel for greetings, or else the first that the bot may post in."""
    channels = filter(None, (guild.system_channel, *guild.text_channels))
    allowed = (each for each in channels if each.permissions_for(guild.me).send_messages)
    return next((each for each in allowed if not each.is_news()), None)


@control("start_campaign")
async def game_pressed(interaction: Interaction, ruleset: str) -> Reply:
    if ruleset in RULESETS and RULESETS[ruleset].editions:
        return welcome.which_edition(RULESETS[ruleset])
    return await edition_pressed(interaction, ruleset, "")


@control("start_edition")
async def edition_pressed(interaction: Interaction, ruleset: str, edition: str) -> Reply:
    if ruleset not in RULESETS:
        raise Refused("The bot no longer has that game. See the others in /campaign start.")
    pipeline, caller = services_of(interaction).pipeline, caller_of(interaction)
    report = await campaigns.start(pipeline, caller, ruleset, None, edition)
    reply = welcome.with_sample_fight(reports.to_reply(report), RULESETS[ruleset])
    return await permissions.with_warning(reply, interaction)


@control("sample_fight")
async def sample_fight_pressed(interaction: Interaction) -> Reply:
    return await play(interaction, first_fight.open_sample_fight)


@control("join_as")
async def example_pressed(interaction: Interaction, fight: str, name: str) -> Reply:
    return await play(interaction, first_fight.join_as, fight, name, None)


@control("join_with")
async def joiner_pressed(interaction: Interaction, fight: str, creature: str) -> Reply:
    return await play(interaction, first_fight.join_with, fight, creature)


@control("join_new")
async def own_character_pressed(interaction: Interaction, fight: str) -> Response:
    def form(context: PlayContext) -> Form:
        buttons.require_fight(context, fight)
        fields = sheets.character_fields(context, "")
        return Form("New character", "join_new_form", fields, (fight,))

    return await show(interaction, form)


@control("join_new_form")
async def own_character_submitted(interaction: Interaction, fight: str) -> Reply:
    form = filled_in(interaction)

    async def use_case(context: PlayContext) -> None:
        await first_fight.join_as(context, fight, form["name"], characters.stats_in(context, form))

    return await play(interaction, use_case)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Welcome(bot))
