"""Natural weapons, speed and what a creature carries, and the penalty for Injuries."""

import pytest

from tests.support.scripted_dummies import FAIL, PASS, RULES, ScriptedDummies, always, duel
from turnkeeper_rules.core.combat import fights
from turnkeeper_rules.core.gear import item_lists
from turnkeeper_rules.core.interface.values import Check
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.games.dummies.combat import movement
from turnkeeper_rules.games.dummies.combat.events import Attacked, Checked
from turnkeeper_rules.games.dummies.gear import armor, load
from turnkeeper_rules.games.dummies.sheet import DAY
from turnkeeper_rules.games.dummies.stats import STATS
from turnkeeper_rules.games.dummies.time import clock, rest
from turnkeeper_rules.refusal import Refused


@pytest.mark.parametrize(
    "stats", ["weapon bite", "monstrous, weapon maul, armor heavy", "monstrous, weapon pistol"]
)
def test_what_is_part_of_a_creature_has_no_weight_or_wear_and_is_not_loot(stats):
    game = ScriptedDummies(always(PASS))
    game.join("Ada", "str 10")
    game.foe("Beast", stats)
    assert game.load("Beast") == 0
    game.as_gm().begin()
    game.attack("Beast", "Ada", distance=5)
    game.do(clock.advance, game["Beast"], 7 * DAY)
    assert {item.wear for item in game["Beast"].items} == {0}
    with pytest.raises(Refused, match="part of Beast"):
        game.item("drop", "Beast", game["Beast"].items[0].name)
    game.damage("Beast", "3 injuries")
    game.damage("Ada", "3 injuries")
    game.do(fights.end)
    assert game.table.pile == ()


@pytest.mark.parametrize(
    ("name", "kind"), [("bite", "standard"), ("small claws", "small"), ("big tail", "big")]
)
def test_natural_weapons_have_a_size(name, kind):
    assert duel(f"weapon {name}").thing("Ada", name).kind == kind


def test_a_hide_does_not_spoil_a_rest_and_is_armor_again_without_monstrous():
    game = duel("monstrous, armor medium, afflictions 2", "str 10")
    game.do(rest.plan, [game["Ada"]], "night", "token")
    game.do(rest.take, "token")
    assert game.harm("Ada") == (0, 0)
    game.do(sheets.edit, game["Ada"], {"monstrous": 0})
    assert game.thing("Ada", "medium armor").wears_out


def test_a_mule_has_wider_bands_and_a_wolf_is_quicker():
    game = duel("carries 20", "speed 40 ft").as_gm()
    effects = [load.cost(game["Ada"], weight) for weight in (5, 6, 10, 11, 16)]
    assert effects == [
        "3 Actions",
        "2 Actions",
        "2 Actions",
        "2 Actions, +1 Difficulty",
        "1 Action, +1 Difficulty",
    ]
    game.add("Ada", "20 rations")
    with pytest.raises(Refused, match=r"20 is the most that can be carried.*up to 40"):
        game.add("Ada", "rope")
    assert armor.speed(game["Bo"]) == 40
    game.do(movement.start_dragging, game["Bo"], item_lists.parse("log weighing 20"))
    assert armor.speed(game["Bo"]) == 13


@pytest.mark.parametrize("text", ["speed 40 ft", "Speed: 40", "speed 40ft.", "speed 40'"])
def test_a_speed_as_people_write_it(text):
    assert STATS.parse(f"{text}, carries 20") == {"speed_ft": 40, "max_load": 20}


def test_a_skill_called_speed_stays_a_skill():
    game = duel("skill speed 6, skill carries 2, speed 40 ft")
    stats = RULES.stats_of(game["Ada"])
    assert STATS.parse(STATS.write(stats)) == stats
    assert STATS.scores(stats)["speed"] == 6
    assert STATS.parse("speed 7", existing=stats) == {"speed": 7}
    assert STATS.parse("speed 15 ft", existing=stats) == {"speed_ft": 15}


@pytest.mark.parametrize(("options", "added"), [({}, 0), ({"injury_penalty": 2}, 4)])
def test_each_injury_adds_the_penalty_to_checks_and_attacks(options, added):
    game = duel(die=always(FAIL), **options)
    game.foe("Orc", "weapon sword, injuries 2")
    game.do(RULES.check, game["Orc"], Check(ability="str"))
    assert game.last(Checked).roll.difficulty == added
    game.do(fights.join, game["Bo"])
    game.as_gm().begin()
    game.attack("Orc", "Bo")
    assert game.last(Attacked).roll.difficulty == 1 + added
    assert "4 Injuries" not in game.told(PLAYERS)
