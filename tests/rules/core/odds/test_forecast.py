from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.combat import attacks
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.odds.branches import every_outcome
from turnkeeper_rules.core.odds.forecast import Forecast, forecast


class OutOfFaces(Exception):
    pass


def every_face(rule, faces=()):
    """Brute force: the rule's result for each sequence of faces, with its chance."""
    left = list(faces)

    def die(sides):
        if not left:
            raise OutOfFaces(sides)
        return left.pop(0)

    try:
        yield rule(DiceSource(die)), Fraction(1)
    except OutOfFaces as more:
        [sides] = more.args
        for face in range(1, sides + 1):
            yield from ((end, p / sides) for end, p in every_face(rule, (*faces, face)))


def gathered(outcomes):
    chances = Counter()
    for outcome, chance in outcomes:
        chances[outcome] += chance
    return chances


def pair(ruleset, attacker, target, **options):
    game = ScriptedTable(RULESETS[ruleset], **options)
    return game.table, game.create("One", attacker), game.create("Other", target)


@pytest.mark.parametrize(("count", "keep", "needed"), [*product((1, 3), (min, max), (0, 2, 4))])
def test_branching_dice_agree_with_every_face(count, keep, needed):
    def rule(dice):
        faces, passed = dice.test(count, 4, keep, lambda face: face <= needed)
        assert (len(faces), keep(faces) <= needed) == (count, passed)
        return passed, sum(dice.pool(count, 3)) if passed else dice.roll(5)

    assert gathered(every_outcome(rule)) == gathered(every_face(rule))


DANCE_OPTIONS = [
    {"dice_addict": addict, "eight_percent": eight, "damage_percent": percent}
    for addict, eight, percent in product((False, True), (False, True), (100, 65))
]


@pytest.mark.parametrize(
    ("ruleset", "attacker", "target", "distance", "options"),
    [
        *(
            ("dance", "ka 5, ba 1, sa 0, weapon d4", "ka 1, ba 4, sa 0, hp 6", None, options)
            for options in DANCE_OPTIONS
        ),
        ("dummies", "str 12, fighting 2, weapon sword", "weapon sword, injuries 1", None, {}),
        ("dummies", "str 9, weapon knife", "armor light, injuries 2, afflictions 3", None, {}),
        ("dummies", "weapon maul", "shield wood, block ask", None, {"check": "flat"}),
        ("dummies", "dex 13, weapon bow", "injuries 2", 40, {"shooting": "optimal"}),
        ("dummies", "dex 13, weapon pistol", "armor heavy", 10, {"check": "flat"}),
    ],
)
def test_odds_equal_brute_force(ruleset, attacker, target, distance, options):
    table, one, other = pair(ruleset, attacker, target, **options)
    attack = Attack(distance=distance)

    def rule(dice):
        scratch = table.copy(dice)
        result = attacks.attack_once(scratch, one, other, attack)
        return result, table.rules.is_down(scratch.current(other))

    ends = [(result, down, chance) for (result, down), chance in every_face(rule)]
    assert forecast(table, one, other, attack) == Forecast(
        sum(chance * result.hit for result, _, chance in ends),
        {name: sum(p * result.harm[name] for result, _, p in ends) for name in ends[0][0].harm},
        sum(chance * down for _, down, chance in ends),
    )


def test_a_dance_attack_by_hand():
    """4 + d12 beats Armor 9 on 6 to 12. 2d6 averages 7, and is 10 or more one time in six."""
    pieces = pair(
        "dance", "ka 4, ba 0, sa 0, weapon d6", "ka 0, ba 3, sa 0, hp 10", dice_addict=True
    )
    hit = Fraction(7, 12)
    assert forecast(*pieces, Attack()) == Forecast(hit, {"HP": hit * 7}, hit / 6)


def test_a_dummies_attack_by_hand():
    """Fighting 2 against Difficulty 1 keeps the lower of 2d20, which fails if both are over 12."""
    pieces = pair("dummies", "str 12, fighting 2, weapon sword", "max_injuries 1, weapon sword")
    found = forecast(*pieces, Attack())
    assert found.hit == found.drop == 1 - Fraction(8, 20) ** 2


def test_a_defender_who_would_be_asked_gives_the_default_answer():
    asked, unasked, never = (
        forecast(*pair("dummies", "weapon maul", f"shield wood, block {block}"), Attack())
        for block in ("ask", "injuries", "never")
    )
    assert asked == unasked != never


def test_the_largest_damage_pool_is_exact():
    hero = "ka 100, ba 0, sa 0, martial_artist 100, weapon d6"
    found = forecast(*pair("dance", hero, "ka 0, ba 0, sa 0", dice_addict=True), Attack())
    assert found == Forecast(1, {"HP": 350}, 1)
