"""Monsters that play themselves, in fights that begin and end by themselves."""

import random

import pytest

from tests.support.paused_game import PausedTable
from tests.support.server import GOBLIN
from turnkeeper.play.by_post.stalls import MOST_ROUNDS_ALONE
from turnkeeper_rules.catalog import RULESETS

HARMLESS = "hp 500, ac 30; action Jab: +0, 1 piercing"
KILLER = "hp 500, ac 1; action Maul: +30, 12 bludgeoning"


def roll(server, die):
    server.env.bot.services.pipeline.die = die


def always_miss(server):
    roll(server, lambda sides: min(sides, 2))


async def fight_of(server):
    return (await server.context()).table.fight


async def d20(server, monsters="auto", **options):
    """An open fight, in which Ada and then Bo will go before any monster."""
    always_miss(server)
    await server.gm("campaign start", ruleset="d20")
    for option, value in {"monsters": monsters, **options}.items():
        await server.gm("campaign set", option=option, value=value)
    await server.ann("character create", name="Ada", stats="hp 10, ac 15, dex 20")
    await server.ben("character create", name="Bo", stats="hp 10, ac 15, dex 16")
    await server.gm("encounter start")


async def begun(server, monsters="auto", stats=HARMLESS, count=1, **options):
    await d20(server, monsters, **options)
    await server.gm("encounter add", name="Orc", stats=stats, count=count)
    await server.ann("encounter join")
    post = await server.ben("encounter join")
    return await server.gm("encounter begin") if monsters == "gm" else post


async def to_monsters(server):
    await server.ann("done")
    return await server.ben("done")


@pytest.mark.parametrize("on_map", [False, True])
@pytest.mark.parametrize("ruleset", RULESETS)
async def test_a_whole_fight_needs_no_gm_once_the_monsters_are_added(server, ruleset, on_map):
    rules, chance = RULESETS[ruleset], random.Random(3)
    roll(server, lambda sides: chance.randint(1, sides))
    await server.gm("campaign start", ruleset=ruleset)
    await server.gm("campaign set", option="monsters", value="auto")
    await server.ann("character create", name="Hero", stats=next(iter(rules.examples.values())))
    if on_map:
        await server.gm("map new", size="8x8")
    await server.gm("encounter start")
    await server.gm("encounter add", name="Foe", stats=next(iter(rules.samples.values())), count=2)
    seen = server.posts()[-1].record.id

    await server.ann("encounter join")
    for _ in range(60):
        if await fight_of(server) is None:
            break
        if "Carry on" in server.posts()[-1].buttons:
            await server.ann.click(server.posts()[-1], "Carry on")
        elif (await server.context()).table.pause:
            await server.wait(hours=7)
        else:
            await server.ann("orders set", target="next foe standing", when="turn")
    posts = server.posts(after=seen)
    assert await fight_of(server) is None
    assert any("The fight is over" in post for post in posts)
    assert not any(f"<@{server.gm.id}>" in post for post in posts)


async def test_the_last_to_join_begins_the_fight_and_hirelings_come_along(server):
    await d20(server)
    await server.gm("encounter add", name="Mule", stats=HARMLESS, side="party")
    await server.gm("encounter remove", name="Mule")
    await server.gm("encounter add", name="Orc", stats=HARMLESS)
    assert "Round 1" not in await server.ann("encounter join")
    post = await server.ben("encounter join")
    assert ("Round 1" in post, "Mule joins" in post, post.pings) == (True, True, [server.ann.id])
    assert (await to_monsters(server)).pings == [server.ann.id]
    assert "No fight is waiting" in await server.gm("turns")


async def test_a_fight_that_all_have_joined_begins_five_minutes_after_the_last_change(server):
    await d20(server)
    await server.ann("encounter join")
    await server.ben("encounter join")
    await server.gm("encounter add", name="Orc", stats=HARMLESS)
    await server.wait(minutes=4)
    await server.gm("encounter add", name="Rat", stats=HARMLESS)
    await server.restart(after=60)
    always_miss(server)
    await server.wait(minutes=3)
    assert not (await fight_of(server)).round
    await server.wait(minutes=2)
    assert (await fight_of(server)).round == 1


