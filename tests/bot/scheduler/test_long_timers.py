"""A timer that takes long holds up no other channel."""

import asyncio

from tests.support.server import GOBLIN
from turnkeeper.play.engine import pipeline
from turnkeeper.scheduler import loop
from turnkeeper.store.connection.writer import Ticket


async def test_other_channels_are_told_during_a_long_run_of_monsters(server, monkeypatch):
    server.env.bot.services.pipeline.die = lambda sides: min(sides, 2)
    busy, quiet = server.channel, server.channel_without()
    for server.channel in (busy, quiet):
        await server.dance(monsters="deadline", deadline="1h", reminder="off")
        await server.gm("encounter start")
        await server.gm("encounter add", name="Goblin", stats=GOBLIN, count=3)
        await server.ann("encounter join")
        await server.gm("encounter begin")
        await server.gm("encounter turn", name="Goblin 1")
    scheduler, write, go_on = server.env.bot.scheduler, Ticket.write, asyncio.Event()
    await scheduler.stop()

    async def slow_when_busy(ticket, work):
        if ticket._lane == busy.id and ticket._queued:
            await go_on.wait()
        return await write(ticket, work)

    def told():
        return [sum("attack" in post for post in server.posts(where)) for where in (busy, quiet)]

    monkeypatch.setattr(Ticket, "write", slow_when_busy)
    monkeypatch.setattr(pipeline, "_AUTOMATIC_SECONDS", -1)
    monkeypatch.setattr(loop, "_PATIENCE", 0.01)
    before = told()
    server.env.backend.advance_clock(3600)
    await scheduler.run_due()
    await asyncio.gather(*(run for id, run in scheduler._running.items() if id == quiet.id))
    await scheduler.run_due()
    assert told() == [before[0], before[1] + 1]
    go_on.set()
    await asyncio.gather(*scheduler._running.values())
    await scheduler.run_due()
    assert told() == [count + 1 for count in before]
