"""Life in town, through the real bot."""

import pytest


@pytest.fixture
async def party(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Ada", stats="injuries 2, weapon sword, armor light")
    await server.ben("character create", name="Pip", stats="weapon bow")
    return server


async def test_the_players_rest_a_hundred_days_and_one_undo_takes_it_back(party):
    await party.gm("campaign set", option="players_lead", value="on")
    await party.gm("party hire", name="Porter", stats="wages 1")
    await party.ann("item add", name="120 coins")
    before = await party.creature("Ada")
    proposal = await party.ann("rest", kind="day", days=100)
    await party.restart()
    rested = await party.ben.click(proposal, "Agree")
    assert "Wages: 100 coins to Porter" in rested
    assert "Ada recovers from 2 Injuries" in rested
    assert "day 101" in rested
    await party.gm("undo")
    assert await party.creature("Ada") == before


async def test_only_the_gm_marks_a_safe_place(party):
    await party.ann.refused("party place", "Only a GM can mark", name="Keep")
    await party.gm.refused("party place", "Home is already a safe place", name="home")
    await party.gm("party place", name="the Keep")
    assert "Keep" not in await party.ann("campaign show")
    await party.ann("item add", name="2 rations")
    await party.gm("travel", days=1, to="Keep")
    assert "Keep (safe)" in await party.ann("party show")


async def test_a_retired_character_helps_at_home_and_returns(party):
    await party.ben.click(await party.ben("character retire"), "Retire")
    assert "Retired at Home: Pip" in await party.ann("party show")
    assert "of 24" in await party.gm("rest", kind="day")
    assert "with 1 retired character helping" in await party.gm("rest", kind="day", days=3)
    await party.ann.refused("character return", "no retired character", name="Pip")
    assert await party.ben.suggestions("character return", "name") == ["Pip"]

    await party.ann("character create", name="pip", stats="str 9")
    await party.ben.refused("character return", "Another Pip is in play", name="Pip")
    await party.ann("character rename", name="pip", to="Pup")
    await party.ben("character return", name="Pip")
    pip = await party.creature("Pip")
    assert (pip.sheet.day, "bow" in [item.name for item in pip.items]) == (4, True)
    await party.gm("undo")
    assert "Retired at Home: Pip" in await party.ann("party show")
