"""`/forget-me`."""

from discord import ButtonStyle, Interaction
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import anywhere
from turnkeeper.play.campaign import privacy
from turnkeeper.ui.reply import Button, Reply
from turnkeeper.ui.transport.controls import control
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.transport.services import caller_of, services_of
from turnkeeper_rules.markup import Markup

_WARNING = Markup(
    """\
**Have the bot forget you, in every server?** This cannot be undone.
- Your macros, recent rolls and settings are deleted, and your Discord id leaves every record.
- Your characters go to their GMs. `/character export` saves a copy first.
- You stop being a GM. A campaign left with none is open to anyone with Manage Server.
- What was played stays in each campaign's log, with nothing to say that it was you."""
)


class Privacy(commands.Cog):
    @command("forget-me")
    @anywhere
    async def forget_me(self, interaction: Interaction) -> Reply:
        """Remove your macros and settings, and your id from every record. It asks first."""
        confirm = Button("Forget me", "forget_me", style=ButtonStyle.danger)
        return Reply(_WARNING, rows=[[confirm]], private=True)


@control("forget_me")
async def forget_confirmed(interaction: Interaction) -> Reply:
    defer_privately(interaction)
    now = caller_of(interaction).now
    await privacy.forget(services_of(interaction).pipeline, interaction.user.id, now)
    words = "The bot has forgotten you. If you use it again, you start as someone new."
    return Reply(words, private=True, replaces=True)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Privacy())
