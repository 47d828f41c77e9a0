"""Rolling a row, the dice in it, and the tables that it links."""

from collections import Counter
from itertools import product

import pytest

from tests.support.scripted_table import Script, ScriptedTable
from turnkeeper_rules.catalog import RULESETS
from turnkeeper_rules.core.model.events import GM, PLAYERS
from turnkeeper_rules.core.random_tables import limits, nesting, rolling
from turnkeeper_rules.core.random_tables.reading import text
from turnkeeper_rules.markup import plain
from turnkeeper_rules.refusal import Refused


def library(**tables):
    return {name.lower(): text.parse(name, rows).table for name, rows in tables.items()}


def roll(rows, *faces, private=True, die=None, **others):
    known, script = library(Main=rows, **others), Script(*faces)
    table = ScriptedTable(RULESETS["dance"], die or script).table
    rolling.roll(table, known["main"], known, ["Goblin"], id="1", private=private)
    assert not script.faces
    [event] = table.events
    return event


def chain(length):
    return library(**{f"T{n}": f"{{T{n + 1}}}" for n in range(length)})


@pytest.mark.parametrize(
    ("rows", "sides", "expected"),
    [
        ("a; b; c", [3], {"a": 1, "b": 1, "c": 1}),
        ("2-6 a; 7 b; 8-12 c", [6, 6], {"a": 15, "b": 6, "c": 15}),
        ("d66; 11-16 a; 21 b; 22-66 c", [6, 6], {"a": 6, "b": 1, "c": 29}),
        ("1-65 a; 66 b", [66], {"a": 65, "b": 1}),
        ("01-95 a; 96-00 b", [100], {"a": 95, "b": 5}),
        ("00 a; 01-99 b", [100], {"a": 1, "b": 99}),
    ],
)
def test_each_row_comes_up_as_often_as_its_numbers_say(rows, sides, expected):
    every = product(*(range(1, each + 1) for each in sides))
    assert Counter(roll(rows, *faces).text for faces in every) == expected


@pytest.mark.parametrize(
    ("result", "faces", "expected"),
    [
        ("2d4 Goblins", [1, 4], "5 Goblins"),
        ("[[1d6*10]] coins", [3], "30 coins"),
        ("1D4 + 1 rats, d6-1 bats", [2, 6], "3 rats, 5 bats"),
        ("2d6 × 1,000 sp and 1d4x10gp", [1, 2, 3], "3000 sp and 30gp"),
        ("1d4 +1 arrows", [2], "2 +1 arrows"),
        ("Room d66", [3, 5], "Room 35"),
        ("[[d20+5 adv]]", [3, 9], "14"),
        ("A sword (`1d8`) in room D4, [[Old Map]]", [], "A sword (1d8) in room D4, [[Old Map]]"),
        ("The 3rd6 and 2d6ish", [], "The 3rd6 and 2d6ish"),
    ],
)
def test_the_dice_in_a_result(result, faces, expected):
    assert roll(result, 1, *faces).text == expected


def test_links_and_dice_are_rolled_from_left_to_right_after_the_tables_own():
    event = roll("x; 1d4 Goblins with { LOOT } and {Loot}", 2, 3, 1, 6, 2, Loot="1d6 gems; {Map}")
    assert plain(event.describe(GM)).splitlines() == [
        "🎲 Main (d2 → 2), for the GM alone",
        "3 Goblins with 6 gems and {Map}",
        "1d4 → 3 · Loot (d2) → 1 · 1d6 → 6 · Loot (d2) → 2",
        "There is no table called Map.",
        "Start fight adds Goblin ×3.",
    ]
    assert not PLAYERS.sees(event)


def test_a_public_roll_does_not_name_the_tables_behind_it():
    [line] = PLAYERS.describe([roll("{Loot}", 1, 1, private=False, Loot="A ruby")])
    assert plain(line).splitlines() == ["🎲 Main (d1 → 1)", "A ruby"]


