import pickle
import subprocess
import sys
from fractions import Fraction
from itertools import product

import pytest

from tests.support.dice_faces import brute_force, seeded
from turnkeeper_rules.dice import DiceError, TooCostly, estimate, odds

FINITE = ["", "kh2", "kl1", "dh1", "dl1", "k>1", "p=2", "ro1", "ra3", "mi2", "ma2"]
ENDLESS = ["!", "!!", "e1", "!!2", "rr1", "!p", "!!p"]


@pytest.mark.parametrize(
    "text",
    [
        "0d6",
        "7/2",
        "2dF",
        "3dFkh2ro0",
        "d%",
        "d20+5 adv",
        "d20 dis vs d4+8",
        "d6/d4+d3/2",
        "-d6//d3*1.5",
        "(d8-4)%d3",
        "(2d4)>5",
        "((d6)!=3)*2",
        "(d4>2)*2d4[fire]",
        "4d4t3f1",
        "4d4dh1dl1t3",
        "2d3kh0",
        "2d3dl5",
        "2d3kh5",
        "1d250kh1",
        "(d4+1, 3, 2d3kl1)kh1",
        "(d4/2, d3, d4/3)dl1",
        "(d4, d3, d4)dl1dh1",
        "(d4, d3, d4)k>1kl1p=3",
        "(d4, d3, -d4)kh2cs>=2f<0",
        "(d4, d3)",
        "(1d3-1)d3",
        "(1d3)d(1d3)kh2",
        "(2*2)d3t3",
        "2d(1+2)ro1",
        "floor(d6/2)+ceil(d4/3)*round(d6/4)",
        "abs(d6-d6)",
        "max(d4, d6/2, min(d3, 2))",
        "3d4dl1sd",
    ],
)
def test_odds_equal_brute_force(text):
    assert (odds(text), 0) == brute_force(text)
    assert odds(text).cut_off is None


@pytest.mark.parametrize("success_count", ["", "t2f1"])
@pytest.mark.parametrize("first", FINITE)
def test_every_pair_of_operators_equals_brute_force(first, success_count):
    for second in FINITE:
        text = f"3d3{first}{second}{success_count}"
        assert (odds(text), 0) == brute_force(text), text


@pytest.mark.parametrize("endless", ENDLESS)
def test_endless_operators_agree_with_brute_force_as_far_as_it_goes(endless):
    for other, success_count in product(FINITE, ["", "t2f1"]):
        for text in {f"2d3{endless} {other}{success_count}", f"2d3{other}{endless}{success_count}"}:
            exact, (counted, unfollowed) = odds(text), brute_force(text, most_dice=9)
            assert sum(exact.values()) == 1
            assert unfollowed < Fraction(1, 20)
            # Both add up to 1, so no total can differ by more than the unfollowed chance.
            assert all(exact.get(total, 0) >= chance for total, chance in counted.items()), text


def test_explosions_say_where_they_were_cut_off():
    chances = odds("1d6!")
    assert (chances[5], chances[7], 6 in chances) == (Fraction(1, 6), Fraction(1, 36), False)
    assert (chances.cut_off, max(chances)) == (8, 6 * 9)


def test_rerolling_for_ever_is_exact():
    chances = odds("1d6rr<3")
    assert (chances, chances.cut_off) == (dict.fromkeys(range(3, 7), Fraction(1, 4)), None)


def test_summaries():
    chances = odds("4d6k3 # strength")
    assert (chances.mean, chances.at_least(18)) == (Fraction(15869, 1296), Fraction(21, 1296))
    assert (list(chances), chances.expression) == (list(range(3, 19)), "4d6kh3")


@pytest.mark.parametrize("text", ["50d6", "20d20kh10", "10d10!!kh5", "20d10!t8f1", "4d6!dl1"])
def test_large_pools_from_real_games_are_exact(text):
    assert sum(odds(text).values()) == 1


@pytest.mark.parametrize(
    "text", ["100d100", "1000d1000000", "1000d2", "999d6dl1", "d1000*d1000", "d6" + "mi2" * 300]
)
def test_costly_odds_raise_too_costly(text):
    with pytest.raises(TooCostly) as caught:
        odds(text)
    assert type(pickle.loads(pickle.dumps(caught.value))) is TooCostly


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("6/(d2-1)", "divide by zero"), (f"d2*{10**15}", "10\\^15"), ("3x d6", "several rolls")],
)
def test_refusals(text, complaint):
    with pytest.raises(DiceError, match=complaint):
        odds(text)


def test_several_rolls_are_offered_one_at_a_time():
    with pytest.raises(DiceError) as caught:
        odds("d20; 2d6")
    assert caught.value.readings == ("1d20", "2d6")


def test_an_estimate_is_close_and_labelled():
    sampled, exact = estimate("2d6", seeded(), samples=5000), odds("2d6")
    assert (sampled.samples, exact.samples, sum(sampled.values())) == (5000, None, 1)
    assert all(abs(sampled[total] - exact[total]) < 0.02 for total in exact)


def test_an_estimate_is_bounded_by_the_dice_drawn():
    assert 100 < estimate("1000d6", lambda sides: 1, samples=10**9).samples <= 500


def test_odds_pickle():
    copy = pickle.loads(pickle.dumps(odds("1d6!")))
    assert (copy, copy.cut_off) == (odds("1d6!"), 8)


def test_rolling_does_not_import_icepool():
    program = (
        "import sys; from turnkeeper_rules.dice import roll; roll('1d6', lambda sides: 1); "
        "print('icepool' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
