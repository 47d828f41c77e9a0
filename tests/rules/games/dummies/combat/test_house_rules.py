from fractions import Fraction

import pytest

from tests.support.scripted_dummies import FAIL, PASS, RULES, ScriptedDummies, always, chance, duel
from turnkeeper_rules.core.combat import actions
from turnkeeper_rules.core.interface.values import Check, Heal
from turnkeeper_rules.games.dummies.combat import house_rules
from turnkeeper_rules.games.dummies.combat.events import Checked
from turnkeeper_rules.refusal import Refused


def check_chance(score, net, **options):
    skill, difficulty = max(net, 0), max(-net, 0)
    table = ScriptedDummies(**options).table
    return chance(table, lambda table: house_rules.check(table, score, skill, difficulty).passed)


@pytest.mark.parametrize(
    ("score", "net", "expected"),
    [
        (10, 0, "1/2"),
        (10, -1, "1/4"),
        (10, -2, "1/8"),
        (10, 1, "3/4"),
        (10, 2, "7/8"),
        (12, -1, "9/25"),
        (12, 1, "21/25"),
        (1, 0, "1/20"),
        (20, -1, "1"),
    ],
)
def test_best_die_chances(score, net, expected):
    assert check_chance(score, net) == Fraction(expected)


@pytest.mark.parametrize(
    ("score", "net", "twentieths"),
    [(10, 0, 10), (10, -1, 8), (10, 2, 14), (10, -4, 2), (10, -5, 1), (10, -9, 1), (20, 0, 19)],
)
def test_flat_chances_with_a_1_and_a_20_always_deciding(score, net, twentieths):
    assert check_chance(score, net, check="flat") == Fraction(twentieths, 20)


def test_an_absurd_difficulty_throws_a_bounded_number_of_dice():
    roll = house_rules.check(ScriptedDummies(always(5)).table, 10, 0, 10**9)
    assert len(roll.faces) == 100


@pytest.mark.parametrize(
    ("amount", "options", "harm"),
    [
        ("3 afflictions", {}, (0, 3)),
        ("4 afflictions", {}, (1, 0)),
        ("9 Afflictions", {}, (2, 1)),
        ("1 injury, 2 aff", {}, (1, 2)),
        ("2injuries", {}, (2, 0)),
        ("5 afflictions", {"afflictions_per_injury": 2}, (2, 1)),
    ],
)
def test_afflictions_turn_into_injuries(amount, options, harm):
    game = duel(**options)
    game.damage("Bo", amount)
    assert game.harm("Bo") == harm


def test_damage_may_be_rolled():
    game = duel()
    game.damage("Bo", "1d4+1 afflictions", 2)
    assert game.harm("Bo") == (0, 3)


@pytest.mark.parametrize(
    ("amount", "because"),
    [
        *((amount, "of what") for amount in ("2", "injuries", "2 wounds", "2 injuries 3")),
        ("-1 injuries", "from 0 to"),
    ],
)
def test_damage_must_say_how_much_of_what(amount, because):
    with pytest.raises(Refused, match=because):
        duel().damage("Bo", amount)


@pytest.mark.parametrize(("face", "fate"), [(12, "unconscious"), (13, "dead")])
def test_the_last_slot_forces_a_strength_save(face, fate):
    game = duel(target="str 12, injuries 2")
    game.damage("Bo", "1 injury", face)
    assert [each.name for each in game["Bo"].conditions] == [fate]


def test_each_further_injury_forces_another_save_and_an_affliction_does_not():
    game = duel()
    game.damage("Bo", "5 injuries", PASS, PASS, PASS)
    game.damage("Bo", "1 affliction")
    assert game.harm("Bo") == (3, 1)
    game.damage("Bo", "1 injury", FAIL)
    assert [each.name for each in game["Bo"].conditions] == ["dead"]


def test_load_makes_a_save_harder():
    game = duel()
    game.add("Bo", "6 rations")
    game.damage("Bo", "3 injuries", PASS, FAIL)
    assert game["Bo"].has("dead")


def test_a_free_slot_wakes():
    game = duel(target="injuries 3, afflictions 2")
    game.do(actions.heal, None, game["Bo"], Heal(amount="2 afflictions"))
    assert game["Bo"].has("unconscious")
    with pytest.raises(Refused, match="wakes when an Injury heals"):
        game.do(actions.heal, None, game["Bo"], Heal(condition="unconscious"))
    game.do(actions.heal, game["Ada"], game["Bo"], Heal(means="a splint"))
    assert (game.harm("Bo"), game["Bo"].conditions) == ((2, 0), ())


@pytest.mark.parametrize(
    ("stats", "check", "difficulty"),
    [
        ("", Check(ability="str", difficulty=2), 2),
        ("armor light", Check(ability="dex"), 0),
        ("armor light", Check(ability="str", extras={"movement": True}), 1),
        ("armor light", Check(ability="str", skill="swimming", extras={"movement": True}), 1),
        ("armor medium", Check(ability="str", extras={"movement": True}), 1),
        ("armor medium", Check(ability="dex"), 1),
        ("armor medium", Check(ability="dex", extras={"movement": True}), 2),
        ("armor heavy", Check(ability="dex"), 1),
        ("armor heavy", Check(ability="wis"), 0),
    ],
)
def test_armor_hinders_checks(stats, check, difficulty):
    game = duel(stats, die=always(1))
    game.do(RULES.check, game["Ada"], check)
    assert game.last(Checked).roll.difficulty == difficulty


@pytest.mark.parametrize(
    ("stats", "check"),
    [
        ("armor heavy", Check(ability="str", extras={"movement": True})),
        ("armor medium", Check(ability="str", skill="swim")),
    ],
)
def test_some_checks_fail_without_a_roll(stats, check):
    game = duel(stats)
    game.do(RULES.check, game["Ada"], check)
    assert game.told().splitlines()[0].endswith("failure")


def test_a_skill_comes_from_the_sheet_or_is_untrained():
    game = duel("climbing 2", die=always(1))
    for skill, ranks in [("climb", 2), ("fighting", 1), ("juggling", 0)]:
        game.do(RULES.check, game["Ada"], Check(ability="dex", skill=skill))
        assert game.last(Checked).roll.skill == ranks
    with pytest.raises(Refused, match="Did you mean climbing"):
        game.do(RULES.check, game["Ada"], Check(ability="dex", skill="climbnig"))
