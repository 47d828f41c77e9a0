"""Giving orders, keeping them, and who is told."""

import pytest

from tests.support.server import GOBLIN
from turnkeeper_rules.core.model.state import Orders


@pytest.fixture
async def gm(server):
    await server.dance(deadline="1h", hide_monsters="off")
    await server.fight()
    return server.gm


async def orders_of(server, name, where=None):
    return (await server.creature(name, where)).orders


async def test_a_second_order_changes_only_what_it_gives(server, gm):
    await server.ann("orders set", target="weakest", style="guard mira")
    told = await server.ann("orders set", flee="reeling")
    assert "attack the weakest foe. Stay by Mira" in told
    assert "Flee when reeling" in told


async def test_a_new_target_resets_the_weapon_and_keeps_the_style(server, gm):
    await server.ben("orders set", weapon="unarmed", style="keep", when="turn")
    await server.ben("orders set", target="Goblin")
    goblin = await server.creature("Goblin")
    assert await orders_of(server, "Mira") == Orders(target=goblin.id, style="keep away")


async def test_a_name_wins_over_a_preference(server, gm):
    await gm("encounter add", name="Weakest", stats=GOBLIN, faces=[1])
    assert "attack Weakest, or else" in await server.ann("orders set", target="weakest")


async def test_styles_are_suggested_and_checked(server, gm):
    assert await server.ann.suggestions("orders set", "style", "gu") == ["guard Mira"]
    await server.ann.refused("orders set", "is no style", style="guard")
    await server.ann.refused("orders set", "no ally of Brak", style="guard Goblin")


async def test_only_a_manner_outlasts_the_fight(server, gm):
    await server.ann("orders set", target="Goblin")
    await server.ben("orders set", target="Goblin", style="hold", spend=True)
    await gm("encounter end")
    assert await orders_of(server, "Brak") is None
    assert await orders_of(server, "Mira") == Orders(style="hold", spend=True)


async def test_a_monsters_orders_are_the_gms_secret(server, gm):
    posted = len(server.posts())
    assert (await gm("orders set", as_="Goblin", target="casters")).private
    assert "casters first" in await gm("log")
    for command in ("log", "recap"):
        assert "orders" not in await server.ann(command)
    assert "orders" not in await server.ann("character show", name="Goblin")
    assert (await gm("orders clear", as_="Goblin")).private
    assert (await gm("undo")).private
    assert all(post.private for post in server.posts()[posted:])
    assert "orders" not in await server.ann("encounter show")
    assert await orders_of(server, "Goblin") == Orders(prefers="casters")


async def test_the_bestiary_hands_orders_down(server, gm):
    await gm("bestiary save", name="Kobold", stats=GOBLIN)
    await gm.refused("orders set", "cannot name a creature", as_="Kobold", target="Brak")
    await server.ann.refused("orders set", "no creature called", as_="Kobold", flee="reeling")
    assert (await gm("orders set", as_="Kobolds", flee="bloodied")).private
    await gm("bestiary save", name="Kobold", stats="kick 1, bad 1, smart 1")
    await gm("encounter add", name="Kobold", faces=[1])
    await gm("orders set", as_="Kobold", style="hold", bestiary=True)
    await gm("encounter add", name="Chief", like="kob", faces=[1])
    assert await orders_of(server, "Chief") == Orders(flee="bloodied", style="hold")
    await gm("orders clear", as_="Kobold", bestiary=True)
    assert "Orders" not in await gm("bestiary list")


async def test_orders_survive_export_and_import(server, gm):
    await gm("bestiary save", name="Kobold", stats=GOBLIN)
    await gm("orders set", as_="Kobold", style="charge")
    await server.ann("orders set", style="guard Mira")
    file, other = ("all.json", await server.export()), server.guild.create_text_channel("new")
    await gm("campaign import", file=file, where=other)
    assert "Close to melee" in await gm("bestiary list", where=other)
    assert "Stay by Mira" in await gm("character show", name="Brak", where=other)
    await gm("bestiary delete", name="Kobold")
    await gm("bestiary import", file=file)
    assert "Close to melee" in await gm("bestiary list")
