import pickle

import pytest

from tests.support.dice_faces import seeded
from turnkeeper_rules.dice import DiceError, check, roll
from turnkeeper_rules.refusal import Refused


def refusal(text):
    with pytest.raises(DiceError) as caught:
        roll(text, seeded())
    return caught.value


@pytest.mark.parametrize(
    ("text", "meanings"),
    [
        ("2d6r1", ["2d6ro1", "2d6rr1"]),
        (
            "3x 2d6r<3+1 # Axe",
            ["3#2d6ro<3 + 1 # Axe", "3#2d6rr<3 + 1 # Axe", "3#2d6rr<=3 + 1 # Axe"],
        ),
        ("4d6 r2", ["4d6ro2", "4d6rr2", "4d6ro<=2"]),
        ("2d6r1+1d8r1", ["2d6ro1 + 1d8ro1", "2d6rr1 + 1d8rr1"]),
        ("5d10>=8", ["5d10cs>=8", "(5d10) >= 8"]),
        ("{5d10}>=8", ["5d10cs>=8", "(5d10) >= 8"]),
        ("{d20,d20}>10", ["(1d20, 1d20)cs>10", "((1d20, 1d20)) > 10", "(1d20, 1d20)cs>=10"]),
        ("5d10>8f1", ["5d10cs>8f1", "5d10cs>=8f1"]),
        ("5d10t8f2", ["5d10cs>=8f<=2", "5d10cs>=8f=2"]),
        ("1d20 d4", ["1d20 + 1d4", "1d20dl4"]),
        ("1d20d4", ["1d20 + 1d4", "1d20dl4", "(1d20)d4"]),
        ("3 fitd2", ["3 ! fitd2"]),
        ("5d6 irg6", ["5d6 # irg6"]),
        ("1d20 attack B2", ["1d20 # attack B2"]),
        ("1d20 g1", ["1d20 # g1"]),
        ("d66", ["1d6 * 10 + 1d6", "1d66"]),
        ("2*D666 loot", ["2 * (1d6 * 100 + 1d6 * 10 + 1d6) # loot", "2 * 1d666 # loot"]),
        ("6d6>4", ["6d6cs>4", "(6d6) > 4", "6d6cs>=4"]),
        ("6d6<4", ["6d6cs<4", "(6d6) < 4", "6d6cs<=4"]),
        ("6d6>4f<2", ["6d6cs>4f<2", "6d6cs>=4f<=2"]),
        ("(1d4)d6>=4", ["(1d4)d6cs>=4", "((1d4)d6) >= 4"]),
        ("(1d4) d6", ["(1d4) + 1d6", "(1d4); 1d6", "(1d4)d6"]),
        ("(4d6)d1", ["4d6dl1", "(4d6)"]),
        ("1d20 | 1d8", ["1d20 + 1d8", "1d20; 1d8"]),
        ("Stealth check 1d20+4", ["1d20 + 4 # Stealth check"]),
        ("Advantage: 1d20+5", ["2d20kh1 + 5", "1d20 + 5 # Advantage"]),
        ("1d6/2 round up", ["1d6 / 2 # round up"]),
        ("max(1d6*1,000)", ["max(1d6 * 1, 0)"]),
        ("2d20kh1d4", ["2d20kh1 + 1d4", "2d20kh1dl4"]),
        ("2d6ro1d6", ["2d6ro1 + 1d6", "2d6ro1dl6"]),
        ("4d6 keep3", ["4d6kh3", "4d6 # keep3"]),
        ("4d6 droplowest", ["4d6dl1", "4d6 # droplowest"]),
        ("4d6 without lowest", ["4d6 # without lowest"]),
        ("1d20 disad", ["2d20kl1", "1d20 # disad"]),
        ("1d20+5 (adv)", ["2d20kh1 + 5", "1d20 + 5 # (adv)"]),
        ("1d20+5, adv", ["2d20kh1 + 5", "1d20 + 5 # , adv"]),
        ("1d6!=5", ["1d6!5", "(1d6) != 5"]),
        ("1d6! >= 8", ["(1d6!) >= 8"]),
        ("2x3+1d6", ["2#3 + 1d6", "2 * 3 + 1d6"]),
        ("1d6 1d20", ["1d6 + 1d20", "1d6; 1d20"]),
        ("1d20, 2d6", ["1d20 + 2d6", "1d20; 2d6"]),
        ("1d20 5", ["1d20 + 5"]),
        ("2(1d6)", ["2 * (1d6)", "2 + (1d6)"]),
        ("1,000", ["1000"]),
        ("1d6+1,5", ["1d6 + 1.5"]),
        ("(1d6*1,5)", ["(1d6 * 1.5)", "(1d6 * 1, 5)"]),
        ("2d6 fire + 3", ["2d6[fire] + 3", "2d6 # fire + 3"]),
        ("1d20 plus 5", ["1d20 + 5", "1d20 # plus 5"]),
        ("3d6 keep 2", ["3d6kh2", "3d6 # keep 2"]),
        ("4d6 drop lowest", ["4d6dl1", "4d6 # drop lowest"]),
        ("8d6 half", ["8d6 / 2", "8d6 # half"]),
        ("1d20 AC 15", ["1d20 vs 15"]),
        ("1d20 to hit adv", ["2d20kh1 # to hit", "1d20 # to hit adv"]),
        ("1d20 advantge", ["2d20kh1", "1d20 # advantge"]),
        ("1d20 2nd try", ["1d20 # 2nd try"]),
        ("4d6 six times", ["4d6 # six times"]),
        ("4d6!soak", ["4d6 # soak", "4d6! # soak"]),
        ("1d6!poison", ["1d6 # poison", "1d6! # poison"]),
        ("7 (2d6) fire", ["7 + (2d6) # fire", "2d6 # fire", "7 ! (2d6) fire"]),
        ("1d20 hit, 1d8 damage", ["1d20 # hit; 1d8 # damage", "1d20 # hit, 1d8 damage"]),
        ("Hit: d20, Damage: d8", ["1d20 # Hit; 1d8 # Damage", "1d20 # Hit: , Damage: d8"]),
        ("1d20 !adv", ["2d20kh1", "1d20 # adv"]),
        ("Stealth (adv): 1d20", ["2d20kh1 # Stealth", "1d20 # Stealth (adv)"]),
        ("3d6 ie5", ["3d6!>=5"]),
        ("{4d6}kh3", ["4d6kh3"]),
        ("[[1d20+5]]", ["(1d20 + 5)"]),
    ],
)
def test_each_reading_is_offered(text, meanings):
    error = refusal(text)
    assert [check(reading) for reading in error.readings] == meanings
    assert all(reading in str(error) for reading in error.readings)


