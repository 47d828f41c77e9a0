import asyncio

import pytest
from simcord.components import walk_components
from sqlalchemy import func, select

from tests.support.server import GOBLIN
from turnkeeper.store import tables
from turnkeeper.store.queries import macros, steps
from turnkeeper.ui.transport.deferral import Deferral

LONG = "1+" * 490 + "2d6"


async def stored(server, table):
    async with server.env.bot.database.reading() as connection:
        return await connection.scalar(select(func.count()).select_from(table))


async def test_a_roll_needs_no_campaign(server):
    post = await server.ann("roll", dice="4d6kh3+2 strength", faces=(2, 5, 1, 6))
    assert post.raw == "🎲 4d6kh3 + 2 → [2, 5, ~~1~~, **6**] + 2 = **15** · strength"
    assert (post.private, post.buttons) == (False, ["Roll again"])


async def test_rolls_macros_and_their_odds_work_in_a_dm(server):
    user = server.env.create_user("wanderer")
    await server.post(user.slash("macro save", name="hit", dice="1d20+5"))
    post = await server.post(user.slash("roll", dice="hit"), (9,))
    assert "= 14 · hit" in post
    assert "= 8 · hit" in await server.post(user.click(post.handle, label="Roll again"), (3,))
    assert "Mean 15.5" in await server.post(user.slash("odds roll", dice="hit"))
    await server.refusal(server.post(user.slash("odds encounter")), "no campaign")


@pytest.mark.parametrize("name", ["roll", "macro", "odds"])
async def test_dice_can_be_installed_by_a_person(server, name):
    tree = server.env.bot.tree
    command = tree.get_command(name).to_dict(tree)
    assert (command["contexts"], command["integration_types"]) == ([0, 1, 2], [0, 1])


async def test_thirty_large_rolls_each_keep_their_total(server):
    post = await server.ann("roll", dice="30x 33d1000 # " + "*" * 200, faces=(777,) * 990)
    assert post.record.content.count("**25641**") == 30


async def test_a_comment_stays_text(server):
    post = await server.ann("roll", dice=f"1d6 # @everyone <@{server.ben.id}> **9**", faces=(2,))
    assert not post.pings
    assert r"\*\*9\*\*" in post.raw


async def test_nonsense_is_refused_with_a_form_that_works(server):
    await server.ann.refused("roll", "like 1d20+5", dice="banana")
    assert await server.ann.suggestions("roll", "dice") == []


@pytest.mark.parametrize("visibility", ["public", "me"])
@pytest.mark.parametrize(("dice", "total"), [("2d6", 7), ("2d6 # ä: 🐉", 7), (LONG, 497)])
async def test_roll_again_outlives_a_restart(server, dice, total, visibility):
    post = await server.ann("roll", dice=dice, visibility=visibility, faces=(1, 2))
    await server.restart()
    again = await server.ann.click(post, "Roll again", faces=(3, 4))
    assert f"**{total}**" in again.raw
    assert again.private == post.private == (visibility == "me")
    assert again.buttons == ["Roll again"]


async def test_someone_else_rolls_the_same_macro_in_their_own_name(server):
    await server.ann("macro save", name="hit", dice="1d20+5")
    await server.ben("macro save", name="hit", dice="1d4")
    post = await server.ann("roll", dice="hit", faces=(2,))
    again = await server.ben.click(post, "Roll again", faces=(10,))
    assert again.raw == f"🎲 <@{server.ben.id}>: 1d20 + 5 → [10] + 5 = **15** · hit"
    assert not again.pings


async def test_someone_else_rolls_with_their_own_stat(server):
    await server.dance()
    post = await server.ann("roll", dice="d12+kick", faces=(5,))
    assert post.text == "🎲 Brak: 1d12 + 4[kick] → [5] + 4 = 9"
    assert "as Mira: 1d12 + 3[kick]" in await server.ben.click(post, "Roll again", faces=(5,))
    await server.refusal(server.person("cy").click(post, "Roll again"), "but whose?")


