"""What a player is told when the bot or its database cannot take a command."""

import pytest
from sqlalchemy.ext.asyncio import AsyncConnection

from turnkeeper.ui.transport import admission
from turnkeeper.ui.transport.admission import Admission
from turnkeeper_rules.refusal import Refused


@pytest.mark.no_shortcuts
async def test_past_the_backlog_the_answer_is_to_try_again(server, monkeypatch):
    await server.dance()
    monkeypatch.setattr(server.env.bot.services.admission, "_backlog", 3)
    posts = await server.together(*[lambda: server.ann.slash("item add", name="coin")] * 8)
    refused = [each for each in posts if each.private]
    assert len(refused) == 5
    assert all("very busy, and nothing changed" in each for each in refused)
    assert (await server.creature("Brak")).items[0].count == 3
    await server.ann("item add", name="coin")


def test_the_rate_starts_afresh_each_minute(monkeypatch):
    clock = type("Clock", (), {"monotonic": lambda: now})
    monkeypatch.setattr(admission, "time", clock)
    limited, now = Admission(per_minute=1), 100
    limited.admit(1)
    with pytest.raises(Refused, match="in a minute"):
        limited.admit(1)
    now += 60
    limited.admit(1)


async def test_a_commit_in_doubt_is_told_if_it_was_saved(server, monkeypatch):
    await server.dance()
    commit = AsyncConnection.commit

    async def lose_the_answer(connection):
        monkeypatch.setattr(AsyncConnection, "commit", commit)
        await commit(connection)
        raise ConnectionResetError

    monkeypatch.setattr(AsyncConnection, "commit", lose_the_answer)
    doubt = await server.ann.attempt("item add", name="lantern")
    assert doubt.private
    assert "may or may not have taken effect" in doubt

    await server.wait(minutes=2)
    assert "lantern" in server.posts()[-1]