def test_ambiguities_of_different_kinds_multiply_the_readings():
    assert len(refusal("2d6r1; 5d10>=8").readings) == 4


@pytest.mark.parametrize(
    ("text", "fragment"),
    [
        ("1d20 +", "1d20 +"),
        ("1d20 + dex", "dex"),
        ("1d20 - to hit", "to"),
        ("(1d4)d0", "(1d4)d0"),
        ("(1001)d6", "(1001)d6"),
        ("(1d2+999)d6+1d6", "(1d2 + 999)d6"),
        ("1d(1000*1000+1)", "1d(1000 * 1000 + 1)"),
        ("1d(1d6)!", "1d(1d6)!"),
        ("max(3d6)", "max(3d6)"),
        ("floor(1d6, 2)", "floor(1d6, 2)"),
        ("(1d6, 1d8)s", "(1d6, 1d8)s"),
        ("(1d4)d20 adv", "(1d4)d20 adv"),
        ("1.5d6", "d6"),
        ("1d(2-2)", "1d(2 - 2)"),
        ("1d6.5", ".5"),
        ("1d2²", "²"),
        ("1d20 ½", "½"),
        ("1d20 ⁺5", "⁺5"),
        ("1e3", "e3"),
        ("1к20", "к20"),
        ("2**3", "*3"),
        ("1d20^2", "^2"),
        ("1d100+50%+2", "1d100+50%"),
        ("(1d6+2", "(1d6+2"),
        ("(1d6}", "}"),
        ("1d6)", ")"),
        ("1d20+5!", "!"),
        ("1d6x", "1d6x"),
        ("4d6sx", "sx"),
        ("4d6 L", "L"),
        ("4d6 b3", "b3"),
        ("2d20 kI", "kI"),
        ("1d20 adv2", "adv2"),
        ("1d20 d", "1d20 d"),
        ("1d20 und 1w6", "und 1w6"),
        ("1d20 \u04452", "\u04452"),
        ("1d20 \u30fc2", "\u30fc2"),
        ("1d20 five", "five"),
        ("1d20cf<3", "cf<3"),
        ("1d6!p>0", "1d6!p>0"),
        ("2d6[a]kh1", "kh1"),
        ("1<1d6<4", "<4"),
        ("1d20 dc", "dc"),
        ("1d0", "1d0"),
        ("1d1!", "1d1!"),
        ("1d6!>=1", "1d6!>=1"),
        ("1d6rr<7", "1d6rr<7"),
        ("1d6e5e6", "1d6e5e6"),
        ("2d6ro", "2d6ro"),
        ("2d6mi", "2d6mi"),
        ("5d10f1", "5d10f1"),
        ("5d10t8t9", "5d10t8t"),
        ("(1d6, 2)!", "(1d6, 2)!"),
        ("2d20 adv", "2d20 adv"),
        ("1d12 dis", "1d12 dis"),
        ("1d20+1d20 adv", "1d20+1d20 adv"),
        ("1d20! adv", "1d20! adv"),
        ("1d20 adv dis", "1d20 adv dis"),
        ("0x 1d20", "0x 1d20"),
        ("1%0", "1 % 0"),
        ("1d6//(1-1)", "1d6 // (1 - 1)"),
    ],
)
def test_a_refusal_quotes_the_faulty_fragment(text, fragment):
    assert f"“{fragment}”" in str(refusal(text))


