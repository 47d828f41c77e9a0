"""Deadlines, orders and absences, on the simulator's clock."""

import re

import pytest

from tests.support.server import BRAK, GOBLIN
from turnkeeper.store.admin.migrate import migrate
from turnkeeper.store.connection.database import Database
from turnkeeper.store.queries import schedule
from turnkeeper.store.shards import Shards

SENDS = ("POST", "/channels/*/messages")


class Watch:
    """Who has been pinged, and what has been posted, since one last looked."""

    def __init__(self, server, where=None):
        self.server, self.where = server, where
        self.seen = len(server.posts(where))
        self.sent = len(server.sends())

    def attempts(self, path):
        """How often the bot has tried to post there since the watch began."""
        return [request.path for request in self.server.sends()[self.sent :]].count(path)

    def posts(self):
        posts = self.server.posts(self.where)
        fresh, self.seen = posts[self.seen :], len(posts)
        return fresh

    def pings(self):
        return [user for post in self.posts() for user in post.pings]


async def timed_fight(server, **options):
    await server.dance(**{"deadline": "1h", **options})
    await server.fight()
    return Watch(server)


async def test_days_in_a_forum_with_one_silent_one_away_a_restart_and_a_failed_send(server):
    gm, ann, ben, cat = server.gm, server.ann, server.ben, server.person("cat")
    await server.dance(deadline="24h", on_deadline="pass")
    forum = server.guild.create_forum_channel("adventures")
    await gm("campaign link", channel=forum)
    server.channel = server.thread("The stairs", forum)
    await cat("character create", name="Cole", stats=BRAK)
    await gm("encounter start")
    for player in (ann, ben, cat):
        await player("encounter join")
    await gm("encounter add", name="Troll", stats="kick 1, bad 30, smart 0")
    await cat("orders set", target="Troll")
    await cat("away", duration="2 weeks")
    watch = Watch(server)
    await gm("encounter begin", faces=[12, 11, 10, 1])

    # Day 1: ann answers late, and ben not at all.
    await server.wait(hours=19)
    await ann("attack", target="Troll", say="Back from work!", done=True, faces=[2])
    await server.wait(hours=23)
    assert watch.pings() == [ann.id, ann.id, ben.id, ben.id]

    # Day 3: the bot is down across ben's deadline, and its first notice fails.
    server.die.faces = [3]
    server.env.inject_error(*SENDS, status=500)
    await server.restart(after=3 * 24 * 3600)
    assert watch.pings() == []
    await server.wait(minutes=1)
    [moved] = watch.posts()
    assert moved.pings == [gm.id]
    assert "Mira passes (the deadline passed)" in moved
    assert "Cole follows standing orders (away)" in moved
    failed, retried = server.sends()[-2:]
    assert failed.json["nonce"] == retried.json["nonce"]

    # Day 6: the GM is reminded once and never overruled. Then ann misses a turn too.
    await server.wait(hours=60)
    assert watch.pings() == [gm.id]
    await gm("done")
    await server.wait(hours=25)
    assert watch.pings() == [ann.id, ann.id, gm.id]
    assert "paused" in server.posts()[-1]
    await server.wait(hours=100)
    assert watch.posts() == []

    transcript = (await (await gm.click(await gm("log"), "Download")).file()).decode()
    turns = re.findall(r"(\w+) (?:ends the turn|passes|follows standing orders)", transcript)
    assert turns == ["Brak", "Mira", "Cole", "Troll", "Brak"]
    assert await server.up() == {"Mira": 3}


async def test_the_deadline_shows_and_one_reminder_comes_on_time(server):
    watch = await timed_fight(server, reminder="10 min")
    assert f"<t:{int(server.env.now().timestamp()) + 3600}:R>" in server.posts()[-1]
    await server.wait(minutes=49)
    assert watch.pings() == []
    await server.wait(minutes=2)
    assert watch.pings() == [server.ann.id]
    await server.wait(minutes=8)
    assert watch.pings() == []


@pytest.mark.parametrize(("minutes", "reminders"), [(1, 0), (2, 1), (3, 1)])
@pytest.mark.parametrize("phase", [1, 14, 29])
async def test_a_reminder_leaves_time_to_act_or_does_not_come(server, minutes, reminders, phase):
    await server.dance(deadline=f"{minutes}m")
    await server.env.advance_time(phase)
    await server.fight()
    watch = Watch(server)
    await server.env.advance_time(60 * minutes - 30)
    assert watch.pings() == [server.ann.id] * reminders
    await server.wait(minutes=2)
    assert watch.pings() == [server.gm.id]


