"""`/help`."""

from contextlib import suppress

from discord import Interaction
from discord.ext import commands

from turnkeeper.play.engine.pipeline import NoCampaign
from turnkeeper.ui.autocomplete.suggest import Topic
from turnkeeper.ui.flow import reading
from turnkeeper.ui.reply import Reply
from turnkeeper.ui.transport import permissions
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.views import help

from .declare import command
from .parameters import anywhere


class Help(commands.Cog):
    @command()
    @anywhere
    async def help(self, interaction: Interaction, topic: Topic | None = None) -> Reply:
        """See what to do next, or read up on the rules.

        Args:
            topic: Such as playing, running, rules or rulings.
        """
        defer_privately(interaction)
        if not permissions.is_in_its_server(interaction):
            return help.outside_servers(topic)
        with suppress(NoCampaign):
            async with reading(interaction) as context:
                return help.help_page(context, topic)
        return help.help_page(None, topic)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Help())