@pytest.mark.parametrize(("deadline", "hours"), [("off", 24), ("2h", 2)])
async def test_a_fight_begins_at_the_deadline_with_those_who_have_joined(server, deadline, hours):
    await d20(server, "deadline", deadline=deadline)
    await server.gm("encounter add", name="Orc", stats=HARMLESS)
    await server.ann("encounter join")
    await server.wait(hours=hours - 1, minutes=58)
    assert not (await fight_of(server)).round
    await server.wait(minutes=3)
    assert list(await server.up()) == ["Ada"]


async def test_after_the_deadline_the_first_to_join_begins_the_fight(server):
    await d20(server, deadline="1h")
    await server.gm("encounter add", name="Orc", stats=HARMLESS)
    await server.wait(hours=3)
    assert "Round 1" in await server.ann("encounter join")


async def test_hidden_monsters_neither_begin_a_fight_nor_keep_it_going(server):
    await d20(server)
    await server.gm("encounter add", name="Lurker", stats=HARMLESS, hidden=True)
    await server.ann("encounter join")
    await server.ben("encounter join")
    await server.wait(hours=25)
    assert not (await fight_of(server)).round
    await server.gm("encounter add", name="Orc", stats=HARMLESS)
    await server.wait(minutes=6)
    post = await server.gm("condition add", target="Orc", name="dead")
    assert "One side is left standing." in post
    assert "The fight is over" in post
    assert not any("Lurker" in post for post in server.posts())


async def test_one_undo_takes_back_a_beginning_a_turn_or_an_end_and_holds_it(server):
    await begun(server)
    await server.gm("undo")
    await server.wait(hours=25)
    assert not (await fight_of(server)).round

    await server.gm("encounter begin")
    await to_monsters(server)
    held = await server.gm("undo")
    await server.wait(hours=25)
    assert list(await server.up()) == ["Orc"]
    await server.gm.click(held, "Play for me")

    await server.gm("condition add", target="Orc", name="dead")
    held = await server.gm("undo")
    await server.wait(hours=25)
    assert "ends in round 2" in await server.gm.click(held, "End fight")


async def test_play_for_me_is_one_press_for_all_the_monsters_in_a_row(server):
    await begun(server, "gm", count=3)
    post = await to_monsters(server)
    await server.refusal(server.ann.click(post, "Play for me"), "Only a GM")
    assert (await server.gm.click(post, "Play for me")).pings == [server.ann.id]
    await server.refusal(server.gm.click(post, "Play for me"), "That turn is over")
    assert (await to_monsters(server)).pings == [server.gm.id]


async def test_at_the_gms_deadline_all_the_monsters_in_a_row_are_played(server):
    await begun(server, "deadline", count=3, deadline="1h")
    assert (await to_monsters(server)).pings == [server.gm.id]
    await server.wait(minutes=58)
    assert list(await server.up()) == ["Orc 1"]
    await server.wait(minutes=3)
    assert list(await server.up()) == ["Ada"]
    assert (await to_monsters(server)).pings == [server.gm.id]


async def test_setting_a_deadline_offers_the_values_of_monsters(server):
    await server.dance()
    post = await server.gm("campaign set", option="deadline", value="24h")
    await server.refusal(server.ann.click(post, "Monsters: auto"), "Only a GM")
    assert "monsters: gm → auto" in await server.gm.click(post, "Monsters: auto")


async def test_the_bot_stands_in_while_the_gm_is_away(server):
    await begun(server, "gm")
    await to_monsters(server)
    assert (await server.gm("away", duration="2 days")).pings == [server.ann.id]
    assert (await to_monsters(server)).pings == [server.ann.id]
    assert "gm → deadline" in await server.gm("encounter set", option="monsters", value="deadline")
    await server.gm("back")
    assert (await to_monsters(server)).pings == [server.gm.id]


async def test_a_monsters_own_orders_run_whatever_the_option(server):
    await begun(server, "gm")
    await server.gm("orders set", as_="Orc", target="Ada", when="turn")
    assert (await to_monsters(server)).pings == [server.ann.id]
    assert (await to_monsters(server)).pings == [server.gm.id]
    await server.gm("orders set", as_="Orc", target="Ada")
    await server.wait(hours=24, minutes=1)
    assert list(await server.up()) == ["Ada"]


