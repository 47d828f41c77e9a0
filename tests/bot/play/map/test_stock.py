"""A stocked dungeon, walked with no GM: a hall at B2:E4, a door at F3, and a room at G2:I4."""

import json

import pytest

from tests.support.map_files import dungeon
from tests.support.server import GOBLIN
from turnkeeper_rules.core.dungeon import contents
from turnkeeper_rules.core.dungeon.contents import Contents

ROOM = "G2:I4"
BRAK_FIRST = (12, 1, 1, 1)


async def vault(server, at="E3", **stock):
    await server.dance()
    await server.gm("map import", file=("vault.json", dungeon()))
    await server.gm("bestiary save", name="Imp", stats=GOBLIN)
    await server.gm("map place", who="Brak", at=at)
    if stock:
        await server.gm("map stock", at=ROOM, **stock)


async def state(server):
    """Brak's square, and whether each monster is in the fight."""
    table, brak = (await server.context()).table, await server.creature("Brak")
    monsters = {c.name: table.has_joined(c) for c in table.creatures.values() if c.is_monster}
    return str(table.board.tokens[brak.id].at), monsters


async def test_an_opened_door_begins_a_fight_and_the_loot_comes_after_it(server):
    await vault(server, text="Moths everywhere.", monsters="2 imps", loot="ruby, 30 coins")
    assert await state(server) == ("E3", {})
    assert "Imp" not in "".join(post.text for post in server.posts())
    opened = await server.ann("map door", at="F3", faces=BRAK_FIRST[:3])
    assert "Moths everywhere." in opened
    assert "GM decides" not in opened
    assert await state(server) == ("E3", {"Imp": True, "Imp (hidden) 2": True})
    assert (await server.context()).table.fight.round == 1
    await server.ann.refused("undo", "only a GM")
    assert "ruby" not in await server.ann("move", to="G3")
    ended = await server.gm("encounter end")
    assert "ruby" in ended
    assert "🧭 Go on" in ended.buttons
    assert "ruby" not in await server.ann("move", to="G2")
    assert "[shown]" in await server.gm("map rooms")


async def test_a_walk_stops_in_sight_of_a_second_room_whose_monsters_join_the_fight(server):
    await vault(server, at="B2")
    await server.gm("map door", at="F3")
    await server.gm("map stock", at="I3", monsters="Imp")
    await server.gm("encounter start")
    await server.gm("encounter join", character="Brak")
    await server.gm("encounter add", name="Rat", stats=GOBLIN, at="E2")
    await server.gm("encounter begin", faces=(12, 1))
    assert await state(server) == ("B2", {"Rat": True})
    assert "is stopped" in await server.ann("move", to="B4", faces=(1,))
    assert await state(server) == ("B3", {"Rat": True, "Imp": True})


async def test_monsters_hold_their_room_when_the_party_retreats_and_fight_on_its_return(server):
    await vault(server, monsters="Imp", loot="ruby")
    await server.gm("campaign set", option="players_lead", value="on")
    opened = await server.ann("map door", at="F3", faces=(12, 1))
    await server.gm("damage", target="Imp", amount="1")
    wounded = (await server.creature("Imp")).sheet
    await server.ann.click(opened, "Retreat")
    assert await state(server) == ("E3", {"Imp": False})
    await server.ann("map door", at="F3")
    await server.ann("map door", at="F3", faces=(12, 1))
    assert await state(server) == ("E3", {"Imp": True})
    assert (await server.creature("Imp")).sheet == wounded


async def test_sleepers_start_no_fight_until_a_player_attacks(server):
    await vault(server, monsters="Imp asleep", loot="ruby")
    opened = await server.ann("map door", at="F3")
    assert "Imp is asleep" in opened
    await server.ann.refused("attack", "Press Attack", target="Imp")
    await server.ann.click(await server.ann("map show"), "Attack Imp", faces=(12, 1))
    assert await state(server) == ("E3", {"Imp": True})
    await server.refusal(server.ann.click(opened, "Attack Imp"), "already in the fight")


async def test_the_peaceful_stay_out_of_a_fight_and_outlast_it(server):
    await vault(server)
    await server.gm("bestiary save", name="Hermit", stats=GOBLIN)
    await server.gm("map stock", at=ROOM, monsters="Imp, Hermit (peaceful)")
    await server.ann("map door", at="F3", faces=(12, 1))
    await server.gm("encounter remove", name="Imp")
    await server.gm("encounter end")
    assert await state(server) == ("E3", {"Hermit": False})
    await server.gm("map place", who="Brak", at="G3")
    await server.gm("damage", target="Hermit", amount="1", faces=(12, 1))
    assert await state(server) == ("G3", {"Hermit": True})


async def test_a_sneaking_party_goes_unnoticed_and_surprises_in_a_game_that_has_surprise(server):
    await server.gm("campaign start", name="Deep", ruleset="d20")
    await server.ann("character create", name="Brak", stats="hp 20, ac 12")
    await server.gm("map import", file=("vault.json", dungeon()))
    await server.gm("map place", who="Brak", at="E3")
    await server.gm("map stock", at=ROOM, monsters="Ogre")
    await server.ann("map sneak")
    opened = await server.ann("map door", at="F3", faces=(20,))
    assert "yet to notice" in opened
    await server.ann.click(opened, "Attack Ogre", faces=(1, 20))
    assert (await server.creature("Ogre")).has("surprised")


