"""What the bot may do in a channel, and what to say when that is not enough."""

from dataclasses import replace

import discord

from turnkeeper.ui.reply import Card, File, Reply, mention
from turnkeeper_rules.core.wording import listing
from turnkeeper_rules.markup import Markup, lines, md

from . import audience, failures

_TEXT_FILES = (".txt", ".csv")
_MISSING_ACCESS = 50001
_SHUT_OUT = "shut out"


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


async def with_warning(
    reply: Reply, interaction: discord.Interaction, channel: discord.abc.GuildChannel | None = None
) -> Reply:
    """Add a warning if the bot cannot post, since commands there work all the same."""
    client = interaction.client
    if missing := missing_to_post(interaction, channel):
        warning = md(
            "⚠️ The bot lacks **{}** {}, so deadlines, reminders and their pings cannot arrive. "
            "Add it under Edit Channel, Permissions.",
            missing,
            "there" if channel else "here",
        )
    elif await audience.is_shut_out(client, channel or interaction.channel):
        interaction.extras[_SHUT_OUT] = True
        warning = md(
            "⚠️ The bot is not in this private thread, so deadlines and reminders cannot arrive, "
            "and it pings only those who have played here. To add it, {}.",
            _mention_it(client),
        )
    else:
        return reply
    return replace(reply, text=lines((reply.text, warning)))


def known_obstacle(interaction: discord.Interaction) -> str:
    """Finish the sentence “The bot could not post: …”, if that is known without trying."""
    if missing := missing_to_post(interaction):
        return f"it lacks {missing} here"
    return _not_in_thread(interaction.client) if _SHUT_OUT in interaction.extras else ""


async def why_unreachable(
    client: discord.Client, channel_id: int, error: Exception, channel: object = None
) -> str:
    """As `failures.why_unreachable`, but know that no permission opens a private thread."""
    why, channel = failures.why_unreachable(error), channel or client.get_channel(channel_id)
    if not isinstance(error, discord.Forbidden) or error.code != _MISSING_ACCESS:
        return why
    if await audience.is_shut_out(client, channel):
        return _not_in_thread(client)
    if channel is None:  # Discord tells the bot nothing of a private thread that it is not in.
        return md("if that is a private thread, {}. Otherwise {}", _mention_it(client), why)
    return why


def _not_in_thread(client: discord.Client) -> Markup:
    words = "it is not in the private thread, so no deadline or reminder can arrive. To add it, {}"
    return md(words, _mention_it(client))


def _mention_it(client: discord.Client) -> Markup:
    return md(
        "mention {} in a message in the thread", mention(client.user.id if client.user else 0)
    )


def without_files(reply: Reply) -> Reply:
    """Keep all of a reply that can be shown where the bot may not attach files."""
    cards = [replace(card, image=None) for card in reply.cards]
    cards += [_as_card(each) for each in reply.files if each.name.endswith(_TEXT_FILES)]
    lacking = "The bot needs the Attach Files permission here to send the file that goes with this."
    return replace(reply, text=lines((reply.text, lacking)), cards=cards, files=())


def _as_card(file: File) -> Card:
    return Card(file.name, file.data.decode("utf-8-sig"))
