import re

import pytest

from turnkeeper_rules.core.model.dice_source import DiceSource
from turnkeeper_rules.core.odds.branches import every_outcome
from turnkeeper_rules.dice import DiceError, odds
from turnkeeper_rules.dice.patterns import DICE, ROLLABLE_DICE
from turnkeeper_rules.dice.sums import Sum


@pytest.mark.parametrize(
    ("text", "signed"),
    [
        ("+1d4", "+1d4"),
        ("−d4", "-1d4"),
        ("2 + 1D8 - STR - 2d4 - -1", "+1d8-2d4-str+3"),
        ("d66+d%", "+1d66+1d100"),
        ("3-3", "+0"),
    ],
)
def test_a_sum_is_written_so_that_it_reads_the_same(text, signed):
    found = Sum.read(text, ["str"])
    assert found.signed == signed
    assert Sum.read(str(found), ["str"]) == found


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *(
            (text, "not a plain sum")
            for text in ("2d6*2", "4d6kh3", "4df", "1.5", "(1d6)", "1d6 fire", "d6; d8", "2x d6")
        ),
        ("dex+1", "isn't dice, a number, or a stat"),
        ("1d0", "has no sides"),
        ("600d6-600d6", "limit of 1,000 dice"),
        ("1+" * 500 + "1", "limit of 1,000 characters"),
    ],
)
def test_anything_else_is_refused(text, reason):
    with pytest.raises(DiceError, match=reason):
        Sum.read(text)


def test_dice_are_drawn_in_order_and_only_added_dice_are_doubled():
    formula = Sum.read("1d8-1d4-str+5", ["str"]).with_stats({"str": 2}.get).with_dice_doubled()
    dice = DiceSource(lambda sides: sides)
    assert formula.roll(dice) == (16 - 4 + 3, [8, 8, 4])


@pytest.mark.parametrize("text", ["-1d4", "2d6-1d4+1", "7", "2d6ro<3+4", "3d4kh2-1d4mi2"])
def test_rolling_averaging_and_exact_odds_agree(text):
    formula, exact = Sum.read(text, with_operators=True), odds(text)
    rolled = dict.fromkeys(formula.totals, 0)
    for total, chance in every_outcome(lambda dice: formula.roll(dice)[0]):
        rolled[total] += chance
    assert rolled == dict(exact) == dict(odds(str(formula)))
    assert formula.mean == pytest.approx(exact.mean)


def test_patterns_find_dice_among_words():
    text = "d6 rats, 12d10 gold, 1d0 bats and d% dust"
    assert re.findall(DICE, text) == ["d6", "12d10", "1d0"]
    assert re.findall(ROLLABLE_DICE, text) == ["d6", "12d10", "d%"]
