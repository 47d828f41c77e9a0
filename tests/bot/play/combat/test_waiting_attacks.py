"""Attacks that a question interrupts carry on once it is answered."""

import pytest

ADA = "max_injuries 20, monstrous, weapon sword, shield steel, block ask"
THUG = "weapon sword"


@pytest.fixture
def server(server):
    """Every die shows 1, so every attack succeeds and no shield breaks."""
    server.die.faces = [1] * 500
    return server


async def ambushed(server, *, hidden=False, **options):
    await server.gm("campaign start", ruleset="dummies")
    for option, value in options.items():
        await server.gm("campaign set", option=option, value=value)
    await server.ann("character create", name="Ada", stats=ADA)
    await server.gm("encounter start")
    await server.ann("encounter join")
    await server.gm("encounter add", name="Thug", stats=THUG, count=2, hidden=hidden)
    await server.gm("encounter begin")
    await server.ann("done")


async def attack(server, **options):
    return await server.gm("attack", target="Ada", as_="Thug", **options)


async def harm(server, name="Ada"):
    sheet = (await server.creature(name)).sheet
    return sheet.injuries, sheet.afflictions


async def test_the_rest_follow_each_answer_and_then_end_their_turns(server):
    await ambushed(server)
    asked = await attack(server, times=2, done=True, modifier=3)
    for thug in ("Thug 1", "Thug 2", "Thug 2"):
        earlier, asked = asked, await server.ann.click(asked, "Take it")
        assert f"{thug}'s attack is about to land" in asked
        assert "3 modifier" in asked or "again" in asked
        await server.refusal(server.ann.click(earlier, "Take it"), "That turn is over")
    await server.ann.click(asked, "Take it")
    assert (await harm(server), await server.up()) == ((4, 0), {"Ada": 3})


async def test_without_done_they_keep_their_turns_and_the_gms_options(server):
    await ambushed(server)
    asked = await attack(server, cost=2, unaware=False)
    await server.ann.click(await server.ann.click(asked, "Block"), "Take it")
    assert (await harm(server), await server.up()) == ((1, 1), {"Thug 1": 1, "Thug 2": 1})


@pytest.mark.parametrize("by", ["deadline", "absence", "next"])
async def test_default_answers_see_the_whole_mob_through(server, by):
    await ambushed(server, deadline="4m")
    if by == "absence":
        await server.ann("away", duration="1 day")
    await attack(server, times=3, done=by == "deadline")
    if by == "deadline":
        await server.wait(minutes=5)
    elif by == "next":
        await server.gm("encounter next")
    assert await harm(server) == (1, 2)
    assert (await server.context()).table.fight.round == 2


async def test_they_stop_when_the_target_drops(server):
    await ambushed(server)
    await server.gm("damage", target="Ada", amount="19 injuries")
    await server.ann.click(await attack(server, times=2, done=True), "Take it")
    assert await server.up() == {"Thug 2": 3}


@pytest.mark.parametrize(("command", "options"), [("remove", {"name": "Thug 1"}), ("end", {})])
async def test_a_departure_and_the_fights_end_first_give_the_defaults(server, command, options):
    await ambushed(server)
    await attack(server)
    assert "Thug 2 attacks" in await server.gm(f"encounter {command}", **options)
    assert await harm(server) == (0, 2)
    assert "Does Ada block?" in await server.gm("undo")


async def test_one_that_has_yet_to_strike_stays_hidden(server):
    await ambushed(server, hidden=True)
    await attack(server)
    assert "Thug 2" not in await server.ann("encounter show")
    assert "Thug 2 appears!" in await server.ann.click(server.posts()[-1], "Take it")


async def test_standing_orders_carry_on_too(server):
    await ambushed(server)
    await server.gm("character set", name="Thug 1", stats=ADA)
    await server.ann("orders set", target="Thug 1", when="turn")
    asked = await server.gm("done")
    for _ in range(3):
        asked = await server.gm.click(await server.gm.click(asked, "Answer…"), "Take it")
    assert await harm(server, "Thug 1") == (3, 0)
    assert "Ada" not in await server.up()
