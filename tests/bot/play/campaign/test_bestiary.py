"""`/bestiary`, and characters as files."""

import json

import pytest

from tests.support.server import GOBLIN
from turnkeeper.play.campaign import bestiary
from turnkeeper.play.files.tabular import spreadsheet

MONSTERS = ("monsters.csv", b"Name;Kick;Bad;Smart;Loot\nLich;5;4,0;+9;gold\n=SUM(A1);1;-1;1;\n")


@pytest.fixture(autouse=True)
async def campaign(server):
    await server.dance()


async def exported(person, command, **options):
    return "file", await (await person(command, **options)).file()


async def test_a_saved_monster_needs_no_stats(server):
    await server.gm("bestiary save", name="Lich", stats="kick 5, bad 4, smart 9")
    form = await server.gm("bestiary save", name="lich")
    assert "smart_ass: 9" in form.fields["stats"]["value"]
    assert "Replaced Lich" in await server.gm.submit(form, name="Lich", stats=GOBLIN)

    await server.gm("encounter start")
    await server.gm("encounter add", name="Lich", count=2)
    assert (await server.creature("Lich 2")).sheet.hp == 13

    assert await server.gm.suggestions("bestiary delete", "name") == ["Lich"]
    await server.gm("bestiary delete", name="lich")
    assert "Lich" not in await server.gm("bestiary list")
    await server.gm.refused("bestiary delete", "is a sample", name="Ogre")
    await server.gm.refused("bestiary save", "at most 13 HP", name="X", stats=f"{GOBLIN} hp 50")


async def test_an_import_says_what_it_did_and_one_undo_takes_it_back(server):
    await server.gm("bestiary save", name="lich", stats=GOBLIN)
    before = await server.rows()

    reply = await server.gm("bestiary import", file=MONSTERS)

    assert reply.text.splitlines() == [
        "📖 Added 1: =SUM(A1).",
        "📖 Replaced 1: Lich.",
        "Unknown columns, left out: “Loot”.",
    ]
    assert "Lich · kick ass 5, bad ass 4, smart ass 9" in await server.gm("bestiary list")
    await server.gm("undo")
    assert await server.rows() == before


async def test_a_huge_file_is_refused(server):
    huge = "huge.csv", bytes(11 * 1024 * 1024)
    await server.gm.refused("bestiary import", "10 MiB", file=huge)


async def test_players_learn_nothing(server):
    seen = len(server.posts())
    await server.gm("bestiary import", file=MONSTERS)
    await server.gm("bestiary save", name="Lich", stats=GOBLIN)
    await server.gm("bestiary delete", name="Lich")
    await server.gm("undo")
    await server.gm("redo")
    await server.gm("undo")

    assert len(server.posts()) == seen
    replies = [
        await server.ann("log"),
        await server.ann("recap"),
        await server.ann.refused("undo", "only their own"),
    ]
    for command, options in {
        "list": {},
        "export": {},
        "import": {"file": MONSTERS},
        "save": {"name": "Lic"},
        "delete": {"name": "Lic"},
    }.items():
        replies.append(
            await server.ann.refused(
                f"bestiary {command}", "Only a GM can open the bestiary", **options
            )
        )
    assert not [each for each in replies if "Lich" in each or "SUM" in each]
    for command in ("bestiary save", "bestiary delete"):
        assert await server.ann.suggestions(command, "name") == []


@pytest.mark.parametrize("command", ["bestiary export", "campaign export"])
async def test_an_export_imports_back_unchanged(server, command):
    template = await exported(server.gm, "bestiary export")
    assert template[1].decode("utf-8-sig").startswith("name,kick_ass,bad_ass,smart_ass,")
    await server.gm("bestiary import", file=MONSTERS)
    before = await server.rows()

    assert "Replaced 2" in await server.gm(
        "bestiary import", file=await exported(server.gm, command)
    )
    assert await server.rows() == before


async def test_a_bestiary_that_outgrows_one_file_is_exported_in_parts(server, monkeypatch):
    await server.gm("bestiary import", file=MONSTERS)
    whole = await (await server.gm("bestiary export")).file()
    monkeypatch.setattr(spreadsheet, "SPREADSHEET_BYTES", len(whole) - 1)
    first = await server.gm("bestiary export")
    second = await server.gm.click(first, "Next part")
    assert ("part 1 of 2" in first, second.buttons, second.private) == (True, [], True)
    await server.gm("undo")
    for part in (first, second):
        assert "Added 1" in await server.gm("bestiary import", file=("part", await part.file()))
    monkeypatch.undo()
    assert await (await server.gm("bestiary export")).file() == whole


