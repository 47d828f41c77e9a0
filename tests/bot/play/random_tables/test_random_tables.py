"""`/table` through the real bot. The reading and rolling of rows is tested in `tests/rules`."""

import json

import pytest

from tests.support.server import GOBLIN
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.random_tables import rolling
from turnkeeper.ui.views import reports
from turnkeeper_rules.core.model.events import GM, PLAYERS

CRYPT = "1-3 2d4 Goblins plotting treason; 4-5 An Ogre with {Loot}; 6 Silence"


async def fighters(server):
    return [each.name for each in (await server.context()).table.fighters]


async def test_saving_showing_editing_and_deleting(server):
    gm = server.gm
    await server.dance()
    assert "None yet" in await gm("table show")
    await gm.refused("table roll", "no random tables yet", name="Crypt")
    saved = await gm("table save", name="Crypt", rows=CRYPT)
    assert saved.private
    assert "Saved Crypt: 3 rows, rolled with d6." in saved
    assert "It links Loot, which you have yet to save." in saved
    await gm.submit(await gm("table save", name="Loot"), rows="[[1d6*10]] coins\n@everyone's *hat*")
    assert await gm.suggestions("table roll", "name") == ["Crypt", "Loot"]

    shown = await gm("table show", name="loo")
    assert "2 @everyone's *hat*" in shown
    assert "> @\u200beveryone's \\*hat\\*" in (await gm.click(shown, "Roll", faces=[2])).raw
    form = await gm.click(shown, "Edit")
    assert form.fields["rows"]["value"] == "d2\n1: [[1d6*10]] coins\n2: @everyone's *hat*"
    assert "Replaced Loot: 1 row" in await gm.submit(form, rows="A key")
    await gm.refused("table save", "loop", name="Loot", rows="A key; A map of {Crypt}")

    assert "still linked from Crypt" in await gm("table delete", name="Loot")
    await server.refusal(gm.click(shown, "Roll"), "has been deleted")
    assert (await gm("undo")).private
    assert "An Ogre with A key" in await gm("table roll", name="Crypt", faces=[4, 1])


async def test_players_learn_nothing_but_a_public_result(server):
    gm, ann = server.gm, server.ann
    await server.dance()
    await gm("table save", name="Crypt", rows=CRYPT)
    await gm("table import", file=("Loot.txt", b"A ruby\nA crown"))
    secret = await gm("table roll", name="Crypt", faces=[1, 1, 1])
    await gm.click(secret, "Start fight")
    await gm("undo")
    await gm("table delete", name="Loot")
    await gm("undo")
    log = await ann("log")
    seen = [
        *(each.text for each in server.posts()),
        log.text,
        (await (await ann.click(log, "Download")).file()).decode(),
        (await ann("recap")).text,
        (await ann.refused("undo", "only their own")).text,
        (await ann.refused("table roll", "Only a GM can use the random tables", name="Cr")).text,
        *await ann.suggestions("table show", "name"),
        *await ann.suggestions("table delete", "name"),
    ]
    assert [each for each in ("Crypt", "Loot", "treason", "ruby") if each in str(seen)] == []
    assert "treason" in await gm("log")

    public = await gm("table roll", name="Crypt", visibility="public", faces=[5, 2])
    assert not public.private
    assert "An Ogre with A crown" in public
    assert "Loot" not in public.text + (await ann("log")).text
    await server.refusal(ann.click(public, "Start fight"), "Only a GM")


@pytest.mark.no_shortcuts
async def test_start_fight_counts_once_and_is_one_step(server):
    gm = server.gm
    await server.dance()
    await gm("table save", name="Crypt", rows=CRYPT)
    rolled = await gm("table roll", name="Crypt", faces=[2, 1, 2])
    assert (rolled.private, rolled.buttons) == (True, ["Start fight"])
    assert "Start fight adds Goblin ×3." in rolled
    await server.restart()
    before = await server.rows()

    def press():
        return gm.actor.click(rolled.handle, label="Start fight")

    opened, repeated = sorted(await server.together(press, press), key=lambda post: post.private)
    assert (opened.private, "Begin" in opened.buttons) == (False, True)
    assert "added already" in repeated
    assert await fighters(server) == ["Goblin 1", "Goblin 2", "Goblin 3"]
    await gm("undo")
    assert await server.rows() == before
    await gm.click(rolled, "Start fight")
    assert len(await fighters(server)) == 3


