"""Saved maps: going to one, stairs, travel, and finding it as it was left."""

from tests.support.map_files import dungeon
from turnkeeper_rules.catalog import RULESETS


async def prepare(server, ruleset):
    rules = RULESETS[ruleset]
    await server.gm("campaign start", ruleset=ruleset)
    await server.gm("campaign set", option="players_lead", value="on")
    await server.ann("character create", name="Hero", stats=next(iter(rules.examples.values())))
    await server.gm("map import", file=("vault.json", dungeon()))


async def test_travel_arrives_on_the_map_of_that_place_and_leaves_it_as_it_was(server):
    await prepare(server, "dummies")
    await server.gm("item add", name="9 rations", as_="Hero")
    await server.gm("encounter start")
    await server.gm("encounter add", name="Ogre", like=RULESETS["dummies"].demo_foe, at="K2")
    await server.gm("encounter end")
    await server.gm("map save", name="Crypt")
    await server.ann.refused("map go", "no saved map to go to", name="Crypt")
    assert "Hero arrives at B3" in await server.ann("travel", days=1, to="Crypt")
    await server.gm("map door", at="F3")
    assert "leaves the map" in await server.ann("travel", days=1, to="Home")
    await server.ann.refused("map show", "no map here")
    await server.ann.refused("map go", "no saved map to go to", name="Crypt")
    await server.ann("travel", days=1, to="Crypt")
    assert "H3" in await server.ann("move", to="H3")
    assert "Og at K2" in await server.gm.click(await server.ann("map show"), "Details")


async def test_stairs_lead_down_and_back_and_can_be_undone(server):
    await prepare(server, "dance")
    await server.gm("map stock", at="D3", stairs="Cellar")
    await server.gm("map save", name="Crypt")
    await server.gm("map new", size="5x5")
    await server.gm.refused("map save", "already", name="crypt")
    await server.gm("map save", name="Cellar", entrance="E5")
    await server.gm("map go", name="Crypt")
    await server.ann.refused("map go", "Nobody stands on stairs")
    assert await server.ann.suggestions("map go", "name") == []
    moved = await server.ann("move", to="D3")
    assert "arrives at E5" in await server.ann.click(moved, "🪜 Take the stairs")
    assert "arrives at D3" in await server.ann("map go")
    await server.gm("undo")
    assert "E5" in await server.ann("map show")
    await server.ann("map leave")
    await server.gm("map new")
    assert "arrives at E5" in await server.ann("map go", name="Cellar")
    await server.gm("map new")
    assert (await server.gm("map list")).text.count("saved") == 2
