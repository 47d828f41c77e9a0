"""A GM prepares a dungeon and a shop, and is then never heard from."""

import random

from tests.support.map_files import dungeon
from turnkeeper_rules.core.gear import purse

HERO = "str 14, dex 12, fighting 5, max injuries 6"
LAIRS = "Bandit. Loot: ruby worth 200"


def count_interactions(monkeypatch, person):
    """Return a list that grows by each command, press, pick and form that a person sends."""
    sent, actor_type = [], type(person.actor)

    def counting(send):
        def counted(actor, *arguments, **options):
            if actor is person.actor:
                sent.append(arguments)
            return send(actor, *arguments, **options)

        return counted

    for name in ("slash", "click", "select", "submit_modal"):
        monkeypatch.setattr(actor_type, name, counting(getattr(actor_type, name)))
    return sent


async def prepare(gm, file):
    await gm("campaign start", ruleset="dummies")
    await gm("campaign set", option="players_lead", value="on")
    await gm("map import", file=("vault.json", file))
    await gm("table save", name="Lairs", rows=LAIRS)
    await gm("map stock", at="all", table="Lairs")
    await gm("map save", name="Vault")
    await gm("shop set", items="sword 10, leather armor 8, 7 rations 5, 5 torches 1")


async def agree_on(server, command, **options):
    return await server.ben.click(await server.ann(command, **options), "Agree")


async def press(server, word):
    """Press the newest button that has this word."""
    offered = ((post, label) for post in reversed(server.posts()) for label in post.buttons)
    return await server.ann.click(*next(pair for pair in offered if word in pair[1]))


async def test_the_party_shops_travels_clears_a_dungeon_sells_and_rests(server, monkeypatch):
    ann, ben, dice = server.ann, server.ben, random.Random(1)
    server.env.bot.services.pipeline.die = lambda sides: dice.randint(1, sides)
    by_gm = count_interactions(monkeypatch, server.gm)
    await prepare(server.gm, dungeon())
    assert len(by_gm) == 7

    for player, name in ((ann, "Ada"), (ben, "Bo")):
        await player("character create", name=name, stats=HERO)
        await player("item add", name="30 coins")
        assert "has 7 coins" in await player("item buy", name="sword, leather armor, rations")
        await player("orders set", when="always")
    assert "arrive at B3" in await agree_on(server, "travel", days=1, to="Vault")
    await ann.refused("item sell", "no shop", name="sword")

    await press(server, "Go on")
    await ann("move", to="I3", as_="party")
    for _ in range(10):
        if "J3" in await press(server, "Search"):
            break
    await press(server, "Go on")
    await ann("move", to="L3", as_="party")
    table = (await server.context()).table
    assert sum("Bandit appears!" in post for post in server.posts()) == len(table.map.rooms) == 3
    assert (table.fight, table.board.waiting) == (None, ())
    assert "Ada takes ruby worth 200 ×3" in await ann("item take", name="all")

    await agree_on(server, "travel", days=1, to="Home")
    assert "for 600 coins" in await ann("item sell", name="treasure")
    before = (await server.creature("Ada")).sheet.clock
    assert "14 days of rest" in await agree_on(server, "rest", days=14)
    table, ada = (await server.context()).table, await server.creature("Ada")
    assert (ada.sheet.clock - before) // (24 * 60) == 14
    assert purse.total(table, [ada]) > 600_00
    assert len(by_gm) == 7
