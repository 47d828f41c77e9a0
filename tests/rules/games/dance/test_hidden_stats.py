"""What players are told of the rolls of a foe whose stats are hidden."""

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.core.combat import attacks, conditions
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.dance import combat, taunts
from turnkeeper_rules.games.dance.ruleset import RULESET


@pytest.fixture
def game():
    options = dict.fromkeys(("psychological_warfare", "eight_percent", "dice_addict"), True)
    game = ScriptedTable(RULESET, **options)
    game.table.controller = Controller.GM
    game.join("Brak", "kick 4, bad 3, smart 2")
    game.join("Mira", "kick 3, bad 2, smart 5")
    game.foe("Imp", "kick 3, bad 0, smart 7")
    return game


def test_a_taunt_keeps_the_foes_smart_ass_out_of_every_total(game):
    game.do(taunts.taunt, game["Imp"], game["Brak"], faces=[5])
    assert game.told(PLAYERS) == "🗯️ Imp taunts Brak (fear): 12 against Emotional Armor 8 — hit"
    assert "for 7 Emotional Damage, 7 in all" in game.told()
    game.do(taunts.taunt, game["Mira"], game["Brak"], faces=[9])
    assert game.told(PLAYERS).endswith("hit for 5 Emotional Damage")
    notes = [RULESET.notes(game.table, game["Brak"], viewer) for viewer in (PLAYERS, GM)]
    assert notes == [["fear ?"], ["fear 12"]]


@pytest.mark.parametrize(
    ("faces", "told"),
    [
        ([2], "5 against Armor 9 — miss"),
        ([8, 1, 1], "11 against Armor 9 — hit\n💥 Brak takes 2 damage: 13/15 HP."),
        ([1], "a natural 1 against Armor 9 — fumble!\n💥 Imp takes damage: hurt."),
    ],
)
def test_an_attack_shows_neither_the_foes_bonus_nor_its_dice(game, faces, told):
    game.do(attacks.attack_once, game["Imp"], game["Brak"], Attack(), faces=faces)
    assert game.told(PLAYERS).startswith(f"⚔️ Imp attacks Brak: {told}")


def test_a_kill_check_shows_only_its_total(game):
    game.do(conditions.inflict, game["Brak"], conditions.UNCONSCIOUS)
    game.do(combat.kill_check, game["Imp"], game["Brak"], faces=[1])
    assert "on Brak: 4 against Combat Kick Ass 4" in game.told(PLAYERS)


def test_a_foe_that_falls_is_said_to_once(game):
    game.do(RULESET.damage, game["Imp"], "20")
    assert game.told(PLAYERS).splitlines()[0] == "💥 Imp takes 20 damage."
