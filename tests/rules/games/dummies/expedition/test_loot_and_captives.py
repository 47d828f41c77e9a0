import pytest

from tests.support.scripted_dummies import FAIL, PASS, ScriptedDummies
from turnkeeper_rules.core import limits
from turnkeeper_rules.core.combat import conditions, fights
from turnkeeper_rules.core.gear import item_lists, loot, shares
from turnkeeper_rules.core.gear.item_lists import Traits
from turnkeeper_rules.games.dummies.combat import movement
from turnkeeper_rules.games.dummies.expedition import captives, travel
from turnkeeper_rules.games.dummies.time import clock
from turnkeeper_rules.refusal import Refused


@pytest.fixture
def game():
    game = ScriptedDummies().as_gm()
    for name in ("Ada", "Bo", "Cy"):
        game.create(name, "str 10")
    return game


def hoard(game, text):
    game.do(loot.lay_out, item_lists.parse(text), Traits(), "Home")


def take(game, name, text, owner=None):
    game.do(loot.take, game[name], item_lists.parse(text), owner and game[owner])


def split(game, name, text):
    rule, source = (shares.split, game[name]) if name else (shares.split_pile, "Home")
    game.do(rule, source, item_lists.parse(text))


def counts(items):
    return {item.name: item.count for item in items}


def test_taking_all_takes_what_fits_and_says_what_is_left(game):
    hoard(game, "idol weighing 9, chest weighing 5, 400 coins, corpse")
    take(game, "Ada", "all")
    assert counts(game["Ada"].items) == {"idol": 1, "coins": 150}
    assert "Not taken: chest and coins ×250." in game.told()
    with pytest.raises(Refused, match="can take none of this"):
        take(game, "Ada", "everything")
    assert counts(game.table.pile) == {"chest": 1, "coins": 250, "corpse": 1}


def test_all_means_storage_only_when_nothing_lies_here(game):
    game.add("Ada", "rope")
    game.item("store", "Ada", "rope")
    hoard(game, "gem")
    take(game, "Ada", "all")
    assert game.load("Ada") == 1
    take(game, "Ada", "all")
    assert game.load("Ada") == 2
    with pytest.raises(Refused, match="nothing here"):
        take(game, "Ada", "all")


def test_a_split_includes_the_giver_who_keeps_the_remainder(game):
    game.add("Ada", "101 coins, 2 gems")
    split(game, "Ada", "coins, gems")
    assert [counts(game[name].items) for name in ("Ada", "Bo", "Cy")] == [
        {"coins": 35, "gems": 2},
        {"coins": 33},
        {"coins": 33},
    ]
    assert "coins ×33 each. Ada keeps the remainder: coins ×2 and gems ×2." in game.told()
    with pytest.raises(Refused, match="too few to split 3 ways"):
        split(game, "Ada", "gems")


def test_a_hoard_too_heavy_for_one_is_split_from_the_pile_among_the_living(game):
    game.damage("Cy", "3 injuries", FAIL)
    hoard(game, "1001 coins")
    split(game, None, "coins")
    assert [counts(each) for each in (game["Ada"].items, game["Cy"].items, game.table.pile)] == [
        {"coins": 500},
        {},
        {"coin": 1},
    ]


def test_a_split_that_overloads_anyone_changes_nothing(game):
    game.add("Cy", "anvil weighing 12")
    game.add("Ada", "90 coins")
    with pytest.raises(Refused, match="Cy's load from 12 to 13"):
        split(game, "Ada", "60 coins")
    assert (counts(game["Ada"].items), game["Bo"].items) == ({"coins": 90}, ())


def test_a_fallen_companions_gear_can_be_taken_even_what_is_worn(game):
    game.add("Bo", "chainmail, sword, rope")
    game.add("Cy", "rope")
    with pytest.raises(Refused, match="Only the fallen"):
        take(game, "Ada", "rope", "Bo")
    game.damage("Bo", "3 injuries", PASS)
    game.damage("Cy", "3 injuries", FAIL)
    take(game, "Ada", "armor")
    assert game.told().startswith("Ada takes chainmail (medium armor, weight 3) from Bo.")
    with pytest.raises(Refused, match="that of Bo or Cy"):
        take(game, "Ada", "rope")
    take(game, "Ada", "all", "Bo")
    assert (game["Bo"].items, game.in_hand("Ada")) == ((), ["sword"])


