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
