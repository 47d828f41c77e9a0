import pytest

from turnkeeper_rules.core.gear.item_lists import ItemRequest, parse
from turnkeeper_rules.core.parsing.plurals import singular
from turnkeeper_rules.refusal import Refused, Unclear


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("sword, 5 rations; 30 coins", [("sword", None), ("rations", 5), ("coins", 30)]),
        ("torch x3\ntorch ×2, torch (4)", [("torch", 3), ("torch", 2), ("torch", 4)]),
        ("3x torch, 2 × rope", [("torch", 3), ("rope", 2)]),
        ("a sword, the map, and an axe,", [("sword", None), ("map", None), ("axe", None)]),
        ("1,200 coins", [("coins", 1200)]),
        ("10 foot pole, 2 50 ft ropes", [("10 foot pole", None), ("50 ft ropes", 2)]),
        ("10  ft pole", [("10 ft pole", None)]),
        ("+1 sword", [("+1 sword", None)]),
        ("30gp", [("gp", 30)]),
        ("15 gp 3sp", [("gp", 15), ("sp", 3)]),
        ("rope, 50 ft, 2 flasks", [("rope (50 ft)", None), ("flasks", 2)]),
        ("rope and 30 coins & an axe", [("rope", None), ("coins", 30), ("axe", None)]),
        ("flint and steel", [("flint and steel", None)]),
        ("hand and a half sword", [("hand and a half sword", None)]),
        ("a quiver of 20 arrows, bag of 9gp", [("arrows", 20), ("gp", 9)]),
        ("bag of holding", [("bag of holding", None)]),
    ],
)
def test_lists(text, wanted):
    assert parse(text) == [ItemRequest(*each) for each in wanted]


@pytest.mark.parametrize(
    ("text", "because"),
    [
        ("", "Name an item"),
        (" , ", "Name an item"),
        *((f"{count} ropes", f"not {count}") for count in (0, -2, 1.5, 1000001)),
        ("x" * 51, "51 characters"),
    ],
)
def test_nonsense_is_refused(text, because):
    with pytest.raises(Refused, match=because):
        parse(text)


def test_count_goes_with_one_bare_name():
    assert parse("rope", 3) == [ItemRequest("rope", 3)]
    for text in ["2 ropes", "rope, torch"]:
        with pytest.raises(Refused, match="one bare name"):
            parse(text, 3)


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("torch", "Torches"),
        ("knife", "knives"),
        ("ruby", "rubies"),
        ("axe", "axes"),
        ("glass", "glasses"),
        ("pie", "pies"),
        ("glove", "gloves"),
    ],
)
def test_plurals_are_the_same_item(one, many):
    assert singular(one) == singular(many)


@pytest.mark.parametrize(
    ("text", "name", "count"),
    [
        ("three torches", "torches", 3),
        ("Two Daggers", "Daggers", 2),
        ("twenty-five gold", "gold", 25),
        ("two hundred and fifty gp", "gp", 250),
        ("a thousand and one nails", "nails", 1001),
        ("a dozen arrows", "arrows", 12),
        ("2 dozen arrows", "arrows", 24),
        ("half a dozen eggs", "eggs", 6),
        ("a pair of daggers", "daggers", 2),
        ("a couple of torches", "torches", 2),
        ("2 pairs of boots", "pairs of boots", 2),
        ("3 days of rations", "rations", 3),
        ("a week of rations", "rations", 7),
        ("two weeks' worth of iron rations", "iron rations", 14),
        ("rations (5 days)", "rations", 5),
        ("Rations - 5 days", "Rations", 5),
        ("rations, 5 days", "rations", 5),
        ("rations: one week's worth", "rations", 7),
        ("Rations (iron, 7 days)", "Rations (iron)", 7),
        ("rations (5 days) x2", "rations", 10),
        ("5-day rations", "rations", 5),
        ("oil (2 flasks)", "oil", 2),
        ("oil, 2 flasks", "oil", 2),
        ("holy water - three vials", "holy water", 3),
        ("torches (bundle of six)", "torches", 6),
        ("40pp", "pp", 40),
        ("ep 12", "ep", 12),
        ("3 50 gp gems", "50 gp gems", 3),
        ("2 quivers of twenty arrows", "arrows", 40),
        ("quiver (20 arrows)", "arrows", 20),
        ("pouch with 30 gp", "gp", 30),
        ("x3 torches", "torches", 3),
        ("torch (x3)", "torch", 3),
        ("torch 3x", "torch", 3),
        ("gold: 30", "gold", 30),
        ("arrows 20", "arrows", 20),
        ("20arrows", "arrows", 20),
        ("1k coins", "coins", 1000),
        ("1.5k gp", "gp", 1500),
        ("- 2 ropes.", "ropes", 2),
        ("some rope", "rope", None),
        ("1 Three Dragon Ante", "Three Dragon Ante", 1),
    ],
)
def test_ways_to_give_a_count(text, name, count):
    assert parse(text) == [ItemRequest(name, count)]


@pytest.mark.parametrize(
    "text",
    [
        "rope (50 ft)",
        "rope (hemp, 50 ft)",
        "fifty feet of rope",
        "bag of 50 ft rope",
        "ten foot pole",
        "2 handed sword",
        "two-person tent",
        "Seven League Boots",
        "five of cups",
        "pair of boots",
        "key 3",
        "waterskin (4 pints)",
        "chess set (32 pieces)",
        "100 gp ruby",
        "d6 weapon",
        "tent",
    ],
)
def test_a_number_may_belong_to_the_name(text):
    assert parse(text) == [ItemRequest(text)]


@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("a  few torches", ["2 torches", "3 torches", "5 torches"]),
        ("quiver of arrows", ["10 arrows", "20 arrows"]),
        ("2 torches x3", ["2 torches", "3 torches", "6 torches"]),
        ("Three Dragon Ante", ["3 Dragon Ante", "1 Three Dragon Ante"]),
    ],
)
def test_an_unclear_count_is_asked_about(typed, readings):
    with pytest.raises(Unclear) as asked:
        parse(f"rope, {typed}, 1,000 coins")
    assert (asked.value.typed, list(asked.value.readings)) == (typed, readings)
    assert all(each in str(asked.value) and parse(each)[0].count for each in readings)


@pytest.mark.parametrize(
    ("text", "says"),
    [("torch, x3", "no item"), ("1d6 torches", "Roll 1d6"), ("zero torches", "from 1")],
)
def test_what_is_no_count_is_refused(text, says):
    with pytest.raises(Refused, match=says):
        parse(text)


def test_a_known_name_is_not_taken_apart():
    known = ["three torches", "days of rations", "One Eye", "cup and two dice"]
    assert parse("Three torches, 2 days of rations, One Eye, cup and two dice", known=known) == [
        ItemRequest("Three torches"),
        ItemRequest("days of rations", 2),
        ItemRequest("One Eye"),
        ItemRequest("cup and two dice"),
    ]