@pytest.mark.parametrize("text", ["", "  ", "/roll", ";"])
def test_nothing_to_roll_shows_an_example(text):
    assert "1d20+5" in str(refusal(text))


@pytest.mark.parametrize(
    ("allowed", "refused", "limit"),
    [
        ("1d6 # " + "a" * 994, "1d6 # " + "a" * 995, "1,000 characters"),
        ("+".join(["d6"] * 333), "+".join(["d6k"] * 250), "1,000 characters"),
        ("1000d6", "1001d6", "1,000 dice"),
        ("500d6; 500d6", "500d6; 501d6", "1,000 dice"),
        ("10x 100d6", "11x 100d6", "1,000 dice"),
        ("500d1ro1", "501d1ro1", "1,000 dice"),
        ("1d9!>1", "1d1000000!>1", "1,000 dice"),
        ("1d1000000", "1d1000001", "1,000,000 sides"),
        ("30x 1d6", "31x 1d6", "30 rolls"),
        ("29x 1d6; 1", "29x 1d6; 1; 1", "30 rolls"),
        ("(" * 32 + "1" + ")" * 32, "(" * 33 + "1" + ")" * 33, "32 brackets"),
        (str(10**15), str(10**15 + 1), "10^15"),
        ("-1000000000*1000000", "-1000000000*1000001", "10^15"),
        (f"1d6mi{10**15}", f"2d6mi{10**15}", "10^15"),
        ("4d6kh9", "4d6kh" + "9" * 900, "10^15"),
    ],
    ids=lambda text: text[:20],
)
def test_limit(allowed, refused, limit):
    assert roll(check(allowed), seeded())
    assert limit in str(refusal(refused))


def test_a_refusal_pickles_with_its_readings():
    error = refusal("2d6r1")
    copy = pickle.loads(pickle.dumps(error))
    assert isinstance(copy, Refused)
    assert (type(copy), str(copy), copy.readings) == (DiceError, str(error), ("2d6ro1", "2d6rr1"))
