"""`/table`."""

from functools import partial
from typing import Literal

import discord
from discord import Interaction
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.play.files.random_tables import uploads
from turnkeeper.play.random_tables import editing, fights, library, rolling
from turnkeeper.ui import attachments
from turnkeeper.ui.autocomplete.suggest_tables import OwnTableName, TableName
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.reply import Reply, Response
from turnkeeper.ui.transport.controls import control, filled_in
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.views.campaign import random_tables as views


class RandomTableCommands(commands.GroupCog, name="table"):
    """The GM's random tables."""

    @command()
    async def save(
        self, interaction: Interaction, name: TableName, rows: str | None = None
    ) -> Response:
        """GM: keep a random table, typed or pasted from a book.

        Args:
            name: What it is called. One of the same name is replaced.
            rows: Leave it out for a form, or type them: 1-4 2d4 Goblins; 5 {Treasure}; 6 Nothing
        """
        if rows is None:
            return await show(interaction, views.form, name)
        defer_privately(interaction)
        return await play(interaction, editing.save, name, rows)

    @command("import")
    async def import_tables(self, interaction: Interaction, file: discord.Attachment) -> Reply:
        """GM: add random tables from a file.

        Args:
            file: Text, markdown, CSV, TSV or xlsx; a Foundry RollTable; or a campaign's export.
        """
        async with reading(interaction) as context:
            library.require_gm(context)
        found = await attachments.download(file, partial(uploads.read, file.filename))
        return await play(interaction, editing.save_all, found)

    @command()
    async def roll(
        self,
        interaction: Interaction,
        name: TableName,
        visibility: Literal["private", "public"] = "private",
    ) -> Reply:
        """GM: roll on a random table.

        Args:
            name: The table.
            visibility: Who sees the result: only GMs, which is the default, or everyone.
        """
        defer_privately(interaction)
        return await play(interaction, rolling.roll, name, public=visibility == "public")

    @command("show")
    async def show_table(self, interaction: Interaction, name: TableName | None = None) -> Response:
        """GM: list the random tables, or read one.

        Args:
            name: The table whose rows to show.
        """
        if name is None:
            return await show(interaction, views.overview)
        return await show(interaction, views.rows, name)

    @command()
    async def delete(self, interaction: Interaction, name: OwnTableName) -> Reply:
        """GM: delete a random table.

        Args:
            name: The table.
        """
        defer_privately(interaction)
        return await play(interaction, editing.delete, name)


@control("save_table")
async def table_form_submitted(interaction: Interaction) -> Reply:
    form = filled_in(interaction)
    defer_privately(interaction)
    return await play(interaction, editing.save, form["name"], form["rows"])


@control("table_fight")
async def start_fight(interaction: Interaction, roll_id: str) -> Reply:
    return await play(interaction, fights.start, roll_id)


@control("tables")
async def turn_page_of_list(interaction: Interaction, number: str) -> Response:
    return await show(interaction, views.overview, int(number), replaces=True)


@control("table_rows")
async def turn_page_of_rows(interaction: Interaction, key: str, number: str) -> Response:
    name = await _name_for(interaction, key)
    return await show(interaction, views.rows, name, int(number), replaces=True)


@control("table_roll")
async def roll_pressed(interaction: Interaction, key: str) -> Reply:
    return await play(interaction, rolling.roll, await _name_for(interaction, key), public=False)


@control("table_edit")
async def edit_pressed(interaction: Interaction, key: str) -> Response:
    return await show(interaction, views.form, await _name_for(interaction, key))


@control("table_file")
async def download_pressed(interaction: Interaction, key: str) -> Response:
    return await show(interaction, views.file, await _name_for(interaction, key))


async def _name_for(interaction: Interaction, key: str) -> str:
    defer_privately(interaction)
    async with reading(interaction) as context:
        return await views.name_for(context, key)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(RandomTableCommands())
