"""What happens in a channel is known only to those who can see it."""

import json

import pytest

from tests.support import command_tree
from tests.support.server import BRAK, GOBLIN
from turnkeeper_rules.catalog import RULESETS

SECRET = "Zebulon"


def lookups(server):
    return [each for each in server.env.http_requests if "members/" in each.path]


async def gm_only(server):
    channel = server.channel_for(server.gm)
    await server.gm("campaign link", channel=channel)
    return channel


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_no_command_or_suggestion_elsewhere_tells_of_a_private_channel(server, ruleset):
    await command_tree.begin_fight(server, ruleset)
    gm, ann, there = server.gm, server.ann, await gm_only(server)
    stats = next(iter(RULESETS[ruleset].samples.values()))
    await gm("character create", name=f"{SECRET} I", stats=stats, where=there)
    await gm("character use", name=f"{SECRET} I", where=there)
    await gm("party hire", name=f"{SECRET} II", stats=stats, where=there)
    await gm("item add", name=f"{SECRET} ring", where=there)
    await gm("item drop", name=f"{SECRET} ring", where=there)
    await gm("encounter start", name=f"{SECRET} strikes", where=there)
    await gm("encounter add", name=f"{SECRET} III", stats=stats, side="party", where=there)
    await gm("encounter add", name=f"{SECRET} IV", stats=stats, where=there)
    await gm("say", text=f"{SECRET} plots.", where=there)
    await gm("character note", name="Foe", text=SECRET)
    server.env.bot.services.admission.admit = lambda user_id: None
    for name, command in (await command_tree.commands()).items():
        if name == "campaign unlink":
            continue
        for person, about in ((ann, SECRET[:3]), (gm, "party")):
            options = command_tree.options_for(
                server, ruleset, name, command, about=about, also=("name", "character")
            )
            before = await server.rows()
            answer = await person.attempt(name, **options)
            if person is ann:
                shown = repr(answer.result.modal) if hasattr(answer, "fields") else answer.raw
                assert SECRET not in shown, name
                assert str(there.id) not in shown, name
            if await server.rows() != before:
                await gm.attempt("redo" if name == "undo" else "undo")
        for option in (each["name"] for each in command["options"] if each.get("autocomplete")):
            assert SECRET not in str(await ann.suggestions(name, option, SECRET[:3])), name
    assert not [each for each in server.posts() if SECRET in each or str(there.id) in each.raw]


async def test_only_those_in_a_private_thread_are_pinged_asked_and_shown_its_turns(server):
    await server.dance(deadline="8m")
    gm, ann, ben = server.gm, server.ann, server.ben
    thread = server.private_thread(ann)
    opened = await gm("encounter start", name="The duke betrays them", where=thread)
    assert (opened.pings, str(ben.id) in opened.raw, "⚠️" in opened) == ([ann.id], False, False)
    asked = await gm("ask", ability="Kick Ass", where=thread)
    assert (asked.pings, "Mira" in asked) == ([ann.id], False)
    assert (await gm("ask", ability="Bad Ass", who="Mira", where=thread)).pings == []
    assert "The duke" in await ann("turns")
    assert "No fight is waiting" in await ben("turns")
    await server.wait(minutes=7)
    assert any("a reminder" in each for each in server.posts(thread))
    assert {user for each in server.posts(thread) for user in each.pings} == {ann.id}
    server.env.backend.remove_thread_member(thread.id, ann.id)
    server.env.backend.add_thread_member(thread.id, ben.id)
    assert (await gm("ask", ability="Smart Ass", where=thread)).pings == [ben.id]


async def test_a_fight_in_a_gms_channel_calls_nobody(server):
    await server.dance()
    there = await gm_only(server)
    for where in (there, server.thread(parent=there)):
        assert (await server.gm("encounter start", where=where)).pings == []
    assert "No fight is waiting" in await server.ann("turns")
    assert f"<#{there.id}>" not in await server.ann("campaign show")
    assert f"<#{there.id}>" in await server.gm("campaign show")
    assert "fight" not in await server.gm("campaign unlink", channel=there)


