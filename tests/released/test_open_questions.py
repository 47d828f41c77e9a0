"""Shield questions that the release with revision 0007 left open are answered, and play on.

That release wrote `0007-shield.db`, with three campaigns of Dungeons & Dummies. In each, every
attack hits. The export is of the first, where two thugs attack twice and one attack has landed.
"""

import json
import shutil

import pytest

from tests.released import places
from tests.released.test_control_ids import press_old
from tests.released.test_revision_0007 import FIXTURES, file

BUTTONS = json.loads((FIXTURES / "0007-shield-buttons.json").read_text("utf-8"))
CHANNELS = {"mob": "dummies", "orders": "dance", "no fight": "d20"}


@pytest.fixture
def server(server):
    server.die.faces = [1] * 100
    return server


async def injuries(server, name="Ada"):
    return (await server.creature(name)).sheet.injuries


async def the_mob_finishes(server, asked):
    for _ in range(2):
        assert "Thug 2's attack is about to land" in asked
        asked = await server.gm.click(asked, "Take it")
    assert (await injuries(server), await server.up()) == (4, {"Ada": 3})
    ada = await server.creature("Ada")
    assert (ada.sheet.incoming, ada.waiting_attacks) == (None, None)


class TestTheDatabase:
    @pytest.fixture
    def database_url(self, tmp_path):
        return f"sqlite:///{shutil.copy(FIXTURES / '0007-shield.db', tmp_path)}"

    def open(self, server, campaign):
        server.channel = places.recreate(server)[CHANNELS[campaign]]
        return BUTTONS[campaign]

    async def test_a_mob(self, server):
        buttons = self.open(server, "mob")
        await server.gm.refused("done", "answered first")
        await the_mob_finishes(server, await press_old(server.ann, buttons["Take it"]))
        await server.refusal(press_old(server.ann, buttons["Block"]), "That turn is over")
        assert "Does Ada block?" in await server.gm("undo")
        assert await injuries(server) == 1

    async def test_an_undo_brings_an_earlier_question_back(self, server):
        self.open(server, "mob")
        asked = await server.gm("undo")
        assert await injuries(server) == 0
        asked = await server.ann.click(await server.ann.click(asked, "Take it"), "Take it")
        await the_mob_finishes(server, asked)

    async def test_standing_orders(self, server):
        button = self.open(server, "orders")["Take it"]
        asked = await press_old(server.gm, button)
        for _ in range(2):
            asked = await server.gm.click(await server.gm.click(asked, "Answer…"), "Take it")
        assert await injuries(server, "Thug 1") == 3
        assert "Ada" not in await server.up()

    @pytest.mark.parametrize(("label", "taken"), [("Block", 0), ("Take it", 1)])
    async def test_outside_a_fight(self, server, label, taken):
        button = self.open(server, "no fight")[label]
        await server.gm.refused("explore", "Block or Take it")
        assert "Bo attacks" in await press_old(server.ann, button)
        assert await injuries(server) == taken
        await server.refusal(press_old(server.ann, button), "already been answered")


async def test_the_export(server):
    await server.gm("campaign import", file=file("shield.json"))
    await the_mob_finishes(
        server, await server.gm.click(await server.gm("encounter resume"), "Take it")
    )


async def test_an_export_with_attacks_but_no_question_is_refused(server):
    name, data = file("shield.json")
    export = json.loads(data)
    export["characters"][0]["sheet"]["incoming"] = None
    await server.gm.refused(
        "campaign import", "no question", file=(name, json.dumps(export).encode())
    )
