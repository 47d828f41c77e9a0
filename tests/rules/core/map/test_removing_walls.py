"""Drawing over thin walls and doors."""

import pytest

from tests.support.mapped_table import MappedTable, floor, terrain
from turnkeeper_rules.core.map import doors, editing, fog, sight, thin_walls
from turnkeeper_rules.core.map.squares import as_block, as_square
from turnkeeper_rules.core.model.events import PLAYERS
from turnkeeper_rules.refusal import Refused


def three_rooms(**options):
    """Columns A and B, C and D, and E and F. Doors are at B4/C4, and open at D4/E4."""
    walls = thin_walls.fitted([[(2, 0), (2, 3)], [(4, 0), (4, 3)]], 6, 4)
    thin = tuple(thin_walls.fitted([[(x, 3), (x, 4)]], 6, 4) for x in (2, 4))
    return MappedTable(terrain(floor(6, 4), walls=walls, doors=thin, opened=(1,)), **options)


def draw(game, what, *blocks):
    game.do(editing.draw, what, [*map(as_block, blocks)])


def sees(ground, one, other):
    return sight.sees(ground, as_block(one), as_block(other))


@pytest.mark.parametrize(
    ("what", "blocks"), [("floor", ["B2:C2"]), ("floor", ["B2", "C2"]), ("window", ["C2"])]
)
def test_a_thin_wall_is_removed_only_where_it_is_drawn_over(what, blocks):
    game = three_rooms()
    draw(game, what, *blocks)
    after = game.table.map.terrain
    assert [sees(after, f"A{row}", f"D{row}") for row in (1, 2, 3)] == [False, True, False]
    assert "thin walls and doors there are gone" in game.told()


def test_floor_spares_the_walls_around_it():
    with pytest.raises(Refused, match="squares on both sides"):
        draw(three_rooms(), "floor", "C1:D4")


def test_a_thin_door_is_removed_and_the_others_stay_as_they_were():
    game = three_rooms()
    draw(game, "floor", "B4:C4")
    listed = [(str(door), door.is_open) for door in doors.listed(game.table.map.terrain)]
    assert (listed, sees(game.table.map.terrain, "A4", "F4")) == ([("D4/E4", True)], True)


def test_the_party_remembers_a_wall_until_it_sees_that_it_is_gone():
    game = three_rooms(fog="on")
    game.put("Ada", "F2")
    for square in ("C2", "A1"):
        game.do(editing.place, [game["Ada"]], as_square(square))
    draw(game, "floor", "D2:E2")
    assert (game.told(PLAYERS), sees(fog.known(game.table, PLAYERS), "C2", "F2")) == ("", False)
    draw(game, "floor", "B1:C1")
    assert "The map changes" in game.told(PLAYERS)
    game.move("Ada", "C1")
    assert sees(fog.known(game.table, PLAYERS), "C2", "F2")
    assert game.table.board.stale_walls == ()
