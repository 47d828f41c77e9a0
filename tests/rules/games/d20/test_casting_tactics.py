"""What the bot casts when it plays a caster."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.map import editing
from turnkeeper_rules.core.model.maps import BattleMap, Square
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.d20.combat import damage

HERO = "hp 40, ac 14, int 16, level 5, slots 2/2/2; action Sword: +4, 2d8+4 slashing"


def fight(spells, slots="4/3/3", heroes=("Ada", "Bo", "Cy"), hero=HERO):
    game = ScriptedTable(RULESETS["d20"], lambda sides: 10 if sides == 20 else 2)
    game.table.controller = Controller.GM
    game.foe("Mage", f"hp 40, ac 12, int 17, init +9, level 9, slots {slots}; spells {spells}")
    for name in heroes:
        game.join(name, hero)
    game.begin()
    return game


def turn(game, name="Mage"):
    game.do(turns.hand_to, game[name])
    game.do(take_turn, game[name], Orders())
    return game.told()


def test_a_mage_opens_with_a_fireball_that_spares_its_ally():
    game = fight("Fire Bolt, Magic Missile, Mirror Image, Fireball, Light, Conjure Elemental")
    game.foe("Guard", "hp 11, ac 16")
    game.table.map = BattleMap(terrain=editing.open_floor(30, 20))
    for name, x, y in (
        ("Mage", 1, 9),
        ("Guard", 14, 9),
        ("Ada", 15, 9),
        ("Bo", 17, 8),
        ("Cy", 17, 9),
    ):
        editing.place(game.table, [game[name]], Square(x, y))
    assert "Fireball" in turn(game)
    assert [game[name].sheet.hp for name in ("Guard", "Ada", "Bo", "Cy")] == [11, 24, 24, 24]


def test_a_mage_falls_back_on_cantrips():
    game = fight("Fire Bolt, Fireball", "0/0/1")
    assert "Fireball" in turn(game)
    assert "Fire Bolt" in turn(game)


def test_a_high_slot_does_not_go_on_a_trifle_or_on_a_long_casting():
    game = fight("Fire Bolt, Magic Missile, Conjure Elemental", "0/0/0/0/1")
    turn(game)
    assert not game["Mage"].sheet.used


def test_a_caster_holds_a_foe_and_keeps_its_concentration():
    game = fight("Hold Person, Slow, Fire Bolt")
    turn(game)
    held = game["Mage"].conditions
    assert [condition.name for condition in held] == ["concentrating"]
    assert "Fire Bolt" in turn(game)
    assert game["Mage"].conditions[0].cause == held[0].cause


def test_a_caster_summons():
    assert "Dire Wolf 2 joins" in turn(fight("Conjure Animals"))


def test_a_mage_casts_shield_and_counterspell():
    game = fight("Shield, Counterspell", hero=f"{HERO}; spells Fireball")
    game.do(attacks.attack_once, game["Ada"], game["Mage"], Attack(weapon="Sword"))
    game.do(turns.hand_to, game["Mage"])
    game.do(attacks.attack_group, game["Bo"], [game["Mage"]], Attack(weapon="Fireball"))
    assert (game["Mage"].sheet.hp, game["Mage"].sheet.used) == (40, {"Slots 1": 1, "Slots 3": 1})


def test_a_fallen_troll_is_burnt():
    game = fight("Fire Bolt, Ray of Frost", heroes=["Ada"])
    regenerates = "passive, regenerates 10 (stopped by acid or fire, even at 0 HP)"
    game.join("Troll", f"hp 30, ac 10; action Mending: {regenerates}", "trolls")
    game.do(damage.deal, game["Ada"], "99")
    game.do(damage.deal, game["Troll"], "30")
    assert "Fire Bolt" in turn(game)
    assert not game.table.rules.will_rise(game["Troll"])


@pytest.mark.parametrize("gift", ["Light", "Darkvision", "True Seeing", "Daylight"])
def test_light_and_senses_are_never_given_to_a_foe(gift):
    game = fight(f"Fire Bolt, {gift}", "1/1/1/1/1/1", ["Ada"], "hp 1000, ac 14")
    assert "Fire Bolt" in turn(game)
    assert not game["Ada"].conditions


def test_a_touch_whose_effect_is_left_to_the_gm_comes_before_a_punch():
    game = ScriptedTable(RULESETS["d20"], lambda sides: sides, style="osr")
    game.table.controller = Controller.GM
    game.foe("Shade", "hp 12, ac 15; action Touch: +3; note Touch: Drains one level")
    game.join("Ada", "hp 10, ac 12")
    game.begin()
    assert "Touch" in turn(game, "Shade")
    assert game["Ada"].sheet.hp == 10
