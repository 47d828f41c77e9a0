"""Anyone can open the options of a command that was answered in public."""

import asyncio
import re
import time

import discord
import pytest
from sqlalchemy.ext.asyncio import AsyncConnection

from tests.support import command_tree
from tests.support.server import BRAK, GOBLIN, Post
from turnkeeper.ui.transport import deferral
from turnkeeper_rules.catalog import RULESETS

SENDS = ("POST", "/channels/*/messages")
ENDS_THE_TEST = ("campaign unlink",)


@pytest.fixture
def slow_commits(monkeypatch):
    """Call it to have every command deferred before its commit."""
    commit = AsyncConnection.commit

    async def slowly(connection):
        await asyncio.to_thread(time.sleep, 0.005)
        await commit(connection)

    def start():
        monkeypatch.setattr(AsyncConnection, "commit", slowly)
        monkeypatch.setattr(deferral, "seconds_before_deferring", lambda interaction: 0)

    return start


async def try_and_undo(server, name, options):
    """Send a GM's command, and put the game back. Returns its result and what the table saw."""
    before, seen = await server.rows(), max(server.env.backend.messages[server.channel.id])
    result = await server.gm.slash(name, **options)
    shown = "\n".join(post.text for post in server.posts(after=seen))
    if name == "undo" or await server.rows() != before:
        await server.gm.slash("redo" if name == "undo" else "undo")
        assert await server.rows() == before, name
    return result, shown


def shows_options(result):
    """A deferral counts too: its placeholder has the options for as long as it stands."""
    if result.modal:
        return False
    return not result.ephemeral or not all(each.ephemeral for each in result.followups)


@pytest.mark.parametrize("slow", [False, True])
@pytest.mark.parametrize("ruleset", RULESETS)
async def test_no_command_of_a_gms_shows_an_option_about_a_hidden_monster(
    server, slow_commits, ruleset, slow
):
    await command_tree.begin_fight(server, ruleset, lurker=True)
    if slow:
        slow_commits()
    posted = []
    for name, command in (await command_tree.commands()).items():
        if name in ENDS_THE_TEST or not command["options"]:
            continue
        first = command["options"][0]["name"]
        options = command_tree.options_for(
            server, ruleset, name, command, about="Lurker", actor="Foe", also=(first, "say")
        )
        result, shown = await try_and_undo(server, name, options)
        assert result.acknowledged, name
        if "Lurker" in options.values() and "Lurker" not in shown:
            assert not shows_options(result), name
        assert "Lurker" not in shown or "Lurker appears" in shown or name == "character create", (
            name
        )
        posted += [name] if shown else []
    assert {"act", "attack", "check", "damage", "encounter reveal", "roll", "say"} <= set(posted)


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_an_option_about_a_foe_is_open_only_if_the_reply_shows_it_anyway(server, ruleset):
    await command_tree.begin_fight(server, ruleset)
    secret, opened = [], []
    for name, command in (await command_tree.commands()).items():
        for key in (each["name"] for each in command["options"]):
            if name in ENDS_THE_TEST or key == "done":
                continue
            options = command_tree.options_for(
                server, ruleset, name, command, about="Foe", actor="Foe", also=(key, "name")
            )
            options |= {"target": "Hero"} if "target" in options and "as" in options else {}
            result, shown = await try_and_undo(server, name, options)
            (opened if shows_options(result) else secret).append(f"{name} {key}")
            if shows_options(result):
                said = key if options[key] is True else str(options[key])
                words = re.findall(r"[a-z]+|[0-9]+", said.lower())
                assert all(each in shown.lower() for each in words), (f"{name} {key}", shown)
    assert {"encounter add stats", "character set stats", "item add name"} <= set(secret)
    assert {"attack target", "act what", "damage amount"} <= set(opened)


async def test_a_disguise_and_a_foes_healing_are_answered_in_private(server):
    await command_tree.begin_fight(server, "d20")
    gm = server.gm
    await gm("bestiary save", name="Robber", stats="hp 40, ac 12")
    for name, options in (
        ("encounter add", {"name": "Kindly Monk", "like": "Robber"}),
        ("encounter add", {"name": "Robber Chief", "like": "Robber", "count": 2}),
        ("heal", {"target": "Robber Chief 2", "amount": "25 temp"}),
        ("heal", {"target": "Robber Chief 2", "amount": "2"}),
    ):
        post = await gm.attempt(name, **options)
        assert not shows_options(post.result), options
    assert shows_options((await gm("encounter add", name="Robber")).result)


async def test_how_a_gm_is_answered_does_not_show_that_a_monster_is_hidden(server):
    await server.dance()
    await server.fight(faces=(6, 1, 12))
    await server.gm("encounter add", name="Lurker", stats=GOBLIN, hidden=True, faces=[1])
    assert shows_options((await server.gm("attack", target="Brak", faces=[1])).result)
    ended = await server.gm("encounter end")
    assert (ended.result.ephemeral, "Lurker" in ended, "Lurker" in ended.aside) == (
        False,
        False,
        True,
    )


