import io
import re

import pytest
from discord import InteractionResponse
from PIL import Image

from tests.support.server import GOBLIN
from turnkeeper.play.odds import estimates, sampling
from turnkeeper.workers import Workers


@pytest.mark.no_shortcuts
async def test_the_odds_of_a_roll_come_with_a_described_chart(server):
    post = await server.ann("odds roll", dice="2d6", at_least=8)
    assert "Mean 7 · range 2 to 12\nAt least 8: 41.7% (5 in 12)\nExact." in post
    assert Image.open(io.BytesIO(await post.file())).format == "PNG"
    assert "Totals from 2 to 12" in post.record.attachments[0]["description"]


async def test_odds_say_when_they_are_not_quite_exact(server):
    assert "cut off after 8 in a row" in await server.ann("odds roll", dice="1d6!")
    post = await server.ann("odds roll", dice="100d100", at_least=5051)
    assert "Estimated odds of 100d100" in post
    assert 45 < float(re.search(r"5,051: ([\d.]+)% ± ", post.text)[1]) < 55


async def test_odds_read_stats_and_refuse_what_has_none(server):
    await server.dance()
    assert "Mean 10.5" in await server.ann("odds roll", dice="d12+kick")
    await server.ann.refused("odds roll", "divide by zero", dice="1/(d2-1)")


async def test_each_reading_is_a_button_that_gives_its_odds(server):
    post = await server.ann("odds roll", dice="2d6r1", at_least=12)
    assert (post.private, post.buttons) == (True, ["2d6ro1", "2d6rr1"])
    await server.restart()
    found = await server.ann.click(post, "2d6rr1")
    assert found.private
    assert "Mean 8 · range 4 to 12\nAt least 12: 4% (1 in 25)" in found
    several = await server.ann("odds roll", dice="1d6; 1d8")
    assert "Mean 4.5 · range 1 to 8\nExact." in await server.ann.click(several, "1d8")


@pytest.mark.parametrize("ones", [32, 33])
async def test_a_long_reading_and_a_long_number_fit_a_button(server, ones):
    post = await server.ann("odds roll", dice="2d6r1" + "+1" * ones, at_least=1 - 2**53)
    assert f"Mean {8 + ones} " in await server.ann.click(post, "Reading 2")


async def test_a_shield_is_why_a_success_does_not_hit(server):
    await server.gm("campaign start", ruleset="dummies")
    await server.ann("character create", name="Ada", stats="str 12, weapon sword")
    await server.ben("character create", name="Bo", stats="weapon sword, shield wood")
    post = await server.ann("odds attack", target="Bo")
    assert "hits 0% · blocked 60% · damage 0 Injuries, 1 Afflictions" in post
    assert "counts as a miss" in post
    await server.ben("character set", stats="block never")
    post = await server.ann("odds attack", target="Bo")
    assert "hits 60% · damage" in post
    assert "block" not in post


async def test_sums_hold_no_database_connection(server, monkeypatch):
    await server.dance()
    await server.fight()
    held, run = [], Workers.run

    async def noting(*arguments):
        held.append(server.env.bot.database.engine.pool.checkedout())
        return await run(*arguments)

    monkeypatch.setattr(Workers, "run", noting)
    await server.env.bot.scheduler.stop()
    await server.ann("odds roll", dice="1d6")
    await server.ann("odds attack", target="Goblin")
    assert held == [int(server.env.bot.database.is_sqlite)] * 2  # The writer keeps one.


@pytest.mark.no_shortcuts
async def test_an_attack_has_odds_out_of_turn_and_changes_nothing(server):
    await server.dance(hide_monsters="off", eight_percent="on")
    await server.fight()
    await server.gm("damage", target="Goblin", amount="8")
    before = await server.rows()
    post = await server.ben("odds attack", target="gob")
    # 3 + d12 beats Armor 7 on 5 to 12, for 3 damage. Only the 12, doubled, takes the last 5 HP.
    assert "Mira attacks Goblin\nhits 66.7% · damage 2.25 HP · drops 8.3%" in post
    assert post.private
    assert await server.rows() == before
    await server.ben.refused("odds attack", "no “distance”", target="gob", distance=30)
    await server.ben.refused("odds attack", "not yours", target="gob", as_="Brak")


