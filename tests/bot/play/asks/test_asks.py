"""`/ask`, from the question to the summary."""

import json

import pytest

from tests.support.server import GOBLIN
from turnkeeper_rules.catalog import RULESETS


@pytest.mark.no_shortcuts
async def test_each_player_rolls_once_for_free_and_the_last_roll_is_summed_up(server):
    gm, ann, ben = server.gm, server.ann, server.ben
    await server.dance()
    await server.fight()
    up = await server.up()
    await ann.refused("ask", "Only a GM can ask for a check", ability="kick")
    await gm.refused("ask", "no ability called", ability="luck")
    asked = await gm("ask", ability="kick", difficulty=9)
    assert asked.pings == [ann.id, ben.id]
    for stranger in (gm, server.person("cat")):
        await server.refusal(stranger.click(asked, "Roll"), "only for Brak and Mira")
    await server.refusal(ann.click(asked, "GM: roll the rest"), "Only a GM can roll for others")

    server.die.faces = [12]
    presses = await server.together(*[lambda: ann.actor.click(asked.handle, label="Roll")] * 2)
    [rolled] = [each for each in presses if not each.private]
    assert ("Still to roll Kick Ass: Mira" in rolled, rolled.pings) == (True, [])
    assert await server.up() == up
    assert "to roll" not in await ann("turns")

    await server.restart()
    last = await ben.click(await ben("turns"), "Roll Kick Ass", faces=[1])
    assert ("Brak succeeded; Mira failed" in last, last.pings) == (True, [gm.id])
    await server.refusal(ben.click(asked, "Roll"), "is over")

    await gm("undo")
    assert "Brak and Mira succeeded" in await ben.click(asked, "Roll", faces=[11])
    rolls = await ann.click(last, "See the rolls")
    assert (rolls.text.count("Mira checks"), "failure" in rolls) == (1, False)


async def test_one_reminder_and_then_the_deadline_rolls_what_is_missing(server):
    await server.dance(deadline="4 min")
    asked = await server.gm("ask", ability="bad", difficulty=9)
    await server.ann.click(asked, "Roll", faces=[2])
    seen = len(server.posts())
    await server.wait(minutes=3.5)
    [reminder] = server.posts()[seen:]
    assert (reminder.pings, "Roll" in reminder.buttons) == ([server.ben.id], True)
    server.die.faces = [12]
    await server.restart(after=600)
    await server.wait(minutes=0.5)
    [_, ended] = server.posts()[seen:]
    assert "Rolled for Mira (the deadline passed)" in ended
    assert "Mira succeeded; Brak failed" in ended

    await server.gm("undo")
    await server.wait(minutes=1)
    assert "Mira to roll Bad Ass" in await server.ben("turns")


async def test_those_who_are_away_or_forgotten_are_rolled_for(server):
    await server.dance()
    await server.ann("away", duration="1 day")
    before = await server.rows()
    asked = await server.gm("ask", ability="kick", faces=[5])
    assert ("Rolled for Brak (away)" in asked, asked.pings) == (True, [server.ben.id])
    await server.gm("undo")
    assert await server.rows() == before

    await server.gm("redo")
    await server.ben("away", duration="1 day", where=server.thread())
    server.die.faces = [6]
    await server.wait(minutes=0.5)
    assert "Brak (9) and Mira (9) rolled" in server.posts()[-1]

    await server.ben("back")
    await server.gm("ask", ability="bad", who="Mira")
    confirm = await server.ben("forget-me")
    await server.ben.click(confirm, confirm.buttons[0], faces=[7])
    await server.wait(minutes=0.5)
    assert "Bad Ass: Mira (9) rolled" in server.posts()[-1]