async def test_a_macro_with_a_stat_is_not_swapped_for_the_pressers_own(server):
    await server.dance()
    await server.ann("macro save", name="hit", dice="d12+kick")
    await server.ben("macro save", name="hit", dice="1d4")
    post = await server.ann("roll", dice="hit", faces=(5,))
    again = await server.ben.click(post, "Roll again", faces=(9,))
    assert "as Mira: 1d12 + 3[kick] → [9] + 3 = 12 · hit" in again


@pytest.mark.parametrize("visibility", ["public", "me"])
async def test_each_reading_is_a_button_that_rolls_it(server, visibility):
    post = await server.ann("roll", dice="2d6r1", visibility=visibility)
    assert (post.private, post.buttons) == (True, ["2d6ro1", "2d6rr1"])
    await server.restart()
    rolled = await server.ann.click(post, "2d6rr1", faces=(1, 4, 1, 5))
    assert "= 9" in rolled
    assert rolled.private == (visibility == "me")


async def test_long_readings_show_where_they_differ(server):
    post = await server.ann("roll", dice=LONG + "r1")
    assert "+2d6ro1\nReading 2: …" in post
    assert "= 495" in await server.ann.click(post, "Reading 1", faces=(1, 4, 1))


async def test_only_so_many_long_rolls_are_kept(server, monkeypatch):
    monkeypatch.setattr(macros, "LONG_ROLLS", 2)
    posts = [await server.ann("roll", dice=f"{LONG}+{n}", faces=(1, 1)) for n in range(3)]
    assert await stored(server, tables.long_rolls) == 2
    await server.refusal(server.ann.click(posts[0], "Roll again"), "no longer kept")
    assert "= 495" in await server.ann.click(posts[1], "Roll again", faces=(2, 2))


async def test_a_roll_is_logged_as_plain_data_and_undo_passes_over_it(server):
    await server.dance()
    await server.gm("damage", target="Brak", amount="3")
    await server.ann("roll", dice="2d20kh1+kick # to shove", faces=(7, 15))
    async with server.env.bot.database.reading() as connection:
        story = (await connection.scalars(select(steps.steps.c.story).order_by("id"))).all()[-1]
    assert '"total":19' in story
    assert not any(mark in story for mark in ("**", "~~", str(server.ann.id)))
    await server.gm("undo")
    assert (await server.creature("Brak")).sheet.hp == 15
    line = r"🎲 **Brak** rolls: 2d20kh1 + 4\[kick\] → [~~7~~, 15] + 4 = **19** · to shove"
    assert line in (await server.ben("log")).raw.splitlines()


async def test_a_roll_for_me_is_nowhere_else(server):
    await server.dance()
    posts, logged = len(server.posts()), await stored(server, tables.steps)
    post = await server.ann("roll", dice="d1000+kick", visibility="me", faces=(770,))
    assert post.private
    assert "= 774" in post
    assert (len(server.posts()), await stored(server, tables.steps)) == (posts, logged)


async def test_a_roll_for_the_gm_is_seen_by_the_gm_and_the_roller(server):
    await server.dance()
    post = await server.ann("roll", dice="d997 # poison", visibility="gm", faces=(771,))
    assert (post.text, post.private) == ("🎲 Brak rolls in secret.", False)
    assert not any(
        "d997" in c.get("custom_id", "") for c in walk_components(post.record.components)
    )
    await server.restart()
    for person in (server.gm, server.ann):
        seen = await person.click(post, "See the roll")
        assert seen.private
        assert "= 771 · poison" in seen
        assert "= 771 · poison" in await person("log")
    await server.refusal(server.ben.click(post, "See the roll"), "for the GM")
    log = await server.ben("log")
    transcript = (await (await server.ben.click(log, "Download")).file()).decode()
    for text in (log.text, transcript, (await server.ben("recap")).text):
        assert "Brak rolls in secret." in text
        assert "poison" not in text
    again = await server.ann.click(seen, "Roll again", faces=(772,))
    assert again.text == f"🎲 Brak rolls in secret. (<@{server.ann.id}>)"


