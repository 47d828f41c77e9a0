"""The odds that are added up as distributions agree with playing every face of every die."""

from dataclasses import replace
from fractions import Fraction

import pytest

from tests.rules.games.d20.test_fights import damage, duel, give
from tests.support.mapped_table import MappedTable, floor
from turnkeeper_rules.core.combat import attacks
from turnkeeper_rules.core.interface.values import Attack
from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.odds.forecast import forecast


def brute_force(game, attack):
    """Play the attack itself for each sequence of faces."""
    hit = taken = drop = Fraction()
    sequences = [()]
    while sequences:
        faces, sides = list(sequences.pop()), []

        def die(n, faces=faces, sides=sides):
            if len(sides) == len(faces):
                sequences.extend((*faces, face) for face in range(2, n + 1))
                faces.append(1)
            sides.append(n)
            return faces[len(sides) - 1]

        table = game.table.copy(DiceSource(die))
        result = attacks.attack_once(table, game["Ada"], game["Ogre"], attack)
        chance = Fraction(1)
        for n in sides:
            chance /= n
        hit += chance * result.hit
        taken += chance * result.harm["HP"]
        drop += chance * table.rules.is_down(table.creatures["Ogre"])
    return hit, taken, drop


SURE = "action All: Jab + Zap; action Zap: DC 11 dex, 1d2 fire; action Jab: always hits, "
CLAWS = "action All: Bite + Claw; action Claw: +2, 1d2 slashing; action Bite: "


@pytest.mark.parametrize(
    ("actions", "target", "extras", "condition", "style"),
    [
        ("action A: +5, 1d6+1 slashing", "hp 6, ac 14", {}, None, "5e"),
        ("action A: +5, 1d4-1d2 slashing", "hp 3, ac 14", {}, None, "5e"),
        ("action A: +5, 1d3ro<2+1 slashing", "hp 4, ac 14", {}, None, "5e"),
        ("action A: +5, 2d2kh+1d3min2 cold", "hp 5, ac 14", {}, None, "5e"),
        ("action A: +5, 1d4-2 slashing", "hp 2, ac 30", {}, None, "osr"),
        (
            "action A: +0, 1d2 cold",
            "hp 3, ac 14, temp hp 1",
            {"advantage": "advantage"},
            None,
            "5e",
        ),
        (
            "action A: +5, 1d3 fire plus 1d2 cold",
            "hp 4, ac 9, resist fire",
            {"extra": "1d2"},
            None,
            "5e",
        ),
        ("action A: +3, 1d2 fire", "hp 5, ac 19, vulnerable fire", {}, "paralyzed", "5e"),
        ("action A: DC 13 dex, 3d4 fire, half", "hp 3, ac 9, resist fire, dex 14", {}, None, "5e"),
        ("action A: DC 13 dex, 1d4 fire", "hp 3, ac 9", {"extra": "1d2"}, "restrained", "5e"),
        ("action A: save, 2d3 fire, half", "hp 3, ac 9, save 12", {}, None, "osr"),
        ("action A: always hits, 2d3 fire", "hp 3, ac 9", {}, "petrified", "5e"),
        ("action A: always hits, 2d3 fire", "hp 3, ac 9", {}, "petrified", "osr"),
        ("action A: DC 9 wis, unconscious", "hp 3, ac 9", {}, None, "5e"),
        ("action A: always hits, 2d4 force", "hp 5, ac 9", {}, None, "5e"),
        ("action A: +4, 1d2 fire, DC 12 con, 1d3 poison, half", "hp 3, ac 12", {}, None, "5e"),
        (CLAWS + "+4, 1d3 piercing", "hp 4, ac 13", {}, None, "5e"),
        (CLAWS + "+4, 1 piercing", "hp 3, ac 17", {"extra": "1d2 fire"}, None, "5e"),
        (CLAWS + "+4, 1 piercing, prone", "hp 3, ac 21", {}, None, "5e"),
        (CLAWS + "DC 12 dex, 1d2 acid", "hp 3, ac 15", {}, None, "5e"),
        ("action A: +5, 1d4-2 cold plus 1d2-1 fire", "hp 2, ac 9, resist cold", {}, None, "osr"),
        (CLAWS + "+0, 1d4-2 piercing", "hp 4, ac 30", {}, "paralyzed", "osr"),
        ("str 13", "hp 3, ac 12", {}, None, "osr"),
        ("action A: DC 9 dex, 1d4 slashing", "hp 3, ac 9, resist nonmagical", {}, None, "5e"),
        ("action A: +1, 1d2 poison plus 2 cold", "hp 3, ac 9", {}, "petrified", "5e"),
        ("action A: +1, 1 cold, DC 9 dex, 1d3 acid", "hp 4, ac 9", {}, "unconscious", "5e"),
        (SURE + "1d3-1 cold", "hp 3, ac 9", {}, "unconscious", "5e"),
        (SURE + "1d3-1 cold", "hp 3, ac 9", {}, "asleep", "5e"),
    ],
)
def test_odds_agree_with_brute_force(actions, target, extras, condition, style):
    game, attack = duel(f"hp 9, ac 9; {actions}", target, style=style), Attack(extras=extras)
    if condition:
        give(game, "Ogre", condition)
    found = forecast(game.table, game["Ada"], game["Ogre"], attack)
    assert (found.hit, found.harm["HP"], found.drop) == brute_force(game, attack)


