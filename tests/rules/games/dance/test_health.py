"""Waived fumbles, changes of the maximum, and what healing reports."""

from dataclasses import replace

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.core.combat import actions, attacks, conditions
from turnkeeper_rules.core.combat.amounts import Amount
from turnkeeper_rules.core.interface.values import Attack, Heal
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.model.events import GM
from turnkeeper_rules.core.model.table import Controller
from turnkeeper_rules.games.dance import combat, taunts
from turnkeeper_rules.games.dance.events import Healed
from turnkeeper_rules.games.dance.ruleset import RULESET
from turnkeeper_rules.games.dance.sheet import Fumble
from turnkeeper_rules.refusal import Refused


def played(*steps):
    """Rook has 14 HP and fumbles for 4. A number is damage or healing, and other text an edit."""
    game = ScriptedTable(RULESET, eight_percent=True, psychological_warfare=True)
    game.table.controller = Controller.GM
    game.create("Rook", "kick 4, bad 2, smart 0")
    game.create("Vex", "kick 3, bad 2, smart 10")
    for step in steps:
        play(game, step)
    return game


def play(game, step):
    rook = game["Rook"]
    if step == "fumble":
        game.do(attacks.attack_once, rook, game["Vex"], Attack(), faces=[1])
    elif step == "taunt":
        game.do(taunts.taunt, game["Vex"], rook, faces=[12])
    elif isinstance(step, str):
        game.do(sheets.edit, rook, RULESET.stats.parse(step))
    elif step < 0:
        game.do(RULESET.damage, rook, str(-step))
    else:
        game.do(actions.heal, None, rook, Heal(amount=str(step)))


def state(game):
    return game["Rook"].sheet.hp, {each.name for each in game["Rook"].conditions}


@pytest.mark.parametrize(
    ("steps", "hp", "borne"),
    [
        (["fumble", -14], 0, {"unconscious"}),
        (["fumble", -12], 2, set()),
        (["fumble", -20, 3], 3, set()),
        (["fumble", 4, -5], 9, set()),
        ([-12, "fumble", -1], 1, set()),
        (["fumble", "hp 7"], 7, set()),
        (["fumble", "bad 4"], 16, set()),
        (["fumble", "taunt", -6], 8, set()),
        (["fumble", -6, "taunt"], 8, set()),
        (["fumble", "taunt", -10], 4, {"demoralized"}),
        (["fumble", "taunt", -9, 9], 14, {"demoralized"}),
        (["fumble", -9, 9, "taunt"], 14, set()),
    ],
)
@pytest.mark.parametrize("moved", [False, True])
def test_a_lifted_fumble_is_as_if_it_had_never_been(steps, hp, borne, moved):
    game = played(*steps)
    game.do(combat.move_fumble, game["Rook"], 1, game["Vex"] if moved else None)
    assert state(game) == state(played(*(each for each in steps if each != "fumble")))
    assert state(game) == (hp, borne)
    assert game["Vex"].sheet.hp == (10 if moved else 14)


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_two_fumbles_can_be_waived_in_either_order(order):
    game = played(-9, "fumble", "fumble", -3)
    for number, hp in zip(order, (0, 2), strict=True):
        game.do(combat.move_fumble, game["Rook"], number, None)
        assert game["Rook"].sheet.hp == hp


def test_a_waiver_leaves_the_gms_own_condition():
    game = played("fumble")
    game.do(conditions.add, game["Rook"], "demoralized")
    game.do(combat.move_fumble, game["Rook"], 1, None)
    assert state(game) == (14, {"demoralized"})


@pytest.mark.parametrize(("later", "hp"), [((), 14), ((-14,), 0)])
def test_a_fumble_stored_by_the_release_can_be_waived(later, hp):
    game = played(-4)
    game.table.set_sheet(
        game["Rook"], replace(game["Rook"].sheet, fumbles=(Fumble(1, 4, 4, False),), fumbled=1)
    )
    for step in later:
        play(game, step)
    game.do(combat.move_fumble, game["Rook"], 1, None)
    assert game["Rook"].sheet.hp == hp


def test_a_fumble_long_past_is_settled():
    game = played("fumble", *[-1, 1] * 60)
    assert game["Rook"].sheet.hp_changes == ()
    with pytest.raises(Refused, match="settled"):
        game.do(combat.move_fumble, game["Rook"], 1, None)


@pytest.mark.parametrize(
    ("steps", "hp"),
    [
        ([-4, "bad -2", "bad 2"], 10),
        ([-2, "bad -2", "bad -4", "kick 1", "bad 2"], 12),
        ([-4, "fragile 4", "fragile 0"], 10),
        ([-2, "bad -2", -3, "bad 2"], 7),
        ([-4, "bad -2", 4, "bad 2"], 14),
        (["bad -2", "bad 2"], 14),
        ([-14, "bad 9"], 0),
    ],
)
def test_changing_the_maximum_heals_no_wound(steps, hp):
    assert played(*steps)["Rook"].sheet.hp == hp


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([-2, 9], "for 2 of 9: 14/14"),
        ([9], "but it changes nothing: 14/14"),
        ([-9, 9], "for 9: 14/14"),
    ],
)
def test_healing_reports_what_was_healed(steps, words):
    assert words in played(*steps).told()


def test_a_healing_stored_by_the_release_reads_as_it_did():
    game = played()
    stored = Healed(None, game.table.ref(game["Rook"]), None, Amount(9), 14, 14)
    assert "for **9**: 14/14" in stored.describe(GM)


@pytest.mark.parametrize(("later_damage", "actions_back"), [(0, 4), (9, 0)])
def test_a_waived_fumble_gives_back_the_actions_that_it_cost(later_damage, actions_back):
    game = ScriptedTable(RULESET, eight_percent=True)
    game.join("Rook", "kick 4, bad 2, smart 0, hp 3")
    game.join("Vex", "kick 3, bad 2, smart 1")
    game.begin(12, 1)
    play(game, "fumble")
    game.done()
    assert game.up == {"Vex": 3}
    game.table.controller = Controller.GM
    if later_damage:
        play(game, -later_damage)
        play(game, 5)
    game.do(combat.move_fumble, game["Rook"], 1, None)
    game.done()
    assert game.up == {"Rook": 3 + actions_back}
    game.done()
    game.done()
    assert game.up == {"Rook": 3}