async def test_a_reminder_that_downtime_has_made_useless_is_dropped(server):
    watch = await timed_fight(server)
    await server.restart(after=3590)
    await server.wait(minutes=1)
    assert watch.pings() == [server.gm.id]


async def test_in_a_block_only_those_still_to_act_are_reminded_and_passed(server):
    watch = await timed_fight(server, block_turns="on", on_deadline="pass")
    assert server.posts()[-1].pings == [server.ann.id, server.ben.id]
    await server.wait(minutes=30)
    await server.ben("attack", target="Goblin", done=True, faces=[1])
    await server.wait(minutes=31)
    assert watch.pings() == [server.ann.id, server.gm.id]
    assert await server.up() == {"Goblin": 3}


class TestTellingTheGm:
    @pytest.fixture
    async def late(self, server):
        watch = await timed_fight(server)
        await server.wait(hours=9)
        assert watch.pings() == [server.ann.id, server.gm.id]
        return server.posts()[-1]

    async def test_pass(self, server, late):
        await server.refusal(server.ben.click(late, "Pass"), "Only a GM can pass a player's turn")
        assert (await server.gm.click(late, "Pass")).pings == [server.ben.id]
        await server.refusal(server.gm.click(late, "Pass"), "That turn is over")

    async def test_extend(self, server, late):
        await server.gm.click(late, "Extend")
        await server.refusal(server.gm.click(late, "Extend"), "Nobody is overdue")
        await server.gm("encounter extend", duration="2h")
        watch = Watch(server)
        await server.wait(minutes=179)
        assert watch.pings() == [server.ann.id]
        await server.wait(minutes=2)
        assert watch.pings() == [server.gm.id]

    async def test_take_over(self, server, late):
        taken = await server.gm.click(late, "Take over")
        assert "Brak attacks" in await server.gm.click(taken, "Attack and end", faces=[9])
        assert await server.up() == {"Mira": 3}

    async def test_the_player_can_still_act(self, server, late):
        await server.ann("act", what="return")
        for button in ("Pass", "Take over"):
            await server.refusal(server.gm.click(late, button), "Nobody is overdue")

    @pytest.mark.parametrize("button", ["Extend", "Take over"])
    async def test_undo_takes_back_just_that(self, server, late, button):
        before = await server.rows()
        await server.gm.click(late, button)
        assert (await server.gm("undo")).pings == [server.ann.id]
        assert await server.rows() == before


async def test_an_extension_outlasts_acting_and_ends_with_the_turn(server):
    await timed_fight(server)
    start = (await server.context()).timer.deadline_at
    await server.gm("encounter extend", duration="3 days")
    await server.ann("act", what="think")
    assert (await server.context()).timer.deadline_at == start + 3 * 24 * 3600
    await server.ann("done")
    assert (await server.context()).timer.deadline_at == start


async def test_a_bystanders_undo_leaves_the_clock_alone(server):
    await timed_fight(server)
    await server.wait(minutes=10)
    before = (await server.context()).timer
    await server.ben("condition add", target="Mira", name="pron")
    assert (await server.ben("undo")).pings == []
    assert (await server.context()).timer == before


async def test_whoever_comes_up_in_mid_turn_is_pinged_and_given_time(server):
    await timed_fight(server, block_turns="on", on_deadline="pass", reminder="off")
    await server.wait(minutes=50)
    cat = server.person("cat")
    assert (await server.gm("character assign", name="Mira", player=cat)).pings == [cat.id]
    await server.wait(minutes=59)
    assert await server.up() == {"Brak": 3, "Mira": 3}


async def test_a_character_assigned_from_another_channel_gets_a_deadline(server):
    await server.dance(deadline="1h", on_deadline="pass", reminder="off")
    await server.gm("character assign", name="Brak")
    await server.gm("encounter start")
    await server.gm("encounter join", character="Brak, Mira")
    await server.gm("encounter add", name="Goblin", stats=GOBLIN)
    await server.gm("encounter begin", faces=(12, 6, 1))
    await server.gm("character assign", name="Brak", player=server.ann, where=server.thread())
    await server.wait(minutes=62)
    assert list(await server.up()) == ["Mira"]


