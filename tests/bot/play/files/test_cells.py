"""Cells as stat blocks print them, in both games."""

import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnkeeper.play.files import bestiary_files, dry_run, statblocks
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.refusal import Refused

DANCE, DUMMIES = RULESETS["dance"], RULESETS["dummies"]


def read(rules, **columns):
    """Read a table that is given by columns. Return each row's stats, and the remarks."""
    count = len(next(iter(columns.values())))
    needed = {each.name: [1] * count for each in rules.stats.stats if each.required}
    columns = {"name": [f"Foe {n}" for n in range(count)], **needed, **columns}
    out = io.StringIO()
    csv.writer(out).writerows([columns, *zip(*columns.values(), strict=True)])
    found = statblocks.read(rules, out.getvalue().encode())
    return [each.stats for each in found.blocks], " ".join(found.remarks)


def test_a_printed_stat_block():
    data = "Name,STR,DEX,Weapon,Armor,Morale\nMarsh hag,8 (-1),NA,Quarterstaff,Studded leather,—"
    [hag] = statblocks.read(DUMMIES, data.encode()).blocks
    assert hag.stats == {"strength": 8, "weapon": "quarterstaff", "armor": "light"}


@pytest.mark.parametrize(
    ("heading", "cell", "stats", "said"),
    [
        ("str", "8 (−1)", {"strength": 8}, "Brackets"),
        ("str", "14(+2)", {"strength": 14}, "Brackets"),
        ("str", "12*", {"strength": 12}, "footnote"),
        ("str", "+2 (15)", {"strength": 15}, "is the score"),
        ("str", "+14", {"strength": 14}, ""),
        ("str", "27 (+8)", {"strength": 20}, "lowered to 20"),
        ("str", "n/a", {}, "an empty cell"),
        ("str", "--", {}, "an empty cell"),
        ("fighting", "+2", {"fighting": 2}, ""),
        ("monstrous", "✓", {"monstrous": 1}, ""),
        ("weapon", "None", {"weapon": "none"}, ""),
        ("weapon", "+1 Rusty Longsword (1d8+1)", {"weapon": "longsword"}, ""),
        ("weapon", "Two-handed sword", {"weapon": "big"}, ""),
        ("weapon", "Heavy crossbow", {"weapon": "crossbow"}, ""),
        ("weapon", "2 daggers", {"weapon": "small"}, ""),
        ("weapon", "bow with 20 arrows", {"weapon": "bow"}, ""),
        ("weapon", "Bite, spear or sling", {"weapon": "spear"}, "first known weapon"),
        ("weapon", "2 × claw (1d4) / 1 bite", {"weapon": "claw"}, "first known weapon"),
        ("weapon", "Touch", {"weapon": "none"}, "no weapon"),
        ("speed", "40 ft.", {"speed_ft": 40}, ""),
        ("speed", "30 ft., fly 60 ft.", {"speed_ft": 30}, "the first was taken"),
        ("speed", "120’ (40’)", {"speed_ft": 40}, "in brackets"),
        ("speed", "12", {}, "not plainly in feet"),
        ("speed (ft)", "15", {"speed_ft": 15}, ""),
        ("speed", "fast", {}, "not plainly in feet"),
        ("skill speed", "6", {"speed": 6}, ""),
        ("weapon", "Axe and steel shield", {"weapon": "axe", "shield": "steel"}, ""),
        ("armor", "Chain mail", {"armor": "medium"}, ""),
        ("armor", "chainmail armour", {"armor": "medium"}, ""),
        ("armor", "Hide", {"armor": "light"}, ""),
        ("armor", "Plate +1", {"armor": "heavy"}, ""),
        ("armor", "Leather, no shield", {"armor": "light"}, ""),
        ("armor", "18 (chain mail, shield)", {"armor": "medium", "shield": "wood"}, "wooden"),
        ("armor", "15 (natural armor)", {}, "Natural armor was left out"),
        ("armor", "7 [12]", {}, "another game's"),
        ("armor", "Plate without shield", {"armor": "heavy"}, ""),
        ("armor", "Leather (with steel shield)", {"armor": "light", "shield": "steel"}, ""),
        ("armor", "No armor, steel shield", {"shield": "steel"}, ""),
        ("armor", "no plate", {"armor": "none"}, ""),
        ("armor", "false", {"armor": "none"}, ""),
        ("weapon", "no sword", {"weapon": "none"}, ""),
        ("weapon", "Sword (two-handed)", {"weapon": "big"}, ""),
        ("weapon", "Sword, two-handed", {"weapon": "big"}, ""),
        ("shield", "No shield", {"shield": "none"}, ""),
        ("shield", "Yes", {"shield": "wood"}, "wooden"),
        ("shield", "FALSE", {"shield": "none"}, ""),
        ("shield", "Iron buckler", {"shield": "steel"}, ""),
    ],
)
def test_a_cell_in_dummies(heading, cell, stats, said):
    [found], remarks = read(DUMMIES, wisdom=[12], **{heading: [cell]})
    assert found == {"wisdom": 12, **stats}
    assert said in remarks if said else not remarks


