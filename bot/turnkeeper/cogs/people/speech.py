"""`/say`, and the buttons that edit and delete a post."""

import logging
from dataclasses import replace
from typing import Any

import discord
from discord import Interaction
from discord.app_commands import Transform
from discord.ext import commands

from turnkeeper.cogs.declare import command
from turnkeeper.cogs.parameters import Say
from turnkeeper.play.engine import lookup
from turnkeeper.play.engine.context import PlayContext
from turnkeeper.play.people import speakers, speech
from turnkeeper.ui.autocomplete.suggest import Suggest
from turnkeeper.ui.flow import play, reading, show
from turnkeeper.ui.reply import Reply, Response
from turnkeeper.ui.transport import payload, permissions
from turnkeeper.ui.transport.controls import control, filled_in
from turnkeeper.ui.transport.deferral import defer_privately
from turnkeeper.ui.transport.failures import SEND_FAILURES
from turnkeeper.ui.views import posts
from turnkeeper_rules.core.combat import turns

log = logging.getLogger(__name__)


async def _speakers(context: PlayContext, options: Any) -> list[str]:
    mine = lookup.controlled(context)
    up = (each.name for each in mine if turns.is_up(context.table, each))
    return [*up, *await speakers.recent_voices(context), *(each.name for each in mine)]


Speaker = Transform[str, Suggest(_speakers)]


class Speech(commands.Cog):
    @command()
    @discord.app_commands.rename(as_="as")
    async def say(
        self, interaction: Interaction, text: Say | None = None, as_: Speaker | None = None
    ) -> Response:
        """Post in character.

        Args:
            text: [[1d20+2]] rolls in the middle of it. Leave it out for a form with paragraphs.
            as_: Who speaks. The GM can give any name, with or without a sheet.
        """
        if text is None:
            return await show(interaction, posts.new_form, as_)
        return await play(interaction, speech.say, text, as_)


@control("say")
async def form_submitted(interaction: Interaction, speaker_id: str) -> Reply:
    def use_case(context: PlayContext) -> None:
        text = filled_in(interaction)["text"]
        if speaker_id:
            speech.say_as(context, text, lookup.actor_by_id(context, speaker_id))
        else:
            speech.say(context, text, None)

    return await play(interaction, use_case)


@control("say_as")
async def voice_form_submitted(interaction: Interaction) -> Reply:
    form = filled_in(interaction)
    return await play(interaction, speech.say, form["text"], form["as"])


@control("edit_post")
async def edit_pressed(interaction: Interaction) -> Response:
    return await show(interaction, posts.edit_form, _pressed_on(interaction))


@control("post_edited")
async def edit_submitted(interaction: Interaction, message_id: str) -> Reply:
    defer_privately(interaction)
    await play(interaction, speech.edit, int(message_id), filled_in(interaction)["text"])
    if await _update_message(interaction, int(message_id)):
        return Reply("Your post is changed, here and in the log.", private=True)
    return await _in_place_of(interaction, int(message_id))


@control("delete_post")
async def delete_pressed(interaction: Interaction) -> Response:
    defer_privately(interaction)
    message_id = _pressed_on(interaction)
    async with reading(interaction) as context:
        step, *_ = await speech.steps_of(context, message_id)
    if speech.post_in(step):
        return await show(interaction, posts.ask_before_deleting, message_id)
    return await _in_place_of(interaction, message_id)


@control("post_deleted")
async def delete_confirmed(interaction: Interaction, message_id: str) -> Reply:
    defer_privately(interaction)
    await play(interaction, speech.delete, int(message_id))
    text = "Your post is deleted, here and from the log."
    if not await _update_message(interaction, int(message_id)):
        text = "Your post is out of the log. Press its Delete button again to clear the message."
    return Reply(text, private=True, replaces=True)


def _pressed_on(interaction: Interaction) -> int:
    assert interaction.message is not None, "a button is on a message"
    return interaction.message.id


async def _update_message(interaction: Interaction, message_id: int) -> bool:
    """Make a post's message match the log. Return False if Discord would not have that."""
    async with reading(interaction) as context:
        reply = await posts.message(context, message_id)
    channel = interaction.client.get_partial_messageable(context.caller.channel_id)
    message = channel.get_partial_message(message_id)
    try:
        if reply is None:
            await message.delete()
        else:
            embeds = permissions.of(interaction).embed_links
            content: dict[str, Any] = {"view": None, **payload.message(reply, embeds=embeds)}
            await message.edit(**content)
    except SEND_FAILURES as error:
        log.warning("A post's message was not changed: %s", error)
        return False
    return True


async def _in_place_of(interaction: Interaction, message_id: int) -> Reply:
    """Change a post's message by answering its button, which needs no access to the channel."""
    async with reading(interaction) as context:
        reply = await posts.message(context, message_id)
    return replace(reply or Reply("This post was deleted."), replaces=True)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Speech())
