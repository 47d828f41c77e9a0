"""The examples in the manual and in `/help`, typed into the real bot in the order shown."""

import re
from pathlib import Path

import pytest

from tests.support import command_tree
from tests.support.server import GOBLIN
from turnkeeper_rules.catalog import RULESETS

MANUAL = Path(__file__).parents[2] / "docs"


def examples(page):
    return re.findall(r"```text\n(.*?)```", (MANUAL / page).read_text("utf-8"), re.DOTALL)


def as_sent(typed, option):
    """An option's value as Discord sends it."""
    if "choices" in option:
        return next(each["value"] for each in option["choices"] if each["name"] == typed)
    as_type = {4: int, 5: {"True": True, "False": False}.__getitem__}
    return as_type.get(option["type"], str)(typed)


@pytest.fixture
async def play(server):
    """Type each line as the one whom it names, and give the last reply. None may be refused."""
    commands = await command_tree.commands()

    async def play(script):
        server.die.faces = [1] * 500
        for who, line in re.findall(r"(?m)^(.*?) */(.*)", script):
            command, *typed = re.split(r" ([a-z_]+):", line)
            known = {each["name"]: each for each in commands[command].get("options", ())}
            pairs = zip(typed[::2], typed[1::2], strict=True)
            person = {"GM": server.gm, "Brak": server.ann, "Ada": server.ann}[who]
            reply = await person(command, **{k: as_sent(v, known[k]) for k, v in pairs})
        return reply

    return play


def test_every_page_with_examples_is_played_here():
    pages = {page.stem for page in MANUAL.glob("*.md") if examples(page)}
    played = "playing running by-post dummies groups-and-conditions expeditions random-tables map"
    assert pages == {*played.split(), "d20"}


async def test_d20(server, play):
    await server.gm("campaign start", ruleset="d20")
    [script] = examples("d20.md")
    reply = await play(script)
    assert reply.text.count("takes 8 fire") == 3
    assert "Ada has 1 of 2 left: Slots" in reply


async def test_the_map(server, play):
    await server.dance()
    [script] = examples("map.md")
    assert (await play(script)).text.count("takes 3 damage") == 3


async def test_a_fireball(play):
    [script] = examples(MANUAL / "groups-and-conditions.md")
    assert (await play(script)).text.count("takes 3 damage") == 4


async def test_playing_and_running(server, play):
    (campaign, fight), (character, turn) = examples("running.md"), examples("playing.md")
    assert "torches ×3" in await play(campaign + character)
    assert "Ambush ends in round 1" in await play(fight)
    await play("GM /encounter start\nBrak /encounter join")
    await play(f"GM /encounter add name:Goblin stats:{GOBLIN}\nGM /encounter begin")
    assert "Take that!" in await play(turn)
    assert await server.up() == {"Goblin": 3}


async def test_by_post(server, play):
    deadline, asks, absence = examples("by-post.md")
    await server.dance()
    await play(deadline)
    assert "Roll" in (await play(asks)).buttons
    await server.fight(faces=(6, 12, 1))
    await play(absence)
    assert "Brak follows standing orders" in await server.ben("done")


async def test_dummies(server, play):
    [campaign] = examples("dummies.md")
    assert "Rest" in (await play(campaign)).buttons


async def test_random_tables(server, play):
    [script] = examples("random-tables.md")
    await server.gm("campaign start", ruleset="dummies")
    assert "2 Goblins" in await play(script)


async def test_an_expedition(server, play):
    [campaign] = examples("expeditions.md")
    server.env.bot.services.pipeline.die = lambda sides: min(sides, 6)
    assert "They reach Home" in await play(campaign)


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_help(server, play, ruleset):
    async def follow(who, post):
        """Type each command in a reply that has its options filled in, and say how many."""
        found = re.findall(r"`(/[a-z ]+:[^`]+)`", post.raw)
        for command in found:
            await play(f"{who} {command}")
        return len(found)

    await server.gm("campaign start", ruleset=ruleset)
    await server.gm("encounter start")
    assert await follow("Ada", await server.ann("help")) == 1
    assert await follow("GM", await server.gm("help")) == 1
    assert await follow("GM", await server.gm("help", topic="posting")) == 1
    if ruleset == "dummies":
        assert await follow("Ada", await server.ann("help", topic="gear")) == 1
    rolls, *_ = (await server.ann("help", topic="dice")).raw.split("\n- ")[1:]
    for dice in re.findall("`(?:/roll )?(.+?)`", rolls):
        assert "🎲" in await play(f"Ada /roll dice:{dice}")
