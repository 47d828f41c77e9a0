import pytest

from tests.support.dice_faces import rolled, seeded
from turnkeeper_rules.dice import roll
from turnkeeper_rules.markup import Markup, plain


@pytest.mark.parametrize(
    ("text", "faces", "line"),
    [
        ("d20+5 to hit", "11", "1d20 + 5 → [11] + 5 = **16** · to hit"),
        ("2d20", "20 1", "2d20 → [**20**, **1**] = **21**"),
        ("4d6kh3", "1 4 5 3", "4d6kh3 → [~~1~~, 4, 5, 3] = **12**"),
        ("2d6ro1", "1 5 2", "2d6ro1 → [~~1~~↻2, 5] = **7**"),
        ("2d6ro1kh1", "1 5 2", "2d6ro1kh1 → [~~1↻2~~, 5] = **5**"),
        ("2d6!", "6 2 3", "2d6! → [**6**!, 3, 2] = **11**"),
        ("1d6!!", "6 2", "1d6!! → [**6**!+2] = **8**"),
        ("1d6mi6", "2", "1d6mi6 → [2↑6] = **6**"),
        ("3dF", "1 2 3", "3dF → [-1, 0, +1] = **0**"),
        ("2d6[fire]*2", "2 3", r"2d6\[fire\] \* 2 → [2, 3] × 2 = **10**"),
        ("(2d6kh1, 5)kh1", "2 3", "(2d6kh1, 5)kh1 → (~~[2, 3]~~, 5) = **5**"),
        ("d20+5 dc 15", "9", "1d20 + 5 dc 15 → [9] + 5 = **14**: **Failure**"),
        ("d8/3 vs d4", "7 2", "1d8 / 3 vs 1d4 → [7] / 3 vs [2] = **2.33…** against 2: **Success**"),
        ("(d8>=5)+2", "7", "(1d8 >= 5) + 2 → ([7] >= 5 ✓) + 2 = **3**"),
        ("7/2", "", "7 / 2 = **3**"),
    ],
)
def test_line(text, faces, line):
    assert str(rolled(text, faces)[0]) == line


def test_counted_dice_are_marked():
    assert "[8✓, 7, **1**✗]" in str(rolled("3d10t8f1", "8 7 1")[0])


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("2d6ro<2", "rerolls 1s once"),
        ("2d6rr<4", "rerolls 3 or less every time"),
        ("4d6k3", "keeps the highest 3"),
        ("4d6d1", "drops the lowest 1"),
        ("4d6p1", "drops 1s"),
        ("2d6kh5", "keeps them all"),
        ("2d6e5", "explodes on 5s, again and again"),
        ("2d6!>6", "explodes on no face"),
        ("1d20cs>19", "counts 20s"),
        ("2x 1d6", "rolls 2 times"),
        ("1d10x10", "x multiplies"),
        ("1d20>10", "a tie fails"),
        ("+d20", "reads the first sign as arithmetic"),
        ("2d6rr1rr2", "applies one operator after the other"),
        ("1d20+5 d4", "reads 5 as a number of dice"),
        ("1d20 str 3", "3 is only a comment"),
        ("1d20 [+5]", "+5 is only a label"),
        ("1d20[adv]", "adv is only a label"),
        ("2d6 crit", "crit is only a comment"),
    ],
)
def test_a_form_that_other_tools_read_differently_is_explained(text, note):
    assert f"*({note}" in str(roll(text, seeded())[0])


def test_comments_and_labels_stay_text():
    line = str(rolled("1d6[~~a~~ <@1>] # **b**\n@everyone ||c||", "3")[0])
    assert not any(live in line for live in ["~~a", "<@1", "**b", "@everyone", "||", "\n"])
    assert plain(line).endswith("**b** @everyone ||c||")


@pytest.mark.parametrize(
    "text",
    [
        "1000d1000000",
        "300d6ro<3kh9 # " + "*" * 900,
        "(90d6, 80d6)kl1[" + "_" * 500 + "]",
        "(200d6)/7 vs 200d4 to hit",
    ],
    ids=lambda text: text[:15],
)
def test_a_shortened_line_fits_and_keeps_its_total(text):
    (result,) = roll(text, seeded())
    total = "**Failure**" if "vs" in text else f"**{result.total}**"
    for limit in [*range(45, 130), 500]:
        line = result.line(limit)
        assert isinstance(line, Markup)
        assert len(line) <= limit
        assert total in line
        assert line.count("~~") % 2 == 0
    assert len(str(result)) <= 1900


def test_thirty_results_share_a_message():
    results = roll("30x 33d1000000*1000000 # " + "long " * 100, seeded())
    lines = [result.line(1900 // 30 - 1) for result in results]
    assert len("\n".join(lines)) <= 1900
    assert all(f"**{result.total}**" in line for result, line in zip(results, lines, strict=True))


def test_with_no_room_only_the_total_is_left():
    assert rolled("1d20+5", "11")[0].line(3) == "16"
