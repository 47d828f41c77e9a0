"""Monsters that the party has not seen: under fog, between fights, and when the map changes."""

import json

from tests.support.map_files import dungeon
from tests.support.server import GOBLIN

VAULT = "vault.json", dungeon()


async def fight_in_the_hall(server):
    """Brak is at E3, next to the closed door at F3. H3 is behind it."""
    await server.dance()
    await server.gm("map import", file=VAULT)
    await server.gm("map place", who="Brak", at="E3")
    await server.gm("encounter start")
    await server.gm("encounter join", character="Brak")


async def ogre_left_behind(server):
    await fight_in_the_hall(server)
    await server.gm("encounter add", name="Imp", stats=GOBLIN, at="C3")
    await server.gm("encounter add", name="Ogre", stats=GOBLIN, at="H3")
    await server.gm("item add", name="ruby", as_="Ogre")
    return await server.gm("encounter end")


async def monsters(server, where=None):
    """Each monster here: whether it is hidden, and whether it is in the fight."""
    table = (await server.context(where)).table
    found = (creature for creature in table.creatures.values() if creature.is_monster)
    return {monster.name: (monster.hidden, table.has_joined(monster)) for monster in found}


def told(server, where=None):
    return "\n".join(post.text for post in server.posts(where))


async def test_an_unseen_monster_waits_on_its_map_with_its_gear_for_the_next_fight(server):
    await ogre_left_behind(server)
    assert await monsters(server) == {"Ogre": (True, False)}
    assert await monsters(server, server.thread()) == {}
    assert "for the next fight here: Ogre" in await server.gm("log")
    waiting = await server.rows()
    await server.gm("undo")
    assert await monsters(server) == {"Imp": (False, True), "Ogre": (True, True)}
    await server.gm("redo")
    assert await server.rows() == waiting

    await server.gm("encounter start")
    assert await monsters(server) == {"Ogre": (True, True)}
    assert [item.name for item in (await server.creature("Ogre")).items] == ["ruby"]
    views = [(await server.ann(command)).text for command in ("log", "party show", "map show")]
    assert "Ogre" not in "".join((told(server), *views))
    assert "Ogre appears" in await server.gm("map door", at="F3")


async def test_a_monster_that_is_met_between_fights_offers_one(server):
    await ogre_left_behind(server)
    met = await server.ann("map door", at="F3")
    assert ("Ogre appears" in met, await monsters(server)) == (True, {"Ogre": (False, False)})
    await server.refusal(server.ann.click(met, "Start fight"), "Only a GM")
    await server.gm.click(met, "Start fight")
    assert await monsters(server) == {"Ogre": (False, True)}
    await server.gm("encounter end")
    assert await monsters(server) == {}


async def test_a_waiting_monster_goes_with_its_map_or_when_removed_and_undo_brings_it_back(server):
    await ogre_left_behind(server)
    for command, options in (
        ("map clear", {"name": "Vault"}),
        ("map new", {"size": "9x9"}),
        ("encounter remove", {"name": "Ogre"}),
    ):
        post = await server.gm(command, **options)
        assert "Ogre" in (post if post.private else post.aside)
        assert await monsters(server) == {}
        await server.gm("undo")
        assert await monsters(server) == {"Ogre": (True, False)}
    assert "Ogre" not in told(server)
    assert "Ogre appears" in await server.gm("encounter reveal", name="Ogre")


async def test_a_waiting_monster_goes_through_export_and_import(server):
    await ogre_left_behind(server)
    exported, other = await server.export(), server.guild.create_text_channel("other")
    damaged = json.loads(exported)
    damaged["maps"][0]["board"]["waiting"].append(damaged["characters"][0]["id"])
    file = "all.json", json.dumps(damaged).encode()
    await server.gm.refused("campaign import", "only a monster", file=file, where=other)
    await server.gm("campaign import", file=("all.json", exported), where=other)
    assert await monsters(server, other) == {"Ogre": (True, False)}
    assert "Ogre" not in await server.ann("log", where=other)

    thread = server.thread(parent=other)
    await server.gm("encounter start", where=thread)
    await server.gm.choose(await server.gm("map list", where=thread), "Vault of Moths")
    assert await monsters(server, thread) == {"Ogre": (True, True)}


async def test_a_monster_added_under_fog_without_a_square_is_hidden_until_it_is_seen(server):
    await fight_in_the_hall(server)
    added = await server.gm("encounter add", name="Ogre", stats=GOBLIN)
    assert (added.private, "/map place" in added) == (True, True)
    await server.gm("encounter add", name="Imp", stats=GOBLIN, at="off")
    await server.gm.submit(await server.gm("encounter add", name="Wisp"), stats=GOBLIN)
    await server.gm("bestiary save", name="Toad", stats=GOBLIN)
    await server.gm.submit(await server.gm("table save", name="Pond"), rows="1 Toad\n2 Toad")
    await server.gm.click(await server.gm("table roll", name="Pond", faces=[1]), "Start fight")
    names = "Ogre", "Imp", "Wisp", "Toad"
    assert await monsters(server) == dict.fromkeys(names, (True, True))

    await server.gm("map place", who="Ogre", at="H3")
    await server.gm("map place", who="Ogre", at="off")
    await server.gm("map place", who="Imp", at="H3")
    await server.gm("map import", file=VAULT)
    await server.gm("map place", who="Brak", at="E3")
    assert not [name for name in names if name in told(server)]
    for name, square in zip(names, ("B2", "C2", "D2", "E2"), strict=True):
        assert f"{name} appears" in await server.gm("map place", who=name, at=square)
