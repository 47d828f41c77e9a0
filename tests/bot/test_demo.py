import asyncio
import random
import re
from contextlib import asynccontextmanager
from itertools import count

import aiohttp
import pytest

from turnkeeper import demo
from turnkeeper.demo import delve, guide
from turnkeeper.demo.fight import set_up
from turnkeeper.demo.games import expedition
from turnkeeper.demo.session import Session
from turnkeeper.demo.solo import Solo
from turnkeeper_rules.catalog import RULESETS


class Tab:
    """Sends what simcord's page would, and like it acts on the state that it last read."""

    def __init__(self, http, url):
        self._http = http
        self._origin, capability = url.split("/#")
        self._headers = {"X-Simcord-Capability": capability}
        self._sequence = count(1)

    async def open(self):
        self.state = await self._request("POST", "pages", {})
        self._headers["X-Simcord-Context"] = self.state["context"]["id"]
        return self

    async def newest(self):
        self.state = await self._request("GET", "state")
        return self.state["messages"][self.state["timeline"][-1]]["content"]

    async def say(self, content):
        await self._act("send_message", content=content)

    async def slash(self, name, **options):
        entries = (await self._request("GET", "commands"))["entries"]
        entry = next(each for each in entries if each["invocation"] == name)
        await self._act(
            "run_command",
            command_id=entry["commandId"],
            path=entry["path"],
            schema_fingerprint=entry["schemaFingerprint"],
            options=options,
        )

    async def _act(self, kind, **fields):
        sequence = next(self._sequence)
        envelope = {
            "protocol_version": 3,
            "kind": kind,
            "sequence": sequence,
            "request_id": str(sequence),
            "generation": self.state["context"]["generation"],
            "bot_generation": self.state["botGeneration"],
            "published_revision": self.state["publishedRevision"],
        }
        receipt = await self._request("POST", "action", envelope | fields)
        assert receipt["settlement"] == "settled", receipt["diagnostics"]

    async def _request(self, method, path, body=None):
        url = f"{self._origin}/api/{path}"
        async with self._http.request(method, url, json=body, headers=self._headers) as response:
            assert response.status == 200, await response.text()
            return await response.json()


class Demo:
    """A session whose clock ticks only when a test says so, with a player up."""

    def __init__(self, session, http):
        self.session, self._http = session, http
        self.now = 0

    async def tab(self):
        return await Tab(self._http, self.session.preview.url).open()


@pytest.fixture
async def shown(server):
    server.env.bot.services.pipeline.die = lambda sides: sides
    channel, people = await demo.set_up(server.env, RULESETS["dance"])
    start = server.env.now().timestamp()
    async with aiohttp.ClientSession() as http:
        shown = Demo(
            Session(server.env, channel, people, real_time=lambda: start + shown.now), http
        )
        async with shown.session.preview:
            yield shown


@asynccontextmanager
async def held_open(monkeypatch, env, work):
    """Start `work`, and hold it inside the simulator until the block's request has arrived."""
    inside, arrived = asyncio.Event(), asyncio.Event()
    settle, act = env._settle_internal, env._preview._action

    async def held(*args, **kwargs):
        inside.set()
        await arrived.wait()
        await settle(*args, **kwargs)

    async def noted(*args):
        arrived.set()
        return await act(*args)

    monkeypatch.setattr(env, "_settle_internal", held)
    task = asyncio.create_task(work)
    await inside.wait()
    monkeypatch.setattr(env._preview, "_action", noted)
    try:
        yield arrived
    finally:
        arrived.set()
        await task


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_a_fight_is_ready_for_the_first_viewer_and_its_clock_runs(server, ruleset):
    server.env.bot.services.pipeline.die = lambda sides: sides
    channel, people = await demo.set_up(server.env, RULESETS[ruleset])
    tracker = server.posts(channel)[-1]
    assert len((await server.context(channel)).table.fighters) == 4
    assert people[0].id in tracker.pings
    assert "Deadline" in tracker
    public = [each.content for each in channel.history() if not each.flags.ephemeral]
    assert public[-2] == guide.OPENING


async def test_an_action_waits_for_the_clock(server, shown, monkeypatch):
    tab = await shown.tab()
    async with held_open(monkeypatch, server.env, shown.session.tick()):
        await tab.slash("roll", dice="1d6+70")
    assert "76" in await tab.newest()


async def test_the_clock_waits_for_a_slow_command(server, shown, monkeypatch):
    tab, before = await shown.tab(), server.env.now()
    shown.now += 20
    async with held_open(monkeypatch, server.env, tab.slash("roll", dice="1d6")) as release:
        asyncio.get_running_loop().call_soon(release.set)
        await shown.session.tick()
    assert (server.env.now() - before).total_seconds() == pytest.approx(20, abs=1)


