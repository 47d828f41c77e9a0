"""`/odds check`."""

import pytest


@pytest.mark.no_shortcuts
async def test_the_dance_against_a_difficulty(server):
    await server.dance()
    await server.fight()
    before = await server.rows()
    odds = await server.ben("odds check", ability="smart", difficulty=10)
    assert odds.private
    assert "Mira checks Smart Ass\nDifficulty 10: succeeds 58.3%" in odds
    assert await server.rows() == before


async def test_the_dance_with_no_difficulty_gives_a_range(server):
    await server.dance()
    odds = await server.ann("odds check", ability="kick")
    for difficulty, chance in ((4, "100%"), (5, "91.7%"), (10, "50%"), (16, "0%")):
        assert f"Difficulty {difficulty}: succeeds {chance}" in odds
    await server.ann.refused("odds check", "has no “movement”", ability="kick", movement=True)
    await server.ann.refused("odds check", "has no “skill”", ability="kick", skill="x")


@pytest.mark.parametrize(
    ("stats", "options", "words"),
    [
        ("str 10", {}, "Succeeds 50%"),
        ("lore 2", {"skill": "lore", "difficulty": 1}, "succeeds 75%"),
        ("armor light", {"movement": True}, "Succeeds 25%"),
        ("armor light", {"skill": "climbing"}, "counts as movement"),
        ("armor heavy", {"skill": "climbing"}, "Succeeds 0%"),
        ("armor heavy", {"skill": "climbing", "movement": False}, "Succeeds 50%"),
    ],
)
async def test_dummies_with_skills_armor_and_movement(server, stats, options, words):
    await server.gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Ada", stats=stats)
    assert words in await server.ann("odds check", ability="str", **options)


async def test_only_the_gm_has_a_monsters_odds(server):
    await server.dance()
    await server.fight()
    await server.gm("encounter add", name="Shade", stats="ka 1, ba 1, sa 1", hidden=True, faces=[1])
    asked = {"ability": "kick", "difficulty": 8}
    await server.ann.refused("odds check", "not yours", as_="Goblin", **asked)
    await server.ann.refused("odds check", "no creature called", as_="Shade", **asked)
    odds = await server.gm("odds check", as_="Shade", **asked)
    assert (odds.private, "41.7%" in odds) == (True, True)
    assert (await server.creature("Shade")).hidden