async def test_a_fight_that_undo_sends_back_gets_a_fresh_deadline(server):
    await timed_fight(server, on_deadline="pass", reminder="off")
    thread = server.thread()
    await server.gm("encounter resume", name="The fight", where=thread)
    await server.wait(minutes=59)
    await server.gm("undo", where=thread)
    await server.wait(minutes=59)
    assert await server.up() == {"Brak": 3}
    await server.wait(minutes=3)
    assert await server.up() == {"Mira": 3}


@pytest.mark.parametrize("stop", ["encounter end", "encounter pause"])
async def test_timers_stop(server, stop):
    watch = await timed_fight(server)
    await server.gm(stop)
    await server.wait(hours=3)
    assert watch.pings() == []


@pytest.mark.parametrize("restart", ["act", "undo", "resume"])
async def test_timers_start_afresh(server, restart):
    await timed_fight(server, on_deadline="pass", reminder="off")
    await server.gm("damage", target="Brak", amount="1")
    await server.wait(minutes=50)
    if restart == "act":
        await server.ann("act", what="think")
    elif restart == "undo":
        await server.gm("undo")
    else:
        await server.gm("encounter pause")
        await server.ann.refused("done", "paused")
        await server.gm("encounter resume")
    await server.wait(minutes=59)
    assert "Brak" in await server.up()
    await server.wait(minutes=2)
    assert "Mira" in await server.up()


async def test_a_new_deadline_reaches_the_fights_in_other_channels(server):
    await server.dance()
    thread = server.thread()
    await server.fight(thread)
    watch = Watch(server, thread)
    await server.gm("campaign set", option="deadline", value="1h")
    await server.wait(minutes=62)
    assert watch.pings() == [server.ann.id, server.gm.id]


async def test_after_downtime_one_turn_passes_and_the_next_is_whole(server):
    watch = await timed_fight(server, on_deadline="pass")
    await server.restart(after=30 * 24 * 3600)
    await server.wait(minutes=44)
    assert (watch.pings(), await server.up()) == ([server.ben.id], {"Mira": 3})


async def test_more_fights_than_a_batch_all_move_on_in_time(server, monkeypatch):
    monkeypatch.setattr(schedule, "BATCH", 1)
    channels = [server.guild.create_text_channel(name) for name in "abcd"]
    for server.channel in channels:
        await timed_fight(server, on_deadline="pass", reminder="off")
    await server.restart(after=7200)
    assert [server.posts(each)[-1].pings for each in channels] == [[server.ben.id]] * 4


@pytest.mark.parametrize("player_first", [True, False])
async def test_acting_at_the_moment_of_the_deadline_has_one_outcome(server, player_first):
    await timed_fight(server, on_deadline="pass", reminder="off")
    await server.env.bot.scheduler.stop()
    server.env.backend.advance_clock(3600)
    server.die.faces = [9]
    rounds = server.env.bot.scheduler.run_due

    async def race(interaction):
        await rounds()

    if player_first:
        server.env.bot.add_listener(race, "on_interaction")
    else:
        server.env.bot.tree.interaction_check = lambda interaction: _then_true(rounds())
    await server.ann.attempt("attack", target="Goblin", done=True)
    told = "\n".join(post.text for post in server.posts())
    assert ("Brak attacks" in told) != ("Brak passes" in told)
    assert await server.up() == {"Mira": 3}


async def _then_true(pending):
    await pending
    return True


async def test_an_idle_fight_wakes_when_a_player_acts(server):
    watch = await timed_fight(server, on_deadline="pass", reminder="off")
    await server.gm("condition add", target="Goblin", name="frozen", effect="cannot act")
    await server.wait(hours=12)
    assert (watch.pings(), await server.up()) == ([server.ben.id, server.gm.id], {"Brak": 3})
    await server.ann("done")
    await server.wait(minutes=61)
    # That is Mira's second missed deadline in a row, so the GM is told too.
    assert watch.pings() == [server.ben.id, server.ann.id, server.gm.id]


