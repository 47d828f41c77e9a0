"""Spells and features that a sheet holds by name."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.compendium import numbers
from turnkeeper_rules.refusal import Refused

MAGE = "hp 30, ac 12, int 18, level 7, casts int, slots 2/0/1/1; spells "


def mage(spells):
    game = ScriptedTable(RULESETS["d20"], lambda sides: 1 if sides < 20 else 10)
    game.table.controller = Controller.GM
    game.join("Ada", MAGE + spells)
    game.foe("Ogre", "hp 99, ac 10")
    game.begin()
    return game


def cast(game, spell, on="Ogre"):
    how, ada = Attack(weapon=spell), game["Ada"]
    if game.table.rules.takes_group(ada, how):
        game.do(attacks.attack_group, ada, [game[on]], how)
    else:
        game.do(attacks.attack_once, ada, game[on], how)
    return game.told()


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("{8+up}d6", "11d6"),
        ("{1+up/2}d8+{mod}", "2d8-1"),
        ("for {slot | 1: 1 hour, 3: 8 hours, 5: 24 hours}", "for 8 hours"),
    ],
)
def test_braces(text, filled):
    assert numbers.filled(text, {"up": 3, "slot": 4, "mod": -1}) == filled


def test_a_spell_takes_the_lowest_slot_that_is_left_and_scales():
    game = mage("fireball")
    assert "against 15" in cast(game, "Fireball")
    assert "Fireball (level 4)" in cast(game, "Fireball")
    assert game["Ogre"].sheet.hp == 99 - 8 - 9
    assert library.slots_left(game["Ada"]) == {1: 2, 3: 0, 4: 0}
    with pytest.raises(Refused, match="no Slots 3 left"):
        cast(game, "Fireball")


def test_a_cantrip_scales_with_its_caster():
    assert library.of(mage("Fire Bolt")["Ada"]).texts["Fire Bolt"].startswith("level 0, +7, 2d10")


def test_a_spell_with_uses_of_its_own_takes_no_slot():
    game = mage("Fireball (1/day)")
    cast(game, "Fireball")
    assert library.slots_left(game["Ada"]) == {1: 2, 3: 1, 4: 1}
    with pytest.raises(Refused, match="no Fireball left"):
        cast(game, "Fireball")


def test_a_condition_can_grant_an_action():
    game = mage("Spiritual Weapon")
    assert "Spiritual Strike" not in library.actions(game["Ada"])
    cast(game, "Spiritual Weapon")
    assert "with Spiritual Strike" in cast(game, "Spiritual Strike")


def test_an_unknown_spell_gets_the_nearest_names():
    with pytest.raises(Refused, match="Fireball"):
        mage("Firebal1")