@pytest.mark.parametrize(
    ("ruleset", "hero", "foes", "row"),
    [
        ("dance", "ka 4, ba 3, sa 2", (GOBLIN, "ka 9, ba 8, sa 0, hp 2"), "Armor 10: hits 50%"),
        (
            "dummies",
            "str 12, weapon sword",
            ("str 3, max_injuries 1", "str 19, fighting 5, max_injuries 9, monstrous"),
            "Fighting 3: hits 60%",
        ),
    ],
)
async def test_a_players_odds_are_the_same_whatever_the_secret(server, ruleset, hero, foes, row):
    await server.gm("campaign start", ruleset=ruleset)
    await server.ann("character create", name="Hero", stats=hero)
    await server.gm("encounter start")
    await server.ann("encounter join")
    seen, true = set(), set()
    for stats in foes:
        await server.gm("encounter add", name="Thing", stats=stats)
        seen.add((await server.ann("odds attack", target="Thing")).text)
        true.add((await server.gm("odds attack", target="Thing", as_="Hero")).text)
        await server.gm("encounter remove", name="Thing")
    assert (len(seen), len(true)) == (1, 2)
    assert row in seen.pop()
    await server.gm("encounter add", name="Lurker", stats=foes[0], hidden=True)
    await server.ann.refused("odds attack", "no creature called", target="Lurker")


@pytest.mark.no_shortcuts
async def test_the_gm_tries_a_fight_out_without_touching_it_or_its_dice(server):
    await server.dance()
    await server.gm.refused("odds encounter", "no fight here")
    await server.gm("encounter start")
    await server.ann("encounter join")
    await server.gm.refused("odds encounter", "two sides")
    await server.gm("encounter add", name="Titan", stats="ka 40, ba 40, sa 40", hidden=True)
    await server.ann.refused("odds encounter", "Only a GM")
    before = await server.rows()
    post = await server.gm("odds encounter")
    assert post.private
    assert re.match(r"This fight, played out [\d,]+ times\nWon by party: 0% ± ", post.text)
    assert "Won by foes: 100% ± " in post
    assert "Likely to end in round 1.\n• Brak drops 100% · dies 0%\nEveryone follows" in post
    assert (await server.rows(), server.die.sides) == (before, [])


async def hopeless_fight(server):
    await server.dance()
    await server.gm("encounter start")
    await server.ann("encounter join")
    await server.gm("encounter add", name="Titan", stats="ka 40, ba 40, sa 40")


@pytest.mark.parametrize(
    ("are_ready", "seconds", "rough"),
    [
        (True, 0, "2 times so far: rough, to within 66 points"),
        (False, 9, "20 times so far: rough, to within 17 points"),
    ],
)
async def test_a_rough_answer_gives_its_margin_and_is_refined_in_place(
    server, monkeypatch, are_ready, seconds, rough
):
    await hopeless_fight(server)
    monkeypatch.setattr(Workers, "are_ready", are_ready)
    monkeypatch.setattr(estimates, "_FIRST_BATCH_SECONDS", seconds)
    server.env.bot.services.workers.cores = 2
    first, send = [], InteractionResponse.send_message

    def noting(response, **message):
        first.append(message["embeds"][0].title)
        return send(response, **message)

    monkeypatch.setattr(InteractionResponse, "send_message", noting)
    post = await server.gm("odds encounter")
    assert first == [f"This fight, played out {rough}"]
    assert post.private
    assert "played out 94 times\nWon by party: 0% ± 4%" in post
    assert "will update" not in post


async def test_time_that_runs_out_ends_the_refining(server, monkeypatch):
    await hopeless_fight(server)
    monkeypatch.setattr(estimates, "play_batch", slow_batch)
    server.env.bot.services.workers.cores = 1
    for _ in range(2):
        assert "played out 3 times\nWon by party: 0% ± 56.2%" in await server.gm("odds encounter")


def slow_batch(table, _most, _seconds, _limit):
    return sampling.play_batch(table, 1, 60, 60)[0], 0.4 * estimates.SECONDS
