"""What the bot cannot automate reaches the GM, and nobody else."""

import json

import pytest

from tests.bot.cogs.games.test_d20 import feature

GAZE = "The moth shows one of its colours, chosen with a d4. The GM deals 3d6 psychic as it fits."
MOTH = {
    "name": "Moth",
    "armor_class": 12,
    "hit_points": 30,
    "special_abilities": [feature("Dusty", "It leaves a trail.")],
    "actions": [feature("Colours (1/Day)", GAZE)],
}
STING = "action Sting: +4, 1d4 piercing; note Sting: At dusk the venom deals 2d8 + 1 poison."


@pytest.fixture
async def gm(server):
    await server.gm("campaign start", ruleset="d20")
    return server.gm


async def fight(gm, foe="hp 50, ac 10", **monster):
    await gm("encounter start")
    await gm("encounter add", name="Moth", **monster)
    await gm("encounter add", name="Newt", stats=foe, side="party")


async def test_an_import_names_the_notes_that_have_figures(gm):
    imported = await gm("bestiary import", file=("moths.json", json.dumps([MOTH]).encode()))
    assert "Left to you, in 1 monster" in imported
    assert "Moth: Colours" in imported
    assert GAZE in (await imported.file()).decode("utf-8-sig")
    assert "Dusty" not in imported


async def test_the_gm_alone_gets_a_note_and_its_dice(server, gm):
    await fight(gm, stats=f"hp 9, ac 12; {STING}")
    await gm("encounter begin", faces=[20, 1])
    hit = await gm("attack", target="Newt", faces=[15, 2])
    assert "dusk" not in hit
    assert "2d8" not in repr(hit)
    assert "At dusk the venom" in hit.aside
    assert "Roll 2d8+1 poison" in (await gm.click(hit, "Details")).buttons
    assert "= 12" in await gm.click(hit.aside, "Roll 2d8+1 poison", faces=[5, 6])


async def test_a_miss_shows_only_a_note_that_speaks_of_one(gm):
    await fight(
        gm, stats=f"hp 9, ac 12; {STING}\naction Dive: +4, 1d4; note Dive: A miss hurts it."
    )
    await gm("encounter begin", faces=[20, 1])
    assert "has more" not in await gm("attack", weapon="Sting", target="Newt", faces=[2])
    assert "has more" in await gm("attack", weapon="Dive", target="Newt", faces=[2])


async def test_a_note_waits_in_the_digest_when_the_bot_plays(gm):
    await fight(gm, "hp 1, ac 10", stats=f"hp 9, ac 12; {STING}")
    tracker = await gm("encounter begin", faces=[20, 1])
    await gm.click(tracker, "Play for me", faces=[15, 2])
    digest = await gm("recap")
    assert "At dusk the venom" in digest
    assert "= 12" in await gm.click(digest, "Roll 2d8+1 poison", faces=[5, 6])


@pytest.mark.parametrize(
    ("command", "options"),
    [("attack", {"weapon": "col", "target": "Newt"}), ("use", {"name": "Colours"})],
)
async def test_an_action_that_is_only_a_note_can_be_used(gm, command, options):
    await gm("bestiary import", file=("moths.json", json.dumps([MOTH]).encode()))
    await fight(gm)
    await gm("encounter begin", faces=[20, 1])
    details = await gm.click(await gm(command, **options), "Details")
    assert GAZE in details
    assert "= 6" in await gm.click(details, "Roll d4; 3d6 psychic", faces=[4, 1, 2, 3])
    await gm.refused(command, "has no Colours left", **options)
