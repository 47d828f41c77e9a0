"""`players_lead`: proposals, and wandering monsters that start their own fight."""

import random

import pytest

from turnkeeper.store.records import Proposal

FIGHTER = "str 12, dex 10, fighting 2"


async def proposals(server):
    return (await server.context()).records.all(Proposal)


@pytest.fixture
async def party(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.gm("campaign set", option="players_lead", value="on")
    await server.ann("character create", name="Ada", stats=FIGHTER)
    await server.ben("character create", name="Bo", stats=FIGHTER)
    await server.gm("item add", name="8 rations", kind="bundle of 8", as_="party")
    return server


async def clock(server, name="Ada"):
    return (await server.creature(name)).sheet.clock


async def test_it_goes_ahead_once_the_others_agree_and_is_one_undo(party):
    before, start = await party.rows(), await clock(party)
    proposed = await party.ann("explore", turns=3)
    assert "Ada proposes to explore for 3 turns" in proposed
    assert (proposed.pings, await clock(party)) == ([party.ben.id], start)
    await party.refusal(party.ann.click(proposed, "Agree"), "does not wait for you")
    await party.refusal(party.person("cy").click(proposed, "Wait"), "with a character here")
    await party.ben.refused("travel", "already a proposal to explore", days=1)

    await party.restart()
    assert "Bo was the last" in await party.ben.click(await party.ben("turns"), "Agree")
    assert await clock(party) == start + 30
    await party.refusal(party.ben.click(proposed, "Agree"), "has gone ahead")
    await party.gm("undo")
    await party.wait(hours=25)
    assert await party.rows() == before


async def test_wait_calls_it_off_and_says_who_pressed_it(party):
    before = await party.rows()
    stopped = await party.ben.click(await party.ann("travel", days=2, to="Barrow"), "Wait")
    assert ("Bo pressed Wait" in stopped, stopped.private) == (True, False)
    await party.wait(hours=25)
    assert await party.rows() == before


@pytest.mark.parametrize(("deadline", "hours"), [("off", 24), ("2h", 2)])
async def test_it_goes_ahead_at_the_deadline(party, deadline, hours):
    await party.gm("campaign set", option="deadline", value=deadline)
    await party.ann("travel", days=2, to="Barrow")
    await party.wait(hours=hours - 0.1)
    assert await proposals(party)
    await party.wait(minutes=7)
    assert "They reach Barrow" in party.posts()[-1]


async def test_the_same_command_counts_as_agreeing(party):
    await party.ann("time pass", duration="1h")
    assert "goes ahead" in await party.ben("time pass", duration="60 min")


@pytest.mark.parametrize("how", ["away here", "away elsewhere", "forgotten"])
async def test_it_stops_waiting_for_someone_who_has_gone(party, how):
    await party.ann("explore")
    if how == "forgotten":
        asked = await party.ben("forget-me")
        await party.ben.click(asked, asked.buttons[0])
    else:
        await party.ben("away", duration="3 days", where=party.thread() if "else" in how else None)
    await party.wait(minutes=2)
    assert "goes ahead" in party.posts()[-1]


async def test_a_change_elsewhere_leaves_it_waiting_until_its_deadline(party):
    await party.ann("explore")
    [proposal] = (await proposals(party)).values()
    await party.gm("campaign set", option="rations", value="on", where=party.thread())
    await party.wait(minutes=2)
    assert await party.env.bot.scheduler._timers.next_due() == proposal.deadline_at


async def test_a_player_who_cannot_see_the_channel_is_neither_asked_nor_moved(party):
    aside, start = party.channel_for(party.gm, party.ann), await clock(party)
    await party.gm("campaign link", where=aside)
    await party.ann.refused("explore", "cannot see this channel", who="Ada, Bo", where=aside)
    assert "proposes" not in await party.ann("explore", where=aside)
    assert (await clock(party), await clock(party, "Bo")) == (start + 10, start)


async def test_what_cannot_work_is_refused_at_once_or_called_off_later(party):
    await party.gm("travel", days=1, to="Barrow", who="Ada")
    await party.ann.refused("explore", "Barrow")
    proposed = await party.ben("explore", who="Bo")
    await party.gm("encounter start", where=(thread := party.thread()))
    await party.ben("encounter join", where=thread)
    start = (await party.creature("Bo", thread)).sheet.clock
    assert "no longer works: Bo is not with the party" in await party.ann.click(proposed, "Agree")
    assert (await party.creature("Bo", thread)).sheet.clock == start
    assert not await proposals(party)


@pytest.mark.parametrize(
    ("command", "options", "words"),
    [
        ("encounter start", {}, "GM has taken the lead"),
        ("campaign set", {"option": "players_lead", "value": "off"}, "GM leads again"),
        ("campaign unlink", {}, "proposed there is called off"),
    ],
)
async def test_the_gm_can_overtake_it(party, command, options, words):
    await party.ann("explore")
    await party.export()
    assert words in await party.gm(command, **options)
    seen = len(party.posts())
    await party.wait(hours=25)
    assert not [post for post in party.posts()[seen:] if "proposal" in post]


async def test_it_lapses_when_the_fight_that_it_was_about_is_undone(party):
    await party.gm("encounter start")
    await party.ann("encounter join")
    await party.ann("encounter begin")
    await party.gm("undo")
    assert "The game has moved on" in await party.gm("undo")
    assert not await proposals(party)


async def test_a_rest_that_needs_a_plan_is_agreed_to_only_once(party):
    await party.ann("character set", stats="armor light")
    start, plan = await clock(party), await party.ann("rest", kind="night")
    await party.ben.click(await party.ann.click(plan, "Rest"), "Agree")
    assert await clock(party) > start


async def test_a_lone_player_rests_at_once_but_only_with_the_option_on(server):
    await server.gm("campaign start", ruleset="d20")
    await server.ann("character create", name="Brak", stats="hp 20, ac 15")
    await server.ann.refused("rest", "Only a GM can call a rest", kind="long")
    await server.gm("campaign set", option="players_lead", value="on")
    assert "takes a long rest" in await server.ann("rest", kind="long")
    await server.gm("encounter start")
    await server.ann.refused("rest", "There is a fight here", kind="long")


async def test_players_begin_a_fight_and_end_it_only_when_no_foe_stands(server):
    gm, ann, ben = server.gm, server.ann, server.ben
    await server.dance(players_lead="on")
    await ann.refused("encounter start", "No foe is in sight")
    opened = await gm("encounter start")
    await gm("encounter add", name="Bandit")
    await ann.refused("encounter begin", "Press Join first")
    await ann.refused("encounter end", "has not begun")
    await ann("encounter join")
    await ann.refused("encounter begin", "GM", surprised="foes")
    await ben.click(await ann.click(opened, "Begin"), "Agree", faces=[12, 1, 6])
    await gm("condition add", target="Bandit", name="stunned")
    await ann.refused("encounter end", "while a foe stands: Bandit")
    await gm("damage", target="Bandit", amount="99")
    await ben.click(await ann("encounter end"), "Agree")
    assert (await server.context()).encounter is None


@pytest.mark.parametrize("scene", ["no map", "map", "fog", "fog, party off the map"])
async def test_a_wandering_monster_starts_its_own_fight(party, scene):
    gm = party.gm
    party.env.bot.services.pipeline.die = lambda sides: sides
    await gm("table save", name="Dread", rows="d4; 1-4 2 Bandits gnawing")
    await gm("campaign set", option="wandering", value="Dread")
    await gm("campaign set", option="wandering_chance", value="6 in 6")
    await gm("campaign set", option="fog", value="on" if "fog" in scene else "off")
    await gm("party hire", name="Cook", stats="str 10")
    if scene != "no map":
        await gm("map new", size="12x12")
    if scene in ("map", "fog"):
        await gm("map place", who="party", at="B2")
    before = await party.rows()
    await party.ben.click(await party.ann("explore", who="Ada, Bo"), "Agree")

    table = (await party.context()).table
    assert table.fight.round == 1
    assert {c.name for c in table.fighters if not c.hidden} == {"Ada", "Bo", "Bandit 1", "Bandit 2"}
    assert len(table.board.tokens) == (5 if scene in ("map", "fog") else 0)
    assert not [post for post in party.posts() if "gnawing" in post or "Dread" in post]
    await gm("undo")
    assert await party.rows() == before


async def test_players_can_start_a_fight_with_a_waiting_monster_once_they_see_it(party):
    gm = party.gm
    party.env.bot.services.pipeline.die = lambda sides: sides
    await gm("map new", size="12x12")
    await gm("map place", who="party", at="B2")
    await gm("encounter start")
    await gm("encounter add", name="Bandit", hidden=True, at="H8")
    await gm("encounter end")
    await party.ann.refused("encounter start", "No foe is in sight")
    await gm("encounter reveal", name="Bandit")
    await party.ben.click(await party.ann("encounter start"), "Agree")
    table = (await party.context()).table
    assert (table.fight.round, {c.name for c in table.fighters}) == (1, {"Ada", "Bo", "Bandit"})


async def test_one_player_explores_fights_and_rests_with_no_gm(server):
    gm, ann, dice = server.gm, server.ann, random.Random(3)
    server.env.bot.services.pipeline.die = lambda sides: dice.randint(1, sides)
    await gm("campaign start", ruleset="dummies")
    await gm("bestiary save", name="Rat", stats="str 3")
    await gm("table save", name="Dread", rows="d4; 1-4 1 Rat")
    options = {"players_lead": "on", "monsters": "auto", "wandering": "Dread"}
    for option, value in options.items():
        await gm("campaign set", option=option, value=value)
    await ann("character create", name="Ada", stats="str 16, fighting 3, weapon sword")

    assert "Round 1" in await ann("explore", turns=100)
    while (await server.context()).encounter:
        await ann("attack", target="Rat")
    start = await clock(server)
    await ann.click(await ann("rest", kind="night"), "Rest")
    assert await clock(server) > start
