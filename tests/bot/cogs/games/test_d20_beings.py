"""Summoned and transformed creatures in a stored campaign."""

import json

DRUID = (
    "hp 40, ac 12, init +30, level 9, wis 18, slots 4/3/3/3/1; spells Conjure Animals, Polymorph"
)


async def fight(server):
    await server.gm("campaign start", ruleset="d20")
    await server.ann("character create", name="Ada", stats=DRUID)
    await server.gm("encounter start")
    await server.ann("encounter join")
    await server.gm("encounter add", name="Ogre")
    await server.gm("encounter begin", faces=[10, 1])


async def move(server):
    file = "campaign.json", await server.export()
    server.channel = server.guild.create_text_channel("new")
    await server.gm("campaign import", file=file)
    await server.gm("encounter resume")


async def names(server):
    return sorted(entry["name"] for entry in json.loads(await server.export())["characters"])


async def test_a_summoning_survives_undo_and_an_import(server):
    await fight(server)
    await server.ann("cast", spell="Conjure Animals (Polar Bear)", faces=[5])
    assert await names(server) == ["Ada", "Ogre", "Polar Bear"]
    await server.gm("undo")
    assert await names(server) == ["Ada", "Ogre"]
    await server.ann("cast", spell="Conjure Animals (Polar Bear)", faces=[5])
    await move(server)
    assert await names(server) == ["Ada", "Ogre", "Polar Bear"]
    await server.gm("condition remove", target="Ada", name="concentrating")
    assert await names(server) == ["Ada", "Ogre"]


async def test_the_summoned_do_not_wait_for_the_gm(server):
    await fight(server)
    await server.ann("cast", spell="Conjure Animals (Polar Bear)", faces=[5])
    await server.ann("done", faces=[1, 1])
    assert list(await server.up()) == ["Ogre"]


async def test_a_shape_survives_an_import(server):
    await fight(server)
    await server.ann("cast", spell="Polymorph (Brown Bear)", target="Ada")
    await move(server)
    assert (await server.creature("Ada")).sheet.hp == 34
    await server.gm("condition remove", target="Ada", name="transformed")
    assert (await server.creature("Ada")).sheet.hp == 40