async def test_a_full_bestiary_works_and_takes_no_more(server):
    gm, empty = server.gm, await server.rows()
    rows = "".join(f"Monster {n:04},1,1,1\n" for n in range(bestiary.MOST_MONSTERS))
    file = "all.csv", f"name,ka,ba,sa\n{rows}".encode()
    assert "Added 2000" in await gm("bestiary import", file=file)
    full = await server.rows()
    await gm("undo")
    assert await server.rows() == empty
    await gm("redo")
    assert await server.rows() == full

    second = await gm.click(await gm("bestiary list"), "Next")
    assert "Monster 0000" not in second
    assert "2,000 of your own, out of 2,000" in second
    assert second.buttons == ["Previous", "Next"]
    assert "Monster 1999" in await gm.suggestions("encounter add", "name", "monster 199")
    await gm.refused("bestiary import", "would make 2,002", file=MONSTERS)
    await gm.refused("bestiary save", "holds 2,000", name="Lich", stats=GOBLIN)
    spreadsheet = await exported(gm, "bestiary export")
    assert "Replaced 2000" in await gm("bestiary import", file=spreadsheet)

    there = server.guild.create_text_channel("b")
    await gm("campaign import", file=await exported(gm, "campaign export"), where=there)
    assert await exported(gm, "bestiary export", where=there) == spreadsheet
    await gm("bestiary save", name="Monster 0001", stats=GOBLIN)


async def test_a_character_travels_with_gear_and_wounds(server):
    await server.ann("item add", name="axe, 5 rations")
    await server.gm("damage", target="Brak", amount="4")
    await server.ann("condition add", target="Brak", name="cursed", rounds=3)
    file, there = (
        await exported(server.ann, "character export"),
        server.guild.create_text_channel("b"),
    )
    await server.gm("campaign start", ruleset="dance", where=there)

    reply = await server.ben("character import", file=file, where=there)

    assert "hp 11; gear: axe (d4) and rations ×5" in reply
    first, second = file[1], (await exported(server.ben, "character export", where=there))[1]
    [old], [new] = json.loads(first)["characters"], json.loads(second)["characters"]
    assert old.pop("id") != new.pop("id")
    assert old == new
    assert (new["hp"], len(new["items"]), new["rounds_left"]) == (11, 2, {"cursed": 3})
    assert "Added 1: Brak" in await server.gm("bestiary import", file=file)


async def test_replacing_ones_own_is_announced_and_nobody_elses_can_be(server):
    await server.ann("item add", name="axe")
    file = await exported(server.ann, "character export")
    await server.gm("damage", target="Brak", amount="4")
    await server.ann("item use", name="axe")
    await server.ben.refused("character import", "taken by someone else", file=file)

    reply = await server.ann("character import", file=file)

    assert not reply.private
    assert "hp 11 → 15, gear none → axe (d4)" in reply
    await server.ann("undo")
    await server.fight()
    await server.ann.refused("character import", "is in a fight", file=file)
    await server.ann.refused("character export", "Only the GM", name="Goblin")
    assert json.loads((await exported(server.gm, "character export", name="Goblin"))[1])


async def test_a_party_from_a_spreadsheet(server):
    await server.ann("item add", name="rope")
    table = b"Name\tKA\tBA\tSA\tGear\tClass\nbrak\t5\t3\t2\t\tlout\nPip\t1\t1\t1\tbow, 9 arrows\t\n"

    reply = await server.ann("character import", file=("party.tsv", table))

    for words in ("kick_ass 4 → 5", "added: Pip", "replaced: Brak", "“Class”"):
        assert words in reply
    assert [each.name for each in (await server.creature("Brak")).items] == ["rope"]
    assert [each.count for each in (await server.creature("Pip")).items] == [1, 9]


async def test_a_file_for_the_other_game_is_refused(server):
    file, there = (
        await exported(server.ann, "character export"),
        server.guild.create_text_channel("b"),
    )
    await server.gm("campaign start", ruleset="dummies", where=there)
    for command in ("character import", "bestiary import"):
        await server.gm.refused(command, "is for The Slow Dungeon Dance", file=file, where=there)
