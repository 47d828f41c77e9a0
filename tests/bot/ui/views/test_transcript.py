"""Downloads of the log that run together share their work, and nothing else."""

import asyncio

from turnkeeper.play.engine.caller import Caller
from turnkeeper.store.queries import steps
from turnkeeper.ui.views.campaign import transcript


async def downloads(server, *people):
    pipeline, contexts = server.env.bot.services.pipeline, []
    for person in people:
        caller = Caller(user_id=person.id, channel_id=server.channel.id, now=0)
        async with pipeline.reading(caller) as context:
            contexts.append(context)
    replies = await asyncio.gather(*(transcript.transcript(pipeline, c, False) for c in contexts))
    return [reply.files[0].data.decode() for reply in replies]


async def test_each_is_told_only_their_own_secrets(server, monkeypatch):
    monkeypatch.setattr(steps, "_BATCH", 1)
    await server.dance()
    await server.ann("roll", dice="1d1000", visibility="gm", faces=(771,))
    await server.ben("roll", dice="1d1000", visibility="gm", faces=(882,))
    texts = await downloads(server, server.gm, server.ann, server.ben, server.ann)
    told = [("771" in text, "882" in text) for text in texts]
    assert told == [(True, True), (True, False), (False, True), (True, False)]


async def test_a_batch_is_worded_once_and_again_when_it_has_changed(server):
    await server.dance()
    await server.ann("item add", name="rope")
    pipeline, viewer = server.env.bot.services.pipeline, transcript.Viewer(gm=True)

    async def first_batch(size=None):
        async with pipeline.database.reading() as connection:
            rows = (await connection.execute(steps.steps.select().order_by("id"))).all()
        return len(rows), await transcript._wording(pipeline, rows[:size], viewer)

    size, before = await first_batch()
    assert (await first_batch())[1] is before
    await server.ann("undo")
    _, after = await first_batch(size)
    assert (b"(undone)" in await before, b"(undone)" in await after) == (False, True)
