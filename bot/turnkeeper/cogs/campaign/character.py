"""`/character`."""

from functools import partial

import discord
from discord import ButtonStyle, Interaction
from discord.app_commands import Range, Transform
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import require_person
from turnkeeper.play.campaign import characters, claims, retirement
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files import character_files, pdf_fields
from turnkeeper.play.files.statblocks import BadCells
from turnkeeper.play.people import notes, renaming
from turnkeeper.ui import attachments, character_forms
from turnkeeper.ui.autocomplete.suggest import Actor, Readable, StatsText, Suggest, Targets
from turnkeeper.ui.flow import play, play_once, reading, show
from turnkeeper.ui.reply import Button, Field, File, Form, Reply, Response
from turnkeeper.ui.transport.controls import control, filled_in
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.transport.secrecy import keep_options_secret
from turnkeeper.ui.views import bad_cells, sheets
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.model.sheets import require_editable
from turnkeeper_rules.markup import md


def _waiting(context: PlayContext, options: object) -> list[str]:
    return [each.name for each in claims.waiting(context)]


def _mine(context: PlayContext, options: object) -> list[str]:
    return [
        *(each.name for each in context.roster if context.owns(each)),
        *_waiting(context, options),
        *(each.name for each in context.offstage),
    ]


async def _retired(context: PlayContext, options: object) -> list[str]:
    return [*await retirement.returnable(context)]


Retired = Transform[str, Suggest(_retired)]
Waiting = Transform[str, Suggest(_waiting)]
Mine = Transform[str, Suggest(_mine)]


class CharacterCommands(commands.GroupCog, name="character"):
    """Make and look after characters."""

    @command()
    async def create(
        self, interaction: Interaction, name: str, stats: StatsText | None = None
    ) -> Response:
        """Make a character.

        Args:
            name: What they are called.
            stats: Leave it out for a form, or type them.
        """

        def form(context: PlayContext) -> Form:
            fields = sheets.character_fields(context, characters.check_new(context, name))
            return Form("New character", "create_character", fields)

        if stats is None:
            return await show(interaction, form)
        return await play(interaction, characters.create, name, stats)

    @command("show")
    async def show_sheet(self, interaction: Interaction, name: Readable | None = None) -> Response:
        """Show a sheet, to you alone.

        Args:
            name: Whose; by default, yours.
        """
        return await show(
            interaction, lambda context: sheets.sheet(context, characters.readable(context, name))
        )

    @command("set")
    async def set_stats(
        self, interaction: Interaction, stats: StatsText | None = None, name: Actor | None = None
    ) -> Response:
        """Change stats. The table sees the old and new values.

        Args:
            stats: Just those that change. Leave it out for a form.
            name: Whose; by default, yours.
        """
        if stats is not None:
            return await play(interaction, characters.edit, name, stats)
        async with reading(interaction) as context:
            creature = lookup.actor(context, name)
        require_editable(context.table, creature)
        fields = [sheets.stats_field(context, context.rules.stats_of(creature))]
        shown = creature.id, characters.fingerprint(context, creature)
        return Form(creature.name, "edit_character", fields, shown)

    @command()
    async def rename(self, interaction: Interaction, name: Actor, to: str) -> Reply:
        """Give a character another name. The GM can rename anyone.

        Args:
            name: What they are called now.
            to: The new name.
        """
        return await play(interaction, renaming.rename, name, to)

    @command()
    async def note(
        self,
        interaction: Interaction,
        text: Range[str, 1, limits.NOTES_LENGTH] | None = None,
        name: Actor | None = None,
    ) -> Response:
        """Add a note that only its player and the GMs can read. Without a text, edit the notes.

        Args:
            text: Anything to remember.
            name: Whose; by default, yours.
        """
        if text is None:
            return await show(interaction, _notes_form, name)
        keep_options_secret(interaction)
        return await play(interaction, notes.add, name, text)

    @command()
    async def portrait(
        self, interaction: Interaction, url: str | None = None, name: Actor | None = None
    ) -> Reply:
        """Give a character a picture, for the sheet and for /say.

        Args:
            url: The picture's https:// address. Leave it out to remove the picture.
            name: Whose; by default, yours.
        """
        return await play(interaction, characters.set_portrait, name, url)

    @command("list")
    async def list_characters(self, interaction: Interaction) -> Response:
        """List the campaign's characters."""
        return await show(interaction, sheets.roster)

    @command()
    async def use(self, interaction: Interaction, name: Mine) -> Reply:
        """Choose which of your characters you play in this channel.

        Args:
            name: The character.
        """
        return await play(interaction, claims.use, name)

    @command()
    async def claim(self, interaction: Interaction, name: Waiting | None = None) -> Reply:
        """Take back the characters that you played before this campaign was imported.

        Args:
            name: Just this one; by default, all of them.
        """
        return await play(interaction, claims.claim, name)

    @command()
    async def assign(
        self, interaction: Interaction, name: Targets, player: discord.User | None = None
    ) -> Reply:
        """GM: choose who plays a character or hireling.

        Args:
            name: The character.
            player: Who plays it from now on. Leave it out to take it back.
        """

        async def use_case(context: PlayContext) -> None:
            require_person(player)
            await characters.assign(context, name, player.id if player else None)

        return await play(interaction, use_case)

    @command()
    async def retire(self, interaction: Interaction, name: Actor | None = None) -> Response:
        """Take a character out of play. It asks first.

        Args:
            name: Whose story ends; by default, your character's.
        """
        return await show(interaction, _ask_to_retire, name)

    @command("return")
    async def return_(self, interaction: Interaction, name: Retired) -> Reply:
        """Bring a retired character back into play, gear and all.

        Args:
            name: One of yours. The GM can name anyone.
        """
        return await play(interaction, retirement.bring_back, name)

    @command("export")
    async def export_sheet(
        self, interaction: Interaction, name: Readable | None = None
    ) -> Response:
        """Download a character, gear and all.

        Args:
            name: Whose; by default, yours.
        """

        def download(context: PlayContext) -> Reply:
            creature = characters.readable(context, name)
            file = File(
                attachments.file_name(creature.name, "json"),
                character_files.write(context, creature),
            )
            words = "**{}**, for `/character import` in any campaign of {}."
            return Reply(md(words, creature.name, context.rules.title), files=[file], private=True)

        return await show(interaction, download)

    @command("import")
    async def import_sheets(self, interaction: Interaction, file: discord.Attachment) -> Reply:
        """Bring in characters from a file. One of yours with the same name is replaced.

        Args:
            file: From /character export; a PDF from D&D Beyond; or CSV, TSV, xlsx or a JSON list.
        """
        if file.filename.lower().endswith(".pdf"):
            defer_privately(interaction)
        async with reading(interaction) as context:
            rules = context.rules
        data = await attachments.download(file, bytes)
        if pdf_fields.is_pdf(data) or file.filename.lower().endswith(".pdf"):
            return await character_forms.imported(interaction, rules, data)
        try:
            found = await attachments.in_thread(partial(character_files.read, rules), data)
        except BadCells as bad:
            return bad_cells.listed(bad)
        return await play(interaction, character_files.import_characters, found)


