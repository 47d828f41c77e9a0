import io
import random

import pytest
from PIL import Image, ImageDraw

from tests.support.mapped_table import MappedTable, floor, terrain
from tests.support.reacting_table import ReactingTable
from turnkeeper.play.files.maps import images
from turnkeeper.play.files.maps.decoding import Picture
from turnkeeper.ui.map import canvas, drawing, marks, scene
from turnkeeper.ui.reply import MapView
from turnkeeper_rules.core.map import thin_walls
from turnkeeper_rules.core.map.squares import as_block
from turnkeeper_rules.core.model.events import GM, PLAYERS


def test_marks_are_ascii_and_distinct_and_the_same_for_everyone():
    game = MappedTable(floor(9, 1))
    game.put_foe("Ghoul 1", "A1", hidden=True)
    for name, at in zip(("Goblin 1", "Guard 1", "Élise", "Elf", "Гоблин"), "BCDEF", strict=True):
        game.put_foe(name, f"{at}1")
    shown = {id: each.mark for id, each in marks.spots(game.table, PLAYERS).items()}
    assert [*shown.values()] == ["1G", "1Gu", "El", "Ef", "Go"]
    assert {id: e.mark for id, e in marks.spots(game.table, GM).items()} == shown | {
        "Ghoul 1": "1Gh"
    }


def test_a_mark_follows_a_name_in_any_script_and_is_never_a_square():
    game = MappedTable(floor(9, 1))
    names = "Волк 1", "Паук 1", "ذئب", "狼", "ゴブリン 2", "늑대", "Bat 1", "Bee 1", "7"
    for name, column in zip(names, "ABCDEFGHI", strict=True):
        game.put_foe(name, f"{column}1")
    shown = [spot.mark for spot in marks.spots(game.table, PLAYERS).values()]
    assert shown == ["1V", "1P", "Dh", "La", "2G", "Ne", "1B", "1Be", "F"]
    assert not any(map(as_block, shown))


def test_a_large_map_is_cropped_to_whoever_is_up_and_those_near():
    game = MappedTable(floor(100, 100))
    game.put("Ada", "AX50"), game.put_foe("Near", "BH55"), game.put_foe("Far", "A1")
    game.start("Ada")
    assert str(scene.of(MapView(game.table, PLAYERS)).window) == "AV48:BJ57"
    assert str(scene.of(MapView(game.table, PLAYERS, whole=True)).window) == "A1:CV100"


def test_two_on_one_square_are_both_drawn():
    game = MappedTable(floor(3, 3))
    game.put("Ada", "B2"), game.put_foe("Orc", "B2")
    drawn = drawing.draw(scene.of(MapView(game.table, PLAYERS)))
    colours = {"#{:02X}{:02X}{:02X}".format(*each) for _, each in drawn.getcolors(10**6)}
    assert set(canvas.SIDES[:2]) <= colours


@pytest.mark.parametrize("ends", [(0, 6), (1.3, 4.9), (2.7, 2.7)])
def test_nothing_shows_behind_a_thin_wall_that_is_off_the_grid(ends):
    top, bottom = ends
    wall = thin_walls.fitted([[(top, 0), (bottom, 6)]], 6, 6)
    game = MappedTable(terrain(floor(6, 6), walls=wall), fog="on")
    game.put("Ada", "A6")
    background = Image.new("RGB", (576, 576), "#00FF00")
    behind = [(top * 96, 0), (576, 0), (576, 576), (bottom * 96, 576)]
    ImageDraw.Draw(background).polygon(behind, "#FF00FF")
    jpeg = images.jpeg_within(background, images.JPEG_BYTES, [95])

    def pixels(viewer):
        drawn = drawing.draw(scene.of(MapView(game.table, viewer)), jpeg).getcolors(10**6)
        near = sum(count for count, (r, g, b) in drawn if g > 200 and max(r, b) < 50)
        return near, sum(count for count, (r, g, b) in drawn if min(r, b) > 120 and g < 50)

    (near, far), (all_near, all_far) = pixels(PLAYERS), pixels(GM)
    assert (far, all_far > 10_000, near > 0.9 * all_near) == (0, True, True)


@pytest.mark.parametrize("side", [20, 100])
def test_a_background_of_pure_noise_stays_under_a_megabyte(side):
    noise = Image.frombytes("RGB", (1600, 1600), random.Random(1).randbytes(3 * 1600**2))
    noise.save(png := io.BytesIO(), "PNG", compress_level=0)
    jpeg = images.shrunk(Picture(png.getvalue()), side, side)
    file = drawing.picture(
        scene.of(MapView(MappedTable(floor(side, side)).table, GM, whole=True)), jpeg
    )
    assert (len(jpeg) <= images.JPEG_BYTES, len(file.data) < 1_000_000) == (True, True)
    assert Image.open(io.BytesIO(file.data)).format == "JPEG"


def test_players_see_no_zone_of_a_hidden_owner_and_none_out_of_sight():
    game = ReactingTable("....#.... ....#.... ....#....", fog="on")
    game.put("Ada", "A1"), game.put_foe("Imp", "C3", hidden=True), game.put_foe("Orc", "G2")

    def pictures():
        views = MapView(game.table, PLAYERS), MapView(game.table, GM)
        return [drawing.picture(scene.of(view)) for view in views]

    players, gms = pictures()
    game.lay("Imp", "gloom", aura=5), game.lay("Imp", "web", "B1:C2")
    game.lay("Orc", "stench", aura=30), game.lay("Ada", "grease", "G1:H2")
    assert (pictures()[0] == players, pictures()[1] == gms) == (True, False)
    game.lay("Orc", "fog", "D1:G1")
    [patch] = scene.of(MapView(game.table, PLAYERS)).zones
    assert (patch.name, patch.squares[0].nonzero()[0].tolist()) == ("fog", [3, 4])
    assert pictures()[0] != players


@pytest.mark.parametrize("name", ["паутина", "\N{SPIDER WEB}", "\u200b", "w" * 40])
def test_a_zone_with_any_name_is_drawn_on_the_smallest_map(name):
    game = ReactingTable(floor(1, 2))
    game.put("Ada", "A1")
    before = drawing.draw(scene.of(MapView(game.table, PLAYERS)))
    game.lay("Ada", name, aura=5)
    assert drawing.draw(scene.of(MapView(game.table, PLAYERS))) != before