async def test_a_roll_for_the_gm_needs_a_gm(server):
    await server.ann.refused("roll", "no campaign", dice="1d20", visibility="gm")


@pytest.mark.parametrize("hidden", [True, False])
async def test_a_gms_roll_gives_no_monster_away(server, hidden):
    await server.dance()
    await server.gm("encounter start")
    await server.ann("encounter join")
    await server.gm("encounter add", name="Lurker", stats=GOBLIN, hidden=hidden)
    await server.gm("encounter begin", faces=(1, 12))
    assert (await server.gm("roll", dice="1d20", faces=(9,))).text == "🎲 1d20 → [9] = 9"
    await server.gm.refused("roll", "players may not see", dice="d12+kick")
    post = await server.gm("roll", dice="d12+kick", visibility="gm", faces=(5,))
    assert post.text == "🎲 The GM rolls in secret."
    assert "Lurker rolls in secret: 1d12 + 2[kick]" in await server.gm.click(post, "See the roll")
    assert (await server.ann("log")).text.endswith("🎲 The GM rolls in secret.")
    assert (await server.creature("Lurker")).hidden == hidden


async def test_what_was_typed_is_always_the_first_suggestion(server):
    await server.ann("macro save", name="sneak", dice="3d6")
    await server.ann("roll", dice="1d20+5", faces=(1,))
    await server.ann("roll", dice="1d20+50", faces=(1,))

    async def offered(typed, person=server.ann):
        return await person.suggestions("roll", "dice", typed)

    assert await offered("") == ["1d20+50", "1d20+5", "sneak"]
    assert await offered("1d2") == ["1d2", "1d20+50", "1d20+5"]
    assert await offered("1d20+5") == ["1d20+5", "1d20+50"]
    assert await offered("1d8+Sn") == ["1d8+Sn", "1d8+sneak"]
    assert await offered("1+" * 50 + "sn") == []
    assert await offered("", server.ben) == []
    choices = await server.ann.actor.autocomplete(server.channel, "roll", "dice", "")
    assert [each["name"] for each in choices] == [each["value"] for each in choices]


async def test_recent_rolls_are_bounded_and_can_be_forgotten(server, monkeypatch):
    monkeypatch.setattr(macros, "RECENT_ROLLS", 2)
    for dice in ("1d4", "1d6", "1d8", "1d8"):
        await server.ann("roll", dice=dice, faces=(1,))
    await server.ann("roll", dice=LONG, faces=(1, 1))
    await server.ben("roll", dice="1d10", faces=(1,))
    assert await server.ann.suggestions("roll", "dice") == ["1d8", "1d6"]
    await server.ann("macro save", name="hit", dice="1d20")
    async with server.env.bot.database.writing() as connection:
        await macros.forget(connection, server.ann.id)
    kept = [
        await stored(server, t) for t in (tables.macros, tables.long_rolls, tables.recent_rolls)
    ]
    assert kept == [0, 0, 1]


async def test_a_turn_that_plays_itself_after_a_roll_is_told_with_it(server):
    await server.dance()
    await server.fight()
    await server.env.bot.scheduler.stop()
    await server.ann("away", duration="2 days", where=server.thread())
    post = await server.ben("roll", dice="1d6", faces=(4,))
    assert "Mira rolls: 1d6 → [4] = 4\n🤖 Brak passes (away)." in post
    assert (post.pings, post.buttons[0]) == ([server.ben.id], "Roll again")


async def test_a_roll_that_is_rolled_back_and_made_again_shows_the_saved_dice(server, monkeypatch):
    await server.dance()
    checks = []

    def hold_once_after_the_work(_deferral):
        checks.append(None)
        return asyncio.ensure_future(asyncio.sleep(0)) if len(checks) == 3 else None

    monkeypatch.setattr(Deferral, "before_saving", hold_once_after_the_work)
    shown = await server.ann("roll", dice="d1000", faces=[111, 777])
    assert "= 777" in shown
    assert "= 777" in await server.ann("log")
