"""Monsters that stay on a map between fights."""

from dataclasses import replace

import pytest

from tests.support.mapped_table import MappedTable, floor
from turnkeeper_rules.core.combat import attacks, conditions, fights, turns
from turnkeeper_rules.core.gear import pile
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.state import Fight
from turnkeeper_rules.refusal import Refused


def after_a_fight(ruleset):
    game = MappedTable(floor(4, 1), ruleset)
    game.put("Ada", "A1"), game.put_foe("Ogre", "B1", hidden=True), game.put_foe("Imp", "C1")
    game.start("Ada")
    game.do(fights.end)
    return game


def open_fight(table):
    table.fight = Fight()
    fights.call_in(table)


@pytest.mark.parametrize("ruleset", ["dance", "dummies", "d20"])
def test_only_the_hidden_stay_and_they_are_no_captives(ruleset):
    game = after_a_fight(ruleset)
    assert ([*game.table.creatures], game.at("Ogre")) == (["Ada", "Ogre"], "B1")
    assert ("Ogre" in game.told(), "Ogre" in game.told(PLAYERS)) == (True, False)
    assert not game.table.is_captive(game["Ogre"])
    game.do(open_fight)
    assert (game.table.fight.members, game.told(PLAYERS)) == (("Ogre",), "")


def test_a_player_cannot_attack_one_until_there_is_a_fight():
    game = after_a_fight("d20")
    game.do(turns.reveal, game["Ogre"])
    with pytest.raises(Refused, match="in no fight yet"):
        game.do(attacks.attack_once, game["Ada"], game["Ogre"], Attack())


def test_one_that_dies_between_fights_is_loot_and_joins_none():
    game = after_a_fight("d20")
    game.table.set_items(game["Ogre"], [game.table.rules.item_type(name="ruby")])
    game.do(turns.reveal, game["Ogre"])
    game.table.put(replace(game["Ogre"], sheet=replace(game["Ogre"].sheet, hp=0)))
    game.do(conditions.inflict, game["Ogre"], conditions.DEAD)
    assert [item.name for item in pile.within_reach(game.table, game["Ada"])] == ["ruby"]
    game.do(open_fight)
    assert (game.table.fight.members, [item.name for item in game.table.pile]) == ((), ["ruby"])


@pytest.mark.parametrize("ruleset", ["dance", "dummies", "d20"])
@pytest.mark.parametrize("when", ["in the fight", "off the map", "afterwards"])
def test_one_that_dies_unseen_leaves_only_its_gear(ruleset, when):
    game = MappedTable(floor(4, 1), ruleset)
    game.put("Ada", "A1"), game.put_foe("Spy", "B1", hidden=True)
    game.table.set_items(game["Spy"], [game.table.rules.item_type(name="ruby")])
    game.start("Ada")
    if when == "off the map":
        game.table.map = None
    if when == "afterwards":
        game.do(fights.end)
    game.do(conditions.kill, game["Spy"])
    game.do(open_fight if when == "afterwards" else fights.end)
    assert ([*game.table.creatures], [item.name for item in game.table.pile]) == (["Ada"], ["ruby"])
    assert "Spy" not in game.told(PLAYERS)