@pytest.mark.parametrize(
    "actions",
    [
        "action All: 4 Jab; action Jab: always hits, 1d4-1 cold",
        "action A: +0, 1d2 cold, DC 9 dex, 1d4 acid",
        "action All: Hit + 2 Jab; action Hit: +0, 1 cold; action Jab: always hits, 1d2-1 cold",
    ],
)
@pytest.mark.parametrize("temporary", [0, 2])
def test_odds_against_the_dying_agree_with_brute_force(actions, temporary):
    game = duel(f"hp 9, ac 9; {actions}", "hp 3, ac 12")
    game.table.put(replace(game["Ogre"], player="Ben"))
    damage(game, "Ogre", "3")
    game.table.set_sheet(game["Ogre"], replace(game["Ogre"].sheet, temp_hp=temporary))
    found = forecast(game.table, game["Ada"], game["Ogre"], Attack())
    assert (found.hit, found.harm["HP"], found.drop) == brute_force(game, Attack())


def test_an_area_that_a_multiattack_holds_back_is_neither_spent_nor_in_the_odds():
    game = MappedTable(floor(3, 1), "d20")
    burst = "action Burst: always hits, 5 fire, emanation 10, 1 per day"
    game.put(
        "Ada", "B1", stats=f"hp 9, ac 9; action All: Jab + Burst; action Jab: +0, 1d2; {burst}"
    )
    game.put("Bo", "A1")
    game.put_foe("Ogre", "C1")
    game.start("Ada")
    attack = Attack(weapon="All")
    found = forecast(game.table, game["Ada"], game["Ogre"], attack)
    assert (found.hit, found.harm["HP"], found.drop) == brute_force(game, attack)
    game.do(attacks.attack_once, game["Ada"], game["Ogre"], attack)
    assert ("holds back Burst" in game.told(), game["Ada"].sheet.used) == (True, {})


def test_large_dice_are_exact():
    game = duel(
        "hp 9, ac 9; action All: Bite + 2 Claw; action Bite: +10, 2d10+6 piercing plus 1d6 fire; "
        "action Claw: +10, 2d6+6 slashing; action Breath: DC 17 dex, 16d6 fire, half",
        "hp 500, ac 18",
    )
    each = Fraction(12, 20) * (Fraction(41, 2) + 2 * 13) + Fraction(1, 20) * (35 + 2 * 20)
    assert forecast(game.table, game["Ada"], game["Ogre"], Attack()).harm == {"HP": each}
    breath = forecast(game.table, game["Ada"], game["Ogre"], Attack(weapon="Breath"))
    assert breath.harm == {"HP": Fraction(16, 20) * 56 + Fraction(4, 20) * (28 - Fraction(1, 4))}