class TestOrders:
    async def test_they_run_at_the_deadline_are_labelled_and_can_be_undone(self, server):
        await timed_fight(server)
        await server.ann("orders set", target="Goblin")
        server.die.faces = [9]
        await server.wait(minutes=61)
        assert "Brak follows standing orders" in await server.ben("log")
        assert ((await server.creature("Goblin")).sheet.hp, await server.up()) == (9, {"Mira": 3})
        await server.gm("undo")
        await server.wait(minutes=61)
        assert ((await server.creature("Goblin")).sheet.hp, await server.up()) == (13, {"Brak": 3})
        assert server.posts()[-1].pings == [server.gm.id]

    async def test_when_turn_runs_once_on_the_next_foe_standing(self, server):
        await server.dance(goblin_tactics="on")
        await server.fight(faces=(12, 6, 1, 5))
        await server.gm("encounter add", name="Rat", stats=GOBLIN, faces=[1])
        await server.ben("orders set", target="Goblin", when="turn")
        await server.gm("damage", target="Goblin", amount="99")
        post = await server.ann("done", faces=[5, 9])
        assert "Mira attacks Rat" in post
        assert post.pings == [server.gm.id]
        await server.gm("done", faces=[5])
        assert (await server.ann("done", faces=[5])).pings == [server.ben.id]

    async def test_undone_orders_do_not_run_again_at_once(self, server):
        await timed_fight(server)
        await server.ben("orders set", target="next", when="turn")
        await server.ann("done", faces=[9])
        await server.gm("undo")
        await server.gm("damage", target="Brak", amount="1")
        assert await server.up() == {"Mira": 3}

    @pytest.mark.parametrize("redo", [False, True])
    async def test_undoing_something_else_does_not_hold_them(self, server, redo):
        await timed_fight(server, deadline="2m")
        await server.ann("orders set", target="Goblin")
        await server.gm("damage", target="Mira", amount="1")
        await server.gm("undo")
        if redo:
            await server.gm("redo")
        server.die.faces = [9]
        await server.wait(minutes=3)
        assert ((await server.creature("Goblin")).sheet.hp, await server.up()) == (9, {"Mira": 3})

    async def test_a_hold_outlasts_other_undos_and_a_redo_that_leads_up_to_it(self, server):
        await timed_fight(server)
        await server.ben("orders set", target="next", when="turn")
        await server.ann("done", faces=[9])
        after = await server.rows()
        await server.gm("undo")
        await server.gm("undo")
        await server.gm("redo")
        await server.gm("redo")
        assert await server.rows() == after
        await server.gm("undo")
        await server.gm("damage", target="Brak", amount="1")
        await server.gm("undo")
        assert await server.up() == {"Mira": 3}

    async def test_orders_that_cannot_be_followed_leave_it_to_the_gm(self, server):
        await timed_fight(server)
        await server.ann("orders set", target="Goblin")
        await server.gm("encounter add", name="Lurker", stats=GOBLIN, hidden=True, faces=[1])
        await server.gm("damage", target="Goblin", amount="99")
        await server.wait(minutes=61)
        assert "no foe left" in server.posts()[-1]
        assert server.posts()[-1].pings == [server.gm.id]

    async def test_bad_orders_are_refused_when_given(self, server):
        await timed_fight(server)
        for because, options in {
            "Mira is no foe": {"target": "Mira"},
            "no weapon on Brak": {"target": "next", "weapon": "axe"},
            "has no “distance”": {"target": "next", "distance": 5},
        }.items():
            await server.ann.refused("orders set", because, **options)
        await server.ann.refused("orders clear", "no standing orders")
        await server.ann("orders set", target="next")
        await server.ann("orders clear")
        assert (await server.creature("Brak")).orders is None


class TestAway:
    async def test_turns_pass_at_once_until_back(self, server):
        await server.dance()
        await server.fight()
        await server.ann.refused(
            "away", "Only a GM can speak for another player", duration="1d", player=server.ben
        )
        await server.gm("away", duration="1d", player=server.ben)
        assert (await server.ann("done")).pings == [server.gm.id]
        await server.ben("back")
        await server.gm("done")
        assert (await server.ann("done")).pings == [server.ben.id]

    async def test_an_undone_pass_calls_the_gm_and_stays_undone(self, server):
        await server.dance()
        await server.fight()
        await server.ben("away", duration="1d")
        await server.ann("done")
        assert (await server.gm("undo")).pings == [server.gm.id]
        await server.ann("orders set", target="next")
        assert await server.up() == {"Mira": 3}

    async def test_it_ends_by_itself(self, server):
        await server.dance()
        await server.fight()
        await server.ben("away", duration="1h")
        await server.wait(minutes=61)
        assert (await server.ann("done")).pings == [server.ben.id]

    async def test_it_reaches_a_fight_in_another_channel(self, server):
        await server.dance()
        thread = server.thread()
        await server.fight(thread)
        await server.ann("away", duration="1d")
        await server.wait(minutes=1)
        assert server.posts(thread)[-1].pings == [server.ben.id]

    async def test_with_everyone_away_the_fight_pauses(self, server):
        await server.dance()
        await server.fight()
        await server.gm("condition add", target="Goblin", name="frozen", effect="cannot act")
        await server.ben("away", duration="1d")
        paused = await server.ann("away", duration="1d")
        assert (paused.pings, paused.text.count("passes")) == ([server.gm.id], 2)


