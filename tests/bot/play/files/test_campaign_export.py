"""`/campaign export` and `/campaign import`.

The files in tests/fixtures were written by the first release of each game. Every later one must
open them, so they are never made afresh.
"""

import gzip
import json
from pathlib import Path
from random import Random

import pytest

from tests.support.server import GOBLIN
from turnkeeper.play.files.campaigns import export_file
from turnkeeper.play.files.encoding import unpacked
from turnkeeper.ui.transport import payload

FIXTURES = Path(__file__).parents[3] / "fixtures"


async def export(server, where=None):
    return json.loads(await server.export(where=where))


async def move(server):
    """Import the campaign into a new channel, which becomes the server's."""
    file = "campaign.json", await server.export()
    server.channel = server.guild.create_text_channel("new")
    return await server.gm("campaign import", file=file)


async def test_the_export_has_the_promised_shape(server):
    await server.dance(eight_percent="on")
    await server.ann("character create", name="Old Tom", stats="ka 1 ba 1 sa 1")
    await server.ann.retire(name="Old Tom")
    await server.fight()
    await server.gm("condition add", target="Brak", name="prone", rounds=2)
    await server.ann.refused("campaign export", "Only a GM can export the campaign")

    reply = await server.gm("campaign export")

    saved = json.loads(await reply.file())
    brak, goblin, _ = saved["characters"]
    [fight] = saved["encounters"]
    assert reply.private
    assert (saved["format"], saved["ruleset"]) == (1, "dance")
    assert saved["options"].items() >= {"eight_percent": True, "deadline": "off"}.items()
    wanted = {
        "player": str(server.ann.id),
        "conditions": ["prone"],
        "hp": 15,
        "armor": 9,
        "items": [],
    }
    assert {key: brak[key] for key in wanted} == wanted
    assert (goblin["name"], goblin["player"], goblin["max_hp"]) == ("Goblin", None, 13)
    assert (fight["channel"], fight["round"]) == (str(server.channel.id), 1)
    assert (fight["order"], fight["to_act"]) == (["Brak", "Mira", "Goblin"], {"Brak": 3})
    assert [each["name"] for each in saved["retired"]] == ["Old Tom"]


async def test_a_fight_moves_in_mid_turn_and_waits_for_its_people(server):
    await server.dance(deadline="1h")
    await server.fight()
    await server.ann("act", what="roars at @everyone")
    old, before = server.channel, await export(server)

    arrived = await move(server)

    assert (arrived.private, arrived.pings) == (False, [])
    await server.gm.refused("undo", "nothing to undo")
    assert "roars at @everyone" in await server.ben("log")
    await server.wait(hours=2)
    assert len(server.posts()) == 1

    resumed = await server.gm("encounter resume")
    assert (resumed.pings, await server.up()) == ([server.gm.id], {"Brak": 2})
    assert (await server.context()).timer.deadline_at is None
    await server.ann.refused("done", "Your character is waiting")
    await server.ben.refused("character claim", "no character waiting for you", name="Brak")
    assert await server.ann.suggestions("character claim", "name") == ["Brak"]

    assert "⏳" in await server.ann("character claim")
    await server.ben("character use", name="Mira")
    assert (await server.ann("done")).pings == [server.ben.id]
    await server.wait(minutes=50)
    assert server.posts()[-1].pings == [server.ben.id]
    assert (await export(server, old))["characters"] == before["characters"]


async def test_only_the_importer_is_gm_and_may_assign(server):
    await server.dance()
    file = "campaign.json", await server.export()
    await server.gm.refused("campaign import", "already has a campaign", file=file)
    server.channel = server.guild.create_text_channel("new")

    await server.ben("campaign import", file=file)

    await server.gm.refused("encounter start", "Only a GM can start a fight")
    await server.ben("character assign", name="Brak", player=server.gm)
    await server.ann.refused("character claim", "No character is waiting")


async def test_a_secret_roll_stays_with_its_roller(server):
    await server.dance()
    await server.ann("roll", dice="d20 # lockpick", visibility="gm", faces=[9])
    await move(server)

    assert "lockpick" in await server.ann("log")
    assert "lockpick" not in await server.ben("log")


async def test_a_long_campaign_is_compressed_and_not_cut(server, monkeypatch):
    await server.dance()
    await server.fight()
    whole = await export(server)
    monkeypatch.setattr(payload, "FILE_BYTES", 4000)

    reply = await server.gm("campaign export")

    assert reply.handle.attachments[0].filename == "the-slow-dungeon-dance.json.gz"
    assert json.loads(gzip.decompress(await reply.file())) == whole
    await move(server)
    await server.gm("encounter resume")
    assert await server.up() == {"Brak": 3}