async def test_start_fight_joins_an_open_fight_with_the_gms_own_monsters(server):
    gm = server.gm
    await server.dance()
    await server.fight()
    await gm("bestiary save", name="Cave Wolf", stats=GOBLIN)
    await gm("table save", name="Den", rows="A goblin and two cave wolves")
    rolled = await gm("table roll", name="Den", faces=[1])
    await gm("bestiary delete", name="Cave Wolf")
    await server.refusal(gm.click(rolled, "Start fight"), "no longer has Cave Wolf")
    await gm("undo")
    await gm.click(rolled, "Start fight", faces=[1, 1, 1])
    assert (await fighters(server))[3:] == ["Goblin 2", "Cave Wolf 1", "Cave Wolf 2"]


async def test_a_sample_stays_until_a_saved_table_takes_its_place(server):
    gm = server.gm
    await gm("campaign start", ruleset="dummies")
    assert "Wanderers (sample) · 2d6 · 9 rows" in await gm("table show")
    assert "adds Sewer Rat ×5" in await gm("table roll", name="wand", faces=[4, 4, 2, 3])
    await gm.refused("table delete", "is a sample", name="Wanderers")
    await gm("table save", name="wanderers", rows="Nobody")
    assert "(sample)" not in await gm("table show")
    assert "sample of that name takes its place" in await gm("table delete", name="Wanderers")


async def test_a_roll_for_the_gm_in_a_players_step_is_never_refused_or_shown(server):
    await server.dance()
    await server.gm("table save", name="Crypt", rows=CRYPT)
    await server.gm("table save", name="Hoard", rows="600d6 gold and 600d6 silver")
    pipeline = server.env.bot.services.pipeline
    pipeline.die = lambda sides: 1
    caller = Caller(channel_id=server.channel.id, user_id=server.ann.id, now=1)

    async def explore(context, name):
        context.announce("Time passes.")
        await rolling.roll_for_gm(context, name)

    told = {"CRYPT": "2 Goblins", "Cry": "none of that name", "Hoard": "more than the 1,000 dice"}
    for name, expected in told.items():
        report = await pipeline.run(caller, explore, name)
        assert expected in GM.describe(report.events)[1]
        assert PLAYERS.describe(report.events) == ["Time passes."]
        assert not any(reports.to_reply(report).rows)


async def test_a_long_table_is_paged_and_edited_as_a_file(server):
    gm = server.gm
    await server.dance()
    rows = "".join(f"{number},Rumour {number} {'of war ' * 8}\n" for number in range(1, 101))
    imported = await gm("table import", file=("Tavern_talk.csv", f"d100,Result\n{rows}".encode()))
    assert "Saved Tavern talk: 100 rows, rolled with d100." in imported
    shown = await gm("table show", name="Tavern talk")
    assert shown.buttons == ["Roll", "Download", "Next"]
    await gm.refused("table save", "too long for a form", name="Tavern talk")
    before, data = await server.rows(), await (await gm.click(shown, "Download")).file()
    assert "Replaced Tavern talk" in await gm("table import", file=("other.txt", data))
    assert await server.rows() == before
    assert "Rumour 60" in await gm.click(shown, "Next")


async def test_tables_and_their_rolls_go_through_an_export(server):
    gm = server.gm
    await server.dance()
    await gm("table save", name="Crypt", rows=CRYPT)
    await gm("table roll", name="Crypt", faces=[4])
    data = await server.export()
    other = server.guild.create_text_channel("other")

    damaged = json.loads(data)
    del damaged["random_tables"][0]["rows"][1]
    file = ("all.json", json.dumps(damaged).encode())
    await gm.refused("campaign import", "random_tables.0: There is a gap", file=file, where=other)
    await gm("campaign import", file=("all.json", data), where=other)
    assert "Silence" in await gm("table roll", name="Crypt", faces=[6], where=other)
    assert "An Ogre" in await gm("log", where=other)
    assert "An Ogre" not in await server.ann("log", where=other)
    await gm("table delete", name="Crypt")
    assert "Saved Crypt" in await gm("table import", file=("all.json", data))
