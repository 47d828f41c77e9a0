"""The shop, through the real bot."""

import json

import pytest

from turnkeeper.play.shop import spreadsheets
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.gear.offers import Offer
from turnkeeper_rules.refusal import Refused

GEAR = RULESETS["dummies"].gear


async def test_players_trade_by_themselves_but_not_in_a_fight(server):
    gm, ann = server.gm, server.ann
    await server.dance()
    await ann.refused("item buy", "no shop yet", name="axe")
    await ann.refused("shop set", "Only a GM", items="axe 0")
    await gm("shop set", items="axe 10, 7 rations 5")
    await gm("shop set", file=("more.csv", b"Item,Price\naxe,8\nrope,5 sp\n"), keep=True)
    assert "axe: 8 coins\nrations ×7: 5 coins\nrope: 5 sp" in await ann("shop show")
    assert await ann.suggestions("item buy", "name", "axe, ro") == ["axe, rope"]

    minted = await ann("item add", name="ruby worth 200")
    assert "ruby worth 200" in minted
    assert not minted.private
    assert "for 200 coins" in await ann("item sell", name="ruby")
    assert "for 13 coins, and has 187 coins" in await ann("item buy", name="axe, rations")
    await gm("shop set", items="none")
    await gm("undo")

    export = json.loads(await server.export())
    other = server.channel_for(gm, ann)
    export["shop"].append({"name": "gp", "price": 1})
    bad = ("c.json", json.dumps(export).encode())
    await gm.refused("campaign import", "is money", file=bad, where=other)
    await gm("campaign import", file=("c.json", await server.export()), where=other)
    assert "rope: 5 sp" in await gm("shop show", where=other)

    await gm("encounter start")
    await ann("encounter join")
    await ann.refused("item sell", "no shop in a fight", name="axe")


async def test_a_thread_is_no_way_out_of_a_dungeon(server):
    gm, ann, thread = server.gm, server.ann, server.thread()
    await server.dance()
    await ann("item add", name="ruby worth 5")
    await gm("map new", size="5x5")
    await gm("map save", name="Crypt")
    await gm("map go", name="Crypt")
    await ann.refused("item sell", "is on the map", name="ruby")
    await ann.refused("item sell", "another channel's map", name="ruby", where=thread)
    await gm("map leave")
    assert "for 5 coins" in await ann("item sell", name="ruby", where=thread)


@pytest.mark.parametrize(
    "text",
    [
        "Prices\n\nLb;Item;Cost (sp);Per\n;Arms;;\n3;Crossbow, light;25 gp;\n1;rations;50,0;7\n",
        '"Crossbow, light",25\n7 rations,5.00\nTotal,30\n',
    ],
)
def test_a_spreadsheet(text):
    offers, _ = spreadsheets.read(GEAR, text.encode())
    assert offers == [Offer("Crossbow light", 2500), Offer("rations", 500, 7)]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Item;Price\naxe;1.500", "row 2. “1.500” is not an amount"),
        ("Item,Price\naxe,1,500", "more cells than the header"),
        ("Item,Price,Value\naxe,1,2", "Keep one such column"),
        ("Item,Price,Per\n7 rations,5,1", "the count 1 as well"),
        ("axe,3,10", "columns Item and Price"),
    ],
)
def test_an_unclear_spreadsheet_is_refused(text, reason):
    with pytest.raises(Refused, match=reason):
        spreadsheets.read(GEAR, text.encode())