async def test_a_second_tab_waits_for_a_slow_command(server, shown, monkeypatch):
    first, second = await shown.tab(), await shown.tab()
    async with held_open(monkeypatch, server.env, first.slash("roll", dice="1d6")):
        await second.slash("roll", dice="1d6+70")
    assert "76" in await first.newest()


async def test_a_reminder_appears_and_does_not_cost_the_next_action(shown):
    watching, acting = await shown.tab(), await shown.tab()
    for _ in range(9):
        shown.now += 60
        await shown.session.tick()
    assert "a reminder" in await watching.newest()
    await acting.slash("roll", dice="1d6+70")
    assert "76" in await acting.newest()


async def test_a_quiet_tick_does_not_redraw_the_page(shown):
    tab = await shown.tab()
    before = tab.state["publishedRevision"]
    shown.now += 60
    await shown.session.tick()
    await tab.newest()
    assert tab.state["publishedRevision"] == before


async def test_waiting_brings_the_reminder_then_the_deadline_and_then_nothing(server, shown):
    tab = await shown.tab()
    for expected in ("a reminder", "it is your call", guide.NOTHING_DUE):
        await tab.say(" Wait")
        assert expected in await tab.newest()
    before = server.env.now()
    shown.now += 20
    await shown.session.tick()
    assert (server.env.now() - before).total_seconds() == pytest.approx(20, abs=1)


async def test_other_chat_passes_no_time(shown):
    tab = await shown.tab()
    await tab.say("wait for me")
    assert await tab.newest() == "wait for me"


async def test_a_night_asleep_is_caught_up_a_little_at_a_time(server, shown):
    before = server.env.now()
    shown.now += 8 * 3600
    await shown.session.tick()
    assert 60 <= (server.env.now() - before).total_seconds() <= 600


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_the_map_opens_with_two_foes_in_sight_and_one_not(server, ruleset):
    server.die.faces = [2] * 50
    channel, _ = await set_up(server.env, RULESETS[ruleset], on_map=True)
    table = (await server.context(channel)).table
    assert [each.hidden for each in table.fighters if each.is_monster] == [False, False, True]
    assert server.posts(channel)[-1].handle.attachments


async def test_the_expedition_has_food_for_the_way_there_and_back(server):
    channel, [gm, *players] = await expedition.set_up(server.env)
    card = server.read(await gm.slash(channel, "party show"))
    assert ("Food for 16 days (160 rations)" in card, len(players)) == (True, 4)


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_the_dungeon_starts_its_own_fight_at_the_first_press(server, ruleset):
    dice, rules = random.Random(1), RULESETS[ruleset]
    server.env.bot.services.pipeline.die = lambda sides: dice.randint(1, sides)
    channel, [player] = await delve.set_up(server.env, rules)
    assert not server.refusals
    went_on = server.read(await player.click(server.posts(channel)[-1].handle, label="🧭 Go on"))
    assert f"{rules.demo_foe} appears!" in went_on
    assert f"{player.mention}, your" in went_on.raw


async def test_the_page_is_served_on_loopback(capsys):
    serving = asyncio.create_task(demo.serve("dance", None, open_browser=False))
    printed = ""
    async with asyncio.timeout(60):
        while not (url := re.search(r"http://127\.0\.0\.1:\d+/", printed)) and not serving.done():
            await asyncio.sleep(0.1)
            printed += capsys.readouterr().out
    async with aiohttp.ClientSession() as session:
        async with session.get(url[0]) as response:
            assert (response.status, response.content_type) == (200, "text/html")
        async with session.get(f"{url[0]}app.js") as response:
            assert "updateCountdowns" in await response.text()
    serving.cancel()
    with pytest.raises(asyncio.CancelledError):
        await serving


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_the_solo_demo_waits_only_for_the_visitor_and_offers_another_fight(server, ruleset):
    dice = random.Random(1)
    server.env.bot.services.pipeline.die = lambda sides: dice.randint(1, sides)
    solo = await Solo.set_up(server.env, RULESETS[ruleset])
    assert f"{solo.player.mention}, your" in server.posts(solo.channel)[-1].raw
    hero = next(iter(RULESETS[ruleset].examples))
    await solo.gm.slash(solo.channel, "condition add", target=hero, name="muddy")
    await solo.gm.slash(solo.channel, "encounter end")

    await solo.keep_going()
    await solo.keep_going()
    assert (await server.context(solo.channel)).encounter is None
    await solo.player.click(server.posts(solo.channel)[-1].handle, label="Fight again")
    await solo.keep_going()
    assert not (await server.creature(hero, solo.channel)).has("muddy")
    table = (await server.context(solo.channel)).table
    assert (bool(table.fight.round), len(table.fighters)) == (True, 4)
