import io
from fractions import Fraction
from itertools import groupby

import pytest
from PIL import Image, ImageChops, ImageColor

from tests.support.scripted_table import ScriptedTable
from turnkeeper.play.odds.estimates import Estimate
from turnkeeper.ui.views import chart
from turnkeeper.ui.views.odds import of_fight, of_roll, percent
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.odds.simulation import Tally
from turnkeeper_rules.refusal import Refused


def bars(text, at_least=None):
    """The colour and height of each bar that is tall enough to see."""
    image = Image.open(io.BytesIO(chart.summarize(text, at_least).png))
    inks = {ImageColor.getrgb(each): each for each in (chart.BAR, chart.MARKED)}
    base, found = chart.HEIGHT - 117, []
    for ink, columns in groupby(range(chart.WIDTH), lambda x: inks.get(image.getpixel((x, base)))):
        if ink:
            x = next(columns)
            found.append((ink, sum(image.getpixel((x, y)) in inks for y in range(60, base + 2))))
    return found


def test_the_bars_are_the_chances():
    colours, heights = zip(*bars("2d4", 6), strict=True)
    assert colours == (chart.BAR,) * 4 + (chart.MARKED,) * 3
    assert [round(4 * each / max(heights), 1) for each in heights] == [1, 2, 3, 4, 3, 2, 1]


@pytest.mark.parametrize("text", ["2d6", "1d997", "-1d6*100000000000000", "1d20 vs 15"])
def test_no_label_runs_off_the_chart(text):
    image = Image.open(io.BytesIO(chart.summarize(text, -(2**53)).png))
    left, top, right, bottom = ImageChops.difference(
        image, Image.new("RGB", image.size, chart.PAPER)
    ).getbbox()
    assert min(left, top, chart.WIDTH - right, chart.HEIGHT - bottom) > 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1d20+5 vs 15", "**55%** (11 in 20)"),
        ("1d20+5 adv dc 15", "**79.8%** (319 in 400)"),
        ("1d100 <= 45", "**45%**"),
        ("(2d6) > 7", "**41.7%**"),
        ("1d6 = 6", "**16.7%**"),
        ("(1d20 < 1d20)[contest]", "**47.5%**"),
        ("1d20 vs 21", "**0%**"),
        ("1d20 vs 1", "**100%**"),
    ],
)
def test_a_comparison_says_how_often_it_succeeds(text, words):
    [card] = of_roll(chart.summarize(text, None), None).cards
    assert (card.body.startswith(f"Succeeds {words}"), "Mean" in card.body) == (True, False)


def test_a_comparison_is_drawn_as_failure_and_success_and_has_no_total():
    (_, fails), (colour, succeeds) = bars("1d20 vs 6")
    assert (colour, round(succeeds / fails)) == (chart.MARKED, 3)
    assert "no total" in of_roll(chart.summarize("1d20 vs 6", 10), 10).cards[0].body
    assert "Mean" in of_roll(chart.summarize("(1d20 vs 6) * 4", None), None).cards[0].body


@pytest.mark.parametrize("at_least", [None, -(2**53), 0, 2**53])
@pytest.mark.parametrize("text", ["0", "4dF", "1d2!", "1d997", "-1d6*100000000000000", "30d20kh1"])
def test_any_shape_can_be_drawn(text, at_least):
    assert bars(text, at_least)


@pytest.mark.parametrize(
    ("chance", "words"),
    [
        (0, "0%"),
        (Fraction(1, 10**400), "under 0.1%"),
        (Fraction(1, 3), "33.3%"),
        (1 - Fraction(1, 10**400), "over 99.9%"),
        (1, "100%"),
    ],
)
def test_rounding_never_makes_a_chance_certain(chance, words):
    assert percent(chance) == words


def test_a_fight_too_large_to_finish_says_so():
    with pytest.raises(Refused, match="too large"):
        of_fight(ScriptedTable(RULESETS["dance"]).table, Estimate(Tally(), is_final=True))


def test_a_stalemate_says_so():
    context = ScriptedTable(RULESETS["dance"])
    context.join("Brak", "ka 0, ba 0, sa 0")
    [card] = of_fight(context.table, Estimate(Tally(fights=10, stalemates=10), is_final=True)).cards
    assert "Undecided after 100 more rounds: **100%** ± 27.8%" in card.body
