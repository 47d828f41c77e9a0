"""An action keeps its area and its limit, however it is written."""

from dataclasses import replace

import pytest

from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.games.d20 import editing
from turnkeeper_rules.games.d20.actions import does, library
from turnkeeper_rules.games.d20.ruleset import RULESET

SAVE = "must make a DC 15 Dexterity saving throw, taking 2d6 fire damage on a failed save."
BOLT = "Ranged Spell Attack: +5 to hit, range 120 ft., one target. Hit: 4d6 radiant damage."


def ada(more=""):
    game = ScriptedTable(RULESET)
    game.create("Ada", f"hp 20, ac 12; action Club: +2, 1d4{more}")
    return game


def saved(text, name="Zap"):
    game = ada()
    game.do(editing.save_action, game["Ada"], name, text)
    line = does.read(game["Ada"].sheet.stats[f"action {name}"])
    return replace(line, limit=library.actions(game["Ada"])[name].limit)


@pytest.mark.parametrize(
    ("whom", "extent"),
    [
        ("Each creature in a 20-foot radius", "radius 20"),
        (
            "Each creature in a 10-foot-radius, 40-foot-high cylinder centered on a point "
            "within 60 feet",
            "range 60, radius 10",
        ),
        ("Each creature within 10 feet of you", "emanation 10"),
        ("Each creature in a 15-foot cube originating from you", "cube 15"),
        ("Each creature in a 20-foot cube at a point within 60 feet", "range 60, cube 20"),
        ("A 15-foot-radius cloud puffs out from the toad. Each creature in it", "emanation 15"),
        (
            "It lobs a pot at a point within 90 feet. Each creature within 10 feet of that point",
            "range 90, radius 10",
        ),
        ("Each creature of its choice within 30 feet of it", "reach 30"),
        ("Each creature of your choice in a 30-foot cone", "reach 30"),
        ("Each non-undead creature within 20 feet of the wight", "reach 20"),
        ("One creature within 30 feet of the toad", "reach 30"),
    ],
)
def test_a_pasted_area_keeps_its_shape(whom, extent):
    assert str(saved(f"{whom} {SAVE}")) == f"DC 15 dex, 2d6 fire, {extent}"


@pytest.mark.parametrize(
    ("whom", "extent"),
    [
        ("creature in a 20-foot Emanation originating from the toad", "emanation 20"),
        ("enemy in a 20-foot Emanation originating from the toad", "reach 20"),
        (
            "creature in a 10-foot-radius, 40-foot-high Cylinder centered on a point the toad can "
            "see within 60 feet",
            "range 60, radius 10",
        ),
    ],
)
def test_the_areas_of_2024(whom, extent):
    text = f"Dexterity Saving Throw: DC 15, each {whom}. Failure: 7 (2d6) Fire damage."
    assert str(saved(text)) == f"DC 15 dex, 2d6 fire, {extent}"


def test_a_failure_and_a_success_in_sentences_of_their_own():
    text = (
        "Each creature in a 15-foot cube originating from you must make a DC 13 Constitution "
        "saving throw. On a failed save, a creature takes 2d8 thunder damage and drops its hat. "
        "On a successful save, the creature takes half as much damage."
    )
    assert str(saved(text)) == "DC 13 con, 2d8 thunder, half, cube 15"


@pytest.mark.parametrize(
    ("name", "text", "limit"),
    [
        ("Bolt (1/day)", "+5, 4d6 radiant, range 120", "1 per long rest"),
        ("Bolt 2/SR", BOLT, "2 per short rest"),
        ("Bolt (1/day)", "+5, 4d6 radiant, 3/day", "3 per long rest"),
        ("Bolt", f"{BOLT} 1/day.", "1 per long rest"),
        ("Bolt", f"{BOLT} Once per short rest.", "1 per short rest"),
        ("Bolt", f"{BOLT} You can use this twice per day.", "2 per long rest"),
        ("Bolt", f"{BOLT} You can't use it again until you finish a long rest.", "1 per long rest"),
        ("Puff", f"Puff (Recharge 5-6). Each creature in a 15-foot cone {SAVE}", "recharge 5"),
        ("Bolt", f"{BOLT} The target sneezes once a day.", "None"),
    ],
)
def test_a_limit_in_a_name_or_a_pasted_text(name, text, limit):
    assert str(saved(text, name).limit) == limit


@pytest.mark.parametrize(
    "written",
    [
        "; action Spit (Recharge 5-6): +5, 6d6 acid, range 30",
        "; action Spit (3/Day): +5, 6d6 acid",
        "\nSpit (3/Day): +5, 6d6 acid",
        f"\nSpit (3/Day, or 4/Day in Lair). {BOLT}",
    ],
)
def test_a_limit_in_a_sheet_keeps_an_action_from_being_the_default(written):
    game = ada(written)
    assert library.find(game["Ada"], "Spit").action.limit
    game.do(editing.delete_action, game["Ada"], "Club")
    assert "Spit" not in RULESET.default_weapon(game["Ada"])
