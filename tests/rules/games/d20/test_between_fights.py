"""Experience and hit dice."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.core.combat import conditions, fights, retreat
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.core.model.state import PARTY
from turnkeeper_rules.games.d20 import rest
from turnkeeper_rules.games.d20.actions import uses
from turnkeeper_rules.games.d20.characters import experience, hit_dice
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.refusal import Refused

OGRE = "hp 10, ac 10, cr 2"


def fight():
    game = ScriptedTable(RULESET, lambda sides: sides // 2)
    game.join("Ada", "fighter 1")
    game.join("Pip", "rogue 5")
    game.foe("Ogre", OGRE)
    game.foe("Chief", OGRE)
    game.begin()
    return game


def hurt(game, name, amount=500):
    game.do(RULESET.damage, game[name], str(amount))


def xp(game):
    return [game[name].sheet.number("xp") for name in ("Ada", "Pip")]


def test_the_defeated_are_shared_out_on_top_of_the_xp_of_a_level():
    game = fight()
    hurt(game, "Ogre")
    game.do(fights.end)
    assert xp(game) == [225, 6500 + 225]
    assert "Ada and Pip each gain 225 XP, of the fight's 450." in game.told(PLAYERS)


@pytest.mark.parametrize(("way", "share"), [("slain", 225), ("fled", 225), ("removed", None)])
def test_a_foe_that_leaves_early_counts_once_if_it_was_defeated(way, share):
    game = fight()
    if way == "slain":
        hurt(game, "Ogre")
    game.do(fights.leave, game["Ogre"], fled=way == "fled")
    game.do(fights.end)
    assert xp(game)[0] == share


def test_one_who_gives_up_counts_and_a_level_is_offered():
    game = fight()
    hurt(game, "Ogre")
    game.do(conditions.inflict, game["Chief"], conditions.SURRENDERED)
    game.do(fights.end)
    assert "Ada has 450 XP, enough for level 2" in game.told()
    assert "Pip has" not in game.told()


def test_a_hidden_monster_changes_nothing_that_players_see():
    told = []
    for has_lurker in (False, True):
        game = fight()
        if has_lurker:
            game.foe("Lurker", OGRE, hidden=True)
            hurt(game, "Lurker")
            assert game["Lurker"].hidden
        hurt(game, "Ogre")
        game.do(fights.end)
        told.append((game.told(PLAYERS), xp(game)))
    assert told[0] == told[1]


def test_those_who_retreat_keep_their_share_and_the_dead_have_none():
    game = fight()
    hurt(game, "Ogre")
    hurt(game, "Pip")
    game.do(retreat.leave, PARTY)
    game.do(fights.end)
    assert xp(game) == [450, None]


def test_a_hireling_takes_a_share_and_a_sheet_with_no_class_stays_as_it_is():
    game = fight()
    before = game.join("Porter", "hp 5, ac 10", player=None) or game["Porter"].sheet
    hurt(game, "Ogre")
    game.do(fights.end)
    assert (xp(game)[0], game["Porter"].sheet) == (150, before)
    game.do(experience.award, [game["Porter"]], 40)
    assert game["Porter"].sheet.stats["xp"] == 40


@pytest.mark.parametrize("options", [{"xp": False}, {"style": "osr"}])
def test_no_xp_is_shared(options):
    game = fight()
    game.table.options = options
    hurt(game, "Ogre")
    game.do(fights.end)
    assert xp(game) == [None, None]


def dice_left(game):
    return [uses.left(game["Ada"], f"Hit Dice d{sides}") for sides in (10, 6)]


def test_hit_dice_heal_the_largest_first_and_half_come_back():
    game = ScriptedTable(RULESET)
    game.create("Ada", "fighter 2, wizard 3, con 14, hp 1, max_hp 90")
    with pytest.raises(Refused, match="short rest is over"):
        game.do(hit_dice.spend, game["Ada"])
    game.do(rest.take, [game["Ada"]], "short")
    for face in (10, 9, 6, 5, 4):
        game.do(hit_dice.spend, game["Ada"], faces=[face])
    assert game.die.sides == [10, 10, 6, 6, 6]
    assert game["Ada"].sheet.hp == 1 + 34 + 5 * 2
    with pytest.raises(Refused, match="no hit dice left"):
        game.do(hit_dice.spend, game["Ada"])
    for expected in ([2, 0], [2, 2], [2, 3]):
        game.do(rest.take, [game["Ada"]], "long")
        assert dice_left(game) == expected


def test_a_fight_ends_the_time_for_hit_dice():
    game = ScriptedTable(RULESET, lambda sides: 1)
    game.join("Ada", "fighter 2, hp 1, max_hp 20")
    game.do(rest.take, [game["Ada"]], "short")
    game.begin()
    for _ in range(2):
        with pytest.raises(Refused, match="short rest is over"):
            game.do(hit_dice.spend, game["Ada"])
        if game.table.fight:
            game.do(fights.end)
