"""In every game: healing those who need none, and the spellings of conditions."""

import pytest

from tests.support.mapped_table import PLAIN
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import actions, attacks, conditions
from turnkeeper_rules.core.interface.values import Attack, Heal
from turnkeeper_rules.refusal import Refused

WORD = "; counter Slots: 2; action Word: heals 1d4+3, uses Slots"


def party(ruleset, more=WORD):
    game = ScriptedTable(RULESETS[ruleset], lambda sides: 2)
    game.create("Ada", PLAIN[ruleset] + (more if ruleset == "d20" else ""))
    game.create("Bo", PLAIN[ruleset])
    return game


def heal_both(game):
    game.do(actions.heal_each, game["Ada"], [game["Ada"], game["Bo"]], Heal(means="Word"))


@pytest.mark.parametrize("ruleset", PLAIN)
def test_healing_that_helps_nobody_is_refused(ruleset):
    with pytest.raises(Refused, match="Ada and Bo need no healing"):
        heal_both(party(ruleset))


def test_no_use_is_spent_on_the_unhurt():
    game = party("d20")
    game.table.rules.set_stats(game.table, game["Bo"], {"hp": 1})
    heal_both(game)
    assert (game["Ada"].sheet.used, game["Bo"].sheet.hp) == ({"Slots": 1}, 6)
    assert "Ada needs no healing" in game.told()


def test_an_area_of_healing_that_helps_nobody_is_refused():
    game = party("d20", f"{WORD}, radius 30")
    with pytest.raises(Refused, match="Bo needs no healing"):
        game.do(attacks.attack_group, game["Ada"], [game["Bo"]], Attack(weapon="Word"))


@pytest.mark.parametrize("ruleset", PLAIN)
@pytest.mark.parametrize(
    ("typed", "name"),
    [("Sleeping", "asleep"), ("knocked out", "unconscious"), ("demoralised", "demoralized")],
)
def test_an_everyday_spelling_is_the_condition_that_has_rules(ruleset, typed, name):
    game = party(ruleset)
    game.do(conditions.add, game["Bo"], typed)
    assert game["Bo"].has(name)
    assert conditions.find(game["Bo"], typed) == name
