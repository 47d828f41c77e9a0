"""Dungeons & Dummies through the real bot."""

import pytest

ADA = "str 12, fighting 2"
PIP = "dex 13, weapon bow"


@pytest.fixture
async def party(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Ada", stats=ADA)
    await server.ben("character create", name="Pip", stats=PIP)
    return server


async def ambush(server, count, *, faces=(1, 20), where=None, **begin):
    """Both characters against bandits, who by default go first."""
    await server.gm("encounter start", where=where)
    await server.ann("encounter join", where=where)
    await server.ben("encounter join", where=where)
    await server.gm("encounter add", name="Bandit", count=count, where=where)
    return await server.gm("encounter begin", faces=faces, where=where, **begin)


async def figures(server, name):
    return dict((await server.context()).rules.figures(await server.creature(name)))


async def item(server, owner, name):
    return next(each for each in (await server.creature(owner)).items if each.name == name)


async def test_an_expedition(party):
    gm, ann, ben = party.gm, party.ann, party.ben

    packed = await ann("item add", name="sword, leather armor, shield, 2 rations, 30 coins")
    assert "load 6/12: 2 Actions" in packed
    assert "One more item leaves 2 Actions, +1 Difficulty" in await ann("character show")
    await ann.refused("item add", "from 6 to 13", name="anvil", weight=7)
    assert "120 ft" in await gm("explore")

    await ambush(party, 2, faces=(1, 20), surprised="party")
    assert await party.up() == {"Bandit 1": 3, "Bandit 2": 3}
    felled = await gm("attack", target="Pip", as_="Bandit 1", faces=[15, 10, 4])
    assert "0 unaware (surprised)" in felled
    assert "Pip is unconscious" in felled
    await gm("done")

    assert await party.up() == {"Ada": 2}
    await ann("attack", target="Bandit 1", times=2, faces=[12, 3])
    broke = await gm("attack", target="Ada", as_="Bandit 2", done=True, faces=[2, 9, 11])
    assert "shield checks for Wear (Durability 0, Wear 0)" in broke
    assert (await item(party, "Ada", "shield")).broken
    await gm("done")
    await ann("attack", target="Bandit 1", done=True, faces=[1, 20])
    nerve = await gm("morale", target="foes", faces=[11])
    await gm.click(nerve, "Flees")
    await gm("encounter end")

    await ann("item take", name="sword")
    assert "load 17/24" in await ann("drag start", what="Pip")
    assert "40 ft in 10 minutes, with care, at Ada's pace" in await gm("explore")
    await ann("drag stop")
    assert await figures(party, "Ada") == {"injuries": 0, "afflictions": 1, "load": 7}

    plan = await gm("rest", kind="day")
    plan = await ann.click(plan, "Armor on")
    assert "stays in armor, and gains nothing" in plan
    plan = await ann.click(plan, "Armor off")
    assert "Pip is no longer unconscious" in await gm.click(plan, "Rest")
    assert await figures(party, "Ada") == {"injuries": 0, "afflictions": 0, "load": 7}

    plan = await gm("rest", kind="workshop")
    plan = await ann.submit(await ann.click(plan, "Change plan"), renew="Ada: shield")
    assert "shield as good as new" in await gm.click(plan, "Rest")
    await ann("item equip", name="shield")
    assert (await figures(party, "Pip"))["injuries"] == 1
    assert "day 3, 06:20: Ada and Pip" in await ben("time show")


async def test_four_bandits_take_their_whole_turn_in_one_command(party):
    await party.ann("character set", stats="fighting 9, max_injuries 9, weapon sword")
    await ambush(party, 4)
    turn = await party.gm("attack", target="Ada", as_="Bandit", times=3, faces=[20] * 12)
    assert (turn.text.count("Difficulty 1 = 1 base"), turn.text.count(" again: ")) == (4, 8)
    assert turn.text.count("takes 1 Affliction, which makes 1 Injury") == 3
    assert await figures(party, "Ada") == {"injuries": 3, "afflictions": 0, "load": 1}
    assert sorted(turn.pings) == sorted([party.ann.id, party.ben.id])
    assert "needs" not in turn


async def test_a_mob_moves_and_checks_morale_together(party):
    await ambush(party, 3)
    await party.gm("move", as_="Bandit")
    assert await party.up() == {f"Bandit {n}": 2 for n in (1, 2, 3)}
    await party.ann.refused("morale", "Only a GM can call for Morale", target="Bandit")
    nerve = await party.gm("morale", target="bandit", faces=[1, 11, 20])
    await party.gm.click(nerve, "Bandit 3: Surrenders")
    assert set(await party.up()) == {"Bandit 1", "Bandit 2"}


@pytest.mark.parametrize(("label", "faces", "injuries"), [("Block", [1], 0), ("Take it", [], 1)])
async def test_the_shield_question_outlasts_a_restart(party, label, faces, injuries):
    await party.ann("character set", stats="weapon sword, shield wood, block ask")
    await ambush(party, 1)
    asked = await party.gm("attack", target="Ada", faces=[1])
    assert (asked.pings, asked.buttons[:2]) == ([party.ann.id], ["Block", "Take it"])
    await party.gm.refused("attack", "answered first", target="Pip")
    await party.refusal(party.ben.click(asked, label), "for Ada's player or the GM")

    await party.restart()
    await party.ann.click(asked, label, faces=faces)
    await party.refusal(party.ann.click(asked, label), "That turn is over")
    assert (await figures(party, "Ada"))["injuries"] == injuries


async def test_outside_a_fight_nobody_is_asked_about_a_shield(party):
    await party.ann("character set", stats="weapon sword, shield wood, block ask")
    await party.ben("attack", target="Ada", distance=0, faces=[1, 20])
    assert (await item(party, "Ada", "shield")).broken


async def test_reloading(party):
    await party.ann("item add", name="pistol, shot")
    await party.ben("character set", stats="weapon crossbow")
    await party.ann("reload")
    assert "Ada is reloading pistol: 10 min to go" in await party.ben("time show")
    assert "finishes reloading pistol" in await party.gm("explore", pace="careless")
    await ambush(party, 1, faces=(20, 1))
    await party.ben("attack", target="Bandit", distance=60, faces=[20, 20, 20])
    assert "4 shots in all" in await party.ben("reload")
    assert await party.up() == {"Ada": 3, "Pip": 1}


async def test_loot_lies_where_it_fell(party):
    await ambush(party, 1)
    await party.gm("item add", name="500 coins")
    assert await party.ann.suggestions("drag start", "what") == []
    await party.gm("damage", target="Bandit", amount="3 injuries", faces=[20, 20])
    assert await party.ann.suggestions("drag start", "what", "b") == ["Bandit"]
    await party.gm("encounter end")
    await party.ann.refused("item take", "no item within reach", name="coins", where=party.thread())
    await party.ann("item add", name="tent")
    await party.ann.refused("item take", "/drag start", name="coins")
    await party.ann("drag start", what="coins")
    await party.ann.refused("drag stop", "weighing 1 more")
    await party.ann("drag stop", leave="50 coins")
    lying = "Lying here: Bandit (body, weight 9), light armor, sword (standard weapon), coins ×50"
    assert lying in await party.ben("character show")


async def test_a_party_split_over_two_threads(party):
    cellar, tower = party.thread("cellar"), party.thread("tower")
    assert "Left out: Pip" in await party.gm("explore", who="ada", where=cellar)
    await party.gm("encounter start", where=tower)
    await party.ben("encounter join", where=tower)
    waited = await party.gm("time pass", duration="1h", where=cellar)
    assert "Left out: Pip." in waited
    named = await party.gm("time pass", duration="10 min", who="Ada", where=cellar)
    assert "Left out: Pip." in named
    await party.gm.refused(
        "rest", "another channel's fight", kind="night", who="Ada, Pip", where=cellar
    )
    assert await party.gm.suggestions("rest", "who", where=cellar) == ["Ada"]
    clocks = await party.ann("time show")
    assert ("06:00: Pip" in clocks, "07:20: Ada" in clocks) == (True, True)

    await party.gm("encounter end", where=tower)
    assert "It is day 2, 06:00." in await party.gm.click(
        await party.gm("rest", kind="night"), "Rest"
    )


async def test_a_body_taken_up_in_two_threads_ends_with_one_hauler(party):
    tower = party.thread("tower")
    await party.ben("character create", name="Tam", stats="injuries 3")
    await party.ann("drag start", what="Tam")
    await party.gm("encounter start", where=tower)
    await party.ann("encounter join", where=tower)
    await party.ben("drag start", what="Tam", as_="Pip")
    await party.gm("encounter end", where=tower)
    await party.gm("explore")
    assert sum([(await figures(party, name))["load"] for name in ("Ada", "Pip")]) == 9 + 1


async def test_a_month_is_one_summary_and_one_undo(party):
    await party.ann("item add", name="rope, 20 coins")
    await party.gm("party place", name="home", safe=False)
    before = await party.rows()
    month = await party.gm("time pass", duration="1 month", faces=[1, 1, 20, *[1] * 10])
    assert month.text.splitlines() == [
        "⏳ Time passes for Ada and Pip: 30 days.",
        "🔧 Ada: rope broke on day 14 (2 checks).",
        "🔧 Pip: bow Wear 0 → 4 (4 checks).",
        "🕰️ It is day 31, 06:00.",
    ]
    await party.gm("undo")
    assert await party.rows() == before


@pytest.mark.no_shortcuts
async def test_the_plan_is_changed_by_players_and_kept_once_by_the_gm(party):
    await party.ann("item add", name="3 ropes, lantern, tent")
    await party.ann("item strain", name="lantern", faces=[1])
    plan = await party.gm("rest", kind="night", who="Ada")
    assert "maintain: lantern (Wear 1), ropes ×2" in plan
    await party.refusal(party.ben.click(plan, "Change plan"), "the GM and those who are resting")
    await party.refusal(party.ann.click(plan, "Rest"), "Only a GM can start the rest")

    form = await party.ann.click(plan, "Change plan")
    assert form.fields["maintain"]["value"] == "Ada: lantern, ropes x2"
    await party.restart()
    changed = await party.ann.submit(form, maintain="tent")
    assert "maintain: tent · 🎲 left to a Wear check: lantern (Wear 1)" in changed

    party.die.faces = [1, 1]
    presses = [lambda: party.gm.actor.click(changed.handle, label="Rest")] * 2
    assert sorted(post.private for post in await party.together(*presses)) == [False, True]
    assert (await item(party, "Ada", "lantern")).wear == 2


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("Ada: tent, rope\nPip: bow\nAda: ladder", "weight 8, and this rest covers 6"),
        ("tent", "Whose is"),
        ("Zed: tent", "no resting character"),
        ("Ada: kite", "no item of Ada's"),
    ],
)
async def test_a_plan_that_cannot_be_kept_is_refused(party, typed, why):
    await party.ann("item add", name="tent, ladder, rope")
    form = await party.ann.click(await party.gm("rest", kind="night"), "Change plan")
    await party.refusal(party.ann.submit(form, maintain=typed), why)