class TestDelivery:
    async def test_an_archived_thread_is_reopened(self, server):
        await server.dance(deadline="1h")
        thread = server.thread()
        await server.fight(thread)
        server.env.inject_error(*SENDS, status=400, code=50083)
        await server.wait(minutes=46)
        assert "reminder" in server.posts(thread)[-1]
        assert any(
            r.method == "PATCH" and r.json == {"archived": False} for r in server.env.http_requests
        )

    async def test_an_action_whose_reply_fails_is_posted_and_marked(self, server):
        watch = await timed_fight(server)
        server.env.inject_error("POST", "/interactions/*/callback", status=500)
        await server.ann.slash("done")
        await server.wait(minutes=5)
        [retold] = watch.posts()
        assert ("It counts once" in retold, retold.pings) == (True, [server.ben.id])

    async def test_a_channel_not_yet_known_may_take_only_plain_text(self, server, monkeypatch):
        watch = await timed_fight(server)
        monkeypatch.setattr(server.env.bot, "get_channel", lambda id: None)
        server.env.inject_error(*SENDS, status=403, code=50013)
        await server.wait(minutes=46)
        [reminder] = watch.posts()
        assert (reminder.pings, reminder.record.embeds) == ([server.ann.id], [])

    async def test_retries_are_bounded(self, server):
        watch = await timed_fight(server, reminder="off")
        path = f"/channels/{server.channel.id}/messages"
        server.env.inject_error("POST", path, status=500, times=None)
        await server.wait(hours=12)
        assert watch.attempts(path) == 6
        assert "deadline has passed" in await server.gm("log")

    async def test_undo_cancels_what_is_unsent(self, server):
        watch = await timed_fight(server, reminder="off", on_deadline="pass")
        server.env.inject_error(*SENDS, status=500)
        await server.wait(minutes=60.1)
        await server.gm("undo")
        await server.wait(minutes=30)
        assert watch.attempts(f"/channels/{server.channel.id}/messages") == 1

    async def test_a_lost_permission_stops_that_fight_alone(self, server):
        await timed_fight(server, on_deadline="pass")
        barred, server.channel = server.channel, server.guild.create_text_channel("other")
        watch = await timed_fight(server)
        path = f"/channels/{barred.id}/messages"
        server.env.inject_error("POST", path, status=403, code=50013, times=None)
        await server.wait(hours=5)
        assert watch.attempts(path) == 1
        assert watch.pings() == [server.ann.id, server.gm.id]
        assert await server.up(barred) == {"Brak": 3}
        assert "could not post" in await server.gm("encounter show", where=barred)
        assert "Deadline" in await server.gm("encounter resume", where=barred)

    async def test_a_fight_whose_channel_was_deleted_moves_to_another(self, server):
        await server.dance(deadline="1h", on_deadline="pass")
        thread = server.thread()
        await server.fight(thread)
        await server.ann("attack", target="Goblin", faces=[9], where=thread)
        server.env.backend.delete_channel(thread.id)
        await server.wait(hours=5)
        await server.gm.refused("encounter resume", "name:The fight")
        assert (await server.gm("encounter resume", name="The fight")).pings == [server.ann.id]
        await server.gm("undo")
        await server.gm("redo")
        assert ((await server.creature("Goblin")).sheet.hp, await server.up()) == (9, {"Brak": 1})


async def test_timers_are_found_through_an_index(sqlite_url):
    async with Database(sqlite_url) as database:
        await migrate(database)
        query = schedule.due_encounters_query(Shards(), 0)
        text = query.compile(database.engine, compile_kwargs={"literal_binds": True})
        async with database.reading() as connection:
            plan = [
                row.detail for row in await connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {text}")
            ]
    assert "ix_encounters_wake_at" in plan[0]
    assert not any("SCAN" in line for line in plan)