async def test_an_open_channel_costs_no_lookups_and_a_players_channel_keeps_its_pings(server):
    await server.dance()
    gm, ann, ben = server.gm, server.ann, server.ben
    assert (await server.fight()).pings == [ann.id]
    await gm("party hire", name="Porter", stats=BRAK)
    await gm("encounter end")
    await server.export()
    assert lookups(server) == []
    ours = server.channel_for(gm, ann, ben)
    await gm("campaign link", channel=ours)
    assert (await server.fight(ours)).pings == [ann.id]
    assert (await ann("done", where=ours)).pings == [ben.id]
    assert len(lookups(server)) <= 4
    await gm("party hire", name="Cook", stats=BRAK, where=ours)
    assert "Cook" in await ann("party show")


async def test_a_notice_pings_the_right_people_before_the_server_is_cached(server, monkeypatch):
    await server.dance(deadline="8m")
    thread = server.private_thread(server.ann)
    for where in (server.channel, thread):
        await server.gm("encounter start", where=where)
    monkeypatch.setattr("turnkeeper.ui.transport.channels.has_roles", lambda guild: False)
    await server.wait(minutes=7)
    assert server.posts(thread)[-1].pings == [server.ann.id]
    assert set(server.posts()[-1].pings) == {server.ann.id, server.ben.id}
    assert all("a reminder" in server.posts(each)[-1] for each in (server.channel, thread))
    assert f"<#{thread.id}>" not in await server.ben("turns")
    assert f"<#{server.channel.id}>" in await server.ben("turns")


async def test_when_discord_does_not_answer_a_private_thread_stays_private(server):
    await server.dance()
    thread = server.private_thread(server.ann)
    server.env.inject_error("GET", "/channels/*/thread-members/*", status=500, times=None)
    assert (await server.gm("encounter start", where=thread)).pings == []
    assert "No fight is waiting" in await server.ben("turns")


async def test_how_a_character_fares_in_a_private_fight_is_for_those_there(server):
    await server.dance()
    gm, ann, ben, cat = server.gm, server.ann, server.ben, server.person("cat")
    thread = server.private_thread(ann, cat)
    await gm("encounter start", where=thread)
    await ann("encounter join", where=thread)
    await gm("condition add", target="Brak", name="cursed", where=thread)
    for view in ("party show", "character list"):
        shown = await ben(view)
        assert ("Brak" in shown, "cursed" in shown, "fight" in shown) == (True, False, False)
        for insider in (gm, ann, cat):
            assert "cursed" in await insider(view)
    for command in ("character show", "character export"):
        await ben.refused(command, "cannot see", name="Brak")
    assert "fight" not in await ben.refused("heal", "in another channel", target="Brak")


class TestAVillain:
    @pytest.fixture
    async def there(self, server):
        await server.dance()
        there = await gm_only(server)
        made = await server.gm("character create", name="Duke", stats=BRAK, where=there)
        assert "Only this channel knows of Duke" in made
        return there

    async def test_is_unknown_until_introduced(self, server, there):
        gm, ann = server.gm, server.ann
        assert "Duke" in await gm("character show", name="Duke")
        assert f"known only in <#{there.id}>" in await gm("character list")
        await gm("encounter start")
        for command, options in (
            ("encounter join", {"character": "Duke"}),
            ("character use", {"name": "Duke"}),
            ("character assign", {"name": "Duke", "player": server.ben}),
        ):
            assert "Duke" not in await ann("party show")
            await gm(command, **options)
            assert "Duke" in await ann("party show", where=server.thread())
            await gm("undo")

    async def test_gives_up_his_name_unnoticed(self, server, there):
        await server.gm.refused("character create", "taken", name="Duke", stats=BRAK)
        await server.gm("encounter start", where=there)
        await server.gm("encounter add", name="Earl", stats=GOBLIN, where=there)
        for name in ("Duke", "Earl"):
            made = await server.ann("character create", name=name, stats=BRAK)
            assert made.text.count(name) == 1
        assert "The other" not in await server.ann("log")
        assert await server.creature("Duke 2", there)

    async def test_comes_with_his_fight(self, server, there):
        await server.gm("encounter start", name="Plot", where=there)
        await server.gm("encounter join", character="Duke", where=there)
        await server.gm("encounter resume", name="Plot")
        await server.gm("encounter end")
        assert "Duke" in await server.ann("character list")


