"""A file with bad cells: the list of them, and the button that imports the rest."""

import gzip

import pytest

from turnkeeper.ui.views import bad_cells

MIXED = "foes.csv", b"Name,STR,Weapon,Morale\nHag,+1,Spear,8\nElk,big,banjo,6\nNewt,-2,Bite,12\n"
IMPORT = "Import the 2 good rows"


@pytest.fixture(autouse=True)
async def campaign(server):
    await server.gm("campaign start", ruleset="dummies")


async def files(post):
    return {each.filename: await each.read() for each in post.handle.attachments}


async def test_the_good_rows_are_imported_after_a_restart_and_in_private(server):
    before, seen = await server.rows(), len(server.posts())
    offer = await server.gm("bestiary import", file=MIXED)
    for words in ("Row 3, column “STR”", "Row 3, column “Weapon”", "Modifiers", "Morale was"):
        assert words in offer
    assert await server.rows() == before

    await server.restart()
    done = await server.gm.click(offer, IMPORT)

    assert done.text == "📖 Added 2: Hag and Newt."
    assert "Hag · strength 12, weapon spear\n" in await server.gm("bestiary list")
    await server.wait(minutes=5)
    assert offer.private
    assert done.private
    assert len(server.posts()) == seen
    assert "Hag" not in await server.ann("log")
    await server.gm("undo")
    assert await server.rows() == before


@pytest.mark.no_shortcuts
async def test_two_presses_count_once(server):
    offer = await server.gm("bestiary import", file=MIXED)

    def press():
        return server.gm.actor.click(offer.handle, label=IMPORT)

    answers = sorted(each.text for each in await server.together(press, press))
    assert answers == ["That has already been done.", "📖 Added 2: Hag and Newt."]
    await server.gm("bestiary save", name="Hag", stats="str 3")
    await server.refusal(server.gm.click(offer, IMPORT), "already been done")


async def test_someone_who_is_no_longer_a_gm_is_refused(server):
    await server.gm("campaign gm", player=server.ann)
    offer = await server.ann("bestiary import", file=MIXED)
    await server.gm("campaign gm", player=server.ann, remove=True)
    await server.refusal(server.ann.click(offer, IMPORT), "Only a GM")


@pytest.mark.parametrize("command", ["bestiary import", "character import"])
async def test_a_long_list_of_bad_cells_comes_whole(server, command):
    rows = "".join(f"Foe {n},x,y\n" for n in range(2000))
    reply = await server.gm(command, file=("bad.csv", f"name,str,dex\n{rows}".encode()))

    assert reply.private
    assert "…and 3,990 more. bad-cells.txt has them all." in reply
    assert reply.buttons == []
    faults = (await reply.file()).decode().splitlines()
    assert len(faults) == 4000
    assert faults[-1].startswith("Row 2001, column “dex”")


async def test_a_list_too_large_to_send_is_compressed(server, monkeypatch):
    monkeypatch.setattr(bad_cells, "FILE_BYTES", 1000)
    rows = "".join(f"Foe {n},x\n" for n in range(20))
    offer = await server.gm("bestiary import", file=("a.csv", f"name,str\nElk,9\n{rows}".encode()))

    assert len(gzip.decompress((await files(offer))["bad-cells.txt.gz"]).splitlines()) == 20
    assert "Added 1: Elk" in await server.gm.click(offer, "Import the 1 good row")


async def test_there_is_no_button_where_its_file_cannot_be_attached(server):
    there = server.channel_without(attach_files=False)
    await server.gm("campaign start", ruleset="dummies", where=there)
    reply = await server.gm("bestiary import", file=MIXED, where=there)
    assert "Row 3, column “Weapon”" in reply
    assert reply.buttons == []


async def test_good_rows_that_outgrow_a_message_are_offered_as_far_as_they_fit(server, monkeypatch):
    whole = await (await server.gm("bestiary import", file=MIXED)).file()
    monkeypatch.setattr(bad_cells, "FILE_BYTES", len(whole) - 1)
    offer = await server.gm("bestiary import", file=MIXED)
    assert "Added 1: Hag." in await server.gm.click(offer, "Import the first 1 good row")
