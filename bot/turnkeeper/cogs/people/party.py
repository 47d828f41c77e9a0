"""`/party`."""

from discord import Interaction
from discord.app_commands import Range
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.play.campaign import bestiary
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.people import party
from turnkeeper.ui.autocomplete.suggest import MonsterName, StatsText
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.reply import Reply, Response
from turnkeeper.ui.transport.controls import control, filled_in
from turnkeeper.ui.views import sheets
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.parsing.names import fold


class PartyCommands(commands.GroupCog, name="party"):
    """Look after the whole party."""

    @command()
    async def hire(
        self,
        interaction: Interaction,
        name: MonsterName,
        stats: StatsText | None = None,
        count: Range[int, 1, limits.CREATURES_IN_A_FIGHT] = 1,
    ) -> Response:
        """GM: add hirelings to the party, with or without a fight.

        Args:
            name: What they are called.
            stats: Leave it out for the bestiary's, or else a form.
            count: How many; they are numbered.
        """
        async with reading(interaction) as context:
            party.check_hire(context)
            known = await bestiary.entries(context) if stats is None else bestiary.Entries()
            kept = await bestiary.all_orders(context) if stats is None else {}
        if stats is not None:
            return await play(interaction, _hire_as_typed, name, stats, count)
        if listed := known.meant(name):
            orders = kept.get(fold(listed))
            return await play(interaction, party.hire, listed, known[listed], count, orders)
        return sheets.hire_form(context, name, count)

    @command("show")
    async def show_party(self, interaction: Interaction) -> Response:
        """See everyone's health, conditions, load and supplies."""
        return await show(interaction, sheets.party_card)


async def _hire_as_typed(context: PlayContext, name: str, stats: str, count: int) -> None:
    parsed = context.rules.stats.parse_typed(stats, context.table.options)
    await party.hire(context, name, parsed, count)


@control("hire")
async def hire_form_submitted(interaction: Interaction, count: str) -> Reply:
    form = filled_in(interaction)
    return await play(interaction, _hire_as_typed, form["name"], form["stats"], int(count))


@control("party")
async def party_page(interaction: Interaction, page: str) -> Response:
    return await show(interaction, sheets.party_card, int(page), replaces=True)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(PartyCommands())