def test_the_pile_comes_before_a_companion(game):
    game.add("Bo", "rope")
    game.damage("Bo", "3 injuries", PASS)
    hoard(game, "rope")
    take(game, "Ada", "rope")
    assert (game.table.pile, counts(game["Bo"].items)) == ((), {"rope": 1})


def win_a_fight(game):
    for name in ("Dead", "Out", "Yielded", "Standing"):
        game.foe(name, "weapon knife")
    game.foe("Lurker", "injuries 3", hidden=True)
    game.do(fights.join, game["Ada"])
    game.damage("Dead", "3 injuries", FAIL)
    game.damage("Out", "3 injuries", PASS)
    game.do(conditions.inflict, game["Yielded"], conditions.SURRENDERED)


def held(game):
    return [each.name for each in captives.held(game.table)]


def test_beaten_foes_stay_as_captives_until_they_are_let_go(game):
    win_a_fight(game)
    game.do(fights.end)
    assert held(game) == ["Out (captive)", "Yielded (captive)"]
    assert counts(game.table.pile) == {"Dead": 1, "knife": 3}
    game.do(movement.start_dragging, game["Ada"], item_lists.parse("Out"))
    game.damage("Yielded", "3 injuries", FAIL)
    game.do(captives.release, captives.held(game.table))
    assert (held(game), game["Ada"].items, game["Ada"].sheet.dragging) == ([], (), False)
    assert "Yielded (captive)" in counts(game.table.pile)


def test_a_beaten_party_takes_no_captives(game):
    win_a_fight(game)
    game.damage("Ada", "3 injuries", PASS)
    game.do(fights.end)
    assert held(game) == []


def test_only_a_captive_can_be_let_go(game):
    with pytest.raises(Refused, match="Bo is not a captive"):
        game.do(captives.release, [game["Bo"]])


def test_captives_who_can_walk_come_along(game):
    win_a_fight(game)
    game.do(fights.end)
    game.add("Ada", "3 rations")
    game.do(lambda table: list(travel.travel(table, clock.gather(table), 1, "Town", "token")))
    assert [game[id].sheet.place for id in ("Out", "Yielded")] == ["Home", "Town"]
    assert "Left at Home: Out (captive), " in game.told()
    assert game["Yielded"].sheet.clock == game["Ada"].sheet.clock
    game.damage("Out", "1 injury", FAIL)
    game.do(captives.release, [game["Out"]])
    assert {item.place for item in game.table.pile} == {"Home"}


def test_what_a_captive_is_given_can_be_taken_back_and_stays_when_it_goes(game):
    win_a_fight(game)
    game.do(fights.end)
    game.do(conditions.lift, game["Yielded"], conditions.SURRENDERED)
    game.add("Yielded", "3 rations")
    take(game, "Ada", "1 ration", "Yielded")
    game.do(captives.release, [game["Yielded"]])
    assert counts(game.table.pile)["rations"] == 2


def test_all_of_a_hoard_is_split_but_for_its_bodies(game):
    hoard(game, "4 gems, 30 coins, 3 corpses")
    split(game, None, "all")
    assert "gems ×1 and coins ×10 each" in game.told()
    assert counts(game.table.pile) == {"gem": 1, "corpses": 3}


def test_no_captive_goes_free_unasked_when_there_are_too_many(game, monkeypatch):
    monkeypatch.setattr(limits, "CAPTIVES", 1)
    win_a_fight(game)
    with pytest.raises(Refused, match="1 too many"):
        game.do(fights.end)
    game.do(fights.leave, game["Out"])
    game.do(fights.end)
    assert held(game) == ["Yielded (captive)"]
