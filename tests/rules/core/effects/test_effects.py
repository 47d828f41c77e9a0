"""Conditions that act."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import actions, attacks, conditions, fights
from turnkeeper_rules.core.effects import effect_text
from turnkeeper_rules.core.interface.values import Attack, Check
from turnkeeper_rules.core.odds.forecast import forecast
from turnkeeper_rules.core.odds.simulation import simulate
from turnkeeper_rules.games.dance.combat import kill_check
from turnkeeper_rules.games.dummies.time import clock
from turnkeeper_rules.refusal import Refused

DANCE, DUMMIES = RULESETS["dance"], RULESETS["dummies"]


@pytest.mark.parametrize(
    ("rules", "name", "typed", "read"),
    [
        (DANCE, "x", "1d4 damage; 2 healing", "1d4 damage, 2 healing"),
        (DANCE, "x", "Takes 1d6 fire damage each turn.", "1d6 damage"),
        (DANCE, "x", "regenerates 3 per round", "3 healing"),
        (DANCE, "x", "max(1, 1d4-1) damage", "max(1, 1d4-1) damage"),
        (DANCE, "x", "+2 to hit and −1 on saves, AC +1", "+2 attacks, -1 checks, +1 defence"),
        (DANCE, "x", "-1 to attacks and checks", "-1 attacks, -1 checks"),
        (DANCE, "x", "can’t act & helpless", "no actions, helpless"),
        (DANCE, "x", "+1d4 to hit and saves, +2 damage", "+1d4 attacks, +1d4 checks, +2 to damage"),
        (DUMMIES, "x", "+10 ft of speed, half speed", "+10 speed, half speed"),
        (DANCE, "Asleep", None, "no actions, helpless"),
        (DANCE, "stunned", "-1 defense", "-1 defence, no actions"),
        (DANCE, "stunned", "none", "None"),
        (DANCE, "prone", None, "None"),
        (DUMMIES, "x", "1 affliction", "1 affliction damage"),
        (DUMMIES, "x", "heals 1d2 injuries", "1d2 injuries healing"),
        (DUMMIES, "x", "1 injury and 2 afflictions", "1 injury damage, 2 afflictions damage"),
    ],
)
def test_reading(rules, name, typed, read):
    effect = effect_text.read(rules, name, typed)
    assert str(effect) == read
    assert effect is None or effect_text.read(rules, "x", str(effect)) == effect


@pytest.mark.parametrize(
    ("rules", "typed", "words", "readings"),
    [
        (DANCE, "1d4 damage, wobbly", "“wobbly”", ()),
        (DANCE, "1d4", "damage or healing", ("1d4 damage", "1d4 healing")),
        (DANCE, "2 attacks", "needs a +", ("+2 attacks", "-2 attacks")),
        (DANCE, "d66 damage", "“d66”", ("1d6*10+1d6 damage", "1d66 damage")),
        (DUMMIES, "+2 damage", "leave out the sign", ()),
        (DANCE, "advantage on attacks", "“advantage on attacks” as an effect", ()),
        (DANCE, "+101 checks", "±100", ()),
        (DANCE, "1 affliction", "“1 affliction”", ()),
        (DUMMIES, "1d4 damage", "of what", ()),
    ],
)
def test_what_is_not_understood_is_named(rules, typed, words, readings):
    with pytest.raises(Refused) as caught:
        effect_text.read(rules, "x", typed)
    assert words in str(caught.value)
    assert getattr(caught.value, "readings", ()) == readings


WORDS = ["1d4", "2", "-1", "+", " ", ",", " and ", "damage", "heals", "attacks", "injury", "(", "d"]


@given(st.sampled_from([DANCE, DUMMIES]), st.lists(st.sampled_from(WORDS)).map("".join) | st.text())
def test_any_text_gives_a_refusal_or_an_effect_that_reads_back(rules, typed):
    try:
        effect = effect_text.read(rules, "x", typed)
    except Refused:
        return
    assert effect is None or effect_text.read(rules, "x", str(effect)) == effect


def duel(rules=DANCE):
    """Ada acts first. In the dance, the Orc has 13 HP and Armor 7."""
    game = ScriptedTable(rules)
    game.join("Ada", "kick 2, bad 1, smart 1" if rules is DANCE else "str 10, weapon sword")
    game.foe("Orc", "kick 2, bad 1, smart 1" if rules is DANCE else "str 10")
    game.begin(12, 1)
    return game


def give(game, who, name, rounds=None, effect=None, faces=()):
    effect = effect_text.read(game.table.rules, name, effect)
    game.do(conditions.add, game[who], name, rounds, effect, faces=faces)


def test_dice_and_damage_are_added_in_the_dance():
    game = duel()
    give(game, "Ada", "blessed", effect="+1d4 attacks, +3 to damage")
    game.do(attacks.attack_once, game["Ada"], game["Orc"], Attack(), faces=[2, 4])
    assert ("+ 4 blessed, 1d4" in game.told(), game["Orc"].sheet.hp) == (True, 13 - 5)


@pytest.mark.parametrize("rules", [DANCE, DUMMIES])
def test_speed_changes_in_every_game(rules):
    game = duel(rules)
    give(game, "Ada", "slowed", effect="+10 speed, half speed")
    assert rules.speed(game["Ada"]) == 20


def test_a_poisoned_stunned_monster_runs_its_course():
    game = duel()
    give(game, "Orc", "poisoned", 3, "1d4 damage")
    give(game, "Orc", "stunned", 2)
    game.done(3)
    assert (
        "Orc is poisoned:\n💥 Orc takes 3 damage (1d4: 3): 10/13 HP.\n💤 Orc is stunned"
        in game.told()
    )
    game.done(2)
    assert (list(game.up), game["Orc"].has("stunned")) == (["Ada"], False)
    game.done(1)
    assert (list(game.up), game["Orc"].sheet.hp) == (["Orc"], 7)
    game.done()
    assert game["Orc"].conditions == ()


def test_poison_can_drop_its_bearer_and_healing_can_wake_it():
    game = duel()
    give(game, "Orc", "burning", 1, "20 damage")
    game.done()
    assert (list(game.up), game["Orc"].has("unconscious")) == (["Ada"], True)
    give(game, "Orc", "regenerating", None, "2 healing")
    game.done()
    assert (list(game.up), game["Orc"].sheet.hp) == (["Orc"], 2)


def test_an_amount_that_cannot_be_rolled_does_not_stop_the_fight():
    game = duel()
    give(game, "Orc", "odd", None, "6/(1d3-1) damage")
    game.done(1)
    assert (list(game.up), "divide by zero" in game.told()) == (["Orc"], True)


def test_one_given_in_its_bearers_turn_does_not_count_that_turn():
    game = duel()
    give(game, "Ada", "stunned", 1)
    assert list(game.up) == ["Orc"]
    game.done()
    assert (list(game.up), game.table.fight.round, game["Ada"].conditions) == (["Orc"], 2, ())


def test_rounds_pass_while_nobody_can_act_unless_that_is_for_good():
    game = duel()
    give(game, "Orc", "asleep")
    give(game, "Ada", "stunned", 3)
    assert (list(game.up), game.table.fight.round) == (["Ada"], 5)
    give(game, "Ada", "petrified")
    assert (game.up, game.table.fight.round) == ({}, 5)
    going = iter([True] * 5)
    assert simulate(game.table, lambda sides: 1, lambda: next(going, False)).stalemates == 5


def test_modifiers_are_in_the_sum_and_in_the_odds():
    game = duel()
    before = forecast(game.table, game["Ada"], game["Orc"], Attack()).hit
    give(game, "Ada", "blessed", None, "+2 attacks, -1 checks")
    give(game, "Orc", "warded", None, "+1 defence")
    assert (forecast(game.table, game["Ada"], game["Orc"], Attack()).hit - before) * 12 == 1
    assert game.do(attacks.attack_once, game["Ada"], game["Orc"], Attack(), faces=[5]).hit
    assert "d12 (5) + 2 + 2 blessed − 1 target warded = 8" in game.told()
    game.do(actions.check, game["Ada"], Check(ability="kick", difficulty=6), faces=[5])
    assert "d12 (5) + 2 − 1 blessed = 6 against 6 — failure" in game.told()


def test_modifiers_change_the_difficulty_in_dummies():
    game = duel(DUMMIES)
    give(game, "Ada", "blessed", None, "+2 attacks, -1 checks")
    game.do(actions.check, game["Ada"], Check(ability="str"), faces=[1, 20])
    assert "Difficulty 1 = 1 blessed" in game.told()
    game.die.faces = [20] * 9
    game.do(attacks.attack_once, game["Ada"], game["Orc"], Attack())
    assert " − 2 blessed · Fighting 1" in game.told()


def test_the_helpless_are_open_to_a_kill_check_or_unaware():
    game = duel()
    give(game, "Orc", "asleep")
    game.do(kill_check, game["Ada"], game["Orc"], faces=[12])
    assert game["Orc"].has("dead")
    game = duel(DUMMIES)
    give(game, "Orc", "bound", None, "helpless")
    game.die.faces = [20] * 9
    game.do(attacks.attack_once, game["Ada"], game["Orc"], Attack())
    assert "unaware (helpless)" in game.told()


def test_timed_conditions_end_as_game_time_passes():
    game = duel(DUMMIES)
    give(game, "Ada", "dazed", 50, "-1 checks")
    give(game, "Ada", "cursed")
    game.do(fights.end)
    game.do(lambda table: list(clock.pass_time(table, [game["Ada"]], 1)))
    assert [each.name for each in game["Ada"].conditions] == ["cursed"]
