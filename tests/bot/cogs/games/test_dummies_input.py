"""Gear and sheets as a new player types them."""

import pytest


@pytest.fixture
async def ann(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.ann.submit(await server.ann("character create", name="Ada"))
    return server.ann


async def test_a_form_left_alone_gives_no_gear(server, ann):
    await server.gm("encounter start")
    await server.gm.submit(await server.gm("encounter add", name="Slime"))
    assert (await server.creature("Ada")).items == (await server.creature("Slime")).items == ()


async def test_a_list_in_plain_words(ann):
    reply = await ann("item add", name="bow with 20 arrows, chainmail armor, 3 days of rations")
    assert "arrows ×20" in reply
    assert "chainmail armor (medium armor" in reply
    assert "(“3 days of rations” counts as 3, one for each day.)" in reply
    assert "rations ×2" in await ann("item drop", name="two rations")
    await ann.refused("item add", "“2 torches”, “3 torches” or", name="a few torches")


async def test_an_item_whose_name_looks_like_a_count_answers_to_it(ann):
    await ann("item add", name="1 three torches")
    assert "drops three torches" in await ann("item drop", name="three torches")
    assert "takes three torches" in await ann("item take", name="three torches")


async def test_another_games_stat_is_refused_with_this_games(ann):
    await ann.refused("character set", "max_injuries", stats="hp 8")
    assert "lockpicking none → 2" in await ann("character set", stats="lockpicking 2")


async def test_skills_named_like_another_games_stats_are_edited_exported_and_imported(server, ann):
    await ann("character set", stats="skill hp 8, skill speed 6, skill carries 2")
    assert "hp 8 → 9" in await ann("character set", stats="hp 9")
    form = await ann("character set")
    await ann.submit(form, stats=form.fields["stats"]["value"].replace("speed: 6", "speed: 7"))
    exported = await (await ann("character export")).file()
    await ann.retire()
    await ann("character import", file=("ada.json", exported))
    assert "skill hp 9" in server.posts()[-1]
    assert "speed 7 → 5" in await ann("character set", stats="speed 5")
