"""A server that has just added the bot, and has no campaign yet."""

import simcord

from . import guide, simcord_hooks


async def add_bot(env: simcord.Env) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    guild = env.create_guild("Turnkeeper demo")
    channel = guild.create_text_channel("general", topic=guide.TOPIC)
    people = [guild.add_member(env.create_user(name)) for name in ("You", "A friend")]
    await guide.post(channel, guide.OPENING)
    await simcord_hooks.announce_join(env, guild)
    return channel, people
