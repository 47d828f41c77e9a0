"""Who can meet whom: places and clocks. And what a beast of the party does not do."""

import pytest

from tests.support.scripted_dummies import PASS, RULES, ScriptedDummies, always
from turnkeeper_rules.core.combat import actions, fights
from turnkeeper_rules.core.gear import loot, shares
from turnkeeper_rules.core.gear.item_lists import parse
from turnkeeper_rules.core.interface.values import Heal
from turnkeeper_rules.core.model.state import Fight
from turnkeeper_rules.games.dummies.combat import movement
from turnkeeper_rules.games.dummies.expedition import exploring, travel
from turnkeeper_rules.games.dummies.sheet import DAY
from turnkeeper_rules.games.dummies.time import clock, rest
from turnkeeper_rules.games.dummies.time.events import RestPlanned
from turnkeeper_rules.refusal import Refused


@pytest.fixture
def game():
    game = ScriptedDummies(always(PASS)).as_gm()
    game.create("Ada", "weapon bow")
    game.create("Bo", "str 10")
    game.add("Ada", "4 rations, 30 coins", weight=0)
    return game


def go(game, days, to, *names):
    group = [game[name] for name in names]
    game.do(lambda table: list(travel.travel(table, group, days, to, "token")))


def plan_a_night(game, *unarmored):
    game.do(rest.plan, clock.party(game.table), "night", "token")
    if unarmored:
        game.do(rest.set_armor, "token", unarmored, off=True)
    return game.last(RestPlanned)


@pytest.mark.parametrize(
    ("part", "reason"),
    [
        (lambda game: go(game, 2, "Barrow", "Ada"), "are in different places"),
        (lambda game: game.wait(2 * DAY, who=["Ada"]), "Bo is 2 days behind Ada"),
    ],
)
def test_those_at_different_places_or_times_cannot_touch_each_other(game, part, reason):
    part(game)
    for attempt in (
        lambda: game.attack("Ada", "Bo", distance=30),
        lambda: game.do(actions.heal, game["Ada"], game["Bo"], Heal(means="herbs")),
        lambda: game.item("give", "Ada", "coins", game["Bo"]),
    ):
        with pytest.raises(Refused, match=reason):
            attempt()
    with pytest.raises(Refused, match="Nobody else"):
        game.do(shares.split, game["Ada"], parse("coins"))
    game.damage("Bo", "3 injuries")
    with pytest.raises(Refused, match="Bo is not lying here"):
        game.do(movement.start_dragging, game["Ada"], parse("Bo"))
    with pytest.raises(Refused, match="Bo is not lying here"):
        game.do(loot.take, game["Ada"], parse("all"), game["Bo"])
    game.table.fight = Fight()
    game.do(fights.join, game["Ada"])
    with pytest.raises(Refused, match=reason):
        game.do(fights.join, game["Bo"])


def test_an_errand_of_minutes_parts_nobody(game):
    game.wait(30, who=["Ada"])
    game.item("give", "Ada", "coins", game["Bo"])
    assert game.thing("Bo", "coins").count == 30


def test_those_who_move_on_together_first_wait_for_the_latest(game):
    game.wait(180, who=["Ada"])
    game.do(exploring.explore, clock.party(game.table))
    assert game.told().startswith("⏳ Time passes for Bo: 3 hours.")
    assert [game[name].sheet.clock for name in ("Ada", "Bo")] == [190, 190]


def test_the_work_of_a_rest_is_not_pooled_between_places(game):
    game.add("Ada", "4 ropes")
    assert plan_a_night(game).weight == 5
    game.add("Bo", "ration")
    go(game, 1, "Barrow", "Bo")
    assert plan_a_night(game).weight == 3


@pytest.mark.parametrize(("hours", "arrives"), [(8, 1), (17, 2), (23, 2)])
def test_a_journey_begun_too_late_in_the_day_sets_out_at_dawn(game, hours, arrives):
    game.wait(60 * hours)
    go(game, 1, "Barrow", "Ada", "Bo")
    assert game["Ada"].sheet.clock == arrives * DAY
    assert ("They set out at dawn" in game.told()) == (arrives == 2)
    assert game.thing("Ada", "rations").count == 2


def test_a_journey_to_where_it_starts_is_a_round_trip(game):
    go(game, 1, "home", "Ada", "Bo")
    assert "1 day of travel from Home and back." in game.told()


@pytest.mark.parametrize(
    ("name", "stats", "player", "is_beast"),
    [
        ("Mule", "str 10", None, True),
        ("Bess", "carries 20", None, True),
        ("Rex", "weapon bite", None, True),
        ("Mule", "carries 20", "ann", True),
        ("Rex", "beast", "ann", True),
        ("Porter", "carries 16", None, False),
        ("Wolf", "weapon sword", None, False),
        ("Ssith", "weapon claws", "ann", False),
        ("Ox", "carries 24, beast 0", None, False),
    ],
)
def test_who_is_a_beast(game, name, stats, player, is_beast):
    assert RULES.gear.is_beast(game.create(name, stats, player=player)) == is_beast


def test_a_mule_only_carries():
    game = ScriptedDummies(always(PASS)).as_gm()
    game.create("Ada", "armor heavy")
    game.create("Mule", "carries 20, weapon hooves", player=None)
    game.add("Mule", "sword, leather armor, torch, 30 coins")
    assert game.in_hand("Mule") == ["hooves"]
    assert plan_a_night(game).capacity == 0
    with pytest.raises(Refused, match="cannot be taken off alone"):
        plan_a_night(game, "Ada")
    game.do(shares.split, game["Mule"], parse("coins"))
    assert game.thing("Ada", "coins").count == 30
    game.item("use", "Mule", "torch")
    assert "Ada lights Mule's torch" in game.told()
