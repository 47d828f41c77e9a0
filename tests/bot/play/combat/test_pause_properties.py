"""What holds for every command that pauses, at each of its questions."""

import json
import random
import re
from itertools import count, product

import pytest
from simcord.components import walk_components

from tests.released.test_control_ids import press_old
from tests.support.pause_scenarios import SCENARIOS, ask_everyone, send, set_up
from turnkeeper.play.engine.stored_table import StoredTable
from turnkeeper.store import documents
from turnkeeper_rules.core.combat import choices

BOOKKEEPING = {"answered", "called", "announced", "rewound", "map_edited", "map_changed"}


def chosen(seed, moment, question):
    """The same answer whenever this question is reached, whatever the ids are."""
    return random.Random(f"{seed} {moment} {question.asked.name}").choice(sorted(question.answers))


def use_dice(server, scenario, seed):
    source = random.Random(seed)

    def die(sides):
        return source.randint(*(scenario.d20 if sides == 20 else (1, sides)))

    server.die = server.env.bot.services.pipeline.die = die


async def standing_log(server):
    return [step for step in json.loads(await server.export())["log"] if not step["undone"]]


async def outcome(server, since):
    """The creatures, the fight, the board, the events and the dice, with names for ids."""
    text = (await server.export()).decode()
    for character in json.loads(text)["characters"]:
        text = text.replace(character["id"], character["name"])
    export = json.loads(text)
    log = [step for step in export["log"] if not step["undone"]][since:]
    not_played = ("player", "former_player", "last_in")
    return (
        [{k: v for k, v in c.items() if k not in not_played} for c in export["characters"]],
        [(fight["fight"], fight["pause"]) for fight in export["encounters"]],
        [entry["board"] for entry in export["maps"]],
        [event for step in log for event in step["events"] if event["kind"] not in BOOKKEEPING],
        [face for step in log for face in step["faces"]],
    )


async def play_in_advance(server, monkeypatch, scenario, seed):
    """Return how many moments had questions."""
    moments = count()

    def choose(table, *questions):
        if not any(map(table.can_ask, questions)):
            return [question.default for question in questions]
        moment = next(moments)
        return [
            asked.default if asked.asked.name == scenario.away else chosen(seed, moment, asked)
            for asked in questions
        ]

    with monkeypatch.context() as patch:
        patch.setattr(StoredTable, "choose", choose)
        await send(server, scenario.action)
    return next(moments)


async def answer_all(server, seed, interrupt=None, at=None):
    """Each answers their own, in a random order. The GM answers for the rest."""
    for moment in count():
        if moment == at:
            await interrupt(server)
        context = await server.context()
        questions = list(choices.open_questions(context.table).items())
        if not questions:
            return
        await check_secrets(server, context.table)
        random.Random(seed).shuffle(questions)
        for number, question in questions:
            owner = context.user_of(context.table.creatures[question.asked.id])
            person = next((p for p in (server.ann, server.ben) if p.id == owner), server.gm)
            button = (
                context.timer.token,
                question.asked.id,
                chosen(seed, moment, question),
                number,
            )
            await press_old(person, ":".join(map(str, ("tk:answer", *button))))
            assert not server.refusals


async def check_secrets(server, table):
    await server.ben("encounter show")
    for question in choices.open_questions(table).values():
        if not table.hides_stats(table.creatures[question.asked.id]):
            continue
        for post in (post for post in server.posts() if post.buttons != ["Old"]):
            ids = [part.get("custom_id", "") for part in walk_components(post.record.components)]
            assert question.text not in post
            assert f"{question.asked.name} answers" not in post
            assert not [id for id in ids if id.startswith("tk:answer") and question.asked.id in id]


async def restart(server):
    documents.codecs.cache_clear()  # As a new process would, read the pause from its JSON.
    await server.restart()


async def export_and_import(server):
    data = await server.export()
    server.channel = server.guild.create_text_channel("imported")
    await server.gm("campaign import", file=("paused.json", data))
    await server.gm("encounter resume")


@pytest.fixture(params=SCENARIOS)
async def scenario(request, server, monkeypatch):
    scenario = SCENARIOS[request.param]
    await set_up(server, scenario.setup)
    if scenario.asks_after:
        ask_everyone(monkeypatch, scenario.asks_after)
    return scenario


async def test_it_ends_as_if_answered_in_advance(server, monkeypatch, scenario):
    seed = list(SCENARIOS.values()).index(scenario)
    home, since, before = server.channel, len(await standing_log(server)), await server.rows()
    use_dice(server, scenario, seed)
    moments = await play_in_advance(server, monkeypatch, scenario, seed)
    expected = await outcome(server, since)
    assert moments
    for at, interrupt in product(range(moments), (restart, export_and_import)):
        server.channel = home
        while not before.items() <= (await server.rows()).items():
            await server.gm("undo")
        since = len(await standing_log(server))
        use_dice(server, scenario, seed)
        await send(server, scenario.action)
        await answer_all(server, seed, interrupt, at)
        assert await outcome(server, since) == expected


def with_other_secrets(command):
    """The ogres get other numbers, which change no roll's result, and a hidden friend."""
    sender, name, options = command
    if name != "encounter add":
        return [command]
    stats = options["stats"].replace("hp 60, ac 12", "hp 400, ac 3, dex 8, wis 3")
    other = {**options, "stats": stats.replace("DC 14", "DC 27")}
    lurker = {"name": "Lurker", "stats": "hp 9, ac 9, dex 1", "hidden": True}
    return [(sender, name, other), (sender, name, lurker)]


async def questions_read(server, scenario, setup):
    """Return each question as Ann reads it, when every answer is No."""
    server.channel, read = server.guild.create_text_channel("table"), []
    await set_up(server, setup)
    use_dice(server, scenario, 4)
    await send(server, scenario.action)
    while (await server.context()).table.pause:
        shown = await server.ann("encounter show")
        lines = re.sub("<.*?>", "", shown.text).splitlines()
        read.append([line for line in lines if line.startswith(("❓", "With no answer"))])
        await server.gm.click(shown, next(no for no in shown.buttons if no.endswith("No")))
    return read


@pytest.mark.parametrize(
    "name", ["Shield in a multiattack", "a smite", "several fail one save", "a zone as turns end"]
)
async def test_a_question_is_the_same_whatever_the_secrets(server, name):
    scenario = SCENARIOS[name]
    varied = [other for command in scenario.setup for other in with_other_secrets(command)]
    read = await questions_read(server, scenario, scenario.setup)
    assert read[0]
    assert await questions_read(server, scenario, varied) == read


async def test_it_is_one_undo_and_one_redo(server, scenario):
    async def round_trip(server):
        now = await server.rows()
        for _ in range(scenario.undos):
            await server.gm("undo")
        assert await server.rows() == before
        for _ in range(scenario.undos):
            await server.gm("redo")
        assert await server.rows() == now != before

    before = await server.rows()
    use_dice(server, scenario, 3)
    await send(server, scenario.action)
    await round_trip(server)
    await answer_all(server, 3, round_trip, at=1)
    await round_trip(server)