@control("create_character")
async def new_form_submitted(interaction: Interaction) -> Reply:
    form = filled_in(interaction)

    async def use_case(context: PlayContext) -> None:
        await characters.create(context, form["name"], characters.stats_in(context, form))

    return await play(interaction, use_case)


@control("edit_character")
async def edit_form_submitted(interaction: Interaction, creature_id: str, shown: str) -> Reply:
    stats = filled_in(interaction)["stats"]
    return await play(interaction, characters.edit_from_form, creature_id, stats, shown)


def _notes_form(context: PlayContext, name: str | None) -> Form:
    creature = lookup.actor(context, name)
    field = Field(
        "notes",
        "Notes",
        creature.notes,
        longest=limits.NOTES_LENGTH,
        paragraphs=True,
        required=False,
        hint="Only the character's player and the GMs can read them.",
    )
    return Form(creature.name, "edit_notes", [field], (creature.id, notes.fingerprint(creature)))


@control("edit_notes")
async def notes_form_submitted(interaction: Interaction, creature_id: str, shown: str) -> Reply:
    defer_privately(interaction)
    text = filled_in(interaction).get("notes", "")
    return await play(interaction, notes.rewrite, creature_id, text, shown)


def _ask_to_retire(context: PlayContext, name: str | None) -> Reply:
    creature = characters.to_retire(context, name)
    warning = md(
        "Retire **{}**, gear and all? `/character return` brings them back, "
        "and `/item give` first leaves gear to others.",
        creature.name,
    )
    confirm = Button("Retire", "retire", (creature.id,), ButtonStyle.danger)
    return Reply(warning, rows=[[confirm]], private=True)


@control("retire")
async def retire_confirmed(interaction: Interaction, creature_id: str) -> Reply:
    return await play_once(interaction, characters.retire, creature_id)


@control("roster")
async def roster_page(interaction: Interaction, page: str) -> Response:
    return await show(interaction, sheets.roster, int(page), replaces=True)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(CharacterCommands())