async def test_the_dying_roll_on_until_they_are_stable_or_dead(server):
    await begun(server, stats=KILLER)
    await to_monsters(server)
    await server.ben.attempt("done")
    await server.ann.attempt("done")
    assert await fight_of(server) is None
    assert all([(await server.creature(name)).has("dead") for name in ("Ada", "Bo")])


async def test_a_player_who_is_up_can_still_help_the_dying(server):
    await begun(server)
    await server.gm("damage", target="Bo", amount="10")
    await server.gm("condition add", target="Orc", name="dead")
    assert "Ada" in await server.ann("turns")
    assert "The fight is over" in await server.gm("heal", target="Bo", amount="1")


async def test_two_sides_of_monsters_do_not_fight_for_ever(server):
    await d20(server)
    await server.gm("encounter add", name="Orc", stats=HARMLESS)
    await server.gm("encounter add", name="Elf", stats=HARMLESS, side="elves")
    post = await server.gm("encounter begin")
    assert (await fight_of(server)).round == 1 + MOST_ROUNDS_ALONE
    assert "Carry on" in post.buttons
    await server.refusal(server.ann.click(post, "Carry on"), "Only a GM")
    await server.gm.click(post, "Carry on")
    assert (await fight_of(server)).round == 1 + 2 * MOST_ROUNDS_ALONE


async def test_the_party_leaves_once_all_have_pressed_retreat(server):
    post = await begun(server)
    await server.refusal(server.gm.click(post, "Retreat"), "with a character in the fight")
    await server.ann.click(post, "Retreat")
    assert "no longer retreats" in await server.ann.click(post, "Retreat")
    await server.ben.click(post, "Retreat")
    assert "retreating" in await server.ann("encounter show")
    assert "The retreat succeeds" in await server.ann.click(post, "Retreat")
    assert await fight_of(server) is None
    await server.gm("undo")
    assert len((await fight_of(server)).members) == 3


async def test_retreat_is_not_offered_while_the_gm_ends_fights(server):
    await server.dance()
    assert "Retreat" not in (await server.fight()).buttons
    await server.gm("encounter set", option="monsters", value="auto")
    assert (
        "Retreat" in (await server.gm("encounter add", name="Rat", stats=GOBLIN, faces=[1])).buttons
    )


async def test_orders_for_every_turn_miss_none_but_do_not_run_for_ever(server):
    await begun(server)
    await server.ben("orders set", target="Orc", when="always")
    post = await server.ann("orders set", target="Orc", when="always")
    assert (await fight_of(server)).round == 1 + MOST_ROUNDS_ALONE
    assert "Only the bot has played" in post
    await server.ann("orders clear")
    assert (await server.ben.click(post, "Carry on")).pings == [server.ann.id]


async def test_a_hidden_monster_is_played_from_under_who_is_up(server):
    await begun(server, "gm")
    await server.gm("encounter add", name="Lurker", stats=HARMLESS + "; dex 14", hidden=True)
    details = await server.gm.click(await to_monsters(server), "Who is up?")
    await server.gm.click(details, "Play for me")
    assert list(await server.up()) == ["Ada"]


