import csv
import pickle
from pathlib import Path

import pytest

from tests.support.dice_faces import rolled, seeded
from turnkeeper_rules.dice import DiceError, check, roll

with Path(__file__).with_name("cases.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.reader(file, delimiter="\t"))[1:]


@pytest.mark.parametrize(("text", "faces", "totals"), CASES)
def test_case(text, faces, totals):
    if totals == "refuse":
        with pytest.raises(DiceError):
            roll(text, seeded())
    else:
        assert " ".join(str(result.total) for result in rolled(text, faces)) == totals


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [
        ("0d6", "", 0),
        ("0.1*3*10", "", 3),
        ("-7/2", "", -4),
        ("-7//2*2", "", -8),
        ("7//2+7//2", "", 6),
        ("2+3*4-10%4", "", 12),
        ("10-3-2", "", 5),
        ("1d6*1.5", "3", 4),
        ("7/2>3", "", 1),
        ("1d20>15", "15", 0),
        ("1d20<15", "15", 0),
        ("1d20 vs 15", "15", 1),
        ("2d20khvs15", "3 15", 1),
        ("d20 advdc15", "3 15", 1),
        ("2d20 klx2", "3 15", 6),
        ("1d20 vs 1d20+1", "9 9", 0),
        ("(1d20>=10)*2d6", "10 3 4", 7),
        ("(5d10)>=8", "1 1 1 1 4", 1),
        ("4d6dh1", "1 4 6 3", 8),
        ("4d6k>3", "1 4 6 3", 10),
        ("4d6p<2", "1 4 6 1", 10),
        ("4d6p4", "1 4 6 4", 7),
        ("4d6kh3kl1", "1 4 6 3", 3),
        ("2d6kh0", "1 4", 0),
        ("2d6kh5", "1 4", 5),
        ("1d6ro1", "1 1", 1),
        ("2d6ra1", "1 1 5", 7),
        ("2d6ra1", "2 3", 5),
        ("2d6!kh1", "6 5 4", 6),
        ("2d6!!kh1", "6 5 4", 10),
        ("2d6kl1!", "6 5", 5),
        ("1d6!>=5", "5 6 2", 13),
        ("1d6e5", "6", 6),
        ("2d6ro1mi3", "1 2 1", 6),
        ("2d6mi3ro1", "1 2", 6),
        ("2d6ro1+1d4", "1 2 6 3", 11),
        ("2d6ma4", "6 2", 6),
        ("2d10t8!", "10 3 9", 2),
        ("3d10 f1 t8", "1 1 9", -1),
        ("2dF!", "3 1 2", 0),
        ("{1d4, 1d6, 3}dl1", "1 5", 8),
        ("(1d4, 1d6)cs>=3", "2 5", 1),
        ("1d20ro1 dis", "1 9 12", 9),
        ("1d20+1d4 adv", "3 18 2", 20),
    ],
)
def test_meaning(text, faces, total):
    assert [result.total for result in rolled(text, faces)] == [total]


@pytest.mark.parametrize(
    ("canonical", "spellings"),
    [
        ("2d6 + 1", ["2 D 6+1", "２ｄ６＋１", "٢d٦+١", "/roll 2d6+1", "!r2d6++1", "2d6\u200b➕1;"]),
        ("2d6 + 1", ["/roll dice:2d6+1", "02d06\xa0+\t1.0", "2d6+1."]),
        ("1d20 - 1", ["d20–1", "d20−1", "d20‐1", "d20 — 1", "d20－1"]),
        ("2d6 * 2", ["2d6 x2", "2d6X2", "2d6×2", "2d6✖\ufe0f2"]),
        ("2d6 / 2", ["2d6÷2"]),
        ("2 * 3", ["2x3"]),
        ("2 * 1d6", ["2×1d6"]),
        ("4d6kh3", ["4D6 KH 3", "4d6 k 3"]),
        ("4d6dl2", ["4d6d2", "4d6 pl2"]),
        ("2d20kh1 + 5", ["1d20+5adv", "1d20 adv + 5", "adv d20+5", "d20+5 with advantage"]),
        ("2d20kl1", ["d20 dis", "d20dis", "d20 disadv", "d20 at Disadvantage"]),
        ("2d20kh1 + 5 # to hit", ["1d20+5 adv to hit"]),
        ("2d20kh1 + 5 vs 15", ["d20+5 adv vs 15", "d20+5 vs. AC 15 adv"]),
        ("1d20 >= 15", ["d20≥15", "d20 => 15", "d20 > = 15"]),
        ("1d20 dc 15 # dex save", ["d20 DC: 15 dex save", "d20dc15, dex save"]),
        ("1d6!", ["1d6 !", "1d6e", "1d6!6"]),
        ("1d6! # fire", ["1d6! fire"]),
        ("1d6! vs 8", ["1d6! vs 8"]),
        ("(2d20kh1) != 5", ["1d20 adv != 5"]),
        ("(2d20kh1 + 1d6!) >= 5", ["1d20 + 1d6! adv >= 5"]),
        ("1d6!d<2", ["1d6! p<2"]),
        ("6#4d6kh3", ["6x 4d6kh3", "6 x4d6kh3", "6 4d6kh3", "6 # 4d6kh3"]),
        ("6d20", ["6 d20"]),
        ("3#1d20", ["3xd20"]),
        ("1d20 # hit; 2d6 # harm", ["d20 hit;2d6 harm", "d20 #hit; /r 2d6 ! harm"]),
        ("5 ! 2 goblins", ["5 ! 2 goblins"]),
        ("2d6[Fire, hot]", ["2d6 [ Fire ][hot][]"]),
    ],
)
def test_spellings(canonical, spellings):
    assert {check(text) for text in [*spellings, canonical]} == {canonical}


@pytest.mark.parametrize(
    "comment",
    [
        "D&D",
        "K.O.",
        "e.g. this",
        "attack B",
        "Khan",
        "disarm trap",
        "attack",
        "extra",
        "dex save",
        "Keep Watch",
        "drop the rope",
        "advance",
        "vs goblin",
        "half-orc",
        "goblin 2",
        "for 3 rounds",
        "(to hit)",
        "Sneak Attack!",
        "🎲 Überraschung",
    ],
)
def test_unmarked_words_are_a_comment(comment):
    (result,) = rolled(f"1d20 {comment}", "9")
    assert (result.total, result.comment) == (9, comment)


@pytest.mark.parametrize("mark", ["#", "!"])
@pytest.mark.parametrize(
    "comment", ["+5", "adv", "kh1 2d6", "wink ;)", "one; then run", "a; 2 orcs flee", "a # b"]
)
def test_a_marked_comment_never_changes_the_roll(mark, comment):
    (result,) = rolled(f"1d20 {mark} {comment}", "20")
    assert (result.total, result.comment) == (20, comment)


def test_each_result_has_its_own_faces():
    assert [result.faces for result in rolled("2x 1d6!; 1dF", "6 2 3 1")] == [(6, 2), (3,), (1,)]


def test_a_result_pickles():
    (result,) = rolled("2d6!kh1 >= 4 # hit", "6 1 2")
    copy = pickle.loads(pickle.dumps(result))
    assert (copy, str(copy)) == (result, str(result))
