import pytest

from tests.support.scripted_dummies import FAIL, PASS, ScriptedDummies, duel
from turnkeeper_rules.games.dummies.expedition import exploring
from turnkeeper_rules.games.dummies.expedition.events import LightLeft, WanderingChecked
from turnkeeper_rules.games.dummies.gear import light
from turnkeeper_rules.games.dummies.time import clock
from turnkeeper_rules.refusal import Refused, Unclear


def with_gear(gear, **options):
    game = ScriptedDummies(**options)
    game.create("Ada", "str 10")
    game.add("Ada", gear)
    return game


def explore(game, turns, *faces):
    game.do(exploring.explore, clock.party(game.table), "careful", turns, faces=faces)
    return game["Ada"].sheet.clock


def test_exploring_stops_when_the_last_light_goes_out():
    game = with_gear("2 torches")
    game.item("use", "Ada", "torch")
    assert explore(game, 12) == 60
    assert game.told() == (
        "🧭 Ada: 720 ft in 1 hour, with care.\n"
        "Ada's torch goes out.\n"
        "Stopped after 6 of 12 turns.\n"
        "🌑 No light is burning. Unlit: 1 hour.\n"
        "🕰️ It is day 1, 07:00."
    )
    assert [(item.name, item.count) for item in game["Ada"].items] == [("torch", 1)]
    assert [each.label for each in game.last(LightLeft).offers()] == ["Light Ada's torch"]


def test_a_light_warns_on_its_last_turn_and_another_keeps_the_party_going():
    game = with_gear("torch, candle")
    game.item("use", "Ada", "torch")
    explore(game, 4)
    assert "Light for 20 minutes" in game.told()
    explore(game, 1)
    assert "on its last turn" in game.told()
    game.item("use", "Ada", "candle")
    assert explore(game, 3) == 80


@pytest.mark.parametrize("spares", ["2 torches", "torch x2"])
def test_the_next_torch_is_lit_and_the_burning_one_is_kept(spares):
    game = with_gear(spares)
    game.item("use", "Ada", "torch")
    game.wait(50)
    game.item("use", "Ada", "torch")
    assert [item.burns for item in game["Ada"].items] == [10, 60]
    with pytest.raises(Refused, match="no other to light"):
        game.item("use", "Ada", "torch")
    game.item("use", "Ada", "lit torch")
    assert [item.burns for item in game["Ada"].items] == [60]


def test_darkness_is_reported_and_stops_nothing():
    game = with_gear("rope")
    assert explore(game, 12) == 120
    assert "No light is burning" in game.told()


@pytest.mark.parametrize("oil", ["oil", "flask of oil", "2 flasks of oil", "lamp oil", "oil flask"])
@pytest.mark.parametrize("used", ["lantern", "the oil"])
def test_a_flask_lights_a_lantern_for_four_hours_and_the_lantern_stays(oil, used):
    game = with_gear(f"lantern, {oil}")
    game.item("use", "Ada", game["Ada"].items[used != "lantern"].name)
    assert explore(game, 30) == 240
    assert game.thing("Ada", "lantern").burns == 0
    assert light.spare([game["Ada"]]) == (240 if oil.startswith("2") else 0)


def test_oil_without_a_lantern_and_a_lantern_without_oil_are_kept():
    game = with_gear("oil")
    with pytest.raises(Unclear, match="no lantern") as asked:
        game.item("use", "Ada", "oil")
    game.item("use", "Ada", *asked.value.readings)
    assert game.told().startswith("Ada uses up oil")
    game.add("Ada", "lantern, oil of ghosts")
    with pytest.raises(Refused, match="no oil for lantern"):
        game.item("use", "Ada", "lantern")


@pytest.mark.parametrize(("gear", "load"), [("3 torches", 3), ("10 candles", 1), ("candle", 1)])
def test_lighting_does_not_change_the_load(gear, load):
    game = with_gear(gear)
    game.item("use", "Ada", gear.split()[-1])
    assert (game.load("Ada"), light.burning([game["Ada"]])) == (load, 60)


def test_a_lit_torch_changes_hands_and_burns_on_the_ground():
    game = with_gear("3 torches")
    game.create("Bo", "str 10")
    game.item("use", "Ada", "torch")
    game.item("give", "Ada", "lit torch", game["Bo"])
    game.item("drop", "Bo", "torch")
    game.wait(20)
    assert [item.burns for item in game.table.pile] == [40]
    game.wait(40)
    assert game.table.pile == ()


def test_each_turn_has_a_wandering_check_and_the_first_low_face_stops_it():
    game = with_gear("rope", wandering="Barrow", wandering_chance="2 in 8")
    assert explore(game, 6, 8, 3, 2) == 30
    assert game.die.sides == [8, 8, 8]
    assert game.last(WanderingChecked).calls_for == "Barrow"


def test_speed_follows_a_change_of_armor_on_the_way():
    game = with_gear("plate")
    game.item("equip", "Ada", "plate", 2)
    explore(game, 5)
    assert f"{120 + 4 * 60} ft in 50 minutes" in game.told()


@pytest.mark.parametrize(("face", "table"), [(1, "Barrow"), (2, None)])
def test_a_firearms_shot_makes_a_wandering_check(face, table):
    game = duel("weapon pistol", wandering="Barrow")
    game.attack("Ada", "Bo", FAIL, FAIL, PASS, PASS, PASS, face, distance=5)
    assert game.last(WanderingChecked).calls_for == table
    assert "GM: roll" not in game.told()
