"""The examples in the manual and in `/help`, typed into the real bot in the order shown."""

import re
from functools import partial
from pathlib import Path

import pytest

from tests.support import command_tree
from tests.support.server import MIRA
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.effects import effect_text
from turnkeeper_rules.games.d20.actions import does

MANUAL = Path(__file__).parents[2] / "docs"


def examples(page):
    return re.findall(r"```text\n(.*?)```", (MANUAL / page).read_text("utf-8"), re.DOTALL)


def as_sent(typed, option):
    """An option's value as Discord sends it."""
    if "choices" in option:
        return next(choice["value"] for choice in option["choices"] if choice["name"] == typed)
    as_type = {4: int, 5: {"True": True, "False": False}.__getitem__}
    return as_type.get(option["type"], str)(typed)


@pytest.fixture
async def play(server):
    """Type each line as the one whom it names, and give the last reply. None may be refused."""
    commands = await command_tree.commands()

    async def play(script, faces=()):
        server.die.faces = [*faces, *[1] * 500]
        for who, line in re.findall(r"(?m)^(.*?) */(.*)", script):
            command, *typed = re.split(r" ([a-z_]+):", line)
            known = {option["name"]: option for option in commands[command].get("options", ())}
            pairs = zip(typed[::2], typed[1::2], strict=True)
            person = {"GM": server.gm, "Brak": server.ann, "Ada": server.ann, "Mira": server.ben}[
                who
            ]
            reply = await person(command, **{k: as_sent(v, known[k]) for k, v in pairs})
        return reply

    return play


def test_every_page_with_examples_is_played_here():
    pages = {page.stem for page in MANUAL.glob("*.md") if examples(page)}
    played = "playing characters running fights by-post map preparing d20 effects dummies tactics"
    assert pages == {*played.split(), "spells", "classes", "dungeons"}


async def test_the_readme(server, play):
    await server.gm("campaign start", ruleset="d20")
    [script] = examples("../README.md")
    reply = await play(script, faces=[1, 1, 20])
    assert reply.text.count("takes 8 fire") == 2
    assert "Round 2 · Mira is up" in reply
    assert re.search("Minotaur .* attacks? Mira", reply.text)


async def test_d20(server, play):
    await server.gm("campaign start", ruleset="d20")
    [script] = examples("d20.md")
    reply = await play(script)
    assert reply.text.count("takes 8 fire") == 3
    assert "Ada has 1 of 2 left: Slots 3" in reply


async def test_classes(server, play):
    await server.gm("campaign start", ruleset="d20")
    [script] = examples("classes.md")
    await play(script)
    sheet = await server.ann("character show")
    assert "AC 19" in sheet  # With the fighting style Defense.
    assert "+7, 1d8+4 piercing" in sheet


async def test_dungeons(server, play):
    await server.gm("campaign start", ruleset="dummies")
    [script] = examples("dungeons.md")
    await play(script)
    assert "Moths everywhere" in await server.gm("map rooms")
    assert "rope" in await server.ann("shop show")


async def test_spells(server):
    await server.gm("campaign start", ruleset="d20")
    [entry] = examples("spells.md")
    form = await server.gm("homebrew save", name="Rime")
    assert "3d6 cold at level 2" in await server.gm.submit(form, text=entry)


async def test_effects(server, play):
    await server.gm("campaign start", ruleset="d20")
    [script] = examples("effects.md")
    await play(script)
    assert "mage-armored" in await server.ann("character show")
    assert "Shield, when hit: over 10" in await server.ann("reactions show")


def test_every_action_and_effect_in_the_tables_is_understood():
    page = (MANUAL / "effects.md").read_text("utf-8")
    actions, effects = (
        re.search(rf"\| {heading} \|\n(.*?)\n\n", page, re.DOTALL)[1]
        for heading in ("`does` \\| Is", "Effect \\| Does")
    )
    for table, read in (
        (actions, does.read),
        (effects, partial(effect_text.read, RULESETS["d20"], "x")),
    ):
        texts = re.findall(r"`([^`]+)`", " ".join(re.findall(r"(?m)^\| (.*?) \|", table)))
        assert len(texts) >= 10
        assert all(map(read, texts))


async def test_the_map(server, play):
    await server.dance()
    drawing, moving, area = examples("map.md")
    assert "Brak opens the door at H4" in await play(drawing + moving)
    assert (await play(area)).text.count("takes 3 damage") == 3


async def test_fights(server, play):
    await server.dance()
    monsters, fireball, burning = examples("fights.md")
    tracker = await play(monsters)
    assert "Kindly Monk" in tracker
    assert "Snik" not in tracker
    assert (await play(fireball)).text.count("takes 3 damage") == 4
    assert "burning" in await play(burning)


async def test_playing(server, play):
    character, turn = examples("playing.md")
    await server.gm("campaign start", ruleset="dance")
    assert "torches ×3" in await play(character)
    await server.ben("character create", name="Mira", stats=MIRA)
    await server.fight()
    assert "Take that!" in await play(turn)
    assert await server.up() == {"Mira": 3}


async def test_characters(server, play):
    sheet, gear, loot, speaking, hiring = examples("characters.md")
    await server.dance()
    await server.ann("item add", name="sword, 3 torches")
    assert "Brak the Bold" in await play(sheet)
    assert "torch" in await play(gear)
    assert "crown" in await play(loot)
    assert "coins ×280" in await server.ann("character show")
    assert "What will it be?" in await play(speaking)
    assert "Pip" in await play(hiring)


@pytest.mark.parametrize(
    ("faces", "order"),
    [
        ((12, 6, 1), ["Brak", "Bandit 1", "Bandit 2"]),
        ((1, 12, 6), ["Bandit 1", "Bandit 2", "Brak"]),
    ],
    ids=["the player first", "the monsters first"],
)
async def test_running_a_fight_by_post(server, play, faces, order):
    campaign, setup, begin, braks_turn, bandits_turn, end = examples("running.md")
    assert "Begin" in (await play(campaign + setup)).buttons
    await play(begin, faces)
    for name in order:
        assert await server.up() == {name: 3}
        assert f"{name} attacks" in await play(braks_turn if name == "Brak" else bandits_turn)
    for _ in order[: order.index("Brak")]:
        await play(bandits_turn)

    await server.wait(hours=18, minutes=1)
    assert "a reminder" in server.posts()[-1]
    await server.wait(hours=6)
    missed = server.posts()[-1]
    assert missed.pings == [server.gm.id]
    assert missed.buttons[:3] == ["Pass", "Extend", "Take over"]
    await server.gm.click(missed, "Pass")
    assert await server.up() == {"Bandit 1": 3}
    assert "Ambush ends" in await play(end)


async def test_by_post(server, play):
    deadline, asks, absence = examples("by-post.md")
    await server.dance()
    await play(deadline)
    assert "Roll" in (await play(asks)).buttons
    await server.fight(faces=(6, 12, 1))
    await play(absence)
    assert "Brak passes (away)" in await server.ben("done")


async def test_tactics(server, play):
    [orders] = examples("tactics.md")
    await server.dance()
    await server.fight(faces=(6, 12, 1))
    await play(orders)
    played = await server.ben("done")
    assert "Brak follows standing orders" in played
    assert "Goblin attacks" in played


async def test_dummies(server, play):
    campaign, _ = examples("dummies.md")
    assert "Rest" in (await play(campaign)).buttons


async def test_random_tables(server, play):
    [script] = examples("preparing.md")
    await server.gm("campaign start", ruleset="dummies")
    assert "2 Goblins" in await play(script)


async def test_an_expedition(server, play):
    _, campaign = examples("dummies.md")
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
