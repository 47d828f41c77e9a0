"""Time, the party's moves, locks and searches, through the real bot."""

import json

import pytest

from tests.support.map_files import dungeon
from turnkeeper.play.files.maps import watabou

SURE = -50


@pytest.fixture
async def hall(server):
    """Brak at B2 and Mira at A2, under fog, in a hall with a wall at column F."""
    await server.dance(fog="on")
    await server.gm("map new", size="12x3")
    await server.gm("map draw", what="wall", at="F1:F3")
    await server.gm("map place", who="Mira", at="A2")
    await server.gm("map place", who="Brak", at="B2")


async def squares(server):
    table = (await server.context()).table
    return {table.creatures[id].name: str(token.at) for id, token in table.board.tokens.items()}


async def test_a_player_moves_the_party_in_its_order_only_by_naming_it(server, hall):
    await server.ann("move", to="C2")
    assert await squares(server) == {"Brak": "C2", "Mira": "A2"}
    await server.ann("move", order="Mira, Brak", to="E2")
    assert await squares(server) == {"Mira": "E2", "Brak": "D2"}


async def test_going_on_finds_a_lock_that_can_be_picked(server, hall):
    await server.gm("map draw", what="door", at="F2")
    plain = await server.ann("map show")
    await server.gm("map draw", what="locked door", at="F2", difficulty=SURE)
    shown = await server.ann("map show")
    assert await shown.file() == await plain.file()
    tried = await server.ann.click(shown, "🧭 Go on")
    assert "tries the door at F2. It is locked" in tried
    picked = await server.ann.click(tried, "Pick", faces=[1])
    assert ("opens the door at F2" in picked, "10 minutes" in picked) == (True, True)
    await server.refusal(server.ann.click(tried, "Force"), "not known to be locked")


async def test_a_failed_search_reads_as_one_where_nothing_is(server, hall):
    empty = await server.ann("search", faces=[1])
    await server.gm("map draw", what="secret door", at="F2")
    failed = await server.ann("search", faces=[1])
    assert "Nothing is found" in failed
    assert repr(failed) == repr(empty)
    assert "secret door at F2" in await server.ann("search", faces=[12])


def test_a_watabou_door_with_a_keyhole_comes_in_locked():
    file = json.loads(dungeon(doors=[{"x": 1, "y": 0, "type": 5}, {"x": 5, "y": 0, "type": 1}]))
    read = watabou.read(watabou.Dungeon(**file), "vault")
    assert [catch.door for catch in read.map.catches] == ["F3"]


async def test_what_a_walk_meets_comes_in_by_the_door(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.gm("table save", name="Barrow", rows="d4; 1-4 Bandit")
    for option, value in {"wandering": "Barrow", "players_lead": "on", "fog": "on"}.items():
        await server.gm("campaign set", option=option, value=value)
    await server.ann("character create", name="Ada", stats="fighting 2, weapon sword")
    await server.gm("map new", size="40x1")
    await server.gm("map draw", what="door", at="AK1")
    await server.gm("map place", who="Ada", at="A1")
    server.env.bot.services.pipeline.die = lambda sides: 1
    assert "Something comes" in await server.ann("move", to="Y1")
    assert await squares(server) == {"Ada": "Y1", "Bandit": "AJ1"}


async def test_a_trap_of_several_squares_is_disarmed_by_its_button(server, hall):
    await server.gm("map stock", at="D1:D2", damage="1", disarm=SURE)
    found = await server.ann("search", faces=[12])
    assert "D1:D2 is disarmed" in await server.ann.click(found, "Disarm D1:D2", faces=[1])


async def test_going_on_stops_for_monsters_before_it_opens_a_door(server, hall):
    await server.gm("map draw", what="floor", at="F1")
    await server.gm("map draw", what="wall", at="I1:I3")
    await server.gm("map draw", what="door", at="I2")
    await server.gm("map stock", at="G3", monsters="Goblin")
    server.env.bot.services.pipeline.die = lambda sides: 1
    post = await server.ann.click(await server.ann("map show"), "🧭 Go on")
    assert ("Goblin" in post, "opens the door" in post) == (True, False)
