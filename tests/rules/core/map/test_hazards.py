"""Moves that provoke or enter zones, and pushes."""

import random
from dataclasses import replace

import pytest

from tests.support.mapped_table import floor
from tests.support.reacting_table import ReactingTable
from turnkeeper_rules.core.combat import attacks, conditions, turns
from turnkeeper_rules.core.interface.values import Attack, Speeds
from turnkeeper_rules.core.map import movement, reach
from turnkeeper_rules.core.map.hazards import Hazards
from turnkeeper_rules.core.map.squares import as_square
from turnkeeper_rules.core.map.survey import Survey
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.maps import Square
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.refusal import Refused


def corridor(react=None):
    """Ada is at A1 of a corridor, and an orc stands in a niche at C2."""
    game = ReactingTable("." * 14 + " ##.###########")
    game.put("Ada", "A1"), game.put_foe("Orc", "C2")
    game.start("Ada")
    game.rules.react = react or game.rules.react
    return game


def giving(name):
    return lambda table, mover: conditions.inflict(table, mover, name)


def dropping(table, mover):
    table.rules.damage(table, mover, "20")


def slowing(table, mover):
    table.rules.set_stats(table, mover, table.rules.stats.parse("speed 20"))


def moved(game):
    return turns.feet_moved(game.table, game["Ada"])


def test_a_move_is_told_in_parts_around_what_it_meets_and_drawn_whole():
    game = corridor()
    game.lay("Orc", "web", "E1:F1"), game.lay("Orc", "fog", "E1"), game.lay("Ada", "own", aura=0)
    game.move("Ada", "G1")
    assert game.rules.calls == ["C1 Orc", "E1 web fog"]
    assert game.told().splitlines() == [
        "👣 Ada moves 10 ft, from A1 to C1.",
        "👣 Ada moves 10 ft, from C1 to E1.",
        "👣 Ada moves 10 ft, from E1 to G1.",
    ]
    assert (game.trail, moved(game)) == ("A1 B1 C1 D1 E1 F1 G1", 30)


def test_one_step_can_provoke_several_foes_and_enter_a_zone():
    game = ReactingTable(floor(4, 3))
    game.put("Ada", "B2"), game.put_foe("Orc", "A1"), game.put_foe("Imp", "A3")
    game.lay("Orc", "web", "C1:C3")
    game.start("Ada")
    game.move("Ada", "C2")
    assert game.rules.calls == ["B2 Orc Imp", "C2 web"]
    assert game.told() == "👣 Ada moves 5 ft, from B2 to C2."


@pytest.mark.parametrize(
    ("react", "at", "feet"),
    [
        (dropping, "C1", 10),
        (giving("grappled"), "C1", 10),
        (giving("surrendered"), "C1", 10),
        (slowing, "E1", 20),
        (giving("prone"), "D1", 30),
    ],
)
def test_a_mover_goes_on_as_far_as_it_can_without_a_dash_that_it_did_not_plan(react, at, feet):
    game = corridor(react)
    arrived = movement.walk(Survey(game.table, game["Ada"]), as_square("G1"))
    assert (arrived, game.at("Ada"), moved(game)) == (False, at, feet)
    assert f"Ada is stopped at {at}" in game.told()


def test_a_planned_dash_goes_on_when_slowed():
    game = corridor(slowing)
    game.move("Ada", "M1")
    assert (game.at("Ada"), moved(game)) == ("I1", 40)


def test_a_prone_mover_is_on_its_feet_when_it_provokes():
    was_prone = []
    game = corridor(lambda table, mover: was_prone.append(mover.has("prone")))
    game.move("Ada", "C1")
    game.do(conditions.add, game["Ada"], "prone")
    game.move("Ada", "D1")
    assert (was_prone, moved(game)) == ([False], 30)


