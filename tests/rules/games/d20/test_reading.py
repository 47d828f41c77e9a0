"""Typed stats, typed actions and pasted stat blocks. All of the monsters are our own."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.d20_blocks import BLOCK, MARKDOWN, REVISED
from tests.support.scripted_table import ScriptedTable
from turnkeeper_rules.games.d20.actions import does
from turnkeeper_rules.games.d20.ruleset import RULESET
from turnkeeper_rules.games.d20.sheet import named
from turnkeeper_rules.refusal import Refused

STATS = RULESET.stats


def automated(text):
    return {k: v for k, v in STATS.parse(text).items() if not k.startswith("note ")}


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("+5 1d8+3 slashing", "+5, 1d8+3 slashing"),
        ("+5 to hit, 7 (1d8 + 3) Slashing damage + 1d6 fire", "+5, 1d8+3 slashing plus 1d6 fire"),
        ("d20−1, d6, Reach 10 ft., silver", "-1, 1d6, reach 10, silvered"),
        ("+Strength+2, 1d8+str, range 80/320 ft", "+str+2, 1d8+str, range 80/320"),
        ("8d6 fire, dexterity save DC 15, half on save", "DC 15 dex, 8d6 fire, half"),
        (
            "DC15 DEX 8d6 fire half 30-foot cone (Recharge 5–6)",
            "DC 15 dex, 8d6 fire, half, cone 30, recharge 5",
        ),
        ("3d6 fire, save for half", "save, 3d6 fire, half"),
        ("+4, 2d4, DC 11 str or knocked prone", "+4, 2d4, DC 11 str, prone"),
        ("heal 2d4 + 2 hp, 3/day", "heals 2d4+2, 3 per long rest"),
        ("heals 5 temp, once per short rest", "heals 5 temp, 1 per short rest"),
        ("+3 1d6 thrown 20/60", "+3, 1d6, reach 5, range 20/60"),
        (
            "DC 9 wis, stunned for 1 minute, 20 ft radius, recharges on a short rest",
            "DC 9 wis, stunned for 10 rounds, radius 20, 1 per short rest",
        ),
        ("Bite, Claw x2", "Bite + 2 Claw"),
        ("2 Fire Bolt or 3x Axe, 1 per day", "2 Fire Bolt or 3 Axe, 1 per long rest"),
    ],
)
def test_what_an_action_does_is_forgiving(typed, written):
    assert str(does.read(typed)) == written
    assert does.read(written) == does.read(typed)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("hp 10, ac 12, dexx 14", "Did you mean dex"),
        ("hp 10, ac 12, dexx +2", "Did you mean dex"),
        ("hp 10, ac 12, resist fier", "“fier” as resist"),
        ("hp 10, ac 12, str +3", "looks like a modifier"),
        ("hp 10, ac 12, str 31", "from 1 to 30"),
        ("hp 10 ac 12 hp 11", "given twice"),
        ("hp 1.5, ac 3", "“1.5” as hp"),
        ("hp 10, ac -1", "from 1 to 50"),
        ("ac 12", "still needs hp"),
        ("hp 10, ac none", "has ac, so it cannot be none"),
        ("hp 10, max_hp None, ac 12", "has max_hp, so it cannot be none"),
        ("hp 10, ac 12, attack 1d6", "no attack bonus"),
        ("hp 10, ac 12, attack +4 1d6 slasing", "“slasing”"),
        ("hp 10, ac 12, attack +4, 1d8 slashing or 1d10 slashing", "has one damage"),
        ("hp 10, ac 12, attack +5+1d4, 1d8", "bonus has no dice"),
        ("hp 10, ac 12; action A: DC 15, 8d6 fire", "and its ability"),
        ("hp 10, ac 12, attack +4 101d6", "out of range"),
        ("hp 10, ac 12, attack +4+prof 1d6", "the sheet needs it"),
        ("hp 10, ac 12; action All: Bite + Claw", "needs an action called “Bite”"),
        ("hp 10, ac 12; action A: B; action B: A", "can list attacks"),
        ("hp 10, ac 12; action A: 13 B; action B: +1", "1 to 12 attacks"),
        ("hp 10, ac 12; action A: +1, 1d4, heals 2", "either heals or harms"),
    ],
)
def test_what_is_typed_wrongly_is_refused(typed, message):
    with pytest.raises(Refused, match=message):
        ScriptedTable(RULESET).create("Ada", typed)


@pytest.mark.parametrize("separator", [", ", "; ", "\n", " "])
@pytest.mark.parametrize("stat", ["dex", "speed", "resist", "dex save", "stealth"])
def test_none_removes_a_stat_wherever_it_stands(stat, separator):
    assert STATS.parse(f"{stat} none{separator}str 12") == {stat: "none", "str": 12}


def test_none_removes_nothing_if_values_follow_it():
    block = "Armor Class 12\nSpeed none, fly 40 ft. (hover)\nImmunities None; Charmed"
    assert automated(block) == {"ac": 12, "speed": 40, "immune": "charmed"}


def test_typed_stats():
    typed = "HP: 20; AC=7 [12]; dex save +4, cooking +2; resist fire, cold, Strength 14 (+2), large"
    assert STATS.parse(typed) == {
        "hp": 20,
        "ac": 12,
        "dex save": 4,
        "cooking": 2,
        "resist": "fire, cold",
        "str": 14,
        "size": "large",
    }


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("hp 9, ac 9, attack +5 1d8; action Zap: DC 9 dex, 1d6", ["Attack", "Zap"]),
        ("hp 9, ac 9, longsword +5 1d8+3 slashing, dex 14", ["longsword"]),
        ("Name: Ada\nHP: 7/9\nAC: 9\nAttacks:\nMaul +7 2d6\nAxe +7 1d6 (20/60)", ["Maul", "Axe"]),
        ("Hit Points 9\nAC 9\nActions\nLongsword. +5 to hit, 1d8+3 slashing.", ["Longsword"]),
    ],
)
def test_attacks_are_found_in_a_players_sheet_and_keep_their_order(text, actions):
    assert list(named(STATS.parse(text), "action")) == actions


def test_old_school_movement_and_ranges_of_hit_dice():
    found = automated("AC 5, HD 5-12, MV 120', Att 1 x bite (1hp)")
    assert found == {"ac": 14, "hp": "5d8", "speed": 40, "action Bite": "+5, 1 damage"}


def test_dice_are_rolled_for_each_monster():
    game = ScriptedTable(RULESET)
    game.die.faces = [1, 2, 8, 8]
    assert [game.create(name, "hd 2+1, ac 12").sheet.max_hp for name in "AB"] == [4, 17]


@pytest.mark.parametrize("text", [BLOCK, BLOCK.replace("\n", " "), BLOCK.replace("\n", "\r\n\r\n")])
def test_a_stat_block_is_read_however_its_lines_were_broken(text):
    assert automated(text) == {
        "size": "large",
        "type": "monstrosity",
        "cr": "3",
        "ac": 15,
        "hp": 52,
        "speed": 30,
        "str": 17,
        "dex": 14,
        "con": 15,
        "int": 6,
        "wis": 12,
        "cha": 8,
        "dex save": 4,
        "con save": 4,
        "perception": 3,
        "stealth": 6,
        "resist": "cold; bludgeoning, piercing, slashing from nonmagical unless silvered",
        "immune": "poison, poisoned, prone",
        "action Multiattack": "Bite + 2 Claw",
        "action Bite": "+5, 2d6+3 piercing plus 1d6 acid, reach 10",
        "action Claw": "+5, 1d8+3 slashing",
        "action Bile Spray": "DC 12 dex, 4d6 acid, half, cone 15, recharge 5",
    }
    stats = STATS.parse(text)
    assert list(named(stats, "note")) == [
        *("Title", "AC detail", "HP detail", "Speed detail", "Senses", "Languages"),
        *("Mud Skin", "Sink (reaction)"),
    ]
    assert STATS.summary(stats).endswith("Languages, Mud Skin and Sink (reaction)")
    assert STATS.parse(STATS.write(stats)) == stats


@pytest.mark.parametrize("text", [MARKDOWN, REVISED, REVISED.replace("\n", " ")])
def test_other_layouts_of_a_stat_block(text):
    found = automated(text)
    assert found.items() >= {"ac": 15, "hp": 52, "str": 17, "cha": 8, "dex save": 4}.items()
    assert found["action Bite"] == "+5, 2d6+3 piercing plus 1d6 acid, reach 10"
    assert found["action Bile Spray"] == "DC 12 dex, 4d6 acid, half, cone 15, recharge 5"
    assert found["action Multiattack"] == "2 Bite"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Bog Imp: AC 6 [13], HD 1-1 (3hp), Att 2 × claw (1d3), 1 × bite (1d6 + poison), "
            "THAC0 18 [+1], MV 60’ (20’), SV D12 W13 P14 B15 S16 (1), ML 7 (9 with king), "
            "AL Chaotic, XP 5",
            "ac 13, save 14, morale 7, hp 3, speed 20 · Multiattack: 2 Claw + Bite · "
            "Claw: +1, 1d3 · Bite: +1, 1d6 · Not automated, and kept as notes: Title, "
            "Save detail, Morale detail, AL, XP, HD detail and part of Bite. Of five",
        ),
        (
            "HD 2+1; AC 6; Atk 1 spear (1d6); Move 9; Save 16; Special: immune to sleep",
            "ac 13, save 16, hp 2d8+1, speed 30 · Spear: +2, 1d6 · "
            "Not automated, and kept as notes: Special. An AC under 10",
        ),
        (
            "Armor Class: 14\nHit Dice: 3*\nNo. of Attacks: 2 claws/1 bite\nDamage: 1-3/1-3/2-8",
            "ac 14, hp 3d8 · Multiattack: 2 Claw + Bite · Claw: +3, 1d3 · Bite: +3, 2d4 · "
            "With no THAC0",
        ),
    ],
)
def test_old_school_blocks_and_what_they_assume(text, expected):
    assert STATS.summary(STATS.parse(text)).startswith(expected)


HIT = "Sting. Melee Weapon Attack: +3 to hit, reach 5 ft. Hit: 4 (1d6 + 1) piercing damage"
SAVE = "must succeed on a DC 11 Constitution saving throw"


@pytest.mark.parametrize(
    ("ending", "more", "is_noted"),
    [
        (
            f". If the target is a creature, it {SAVE} or be poisoned for 1 minute.",
            ", DC 11 con, poisoned for 10 rounds",
            False,
        ),
        (
            f", and the target {SAVE} or take 7 (2d6) poison damage.",
            ", DC 11 con, 2d6 poison",
            False,
        ),
        (f". If the target is not a gnome, it {SAVE} or be stunned.", "", True),
        (f", and the target {SAVE} or turn blue.", ", DC 11 con", True),
        (", and the target is grappled (escape DC 12).", ", grappled, escape DC 12", False),
        (", plus 2 (1d4) fire damage if it is raining.", "", True),
        (", or 9 (2d6 + 2) piercing damage while it is angry.", "", True),
    ],
)
def test_only_what_is_sure_of_a_hit_is_automated_and_the_rest_is_a_note(ending, more, is_noted):
    stats = STATS.parse(HIT + ending)
    assert stats["action Sting"] == f"+3, 1d6+1 piercing{more}"
    assert stats.get("note Sting", "").endswith(ending) == is_noted


@pytest.mark.parametrize(
    ("words", "does", "is_noted"),
    [
        ("The imp makes two sting attacks or three dart attacks.", "2 Sting or 3 Dart", False),
        (
            "The imp makes two attacks: one with its dart and one with its sting or dart.",
            "Dart + Sting or Dart + Dart",
            False,
        ),
        ("The imp makes two melee attacks.", "2 Sting", False),
        ("The imp makes two attacks.", "2 Sting or 2 Dart", False),
        ("The imp can use its Glare and makes two attacks with its sting.", "2 Sting", True),
        ("The imp makes as many sting attacks as it has tails.", None, True),
    ],
)
def test_multiattacks(words, does, is_noted):
    dart = "Dart. Ranged Weapon Attack: +3 to hit, range 20/60 ft. Hit: 1 piercing damage."
    stats = STATS.parse(f"Multiattack. {words}\n{HIT}.\n{dart}")
    assert (stats.get("action Multiattack"), "note Multiattack" in stats) == (does, is_noted)


WORDS = [
    *BLOCK.split(" "),
    "\n",
    ";",
    "action A:",
    "note",
    "counter B: 2",
    "none",
    "HD",
    "Att",
    "(",
    "0",
    "d0",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(WORDS), max_size=25), st.integers(0, len(BLOCK)))
def test_a_damaged_block_is_refused_or_gives_a_sheet_that_can_be_written_and_read(words, at):
    try:
        ada = ScriptedTable(RULESET, die=lambda sides: sides).create(
            "Ada", BLOCK[:at] + " ".join(words) + BLOCK[at:]
        )
    except Refused:
        return
    stats = RULESET.stats_of(ada)
    assert STATS.parse(STATS.write(stats)) == stats
