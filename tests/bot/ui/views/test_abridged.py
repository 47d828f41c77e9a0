"""Monsters' turns as one short message, and the GM's digest of them."""

import random

import pytest

from tests.support.server import BRAK
from turnkeeper_rules.catalog import RULESETS

ORC = "hp 50, ac 12; action Axe: +30, 3 slashing"


def always(server, face):
    server.env.bot.services.pipeline.die = lambda sides: min(sides, face)


async def orcs(server, count, stats=ORC, hp=500, **options):
    """A fight in which Ada is up, and the orcs are next."""
    always(server, 10)
    await server.gm("campaign start", ruleset="d20")
    await server.gm("campaign set", option="monsters", value="auto")
    await server.ann("character create", name="Ada", stats=f"hp {hp}, ac 15, dex 20")
    await server.gm("encounter start")
    await server.gm("encounter add", name="Orc", stats=stats, count=count, **options)
    await server.ann("encounter join")


@pytest.mark.parametrize("count", [3, 99])
async def test_alike_monsters_share_a_line(server, count):
    await orcs(server, count)
    post = await server.ann("done")
    line = f"Orc 1-{count} attack Ada with Axe: {count} hits. Ada takes {3 * count} damage."
    assert line in post
    assert post.text.count("Axe") == 1
    assert post.buttons.count("Details") == 1


async def test_details_give_each_viewer_the_rolls_that_they_may_know(server):
    await orcs(server, 2)
    await server.gm("orders set", as_="Orcs", style="charge")
    post = await server.ann("done")
    await server.restart()
    mine, gms = await server.ann.click(post, "Details"), await server.gm.click(post, "Details")
    assert (mine.private, mine.text.count("with Axe: 40")) == (True, 2)
    assert [word for word in ("+ 30", "orders", "50/50") if word in mine] == []
    assert "d20 [10] + 30" in gms


async def test_a_long_account_comes_as_a_file(server):
    await orcs(server, 60)
    details = await server.ann.click(await server.ann("done"), "Details")
    assert (await details.file()).decode().count("attacks Ada") == 60


async def test_a_hidden_monster_that_does_not_act_is_in_neither_account(server):
    await orcs(server, 1)
    await server.gm("encounter add", name="Lurker", stats=ORC, hidden=True)
    await server.gm("condition add", target="Lurker", name="stunned")
    post = await server.ann("done")
    assert "Orc attacks Ada" in post
    assert "Lurker" not in post.text + (await server.ann.click(post, "Details")).text


async def test_a_fall_is_kept(server):
    await orcs(server, 3, hp=7)
    assert "Ada is unconscious" in await server.ann("done")


async def test_the_digest_outlasts_the_fight_and_starts_with_what_is_left_to_rule(server):
    await orcs(server, 1, "hp 1, ac 1; action Axe: +30, 3 slashing; note Axe: It is cursed")
    await server.ann("done")
    await server.ann("done")
    await server.ann("attack", target="Orc")
    await server.gm("say", text="Morning.")
    digest = (await server.gm("recap")).text
    order = ("For you to rule", "It is cursed (×2)", "Orc attacks Ada", "Orc is dead", "ends in")
    assert sorted(order, key=digest.index) == list(order)
    assert "cursed" not in await server.ann("recap")


@pytest.mark.parametrize("game", ["dance", "dummies", "d20"])
async def test_twenty_monsters_fit_on_a_phone(server, game):
    dice = random.Random(3)
    server.env.bot.services.pipeline.die = lambda sides: dice.randint(1, sides)
    name, sample = next(iter(RULESETS[game].samples.items()))
    await server.gm("campaign start", ruleset=game)
    await server.gm("campaign set", option="monsters", value="auto")
    for player, hero in ((server.ann, "Ada"), (server.ben, "Bo")):
        await player("character create", name=hero, stats=BRAK if game == "dance" else sample)
    await server.gm("encounter start")
    await server.gm("encounter add", name=name, count=20)
    posts = [await player("encounter join") for player in (server.ann, server.ben)]
    for player, hero in ((server.ann, "Ada"), (server.ben, "Bo")) * 2:
        if hero in await server.up():
            posts.append(await player("done"))
    told = [line for post in posts for line in post.text.splitlines() if " attack" in line]
    assert 0 < len(told) <= 12


async def test_play_for_me_on_a_map_says_where_a_monster_went(server):
    always(server, 10)
    await server.gm("campaign start", ruleset="d20")
    await server.ann("character create", name="Ada", stats="hp 50, ac 15, dex 20")
    await server.gm("map new", size="8x3")
    await server.gm("encounter start")
    await server.ann("encounter join")
    await server.gm("map place", who="Ada", at="A1")
    await server.gm("encounter add", name="Orc", stats=ORC, at="F1")
    await server.gm("encounter begin")
    played = await server.gm.click(await server.ann("done"), "Play for me")
    assert "Orc moves to B1, attacks Ada with Axe: hit. Ada takes 3 damage." in played
    assert "Orc moves to B1, attacks Ada" in await server.gm("recap")


async def test_a_line_that_several_share_keeps_its_grammar(server):
    await orcs(server, 3, "hp 50, ac 12; action Axe: +30, 3 slashing")
    await server.gm("condition add", target="Orcs", name="poisoned", rounds=1)
    told = (await server.ann("done")).text + (await server.ann("done")).text
    assert "Each of Orc 1-3 is no longer poisoned" in told


async def test_an_account_that_is_too_long_keeps_a_fall_in_its_middle(server):
    await orcs(server, 1, hp=5000)
    for letter in "ABCDEFGHIJKLMNOPQRSTUVWX":
        name, bite = f"{letter * 24}", f"action {letter * 24}: +30, 1 piercing"
        hp = 1 if letter == "Q" else 50
        await server.gm(
            "encounter add", name=f"Hireling {name}", stats=f"hp {hp}, ac 9", side="party"
        )
        await server.gm("encounter add", name=name, stats=f"hp 500, ac 40; {bite}")
        await server.gm("orders set", as_=name, target=f"Hireling {name}")
    post = await server.ann("done")
    assert f"Hireling {'Q' * 24} is " in post
    assert "more lines under Details" in post
    assert "more than fits" not in post


async def test_the_scheduler_tells_turns_in_short_and_nothing_of_what_fog_hides(server):
    always(server, 10)
    await server.gm("campaign start", ruleset="d20")
    for option, value in {"monsters": "deadline", "deadline": "1h", "fog": "on"}.items():
        await server.gm("campaign set", option=option, value=value)
    await server.ann("character create", name="Ada", stats="hp 50, ac 15, dex 20")
    await server.gm("map new", size="12x3")
    await server.gm("map draw", what="wall", at="H1:H3")
    await server.gm("map place", who="Ada", at="A1")
    await server.gm("encounter start")
    await server.gm("encounter add", name="Orc", stats=ORC, at="F1")
    await server.gm("encounter add", name="Lurker", stats=ORC, at="K2")
    await server.ann("encounter join")
    await server.ann("done")
    await server.wait(minutes=62)
    notice = server.posts()[-1]
    assert "Orc moves to B1, attacks Ada with Axe: hit. Ada takes 3 damage." in notice
    private = await server.ann.click(notice, "Details"), await server.ann("recap")
    ended = await server.gm("damage", target="Orc", amount="99")
    assert "The fight is over" in ended
    assert [post for post in (*server.posts(), *private) if "Lurker" in post] == []
