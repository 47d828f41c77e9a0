import doctest
import re
from pathlib import Path

import pytest

from tests.support.dice_faces import rolled, seeded
from turnkeeper_rules import dice
from turnkeeper_rules.dice import DiceError, check, roll

PAGE = Path(__file__).parents[2] / "docs" / "python.md"
NOTATION = PAGE.with_name("dice.md").read_text(encoding="utf-8")
INTERFACE = PAGE.read_text(encoding="utf-8")
NAMES = {"kick": 2, "attack": "1d20+5"}


def rows(heading):
    """The examples in each row of the table that has a heading."""
    table = NOTATION.split(f"{heading}\n|---|---|\n")[1].split("\n\n")[0]
    return [re.findall("`(.+?)`", row) for row in table.splitlines()]


OFFERS = {text: tuple(readings) for text, *readings in rows("| Refused | Offered |")}


@pytest.mark.parametrize("text", re.findall("`(.+?)`", NOTATION))
def test_each_example_rolls_or_is_refused_as_it_says(text):
    if text in OFFERS:
        with pytest.raises(DiceError) as caught:
            roll(text, seeded())
        assert caught.value.readings == OFFERS[text]
    else:
        assert roll(text, seeded(), names=NAMES)


@pytest.mark.parametrize(("text", "understood"), rows("| Type | Understood as |"))
def test_names_are_understood_as_it_says(text, understood):
    assert check(text, names=NAMES) == understood


OTHER_TOOLS = NOTATION.split("For the old meaning |\n")[1].split("\n\n")[0].splitlines()[1:]
NOTED = [
    *(re.search(r"`(.+?)` \| (.+?) \|", row).groups() for row in OTHER_TOOLS),
    ("2d6rr1rr2", "applies one operator after the other"),
    ("4d6kh1kl1", "applies one operator after the other"),
    ("{3d6+2}>5", "compares the total, not each die"),
    ("1d20cs>19", "counts 20s"),
    ("3d6 e5", "explodes on 5s, again and again"),
    ("3d6++1", "reads ++ as one +"),
    ("1d66", "d66 has 66 sides here"),
    ("1d20 sa", "sa is only a comment here"),
]


@pytest.mark.parametrize(("text", "note"), NOTED)
def test_a_form_that_means_something_else_here_gets_a_note(text, note):
    assert any(given.startswith(note) for given in roll(text, seeded())[0].notes)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("5d10>8", "5d10t8"),
        ("2d6r<2", "2d6rr<=2"),
        ("4d6 r2", "4d6ro<=2"),
        ("4d6 ir2", "4d6rr<=2"),
        ("3d6 ie5", "3d6!>=5"),
        ("5d10 t8 f2", "5d10t8f<=2"),
        ("4d6 d2", "4d6dl2"),
    ],
)
def test_another_tools_meaning_is_among_those_offered(text, meant):
    with pytest.raises(DiceError) as caught:
        check(text)
    assert check(meant) in map(check, caught.value.readings)


def test_the_sample_reply_is_real():
    assert f"> {rolled('d20+5 adv to hit', '7 15')[0]}\n" in NOTATION


def test_the_python_example_runs():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


def test_every_public_name_is_described():
    assert sorted(re.findall(r"^\| `(\w+)", INTERFACE, re.MULTILINE)) == sorted(dice.__all__)