def test_a_pause_finds_the_table_as_it_is_at_that_step():
    def pause(table, mover):
        raise InterruptedError

    game = corridor(pause)
    with pytest.raises(InterruptedError):
        game.move("Ada", "G1")
    assert (game.at("Ada"), moved(game), game.trail) == ("C1", 10, "A1 B1 C1")


def test_a_rough_zone_costs_as_rough_ground_does_until_it_ends():
    game = ReactingTable(".:.......")
    game.put("Ada", "A1"), game.put_foe("Orc", "I1")
    game.lay("Orc", "web", "B1:D1", rough=True), game.lay("Orc", "mud", "B1:C1", rough=True)
    game.start("Ada")
    assert Survey(game.table, game["Ada"]).routes.feet_to(as_square("E1")) == 35
    game.rules.react = lambda table, mover: table.put(replace(game["Orc"], conditions=()))
    game.move("Ada", "E1")
    assert (game.at("Ada"), moved(game)) == ("E1", 25)


def test_a_pushed_mover_goes_on_only_by_a_way_that_meets_nothing():
    for pusher, at, trail in (("Bo", "E1", "B1 C1 D1 E1"), ("Orc", "B1", "B1 C1 B1")):
        game = ReactingTable(floor(9, 1))
        game.put("Ada", "B1"), game.put_foe("Orc", "I1"), game.put("Bo", "A1")
        game.lay("Orc", "wind", "C1")
        game.start("Ada")
        game.rules.react = lambda table, mover, by=game[pusher]: movement.push(table, by, mover, 5)
        game.move("Ada", "E1")
        assert (game.at("Ada"), game.trail, game.rules.calls) == (at, trail, ["C1 wind"])


@pytest.mark.parametrize("react", [dropping, giving("surrendered")])
@pytest.mark.parametrize("zone", ["B1", "D1"])
def test_one_who_drops_on_the_way_or_on_arriving_does_not_act(react, zone):
    def attack(table, ada, orc):
        return attacks.attack_repeatedly(table, ada, orc, Attack(approach=True))

    for rule in (attack, lambda table, ada, orc: reach.walk_within(table, ada, orc, 5)):
        game = ReactingTable(floor(5, 1))
        game.put("Ada", "A1"), game.put_foe("Orc", "E1")
        game.lay("Orc", "spikes", zone)
        game.start("Ada")
        game.rules.react = react
        assert not game.do(rule, game["Ada"], game["Orc"])
        assert game.at("Ada") == zone


def test_standing_orders_end_with_a_mover_who_drops():
    game = ReactingTable(floor(5, 1))
    game.put("Ada", "A1"), game.put_foe("Orc", "E1")
    game.lay("Orc", "spikes", "D1")
    game.start("Ada")
    game.rules.react = dropping
    game.do(take_turn, game["Ada"], Orders())
    assert (game.at("Ada"), game["Ada"].sheet.hp, game["Orc"].sheet.hp) == ("D1", 0, 20)


def passing(**orc):
    game = ReactingTable(floor(7, 5))
    game.put("Ada", "A3"), game.put_foe("Orc", "D2", **orc)
    game.start("Ada")
    return game


def test_an_equally_short_path_avoids_provoking_first_and_zones_second():
    game = passing()
    game.lay("Orc", "web", "D4")
    game.move("Ada", "G3")
    assert (game.rules.calls, moved(game)) == ([], 30)
    game = passing()
    game.lay("Orc", "web", "D4:D5")
    game.move("Ada", "G3")
    assert [call[-3:] for call in game.rules.calls] == ["web"]


def test_a_hidden_foe_and_its_zone_change_no_plan_but_still_act():
    game = passing(hidden=True)
    game.lay("Orc", "web", "B1:B5", rough=True)
    survey = Survey(game.table, game["Ada"])
    assert (survey.provokes(as_square("G3")), survey.routes.feet_to(as_square("G3"))) == (False, 30)
    game.move("Ada", "G3")
    assert (game.rules.calls, game.at("Ada")) == (["B3 web", "E3 Orc"], "F3")