@pytest.mark.parametrize("slow", [False, True])
async def test_a_note_is_for_its_player_and_the_gms(server, slow_commits, slow):
    await server.dance()
    gm, ann, ben = server.gm, server.ann, server.ben
    if slow:
        slow_commits()
    assert not shows_options((await ann("character note", text="I am the traitor")).result)
    form = await ann("character note")
    assert (await ann.submit(form, notes="I am the real traitor")).private
    file = await (await ann("character export")).file()
    await ann("character note", text="More")
    await ann("character import", file=("brak.json", file))
    for reader in (ann, gm):
        assert "traitor" in await reader("character show", name="Brak")
        assert "traitor" in await reader("log")
    assert b"traitor" not in await (await ben("character export", name="Brak")).file()
    views = await ben("character show", name="Brak"), await ben("log"), await ben("recap")
    assert not any("traitor" in each for each in (*views, *server.posts()))


@pytest.mark.parametrize("slow", [False, True])
async def test_a_players_secret_roll(server, slow_commits, slow):
    await server.dance()
    if slow:
        slow_commits()
    post = await server.ann("roll", dice="d997", visibility="gm", faces=[771])
    assert not shows_options(post.result)
    assert (post.text, post.private) == ("🎲 Brak rolls in secret.", False)
    assert "771" in post.aside
    assert "771" in await server.gm.click(post, "See the roll")


async def test_the_table_gets_the_tracker_and_its_ping_and_the_gm_the_numbers(server):
    await server.dance()
    await server.fight(faces=(6, 1, 12))
    await server.gm("encounter add", name="Lurker", stats=GOBLIN, hidden=True, faces=[1])
    post = await server.gm("attack", target="Br", done=True, faces=[1])
    assert (post.pings, "Brak is up" in post) == ([server.ann.id], True)
    assert "Goblin attacks Brak" in post.aside
    assert f"/{post.record.id})" in (await server.ann("log")).raw
    await server.wait(minutes=5)
    assert server.posts()[-1].record is post.record


async def test_a_gm_is_known_after_a_restart(server, slow_commits):
    await server.dance()
    await server.restart()
    slow_commits()
    assert (await server.gm.slash("damage", target="Nobody", amount="1")).ephemeral


async def test_an_imported_file_is_acknowledged_before_it_is_fetched(server, monkeypatch):
    await server.dance()
    read, acknowledged = discord.Attachment.read, []

    async def noting(attachment):
        acknowledged.append(list(server.env.backend.interactions.values())[-1].responded)
        return await read(attachment)

    exported = await server.export()
    monkeypatch.setattr(discord.Attachment, "read", noting)
    sheet = ("imp.csv", command_tree.CSV["dance"])
    other = server.guild.create_text_channel("other")
    posts = [
        await server.gm("bestiary import", file=sheet),
        await server.ann("character import", file=sheet),
        await server.ben("campaign import", file=("all.json", exported), where=other),
    ]
    assert acknowledged == [True] * 3
    assert [(post.private, shows_options(post.result)) for post in posts] == [
        (True, False),
        (False, False),
        (False, False),
    ]


class TestWhenThePublicPartCannotBePosted:
    async def test_for_want_of_a_permission_a_button_posts_it(self, server):
        server.channel = server.channel_without(view_channel=False)
        await server.dance()
        await server.gm("encounter start")
        answer = await server.gm("encounter add", name="Ogre", stats=BRAK)
        assert (answer.private, "lacks View Channel" in answer) == (True, True)
        posted = await server.gm.click(answer, "Tell the table")
        assert (posted.private, "Ogre joins" in posted, "Begin" in posted.buttons) == (
            False,
            True,
            True,
        )
        await server.refusal(server.gm.click(answer, "Tell the table"), "already been posted")
        await server.wait(minutes=5)
        assert server.sends() == []

    async def test_a_refusal_is_not_retried(self, server):
        await server.dance()
        server.env.inject_error(*SENDS, status=403, code=50001, times=None)
        result = await server.ann.slash("roll", dice="1", visibility="gm")
        [warning] = [Post(server, each._message) for each in result.followups]
        assert (warning.private, "could not tell the table" in warning) == (True, True)
        assert "See the roll" in (await server.ann.click(warning, "Tell the table")).buttons
        await server.wait(minutes=5)
        assert len(server.sends()) == 1

    async def test_a_passing_failure_is_retried(self, server):
        await server.dance()
        server.env.inject_error(*SENDS, status=500)
        await server.ann("roll", dice="1", visibility="gm")
        await server.wait(minutes=1)
        assert "See the roll" in server.posts()[-1].buttons
        assert len({each.json["nonce"] for each in server.sends()}) == 1
