"""Numbering monsters, so that no name gives a hidden one away or stands in a character's way."""

import json

import pytest

from tests.support.server import BRAK, GOBLIN


async def names(server, where=None, *, hidden=False):
    table = (await server.context(where)).table
    return [each.name for each in table.fighters if each.is_monster and each.hidden == hidden]


async def opened(server):
    await server.dance()
    await server.gm("encounter start")


async def add(server, name="Goblin", **options):
    return await server.gm("encounter add", name=name, stats=GOBLIN, **options)


async def as_the_release_stored_them(server, **hidden_by_number):
    """Import a fight of Goblin 1 and up, of which some are hidden under their numbers."""
    await opened(server)
    await add(server, count=len(hidden_by_number))
    export = json.loads(await server.export())
    for each in export["characters"]:
        each["hidden"] = hidden_by_number.get(each["name"].replace("Goblin ", "g"), False)
    server.channel = server.guild.create_text_channel("new")
    await server.gm("campaign import", file=("old.json", json.dumps(export).encode()))
    await server.gm("encounter resume")


@pytest.mark.parametrize("lurking", [1, 3])
@pytest.mark.parametrize(
    ("counts", "shown"),
    [((1, 1), ["Goblin", "Goblin 2"]), ((2, 1), ["Goblin 1", "Goblin 2", "Goblin 3"])],
)
async def test_the_shown_are_numbered_as_if_none_were_hidden(server, lurking, counts, shown):
    await opened(server)
    for count in counts:
        await add(server, count=lurking, hidden=True)
        await add(server, count=count)
    assert await names(server) == shown
    assert await names(server, hidden=True) == [
        f"Goblin (hidden) {number + 1}" for number in range(2 * lurking)
    ]
    assert not any("hidden" in post for post in server.posts())


async def test_the_hidden_take_the_next_numbers_as_they_appear(server):
    await opened(server)
    await add(server, count=4, hidden=True)
    await server.gm("encounter reveal", name="Goblin (hidden) 3")
    assert await names(server) == ["Goblin"]
    await server.gm("damage", target="Goblin (hidden) 4", amount="1")
    await server.gm("say", text="Boo.", as_="Goblin (hidden) 4")
    assert (await server.creature("Goblin 2")).sheet.hp == 12
    await server.gm("encounter reveal", name="Goblin")
    assert await names(server) == ["Goblin 3", "Goblin 4", "Goblin", "Goblin 2"]
    assert not any("hidden" in post for post in server.posts())
    assert "hidden" not in await server.ann("log")
    assert "Goblin 2 appears! It was Goblin (hidden) 4." in await server.gm("log")


async def test_a_pack_revealed_together_is_numbered_from_one(server):
    await opened(server)
    await add(server, count=2, hidden=True)
    await add(server, "Agent 47", hidden=True)
    await server.gm("encounter reveal", name="goblin")
    await server.gm("encounter reveal", name="Agent 47")
    assert await names(server) == ["Goblin 1", "Goblin 2", "Agent 47"]


async def test_a_hidden_family_acts_as_one_and_can_be_named_afterwards(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Ada", stats="max_injuries 9, monstrous")
    await server.gm("encounter start")
    await server.ann("encounter join")
    await server.gm("encounter add", name="Goblin", count=2, hidden=True)
    await server.gm("encounter begin", faces=[1, 20])
    assert "Goblin (hidden)" in await server.gm.suggestions("attack", "as")
    await server.gm("move", as_="Goblin")
    await server.gm("move", as_="Goblins")
    assert await server.up() == {"Goblin": 1, "Goblin 2": 1}


async def test_a_number_stored_by_the_release_fills_its_gap(server):
    await as_the_release_stored_them(server, g1=True, g2=True, g3=False)
    await server.gm("encounter reveal", name="Goblin 2")
    await server.gm("encounter reveal", name="Goblin")
    assert await names(server) == ["Goblin 1", "Goblin 2", "Goblin 3"]


async def test_a_number_stored_by_the_release_opens_no_gap(server):
    await as_the_release_stored_them(server, g1=False, g2=True, g3=True, g4=True)
    await server.gm("encounter reveal", name="Goblin 4")
    await add(server)
    assert await names(server) == ["Goblin 1", "Goblin 2", "Goblin 3"]
    await server.gm("encounter reveal", name="Goblin")
    assert sorted(await names(server)) == [f"Goblin {number}" for number in range(1, 6)]


@pytest.mark.parametrize("imported", [False, True])
@pytest.mark.parametrize("elsewhere", [False, True])
async def test_a_new_character_keeps_a_monsters_name(server, imported, elsewhere):
    await server.dance()
    where = server.thread() if elsewhere else None
    await server.fight(where)
    if imported:
        sheet = b"name,kick,bad,smart\ngoblin,4,3,2\n"
        made = await server.ann("character import", file=("new.csv", sheet))
    else:
        made = await server.ann("character create", name="goblin", stats=BRAK)
    assert "The other Goblin is now Goblin 2." in made
    assert "15/15 HP" in await server.ann("character show", name="Goblin", where=where)
    await server.gm("undo")
    assert await names(server, where) == ["Goblin"]


async def test_an_assigned_monster_keeps_its_name(server):
    await opened(server)
    await add(server)
    thread = server.thread()
    await server.fight(thread)
    await server.gm("character assign", name="Goblin", player=server.ann)
    assert await names(server, thread) == ["Goblin 2"]


@pytest.mark.parametrize("side", ["foes", "party"])
@pytest.mark.parametrize("name", ["Shade", "S" * 80])
async def test_a_hidden_namesake_gives_way_unseen(server, side, name):
    await opened(server)
    await add(server, name, hidden=True, side=side)
    made = await server.ann("character create", name=name, stats=BRAK)
    assert made.text.splitlines()[0].startswith(f"{name} joins the campaign")
    assert "other" not in made
    assert "hidden" not in await server.ann("log")
    assert "15/15 HP" in await server.gm("character show", name=name)


@pytest.fixture
async def mob(server):
    """Goblin and Goblin 2, who are up together, so that the first one's name means both."""
    await opened(server)
    await server.ann("encounter join")
    await add(server, count=2, together=True)
    await server.gm("character rename", name="Goblin 1", to="Goblin")
    await server.gm("encounter begin", faces=[1, 12])
    assert list(await server.up()) == ["Goblin", "Goblin 2"]
    return server


async def test_a_form_for_the_unnumbered_one_of_a_mob_is_for_that_one(mob):
    gm = mob.gm
    await gm.submit(await gm("character note", name="Goblin 1"), notes="Limps.")
    await gm.submit(await gm("character set", name="Goblin 1"), stats="kick 5")
    assert "Halt" in await gm.submit(await gm("say", as_="Goblin 1"), text="Halt")
    first, second = await mob.creature("Goblin"), await mob.creature("Goblin 2")
    assert (first.notes, second.notes) == ("Limps.", "")
    assert (first.sheet.kick_ass, second.sheet.kick_ass) == (5, 2)


async def test_a_kill_that_the_unnumbered_one_of_a_mob_confirms_is_its_alone(mob):
    await mob.gm("condition add", target="Brak", name="helpless")
    asked = await mob.gm("kill", target="Brak", as_="Goblin 1")
    await mob.gm.click(asked, "Kill", faces=[1])
    left = await mob.up()
    assert left["Goblin"] < left["Goblin 2"] == 3