async def test_like_items_are_maintained_in_one_breath(party):
    await party.ann("item add", name="3 ropes")
    plan = await party.gm("rest", kind="night", who="Ada")
    assert "Ada: ropes ×3 maintained." in await party.gm.click(plan, "Rest")


async def test_a_plan_is_forgotten_when_time_moves_on(party):
    plan = await party.gm("rest", kind="night")
    await party.gm("explore")
    await party.refusal(party.gm.click(plan, "Rest"), "time has moved on")


async def test_with_no_gear_there_is_nothing_to_plan(party):
    await party.gm("damage", target="Ada", amount="2 afflictions")
    assert "recovers from 2 Afflictions" in await party.gm("rest", kind="night", who="Ada")


OWN_COMMANDS = [
    ("reload", {}),
    ("drag start", {"what": "rope"}),
    ("drag stop", {}),
    ("time show", {}),
    ("morale", {"target": "party"}),
    ("explore", {}),
    ("rest", {"kind": "day"}),
    ("time pass", {"duration": "1h"}),
]


async def test_its_commands_are_refused_in_the_other_game(server):
    await server.dance()
    for command, options in OWN_COMMANDS:
        await server.gm.refused(command, "is for Dungeons & Dummies", **options)


async def test_time_and_morale_are_for_the_gm(party):
    for command, options in OWN_COMMANDS[-4:]:
        await party.ann.refused(command, "Only a GM", **options)


