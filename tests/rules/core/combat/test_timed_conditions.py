"""How long a timed condition lasts, and what its end may change."""

from dataclasses import replace

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import actions, conditions, fights, turns
from turnkeeper_rules.core.model.state import Condition

STATS = {"dance": "kick 3, bad 2, smart 1", "dummies": "str 10"}
FELLED = {"dance": {"hp": 0}, "dummies": {"injuries": 3}}


@pytest.fixture(params=STATS)
def game(request):
    """Vex is up, and then Rook, who is on another side."""
    game = ScriptedTable(RULESETS[request.param])
    game.join("Vex", STATS[request.param])
    game.foe("Rook", STATS[request.param])
    game.begin(12, 1)
    return game


def fell(game, name):
    game.do(game.table.rules.set_stats, game[name], FELLED[game.table.rules.key])


def dazed_since_before_her_turn(game, rounds):
    game.table.put(replace(game["Vex"], conditions=(Condition("dazed", rounds),)))


def pass_a_round(game):
    start = game.table.fight.round
    while game.table.fight.round == start:
        game.done()


@pytest.mark.parametrize(
    ("first", "second", "left"), [(10, 1, 10), (None, 1, None), (1, 10, 10), (1, None, None)]
)
def test_the_longer_stands(game, first, second, left):
    game.do(conditions.add, game["Rook"], "poisoned", first)
    game.do(conditions.add, game["Rook"], "poisoned", second)
    assert game["Rook"].conditions == (Condition("poisoned", left),)
    assert ("The longer one stands" in game.told()) == (left == first)


@pytest.mark.parametrize("swapped", [False, True])
def test_expiry_wakes_nobody_whom_wounds_keep_down(game, swapped):
    fell(game, "Rook")
    if swapped:
        game.do(conditions.lift, game["Rook"], "unconscious")
    game.do(conditions.add, game["Rook"], "unconscious", 1)
    pass_a_round(game)
    assert game["Rook"].conditions == (Condition("unconscious"),)
    assert "no longer" not in game.told()


def test_a_timed_condition_in_place_of_unconscious_gives_way_to_it():
    game = ScriptedTable(RULESETS["dance"])
    game.join("Vex", STATS["dance"])
    game.foe("Rook", STATS["dance"] + ", hp 0")
    game.begin(12, 1)
    game.do(conditions.add, game["Rook"], "reeling", 1)
    game.do(conditions.lift, game["Rook"], "unconscious")
    pass_a_round(game)
    assert game["Rook"].conditions == (Condition("unconscious"),)


def test_the_unhurt_wake_when_the_time_is_up(game):
    game.do(conditions.add, game["Rook"], "unconscious", 1)
    pass_a_round(game)
    assert game["Rook"].conditions == ()


def test_death_is_never_timed(game):
    game.do(conditions.add, game["Rook"], "dead", 1)
    assert "Death does not wear off" in game.told()
    assert game["Rook"].conditions == (Condition("dead"),)


def test_a_timed_death_stored_by_the_release_lasts(game):
    game.table.put(replace(game["Rook"], conditions=(Condition("dead", 1),)))
    pass_a_round(game)
    assert game["Rook"].conditions == (Condition("dead"),)


@pytest.mark.parametrize("acts", [False, True])
@pytest.mark.parametrize(
    "cut_short",
    [
        lambda game: game.do(turns.hand_to, game["Rook"]),
        lambda game: game.do(fights.leave, game["Vex"]),
        lambda game: game.do(fights.end),
    ],
)
def test_a_turn_cut_short_counts_if_she_acted_in_it(game, cut_short, acts):
    dazed_since_before_her_turn(game, 1)
    game.do(turns.hand_to, game["Vex"], 2)
    if acts:
        game.do(actions.act, game["Vex"], "shouts", 0)
    cut_short(game)
    assert game["Vex"].has("dazed") != acts


def test_acting_counts_for_that_turn_alone(game):
    dazed_since_before_her_turn(game, 3)
    game.do(actions.act, game["Vex"], "shouts")
    pass_a_round(game)
    game.do(turns.hand_to, game["Rook"])
    assert game["Vex"].conditions == (Condition("dazed", 2),)