@pytest.mark.parametrize(
    ("stat", "cell", "value", "said"),
    [
        ("kick_ass", "+3", 3, ""),
        ("kick_ass", "3 (5 when angry)", 3, "Brackets"),
        ("hp", "9 (2d8)", 9, "Brackets"),
        ("tough", "x", 1, ""),
        ("tough", "—", None, "an empty cell"),
        ("weapon", "1D6", "d6", ""),
        ("weapon", "Bite (d3)", "d3", ""),
        ("weapon", "Sword (1d6)", "d6", ""),
        ("weapon", "Longsword (1d8+2)", "d4", "usual die"),
        ("weapon", "Quarterstaff", "d4", "usual die"),
        ("weapon", "Dagger of venom", "d3", "usual die"),
        ("weapon", "Greataxe or sling (d3)", "d6", "first known weapon"),
        ("weapon", "No sword", "none", ""),
        ("weapon", "Claws", "none", "no weapon"),
        ("weapon", "N/A", None, "an empty cell"),
    ],
)
def test_a_cell_in_dance(stat, cell, value, said):
    [found], remarks = read(DANCE, **{stat: [cell]})
    assert found.get(stat) == value
    assert said in remarks if said else not remarks


@pytest.mark.parametrize(
    ("rules", "heading", "cells"),
    [
        (DANCE, "kick_ass", ["NA"]),
        (DANCE, "weapon", ["d8"]),
        (DANCE, "weapon", ["1d6+2"]),
        (DANCE, "weapon", ["banjo"]),
        (DANCE, "weapon", ["Elbow"]),
        (DUMMIES, "weapon", ["banjo"]),
        (DUMMIES, "weapon", ["1d8"]),
        (DUMMIES, "armor", ["plaet"]),
        (DUMMIES, "shield", ["maybe"]),
        (DUMMIES, "str", ["100"]),
        (DUMMIES, "str", ["8-10"]),
        (DUMMIES, "str", ["14", "+2"]),
        (DUMMIES, "str", ["8", "10", "-3"]),
        (DUMMIES, "str", ["14", "0"]),
    ],
)
def test_a_cell_with_no_sure_meaning_is_bad(rules, heading, cells):
    with pytest.raises(statblocks.BadCells) as refused:
        read(rules, **{heading: cells})
    [fault] = refused.value.faults
    assert fault.startswith(f"Row {len(cells) + 1}, column “{heading}”")
    assert f"“{cells[-1]}”" in fault


@pytest.mark.parametrize(
    ("columns", "scores", "said"),
    [
        ({"str": ["+1", "-2", "0"]}, [[12], [6], [10]], "Modifiers were made"),
        ({"str": ["+1", "+3*"]}, [[12], [16]], "Modifiers were made"),
        ({"str": ["+7", "-5"]}, [[20], [1]], "lowered to 20"),
        ({"str": [3, 1], "dex": [-1, 2]}, [[16, 8], [12, 14]], "Modifiers were made"),
        ({"str": [14, 3], "dex": ["+1", "+2"]}, [[14, 12], [3, 14]], "Modifiers were made"),
        ({"str": [3, 1], "dex": [4, 2]}, [[3, 4], [1, 2]], "read as scores"),
        ({"str": [14, 18], "int": [1, 2]}, [[14, 1], [18, 2]], ""),
    ],
)
def test_modifiers_are_told_from_scores(columns, scores, said):
    found, remarks = read(DUMMIES, **columns)
    assert [list(each.values()) for each in found] == scores
    assert said in remarks if said else not remarks


@pytest.mark.parametrize(
    ("columns", "kept"),
    [
        ({"morale": [0, 3]}, [0, 3]),
        ({"morale": [1, 2], "AC": [12, 13]}, [1, 2]),
        ({"morale": [7, 9], "fighting": [1, 2]}, [7, 9]),
        ({"skill morale": [7, 9], "HD": [1, 2]}, [7, 9]),
        ({"morale": [4, 2, 12], "HD": [1, 1, 1]}, [None, None, None]),
        ({"morale": [7, 12]}, [None, None]),
        ({"morale": ["Steady (11-12)", "7, or 9 in its lair"]}, [None, None]),
        ({"morale": [7, 9], "fighting": [1, 2], "Hit Dice": [1, 2]}, [None, None]),
    ],
)
def test_another_games_morale_is_not_ours(columns, kept):
    found, remarks = read(DUMMIES, str=[10] * len(kept), **columns)
    assert [each.get("morale") for each in found] == kept
    assert ("Morale was taken for another game's" in remarks) == (None in kept)


def test_a_shields_own_cell_overrules_one_beside_the_armor():
    for order in (("armor", "shield"), ("shield", "armor")):
        cells = {"armor": ["mail and shield"], "shield": ["glass"]}
        [found], _ = read(DUMMIES, **{each: cells[each] for each in order})
        assert found == {"armor": "medium", "shield": "glass"}


def test_a_name_that_is_an_object_is_a_bad_cell():
    with pytest.raises(statblocks.BadCells, match="plain text"):
        bestiary_files.read(DUMMIES, b'[{"name": {"en": "Rat"}, "str": 6}]')


def test_a_guess_at_a_json_lists_encoding_is_told():
    found = bestiary_files.read(DUMMIES, '[{"name": "Гоблин", "str": 9}]'.encode("cp1251"))
    assert found.blocks[0].name == "Гоблин"
    assert "read as Windows-1251" in found.remarks[0]


PIECES = [*"()+-,/ *1\u200b", "8", "d6", "sword", "plate", "shield", " of ", " and ", "NA", "bite"]


@pytest.mark.parametrize("rules", [DANCE, DUMMIES], ids=lambda each: each.key)
@given(st.data(), st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_any_cell_is_refused_or_gives_stats_that_an_export_can_hold(rules, data, cell):
    stat = data.draw(st.sampled_from(rules.stats.stats))
    found = []
    with suppress(Refused):
        found, _ = read(rules, **{stat.name: [cell]})
    for stats in found:
        dry_run.check_stats(rules, "Foe", stats)
