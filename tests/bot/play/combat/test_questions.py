"""Who is asked, who may answer and by when, and what may happen to a fight meanwhile."""

import json

import pytest

from tests.support.pause_scenarios import (
    NEXT,
    SCENARIOS,
    SHIELDED,
    THUG,
    ask_everyone,
    fight,
    send,
    set_up,
)
from turnkeeper_rules.games.dummies.combat import hits
from turnkeeper_rules.refusal import Refused

MOB = SCENARIOS["a mob against a shield"]
DROPPED = "The rest of that action was dropped"


async def mob(server, *more):
    """Return the first of four questions to Ada."""
    await set_up(server, (*MOB.setup, *more))
    server.die.faces = [1] * 100
    return await send(server, MOB.action)


async def injuries(server, name="Ada"):
    return (await server.creature(name)).sheet.injuries


async def is_paused(server):
    return (await server.context()).table.pause is not None


class TestSeveralAtOnce:
    @pytest.fixture
    async def asked(self, server, monkeypatch):
        await set_up(server, fight())
        ask_everyone(monkeypatch, "check")
        return await server.ann("check", ability="str", done=True)

    async def test_play_goes_on_when_the_last_has_answered(self, server, asked):
        assert set(asked.pings) == {server.ann.id, server.ben.id, server.gm.id}
        await server.refusal(server.ben.click(asked, "Ada: Cheer"), "for Ada's player or the GM")
        assert not (await server.ann.click(asked, "Ada: Cheer")).pings
        await server.refusal(server.ann.click(asked, "Ada: Keep quiet"), "already been answered")
        await server.ben.click(asked, "Bo: Keep quiet")
        secret = await server.gm.click(asked, "Answer…")
        assert (await server.gm.click(secret, "Thug 1: Keep quiet")).private
        assert "Ada" in await server.up()
        assert "Ada ends the turn" in await server.gm.click(secret, "Thug 2: Cheer")
        notes = [(await server.creature(name)).notes for name in ("Ada", "Bo", "Thug 1", "Thug 2")]
        assert notes == ["1", "", "", "1"]

    async def test_players_learn_only_that_the_gm_is_deciding(self, server, asked):
        await server.ann.click(asked, "Ada: Cheer")
        left = await server.ben.click(asked, "Bo: Cheer")
        refused = await server.ben.refused("attack", "The GM is deciding", target="Thug 1")
        await server.refusal(server.ben.click(asked, "Answer…"), "No question is waiting for you")
        shown = await server.ben("encounter show")
        await server.wait(hours=7)
        for post in (asked, left, refused, shown, *server.posts()[-2:], await server.ben("log")):
            assert "Does Thug" not in post
            assert "Thug 1 gives" not in post
        assert "The GM is deciding" in left
        assert not await is_paused(server)

    async def test_one_who_is_away_holds_nobody_up(self, server, asked):
        assert "Bo gives the default answer (away)" in await server.ben("away", duration="1 day")
        assert "Ada answers: Cheer" in await server.ann.click(asked, "Ada: Cheer")


async def test_more_questions_than_a_message_has_rows(server, monkeypatch):
    crowd = ("gm", "encounter add", {"name": "Ally", "stats": THUG, "side": "party", "count": 30})
    await set_up(server, fight(THUG, crowd))
    ask_everyone(monkeypatch, "check")
    asked = await server.ann("check", ability="str")
    assert "28 more to answer" in asked
    assert (await server.ben.click(asked, "Answer…")).buttons == ["Cheer", "Keep quiet"]
    for _ in range(34):
        mine = await server.gm.click(asked, "Answer…")
        await server.gm.click(mine, mine.buttons[0])
    assert not await is_paused(server)


async def test_a_hidden_creature_is_not_asked(server, monkeypatch):
    lurker = ("gm", "encounter add", {"name": "Lurker", "stats": THUG, "hidden": True})
    await set_up(server, fight(THUG, lurker))
    ask_everyone(monkeypatch, "check")
    mine = await server.gm.click(await server.ann("check", ability="str"), "Answer…")
    assert "Thug 2" in mine
    assert "Lurker" not in mine


@pytest.mark.parametrize(("deadline", "minutes"), [("8h", 120), ("off", 360)])
async def test_a_question_has_its_own_deadline(server, deadline, minutes):
    asked = await mob(server, ("gm", "campaign set", {"option": "deadline", "value": deadline}))
    context = await server.context()
    assert f"With no answer <t:{context.timer.deadline_at}:R>, it is Block" in asked
    await server.wait(minutes=minutes - 1)
    assert await is_paused(server)
    await server.wait(minutes=2)
    assert "Ada gives the default answer (the deadline passed): Block" in server.posts()[-1]
    context = await server.context()
    assert (context.table.pause, context.timer.missed_in_a_row) == (None, {})
    assert context.encounter.missed == ()


async def test_an_edit_stands_through_later_answers_and_goes_with_the_undo(server):
    asked = await mob(server)
    await server.gm("damage", target="Ada", amount="5 injuries")
    asked = await server.ann.click(asked, "Take it")
    await server.gm("heal", target="Ada", amount="2 injuries")
    await server.gm("character rename", name="Thug 2", to="Brute")
    for _ in range(3):
        assert "about to land" in asked
        asked = await server.ann.click(server.posts()[-1], "Take it")
    assert await injuries(server) == 5 + 4 - 2
    assert "Brute ends the turn" in asked
    await server.gm("undo")
    assert (await injuries(server), await server.up()) == (0, {"Thug 1": 3, "Thug 2": 3})