class TestCatchingUp:
    async def test_a_recap_starts_after_my_last_turn_and_links_to_messages(self, server):
        await server.dance()
        await server.fight()
        await server.ann("done", say="I wait.")
        await server.ben("done", say="Me too.")
        hit = await server.gm("attack", target="Brak", done=True, faces=[12])
        recap = await server.ann("recap")
        assert recap.private
        assert ("I wait." in recap, "Me too." in recap, "13/15 HP" in recap) == (False, True, True)
        assert f"/{server.guild.id}/{server.channel.id}/{hit.record.id})" in recap.raw

    async def test_turns_lists_fights_across_servers_soonest_first(self, server):
        await timed_fight(server, deadline="2 days")
        first = server.channel
        server.guild = server.env.create_guild("Second")
        server.channel = server.guild.create_text_channel("there")
        for person in (server.gm, server.ann, server.ben):
            person.actor = server.guild.add_member(person.actor.user)
        await timed_fight(server)
        listed = await server.ann("turns")
        assert listed.private
        assert re.findall(r"<#(\d+)>", listed.raw) == [str(server.channel.id), str(first.id)]
        assert "No fight" in await server.ben("turns")


class TestSaying:
    async def test_name_portrait_and_inline_rolls(self, server):
        await server.dance()
        await server.ann.refused(
            "character portrait", "https:// address", url="javascript:alert(1)"
        )
        await server.ann("character portrait", url="https://example.test/brak.png")
        post = await server.ann(
            "say", text="I leap [[1d20+kick]] and [[2d6[fire]]].", faces=[11, 1, 2]
        )
        [embed] = post.record.embeds
        assert (embed["title"], embed["thumbnail"]["url"]) == (
            "Brak",
            "https://example.test/brak.png",
        )
        assert re.findall(r"\*\*(\d+)\*\*", post.raw) == ["15", "3"]
        await server.ann.refused("say", "has no sides", text="Oops [[1d0]]")

    async def test_a_refused_post_is_given_back(self, server):
        await server.dance()
        post = "A long night. " * 20 + "[[1d0]]"
        form = await server.ann("say")
        assert post in await server.refusal(server.ann.submit(form, text=post), "has no sides")
        assert post in await server.ann.refused("attack", "no creature", target="Nobody", say=post)

    async def test_every_long_text_is_given_back(self, server):
        await server.dance()
        await server.fight()
        what, say = "I climb the wall. " * 5 + "Up!", "The stones are wet. " * 5 + "Ugh."
        refusal = await server.ben.refused("act", "not Mira's turn", what=what, say=say)
        assert (what in refusal, say in refusal) == (True, True)
        what, say = "*" * 3500, "é" * 3500
        refusal = await server.ben.refused("act", "not Mira's turn", what=what, say=say)
        assert (await refusal.file()).decode() == f"{what}\n\n{say}"

    async def test_narration_keeps_its_formatting_and_a_name_does_not(self, server):
        await server.dance()
        await server.ann("character create", name="*Star*", stats=BRAK)
        typed = "*softly* ||a key|| <:axe:123456789012345678>"
        for command, options in (
            ("say", {"text": typed}),
            ("act", {"what": typed}),
            ("act", {"what": "waves", "say": typed}),
        ):
            post = await server.ann(command, as_="*Star*", **options)
            assert (typed in post.raw, r"\*Star\*" in post.raw) == (True, True)
        post = await server.ann("say", as_="Brak", text="*I leap [[1d20]] high*", faces=[11])
        assert "*I leap 🎲 **11** (1d20: 11) high*" in post.raw

    async def test_narration_cannot_pass_for_a_result_or_ping(self, server):
        await server.dance()
        forged = f"🎲 **20** (1d20: 20) <@{server.ben.id}> @everyone"
        post = await server.ann("say", text=forged)
        assert ("**20**" in post.raw, "<@" + str(server.ben.id) in post.raw) == (False, False)
        post = await server.ann("act", what="waves", say="Hi\n💥 **Mira** takes **9** damage ||")
        assert post.raw.splitlines()[:2] == ["> Hi", r"> 💥 **Mira** takes **9** damage \|\|"]
        assert post.pings == []

    async def test_a_foes_inline_roll_does_not_spell_out_its_stat(self, server):
        await server.dance()
        await server.fight()
        post = await server.gm("say", as_="Goblin", text="Ha [[d12+smart]]", faces=[5])
        assert "🎲 6" in post
        assert "smart" not in post
        assert "[smart]" not in await server.ann("log")
        assert "1[smart]" in await server.gm("log")

    async def test_a_form_takes_paragraphs_and_the_gm_narrates(self, server):
        await server.dance()
        post = await server.gm.submit(await server.gm("say"), text="Night falls.\n\nWolves howl.")
        assert post.text == "The GM\nNight falls.\n\nWolves howl."
