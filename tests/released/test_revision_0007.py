"""The database and the exports of the release with revision 0007 open whole, and play on.

`0007.db` holds a d20 fight on a map, an expedition that has stopped on the road, and a fight of
the Dance with a check waiting. Each `0007-*.json` was written from it by the same release.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.released import places
from tests.released.test_control_ids import press_old

FIXTURES = Path(__file__).parents[1] / "fixtures"
BUTTONS = json.loads((FIXTURES / "0007-buttons.json").read_text("utf-8"))
"""The ids of the buttons on each channel's last message."""


def file(name):
    return name, (FIXTURES / f"0007-{name}").read_bytes()


async def shown_the_d20_fight(server):
    ada, tracker = await server.creature("Ada"), await server.ben("encounter show")
    assert (ada.notes, ada.sheet.used) == ("Owes Bo 5 gold", {"Slots": 1})
    assert (await server.creature("Imp")).sheet.hp == 47
    for words in ("Bo is up", "at B3", "poisoned (2)"):
        assert words in tracker
    assert "Lurker" not in tracker
    assert "F1 · hidden" in await server.gm.click(tracker, "Details")
    assert (await server.context()).table.map.background
    transcript = await server.gm.click(await server.gm("log", everywhere=True), "Download")
    assert b"For the vault!" in await transcript.file()


async def played_on_in_d20(server):
    gm = server.gm
    await server.ben("done")
    await gm("done")
    await gm("done")
    await server.ann("attack", target="Imp", weapon="Fire Bolt", faces=[15, 7])
    assert (await server.creature("Imp")).sheet.hp == 40
    assert "An Imp with A silver key" in await gm("table roll", name="Road", faces=[6, 2])
    assert "Imp" in await gm("bestiary list")


async def travelled_on(server):
    party = await server.ann("party show")
    assert "2 days to Barrow" in party
    assert "10 rations" in party
    assert "They reach Barrow" in await server.gm("travel", days=2, to="Barrow", faces=[6])
    await server.gm("travel", days=1, to="Ford", faces=[6])
    assert "idol" in await server.ann("item take", name="idol")


class TestTheDatabase:
    @pytest.fixture
    def database_url(self, tmp_path):
        return f"sqlite:///{shutil.copy(FIXTURES / '0007.db', tmp_path)}"

    async def test_a_d20_fight_on_a_map(self, server):
        server.channel = places.recreate(server)["d20"]
        await shown_the_d20_fight(server)
        assert "duke" not in await server.ben("log")

        await press_old(server.ben, BUTTONS["d20"]["⚔️ Imp"], faces=[15, 1])
        for command, hp in (("undo", 47), ("undo", 54), ("redo", 47)):
            await server.gm(command)
            assert (await server.creature("Imp")).sheet.hp == hp
        await played_on_in_d20(server)

    async def test_an_expedition(self, server):
        server.channel = places.recreate(server)["dummies"]
        assert "Bandit 2" in await press_old(server.gm, BUTTONS["dummies"]["Start fight"])
        await server.gm("undo")
        await server.gm("undo")
        assert "Ford" in await server.ann("party show")
        await server.gm("redo")
        await travelled_on(server)

    async def test_a_fight_of_the_dance_with_a_check_waiting(self, server):
        server.channel = places.recreate(server)["dance"]
        assert "Mira" in await press_old(server.ben, BUTTONS["dance"]["Roll"], faces=[9])
        pressed = await press_old(server.ben, BUTTONS["dance"]["Move and attack"], faces=[1])
        assert "Mira attacks Goblin" in pressed
        assert "8d6" in await server.ann("roll", dice="fireball", faces=[1] * 8)

    @pytest.mark.parametrize("game", ["d20", "dummies", "dance"])
    async def test_every_step_since_the_characters_were_made_can_be_undone(self, server, game):
        server.channel = places.recreate(server)[game]
        for _ in range(40):
            if not (await server.context()).characters:
                break
            await server.gm("undo")
        table = (await server.context()).table
        assert (dict(table.creatures), table.fight, table.map, table.pile) == ({}, None, None, ())


async def imported(server, name, **players):
    await server.gm("campaign import", file=file(name))
    for character, player in players.items():
        await server.gm("character assign", name=character, player=player)


async def test_the_export_of_a_d20_fight_on_a_map(server):
    await imported(server, "d20.json", Ada=server.ann, Bo=server.ben)
    await server.gm("encounter resume")
    assert "duke" not in await server.ben("log")
    assert [each.name for each in (await server.context()).table.pile] == ["rope"]
    await shown_the_d20_fight(server)
    await played_on_in_d20(server)


async def test_the_export_of_an_expedition(server):
    await imported(server, "dummies.json", Wren=server.ann)
    await travelled_on(server)


async def test_the_export_of_a_fight_of_the_dance(server):
    await imported(server, "dance.json", Mira=server.ben)
    await server.gm("encounter resume")
    assert "to D1" in await server.ben("move", to="D1")
    assert "greatsword" in await server.gm("character show", name="Brak")


async def test_the_export_of_a_character(server):
    await server.gm("campaign start", ruleset="d20")
    await server.ann("character import", file=file("character.json"))
    assert "1 of 3 left" in await server.ann("counter", name="Slots")
