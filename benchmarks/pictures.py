"""Measure the memory and time that importing a large picture takes.

    python -m benchmarks.pictures

Each file is read in a new process, and its own bytes are counted. The exit status is 1 if any adds
400 MB. Linux only.
"""

import base64
import json
import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pyvips

from turnkeeper.play.files.maps import uploads

PIXELS_A_SQUARE = 256
GOAL = 400

# The squares across, the bands, and how it is saved. Each is about the largest of its kind
# that is taken, apart from the plain WebP, which libwebp will not write much larger.
PICTURES = {
    "PNG": (100, 4, ".png[compression=3]"),
    "JPEG": (100, 3, ".jpg[Q=90]"),
    "WebP": (45, 3, ".webp[effort=2]"),
    "Interlaced PNG": (30, 4, ".png[interlace]"),
    "Progressive JPEG": (24, 3, ".jpg[interlace,Q=90]"),
    "Lossless WebP": (27, 3, ".webp[lossless,effort=0]"),
    "Transparent WebP": (26, 4, ".webp[effort=0]"),
}
IN_A_FULL_FILE = {"PNG": 100, "Progressive JPEG": 20, "Lossless WebP": 24}
"""The squares across. A large file leaves less room for a picture that is decoded whole."""


def drawn(squares: int, bands: int, saved_as: str) -> bytes:
    """Return a floor of tiles, each of one colour."""
    noise = [pyvips.Image.gaussnoise(squares, squares, sigma=40) for _ in range(bands)]
    tiles = noise[0].bandjoin(noise[1:]).cast("uchar").copy(interpretation="srgb").copy_memory()
    return tiles.zoom(PIXELS_A_SQUARE, PIXELS_A_SQUARE).write_to_buffer(saved_as)


def universal_vtt(squares: int, picture: bytes) -> bytes:
    """Return a file that is padded to the limit, with a wall along every fifth row."""
    padded = picture.ljust((uploads.UPLOAD_BYTES - 10_000) * 3 // 4, b"\0")
    walls = [[{"x": 0, "y": y}, {"x": squares, "y": y}] for y in range(0, squares, 5)]
    document = {
        "resolution": {"map_size": {"x": squares, "y": squares}},
        "line_of_sight": walls,
        "image": base64.b64encode(padded).decode(),
    }
    return json.dumps(document).encode()


def megabytes(field: str) -> float:
    status = Path("/proc/self/status").read_text()
    return int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6


def measure(path: Path, size: str | None) -> tuple[float, float]:
    idle, started = megabytes("VmRSS"), time.perf_counter()
    uploads.read(path.name, size, path.read_bytes())
    return megabytes("VmHWM") - idle, time.perf_counter() - started


def report(title: str, squares: int, data: bytes, size: str | None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "map")).write_bytes(data)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            added, seconds = process.submit(measure, path, size).result()
    pixels = (squares * PIXELS_A_SQUARE) ** 2 / 1e6
    print(
        f"{title:32} {pixels:4.0f} Mpx {len(data) / 1e6:5.1f} MB: +{added:.0f} MB, {seconds:.1f} s"
    )
    return added


def main() -> int:
    added = []
    for title, (squares, bands, saved_as) in PICTURES.items():
        picture = drawn(squares, bands, saved_as)
        added.append(report(title, squares, picture, f"{squares}x{squares}"))
        if squares := IN_A_FULL_FILE.get(title, 0):
            file = universal_vtt(squares, drawn(squares, bands, saved_as))
            added.append(report(f"{title} in Universal VTT", squares, file, None))
    print(f"most: {max(added):.0f} MB (goal {GOAL} MB)")
    return int(max(added) >= GOAL)


if __name__ == "__main__":
    sys.exit(main())
