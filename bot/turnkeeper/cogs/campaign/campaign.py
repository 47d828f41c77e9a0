"""`/campaign`."""

from contextlib import suppress

import discord
from discord import ButtonStyle, Interaction
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import Channel, require_person
from turnkeeper.play.campaign import campaign_options, campaigns
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.files.campaigns import checking, exporting, importing
from turnkeeper.store.records import Encounter
from turnkeeper.ui import attachments
from turnkeeper.ui.autocomplete.suggest import CampaignName, OptionName, OptionValue
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.reply import Button, File, Reply, Response
from turnkeeper.ui.transport import payload, permissions
from turnkeeper.ui.transport.controls import control
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.transport.failures import SEND_FAILURES
from turnkeeper.ui.transport.services import caller_of, services_of
from turnkeeper.ui.views import help, reports
from turnkeeper_rules.core.wording import counted
from turnkeeper_rules.markup import Markup, lines, md
from turnkeeper_rules.refusal import Refused

_UNKNOWN_MEMBER = 10007


class CampaignCommands(commands.GroupCog, name="campaign"):
    """Start and look after a campaign."""

    @command()
    async def start(self, interaction: Interaction, ruleset: str, name: str | None = None) -> Reply:
        """Start a campaign in this channel, with you as its GM.

        Args:
            ruleset: The game to play.
            name: What to call the campaign.
        """
        pipeline, caller = services_of(interaction).pipeline, caller_of(interaction)
        report = await campaigns.start(pipeline, caller, ruleset, name)
        return await permissions.with_warning(reports.to_reply(report), interaction)

    @command()
    async def link(
        self,
        interaction: Interaction,
        campaign: CampaignName | None = None,
        channel: Channel | None = None,
    ) -> Reply:
        """GM: play your campaign in this channel too, or in another that you name.

        Args:
            campaign: Which one, if you run several in this server.
            channel: A channel or forum to link, if not this one.
        """
        pipeline, caller = services_of(interaction).pipeline, caller_of(interaction)
        channel_id = channel.id if channel else None
        report = await campaigns.link(pipeline, caller, campaign, channel_id)
        return await permissions.with_warning(reports.to_reply(report), interaction, channel)

    @command()
    async def unlink(self, interaction: Interaction, channel: Channel | None = None) -> Reply:
        """GM, or anyone with Manage Server: free a channel and its threads. Nothing is deleted.

        Args:
            channel: Another of the campaign's channels or forums, if not this one.
        """
        parents = await _parents_of_fights(interaction)
        return await play(interaction, campaigns.unlink, channel.id if channel else None, parents)

    @command("show")
    async def show_campaign(self, interaction: Interaction) -> Response:
        """Show the campaign's game, GMs, channels and options."""
        return await show(interaction, help.campaign)

    @command("set")
    async def set_option(
        self, interaction: Interaction, option: OptionName, value: OptionValue
    ) -> Reply:
        """GM: set one of the campaign's options.

        Args:
            option: The option.
            value: Its new value. Switches take on and off.
        """
        return await play(interaction, campaign_options.set_for_campaign, option, value)

    @command()
    async def gm(
        self, interaction: Interaction, player: discord.User | None = None, remove: bool = False
    ) -> Reply:
        """GM: appoint or dismiss a GM. With Manage Server: take over from a GM who has left.

        Args:
            player: Who; by default, you.
            remove: Dismiss them instead.
        """
        person = player or interaction.user
        require_person(person)
        gone = await _departed_gms(interaction)
        return await play(interaction, campaigns.set_gm, person.id, remove=remove, gone=gone)

    @command("export")
    async def export_campaign(self, interaction: Interaction) -> Reply:
        """GM: download the whole campaign as one file, to keep or to move."""
        defer_privately(interaction)
        pipeline, caller = services_of(interaction).pipeline, caller_of(interaction)
        written = await exporting.export(pipeline, caller, payload.FILE_BYTES)
        file = File(attachments.file_name(written.name, written.extension), written.data)
        return Reply(_exported(written), files=[file], private=True)

    @command("import")
    async def import_campaign(self, interaction: Interaction, file: discord.Attachment) -> Reply:
        """Carry on an exported campaign in this channel, with you as its GM.

        Args:
            file: From /campaign export. The logs that all its players could read become this one's.
        """
        export = await attachments.download(file, checking.read)
        pipeline, caller = services_of(interaction).pipeline, caller_of(interaction)
        report = await importing.create_campaign(pipeline, caller, export)
        return await permissions.with_warning(reports.to_reply(report), interaction)

    @command()
    async def delete(self, interaction: Interaction) -> Response:
        """GM, or anyone with Manage Server: delete the whole campaign for good. It asks first."""

        def ask(context: PlayContext) -> Reply:
            campaigns.require_gm_or_manager(context, "delete the campaign")
            warning = md(
                "Delete **{}**, with its characters, fights and log? This cannot be undone. "
                "`/campaign export` saves a copy first.",
                context.campaign.name,
            )
            confirm = Button(
                "Delete", "delete_campaign", (context.campaign.id,), ButtonStyle.danger
            )
            return Reply(warning, rows=[[confirm]], private=True)

        return await show(interaction, ask)