class TestAnImport:
    @pytest.fixture
    async def file(self, server):
        await server.dance()
        gm, ann = server.gm, server.ann
        thread = server.private_thread(ann)
        for where, word in ((server.channel, "open"), (thread, "hushed")):
            await ann("say", text=f"Some {word} talk", where=where)
            await ann("item add", name=f"{word} gem", where=where)
            await ann("item drop", name=f"{word} gem", where=where)
        await gm("party hire", name="Spy", stats=BRAK, where=thread)
        await gm("map new", where=thread)
        await gm("ask", ability="Kick Ass", where=thread)
        await gm("encounter start", name="Duel", where=thread)
        await ann("encounter join", where=thread)
        exported = await gm("campaign export")
        assert "sees 1 channel" in exported
        return await exported.file()

    async def move(self, server, file):
        server.channel = server.guild.create_text_channel("new")
        return await server.gm("campaign import", file=("c.json", file))

    async def test_keeps_a_private_channel_for_the_gms_however_often_it_moves(self, server, file):
        for _ in range(2):
            welcome = await self.move(server, file)
            assert not any(word in welcome for word in ("fight", "Kick", "Spy"))
            log = await server.ben("log")
            assert ("open talk" in log, "hushed" in log, "Spy" in log) == (True, False, False)
            assert "hushed talk" in await server.gm("log", everywhere=True)
            context = await server.context()
            assert ([each.name for each in context.table.pile], context.table.map) == (
                ["open gem"],
                None,
            )
            listed = await server.ben("character list")
            assert ("Spy" in listed, "fight" in listed) == (False, False)
            file = await server.export()
        await server.gm("encounter resume")
        table = (await server.context()).table
        assert (len(table.pile), bool(table.map)) == (2, True)

    async def test_of_an_older_file_with_several_channels_shows_players_none(self, server, file):
        older = {key: value for key, value in json.loads(file).items() if key != "public_channels"}
        await self.move(server, json.dumps(older).encode())
        assert "talk" not in await server.ben("log")
        assert not (await server.context()).table.pile
        assert "open talk" in await server.gm("log", everywhere=True)


async def test_an_alert_in_another_channel_does_not_name_a_private_one(server):
    await server.dance(deadline="8m")
    there = server.channel_for(server.gm, server.ann, server.ben)
    await server.gm("campaign link", channel=there)
    await server.fight(there)
    server.env.inject_error("POST", f"/channels/{there.id}/messages", status=403, times=None)
    server.env.inject_error("POST", "/users/@me/channels", status=400, code=50007, times=None)
    await server.wait(minutes=7)
    alert = server.posts()[-1]
    assert (alert.pings, str(there.id) in alert.raw, "fight" in alert) == (
        [server.gm.id],
        False,
        False,
    )


