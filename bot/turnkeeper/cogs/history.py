"""Looking back, and taking back."""

import asyncio
from itertools import chain

from discord import ButtonStyle, Interaction
from discord.app_commands import Range
from discord.ext import commands

from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.engine.outbox import read_report
from turnkeeper.play.history import undo
from turnkeeper.store.queries.snapshots import UNDO_DEPTH
from turnkeeper.ui.flow import play, play_once, reading, show
from turnkeeper.ui.reply import Button, Reply, Response
from turnkeeper.ui.transport.controls import control
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.transport.services import services_of
from turnkeeper.ui.views import log, reports
from turnkeeper.ui.views.campaign.transcript import transcript
from turnkeeper_rules.markup import lines, md
from turnkeeper_rules.refusal import Refused

from .declare import command


class History(commands.Cog):
    @command()
    async def undo(
        self, interaction: Interaction, steps: Range[int, 1, UNDO_DEPTH] = 1
    ) -> Response:
        """Take back this channel's latest action or change. Players: only your own, without dice.

        Args:
            steps: How many changes. Several are shown to you first.
        """
        if steps == 1:
            return await play(interaction, undo.undo)
        return await show(interaction, _preview, steps)

    @command()
    async def redo(self, interaction: Interaction) -> Reply:
        """Put back what was just undone, with the same dice."""
        return await play(interaction, undo.redo)

    @command()
    async def log(self, interaction: Interaction, everywhere: bool = False) -> Response:
        """Read all that has happened in this channel, or download it.

        Args:
            everywhere: GM: include the campaign's other channels and threads.
        """
        return await show(interaction, log.page, everywhere)

    @command()
    async def recap(self, interaction: Interaction) -> Response:
        """See what has happened since your last turn, and where you stand."""
        return await show(interaction, log.recap)


async def _preview(context: PlayContext, count: int) -> Reply:
    steps = await undo.latest(context, count)
    described = (line for step in reversed(steps) for line in context.viewer.describe(step.events))
    confirm = Button(f"Undo {count} steps", "undo", (count, steps[0].id), ButtonStyle.danger)
    text = await asyncio.to_thread(lines, chain([md("**This would take back:**")], described))
    return Reply(text, rows=[[confirm]], private=True)


@control("undo")
async def undo_confirmed(interaction: Interaction, count: str, newest: str) -> Reply:
    async with reading(interaction) as context:
        ahead = await undo.read_ahead(context, int(count))
    return await play_once(interaction, undo.undo, int(count), int(newest), ahead)


@control("post")
async def post_unsent(interaction: Interaction, first: str, last: str) -> Reply:
    """Post the public part of a secret command, in a channel where the bot can only reply."""
    async with reading(interaction) as context:
        report = await read_report(context, int(first), int(last))
    if not report.steps or any(step.message_id or step.undone for step in report.steps):
        raise Refused("That has already been posted, or undone. /log has it.")
    return reports.to_reply(report)


@control("log")
async def log_page(interaction: Interaction, everywhere: str, beyond: str, older: str) -> Response:
    return await show(
        interaction, log.page, everywhere == "1", beyond=int(beyond), backwards=older == "1"
    )


@control("transcript")
async def download_log(interaction: Interaction, everywhere: str) -> Reply:
    defer_privately(interaction)
    async with reading(interaction) as context:
        pass  # The log is read later, so that a long one keeps no connection from others.
    return await transcript(services_of(interaction).pipeline, context, everywhere == "1")


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(History())
