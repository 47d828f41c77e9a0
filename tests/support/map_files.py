"""Small map files of our own, in the shapes that other programs write."""

import base64
import io
import json

from PIL import Image


def picture(size=(200, 100), format="PNG", colour="green", mode="RGB", **options):
    Image.new(mode, size, colour).save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def dungeon(**changes):
    """A hall from B2 to E4, a door at F3, and a room from G2 to I4 with a secret door at J3."""
    doors = [{"x": 1, "y": 0, "type": 1}, {"x": 5, "y": 0, "type": 6}, {"x": -3, "y": 0, "type": 3}]
    rects = [(-3, -1, 4, 3), (2, -1, 3, 3), (6, -1, 2, 3), (1, 0, 1, 1), (5, 0, 1, 1)]
    return json.dumps(
        {
            "title": "Vault of Moths",
            "rects": [dict(zip("xywh", each, strict=True)) for each in rects],
            "doors": doors,
            "notes": [{"text": "A *cursed* key.", "ref": "1", "pos": {"x": 3.5, "y": 0.5}}],
            **changes,
        }
    ).encode()


def universal_vtt(image=None, **changes):
    """Six squares by four, parted after column C by a wall with a door at row 2 and a window."""

    def line(*points):
        return [{"x": x + 10, "y": y + 20} for x, y in points]

    return json.dumps(
        {
            "resolution": {
                "map_origin": {"x": 10, "y": 20},
                "map_size": {"x": 6, "y": 4},
                "pixels_per_grid": 32,
            },
            "line_of_sight": [line((3, -5), (3, 1)), line((3, 2), (3, 9)), line((40, 0), (50, 0))],
            "portals": [
                {"bounds": line((3, 1), (3, 2)), "closed": True},
                {"bounds": line((4, 3), (5, 3)), "closed": False},
                {"bounds": line((70, 1), (71, 1)), "closed": False},
            ],
            "image": base64.b64encode(image or picture((192, 128))).decode(),
            **changes,
        }
    ).encode()
