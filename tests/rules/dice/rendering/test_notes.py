"""A form that another tool reads differently ends with a note on what was done."""

import pytest

from tests.support.dice_faces import rolled

NAMES = {"kick": 3, "max": "1d4"}


@pytest.mark.parametrize(
    ("text", "faces", "note"),
    [
        ("3d6++1", "2 2 2", "reads ++ as one +, not as a change to each die"),
        ("3 d20+2", "2 2 2", "reads 3 as a number of dice"),
        ("1d20+3 # hit | 1d8 # damage", "2", "1d8 is only a comment here"),
        ("{3d6+2}>5", "2 2 2", "compares the total, not each die; a tie fails"),
        ("(1d4)d66", "1 2", "d66 has 66 sides here"),
        ("3 cod", "", "cod is only a comment here"),
        ("1d6 u", "2", "u is only a comment here"),
        ("1d6rr5", "2", "rerolls 5s every time"),
        ("1d66", "2", "d66 has 66 sides here"),
        ("||1d20||", "2", "spoiler marks hide nothing here"),
        ("1d20 // kick", "2", "// divides here"),
        ("1d20 // 2 goblins", "2", "// divides here"),
        ("(kick/2)d6", "2", "rounds the number of dice down"),
        ("Kick: d12", "2", "kick is only a comment here"),
        ("2d6!kh1", "6 3 2", "!! adds it to the die that made it"),
        ("2d6!kl1", "6 3 2", "!! adds it to the die that made it"),
    ],
)
def test_the_note(text, faces, note):
    [result] = rolled(text, faces, NAMES)
    assert str(result).replace("\\", "").endswith(f"{note})*")


@pytest.mark.parametrize(
    ("text", "faces", "line"),
    [
        ("2d6!kh1", "5 3", "2d6!kh1 → [5, ~~3~~] = **5**"),
        ("2d6!kl1", "6 2 3", "2d6!kl1 → [~~6!~~, ~~3~~, 2] = **2**"),
        ("1d20 - -1", "2", "1d20 - -1 → [2] - -1 = **3**"),
        ("Kick: d12+kick # hard", "2", "1d12 + 3\\[kick\\] → [2] + 3 = **5** · Kick: hard"),
        ("(1d4)d6", "2 3 6", "(1d4)d6 → ([2])d6 [3, **6**] = **9**"),
        ("1d(2+2)", "4", "1d(2 + 2) → [**4**] = **4**"),
        ("floor(1d6/2)", "5", "floor(1d6 / 2) → floor([5] / 2) = **2**"),
        ("4d6sd", "4 2 5 3", "4d6sd → [5, 4, 3, 2] = **14**"),
        ("1d6!p", "6 6 2", "1d6!p → [**6**!, **6**↓5!, 2↓1] = **12**"),
        ("max(1, 2)", "", "max(1, 2) = **2**"),
        ("max (damage)", "2", "1d4 → [2] = **2** · (damage)"),
        ("max // hard", "2", "1d4 → [2] = **2** · hard"),
    ],
)
def test_a_line_that_needs_none(text, faces, line):
    assert str(rolled(text, faces, NAMES)[0]) == line
