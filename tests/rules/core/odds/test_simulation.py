from collections import Counter
from fractions import Fraction
from itertools import count
from random import Random

import pytest

from tests.support.dice_faces import seeded
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import choices, deeds
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.odds.simulation import MOST_ROUNDS, Tally, margin, simulate


def played(game, turns):
    asked = count()
    return simulate(game.table, seeded(7), lambda: next(asked) < turns)


def agrees(seen, trials, exact):
    return abs(seen / trials - exact) <= 1.5 * margin(seen, trials) < 0.04


def test_a_dance_duel_agrees_with_its_exact_odds():
    """One hit decides it. Brak goes first and hits on 9 to 12; the goblin hits on 7 to 12."""
    game = ScriptedTable(RULESETS["dance"])
    game.join("Brak", "ka 1, ba 1, sa 0, hp 1")
    game.foe("Goblin", "ka 1, ba 3, sa 0, hp 1")
    game.begin(12, 1)
    brak, goblin = Fraction(4, 12), Fraction(6, 12)
    ends_in_a_round = 1 - (1 - brak) * (1 - goblin)
    tally = played(game, 15_000)
    assert agrees(tally.wins["party"], tally.fights, brak / ends_in_a_round)
    assert agrees(tally.rounds[1], tally.fights, ends_in_a_round)
    assert tally.drops["Brak"] == tally.wins["foes"] == tally.fights - tally.wins["party"]
    assert [tally.round_by(share) for share in (0.5, 0.8)] == [1, 2]


def test_a_dummies_duel_agrees_with_its_exact_odds():
    """Each has three tries a turn, at 5 in 20. Grazes never add up, and Ada saves on 5 in 20."""
    game = ScriptedTable(RULESETS["dummies"], afflictions_per_injury=100)
    game.join("Ada", "str 5, max_injuries 1, weapon sword")
    game.foe("Bandit", "str 5, max_injuries 1, weapon sword")
    game.begin(20, 1)
    misses = Fraction(15, 20) ** 3
    loses = misses / (1 + misses)
    tally = played(game, 6_000)
    assert agrees(tally.wins["foes"], tally.fights, loses)
    assert agrees(tally.deaths["Ada"], tally.fights, loses * Fraction(15, 20))


def test_a_fight_in_which_nobody_can_be_hurt_ends():
    game = ScriptedTable(RULESETS["dance"], damage_percent=0)
    game.join("Brak", "ka 4, ba 3, sa 2")
    game.foe("Goblin", "ka 2, ba 1, sa 1")
    tally = played(game, 5 * MOST_ROUNDS)
    assert (tally.fights, tally.stalemates, tally.wins, tally.wipeouts) == (2, 2, {}, 0)


def test_a_fight_cut_short_is_not_counted_and_nothing_is_changed():
    game = ScriptedTable(RULESETS["dummies"])
    for number in range(100):
        game.join(f"Ada {number}", "weapon sword")
        game.foe(f"Bandit {number}", "weapon sword")
    before = dict(game.table.creatures), game.table.fight
    assert played(game, 20).fights == 0
    assert (game.table.creatures, game.table.fight) == before


def test_hidden_sides_find_each_other_and_need_no_plan():
    game = ScriptedTable(RULESETS["dance"], goblin_tactics=True)
    game.join("Brak", "ka 30, ba 30, sa 0", hidden=True)
    game.foe("Goblin", "ka 2, ba 1, sa 1", hidden=True)
    tally = played(game, 100)
    assert tally.wins["party"] == tally.fights > 0


def test_an_open_question_and_all_later_ones_get_the_default():
    game = ScriptedTable(RULESETS["dummies"])
    game.join("Ada", "weapon sword, shield wood, block ask")
    game.foe("Ogre", "str 16, weapon maul, fighting 2")
    game.begin(1, 20)
    game.die.faces = [1, 1, 1]
    game.table.can_pause = True
    game.do(choices.play, deeds.Strike(deeds.Actors(("Ogre",)), "Ada", Attack()))
    assert game.table.pause
    tally = played(game, 500)
    assert tally.wins.total() == tally.fights > 20


@pytest.mark.parametrize(("seen", "trials", "expected"), [(50, 100, 0.0962), (0, 100, 0.0370)])
def test_the_margin_is_wilsons(seen, trials, expected):
    assert margin(seen, trials) == pytest.approx(expected, abs=1e-4)


def won(wins, fights):
    return Tally(fights=fights, wins=Counter(party=wins, foes=fights - wins))


def test_a_lopsided_fight_needs_fewer_runs_than_an_even_one():
    assert Tally().fights_short_of(0.04) == 93
    assert won(10, 10).fights_short_of(0.04) == 83
    assert won(5, 10).fights_short_of(0.04) == 587
    assert won(300, 600).fights_short_of(0.04) == won(93, 93).fights_short_of(0.04) == 0


def test_the_least_certain_share_may_be_a_death():
    tally = won(100, 100) + Tally(deaths=Counter(Brak=50))
    assert tally.fights_short_of(0.04) == 497
    assert tally.widest_margin == margin(50, 100)


@pytest.mark.parametrize("chance", [0.045, 0.1, 0.2, 0.5])
def test_margins_hold_although_the_results_decide_when_to_stop(chance):
    random, covered = Random(1).random, 0
    for _ in range(500):
        wins = fights = 0
        while batch := min(200, won(wins, fights).fights_short_of(0.04)):
            wins, fights = wins + sum(random() < chance for _ in range(batch)), fights + batch
        covered += abs(wins / fights - chance) <= margin(wins, fights) <= 0.04
    assert covered / 500 + margin(covered, 500) >= 0.95
