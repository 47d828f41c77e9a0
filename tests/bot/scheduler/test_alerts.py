"""When the bot gives up on a message, a GM hears of it."""

import pytest


async def failing_fight(server, *other_gms, **error):
    await server.dance(deadline="8m")
    for person in other_gms:
        await server.gm("campaign gm", player=person)
    await server.fight()
    server.env.inject_error("POST", f"/channels/{server.channel.id}/messages", times=None, **error)


@pytest.mark.parametrize(
    ("error", "words", "paused"),
    [
        ({"status": 403, "code": 50001}, "needs View Channel", "unreachable"),
        ({"status": 403, "code": 160005}, "the thread is locked", "unreachable"),
        ({"status": 404, "code": 10003}, "the channel is gone", "unreachable"),
        ({"status": 400, "code": 200000}, "AutoMod", None),
    ],
)
async def test_each_gm_gets_one_direct_message(server, error, words, paused):
    cat = server.person("cat")
    await failing_fight(server, cat, **error)
    await server.wait(minutes=7)
    for gm in (server.gm, cat):
        [alert] = server.direct_messages(gm)
        assert f"<#{server.channel.id}>" in alert
        assert (words in alert, "/encounter resume" in alert) == (True, bool(paused))
    assert server.direct_messages(server.ann) == []
    assert (await server.context()).encounter.paused == paused


async def test_so_it_is_when_the_retries_run_out(server, monkeypatch):
    monkeypatch.setattr("turnkeeper.play.engine.outbox.RETRY_AFTER", (30,))
    await failing_fight(server, status=500)
    await server.wait(minutes=6.4)
    assert server.direct_messages(server.gm) == []
    await server.wait(minutes=1)
    [alert] = server.direct_messages(server.gm)
    assert "Discord kept failing" in alert


async def test_with_direct_messages_closed_another_channel_and_turns_have_it(server):
    await failing_fight(server, status=403, code=50001)
    other = server.guild.create_text_channel("other")
    await server.gm("campaign link", channel=other)
    server.env.inject_error("POST", "/users/@me/channels", status=400, code=50007, times=None)
    await server.wait(minutes=7)
    [alert] = server.posts(other)
    assert ("could not post" in alert, alert.pings) == (True, [server.gm.id])
    assert "could not post" in await server.gm("turns", where=other)


async def test_a_notice_outlasts_an_outage_that_stops_the_alert_too(server):
    await server.dance(deadline="1h", reminder="off")
    await server.fight()
    server.env.inject_error("POST", "/channels/*/messages", status=503, times=14)
    posted = len(server.posts())
    await server.wait(hours=3)
    assert (server.posts()[posted:], server.direct_messages(server.gm)) == ([], [])
    assert "Brak" in await server.gm("turns")
    await server.wait(hours=8)
    assert len(server.posts()[posted:] + server.direct_messages(server.gm)) == 1