class TestAShieldQuestion:
    @pytest.fixture
    async def asked(self, party):
        await party.gm("campaign set", option="deadline", value="1h")
        await party.ann("character set", stats="weapon sword, shield steel, block ask")
        await ambush(party, 2)
        return await party.gm("attack", target="Ada", as_="Bandit", times=3, done=True, faces=[1])

    async def test_the_mob_waits_for_it_and_then_carries_on(self, party, asked):
        await party.gm.refused("done", "answered first")
        assert (await party.ann.click(asked, "Take it", faces=[1])).pings == [party.ann.id]
        assert await party.up() == {"Bandit 1": 1, "Bandit 2": 3}

    async def test_at_the_deadline_it_is_answered_as_block_injuries_would(self, party, asked):
        party.die.faces = [1] * 50
        await party.wait(minutes=16)
        reminder, answered = party.posts()[-2:]
        assert reminder.pings == [party.ann.id]
        assert "Ada blocks" in answered
        assert "Bandit 2 attacks" in answered
        await party.refusal(party.ann.click(asked, "Take it"), "That turn is over")


async def test_a_rout_too_big_for_its_buttons_says_so(party):
    await ambush(party, 14)
    party.env.bot.services.pipeline.die = lambda sides: sides
    routed = await party.gm("morale", target="foes")
    assert "Not every choice fits" in routed
    assert sum(label.endswith("Flees") for label in routed.buttons) == 7
