"""Saves past the last Injury slot, healing, and checks of movement."""

from fractions import Fraction

import pytest

from tests.support.scripted_dummies import FAIL, PASS, RULES, always, duel
from turnkeeper_rules.core.combat import actions
from turnkeeper_rules.core.interface.values import Attack, Check, Heal
from turnkeeper_rules.core.model import sheets
from turnkeeper_rules.core.odds.branches import every_outcome
from turnkeeper_rules.refusal import Refused


@pytest.mark.parametrize(
    ("before", "amount", "faces", "ends"),
    [
        (3, "3 injuries", [PASS] * 3, "unconscious"),
        (3, "3 injuries", [PASS, FAIL], "dead"),
        (0, "3 injuries", [PASS], "unconscious"),
        (2, "2 injuries", [PASS, FAIL], "dead"),
        (3, "9 afflictions", [PASS] * 2, "unconscious"),
    ],
)
def test_each_injury_from_the_last_slot_on_forces_a_save(before, amount, faces, ends):
    game = duel(target=f"injuries {before}")
    game.damage("Bo", amount, *faces)
    assert [each.name for each in game["Bo"].conditions] == [ends]


def test_a_million_injuries_are_not_a_million_saves():
    game = duel(target="str 20", die=always(1))
    game.damage("Bo", "1000000 injuries")
    assert len(game.table.dice.faces) == 100


def test_the_exact_chance_of_death_counts_every_save():
    game = duel("weapon firearm", "injuries 2, weapon standard")

    def kills(dice):
        table = game.table.copy(dice)
        RULES.resolve_attack(table, game["Ada"], game["Bo"], Attack(distance=0))
        return table.creatures["Bo"].has("dead")

    assert sum(chance for dead, chance in every_outcome(kills) if dead) == Fraction(1, 2) * (
        1 - Fraction(1, 2) ** 2
    )


@pytest.mark.parametrize(
    ("edits", "injuries"),
    [
        (["max_injuries 1", "max_injuries 3"], 2),
        (["max_injuries 1", "str 9", "max_injuries 2"], 2),
        (["max_injuries 1", "injuries 0", "max_injuries 3"], 0),
    ],
)
def test_changing_the_slots_heals_no_injury(edits, injuries):
    game = duel(target="injuries 2")
    for edit in edits:
        game.do(sheets.edit, game["Bo"], RULES.stats.parse(edit))
    assert game.harm("Bo") == (injuries, 0)


def test_a_player_names_what_heals():
    game = duel(target="injuries 2")
    with pytest.raises(Refused, match="“with”"):
        game.do(actions.heal, game["Ada"], game["Bo"], Heal())
    game.do(actions.heal, game["Ada"], game["Bo"], Heal(means="a poultice"))
    game.as_gm().do(actions.heal, game["Ada"], game["Bo"], Heal())
    assert game.harm("Bo") == (0, 0)


def test_healing_reports_what_was_healed():
    game = duel(target="injuries 1").as_gm()
    game.do(actions.heal, None, game["Bo"], Heal(amount="9 injuries"))
    assert "of 1 Injury: 0/3" in game.told()
    game.do(actions.heal, None, game["Bo"], Heal(amount="9 injuries"))
    assert "but it changes nothing: 0/3" in game.told()


def check(game, skill, *faces, movement=None):
    asked = Check(ability="str", skill=skill, extras={"movement": movement})
    game.do(actions.check, game["Ada"], asked, faces=faces)
    return game.told()


@pytest.mark.parametrize("skill", ["climbing", "Rock Climbing", "swim", "jumping", "run", "diving"])
def test_a_skill_of_movement_implies_it(skill):
    told = check(duel("armor heavy"), skill)
    assert "failure" in told
    assert "counts as movement" in told
    assert "1 own light armor" in check(duel("armor light"), skill, PASS, PASS)


@pytest.mark.parametrize(
    ("skill", "movement"),
    [("climbing", False), ("swimming", False), ("runes", None), ("divination", None)],
)
def test_other_checks_are_not_movement(skill, movement):
    told = check(duel("armor heavy"), skill, PASS, movement=movement)
    assert "success" in told
    assert "movement" not in told
