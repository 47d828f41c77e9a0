"""Rules and tactics that the two editions share, and what 2024 gives by default."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks, conditions, turns
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.state import Orders
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.core.tactics.turn import take_turn
from turnkeeper_rules.games.d20.actions import library
from turnkeeper_rules.games.d20.compendium import monsters
from turnkeeper_rules.games.d20.reading.stat_list import STATS


def fight(stats, style="2024"):
    game = ScriptedTable(RULESETS["d20"], lambda sides: 10 if sides == 20 else 2, style=style)
    game.table.controller = Controller.GM
    game.join("Ada", "hp 300, ac 12, init +20; action Sword: +5, 2d8 slashing")
    game.foe("It", stats)
    game.begin()
    return game


def monster(name, edition=""):
    return STATS.write(monsters.stats_of(name, edition))


def five_turns(game):
    for _ in range(5):
        game.do(turns.hand_to, game["It"])
        game.do(take_turn, game["It"], Orders())
        yield game.told()


def test_sunlight_burns_a_vampire_of_2014():
    game = fight(monster("Vampire Spawn"), "5e")
    game.do(conditions.add, game["It"], "in sunlight")
    game.do(turns.hand_to, game["It"])
    assert game["It"].sheet.max_hp - game["It"].sheet.hp == 20


def test_a_close_hit_on_the_petrified_is_not_critical_in_2014():
    game = fight("hp 50, ac 10", "5e")
    game.do(conditions.add, game["It"], "petrified")
    game.do(attacks.attack_once, game["Ada"], game["It"], Attack())
    assert game["It"].sheet.hp == 48


@pytest.mark.parametrize(("style", "edition"), [("5e", ""), ("2024", "2024")])
def test_an_imp_with_a_foe_at_hand_stings_every_turn(style, edition):
    assert all("Sting" in told for told in five_turns(fight(monster("Imp", edition), style)))


def test_the_bot_calls_one_steed():
    assert sum("uses Find Steed" in told for told in five_turns(fight("class paladin 9"))) == 1


def test_a_steed_of_another_kind_takes_the_place_of_the_first():
    game = fight("class paladin 9")
    for kind in ("fey", "fiend"):
        game.do(turns.hand_to, game["It"])
        game.do(attacks.attack_group, game["It"], [], Attack(weapon=f"Find Steed ({kind})"))
    assert [c.name for c in game.table.fighters if "Steed" in c.name] == ["Fiend Steed"]


@pytest.mark.parametrize("level", [5, 20])
def test_magic_initiate_gives_a_wizard_a_spell_for_a_fight(level):
    game = fight(f"class wizard {level}, background sage")
    actions = library.actions(game["It"]).items()
    assert any(name.startswith(("False Life", "Chromatic Orb", "Ice Knife")) for name, _ in actions)
