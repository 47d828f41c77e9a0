"""At a very large table a slow command is played ahead, and comes to the same."""

import asyncio
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import pytest

from turnkeeper.play.combat import items
from turnkeeper.play.combat.acting import ActionOptions
from turnkeeper.play.engine import long_play
from turnkeeper.play.engine import pipeline as pipeline_module
from turnkeeper.play.engine.caller import Caller
from turnkeeper.play.engine.timers import Timers
from turnkeeper.store.connection.database import Unavailable
from turnkeeper.store.shards import Shards
from turnkeeper_rules.core.combat import turns


@pytest.fixture(autouse=True)
def every_command_is_slow(monkeypatch):
    monkeypatch.setattr(long_play, "_LARGE_DOCUMENTS", 0)
    monkeypatch.setattr(long_play, "_PATIENCE_SECONDS", 0)


@pytest.mark.parametrize(("patience", "reads"), [(0, 2), (30, 1)])
async def test_a_command_is_played_once_and_a_quick_one_is_read_once(
    server, monkeypatch, patience, reads
):
    await server.dance()
    monkeypatch.setattr(long_play, "_PATIENCE_SECONDS", patience)
    pipeline, played = server.env.bot.services.pipeline, []
    caller = Caller(user_id=server.ann.id, channel_id=server.channel.id, now=0)

    with patch.object(pipeline, "open", wraps=pipeline.open) as opening:
        report = await pipeline.run(caller, lambda context: played.append(context.announce("Hi.")))

    assert (len(played), len(report.events), opening.call_count) == (1, 1, reads)


@pytest.mark.parametrize("patience", [0, 30])
async def test_a_fight_with_deadlines_plays_and_undoes(server, monkeypatch, patience):
    monkeypatch.setattr(long_play, "_PATIENCE_SECONDS", patience)
    await server.dance(deadline="1h")
    await server.fight()
    before = await server.rows()

    attack = await server.ann("attack", target="Goblin", done=True, faces=[1])

    assert (attack.pings, await server.up()) == ([server.ben.id], {"Mira": 3})
    await server.ben.refused("encounter end", "Only a GM")
    await server.ann.refused("undo", "rolled dice")
    await server.gm("undo")
    assert await server.rows() == before
    await server.wait(minutes=50)
    assert server.posts()[-1].pings == [server.ann.id]
    await server.gm("encounter end")
    assert (await server.context()).encounter is None


@pytest.mark.parametrize("overtakings", [1, 3])
async def test_it_holds_no_lock_and_loses_no_change_made_meanwhile(server, overtakings):
    await server.dance()
    await server.ann("item add", name="coin", count=10)
    pipeline, loop = server.env.bot.services.pipeline, asyncio.get_running_loop()
    caller, rivals = Caller(user_id=server.ann.id, channel_id=server.channel.id, now=0), []
    in_a_thread = replace(caller, channel_id=1, parent_id=caller.channel_id)

    def give(context):
        items.give(context, "coin", 1, "Mira", ActionOptions())

    def overtaken(context):
        give(context)
        if len(rivals) < overtakings:
            rival = asyncio.run_coroutine_threadsafe(pipeline.run(in_a_thread, give), loop)
            rivals.append(rival.result(30))

    await pipeline.run(caller, overtaken)

    assert (await server.creature("Mira")).items[0].count == overtakings + 1


async def test_commands_of_every_kind_are_saved_in_the_order_that_they_came(server):
    await server.dance()
    pipeline = server.env.bot.services.pipeline
    caller = Caller(user_id=server.ann.id, channel_id=server.channel.id, now=0)

    def short(context):
        context.announce("Short.")

    def long(context):
        yield context.announce("Long.")

    plain = partial(pipeline.run, replace(caller, user_id=None), short)
    large = partial(pipeline.run, caller, short)
    ahead = partial(pipeline.run_long, caller, long)
    reports = await asyncio.gather(*(run() for run in (large, ahead, plain, large, plain, ahead)))

    ids = [each.steps[0].id for each in reports]
    assert ids == sorted(ids)


async def test_no_timer_waits_for_a_long_command(server):
    await server.dance(deadline="1h")
    await server.fight()
    pipeline, loop = server.env.bot.services.pipeline, asyncio.get_running_loop()
    caller = Caller(user_id=server.ann.id, channel_id=server.channel.id, now=0)
    due, meanwhile = partial(Timers(pipeline, Shards()).due, 2**40), []

    def long(_context):
        yield meanwhile.append(asyncio.run_coroutine_threadsafe(due(), loop).result(30))

    await pipeline.run_long(caller, long)

    assert (meanwhile, len(await due())) == ([[]], 1)


async def away_in_slices(server, monkeypatch):
    """Ann's turn is followed by two that need nobody, each in a transaction of its own."""
    monkeypatch.setattr(pipeline_module, "_AUTOMATIC_SECONDS", -1)
    await server.dance()
    await server.fight()
    await server.ben("orders set", when="turn", target="Goblin")
    await server.gm("orders set", when="turn", target="Brak", as_="Goblin")


async def test_automatic_turns_in_several_transactions_are_one_reply(server, monkeypatch):
    await away_in_slices(server, monkeypatch)
    posts = len(server.posts())

    done = await server.ann("done", faces=[2, 2])

    assert (done.text.count(" attacks "), done.pings) == (2, [server.ann.id])
    await server.wait(minutes=2)
    assert len(server.posts()) == posts + 1


async def test_they_are_one_notice_too_and_no_command_comes_between(server, monkeypatch):
    await away_in_slices(server, monkeypatch)
    pipeline, posts = server.env.bot.services.pipeline, len(server.posts())
    caller = replace((await server.context()).caller, user_id=server.ann.id)
    server.die.faces = [2, 2]

    done, later = await asyncio.gather(
        pipeline.run(caller, lambda c: turns.end_turn(c.table, *turns.up(c.table))),
        pipeline.run(caller, lambda c: c.announce("Later.")),
    )

    assert (len(done.steps), len(later.steps)) == (3, 1)
    await server.wait(minutes=1)
    the_round, after_it = server.posts()[posts:]
    assert (the_round.text.count(" attacks "), "Later." in after_it) == (2, True)


async def test_the_scheduler_plays_the_automatic_turns_that_are_left(server, monkeypatch):
    await away_in_slices(server, monkeypatch)
    play = pipeline_module._play_automatic_turns

    async def fail_once(context, made, earlier=()):
        if earlier:
            monkeypatch.setattr(pipeline_module, "_play_automatic_turns", play)
            raise Unavailable("database is locked")
        return await play(context, made)

    monkeypatch.setattr(pipeline_module, "_play_automatic_turns", fail_once)
    await server.ann("done")
    assert await server.up() == {"Mira": 3}

    server.die.faces = [2, 2]
    await server.wait(minutes=1)
    assert (await server.up(), server.posts()[-1].pings) == ({"Brak": 3}, [server.ann.id])
