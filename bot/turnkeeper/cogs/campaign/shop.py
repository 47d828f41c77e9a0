"""`/shop`."""

from functools import partial

import discord
from discord import Interaction
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.play.shop import shopping, spreadsheets
from turnkeeper.ui import attachments
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.reply import Reply, Response
from turnkeeper.ui.transport.controls import control
from turnkeeper.ui.views import shop as views
from turnkeeper_rules.refusal import Refused


class ShopCommands(commands.GroupCog, name="shop"):
    """What is for sale."""

    @command("set")
    async def set_prices(
        self,
        interaction: Interaction,
        items: str | None = None,
        file: discord.Attachment | None = None,
        keep: bool = False,
    ) -> Reply:
        """GM: set the price list, from which players buy and sell by themselves.

        Args:
            items: Each with its price: sword 10, 7 rations 5, rope 5 sp. Or none.
            file: Or a spreadsheet with the columns Item and Price: CSV, TSV or xlsx.
            keep: Add to the list, and do not replace it.
        """
        if items is not None and file is None:
            return await play(interaction, shopping.set_typed, items, keep=keep)
        async with reading(interaction) as context:
            shopping.require_gm(context)
            gear = context.rules.require_gear()
        if file is None or items is not None:
            raise Refused("Give either “items”, such as sword 10, 7 rations 5, or a “file”.")
        offers, remarks = await attachments.download(file, partial(spreadsheets.read, gear))
        return await play(interaction, shopping.set_offers, offers, remarks, keep=keep)

    @command("show")
    async def show_prices(self, interaction: Interaction) -> Response:
        """See what is for sale."""
        return await show(interaction, views.prices)


@control("shop")
async def turn_page(interaction: Interaction, number: str) -> Response:
    return await show(interaction, views.prices, int(number), replaces=True)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(ShopCommands())
