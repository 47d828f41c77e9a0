import pytest

from tests.support.scripted_dummies import FAIL, PASS, RULES, ScriptedDummies, always, duel
from turnkeeper_rules.core.gear import money, purse
from turnkeeper_rules.core.map import editing, positions
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.maps import BattleMap, Token
from turnkeeper_rules.games.dummies.expedition import exploring, travel
from turnkeeper_rules.games.dummies.gear import food
from turnkeeper_rules.games.dummies.time import clock, rest
from turnkeeper_rules.games.dummies.time.clock import DAY
from turnkeeper_rules.games.dummies.town import long_rest, safety
from turnkeeper_rules.refusal import Refused


def rest_for(game, days, kind="day", retired_at=()):
    game.do(lambda table: list(long_rest.take(table, clock.party(table), kind, days, retired_at)))


def go(game, days, to):
    game.do(lambda table: list(travel.travel(table, clock.party(table), days, to, "token")))


def is_safe(game):
    return RULES.gear.is_safe(game.table, game["Ada"])


def broken(game):
    return [item.name for item in game["Ada"].items if item.broken]


def test_at_home_only_use_wears():
    game = duel("weapon sword", "", always(20))
    game.add("Ada", "rope, lantern")
    game.attack("Ada", "Bo")
    game.wait(28 * DAY)
    assert broken(game) == ["sword"]


def test_treasure_never_wears_anywhere():
    game = duel("", "", always(20), safe_places="none")
    game.add("Ada", "star ruby, bag of gems, golden mask, rug worth 200, rope, golden sword")
    game.wait(7 * DAY)
    assert sorted(broken(game)) == ["golden sword", "rope"]


def test_the_road_from_home_is_not_safe():
    game = duel("", "", always(20))
    game.add("Ada", "14 rations", weight=0)
    game.add("Ada", "anvil weighing 7")
    go(game, 7, "Home")
    assert (broken(game), food.rations([game["Ada"]]), is_safe(game)) == (["anvil"], 0, True)


def test_explorers_are_not_safe_until_they_stop_for_a_whole_day():
    game = duel("", "", rations=True)
    game.add("Ada", "4 rations")
    game.do(exploring.explore, clock.party(game.table))
    for kind, safe in [("night", False), ("day", True), ("night", True)]:
        game.do(rest.begin, clock.party(game.table), kind, "token")
        assert (is_safe(game), food.rations([game["Ada"]])) == (safe, 2)


def test_a_map_is_not_safe_and_a_journey_leaves_it():
    game = duel("", "")
    game.add("Ada", "2 rations")
    game.table.map = BattleMap(terrain=editing.open_floor(4, 4))
    positions.put(game.table, game["Ada"], Token(at=(1, 1)))
    assert not is_safe(game)
    go(game, 1, "Home")
    assert is_safe(game)


def test_safe_places_are_named_loosely_and_limited():
    game = ScriptedDummies(safe_places=", ".join(f"Inn {number}" for number in range(19)))
    game.table.options = {"safe_places": safety.marked(game.table, "The Keep, North", safe=True)}
    assert safety.is_safe_place(game.table, "keep, north")
    with pytest.raises(Refused, match="holds 20 safe places"):
        safety.marked(game.table, "Mill", safe=True)


def test_a_fortnight_heals_and_mends_in_a_few_lines():
    game = duel("injuries 2, afflictions 1, weapon sword, armor light", "injuries 3")
    game.set_item("Ada", "sword", broken=True)
    game.set_item("Ada", "light armor", wear=2)
    rest_for(game, 14, "workshop")
    lines = game.told().splitlines()
    assert lines[0].endswith("As good as new: Ada's sword and Ada's light armor.")
    assert (len(lines), lines[-1]) == (6, "🕰️ It is day 15, 06:00.")
    assert (game.harm("Ada"), game.harm("Bo"), game["Bo"].conditions) == ((0, 0), (0, 0), ())


def test_the_hungry_stop_healing_in_a_long_rest():
    game = ScriptedDummies(rations=True, safe_places="none")
    game.create("Ada", "injuries 2")
    game.add("Ada", "ration")
    rest_for(game, 5)
    assert "Hungry for 4 days" in game.told()
    assert game.harm("Ada") == (1, 0)
    with pytest.raises(Refused, match="is one night"):
        rest_for(game, 5, "night")


@pytest.mark.parametrize(("place", "left"), [("Home", 0), ("Barrow", 1)])
def test_the_retired_mend_gear_at_their_place(place, left):
    game = ScriptedDummies()
    game.create("Ada", "weapon sword, shield wood")
    for name in ("sword", "shield"):
        game.set_item("Ada", name, broken=True)
    rest_for(game, 1, "workshop", [place])
    assert len(broken(game)) == left


def test_wages_are_paid_until_the_coins_run_out_and_then_morale_is_checked():
    game = duel("", "wages 2")
    game.add("Ada", "7 coins")
    game.wait(10 * DAY, PASS, FAIL, FAIL)
    assert "Wages: 6 coins to Bo. ⚠️ Unpaid, for want of coins: Bo." in game.told()
    assert game["Bo"].has("demoralized")
    game.add("Ada", "10 sp")
    game.wait(DAY)
    assert (game["Bo"].conditions, purse.total(game.table, [game["Ada"]])) == ((), 0)


def test_a_journey_reports_its_wages_once():
    game = duel("wages 1, skill wages 3", "wages 2 coins")
    game.add("Ada", "40 coins, 10 rations", weight=0)
    go(game, 5, "Barrow")
    assert game.told().count("Wages") == game.told().count("15 coins to Ada and Bo") == 1
    assert purse.total(game.table, [game["Ada"]]) == 25 * money.GOLD


@pytest.fixture
def brawl():
    game = ScriptedDummies()
    game.join("Ada", "")
    game.foe("Bandit", "wis 13, weapon sword, shield wood")
    game.add("Ada", "dagger")
    game.item("stow", "Ada", "dagger")
    game.begin(20, 1)
    return game


def test_a_hidden_weapon_catches_a_foe_who_fails_to_see_it(brawl):
    brawl.attack("Ada", "Bandit", 14, PASS, PASS, PASS, weapon="dagger")
    assert "unaware (hidden weapon)" in brawl.told()
    assert "13" not in brawl.told(PLAYERS)
    assert brawl.harm("Bandit") == (3, 0)


def test_a_weapon_is_hidden_only_once(brawl):
    brawl.attack("Ada", "Bandit", 13, PASS, weapon="dagger")
    assert "sees it coming" in brawl.told()
    assert brawl.harm("Bandit") == (0, 3)
    brawl.item("stow", "Ada", "dagger")
    brawl.attack("Ada", "Bandit", FAIL, 1, weapon="dagger")
    assert "hidden" not in brawl.told()


def test_a_weapon_is_hidden_only_in_the_first_round(brawl):
    brawl.done()
    brawl.done()
    brawl.attack("Ada", "Bandit", FAIL, 1, weapon="dagger")
    assert "hidden" not in brawl.told()
