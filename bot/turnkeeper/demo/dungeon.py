"""The small dungeon of `--map` and `--solo`, drawn with the commands that a GM would use."""

import simcord

_DRAWN = {
    "wall": "A1:R13",
    "floor": "B8:E12, G3:M10, O2:Q6, B2:E5, C6, O9:Q12",
    "rough": "K3:M4, M5",
    "door": "F9, N4, C7",
    "window": "F4",
    "secret door": "N10",
}
_PILLARS = "J6"


async def draw(gm: simcord.MemberActor, channel: simcord.ChannelHandle) -> None:
    await gm.slash(channel, "campaign set", option="fog", value="on")
    await gm.slash(channel, "map new", size="18x13")
    for what, at in (*_DRAWN.items(), ("wall", _PILLARS)):
        await gm.slash(channel, "map draw", what=what, at=at)


async def lay_out(gm: simcord.MemberActor, channel: simcord.ChannelHandle, foe: str) -> None:
    """The party has just come through a door. Two foes are in sight, and a third is not."""
    await draw(gm, channel)
    await gm.slash(channel, "map place", who="party", at="D10")
    await gm.slash(channel, "map door", at="F9")
    await gm.slash(channel, "move", to="H9")
    await gm.slash(channel, "encounter add", name=foe, count=2, at="L8")
    await gm.slash(channel, "encounter add", name=foe, at="P3")
