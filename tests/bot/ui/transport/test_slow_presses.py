"""A press that has to be deferred does what a quick one does."""

from tests.support.server import Post
from turnkeeper.ui.transport.respond import _Exchange


async def run_slowly(exchange, handler, run=_Exchange.run):
    await exchange._deferral.start()
    return await run(exchange, handler)


async def test_a_slow_press_edits_posts_or_refuses_as_a_quick_one_would(server, monkeypatch):
    async def press(person, post, label):
        result = await person.actor.click(post.handle, label=label)
        assert result.deferred
        return [Post(server, each._message) for each in result.followups]

    await server.dance()
    opened = await server.gm("encounter start")
    for number in range(16):
        await server.ann("say", text=f"Line {number}")
    log, count = await server.ann("log"), len(server.posts())
    monkeypatch.setattr(_Exchange, "run", run_slowly)

    assert await press(server.ann, opened, "Join") == []
    assert "Brak" in Post(server, opened.record)
    assert await press(server.ann, log, "Older") == []
    assert "Line 0" in Post(server, log.record)
    [refusal] = await press(server.ann, opened, "Begin")
    assert (refusal.private, "Only a GM" in refusal) == (True, True)
    assert len(server.posts()) == count

    server.die.faces = [5]
    [begun] = await press(server.gm, opened, "Begin")
    assert (begun.private, begun.pings) == (False, [server.ann.id])
    assert "Who is in?" in Post(server, opened.record)
