"""What players are told of a foe whose stats are hidden."""

from tests.support.scripted_dummies import FAIL, ScriptedDummies, always
from turnkeeper_rules.core.combat import actions
from turnkeeper_rules.core.interface.values import Check
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.games.dummies.combat import morale


def against(stats, die):
    game = ScriptedDummies(die).as_gm()
    game.join("Ada", "fighting 3, weapon sword, max_injuries 9")
    game.foe("Bandit", f"weapon sword, {stats}")
    return game


def rolls_of(stats):
    game, told = against(stats, always(3)), []
    game.attack("Bandit", "Ada")
    told.append(game.told(PLAYERS))
    game.do(actions.check, game["Bandit"], Check(ability="str", skill="climbing"))
    told.append(game.told(PLAYERS))
    game.do(morale.check, [game["Bandit"]])
    return [*told, game.told(PLAYERS)]


def test_foes_with_different_skills_read_alike():
    told = rolls_of("str 9, fighting 1")
    assert told == rolls_of("str 15, fighting 4, morale 3, climbing 2")
    assert "with sword: 3 — success" in told[0]


def test_a_foe_that_dies_is_not_first_called_down():
    game = against("str 9", always(FAIL))
    game.damage("Bandit", "3 injuries")
    assert game.told(PLAYERS).splitlines()[0] == "💥 Bandit takes 3 Injuries."
    assert game["Bandit"].has("dead")
