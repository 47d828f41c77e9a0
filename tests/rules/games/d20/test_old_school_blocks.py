"""Stat blocks as old-school books print them."""

import pytest

from tools.compare_old_school import compare
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.games.d20.sheet import ACTION, NOTE, named

BLOCK = """Bog Newt
Armor Class: 14
Hit Dice: {hd}
No. of Attacks: {attacks}
Damage: {damage}
Movement: {move}
No. Appearing: Wild 1d4
Save As: Fighter: 6
Morale: 8
XP: 75

The young of a newt have Armor Class 11 and Morale 5, and are vulnerable to fire.
"""


def block(hd="2", attacks="1 bite", damage="1d4", move="30'"):
    return BLOCK.format(hd=hd, attacks=attacks, damage=damage, move=move)


def read(text):
    return RULESET.stats.parse_typed(text, {})


@pytest.mark.parametrize(
    ("attacks", "damage", "actions"),
    [
        ("1 claw or 1 spit", "3d6 spit, 1d8 claw", {"Claw": "+2, 1d8", "Spit": "+2, 3d6"}),
        (
            "1 club or 1 thrown pot",
            "2d6 club or 1d4 pot",
            {"Club": "+2, 2d6", "Thrown pot": "+2, 1d4"},
        ),
        ("1 knife or 1 spell", "1d4 or per spell", {"Knife": "+2, 1d4"}),
        ("1 touch", "1d4 + 1 point of Wisdom", {"Touch": "+2, 1d4"}),
        (
            "3 (2 fins, bite)",
            "1d3/1d3/2-8",
            {"Multiattack": "2 Fin + Bite", "Fin": "+2, 1d3", "Bite": "+2, 2d4"},
        ),
        (
            "3",
            "1d3/1d3/1d6",
            {"Multiattack": "2 Attack A + Attack B", "Attack A": "+2, 1d3", "Attack B": "+2, 1d6"},
        ),
        (
            "1 bite or breath, 1 tail",
            "1d8 bite or breath, 1d4 tail",
            {"Multiattack": "Bite + Tail", "Bite": "+2, 1d8", "Tail": "+2, 1d4"},
        ),
    ],
)
def test_each_attack_has_its_own_damage(attacks, damage, actions):
    assert named(read(block(attacks=attacks, damage=damage)), ACTION) == actions


@pytest.mark.parametrize(
    ("text", "name", "does", "note"),
    [
        ("Att 1 sting + special, Damage 1d3", "Sting", "+1, 1d3", "+ special"),
        ("Att 1 × bite (1 + poison)", "Bite", "+1, 1 damage", "1 + poison"),
        ("Att 1 bite + hug, Damage 1d4 bite, 2d6 hug", "Bite", "+1, 1d4", "+ hug (2d6 hug)"),
        ("Att 1 × bite (1d6), 1 × gaze (sleep)", "Bite", "+1, 1d6", "1 × gaze (sleep)"),
        ("Att 1 touch; Damage: rot", "Touch", "+1", "rot"),
        ("Atk spear +3 melee (1d8/x3)", "Spear", "+3, 1d8", "1d8/x3"),
        ("Atk spear +3 melee (1d8)", "Spear", "+3, 1d8", None),
    ],
)
def test_one_attack_keeps_what_else_it_says_as_its_note(text, name, does, note):
    stats = read(f"AC 13, HD 1, {text}")
    assert named(stats, ACTION) == {name: does}
    assert named(stats, NOTE).get(name) == note


@pytest.mark.parametrize(
    ("move", "speed"),
    [("30' (10')", 30), ("Fly 60'", 60), ("20' Fly 90' (15')", 90), ("Swim 40' (10')", 40)],
)
def test_basic_fantasys_movement_is_for_one_round(move, speed):
    assert read(block(move=move))["speed"] == speed


def test_other_books_movement():
    assert read(block(move="30' (10')").replace("Class: 14", "Class: 5"))["speed"] == 10
    assert read("AC 12, HP 9, ATK 1 bite +2 (1d6), MV near, S +3, AL C")["speed"] == 30


@pytest.mark.parametrize(
    ("hd", "hp", "bonus"), [("12* (+10)", "12d8", 10), ("1 Hit Point", 1, 0), ("3+1", "3d8+1", 3)]
)
def test_hit_dice_give_the_bonus(hd, hp, bonus):
    stats = read(block(hd=hd))
    assert (stats["hp"], stats["action Bite"]) == (hp, f"+{bonus}, 1d4")


def test_the_description_gives_no_stats():
    stats = read(block())
    assert (stats["ac"], stats["morale"], stats["save"]) == (14, 8, 12)
    assert "vulnerable" not in stats
    assert stats["note Description"].startswith("The young")


def test_the_first_of_several_columns_is_used():
    stats = read(block("4 2* 1", "2 bites 1 bite 1 bite", "2d6 1d10 1d6", "60' (10') 50' 40'"))
    assert named(stats, ACTION) == {"Multiattack": "2 Bite", "Bite": "+4, 2d6"}
    assert (stats["hp"], stats["speed"]) == ("4d8", 60)
    assert "several columns" in stats["note Assumed"]


@pytest.mark.parametrize(
    "fault",
    [{"speed": 10}, {"action Spit": "+2, 1d8"}, {"note Claw": ""}, {"action Multiattack": "Claw"}],
    ids=str,
)
def test_the_comparison_finds_a_fault(fault):
    text = block(attacks="2 claws or 1 spit", damage="1d8 + venom claw, 3d6 spit")
    assert compare(text, read(text)) == []
    assert any(not difference.is_told for difference in compare(text, {**read(text), **fault}))


def test_an_ac_in_words_is_all_that_is_missing():
    stats = read(block().replace("Class: 14", "Class: Only fire hurts it"))
    assert [stat.name for stat in RULESET.stats.missing(stats)] == ["ac"]
