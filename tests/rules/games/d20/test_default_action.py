"""The action of an attack that names none never spends anything."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.core.combat import attacks, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.d20 import editing
from turnkeeper_rules.games.d20.actions import choosing
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.refusal import Refused

ACTIONS = {
    "Fireball": "DC 15 dex, 8d6 fire, half, radius 20, range 150, uses Slots",
    "Breath": "DC 15 dex, 8d6 fire, cone 15, recharge 5",
    "Gust": "DC 15 str, 3d6 thunder, cube 15",
    "Mend": "heals 9d8",
    "Staff": "+1, 1d10 bludgeoning",
    "Bolt": "+5, 1d10 fire, range 120",
    "Maul": "+str+2, 2d6+str bludgeoning",
    "Spike": "+9, 3d8 piercing, range 60, 24 per long rest",
    "Jab": "+0, 1 piercing",
    "Flurry": "3 Spike or 2 Jab",
    "Volley": "2 Spike",
}


def fight(*names):
    game = ScriptedTable(RULESET, lambda sides: 2)
    actions = "".join(f"; action {name}: {ACTIONS[name]}" for name in names)
    game.join("Ada", f"hp 20, ac 10, str 18; counter Slots: 2{actions}")
    game.foe("Ogre", "hp 99, ac 1")
    game.begin()
    game.do(turns.hand_to, game["Ada"])
    return game


@pytest.mark.parametrize(
    ("names", "default"),
    [
        ("Fireball Bolt", "Bolt"),
        ("Breath Mend Jab", "Jab"),
        ("Staff Bolt", "Bolt"),
        ("Bolt Maul", "Maul"),
        ("Gust Jab", "Jab"),
        ("Fireball Gust", "Gust"),
        ("Maul Spike Jab Flurry", "Flurry"),
        ("Spike Volley Staff", "Staff"),
        ("Fireball Breath", "unarmed"),
    ],
)
def test_it_is_the_best_free_one_by_command_and_by_orders(names, default):
    game = fight(*names.split())
    assert RULESET.default_weapon(game["Ada"]) == default
    game.do(attacks.attack_once, game["Ada"], game["Ogre"], Attack())
    assert default in game.told()
    game.do(turns.hand_to, game["Ada"])
    game.do(take_turn, game["Ada"], Orders())
    assert default in game.told()
    assert game["Ada"].sheet.used == {}


def test_a_multiattack_that_is_named_may_spend():
    game = fight("Spike", "Jab", "Flurry")
    game.do(attacks.attack_once, game["Ada"], game["Ogre"], Attack(weapon="Flurry"))
    assert game["Ada"].sheet.used == {"Spike": 3}


def test_a_player_chooses_it_for_as_long_as_it_is_free():
    game = fight("Fireball", "Staff", "Bolt", "Mend")

    def default_after(rule, *arguments):
        game.do(rule, game["Ada"], *arguments)
        return RULESET.default_weapon(game["Ada"])

    assert default_after(choosing.set_default, "sta") == "Staff"
    assert default_after(choosing.set_default, "Best") == "Bolt"
    assert default_after(choosing.set_default, "Staff") == "Staff"
    assert default_after(editing.save_action, "Staff", "+9, 9d6 force, uses Slots") == "Bolt"
    for name in ("Fireball", "Mend"):
        with pytest.raises(Refused, match=f"uses nothing up, and {name} is not"):
            default_after(choosing.set_default, name)
