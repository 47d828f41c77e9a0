"""A party that has bought its supplies, and is about to set out."""

import simcord

from turnkeeper.demo import guide
from turnkeeper_rules.games.dummies.ruleset import RULESET

__all__ = ["RULESET", "set_up"]

_CHARACTERS = {
    **RULESET.examples,
    "Bram": "str 13, fighting 2, weapon axe, armor light",
    "Wren": "str 10, dex 12, fighting 2, weapon spear, armor light",
}
_OPENING = """\
**An expedition is ready**, with food for 16 days. As the GM, try:
1. `/travel`, with `days` 7 and `to` Barrow.
2. `/item use`, with `name` torch and `as` Porter 1. Then `/explore`, with `turns` 6.
3. `/item add`, with `name` 500 coins and `as` pile.
4. `/item give`, with `name` coins, `to` party and `as` pile.
5. `/travel` back `to` Home.

If something comes, press **Start fight**, or **Carry on** to avoid it. `/party show` has the \
supplies."""


async def set_up(env: simcord.Env) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    guild = env.create_guild("Turnkeeper demo")
    channel = guild.create_text_channel("the-expedition", topic=guide.TOPIC)
    gm = guild.add_member(env.create_user("GM"))
    players = {name: guild.add_member(env.create_user(f"{name}'s player")) for name in _CHARACTERS}
    await gm.slash(channel, "campaign start", ruleset=RULESET.key)
    await gm.slash(channel, "campaign set", option="wandering", value="Wanderers")
    await gm.slash(channel, "campaign set", option="rations", value="on")
    for name, player in players.items():
        await player.slash(channel, "character create", name=name, stats=_CHARACTERS[name])
    await gm.slash(channel, "party hire", name="Porter", stats="weapon club", count=6)
    for who, supplies in (("party", "16 rations"), ("Porters", "4 torches")):
        await gm.slash(channel, "item add", name=supplies, kind="bundle of 8", **{"as": who})
    await guide.post(channel, guide.OPENING)
    await guide.post(channel, _OPENING)
    return channel, [gm, *players.values()]