async def test_a_trap_stops_whoever_first_steps_there_and_goes_off_once(server):
    await vault(server, at="B3")
    await server.gm("map stock", at="C2:C4", damage="2")
    unhurt = (await server.creature("Brak")).sheet
    assert "sets off a trap" in await server.ann("move", to="E3")
    assert (await state(server))[0] == "C3"
    assert (await server.creature("Brak")).sheet != unhurt
    await server.ann.refused("undo", "uncovered a secret")
    await server.ann("move", to="B3")
    assert "trap" not in await server.ann("move", to="E3")
    await server.gm("undo")
    await server.gm("map stock", at="C2:C4", damage="1")
    assert "sets off a trap" in await server.ann("move", to="E3")


async def test_a_table_and_the_notes_stock_every_room_and_an_export_keeps_them(server):
    await vault(server)
    await server.gm("map place", who="Brak", at="off")
    await server.gm("table save", name="Rooms", rows="1 1d4 sleeping imps. Loot: ruby\n2 Nothing")
    await server.gm("map stock", at="all", table="Rooms", faces=(2, 1, 3, 2))
    listed = await server.gm.click(await server.gm("map rooms"), "Use the notes as texts")
    assert "monsters Imp ×3 (asleep) · loot ruby" in listed
    [stock] = (await server.context()).table.map.stock
    assert (stock.bounds, stock.text) == ((6, 1, 8, 3), "A *cursed* key.")
    exported = json.loads(await (await server.gm("campaign export")).file())
    there = server.channel_without()
    await server.gm("campaign import", where=there, file=("c.json", json.dumps(exported).encode()))
    assert (await server.context(there)).table.map.stock == (stock,)
    exported["maps"][0]["map"]["stock"][0]["bounds"][2] = 90
    damaged = "c.json", json.dumps(exported).encode()
    await server.gm.refused(
        "campaign import", "off the map", where=server.channel_without(), file=damaged
    )


async def test_the_gm_changes_and_removes_a_place_and_bad_stock_is_refused(server):
    await vault(server, text="Dust.", loot="ruby")
    for because, options in {
        "monster in the bestiary": {"monsters": "Zzyzx"},
        "holds 50 monsters": {"monsters": "51 Imps"},
        "cannot go off": {"damage": "lots"},
        "Give its “damage”": {"half": True},
        "Give a text": {},
    }.items():
        await server.gm.refused("map stock", because, at=ROOM, **options)
    await server.ann.refused("map stock", "Only a GM", at=ROOM, text="Mine.")
    await server.ann.refused("map rooms", "Only a GM")
    place = await server.gm.choose(await server.gm("map rooms"), "G2:I4: text “Dust.” · loot ruby.")
    changed = await server.gm.submit(
        await server.gm.click(place, "Change"), loot="", monsters="Imp"
    )
    assert "text “Dust.” · monsters Imp." in changed
    await server.gm.click(place, "Remove")
    assert (await server.context()).table.map.stock == ()


@pytest.mark.parametrize(
    ("result", "parts"),
    [
        ("Empty room.", {}),
        ("Dripping water.", {"text": "Dripping water."}),
        ("3 orcs guarding 1,200 gp", {"monsters": "Orc ×3", "loot": "1,200 gp"}),
        ("Orc; 2 sleeping wolves", {"monsters": "Orc, Wolf ×2 (asleep)"}),
        (
            "Bones. Trap: 7, dex 12, half",
            {"text": "Bones.", "damage": "7", "save": "dex 12", "half": True},
        ),
    ],
)
def test_a_result_is_read_as_monsters_loot_a_trap_or_a_text(result, parts):
    empty = {"monsters": "", "loot": "", "damage": "", "save": ""}
    assert contents.of_result(result, ["Orc", "Wolf"]) == Contents(**empty | parts)


async def test_a_stocked_monster_stays_in_the_bestiary_until_it_is_met(server):
    await vault(server, monsters="Imp asleep")
    await server.gm.refused("bestiary delete", "stocked at G2:I4", name="Imp")
    await server.ann("map door", at="F3")
    assert "Deleted Imp" in await server.gm("bestiary delete", name="Imp")


async def test_a_monster_that_an_import_lacks_is_left_out_and_only_the_gm_is_told(server):
    await vault(server, monsters="Imp")
    exported, there = json.loads(await server.export()), server.channel_without()
    exported["maps"][0]["map"]["stock"][0]["monsters"][0]["name"] = "Nix"
    await server.gm("campaign import", where=there, file=("c.json", json.dumps(exported).encode()))
    assert "no longer has Nix" in await server.gm("map rooms", where=there)
    assert "Nix" not in await server.gm("map door", at="F3", where=there)
    assert "Left out at G2:I4: Nix" in await server.gm("log", where=there)


async def test_a_rolled_trap_takes_the_middle_square_of_its_room(server):
    await vault(server)
    await server.gm("table save", name="Rooms", rows="Loot: ruby. Trap: 2")
    stocked = await server.gm("map stock", at=ROOM, table="Rooms", faces=(1,))
    assert "G2:I4: loot ruby. H3: trap 2." in stocked


@pytest.mark.parametrize(("chosen", "is_played"), [(None, True), ("gm", False)])
async def test_with_players_leading_the_bot_plays_stock_unless_told_not_to(
    server, chosen, is_played
):
    await vault(server, monsters="Imp")
    await server.gm("campaign set", option="players_lead", value="on")
    if chosen:
        await server.gm("campaign set", option="monsters", value=chosen)
    server.env.bot.services.pipeline.die = lambda sides: 1
    await server.ann("map door", at="F3")
    await server.ann("done")
    assert list(await server.up()) == ["Brak" if is_played else "Imp"]
