"""The server, the people and the fight that a visitor finds."""

import simcord

from turnkeeper_rules.core.interface.ruleset import AnyRuleset

from . import dungeon, guide

_DEADLINE = "10 min"


async def set_up(
    env: simcord.Env, rules: AnyRuleset, *, on_map: bool = False
) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    """Open a fight with the commands that a table would use. Whoever is up is listed first."""
    guild = env.create_guild("Turnkeeper demo")
    channel = guild.create_text_channel("the-dungeon", topic=guide.TOPIC)
    gm = guild.add_member(env.create_user("GM"))
    players = {
        name: guild.add_member(env.create_user(f"{name}'s player")) for name in rules.examples
    }
    await gm.slash(channel, "campaign start", ruleset=rules.key)
    await gm.slash(channel, "campaign set", option="deadline", value=_DEADLINE)
    for name, player in players.items():
        await player.slash(channel, "character create", name=name, stats=rules.examples[name])
    await gm.slash(channel, "encounter start", name="Ambush on the stairs")
    for player in players.values():
        await player.slash(channel, "encounter join")
    if on_map:
        await dungeon.lay_out(gm, channel, rules.demo_foe or "")
    else:
        await gm.slash(channel, "encounter add", name=rules.demo_foe, count=2)
    # The page opens at the newest message, so the guide goes just above the tracker.
    await guide.post(channel, guide.OPENING)
    await gm.slash(channel, "encounter begin")
    called = [each for each in channel.history() if not each.flags.ephemeral][-1].content
    return channel, sorted([gm, *players.values()], key=lambda each: each.mention not in called)
