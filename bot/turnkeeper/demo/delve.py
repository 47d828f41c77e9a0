"""One player and a hireling in a stocked dungeon, which needs no GM once it is prepared."""

import simcord

from turnkeeper_rules.core.interface.ruleset import AnyRuleset

from . import guide, solo

_NAME = "Toll House"
_PRICES = "sword 10, spear 4, 5 torches 1, 7 rations 5, rope 1, crowbar 2"
_OPENING = """\
**You are {hero}**, in the cellars of a toll house. The bot plays {friend} and all that waits here.
Press **Go on** to explore, and **Search** for traps and secret doors. The toll is still here.
To type a command, pick it from the list that opens. `/item take` with `name` all picks up loot.
Afterwards, `/map leave` goes back to town, for `/item sell`, `/shop show` and `/item buy`."""


def _stock(rules: AnyRuleset) -> dict[str, dict[str, str]]:
    foe = rules.demo_foe or ""
    return {
        "B8:E12": {"text": "Chalked on the wall: “Four rooms on the plans. We dug five.”"},
        "B2:E5": {"text": "Bunks, a cold stove and a kitbag.", "loot": "3 torches, 12 coins"},
        "C6": {"damage": rules.example_amount},
        "G3:M10": {
            "text": "The weighing hall. Cart tracks run straight into its south-east corner.",
            "monsters": foe,
            "loot": "brass scales worth 15",
        },
        "O2:Q6": {
            "text": "The tollkeeper's office smells of plum brandy.",
            "monsters": f"{foe} asleep",
            "loot": "signet ring worth 40",
        },
        "O9:Q12": {"text": "The fifth room, and the toll.", "loot": "80 coins, garnet worth 120"},
    }


async def set_up(
    env: simcord.Env, rules: AnyRuleset
) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    hero, friend, *_ = rules.examples
    channel, gm, player = await solo.start_campaign(env, rules)
    await gm.slash(channel, "shop set", items=_PRICES)
    await gm.slash(channel, "map draw", what="locked door", at="N4")
    for at, contents in _stock(rules).items():
        await gm.slash(channel, "map stock", at=at, **contents)
    await gm.slash(channel, "map save", name=_NAME, entrance="C11")
    await guide.post(channel, _OPENING.format(hero=hero, friend=friend))
    await gm.slash(channel, "map go", name=_NAME)
    return channel, [player]
