"""`/bestiary`."""

import asyncio
from contextlib import suppress
from functools import partial

import discord
from discord import Interaction
from discord.app_commands import Transform
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.play.campaign import bestiary
from turnkeeper.play.engine import background
from turnkeeper.play.files import bestiary_files, validation
from turnkeeper.play.files.progress import Progress
from turnkeeper.play.files.statblocks import BadCells, StatBlocks
from turnkeeper.ui import attachments
from turnkeeper.ui.autocomplete.suggest import MonsterName, StatsText, Suggest
from turnkeeper.ui.flow import play, play_once, reading, show
from turnkeeper.ui.reply import Reply, Response
from turnkeeper.ui.transport import permissions
from turnkeeper.ui.transport.controls import control, filled_in
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.transport.failures import SEND_FAILURES
from turnkeeper.ui.views import bad_cells
from turnkeeper.ui.views.campaign import bestiary as views
from turnkeeper_rules.core.interface.ruleset import AnyRuleset
from turnkeeper_rules.refusal import Refused

OwnMonster = Transform[str, Suggest(lambda context, _: bestiary.own(context))]

PROGRESS_SECONDS = 2.0


class BestiaryCommands(commands.GroupCog, name="bestiary"):
    """The GM's monsters."""

    @command()
    async def save(
        self, interaction: Interaction, name: MonsterName, stats: StatsText | None = None
    ) -> Response:
        """GM: keep a monster, so that /encounter add needs only its name.

        Args:
            name: What it is called. One of the same name is replaced.
            stats: Leave it out for a form, or type them.
        """
        if stats is None:
            return await show(interaction, views.form, name)
        defer_privately(interaction)
        return await play(interaction, bestiary.save, name, stats)

    @command("list")
    async def list_monsters(self, interaction: Interaction) -> Response:
        """GM: list your monsters, and the samples."""
        return await show(interaction, views.page)

    @command()
    async def delete(self, interaction: Interaction, name: OwnMonster) -> Reply:
        """GM: take a monster out of the bestiary. Those in a fight stay there.

        Args:
            name: The monster.
        """
        defer_privately(interaction)
        return await play(interaction, bestiary.delete, name)

    @command("import")
    async def import_monsters(self, interaction: Interaction, file: discord.Attachment) -> Reply:
        """GM: add monsters from a file. /bestiary export gives a template.

        Args:
            file: Up to 2,000 monsters: a spreadsheet, JSON, or a text of stat blocks.
        """
        async with reading(interaction) as context:
            context.require_gm("open the bestiary")
        try:
            found = await _read_showing_progress(interaction, context.rules, file)
        except BadCells as bad:
            if permissions.of(interaction).attach_files:
                return await background.call(bad_cells.with_offer, context.rules, bad)
            return bad_cells.listed(bad)
        reply = await play(interaction, bestiary.import_monsters, context.rules.key, found)
        return await _with_notes(interaction, reply, context.rules, found)

    @command("export")
    async def export_monsters(self, interaction: Interaction) -> Response:
        """GM: download your monsters as a spreadsheet, or a template if you have none."""
        return await show(interaction, views.spreadsheet)


async def _read_showing_progress(
    interaction: Interaction, rules: AnyRuleset, file: discord.Attachment
) -> StatBlocks:
    """A command with a file is always deferred, so there is a message to edit."""
    progress = Progress()
    read = partial(bestiary_files.read, rules, progress=progress)
    job = asyncio.create_task(attachments.download(file, read))
    try:
        while not (await asyncio.wait([job], timeout=PROGRESS_SECONDS))[0]:
            with suppress(*SEND_FAILURES):
                await interaction.edit_original_response(content=f"📖 {progress.words}")
        return job.result()
    finally:
        job.cancel()


@control("save_monster")
async def monster_form_submitted(interaction: Interaction) -> Reply:
    form = filled_in(interaction)
    defer_privately(interaction)
    return await play(interaction, bestiary.save, form["name"], form["stats"])


@control("import_rows")
async def import_good_rows(interaction: Interaction, ruleset: str) -> Reply:
    defer_privately(interaction)
    async with reading(interaction) as context:
        context.require_gm("open the bestiary")
    validation.same_game(context.rules, ruleset)
    attached = interaction.message.attachments if interaction.message else []
    file = discord.utils.get(attached, filename=bad_cells.GOOD_ROWS)
    if file is None:
        raise Refused("This message has lost its file. Send yours again with /bestiary import.")
    found = await attachments.download(file, partial(bestiary_files.read, context.rules))
    reply = await play_once(interaction, bestiary.import_monsters, ruleset, found)
    return await _with_notes(interaction, reply, context.rules, found)


@control("bestiary")
async def turn_page(interaction: Interaction, number: str) -> Response:
    return await show(interaction, views.page, int(number), replaces=True)


@control("bestiary_part")
async def next_part_pressed(interaction: Interaction, number: str) -> Response:
    return await show(interaction, views.spreadsheet, int(number))


async def _with_notes(
    interaction: Interaction, reply: Reply, rules: AnyRuleset, found: StatBlocks
) -> Reply:
    may_attach = permissions.of(interaction).attach_files
    return await background.call(views.with_notes, reply, rules, found, may_attach)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(BestiaryCommands())
