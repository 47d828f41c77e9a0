"""Channels in which the bot may do less than it asks for, and servers that block what it says."""

import pytest
from simcord import interactions

from tests.support.server import Post

CALLBACK, SENDS = ("POST", "/interactions/*/callback"), ("POST", "/channels/*/messages")


class TestAChannelThatTheBotCannotSee:
    @pytest.mark.parametrize(
        ("denied", "named"), [("view_channel", "View Channel"), ("send_messages", "Send Messages")]
    )
    async def test_starting_there_warns(self, server, denied, named):
        barred = server.channel_without(**{denied: False})
        assert f"lacks {named}" in await server.gm("campaign start", ruleset="dance", where=barred)
        assert "lacks" not in await server.gm("campaign start", ruleset="dance")

    async def test_a_thread_needs_its_own_permission(self, server):
        parent = server.channel_without(send_messages_in_threads=False)
        assert "lacks" not in await server.gm("campaign start", ruleset="dance", where=parent)
        warned = await server.gm(
            "campaign set", option="deadline", value="1h", where=server.thread(parent=parent)
        )
        assert "lacks Send Messages in Threads here" in warned

    async def test_linking_and_importing_warn(self, server):
        await server.dance()
        one, two, three = (server.channel_without(view_channel=False) for _ in range(3))
        assert "View Channel and Send Messages there" in await server.gm(
            "campaign link", channel=one
        )
        assert "lacks View Channel here" in await server.gm("campaign link", where=two)
        file = "all.json", await server.export()
        assert "lacks View Channel" in await server.gm("campaign import", file=file, where=three)

    async def test_the_gm_is_warned_for_as_long_as_a_deadline_is_set(self, server):
        server.channel = server.channel_without(view_channel=False)
        await server.dance()
        assert "lacks" not in await server.gm("encounter start")
        assert "lacks" in await server.gm("encounter set", option="deadline", value="1h")
        assert "lacks" not in await server.ann("encounter join")
        assert "lacks" in await server.gm("encounter begin", faces=[1])


async def test_without_attach_files_the_text_stays(server):
    server.channel = server.channel_without(attach_files=False)
    await server.dance()
    for number in range(3):
        await server.ann("say", text=f"Part {number}. " + "So it goes. " * 250 + "Finis.")
    transcript = await server.ann.click(await server.ann("log"), "Download")
    odds = await server.ann("odds roll", dice="2d6")
    sheet = await server.ann("character export")
    assert all(words in transcript for words in ("The log so far", "begins here", "more than fits"))
    assert "Mean 7" in odds
    assert "Brak, for /character import" in sheet
    for post in (transcript, odds, sheet):
        assert ("Attach Files" in post, post.record.attachments) == (True, [])


class TestAutoMod:
    @pytest.mark.parametrize(
        ("status", "code", "by"),
        [(400, 200000, "AutoMod"), (400, 240000, "harmful links"), (403, 400001, "in this server")],
    )
    async def test_a_blocked_reply_is_explained_and_the_fight_goes_on(
        self, server, status, code, by
    ):
        await server.dance(deadline="1h")
        await server.fight()
        server.env.inject_error(*CALLBACK, status=status, code=code)
        server.env.inject_error(*SENDS, status=status, code=code)
        answer = await server.ann("done", say="A rude word")
        assert answer.private
        assert f"{by} blocked the bot's reply. The action was saved" in answer
        assert ("AutoMod" in answer) == (by == "AutoMod")
        await server.wait(minutes=1)
        notice = server.posts()[-1]
        assert (f"{by} blocked" in notice, "rude" in notice) == (True, False)
        assert (notice.pings, "End turn" in notice.buttons) == ([server.ben.id], True)
        assert (await server.context()).encounter.paused is None

    async def test_nothing_is_called_saved_that_was_not(self, server):
        server.env.inject_error(*CALLBACK, status=400, code=200000)
        answer = await server.ann("roll", dice="1 # a rude word")
        assert ("AutoMod" in answer, "saved" in answer) == (True, False)

    async def test_a_blocked_public_part_is_explained(self, server):
        await server.dance()
        server.env.inject_error(*SENDS, status=400, code=200000)
        result = await server.ann.slash("roll", dice="1", visibility="gm")
        [explanation] = [Post(server, each._message) for each in result.followups]
        assert (explanation.private, "AutoMod" in explanation) == (True, True)


async def test_help_fits_a_server_in_which_only_the_caller_has_the_bot(server, monkeypatch):
    build = interactions.base_payload

    def as_user_install(*args, **kwargs):
        record, payload = build(*args, **kwargs)
        return record, payload | {"authorizing_integration_owners": {"1": str(server.ann.id)}}

    assert "/campaign start" in await server.ann("help")
    monkeypatch.setattr(interactions, "base_payload", as_user_install)
    topics = await server.ann.suggestions("help", "topic")
    pages = [await server.ann("help"), *[await server.ann("help", topic=each) for each in topics]]
    pages.append(await server.ann.refused("odds attack", "no campaign", target="Goblin"))
    assert topics == ["dice", "privacy"]
    assert not any(each in page for page in pages for each in ("/campaign", "running", "/attack"))
    assert "work only in a server that has added" in await server.ann("help", topic="running")