async def test_a_monster_that_the_bot_plays_gives_its_default_answer_at_once(server):
    roll(server, lambda sides: (sides + 1) // 2)
    await server.gm("campaign start", ruleset="dummies")
    await server.gm("campaign set", option="monsters", value="auto")
    await server.ann("character create", name="Ada", stats=PausedTable.thug)
    await server.gm("encounter start")
    await server.gm("encounter add", name="Orc", stats=PausedTable.ada)
    await server.ann("encounter join")
    await server.ann("attack", target="Orc", modifier=10)
    assert (await server.context()).table.pause is None
    assert "default answer" in await server.gm("log")


async def test_a_retreat_and_a_pause_go_through_an_export(server):
    post = await begun(server)
    await server.ann.click(post, "Retreat")
    for player in (server.ben, server.ann):
        await player("orders set", target="Orc", when="always")
    file = "all.json", await server.export()
    server.channel = server.guild.create_text_channel("new")
    await server.gm("campaign import", file=file)
    await server.gm("encounter resume")
    context = await server.context()
    assert context.table.settings["monsters"] == "auto"
    assert [context.table.creatures[id].name for id in context.table.fight.retreating] == ["Ada"]


async def on_a_map(server, orc_at, wall=None):
    await d20(server)
    await server.gm("map new", size="12x3")
    await server.ann("encounter join")
    await server.ben("encounter join")
    await server.gm("encounter add", name="Orc", stats=HARMLESS)
    for who, at in (("Ada", "B2"), ("Bo", "A1"), ("Orc", orc_at)):
        await server.gm("map place", who=who, at=at)
    if wall:
        await server.gm("map draw", what="wall", at=wall)
    return await server.gm("encounter begin")


async def test_a_retreat_waits_until_all_are_out_of_reach(server):
    post = await on_a_map(server, "C2")
    await server.ann.click(post, "Retreat")
    assert "The retreat succeeds" not in await server.ben.click(post, "Retreat")
    assert "The retreat succeeds" in await server.ann("move", to="A3")


@pytest.mark.parametrize(("way_out", "goes_on"), [("Carry on", True), ("Retreat", False)])
async def test_a_fight_in_which_nobody_can_reach_a_foe_pauses(server, way_out, goes_on):
    await on_a_map(server, "K2", wall="H1:H3")
    post = await to_monsters(server)
    assert "Nobody can reach a foe" in post
    assert f"<@{server.ann.id}> <@{server.ben.id}>, the fight is paused" in post
    await server.ann.click(post, way_out)
    if goes_on:
        assert f"<@{server.ann.id}>, your turn" in await to_monsters(server)
    else:
        assert "The fight is over" in await server.ben.click(post, way_out)


async def test_the_broken_flee_before_the_fight_ends_by_itself(server):
    await begun(server)
    post = await server.gm("condition add", target="Orc", name="demoralized")
    assert ("Orc flees" in post, "The fight is over" in post) == (True, True)


@pytest.mark.parametrize(("monsters", "joins"), [("deadline", True), ("gm", False)])
async def test_hirelings_come_along_when_the_gm_begins_and_the_bot_plays(server, monsters, joins):
    await d20(server, monsters)
    await server.gm("encounter add", name="Mule", stats=HARMLESS, side="party")
    await server.gm("encounter remove", name="Mule")
    await server.gm("encounter add", name="Orc", stats=HARMLESS)
    await server.ann("encounter join")
    assert ("Mule joins" in await server.gm("encounter begin")) == joins


async def test_agreeing_to_begin_joins_the_fight(server):
    await d20(server, players_lead="on")
    await server.gm("encounter add", name="Orc", stats=HARMLESS)
    await server.ann("encounter join")
    post = await server.ben.click(await server.ann("encounter begin"), "Agree")
    assert ("Bo joins" in post, "Round 1" in post) == (True, True)


async def test_players_who_lead_can_have_monsters_played_unless_the_gm_holds_the_turn(server):
    await begun(server, "gm", players_lead="on")
    post = await to_monsters(server)
    await server.refusal(server.person("cy").click(post, "Play for me"), "Only a GM")
    assert "Orc attacks" in await server.ann.click(post, "Play for me")
    held = await server.gm("undo")
    await server.refusal(server.ann.click(held, "Play for me"), "Only a GM")


async def test_only_a_monsters_order_says_that_it_attacks_the_fallen(server):
    await begun(server)
    assert "once Ada has fallen" in await server.gm("orders set", as_="Orc", target="Ada")
    assert "fallen" not in await server.ben("orders set", target="Orc")


async def test_a_wandering_monster_has_its_bestiary_orders(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Ada", stats="str 12")
    await server.gm("bestiary save", name="Rat", stats="str 3")
    await server.gm("orders set", as_="Rat", style="hold")
    await server.gm("table save", name="Dread", rows="d4; 1-4 1 Rat")
    options = {"players_lead": "on", "wandering": "Dread", "wandering_chance": "6 in 6"}
    for option, value in options.items():
        await server.gm("campaign set", option=option, value=value)
    always_miss(server)
    await server.ann("explore")
    assert (await server.creature("Rat")).orders.style == "hold"
