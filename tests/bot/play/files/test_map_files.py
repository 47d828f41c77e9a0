import io
import json
import struct
import zlib

import pytest
from PIL import Image

from tests.support.map_files import dungeon, picture, universal_vtt
from turnkeeper.play.files.maps import decoding, uploads
from turnkeeper_rules.core.map import doors
from turnkeeper_rules.refusal import Refused

ROWS = ("#############", "#....#...#..#", "#>...+...S..#", "#....#...#..#", "#############")


def read(data, name="map", size=None):
    return uploads.read(name, size, data)


def size_of(new):
    return new.map.terrain.width, new.map.terrain.height


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_dungeon_has_rock_all_round(encoding):
    new = read(dungeon().decode().encode(encoding))
    assert (new.map.terrain.rows, new.map.name) == (ROWS, "Vault of Moths")
    assert [(str(each.at), each.text) for each in new.map.notes] == [("H3", "A *cursed* key.")]
    assert "The way in is at B3." in new.remarks


def test_each_type_of_door():
    kinds = [{"x": each, "y": 0, "type": each} for each in range(11)]
    new = read(dungeon(rects=[{"x": 0, "y": 0, "w": 1, "h": 1}], doors=kinds))
    assert new.map.terrain.rows[1] == "#.+.>H+S+>>+#"
    assert "Taken for plain doors: 1 of an unknown type." in new.remarks


def test_a_universal_vtt_file_is_moved_to_its_origin_and_cut_to_its_picture():
    new = read(universal_vtt())
    listed = [(str(each), each.is_open) for each in doors.listed(new.map.terrain)]
    assert (size_of(new), listed) == ((6, 4), [("C2/D2", False), ("E3/E4", True)])
    assert new.remarks == ["Open, and perhaps windows: E3/E4. /map door closes one."]
    assert Image.open(io.BytesIO(new.jpeg)).size == (192, 128)


def test_one_without_walls_has_no_fog():
    new = read(universal_vtt(line_of_sight=[], portals=None))
    assert (new.map.is_dungeon, "no walls" in new.remarks[0]) == (False, True)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
@pytest.mark.parametrize(
    "name", ["River [20x10].png", "River_20X10_1400x700.jpg", "2x9 mill 20 x 10.webp"]
)
def test_a_pictures_size_is_in_its_name(format, name):
    assert size_of(read(picture(format=format), name)) == (20, 10)


@pytest.mark.parametrize(("mode", "colour"), [("P", 0), ("LA", 0), ("I;16", 32768), ("1", 1)])
def test_any_kind_of_png(mode, colour):
    shrunk = Image.open(io.BytesIO(read(picture(mode=mode, colour=colour), size="2x1").jpeg))
    expected = {"P": 0, "LA": 47, "I;16": 128, "1": 255}[mode]
    assert shrunk.getpixel((5, 5))[1] == pytest.approx(expected, abs=3)


def test_a_photo_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    lying = Image.new("L", (200, 100))
    lying.paste(255, (0, 0, 100, 100))
    lying.save(file := io.BytesIO(), "JPEG", exif=exif)
    shrunk = Image.open(io.BytesIO(read(file.getvalue(), size="10x20").jpeg)).convert("L")
    assert (shrunk.getpixel((70, 10)), shrunk.getpixel((10, 150))) == (255, 0)


def test_a_large_picture_is_shrunk():
    shrunk = read(picture((6144, 3456), "JPEG"), size="48x27").jpeg
    assert Image.open(io.BytesIO(shrunk)).size == (2304, 1296)


def test_a_file_of_256_pixels_a_square_is_taken_with_its_walls():
    resolution = {"map_origin": {"x": 10, "y": 20}, "map_size": {"x": 30, "y": 25}}
    new = read(universal_vtt(picture((7680, 6400), mode="1", colour=1), resolution=resolution))
    shrunk = Image.open(io.BytesIO(new.jpeg))
    assert (shrunk.size, shrunk.getpixel((2399, 1999))) == ((2400, 2000), (255, 255, 255))
    assert len(doors.listed(new.map.terrain)) == 2


@pytest.mark.parametrize("options", [{}, {"format": "WEBP", "lossless": True}])
def test_no_square_bleeds_into_the_next(options):
    chequered = Image.frombytes("L", (3, 3), bytes([0, 255] * 4 + [0]))
    large = chequered.resize((333, 333), Image.Resampling.NEAREST)
    large.save(file := io.BytesIO(), **{"format": "PNG"} | options)
    shrunk = decoding.Picture(file.getvalue()).resized((48, 48)).convert("L")
    assert shrunk.tobytes() == chequered.resize((48, 48), Image.Resampling.NEAREST).tobytes()


@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"format": "JPEG", "progressive": True}, "progressive JPEG"),
        ({"format": "WEBP", "lossless": True}, "lossless or transparent WebP"),
        ({"format": "WEBP", "mode": "RGBA", "colour": (0, 0, 0, 9)}, "transparent WebP"),
    ],
)
def test_only_a_picture_that_is_decoded_whole_has_a_lower_limit(options, kind, monkeypatch):
    assert size_of(read(picture(**options), size="2x1")) == (2, 1)
    monkeypatch.setattr(decoding, "_MOST_HELD", 1000)
    with pytest.raises(Refused, match=kind):
        read(picture(**options), size="2x1")
    assert size_of(read(picture(format=options["format"]), size="2x1")) == (2, 1)


def claiming(width, height):
    """A PNG whose header alone is that large, so decoding it would fail in another way."""
    data = picture()
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def zigzag(points):
    return [[{"x": 10 + each % 2 / 9, "y": 21} for each in range(points)]]


@pytest.mark.parametrize(
    ("data", "size", "words"),
    [
        (b"", None, "no map that the bot reads"),
        (b"name,kick\nImp,1\n", None, "no map that the bot reads"),
        (picture(format="GIF"), "2x1", "no map that the bot reads"),
        (b'{"format": 1, "ruleset": "dance"}', None, "no map that the bot reads"),
        (picture(), None, "How many squares"),
        (picture(), "10x20", "20x10 squares rather than 10x20"),
        (picture(), "200x100", "100x100"),
        (picture()[:60], "2x1", "damaged"),
        (picture(format="WEBP")[:30], "2x1", "damaged"),
        (picture(format="JPEG")[:-200], "2x1", "damaged"),
        (claiming(10_000, 5000), "2x1", "damaged"),
        (claiming(100_000, 50_000), "2x1", "30,000 pixels a side"),
        (dungeon()[:-20], None, "broken or cut short"),
        (dungeon(), "5x5", "gives its own size"),
        (dungeon(rects=[]), None, "At rects"),
        (dungeon(rects=[{"x": 0, "y": 0, "w": 999_999, "h": 999_999}]), None, "100x100"),
        (dungeon(water=[{"x": float("nan"), "y": 0}]), None, "NaN"),
        (universal_vtt(claiming(40_000, 5000)), None, "30,000 pixels a side"),
        (universal_vtt(resolution=None), None, "should be an object"),
        (universal_vtt(b"no picture"), None, "damaged"),
        (universal_vtt(resolution={"map_size": {"x": 0, "y": 4}}), None, "1x1 to"),
        (universal_vtt(line_of_sight=zigzag(5002)), None, "5,000 wall segments"),
        (universal_vtt(line_of_sight=zigzag(20_001)), None, "20,000 points"),
        (json.dumps({"rects": [0] * 200_001}).encode(), None, "200,000 values"),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_a_file_that_is_refused(data, size, words):
    with pytest.raises(Refused, match=words):
        read(data, size=size)