def test_move_and_attack_ends_where_it_does_not_provoke():
    game = ReactingTable(floor(5, 5))
    game.put("Ada", "B2"), game.put_foe("Imp", "C3"), game.put_foe("Orc", "E2")
    game.lay("Orc", "web", "D2")
    game.start("Ada")
    assert game.do(reach.approach, game["Ada"], game["Orc"], Attack())
    assert (game.at("Ada"), game.rules.calls) == ("D3", [])


@pytest.mark.parametrize("seed", range(20))
def test_no_path_of_the_same_length_provokes_less(seed):
    dice = random.Random(seed)
    rows = ["".join(dice.choices(".:#", (12, 1, 1), k=6)) for _ in range(6)]
    free = [Square(x, y) for y in range(6) for x in range(6) if rows[y][x] != "#"]
    start, *foes = dice.sample(free, 4)
    game = ReactingTable(" ".join(rows))
    ada = game.put("Ada", str(start))
    for number, at in enumerate(foes):
        game.put_foe(f"Orc {number}", str(at))
    survey, hazards = Survey(game.table, ada), Hazards.actual(game.table, ada)

    def provoked(path):
        return sum(len(meeting.foe_ids) for meeting in hazards.along(path))

    fewest = {start: 0}
    for end in sorted(filter(survey.routes.reaches, free), key=survey.routes.feet_to)[1:]:
        cost = 10 if rows[end.y][end.x] == ":" else 5
        fewest[end] = min(
            count + provoked((at, end))
            for at, count in fewest.items()
            if max(abs(at.x - end.x), abs(at.y - end.y)) == 1
            and "#" not in rows[at.y][end.x] + rows[end.y][at.x]
            and survey.routes.feet_to(at) + cost == survey.routes.feet_to(end)
        )
        assert provoked(survey.path_to(end)) == fewest[end]


def test_a_dash_is_as_far_as_the_game_says():
    game = corridor()
    game.rules.speeds = lambda table, creature: Speeds(1, 1)
    with pytest.raises(Refused, match="is 35 ft, and Ada can move 30 ft"):
        game.move("Ada", "H1")
    game.rules.speeds = lambda table, creature: Speeds(2, 3)
    game.move("Ada", "M1")
    assert not turns.has_dashed(game.table, game["Ada"])
    game.move("Ada", "N1")
    assert turns.has_dashed(game.table, game["Ada"])
    assert "with a dash" in game.told()


@pytest.mark.parametrize(
    ("at", "feet", "told"),
    [
        ("C2", 10, "is pushed 10 ft, to E2"),
        ("C2", 500, "is pushed 15 ft, to F2"),
        ("C3", 30, "is pushed 5 ft, to D4"),
        ("B3", 30, "is pushed 10 ft, to B5"),
        ("A2", 10, "has no room to be pushed"),
    ],
)
def test_a_push_goes_straight_until_something_is_in_the_way(at, feet, told):
    game = ReactingTable("....... ......# ....... ....... .......")
    game.put("Ada", "B2"), game.put("Bo", "E5"), game.put_foe("Orc", at)
    game.start("Orc")
    game.do(movement.push, game["Ada"], game["Orc"], feet)
    assert game.told(PLAYERS) == f"👣 Orc {told}."
    assert (game.rules.calls, turns.feet_moved(game.table, game["Orc"])) == ([], 0)


def test_a_push_enters_zones_and_does_nothing_off_the_map():
    game = ReactingTable(floor(6, 1))
    game.put("Ada", "A1"), game.put_foe("Orc", "B1"), game.foe("Imp", "hp 5, ac 10")
    game.lay("Ada", "web", "C1:D1", rough=True)
    game.do(movement.push, game["Ada"], game["Orc"], 15)
    assert (game.rules.calls, game.trail) == (["C1 web"], "B1 C1 D1 E1")
    game.do(movement.push, game["Ada"], game["Imp"], 15)
    assert game.told() == ""
