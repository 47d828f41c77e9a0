import pytest

from tests.support.scripted_dummies import FAIL, PASS, ScriptedDummies, always, duel
from turnkeeper_rules.core.combat import choices, conditions, deeds, fights
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.refusal import Refused

SHIELDED = "weapon sword, shield wood"


@pytest.mark.parametrize(
    ("block", "weapon", "afflictions", "blocks"),
    [
        ("injuries", "standard", 0, True),
        ("injuries", "small", 0, False),
        ("injuries", "small", 1, True),
        ("always", "small", 0, True),
        ("never", "standard", 0, False),
    ],
)
def test_block_answers_in_advance(block, weapon, afflictions, blocks):
    game = duel(
        f"weapon {weapon}", f"{SHIELDED}, block {block}, afflictions {afflictions}", always(1)
    )
    assert game.attack("Ada", "Bo").hit is not blocks
    assert game.thing("Bo", "shield").wear == blocks


def test_a_failure_is_never_blocked():
    game = duel(target=f"{SHIELDED}, block always")
    game.attack("Ada", "Bo", FAIL)
    assert (game.harm("Bo"), game.thing("Bo", "shield").wear) == ((0, 1), 0)


def test_dice_are_drawn_for_the_attack_the_shield_the_d2_and_then_the_save():
    game = duel("weapon small", f"{SHIELDED}, injuries 2, afflictions 3")
    game.attack("Ada", "Bo", PASS, 11, 2, 10)
    assert game.die.sides == [20, 20, 2, 20]
    assert (game.thing("Bo", "shield").broken, game.in_hand("Bo")) == (True, ["sword"])
    assert (game["Bo"].has("unconscious"), game.load("Bo")) == (True, 3)


@pytest.mark.parametrize("condition", ["unaware", "unconscious"])
def test_no_block_while_caught_out(condition):
    game = duel(target=SHIELDED, die=always(1))
    game.do(conditions.add, game["Bo"], condition)
    assert game.attack("Ada", "Bo").hit


def test_the_outnumbered_can_block():
    game = duel(target=f"{SHIELDED}, fighting 0", die=always(1))
    assert not game.attack("Ada", "Bo").hit
    assert "outnumbered" in game.told()


@pytest.fixture
def asked():
    game = ScriptedDummies(always(1)).as_gm()
    game.foe("Bandit", "weapon pistol")
    game.join("Ada", f"{SHIELDED}, block ask")
    game.begin()
    game.table.can_pause = True
    game.do(choices.play, deeds.Strike(deeds.Actors(("Bandit",)), "Ada", Attack(distance=10)))
    return game


def test_the_attack_waits_for_the_answer(asked):
    [question] = choices.open_questions(asked.table).values()
    assert (question.asked.name, list(question.answers.values())) == ("Ada", ["Block", "Take it"])
    assert (asked.harm("Ada"), asked.thing("Bandit", "pistol").wear) == ((0, 0), 0)
    with pytest.raises(Refused, match="Does Ada block"):
        asked.attack("Ada", "Bandit")


@pytest.mark.parametrize(("answer", "harm", "wear"), [("block", (0, 0), 1), ("take", (2, 0), 0)])
def test_an_answer_finishes_the_attack_once(asked, answer, harm, wear):
    asked.do(choices.answer, 0, answer)
    assert (asked.harm("Ada"), asked.thing("Ada", "shield").wear) == (harm, wear)
    assert asked.thing("Bandit", "pistol").wear == 1
    with pytest.raises(Refused, match="already been answered"):
        asked.do(choices.answer, 0, answer)


@pytest.mark.parametrize("leaver", ["Ada", "Bandit"])
def test_leaving_the_fight_gives_the_default_answer(asked, leaver):
    asked.do(fights.leave, asked[leaver])
    assert (asked.table.pause, asked.thing("Ada", "shield").wear) == (None, 1)


def test_a_shield_that_the_gm_breaks_meanwhile_cannot_block(asked):
    asked.set_item("Ada", "shield", broken=True)
    asked.do(choices.answer, 0, "block")
    assert asked.harm("Ada") == (2, 0)


def test_a_defender_killed_meanwhile_stays_dead(asked):
    asked.do(conditions.kill, asked["Ada"])
    asked.do(choices.answer, 0, "take")
    assert ([each.name for each in asked["Ada"].conditions], asked.harm("Ada")) == (
        ["dead"],
        (0, 0),
    )
