"""What the bot may do in a channel, and what to say when that is not enough."""

from dataclasses import replace

import discord

from turnkeeper.ui.reply import Card, File, Reply
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import lines, md

_TEXT_FILES = (".txt", ".csv")


def is_in_its_server(interaction: discord.Interaction) -> bool:
    """Check for a server that has added the bot, and not a DM or a person's own install."""
    visiting = interaction.is_user_integration() and not interaction.is_guild_integration()
    return interaction.guild_id is not None and not visiting


def of(interaction: discord.Interaction) -> discord.Permissions:
    """Return the bot's permissions. Outside its servers, Discord applies none to a reply."""
    applied = is_in_its_server(interaction)
    return interaction.app_permissions if applied else discord.Permissions.all()


def missing_to_post(
    interaction: discord.Interaction, channel: discord.abc.GuildChannel | None = None
) -> str:
    """Name the permissions that the bot lacks to post unasked, here or in another channel."""
    has = channel.permissions_for(channel.guild.me) if channel else of(interaction)
    needed = {"View Channel": has.view_channel}
    if isinstance(channel or interaction.channel, discord.Thread | discord.ForumChannel):
        needed["Send Messages in Threads"] = has.send_messages_in_threads
    else:
        needed["Send Messages"] = has.send_messages
    return listing([name for name, granted in needed.items() if not granted])


def with_warning(
    reply: Reply, interaction: discord.Interaction, channel: discord.abc.GuildChannel | None = None
) -> Reply:
    """Add a warning if the bot cannot post, since commands there work all the same."""
    if not (missing := missing_to_post(interaction, channel)):
        return reply
    warning = md(
        "⚠️ The bot lacks **{}** {}, so deadlines, reminders and their pings cannot arrive. "
        "Add it under Edit Channel, Permissions.",
        missing,
        "there" if channel else "here",
    )
    return replace(reply, text=lines((reply.text, warning)))


def without_files(reply: Reply) -> Reply:
    """Keep all of a reply that can be shown where the bot may not attach files."""
    cards = [replace(card, image=None) for card in reply.cards]
    cards += [_as_card(each) for each in reply.files if each.name.endswith(_TEXT_FILES)]
    lacking = "The bot needs the Attach Files permission here to send the file that goes with this."
    return replace(reply, text=lines((reply.text, lacking)), cards=cards, files=())


def _as_card(file: File) -> Card:
    return Card(file.name, file.data.decode("utf-8-sig"))
