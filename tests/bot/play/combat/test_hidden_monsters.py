"""What players must not learn of the GM's monsters."""

import re

from tests.support.server import BRAK


async def all_that_a_player_sees(server):
    ann = server.ann
    shown = [post.text for post in server.posts()]
    for command in ("encounter show", "recap", "turns", "character list", "campaign show", "help"):
        shown.append((await ann(command)).text)
    page = await ann("log")
    shown += [page.text, (await (await ann.click(page, "Download")).file()).decode()]
    for command, option in (
        ("attack", "target"),
        ("attack", "as"),
        ("heal", "target"),
        ("character show", "name"),
        ("encounter add", "name"),
        ("encounter add", "side"),
        ("encounter remove", "name"),
        ("encounter reveal", "name"),
        ("orders set", "target"),
    ):
        shown += await ann.suggestions(command, option)
    shown += await ann.suggestions("attack", "weapon", as_="Lurk")
    shown += await ann.suggestions("condition remove", "name", target="Lurk")
    for typed in ("Lurk", "Lorker", "zzz"):
        shown.append((await ann.refused("attack", "no creature called", target=typed)).text)
        shown.append((await ann.refused("character show", "no creature called", name=typed)).text)
    return "\n".join(shown)


async def test_a_hidden_monster_is_nowhere_until_it_acts(server):
    gm = server.gm
    await server.dance()
    await server.fight()
    stats = "kick 1, bad 1, smart 1, weapon d3"
    secret = [
        await gm("encounter add", name="Lurker", stats=stats, side="cult", hidden=True, faces=[9]),
        await gm("damage", target="Lurker", amount="1"),
        await gm("condition add", target="Lurker", name="camouflaged"),
        await gm("character set", name="Lurker", stats="kick 2"),
        await gm("item add", name="garrote", as_="Lurker"),
        await gm("undo"),
        await gm("redo"),
    ]
    assert all(post.private for post in secret)
    waiting = await server.ann("done")
    assert "The GM is up" in waiting
    assert waiting.pings == [gm.id]
    assert "Lurker" in await gm.click(waiting, "Details")
    await server.refusal(server.ann.click(waiting, "Details"), "Only a GM can see the details")
    assert (await gm("done")).pings == [server.ben.id]
    await gm("undo")
    assert not re.search("Lurker|cult|camouflaged|garrote", await all_that_a_player_sees(server))

    assert "Lurker appears!" in await gm("attack", target="Brak", faces=[1])
    assert "Lurker" in await server.ann.suggestions("attack", "target")


async def test_one_press_shows_the_gm_which_hidden_monster_is_up(server):
    await server.dance()
    assert "Who is up?" not in (await server.fight()).buttons
    await server.gm("encounter add", name="Lurker", stats=BRAK, hidden=True, faces=[7])
    waiting = await server.ann("done")
    await server.refusal(server.ann.click(waiting, "Who is up?"), "Only a GM can see the details")
    shown = await server.gm.click(waiting, "Who is up?")
    assert (shown.private, "Lurker is up" in shown) == (True, True)
    assert (await server.gm.click(shown, "End turn")).pings == [server.ben.id]


async def test_revealing_a_whole_pack(server):
    await server.dance()
    await server.gm("encounter start")
    await server.gm("encounter add", name="Wolf", stats=BRAK, count=2, hidden=True)
    assert (await server.gm("encounter reveal", name="wolf")).text.count("appears") == 2
    await server.gm.refused("encounter reveal", "Nobody of that name is hidden", name="wolf")


async def test_a_namesake_gives_no_hidden_monster_away(server):
    await server.dance()
    await server.gm("encounter start")
    await server.gm("encounter add", name="Shade", stats=BRAK, hidden=True)
    await server.gm("character create", name="Spare", stats=BRAK)
    cat = server.person("cat")
    await cat("character create", name="Shade", stats=BRAK)
    assert "other Shade" not in await cat("encounter join")
    assert [each.name for each in (await server.context()).table.fighters] == [
        "Shade (hidden) 1",
        "Shade",
    ]


async def test_a_foes_numbers_are_nowhere(server):
    gm = server.gm
    await server.dance()
    await server.fight()
    await gm("encounter add", name="Ogre", stats="kick 2, bad 71, smart 0", faces=[1])
    await server.ann("attack", target="Ogre", modifier=100, faces=[5])
    await gm("heal", target="Ogre", amount="1")
    assert (await gm("character set", name="Ogre", stats="hp 68")).private
    await gm("undo")
    await gm("undo")
    assert "79/83 HP" in await gm("character show", name="Ogre")
    await gm("encounter end")
    await gm("undo")
    seen = re.sub(r"\d{4}-\d\d-\d\d \d\d:\d\d", "", await all_that_a_player_sees(server))
    assert not re.search(r"\b(71|77|83|79|80|68)\b", seen)


async def test_with_hide_monsters_off_the_numbers_show(server):
    await server.dance(hide_monsters="off")
    await server.fight()
    assert "against Armor 7" in await server.ann("attack", target="Goblin", faces=[4])
    assert "9/13 HP" in await server.ann("character show", name="Goblin")


async def test_a_foes_healing_and_checks_give_away_no_score(server):
    await server.dance()
    await server.fight()
    await server.gm("damage", target="Goblin", amount="50")
    assert "for up to 50." in await server.gm("heal", target="Goblin", amount="50")
    checked = await server.gm("check", ability="bad", as_="Goblin", difficulty=9, faces=[3])
    assert "checks Bad Ass: 4 against 9" in checked
    assert "13 of 50" in await server.gm("log")


async def test_the_table_hears_that_the_turn_has_left_a_player_for_a_hidden_monster(server):
    await server.dance()
    await server.fight()
    await server.gm("encounter add", name="Snik", stats=BRAK, hidden=True, faces=[1])
    told = await server.gm("encounter turn", name="Snik")
    assert (told.private, "The GM is up" in told, "Snik" in told) == (False, True, False)


async def test_a_familys_name_does_not_reveal_its_hidden_member(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.gm("encounter start")
    await server.gm("encounter add", name="Bandit", stats="str 10", count=2)
    await server.gm("encounter add", name="Bandit", stats="str 10", hidden=True)
    await server.ann("character create", name="Brak", stats="str 10")
    await server.ann("encounter join")
    server.die.faces = [1, 6] * 9
    await server.gm("encounter begin")
    await server.gm("encounter turn", name="Bandit 1")
    assert "appears" not in await server.gm("move", as_="Bandit")
    await server.gm("done", as_="Bandit")
    assert list(await server.up()) == ["Brak"]
