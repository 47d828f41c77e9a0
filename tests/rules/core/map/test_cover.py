import random

import pytest

from tests.support.mapped_table import MappedTable, floor, terrain
from turnkeeper_rules.core.map import cover, thin_walls
from turnkeeper_rules.core.model.maps import Square


def between(game):
    """What covers Ada and the orc from each other, which must be the same both ways."""
    there = cover.gives_cover(game.table, game["Ada"], game["Orc"])
    assert there == cover.gives_cover(game.table, game["Orc"], game["Ada"])
    return there


@pytest.mark.parametrize(
    ("orc", "size", "bo", "expected"),
    [
        ("E1", "medium", "C1", "a creature"),
        ("E1", "medium", "C2", None),
        ("C1", "medium", "D1", None),
        ("C3", "medium", "B2", "a creature"),
        ("C3", "medium", "B1", None),
        ("B2", "medium", "B1", None),
        ("D1", "large", "B1", "a creature"),
        ("D1", "huge", "C1", None),
    ],
)
def test_a_creature_gives_cover_if_it_is_on_every_line(orc, size, bo, expected):
    game = MappedTable(floor(6, 4), "d20")
    game.put("Ada", "A1"), game.put_foe("Orc", orc, size=size), game.put("Bo", bo)
    assert between(game) == expected


def test_the_fallen_and_the_hidden_give_no_cover_and_nor_is_there_any_off_the_map():
    game = MappedTable(floor(4, 1), "d20")
    game.put("Ada", "A1"), game.put_foe("Orc", "D1"), game.put_foe("Imp", "C1", hidden=True)
    game.do(game.table.rules.damage, game.put("Bo", "B1"), "20")
    assert between(game) is None
    game.foe("Far", "hp 5, ac 10")
    assert cover.gives_cover(game.table, game["Ada"], game["Far"]) is None


@pytest.mark.parametrize(
    ("drawn", "ada", "orc", "expected"),
    [
        ("..... ...#. .....", "A2", "E1", "a corner"),
        ("##### ..... #####", "A2", "E2", None),
        ("..#.. ..... ..#..", "A2", "E2", None),
        ("##### ..... .....", "A2", "E3", None),
    ],
)
def test_a_corner_gives_cover_and_a_wall_alongside_does_not(drawn, ada, orc, expected):
    game = MappedTable(drawn, "d20")
    game.put("Ada", ada), game.put_foe("Orc", orc)
    assert between(game) == expected


@pytest.mark.parametrize(
    ("wall", "expected"), [([(2.5, 0), (2.5, 1.4)], "a corner"), ([(0, 1.4), (5, 1.4)], None)]
)
def test_the_same_holds_for_thin_walls(wall, expected):
    game = MappedTable(terrain(floor(5, 3), walls=thin_walls.fitted([wall], 5, 3)), "d20")
    game.put("Ada", "A2"), game.put_foe("Orc", "E2")
    assert between(game) == expected


def test_cover_is_the_same_both_ways():
    dice, found = random.Random(1), set()
    for _ in range(100):
        rows = ["".join(dice.choices(".#", (12, 1), k=8)) for _ in range(8)]
        free = [Square(x, y) for y in range(7) for x in range(7) if rows[y][x] == "."]
        game = MappedTable(" ".join(rows), "d20")
        for name, at in zip(("Ada", "Orc", "Bo", "Cy"), dice.sample(free, 4), strict=True):
            game.put(name, str(at), size=dice.choice(("medium", "medium", "large")))
        found.add(between(game))
    assert found == {None, "a creature", "a corner"}
