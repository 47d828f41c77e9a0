"""A list, a family or a side, wherever a command takes a creature."""

import re

import pytest

from tests.support.server import GOBLIN

GOBLINS = [f"Goblin {number}" for number in range(1, 5)]


async def crowd(server, **options):
    """Brak, Mira, and then four goblins of 13 HP in one turn."""
    await server.dance()
    await server.gm("encounter start")
    await server.gm("encounter join", character="party")
    await server.gm("encounter add", name="Goblin", stats=GOBLIN, count=4, together=True, **options)
    return await server.gm("encounter begin", faces=[12, 6, 1])


async def hp(server, *names):
    return [(await server.creature(name)).sheet.hp for name in names]


async def test_a_fireball_is_one_command_and_one_undo(server):
    await crowd(server)
    before = await server.rows()
    post = await server.gm(
        "damage", target="Goblins", amount="2d6", save="bad 8", half=True, faces=[4, 5, 8, 7, 1, 12]
    )
    assert "Damage: 9 (2d6: 4, 5)" in post
    assert await hp(server, *GOBLINS) == [9, 4, 4, 9]
    await server.gm("undo")
    assert await server.rows() == before


async def test_saves_in_dummies_are_rolled_in_the_order_named_and_cost_nothing(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Ada", stats="dex 10")
    await server.ben("character create", name="Pip", stats="dex 10")
    await server.gm("encounter start")
    await server.gm("encounter join", character="Ada and Pip")
    await server.gm("encounter begin", faces=[10])
    up = await server.up()
    await server.gm(
        "damage",
        target="Pip, Ada",
        amount="3 afflictions",
        save="dex 1",
        half=True,
        faces=[1, 2, 1, 20],
    )
    assert [(await server.creature(n)).sheet.afflictions for n in ("Pip", "Ada")] == [1, 3]
    await server.gm("condition add", target="party", name="prone", save="dex", faces=[20, 1])
    assert [(await server.creature(n)).has("prone") for n in ("Ada", "Pip")] == [True, False]
    await server.gm("check", ability="dex", as_="party", faces=[1, 1])
    assert await server.up() == up


@pytest.mark.parametrize(
    ("typed", "hurt"),
    [
        ("all goblins", GOBLINS),
        ("the foes", GOBLINS),
        ("Goblins (4)", GOBLINS),
        ("goblin 1, 3-4, Mira", ["Goblin 1", "Goblin 3", "Goblin 4", "Mira"]),
        ("party", ["Brak", "Mira"]),
        ("mir; Goblin 2 & goblin 2", ["Mira", "Goblin 2"]),
        ("everyone", ["Brak", "Mira", *GOBLINS]),
    ],
)
async def test_what_a_group_can_be(server, typed, hurt):
    await crowd(server)
    post = await server.gm("damage", target=typed, amount="1")
    assert [
        line[2:].split(" takes")[0] for line in post.text.splitlines() if "takes" in line
    ] == hurt


async def test_a_bad_group_is_refused_whole_and_a_bare_family_is_asked_about(server):
    await crowd(server)
    await server.gm.refused("damage", "“Zed”", target="Brak, Zed", amount="1")
    await refused_after_a_roll(server, "needs a difficulty", save="bad")
    await refused_after_a_roll(server, "“luck”", save="luck 3")
    await refused_after_a_roll(server, "“save”", half=True)
    asked = await server.gm.refused("damage", "or all of them", target="Goblin", amount="2")
    assert asked.buttons == ["Goblins", *GOBLINS]
    await server.gm.click(asked, "Goblins")
    assert await hp(server, *GOBLINS) == [11] * 4


async def refused_after_a_roll(server, because, **options):
    server.die.faces = [5]
    await server.gm.refused("damage", because, target="foes", amount="1", **options)


async def test_a_whole_name_wins_and_the_dead_are_left_out(server):
    await crowd(server)
    await server.gm("condition add", target="Goblin 4", name="dead")
    assert "Goblin 4" not in await server.gm("damage", target="Goblins", amount="1")
    await server.gm("encounter add", name="Goblins", stats=GOBLIN, faces=[1])
    assert "Goblin 1" not in await server.gm("damage", target="Goblins", amount="1")


async def test_a_players_groups_know_of_no_hidden_monster(server):
    await crowd(server)
    await server.gm("encounter add", name="Goblin", stats=GOBLIN, hidden=True, faces=[1])
    await server.gm(
        "encounter add", name="Wolf", stats=GOBLIN, count=2, hidden=True, together=True, faces=[1]
    )
    offered = await server.ann.actor.autocomplete(server.channel, "heal", "target", "")
    assert [each["name"] for each in offered][:3] == ["Goblins (4)", "party (2)", "foes (4)"]
    refusals = [
        await server.ann.refused("heal", "no creature called", target=each)
        for each in ("Wolves", "Wulves")
    ]
    assert refusals[0].text.replace("Wolves", "Wulves") == refusals[1].text
    assert "Wol" not in await server.ann("encounter show")
    await server.gm("encounter reveal", name="Wolves")
    assert "Wolves" in await server.ann("encounter show")


async def test_the_other_commands_take_groups(server):
    await crowd(server)
    await server.gm("item add", name="2 torches", as_="party")
    await server.gm("orders set", target="Goblin 1", as_="Brak, Mira")
    await server.gm("damage", target="party", amount="5")
    await server.gm("heal", target="party", amount="1d4", faces=[3])
    await server.gm("condition add", target="Mira", name="wet")
    await server.gm("condition add", target="party", name="wet")
    for name in ("Brak", "Mira"):
        each = await server.creature(name)
        assert (each.items[-1].count, bool(each.orders), each.has("wet")) == (2, True, True)
    assert await hp(server, "Brak", "Mira") == [13, 12]
    await server.gm("item drop", name="1 torch", as_="Mira")
    await server.gm.refused("item drop", "only 1 of torch", name="2 torches", as_="Brak, Mira")
    await server.ann.refused("item add", "Mira is not yours", name="rope", as_="Brak, Mira")
    await server.gm("condition remove", target="all", name="wet")
    await server.gm("character assign", name="Goblin 1, Goblin 2", player=server.ben)
    assert (await server.creature("Goblin 2")).player == (await server.creature("Mira")).player


async def test_monsters_together_share_one_row_one_turn_and_one_ping(server):
    assert "Goblin 1-4 · unhurt" in await crowd(server)
    await server.gm("damage", target="Goblin 2", amount="1")
    await server.ann("done")
    called = await server.ben("done")
    assert (called.pings, list(await server.up())) == ([server.gm.id], GOBLINS)
    assert "Goblin 1, 3-4 · unhurt" in called
    await server.gm("attack", target="Brak", as_="Goblins", done=True, faces=[1] * 4)
    assert list(await server.up()) == ["Brak"]


async def test_a_crowd_with_the_same_actions_left_is_named_once(server):
    await crowd(server)
    await server.ann("done")
    await server.ben("done")
    post = await server.gm("attack", target="Brak", as_="Goblin 2", faces=[1])
    assert re.search(r"Goblin 2: [12] actions? left · Goblin 1, 3-4: 3 actions left$", post.text)


async def test_a_removed_monsters_number_is_not_used_again(server):
    await crowd(server)
    assert "Goblin 1-4 leave the fight." in await server.gm("encounter remove", name="Goblins")
    assert "Goblin 5 joins" in await server.gm(
        "encounter add", name="Goblin", stats=GOBLIN, faces=[1]
    )


async def test_a_bestiary_monster_under_another_name(server):
    await server.dance()
    await server.gm("bestiary save", name="Imp", stats="kick 7, bad 2, smart 1")
    await server.gm("encounter start")
    await server.gm("encounter add", name="Gary", like="imp")
    await server.gm("encounter add", name="Boss", like="imp", stats="bad 9")
    gary, boss = [(await server.creature(name)).sheet for name in ("Gary", "Boss")]
    assert (gary.kick_ass, gary.bad_ass, boss.kick_ass, boss.bad_ass) == (7, 2, 7, 9)
    await server.gm.refused("encounter add", "“xorn”", name="Al", like="xorn")


async def test_as_names_the_family_even_if_the_first_has_no_number(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.gm("encounter start")
    for _ in range(2):
        await server.gm("encounter add", name="Rat", stats="str 5")
    await server.gm("encounter begin", faces=[5])
    assert (await server.gm("act", what="hiss", as_="Rat")).text.count("hiss") == 2
    assert (await server.gm("act", what="hiss", as_="Rat 1")).text.count("hiss") == 1