async def test_secret_results_reach_the_gm_alone_also_after_an_import(server):
    gm, ann, ben = server.gm, server.ann, server.ben
    await server.dance()
    asked = await gm("ask", ability="smart", difficulty=137, secret=True)
    assert asked.result.ephemeral
    assert "137" in asked.aside
    rolled = await ann.click(asked, "Roll", faces=[3])
    await server.refusal(ann.click(rolled, "GM: see the rolls"), "Only a GM can see the rolls")
    assert "against 137" in await gm.click(rolled, "GM: see the rolls")
    await gm("undo")
    await gm("redo")

    exported = await server.export()
    other = server.guild.create_text_channel("other")
    moved = await gm("campaign import", file=("all.json", exported), where=other)
    await ben("character claim", where=other)
    ended = await ben.click(moved, "Roll", faces=[4])
    assert "Brak and Mira failed" in await gm.click(ended, "GM: see the rolls")

    for where in (server.channel, other):
        read = [await ann(command, where=where) for command in ("log", "recap")]
        told = "\n".join(each.text for each in (*read, *server.posts(where)))
        assert "Brak rolls in secret" in told
        assert not any(word in told for word in ("against", "fail", "difficulty"))

    damaged = json.loads(exported)
    damaged["asks"][0]["waiting"] *= 2
    third = server.guild.create_text_channel("third")
    file = ("all.json", json.dumps(damaged).encode())
    await gm.refused("campaign import", "asked twice", file=file, where=third)


async def test_a_hidden_monster_rolls_unseen(server):
    await server.dance()
    await server.gm("encounter start")
    await server.gm("encounter add", name="Lurker", stats=GOBLIN, hidden=True)
    assert (await server.gm("ask", ability="kick", who="Lurker", faces=[9])).private
    asked = await server.gm("ask", ability="kick", difficulty=5, who="Lurker, Brak", faces=[9])
    ended = await server.ann.click(asked, "Roll", faces=[9])
    assert "Details" not in asked.buttons + ended.buttons
    for post in (asked, ended, await server.ann.click(ended, "See the rolls")):
        assert "Lurker" not in post
    assert "Lurker and Brak succeeded" in await server.gm.click(ended, "See the rolls")


async def test_a_skill_counts_and_the_dead_are_not_waited_for(server):
    await server.gm("campaign start", ruleset="dummies")
    stats = next(iter(RULESETS["dummies"].examples.values()))
    await server.ann("character create", name="Ada", stats=f"{stats}, tracking 2")
    await server.ben("character create", name="Pip", stats=stats)
    assert "tracking" in await server.gm.suggestions("ask", "skill")
    asked = await server.gm("ask", ability="dex", skill="track", movement=True)
    assert "armor" in await server.ann.click(asked, "Roll", faces=[1, 1])
    assert "(tracking): Ada " in await server.gm("condition add", target="Pip", name="dead")


async def test_unlinking_calls_off_the_asks_of_a_channel_and_its_threads(server):
    await server.dance()
    other = server.guild.create_text_channel("other")
    await server.gm("campaign link", channel=other)
    await server.gm("ask", ability="kick", where=server.thread(parent=other))
    assert "called off" in await server.gm("campaign unlink", channel=other)
    assert "to roll" not in await server.ann("turns")
    await server.gm("undo")
    assert "Brak to roll" in await server.ann("turns")


async def test_with_no_difficulty_the_summary_has_the_totals(server):
    await server.dance()
    asked = await server.gm("ask", ability="kick")
    await server.ann.click(asked, "Roll", faces=[5])
    assert "Brak (9) and Mira (4) rolled" in await server.ben.click(asked, "Roll", faces=[1])


async def test_an_undone_roll_is_asked_for_again_and_help_offers_it(server):
    gm, ann, ben = server.gm, server.ann, server.ben
    await server.dance()
    asked = await gm("ask", ability="kick", difficulty=9)
    await ann.click(asked, "Roll", faces=[2])
    await ben.click(asked, "Roll", faces=[2])
    undone = await gm("undo")
    assert ("Still to roll Kick Ass: Mira" in undone, undone.pings) == (True, [ben.id])
    assert "Roll" in undone.buttons
    assert not (await ann("help")).buttons
    assert "Mira succeeded" in await ben.click(await ben("help"), "Roll", faces=[12])


async def test_a_skill_is_spelled_out_and_hirelings_are_in_order(server):
    gm = server.gm
    await gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Ada", stats="str 10")
    await server.ben("character create", name="Pip", stats="tracking 2")
    assert "Wisdom (tracking)" in await gm("ask", ability="wis", skill="track", difficulty=1)
    await gm("party hire", name="Porter", stats="str 10", count=11)
    names = [each.name for each in (await server.context()).roster]
    assert names[2:] == [f"Porter {number}" for number in range(1, 12)]
