"""What the demo itself says in the channel."""

import simcord

WAIT = "wait"
LONGEST_WAIT_MINUTES = 10

TOPIC = f"Send “{WAIT}” to pass time. Switch person with “Viewing as”."
OPENING = f"""\
**Typing here is not quite Discord's.** Pick a command from the list before its options, or \
`/roll d20` goes as chat. Add options with *+ more*, not `name:`. Suggestions need a first letter. \
If Enter does not send, press it again.
**Switch person** with *Viewing as*, at the top.
**Pass time** by sending `{WAIT}`: it skips to the next reminder or deadline."""
NOTHING_DUE = f"{LONGEST_WAIT_MINUTES} minutes pass, and no reminder or deadline falls due."


async def post(channel: simcord.ChannelHandle, text: str) -> None:
    """Speak through a webhook, so that the words are not taken for the bot's."""
    assert channel.guild is not None
    await channel.guild.create_webhook(channel, "Demo guide").send(text)