async def test_the_gm_is_told_how_to_let_the_bot_into_a_private_thread(server):
    await server.dance()
    gm, ann, bot = server.gm, server.ann, server.env.bot.user
    server.channel = server.channel_without(manage_threads=False)
    await gm("campaign link")
    thread, advice = server.private_thread(ann, with_bot=False), f"mention <@{bot.id}>"
    assert advice in await gm("campaign set", option="deadline", value="8m", where=thread)
    assert (await gm("encounter start", where=thread)).pings == []
    await ann("encounter join", where=thread)
    await gm("encounter add", name="Goblin", where=thread)
    assert (await gm("encounter begin", faces=(12, 1), where=thread)).pings == [ann.id]
    await server.wait(minutes=7)
    [alert] = server.direct_messages(gm)
    assert (advice in alert, "View Channel" in alert) == (True, False)
    server.env.backend.add_thread_member(thread.id, bot.id)
    assert advice not in await gm("encounter resume", where=thread)
    await server.wait(minutes=7)
    assert "a reminder" in server.posts(thread)[-1]


async def test_a_private_fight_that_the_bot_cannot_reach_is_made_public_only_by_name(server):
    await server.dance(deadline="8m")
    there = server.channel_for(server.gm, server.ann)
    await server.gm("campaign link", channel=there)
    await server.gm("encounter start", name="Plot", where=there)
    await server.ann("encounter join", where=there)
    await server.gm("encounter add", name="Goblin", stats=GOBLIN, where=there)
    await server.gm("encounter begin", faces=(12, 1), where=there)
    server.env.inject_error("POST", f"/channels/{there.id}/messages", status=403, times=None)
    await server.wait(minutes=7)
    await server.gm.refused("encounter resume", "some players cannot see")
    assert "Goblin" in await server.gm("encounter resume", name="Plot")


async def test_a_player_between_characters_is_still_an_outsider(server):
    await server.dance()
    thread = server.private_thread(server.ann)
    await server.ben.retire()
    await server.gm("party hire", name="Hitman", stats=BRAK, where=thread)
    assert "Hitman" not in await server.ben("party show")
    assert str(thread.id) not in json.loads(await server.export())["public_channels"]


async def test_a_second_character_made_in_private_waits_for_its_player_to_bring_it(server):
    await server.dance()
    ann, ben, thread = server.ann, server.ben, server.private_thread(server.ann)
    assert "Only this channel" in await ann(
        "character create", name="Mask", stats=BRAK, where=thread
    )
    assert "Mask" not in await ben("character list")
    assert "Mask" not in await ben.suggestions("character use", "name")
    await ann("character use", name="Mask")
    assert "Mask" in await ben("character list")


async def test_a_players_only_character_joins_the_party_wherever_it_is_made(server):
    await server.dance()
    cat = server.person("cat")
    await cat("character create", name="Wren", stats=BRAK, where=server.private_thread(cat))
    assert "Wren" in await server.ben("party show")


class TestAPrivateJourney:
    @pytest.fixture(autouse=True)
    async def journey(self, server):
        await server.gm("campaign start", ruleset="dummies")
        for player, name in ((server.ann, "Ada"), (server.ben, "Bo")):
            await player("character create", name=name, stats="skill 2")
            await player("item add", name="5 rations")
        return await server.gm("travel", days=1, to="Den", where=server.private_thread(server.ann))

    async def test_takes_nobody_whose_player_cannot_see_it(self, server):
        places = [(await server.creature(name)).sheet.place for name in ("Ada", "Bo")]
        assert (places[0], places[1] == "Den") == ("Den", False)

    async def test_is_not_told_to_an_outsider(self, server):
        ben = server.ben
        assert "Den" not in await ben("party show")
        await ben.refused("character show", "cannot see", name="Ada")
        apart = await ben.refused("item give", "different places", name="ration", to="Ada")
        assert "Den" not in apart
        assert not await ben.suggestions("travel", "to")
        assert "Den" not in await ben.suggestions("rest", "who")
        assert "Den" in await server.ann("party show")

    async def test_stays_private_through_an_import_until_she_acts_in_the_open(self, server):
        file = await server.export()
        server.channel = server.guild.create_text_channel("new")
        await server.gm("campaign import", file=("c.json", file))
        assert "Den" not in await server.ben("party show")
        await server.gm("item add", name="rope", as_="Ada")
        assert "Den" in await server.ben("party show")
