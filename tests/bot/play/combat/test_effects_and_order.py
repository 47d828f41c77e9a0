"""Effects, delays and readied actions through the commands, and in an export."""

import json

from tests.support.server import GOBLIN


async def test_an_effect_is_shown_and_only_a_gm_lifts_one_that_hinders(server):
    await server.dance()
    await server.fight()
    added = await server.gm("condition add", target="Mira", name="asleep", rounds=2)
    assert "Mira is asleep for 2 rounds: no actions, helpless." in added
    for shown in (await server.ben("character show"), await server.ben("encounter show")):
        assert "asleep (2; no actions, helpless)" in shown
    await server.ben.refused(
        "condition remove", "Only a GM can lift the condition asleep", target="Mira", name="asleep"
    )
    await server.ann.refused(
        "condition add",
        "Only a GM can give a condition that heals",
        target="Brak",
        name="x",
        effect="9 healing",
    )
    await server.ann("condition add", target="Brak", name="aiming", effect="+1 attacks")
    await server.ann("condition remove", target="Brak", name="aiming")
    assert (await server.ann("done")).pings == [server.gm.id]


async def test_a_hidden_monsters_conditions_and_place_stay_hidden(server):
    await server.dance()
    await server.fight()
    await server.gm("encounter add", name="Lurk", stats=GOBLIN, hidden=True, faces=[9])
    await server.gm("condition add", target="Lurk", name="stunned", effect="1 damage")
    assert (
        await server.gm("damage", target="Lurk", amount="1d4", save="bad 8", faces=[1, 1])
    ).private
    assert "Lurk" not in await server.ann.refused("delay", "no creature in this fight", after="Lur")
    await server.ann("done")
    assert "to after Brak" in await server.gm("encounter order", name="Goblin", after="Lurk")
    log = await server.ann("log")
    assert ("Lurk" in log, "stunned" in log, "Damage" in log) == (False, False, False)


async def test_all_of_it_survives_an_export_and_an_import(server):
    await server.dance()
    await server.fight()
    await server.gm("encounter add", name="Rat", stats=GOBLIN, count=2, together=True, faces=[4])
    await server.gm("condition add", target="Goblin", name="ill", rounds=3, effect="2 damage")
    assert "ready: the door" in await server.ann("ready", what="the door")
    await server.ben("delay", after="Goblin")
    await server.gm("encounter order", name="Brak", after="Mira")
    file = await server.export()
    assert json.loads(file)["encounters"][0]["order"] == ["Brak", "Rats", "Goblin", "Mira"]

    server.channel = server.guild.create_text_channel("copy")
    await server.gm("campaign import", file=("game.json", file))
    assert "ready: the door" in await server.gm("encounter resume")
    assert "Goblin takes 2 damage" in await server.gm("encounter next")
    seen = []
    for _ in range(4):
        await server.gm("encounter next")
        seen.append(next(iter(await server.up())))
    assert seen == ["Mira", "Rat 1", "Goblin", "Mira"]