@pytest.mark.parametrize(
    ("module", "limit", "most"),
    [
        (payload, "FILE_BYTES", 3000),
        (export_file, "UNPACKED_BYTES", 12_000),
        (export_file, "JSON_VALUES", 650),
    ],
    ids=["to send", "to unpack", "to parse"],
)
async def test_a_log_too_long_for_any_file_strands_nobody(server, monkeypatch, module, limit, most):
    await server.dance()
    await server.fight()
    for seed in range(6):
        await server.ann("say", text=Random(seed).randbytes(700).hex())
    whole = await export(server)
    monkeypatch.setattr(module, limit, most)

    reply = await server.gm("campaign export")

    saved = json.loads(unpacked(await reply.file()))
    gap, *kept = saved["log"]
    assert f"lacks its oldest {len(whole['log']) - len(kept)} steps" in reply
    assert "too long to come along" in gap["events"][0]["data"]["text"]
    assert saved == whole | {"log": [gap, *whole["log"][-len(kept) :]]}
    await move(server)
    await server.gm("encounter resume")
    assert await server.up() == {"Brak": 3}


async def test_a_campaign_too_big_without_its_log_is_refused(server, monkeypatch):
    await server.dance()
    monkeypatch.setattr(payload, "FILE_BYTES", 100)
    await server.gm.refused("campaign export", "Ask the bot's host")


async def test_a_forgotten_players_turncoat_does_not_become_a_monster(server):
    await server.dance()
    await server.gm("encounter start")
    await server.gm("encounter add", name="Turncoat", stats=GOBLIN)
    await server.gm("character assign", name="Turncoat", player=server.ben)
    await server.ben.click(await server.ben("forget-me"), "Forget me")

    await move(server)
    await move(server)
    await server.gm("encounter resume")
    await server.gm("encounter end")

    assert "Turncoat" in await server.ann("character list")


async def test_a_waiting_character_is_claimed_before_it_is_replaced(server):
    await server.dance()
    file = "brak.json", await (await server.ann("character export")).file()
    await move(server)

    await server.ann.refused("character import", "/character claim", file=file)
    await server.ben.refused("character import", "someone else", file=file)


async def test_a_hauled_body_moves_with_a_campaign_but_not_with_a_character(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Ada", stats="str 12")
    await server.ben("character create", name="Bo", stats="injuries 3")
    await server.ann("drag start", what="Bo")

    [alone] = json.loads(await (await server.ann("character export")).file())["characters"]
    await move(server)

    assert (alone["items"], alone["sheet"]["dragging"], alone["load"]) == ([], False, 0)
    [body] = (await server.creature("Ada")).items
    assert body.body_of == (await server.creature("Bo")).id


async def open_fixture(server, name):
    await server.gm("campaign import", file=(name, (FIXTURES / name).read_bytes()))
    return await server.gm("encounter resume")


async def test_the_first_release_of_the_dance_plays_on(server):
    await open_fixture(server, "dance.json")
    assert await server.up() == {"Brak": 1}
    await server.gm("character assign", name="Brak", player=server.ann)

    await server.ann("item take", name="lantern")

    assert await server.up() == {"Mira": 3}
    assert "prone (2)" in await server.gm("character show", name="Mira")
    assert "Lurker" not in await server.ann("encounter show")
    assert "Lich" in await server.gm("bestiary list")
    assert (
        b"Brak attacks"
        in await (await server.ann.click(await server.ann("log"), "Download")).file()
    )


async def test_the_first_release_of_d20_plays_on(server):
    await open_fixture(server, "d20.json")
    await server.gm("character assign", name="Ada", player=server.ann)

    await server.ann("heal", target="Ada", with_="Wind", faces=[4])

    ada, imp = await server.creature("Ada"), await server.creature("Imp")
    assert (ada.sheet.hp, imp.sheet.hp) == (14, 4)
    assert "1 of 3 left" in await server.ann("counter", name="Slots")
    assert "poisoned (2)" in await server.ann("encounter show")
    assert "Imp" in await server.gm("bestiary list")


@pytest.mark.parametrize(("answer", "faces", "injuries"), [("Block", [1], 0), ("Take it", [], 1)])
async def test_the_first_release_of_dummies_plays_on(server, answer, faces, injuries):
    asked = await open_fixture(server, "dummies.json")
    assert "Does Ada block?" in asked
    await server.gm("character assign", name="Ada", player=server.ann)

    await server.ann.click(asked, answer, faces=faces)

    assert (await server.creature("Ada")).sheet.injuries == injuries
    assert (await server.gm("done")).pings == [server.ann.id, server.gm.id]
    assert (await export(server))["encounters"][0]["order"] == ["foes", "party"]


async def test_the_longest_text_that_a_command_stores_is_read_back(server):
    await server.dance()
    await server.gm("ask", ability="kick".ljust(6000), who="Brak")
    assert "Roll" in (await move(server)).buttons
