"""A wizard and a cleric against the compendium's monsters, which the bot plays."""

import random

import pytest

from tests.support.scripted_table import Script
from turnkeeper_rules.games.d20.actions import library

CASTER = "hp 900, ac 16, con 14, int 20, wis 20, level 13, slots 4/3/3/3/2/1/1"
WIZARD = "Fire Bolt, Fireball, Misty Step, Polymorph, Banishment, Wall of Fire, Conjure Animals"
CLERIC = "Sacred Flame, Spirit Guardians, Revivify"


@pytest.fixture(autouse=True)
async def party(server, monkeypatch):
    """The dice are seeded, once any faces that a test gives are used up."""
    seeded, scripted = random.Random(1), Script.__call__
    monkeypatch.setattr(
        Script,
        "__call__",
        lambda die, sides: scripted(die, sides) if die.faces else seeded.randint(1, sides),
    )
    await server.gm("campaign start", ruleset="d20")
    await server.gm("campaign set", option="monsters", value="auto")
    await server.ann("character create", name="Wiz", stats=f"{CASTER}, casts int; spells {WIZARD}")
    await server.ben("character create", name="Cle", stats=f"{CASTER}, casts wis; spells {CLERIC}")


async def fight(server, *foes, mapped=False):
    await server.gm("encounter start")
    await server.ann("encounter join", initiative=30)
    await server.ben("encounter join", initiative=29)
    for foe in foes:
        await server.gm("encounter add", name=foe)
    if mapped:
        await server.gm("map new", size="20x12")
        await server.gm("map place", who="party", at="C5")
        await server.gm("map place", who="foes", at="K5")
    return await server.gm("encounter begin")


async def move_campaign(server):
    await server.restart()
    file = "campaign.json", await server.export()
    server.channel = server.guild.create_text_channel("new")
    await server.gm("campaign import", file=file)
    await server.gm("encounter resume")


def story(server):
    return "\n".join(post.text for post in server.posts())


@pytest.mark.parametrize("mapped", [False, True])
async def test_wolves_then_a_troll_and_a_mage_then_a_dragon(server, mapped):
    casters = {"Wiz": (server.ann, "Fire Bolt"), "Cle": (server.ben, "Sacred Flame")}
    for foes in (["Wolf"] * 3, ["Troll", "Mage"], ["Adult Red Dragon"]):
        await fight(server, *foes, mapped=mapped)
        await server.ann("done")
        inside = {} if mapped else {"target": "foes"}
        await server.ben("cast", spell="Spirit Guardians (radiant)", done=True, **inside)
        while (context := await server.context()).encounter:
            player, cantrip = casters[next(iter(await server.up()))]
            left = [c for c in context.table.fighters if not (c.player or c.has("dead"))]
            await player("cast", spell=cantrip, target=left[-1].name, done=True)
        await server.gm("rest", kind="long")
    told = story(server)
    assert told.count("The fight is over") == 3
    for words in ("Troll does not regenerate", "Troll is dead", "Mage uses", "Fire Breath"):
        assert words in told
    assert "Cle's Spirit Guardians: " in told


async def test_the_cast_menu_asks_for_a_beast_and_offers_allies(server):
    form = await server.ann.choose(
        await server.ann.click(await fight(server, "Ogre"), "Cast"), "Polymorph (level 4)"
    )
    assert "takes the shape of: Giant Ape" in await server.ann.submit(
        form, target="Cle", text="giant ape"
    )


@pytest.mark.parametrize(("typed", "count"), [("Polar Bear", 2), ("", 4)])
async def test_the_cast_menu_summons_at_a_level(server, typed, count):
    menu = await server.ann.click(await fight(server, "Ogre"), "Cast")
    levels = await server.ann.choose(menu, "Conjure Animals (level 3)")
    await server.ann.submit(await server.ann.click(levels, "Level 5 (2 left)"), text=typed)
    names = [fighter.name for fighter in (await server.context()).table.fighters]
    assert sum(name.startswith(typed or "Dire Wolf") for name in names) == count


async def test_the_cast_menu_asks_for_a_square(server):
    menu = await server.ann.click(await fight(server, "Ogre", mapped=True), "Cast")
    for typed, why in (("T12", "reaches 30 ft"), ("Z99", "map"), ("up", "not one square")):
        form = await server.ann.choose(menu, "Misty Step (level 2)")
        await server.refusal(server.ann.submit(form, text=typed), why)
    form = await server.ann.choose(menu, "Misty Step (level 2)")
    assert "Wiz is at E8" in await server.ann.submit(form, text="e8")


async def test_the_cast_menu_offers_the_dead(server):
    await fight(server, "Ogre")
    await server.gm("damage", target="Wiz", amount="1800")
    menu = await server.ben.click(await server.ben("encounter show"), "Cast")
    await server.ben.choose(menu, "Revivify (level 3)")
    assert (await server.creature("Wiz")).sheet.hp == 1
    assert library.slots_left(await server.creature("Cle"))[3] == 2


async def test_the_bot_does_not_play_characters_that_wait_to_be_claimed(server):
    await fight(server, "Ogre")
    await move_campaign(server)
    assert "played by the bot" not in story(server)
    await server.ann("character claim")
    await server.ann("cast", spell="Fire Bolt", target="Ogre")


async def test_a_multiattack_stops_at_one_who_is_swallowed(server):
    await fight(server, "Purple Worm")
    worm = {"as": "Purple Worm", "anyway": True}
    told = await server.gm("attack", target="Wiz", faces=[18, 1, 1, 1, 1], **worm)
    assert "swallowed" in told
    assert "with Tail Stinger" not in told
    await move_campaign(server)
    await server.gm("damage", target="Purple Worm", amount="400")
    assert not (await server.creature("Wiz")).has("swallowed")


async def test_the_cast_menu_burns_a_fallen_troll(server):
    await fight(server, "Troll")
    await server.gm("damage", target="Troll", amount="200 slashing")
    menu = await server.ann.click(await server.ann("encounter show"), "Cast")
    await server.ann.choose(menu, "Fire Bolt (cantrip)", faces=[15])
    await server.ann("done")
    await server.ben("done")
    assert "Troll is dead" in story(server)


async def test_a_party_can_leave_a_troll_that_it_cannot_burn(server):
    await fight(server, "Troll")
    await server.gm("damage", target="Troll", amount="200 slashing")
    await move_campaign(server)
    await server.gm("encounter next")
    await server.gm("encounter next")
    assert (await server.creature("Troll")).sheet.hp == 10
    assert "The fight ends" in await server.gm("encounter end")