@control("delete_campaign")
async def delete_confirmed(interaction: Interaction, campaign_id: str) -> Reply:
    pipeline, caller = services_of(interaction).pipeline, caller_of(interaction)
    deleted = await campaigns.delete(pipeline, caller, campaign_id)
    return Reply(md("The campaign **{}** has been deleted.", deleted.name))


def _exported(written: exporting.Exported) -> Markup:
    name, left_out = written.name, written.left_out
    words = md(
        "{}**{}**, secrets included. To carry on from it, use `/campaign import` "
        "in a channel that has no campaign.",
        "" if left_out else "All of ",
        name,
    )
    warning = md(
        "⚠️ Even compressed, the log is too long for one file, which lacks its oldest {}. "
        "They stay in this campaign. Before you delete it, download `/log everywhere:True`.",
        counted(left_out, "step"),
    )
    private = md(
        "The bot could not confirm that every player sees {}. "
        "After an import, what happened there is for GMs alone.",
        counted(written.private_channels, "channel"),
    )
    return lines(
        (words, private if written.private_channels else None, warning if left_out else None)
    )


async def _departed_gms(interaction: Interaction) -> list[int]:
    """Ask Discord which GMs have left the server, since the bot is not told who comes and goes."""
    async with reading(interaction) as context:
        suspects = context.gm_ids if context.caller.manages_server and not context.is_gm else []
    gone = []
    for user_id in suspects:
        try:
            await interaction.client.http.get_member(interaction.guild_id or 0, user_id)
        except SEND_FAILURES as error:
            if not (isinstance(error, discord.NotFound) and error.code == _UNKNOWN_MEMBER):
                raise Refused("Discord did not say whether the GM has left. Try again.") from error
            gone.append(user_id)
    return gone


async def _parents_of_fights(interaction: Interaction) -> dict[int, int | None]:
    """Return the channel that each thread with a fight in it is under. Only Discord knows."""
    async with reading(interaction) as context:
        campaigns.require_gm_or_manager(context, "unlink a channel")
        fights = (await context.records.read(Encounter)).values()
    client, parents = interaction.client, {context.caller.channel_id: context.caller.parent_id}
    for id in {each.channel_id for each in fights if each.channel_id} - parents.keys():
        # A fight that the bot cannot reach posts nothing, so it may as well stay where it is.
        with suppress(discord.Forbidden, discord.NotFound):
            channel = client.get_channel(id) or await client.fetch_channel(id)
            parents[id] = channel.parent_id if isinstance(channel, discord.Thread) else None
    return parents


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(CampaignCommands())
