"""The rules of the style osr."""

from fractions import Fraction

import pytest

from tests.rules.games.d20.test_fights import attack, duel, give
from turnkeeper_rules.core.combat import attacks, fights, turns
from turnkeeper_rules.core.interface.values import Attack, Check
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.odds.checks import check_odds
from turnkeeper_rules.games.d20.combat import morale
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.refusal import Refused, Unclear

OSR = {"style": "osr"}


@pytest.mark.parametrize(
    ("ability", "difficulty", "best"),
    [
        ("str", None, 16),
        ("athletics", None, 16),
        ("str", 4, 12),
        ("str", -4, 19),
        ("str", 15, 16),
        ("dex", 4, 1),
        ("wis", None, 10),
    ],
)
def test_a_check_is_rolled_at_or_under_the_score(ability, difficulty, best):
    game, check = (
        duel("hp 9, ac 9, str 16, dex 3", **OSR),
        Check(ability=ability, difficulty=difficulty),
    )
    for face, passes in ((best, True), (best + 1, False)):
        assert game.do(RULESET.check, game["Ada"], check, faces=[face]).passed == passes
    assert ("15 is not used" in game.told()) == (difficulty == 15)
    assert check_odds(game.table, game["Ada"], check).chances == {difficulty: Fraction(best, 20)}


def test_advantage_keeps_the_lower_die_and_a_foes_score_stays_hidden():
    game = duel(ogre="hp 9, ac 9, str 17", **OSR)
    check = Check(ability="str", extras={"advantage": "advantage"})
    assert game.do(RULESET.check, game["Ogre"], check, faces=[19, 3]).passed
    assert "17" not in game.told(PLAYERS)


@pytest.mark.parametrize(
    ("style", "defence", "taken"),
    [("osr", "", 1), ("osr", "resist cold", 1), ("osr", "immune cold", 0), ("5e", "", 0)],
)
def test_a_hit_deals_at_least_1(style, defence, taken):
    game = duel("hp 9, ac 9, attack +5 1d4-2 cold", f"hp 9, ac 9, {defence}", style=style)
    assert attack(game, 10, 1) == 9 - taken


@pytest.mark.parametrize("condition", ["paralysed", "paralyzed", "asleep", "unconscious"])
def test_the_helpless_are_always_hit_in_melee(condition):
    game = duel("hp 9, ac 9; action Axe: +0, 1d6; action Bow: +0, 1d6, range 50", **OSR)
    give(game, "Ogre", condition)
    assert attack(game, 1, weapon="Bow") == 100
    assert attack(game, 4, weapon="Axe") == 96
    assert f"no roll — hit (target {condition})" in game.told()


def test_an_unarmed_strike_deals_1d2_and_strength():
    game = duel("hp 9, ac 9, str 13", **OSR)
    assert attack(game, 15, 2) == 97
    assert "1d2+1" in game.told()


def test_a_modifier_makes_a_save_harder():
    game = duel("hp 9, ac 9; action Gas: save, 5 poison", "hp 9, ac 9, save 12", **OSR)
    assert attack(game, 13, modifier=2) == 4
    assert attack(game, 14, modifier=2) == 4


def test_morale_that_has_held_twice_is_not_checked_again_in_that_fight():
    game = duel("hp 9, ac 9, morale 7", **OSR)
    for faces in ((1, 1), (3, 4), ()):
        game.do(morale.check, [game["Ada"]], faces=faces)
    assert "fights on" in game.told()
    game.do(fights.end)
    game.do(morale.check, [game["Ada"]], faces=(4, 4))
    assert not turns.is_standing(game.table, game["Ada"])


def test_there_is_no_dodging():
    game = duel(**OSR)
    with pytest.raises(Refused, match="style 5e"):
        game.do(attacks.attack_group, game["Ada"], [], Attack(weapon="Dodge"))


@pytest.mark.parametrize(
    ("typed", "meanings"),
    [("ac 4", [15, 4]), ("AC: 9", [10, 9]), ("4 ac", [15, 4]), ("armor class -2", [21])],
)
def test_a_low_ac_is_asked_about(typed, meanings):
    with pytest.raises(Unclear, match="Which AC") as asked:
        RULESET.stats.parse_typed(f"hp 5, {typed}, str 9", OSR)
    texts = [f"hp 5, {typed}".replace(asked.value.typed, each) for each in asked.value.readings]
    assert [RULESET.stats.parse_typed(text, OSR)["ac"] for text in texts] == meanings


@pytest.mark.parametrize(
    ("typed", "options", "before", "ac"),
    [
        ("ac 4", {}, None, 4),
        ("ac 4", OSR, {"ac": 4}, 4),
        ("ac 14", OSR, None, 14),
        ("ac 4 [15]", OSR, None, 15),
        ("aac 9", OSR, None, 9),
        ("AC 4, HD 2", OSR, None, 15),
        ("AC 9 ascending, HD 2", OSR, None, 9),
        ("ac 12; note Shell: AC 2 when closed", OSR, None, 12),
    ],
)
def test_an_ac_that_is_clear_is_not_asked_about(typed, options, before, ac):
    assert RULESET.stats.parse_typed(typed, options, before)["ac"] == ac
