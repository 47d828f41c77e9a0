"""Sight and paths, checked against their definitions with shapely and by brute force."""

import random
from itertools import product

import pytest
import shapely

from tests.support.mapped_table import floor, terrain
from turnkeeper_rules.core.map import paths, sight, squares, thin_walls
from turnkeeper_rules.core.map.squares import Block, as_block, as_square
from turnkeeper_rules.core.model.maps import OPAQUE, SOLID, Square
from turnkeeper_rules.refusal import Refused

WIDTH, HEIGHT = 9, 7
SQUARES = [Square(x, y) for x, y in product(range(WIDTH), range(HEIGHT))]


def random_terrain(seed):
    """Walls of both kinds. Thin ones end on corners, centres and anywhere else."""
    chance = random.Random(seed)
    rows = ("".join(chance.choices(".#+=:/", (24, 2, 1, 1, 3, 1), k=WIDTH)) for _ in range(HEIGHT))
    step = chance.choice((1, 0.5, 0.137))

    def point():
        return tuple(step * chance.randrange(-1, int(side / step) + 2) for side in (WIDTH, HEIGHT))

    lines = [[point(), point()] for _ in range(seed % 4)]
    return terrain(" ".join(rows), walls=thin_walls.fitted(lines, WIDTH, HEIGHT))


def is_clear(ground, blocking):
    """The definition: the line between two centres touches nothing."""
    boxes = (shapely.box(x, y, x + 1, y + 1) for x, y in SQUARES if ground.rows[y][x] in blocking)
    tree = shapely.STRtree([*boxes, *map(shapely.from_wkt, ground.closed_lines)])

    def check(one, other):
        line = shapely.LineString([(x + 0.5, y + 0.5) for x, y in (one, other)])
        return not len(tree.query(line, "dwithin", 1e-9))

    return check


@pytest.mark.parametrize("seed", range(36))
def test_sight_is_a_line_that_touches_nothing(seed):
    ground = random_terrain(seed)
    clear = is_clear(ground, OPAQUE)
    for eye in (each for each in SQUARES[::2] if ground.at(each) not in OPAQUE):
        seen = sight.seen_from(ground, [eye])
        assert {s for s in SQUARES if seen[s.y, s.x]} == {
            s for s in SQUARES if s == eye or clear(eye, s)
        }, eye


@pytest.mark.parametrize("seed", range(24))
def test_a_path_is_the_cheapest_of_steps_that_touch_nothing(seed):
    ground = random_terrain(seed)
    clear = is_clear(ground, SOLID)
    start = next(each for each in SQUARES[30:] if ground.at(each) not in SOLID)
    steps = {
        (one, other): 10 if ground.at(other) == ":" else 5
        for one, other in product(SQUARES, repeat=2)
        if Block.at(one).feet_to(Block.at(other)) == 5 and clear(one, other)
    }
    best, known = {start: 0}, None
    while best != known:
        known = dict(best)
        for (one, other), feet in steps.items():
            if one in best:
                best[other] = min(best.get(other, 10**6), best[one] + feet)
    routes = paths.routes(ground, 1, start)
    assert {each: routes.feet_to(each) for each in SQUARES if routes.reaches(each)} == best
    for end, feet in best.items():
        path = routes.path_to(end)
        assert sum(steps[each] for each in zip(path, path[1:], strict=False)) == feet  # noqa: RUF007


@pytest.mark.parametrize(
    "wall", [[(0, 3), (3, 0)], [(0, 1.5), (1.5, 1.5), (3, 1.5)], [(1.5, 0), (1.5, 3)]]
)
def test_a_square_whose_centre_is_on_a_wall_belongs_to_one_side(wall):
    ground = terrain(floor(3, 3), walls=thin_walls.fitted([wall], 3, 3))
    middle, corners = as_block("B2"), (as_block("A1"), as_block("C3"))
    assert sorted(sight.sees(ground, middle, each) for each in corners) == [False, True]
    assert not sight.sees(ground, *corners)
    assert not paths.routes(ground, 1, as_square("A1")).reaches(as_square("C3"))


def test_walls_outside_the_map_are_left_out():
    assert thin_walls.fitted([[(50, 50), (60, 50)], [(1, 1), (1, 1)]], 10, 10) == ""


GAP = "...#... ...#... ....... ...#... ...#..."


@pytest.mark.parametrize(
    ("drawn", "size", "feet"),
    [
        (floor(7, 5), 2, 25),
        (GAP, 1, 25),
        (GAP, 2, 40),
        (GAP, 3, None),
        ("...#... ....... ....... ...#... ...#...", 2, 25),
    ],
)
def test_a_large_creature_squeezes_through_a_gap_one_narrower_at_double_cost(drawn, size, feet):
    routes, end = paths.routes(terrain(drawn), size, as_square("A2")), as_square("F2")
    assert (routes.feet_to(end) if routes.reaches(end) else None) == feet


def test_a_thin_wall_through_a_block_leaves_no_room_for_it():
    ground = terrain(floor(4, 2), walls=thin_walls.fitted([[(2, 0), (2, 2)]], 4, 2))
    assert paths.fits(ground, 2)[0].tolist() == [True, False, True, False]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("d4", "D4"), (" D 4 ", "D4"), ("aa10", "AA10"), ("CV100", "CV100"), ("e5:c2", "C2:E5"),
     ("C5 - E2", "C2:E5"), ("Ｄ４", "D4"), ("4D", None), ("D0", None), ("D", None)],
)  # fmt: skip
def test_squares_are_named_as_in_a_spreadsheet(typed, meant):
    assert (str(as_block(typed)) if as_block(typed) else None) == meant


@pytest.mark.parametrize("typed", ["20x15", "20 X 15", "20×15", "20 by 15", "20,15"])
def test_a_size(typed):
    assert squares.read_size(typed) == (20, 15)


@pytest.mark.parametrize(
    ("typed", "because"),
    [
        *((typed, "from 1x1 to 100x100") for typed in ("0x5", "101x5")),
        *((typed, "is no size") for typed in ("20", "big", "-3x4", "9" * 5000 + "x1")),
    ],
)
def test_a_bad_size(typed, because):
    with pytest.raises(Refused, match=because):
        squares.read_size(typed)