@pytest.mark.parametrize(("count", "offered"), [(0, False), (200, True), (201, False)])
def test_start_fight_is_offered_only_for_a_number_that_a_fight_holds(count, offered):
    assert bool(roll(f"[[{count}]] goblins", 1).offers()) is offered


def test_a_loop_is_refused_with_its_rows():
    with pytest.raises(Refused, match=r"A's row “2 \{B\}” → B's row “1 \{a\}” → A again"):
        roll("{A}", A="x; {B}", B="{a}; y")


def test_the_limit_on_nesting_holds_in_whichever_order_tables_are_checked():
    deepest, too_deep = chain(limits.DEPTH), chain(limits.DEPTH + 1)
    nesting.check(deepest, deepest.values())
    for order in (too_deep.values(), reversed(too_deep.values())):
        with pytest.raises(Refused, match="nested 10 deep"):
            nesting.check(too_deep, order)


def test_tables_that_multiply_are_refused_before_any_die_is_rolled():
    with pytest.raises(Refused, match=r"One roll can use 100 tables, and Main's row .* use 111"):
        roll("{A}" * 10, A="{B}" * 10, B="x")


def test_the_dice_and_the_length_of_one_roll_are_bounded():
    with pytest.raises(Refused, match="1,000 dice"):
        roll("{A} {A}", A="600d6", die=lambda sides: 1)
    assert len(roll("{A}" * 9, A="x" * 900, die=lambda sides: 1).text) == limits.ROLLED_LENGTH


@pytest.mark.parametrize(
    ("rows", "faces", "count"),
    [
        ("2–12 Goblins", [1, 3, 4], 7),
        ("1 2-12 Goblins; 2 Rain", [1, 3, 4], 7),
        ("two to five goblins", [1, 2], 3),
        ("Goblins (2-8)", [1, 3, 4], 7),
        ("Goblins 2-8", [1, 3, 4], 7),
        ("Goblin patrol (2d4)", [1, 3, 4], 7),
        ("Goblins 2d4", [1, 3, 4], 7),
        ("Goblins x1d6", [1, 5], 5),
        ("1d6x Goblin", [1, 5], 5),
        ("d2\tMonster\tNumber\n1\tGoblin\t1-6\n2\tRat\t1", [1, 5], 5),
        ("d2\tNumber\tMonster\n1\t1-6\tGoblin\n2\t1\tRat", [1, 5], 5),
        ("Monster\tNumber\nGoblin\t1-6\nRat\t1", [1, 5], 5),
        ("Number\tMonster\n1-6\tGoblin\n2d4\tRat", [1, 5], 5),
    ],
)
def test_start_fight_adds_the_number_that_was_rolled(rows, faces, count):
    assert [str(group) for group in roll(rows, *faces).monsters] == [f"Goblin ×{count}"]


@pytest.mark.parametrize(
    ("low", "high", "sides"),
    [
        (2, 12, [6, 6]),
        (3, 18, [6, 6, 6]),
        (2, 5, [4]),
        (3, 13, [6, 6]),
        (0, 3, [4]),
        (1, 7, [7]),
        (5, 20, [4] * 5),
        (20, 200, [10, 10]),
        (1000, 6000, [6]),
    ],
)
def test_a_range_is_rolled_with_the_dice_that_give_it(low, high, sides):
    rows, lowest = f"- {low:,}-{high:,} gp", Script(1, *[1] * len(sides))
    assert roll(rows, die=lowest).text == f"{low} gp"
    assert lowest.sides[1:] == sides
    assert roll(rows, 1, *sides).text == f"{high} gp"


@pytest.mark.parametrize(
    "row",
    [
        "A map of levels 1-3 below",
        "It wakes on a 1-2 each turn",
        "A 1-2 in 6 chance",
        "A hermit (1-2 friendly, 3-6 hostile)",
        "A note dated 3-12-1204",
        "Won 5-2 yesterday",
        "`2-12` Goblins",
    ],
)
def test_a_range_that_counts_nothing_is_left_as_it_is(row):
    assert roll(row, 1).text == row.replace("`", "")
