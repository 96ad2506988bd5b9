"""The quick decoder gives OpenCV's pixels, or leaves the file to it."""

import io
import random
import struct
import zlib
from functools import partial

import cv2
import numpy as np
import PIL.Image
import pytest

from arrowoutd.games.compiled import compiled
from arrowoutd.vision import codec

png = pytest.importorskip("arrowoutd.vision.png")
quick = partial(png.decode, compiled(png.unfilter))


def chunk(kind, body=b""):
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def made(width=9, height=7, channels=3, depth=8, filters=5, rows=None, after=b""):
    """Any bytes are a picture, so random ones try every filter on every case."""
    rng = np.random.default_rng(width)
    shape = (rows or height, 1 + width * channels * depth // 8)
    filtered = (rng.integers(256, size=shape) * (rng.random(shape) < 0.3)).astype(np.uint8)
    filtered[:, 0] = np.arange(len(filtered)) % filters
    stream = zlib.compress(rng.permutation(filtered).tobytes(), 1)
    header = struct.pack(">IIBB3x", width, height, depth, {3: 2, 4: 6}[channels])
    parts = (chunk(b"IDAT", stream[at : at + 8000]) for at in range(0, len(stream), 8000))
    return b"".join([b"\x89PNG\r\n\x1a\n", chunk(b"IHDR", header), *parts, after, chunk(b"IEND")])


@pytest.mark.parametrize("size", [(1, 1), (1, 40), (33, 20), (700, 300), (45_000, 3)])
@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize("depth", [8, 16])
def test_every_filter_gives_opencvs_pixels(size, channels, depth):
    data = made(*size, channels, depth)
    wanted = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED) >> (depth - 8)
    assert np.array_equal(quick(data), wanted)


def by_pillow(mode, **options):
    PIL.Image.new(mode, (9, 7)).save(file := io.BytesIO(), "PNG", **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        by_pillow("L"),
        by_pillow("P"),
        by_pillow("RGB", save_all=True, append_images=[PIL.Image.new("RGB", (9, 7), "red")]),
        made(after=chunk(b"eXIf", b"MM")),
        made(filters=6),
        made(rows=6),
        made(rows=8),
        made()[:-12],
    ],
    ids=["grey", "palette", "animated", "late exif", "no such filter", "short", "long", "no end"],
)
def test_what_is_unusual_is_left_to_opencv(data):
    assert quick(data) is None


def test_damage_never_gives_other_pixels():
    data, rng = made(40, 30), random.Random(0)
    whole = quick(data)
    for _ in range(500):
        at = rng.randrange(33, len(data))
        damaged = data[:at] + rng.choice([b"", bytes(len(data) - at), rng.randbytes(1) + data[at + 1 :]])
        assert (pixels := quick(damaged)) is None or np.array_equal(pixels, whole)


def test_orientation_and_transparency_hold_once_sped_up(monkeypatch):
    exif = PIL.Image.Exif()
    exif[PIL.ExifTags.Base.Orientation] = 6
    files = [by_pillow("RGB", exif=exif), made(channels=4), made(depth=16)]
    monkeypatch.setattr(codec, "_quick_png", None)
    wanted = [codec.decode(data) for data in files]
    codec.speed_up(compiled)
    monkeypatch.delattr(cv2, "imdecodeWithMetadata")
    assert all(map(np.array_equal, map(codec.decode, files), wanted))
