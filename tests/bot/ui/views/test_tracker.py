"""Faults known from other trackers: races, restarts, crowds and names that misbehave."""

import re

import discord
import pytest

from tests.support.server import BRAK, GOBLIN


@pytest.mark.no_shortcuts
async def test_a_double_click_ends_one_turn(server):
    await server.dance()
    tracker = await server.fight()

    def click():
        return server.ann.actor.click(tracker.handle, label="End turn")

    posts = await server.together(click, click)
    assert sorted(post.private for post in posts) == [False, True]
    assert await server.up() == {"Mira": 3}


@pytest.mark.no_shortcuts
async def test_a_double_click_attacks_once(server):
    await server.dance()
    tracker = await server.fight()
    server.die.faces = [9]

    def click():
        return server.ann.actor.click(tracker.handle, label="Attack")

    await server.together(click, click)
    assert (await server.creature("Goblin")).sheet.hp == 9


async def test_a_button_from_before_an_undo_stays_stale(server):
    await server.dance()
    first = await server.fight()
    await server.ann.click(first, "End turn")
    again = await server.gm("undo")
    await server.refusal(server.ann.click(first, "End turn"), "That turn is over")
    await server.ann.click(again, "End turn")
    assert await server.up() == {"Mira": 3}


async def test_an_old_fights_buttons_do_not_touch_the_next(server):
    await server.dance()
    opening = await server.gm("encounter start")
    await server.gm("encounter end")
    await server.gm("encounter start")
    await server.refusal(server.ann.click(opening, "Join"), "is over")


@pytest.mark.no_shortcuts
async def test_commands_at_the_same_moment_all_count(server):
    await server.dance()
    await server.gm("character set", name="Brak", stats="bad 88")
    await server.together(*[lambda: server.gm.slash("damage", target="Brak", amount="1")] * 60)
    assert (await server.creature("Brak")).sheet.hp == 40


async def test_the_fight_its_buttons_and_its_forms_outlive_a_restart(server):
    await server.dance()
    tracker = await server.fight()
    form = await server.ben("say")
    await server.restart()
    assert "Hello" in await server.ben.submit(form, text="Hello")
    await server.restart(after=90 * 24 * 3600)
    assert (await server.ann.click(tracker, "Attack and end", faces=[9])).pings == [server.ben.id]


@pytest.mark.parametrize("stem", ["W" * 76, "*_" * 38, "🐉" * 76], ids=["wide", "escaped", "emoji"])
async def test_a_hundred_long_names_still_show_and_play(server, stem):
    await server.dance()
    await server.gm("encounter start")
    await server.ann("encounter join")
    await server.gm("encounter add", name=stem, stats=GOBLIN, count=99)
    tracker = await server.gm("encounter begin", faces=[8, *[11] * 50, *[1] * 49])
    assert f"{stem} 1 · unhurt" in tracker
    await server.gm("encounter turn", name=f"{stem} 50")
    tracker = await server.gm("done")
    assert "▶️ 11 ▰▰▰▰▰▰ Brak" in tracker
    assert tracker.pings == [server.ann.id]
    await server.ann.suggestions("attack", "target")
    assert len((await server.ann.click(tracker, "Attack")).fields["target"]["options"]) == 25
    assert "more than fits" not in await server.ann("attack", target=f"{stem} 99", faces=[9])

    assert "Whole order" in (await server.ann("recap")).buttons
    page, names = await server.ann.click(tracker, "Whole order"), []
    while True:
        names += re.findall(r"[▰▱]{6} (.+?) · ", page.text)
        if "Next" not in page.buttons:
            break
        page = await server.ann.click(page, "Next")
    assert len(set(names)) == len(names) == 100
    for command in ("recap", "log", "encounter end", "undo"):
        await server.gm(command)


async def test_names_and_narration_stay_text(server):
    await server.dance()
    trick = f"@everyone <@{server.ben.id}> [a](https://x.test) **b**"
    await server.ben.retire()  # So that the fight has no reason to ping him.
    await server.ann.retire()
    await server.ann("character create", name=trick, stats=BRAK)
    await server.gm("encounter start", name=trick)
    await server.ann("encounter join")
    await server.gm("encounter begin", faces=[5])
    await server.ann("act", what=trick, say=f"# big\n{trick}")
    await server.ann("say", text=trick)
    await server.ann("condition add", target="@every", name="||x|| <@&1>")
    await server.ann("undo")
    private = [await server.ann(each) for each in ("log", "character show", "recap")]
    for post in [
        *server.posts(),
        *private,
        await server.ann.refused("attack", "no creature called", target=trick + "?"),
    ]:
        assert server.ben.id not in post.pings
        footer = post.record.embeds[-1].get("footer", {}).get("text") if post.record.embeds else ""
        formatted = post.raw.removesuffix(footer or "")  # Discord formats nothing in a footer.
        # Narration keeps its emphasis.
        formatted = re.sub(r"(?m)^(> .*|@.*) \*\*b\*\*$", r"\1", formatted)
        for live in (
            "@everyone",
            f"<@{server.ben.id}> ",
            "<@&",
            "[a](",
            "https://x",
            "**b**",
            "||x",
        ):
            assert live not in formatted


async def test_the_longest_narration_is_shown_whole(server):
    await server.dance()
    await server.fight()
    say = "word " * 699 + "end."
    post = await server.ann("attack", target="Goblin", say=say, done=True, faces=[9])
    assert say in post
    assert "Mira is up" in post


async def test_without_leave_to_embed_the_tracker_is_text(server):
    plain_only = discord.PermissionOverwrite(embed_links=False, attach_files=False)
    server.channel = server.guild.create_text_channel(
        "bare", overwrites={server.guild.default_role: plain_only}
    )
    await server.dance()
    tracker = await server.fight()
    assert not tracker.record.embeds
    assert "Brak is up" in tracker
    assert "Attach Files" in await server.gm("campaign export")


async def test_a_long_list_of_who_is_in_says_where_the_rest_are(server):
    await server.dance()
    opened = await server.gm("encounter start")
    for number in range(30):
        await server.gm("encounter add", name=f"{number} {'W' * 70}", stats=GOBLIN)
    joined = await server.ann.click(opened, "Join")
    assert "more in /encounter show" in joined
    assert "Whole order" in (await server.ann("encounter show")).buttons


async def test_a_tracker_holds_30_rows_from_whoever_is_up(server):
    await server.dance()
    await server.gm("encounter start")
    await server.gm("encounter add", name="Orc", stats=GOBLIN, count=32)
    await server.gm("encounter begin", faces=[6] * 32)

    shown = await server.gm("encounter turn", name="Orc 31")

    rows = re.findall(r"▰ \W*Orc (\d+)", shown.text)
    assert list(map(int, rows)) == [31, 32, *range(1, 29)]
    assert "2 more under Whole order" in shown
