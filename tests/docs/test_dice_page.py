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


@pytest.mark.parametrize(("text", "refused"), re.findall(r"`(.+?)`( \(refused\))?", NOTATION))
def test_each_example_rolls_or_is_refused_as_it_says(text, refused):
    if refused or text in OFFERS:
        with pytest.raises(DiceError) as caught:
            roll(text, seeded())
        assert refused or caught.value.readings == OFFERS[text]
    else:
        assert roll(text, seeded(), names=NAMES)


@pytest.mark.parametrize(("text", "understood"), rows("| Type | Understood as |"))
def test_names_are_understood_as_it_says(text, understood):
    assert check(text, names=NAMES) == understood


OTHER_TOOLS = NOTATION.split("For the old meaning |\n")[1].split("\n\n")[0].splitlines()[1:]


@pytest.mark.parametrize("row", OTHER_TOOLS)
def test_the_table_of_other_tools_agrees_with_the_replies(row):
    _, typed, _, here, old = (cell.strip() for cell in row.strip("|").split("|"))
    text, old = typed.split("`")[1], old.strip("`")
    if here != "asks":
        assert any(note.startswith(here) for note in roll(text, seeded())[0].notes)
        return
    with pytest.raises(DiceError) as caught:
        check(text)
    offered = [check(each) for each in caught.value.readings]
    assert offered if old == "none" else check(old) in offered


def test_the_sample_reply_is_real():
    assert f"> {rolled('d20+5 adv to hit', '7 15')[0]}\n" in NOTATION


def test_the_python_example_runs():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (failed, attempted > 0) == (0, True)


def test_every_public_name_is_described():
    assert sorted(re.findall(r"^\| `(\w+)", INTERFACE, re.MULTILINE)) == sorted(dice.__all__)