async def test_an_edit_alone_is_its_own_undo(server):
    await mob(server)
    await server.gm("damage", target="Ada", amount="5 injuries")
    assert "Does Ada block?" in await server.gm("undo")
    assert await injuries(server) == 0


async def test_several_undos_count_a_paused_action_once(server):
    await server.ann.click(await mob(server), "Take it")
    await server.gm.click(await server.gm("undo", steps=2), "Undo 2 steps")
    assert await server.up() == {"Ada": 3, "Bo": 3}


async def test_after_an_upgrade_that_asks_otherwise_the_rest_is_dropped(server, monkeypatch):
    asked = await server.ann.click(await mob(server), "Take it")
    monkeypatch.setattr(hits, "TAKE", "suffer")
    assert DROPPED in await server.ann.click(asked, "Take it")
    assert (await injuries(server), await server.up()) == (1, {"Thug 1": 1, "Thug 2": 3})
    await server.gm("undo")
    assert (await injuries(server), await server.up()) == (0, {"Thug 1": 3, "Thug 2": 3})


async def test_a_refusal_after_the_answer_takes_back_nothing_that_was_told(server, monkeypatch):
    await set_up(server, fight(SHIELDED))
    asked = await server.gm.click(await server.ben("attack", target="Thug 1"), "Answer…")
    await server.gm("damage", target="Bo", amount="2 injuries")

    def refuse(*_):
        raise Refused("It has 7 left.")

    monkeypatch.setattr(hits, "_land", refuse)
    dropped = await server.gm.click(asked, "Take it")
    assert DROPPED in dropped
    assert "7 left" not in dropped
    assert (await injuries(server, "Bo"), await server.up()) == (2, {"Ada": 3, "Bo": 2})


async def test_a_group_goes_on_from_what_was_told_if_one_is_refused_midway(server, monkeypatch):
    await set_up(server, fight(THUG, NEXT))
    asked = await server.gm("attack", target="Ada", as_="Thug")
    asked = await server.ann.click(asked, "Take it")
    await server.gm("damage", target="Bo", amount="2 injuries")

    def refuse(*_):
        raise Refused("No.")

    monkeypatch.setattr(hits, "_block", refuse)
    assert "Thug 2 holds back" in await server.ann.click(asked, "Block")
    assert (await injuries(server), await injuries(server, "Bo")) == (1, 2)
    assert await server.up() == {"Thug 1": 2, "Thug 2": 2}


async def test_the_rest_is_dropped_if_it_names_someone_who_has_gone(server, monkeypatch):
    await set_up(server, fight(THUG, ("gm", "character create", {"name": "Cy", "stats": THUG})))
    ask_everyone(monkeypatch, "check")
    await server.gm("damage", target="Ada, Cy", amount="1 injury", save="dex 1")
    await server.gm.retire(name="Cy")
    assert DROPPED in await server.gm("encounter next")


async def test_it_moves_with_its_fight_and_outlasts_forget_me(server):
    await mob(server)
    server.channel = server.thread()
    asked = await server.gm("encounter resume", name="The fight")
    asked = await server.ann.click(asked, "Take it")
    confirm = await server.ann("forget-me")
    await server.ann.click(confirm, confirm.buttons[0])
    asked = await server.gm("encounter show")
    for _ in range(3):
        asked = await server.gm.click(asked, "Take it")
    assert await injuries(server) == 4
    assert "Does Ada block?" in await server.gm("undo")
    assert await injuries(server) == 0


async def test_odds_are_given_while_a_question_is_open(server):
    await mob(server)
    assert "%" in await server.gm("odds attack", target="Ada", as_="Thug 1")


def question(pause):
    return pause["moments"][0]["questions"][0]


async def edited(server, edit):
    await mob(server)
    export = json.loads(await server.export())
    edit(export["encounters"][0]["pause"])
    server.channel = server.guild.create_text_channel("new")
    return "edited.json", json.dumps(export).encode()


@pytest.mark.parametrize(
    ("edit", "because"),
    [
        (lambda pause: pause["deed"].update(kind="dance"), "pause.deed"),
        (lambda pause: pause["deed"].update(times=1000), "pause.deed.attack.times"),
        (lambda pause: pause.update(moments=[]), "has no question"),
        (lambda pause: pause["moments"][0].update(answers=[]), "needs one answer"),
        (lambda pause: pause["moments"][0].update(answers=["take"]), "no question that is open"),
        (lambda pause: question(pause).update(default="duck"), "not on offer"),
        (lambda pause: question(pause)["answers"].update({"a:b": "No"}), "do not fit"),
        (lambda pause: question(pause)["asked"].update(id="nobody"), "not fighting"),
    ],
)
async def test_an_export_whose_pause_cannot_be_answered_is_refused(server, edit, because):
    await server.gm.refused("campaign import", because, file=await edited(server, edit))


@pytest.mark.parametrize(
    "edit",
    [
        lambda pause: pause.update(faces=[]),
        lambda pause: pause.update(faces=[99]),
        lambda pause: pause["faces"].append(1),
        lambda pause: pause["deed"].update(target="nobody"),
        lambda pause: pause["before"].update(creatures=[]),
    ],
)
async def test_an_export_whose_pause_goes_another_way_plays_on(server, edit):
    await server.gm("campaign import", file=await edited(server, edit))
    assert DROPPED in await server.gm.click(await server.gm("encounter resume"), "Take it")
    assert "ends the turn" in await server.gm("done")
