"""Drawing a scene as one picture, with its coordinates around it."""

import io

import numpy as np
from PIL import Image

from turnkeeper.play.files.maps import images
from turnkeeper.ui.reply import File
from turnkeeper_rules.core.model.maps import Square

from . import figures, ground, zones
from .canvas import FRAME, LABEL, SIDES, Canvas, write
from .scene import Scene

MOST_BYTES = 1_000_000


def picture(scene: Scene, jpeg: bytes | None = None) -> File:
    """Draw and encode a scene: as a PNG, or as a JPEG if it has a background."""
    image = draw(scene, jpeg)
    first, last = scene.window.corners
    where = (f"{each.mark} at {each.block.corners[0]}" for each in scene.figures)
    description = ", ".join((f"The map from {first} to {last}", *where))[:1000]
    if jpeg is None:
        image.save(png := io.BytesIO(), "PNG")
        if png.tell() < MOST_BYTES:
            return File("map.png", png.getvalue(), description)
    data = images.jpeg_within(image, MOST_BYTES - 1, qualities=(88, 70, 45, 20, 5))
    return File("map.jpg", data, description)


def draw(scene: Scene, jpeg: bytes | None = None) -> Image.Image:
    canvas = Canvas(scene.window)
    ground.draw(canvas, scene, jpeg)
    ground.fog(canvas, scene)
    zones.draw(canvas, scene.zones)
    for reached in scene.moves:
        canvas.tint(SIDES[0], reached * np.uint8(38))
    if scene.area is not None:
        canvas.tint(SIDES[-1], scene.area * np.uint8(96))
    for number, at in enumerate(scene.notes, 1):
        figures.note(canvas, at, number)
    figures.trail(canvas, scene.trail, scene.trail_side)
    zones.label(canvas, scene.zones, [figure.block for figure in scene.figures])
    figures.draw(canvas, scene.figures)
    return _framed(canvas)


def _framed(canvas: Canvas) -> Image.Image:
    window, side, inner = canvas.window, canvas.side, canvas.image
    size = min(30, round(0.62 * side))
    margin = round(1.6 * size)
    height = inner.height + 2 * margin
    # A narrow picture is widened, or a phone would stretch it over several screens.
    image = Image.new("RGB", (max(inner.width + 2 * margin, height), height), FRAME)
    left = (image.width - inner.width) // 2
    image.paste(inner, (left, margin))
    for x in range(window.left, window.right + 1):
        across, name = left + (x - window.left + 0.5) * side, Square(x, 0).column
        for down in (margin / 2, image.height - margin / 2):
            write(
                image, (across, down), name, size if len(name) == 1 else min(size, side // 2), LABEL
            )
    for y in range(window.top, window.bottom + 1):
        down = margin + (y - window.top + 0.5) * side
        for across in (left - margin / 2, left + inner.width + margin / 2):
            write(image, (across, down), str(y + 1), size, LABEL)
    return image
