"""Rows as people type and paste them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.random_tables import limits, nesting
from turnkeeper_rules.core.random_tables.reading import text
from turnkeeper_rules.refusal import Refused

WEATHER = "d6; 1-3 Rain; 4-5 Fog; 6 Sun"


def read(written):
    table = text.parse("Test", written).table
    return "; ".join([table.dice, *(f"{row.numbers} {row.text}" for row in table.rows)])


def refusal(written, name="Test"):
    with pytest.raises(Refused) as raised:
        text.parse(name, written)
    return str(raised.value)


@pytest.mark.parametrize(
    "written",
    [
        WEATHER,
        "1-3 Rain;4-5 Fog;6 Sun;",
        "01–03 Rain\r\n\r\n04 — 05 Fog\r\n06 Sun\r\n",
        "1,2,3 Rain\n4, 5 Fog\n6 Sun",
        "1 to 3: Rain\n4 or 5: Fog\n6+: Sun",
        "d6: 3 or less Rain; 4-5 Fog; 6 or more Sun",
        "1-3-Rain\n4-5-Fog\n6-Sun",
        "1-3. Rain\n4-5) Fog\n(6) Sun",
        "1-3 - Rain\n4-5 – Fog\n6 = Sun",
        "6 Sun\n4-5 Fog\n1-3 Rain",
        "- 1-3: Rain\n- 4-5: Fog\n- 6: Sun",
        "D6\n1-3\nRain\n4-5\nFog\n6\nSun",
        "Weather\nRoll once a day.\nd6 Result\n1-3\tRain\n4-5\xa0Fog\nd6 Result\n6   Sun",
        "Weather (d6)\n=======\n1-3 Rain\n4-5 Fog\n6 Sun",
        "d6\tWeather\n1-3\tRain\n4-5\tFog\n6\tSun",
        "d6,Result\n1-3,Rain\n4-5,Fog\n6,Sun",
        "| d6 | Result |\n|:-:|---|\n| 1-3 | **Rain** |\n| 4-5 | [Fog](fog.md) |\n| 6 | _Sun_ |",
        "Roll | Sky\n--- | ---\n1-3 | Rain\n4-5 | Fog\n6 | Sun\n\nRoll at dawn.",
        "|Sky|d6|\n|-|-|\n|Rain|1-3|\n|Fog|4-5|\n|Sun|6|",
        "|d6|Sky|d6|Sky|\n|-|-|-|-|\n|1-3|Rain|6|Sun|\n|4-5|Fog|||",
        "|Min|Max|Sky|\n|-|-|-|\n|1|3|Rain|\n|4|5|Fog|\n|6||Sun|",
    ],
)
def test_one_table_in_many_spellings(written):
    assert read(written) == WEATHER


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2-6 a; 7 b; 8-12 c", "2d6; 2-6 a; 7 b; 8-12 c"),
        ("3-10 a; 11-18 b", "3d6; 3-10 a; 11-18 b"),
        ("11-36 a; 41-66 b", "d66; 11-36 a; 41-66 b"),
        ("1-65 a; 66 b", "1d66; 1-65 a; 66 b"),
        ("d66; 11-15 a; 16,21 b; 22+ c", "d66; 11-15 a; 16-21 b; 22-66 c"),
        ("01-95 a; 96-00 b", "d100; 1-95 a; 96-100 b"),
        ("d%; 01-99 a; 00 b", "d100; 1-99 a; 100 b"),
        ("1-9 a; 0 b", "d10; 1-9 a; 10 b"),
        ("d100; 00-49 a; 50-99 b", "d100-1; 0-49 a; 50-99 b"),
        ("1-990 a; 991-1,000 b", "d1000; 1-990 a; 991-1000 b"),
        ("1d8 + 1d12; 2-10 a; 11-20 b", "1d8+1d12; 2-10 a; 11-20 b"),
        ("1,3 a; 2,4 b", "d4; 1 a; 2 b; 3 a; 4 b"),
        ("2d2; a; b; c", "2d2; 2 a; 3 b; 4 c"),
    ],
)
def test_the_dice_and_their_numbers(written, expected):
    assert read(written) == expected


@pytest.mark.parametrize(
    ("written", "rows"),
    [
        ("Rain; Fog", ["Rain", "Fog"]),
        ("Rain; cold\nFog", ["Rain; cold", "Fog"]),
        ("2d2 Goblins; a; b; c", ["2d2 Goblins", "a", "b", "c"]),
        ("1d4-2 goblins; Rain", ["1d4-2 goblins", "Rain"]),
        ("Rain; d6-3 bats; Rats (1d4-2)", ["Rain", "d6-3 bats", "Rats (1d4-2)"]),
        ("2 goblins; 3 wolves; A bear", ["2 goblins", "3 wolves", "A bear"]),
        ("10; 20; 50", ["10", "20", "50"]),
        ("10-foot pole; 1.5 loaves", ["10-foot pole", "1.5 loaves"]),
        ("Loot:\n- 1 ruby\n- 2 pearls in\n  a box", ["1 ruby", "2 pearls in a box"]),
        ("1. Rain\n1. Fog", ["Rain", "Fog"]),
        ("d2 Skies\nRain\nFog", ["Rain", "Fog"]),
        ("Result\nRain\nFog", ["Rain", "Fog"]),
        ("Skies\n\nResult\nRain\nFog", ["Rain", "Fog"]),
        ("Encounter; Item; Event", ["Encounter", "Item", "Event"]),
        ("1d2 items; Rain; Fog", ["1d2 items", "Rain", "Fog"]),
        ("1 Rain\n2 Hail for\n1d6", ["Rain", "Hail for 1d6"]),
        ("1 Rats; they flee; 2 Bats", ["Rats; they flee", "Bats"]),
        ("1 2d4 gob-\nlins and\na wolf\n2 3 bats", ["2d4 goblins and a wolf", "3 bats"]),
        ("1 Rats\n2 A chest with\n20 coins", ["Rats", "A chest with 20 coins"]),
        (
            "1 A pedlar on the road, who is carrying\n30 hats\n2 Bats",
            ["A pedlar on the road, who is carrying 30 hats", "Bats"],
        ),
        ("1\n5 rats\n2\nBats", ["5 rats", "Bats"]),
        ("|d2|Who|Mood|\n|-|-|-|\n|1|Rats|shy|\n|2|A \\| B||", ["Rats · Mood: shy", "A | B"]),
        ("|Skies|\n|-|\n|Rain|\n|Fog|", ["Rain", "Fog"]),
    ],
)
def test_where_each_row_starts_and_ends(written, rows):
    assert [each.text for each in text.parse("Test", written).table.rows] == rows


@pytest.mark.parametrize(
    ("written", "remark"),
    [
        ("Skies\n1 Rain\n2 Fog", "Read as a heading, and not as a row: “Skies”."),
        ("1 Rain\n2 Fog\nSun", "Joined to the row above: “Sun”."),
        ("1-3 Rain; Fog", "Not every row has a number, so these keep theirs as text: “1-3 Rain”."),
        ("|1|Rain|\n|2|Fog|\nRoll at dawn.", "Left out: “Roll at dawn.”."),
    ],
)
def test_what_was_assumed_is_said(written, remark):
    assert text.parse("Test", written).remarks == [remark]


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("1-2 Rain; 5-6 Fog", "gap between “1-2 Rain” and “5-6 Fog”: no row has 3-4 on d6"),
        ("1 Rain; 3 Fog", "no row has 2"),
        ("Skies\nd3\n1 Rain\n3 Fog", "no row has 2"),
        ("d6; 2-6 Rain", "gap before “2-6 Rain”: no row has 1"),
        ("d8; 1-6 Rain", "gap after “1-6 Rain”: no row has 7-8"),
        ("d66; 11-15 Rain; 22-66 Fog", "no row has 16-21 on d66"),
        ("2-4 Rain; 5-8 Fog", "no row has 1. Add one, or name the dice"),
        ("1-4 Rain; 3-6 Fog", "“1-4 Rain” and “3-6 Fog” overlap: both have 3-4"),
        ("1 Rain\n2 Fog\n2 sun\n3 Hail", "“2 Fog” and “2 sun” overlap"),
        ("1-6 Rain; 2 Fog; 5 Sun", "“1-6 Rain” and “5 Sun” overlap"),
        ("d6; 1-6 Rain; 7 Fog", "“7 Fog” is outside d6"),
        ("d66; 11-66 Rain; 17 Fog", "“17 Fog” can never come up"),
        ("1-3 Rain; 6-4 Fog", "“6-4 Fog” runs backwards"),
        ("1 Rain\n2\n3 Fog", "The row 2 has no result"),
        ("2 goblins; 5 wolves", "start each row with a dash"),
        ("d6; Rain; Fog", "d6 needs 6 rows, and that table has 2"),
        ("|1|Rain|\n|two|Fog|", "“Fog” has “two” for its numbers"),
        ("|d1|Sky|\n|1|Rain|\n|d2|Sea|\n|1|Calm|", "A second table seems to start at “d2 Sea”"),
        ("1-3 Rain 4-5 Fog 6 Sun", "run together"),
        ("d4 Sky 1 Rain for 9 days 2 Fog 3 Sun 4 Hail", "run together"),
        ("d6-2; 1 Rain", "below 0"),
        ("Rain; [[2d6r1]] coins", "In the row “2 [[2d6r1]] coins”"),
        ("[[3x 1d6]]", "several rolls"),
        ("5000d6 ants", "limit of 1,000 dice"),
        (" ; ", "no rows"),
        ("d6", "no rows"),
        pytest.param("a\n" * (limits.ROWS + 1), "holds 1,000 rows", id="rows"),
        pytest.param("a" * (limits.RESULT_LENGTH + 1), "Keep it to 3,000", id="length"),
    ],
)
def test_a_refusal_names_the_cause(written, reason):
    assert reason in refusal(written)


def test_a_name_that_could_not_be_linked_is_refused():
    assert "cannot have { or }" in refusal("Rain", name="{Sky}")


@pytest.mark.parametrize("rules", RULESETS.values(), ids=RULESETS)
def test_samples_are_read_with_nothing_assumed_or_missing(rules):
    found = [text.parse(*each) for each in rules.sample_tables.items()]
    library = {each.table.name.lower(): each.table for each in found}
    assert [each for each in found if each.remarks or nesting.missing(library, each.table)] == []


PIECES = ["1", "2", "00", "12", "-", "–", ",", ".", ":", "+", " ", " ", "\n", "\n", ";", "|", "\t"]
PIECES += ["d6", "2d2", "d66", "Rat", "with", "{a}", "[[", "]]", "# ", "---", "Result", "\u200b"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_any_text_is_refused_or_gives_a_table_that_is_written_back_the_same(written):
    try:
        table = text.parse("Test", written).table
    except Refused:
        return
    assert text.parse("Test", text.write(table)).table == table


@pytest.mark.parametrize(
    "written",
    ["1 Wolf 4 Ogre\n2 Bear 5 Rat\n3 Imp 6 Elk", "1-2 Wolf 6-7 Ogre\n3-4 Bear 8 Rat\n5 Imp"],
)
def test_two_columns_side_by_side_are_refused(written):
    assert "two columns" in refusal(written)


def test_rows_that_only_look_like_two_columns_pass_with_their_dice():
    assert len(text.parse("Test", "d2\n1 Wolf with 3 cubs\n2 Bear with 4 cubs").table.rows) == 2
