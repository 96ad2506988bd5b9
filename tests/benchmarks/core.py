"""What the spine itself costs: start-up, decoding, `solve_board`'s overhead, and a photo's memory."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np

import arrowoutd
from arrowoutd import games
from arrowoutd.vision.codec import decode
from tests.vision.test_codec import DISPLAY_P3, exif_with, saved

# A child's peak memory starts from its parent's, so a small process in between does the measuring.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run([sys.executable, "-m", "arrowoutd", *sys.argv[1:]], capture_output=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss)
"""


def cpu_ms(work, times):
    work()
    started = time.process_time()
    for _ in range(times):
        work()
    return 1000 * (time.process_time() - started) / times


def command(title, *arguments, times=5):
    line = [sys.executable, "-c", MEASURE, *map(os.fspath, arguments)]
    runs = [map(float, subprocess.check_output(line).split()) for _ in range(times)]
    wall, cpu, peak = map(statistics.median, zip(*runs, strict=True))
    mebibytes = peak / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    print(f"{title:32}{wall:5.2f} s wall, {cpu:.2f} s CPU, {mebibytes:.0f} MiB (median of {times})")


def decoding(rgb):
    for title, data in {
        "PNG": saved(rgb),
        "PNG with alpha": saved(cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA)),
        "PNG in Display P3": saved(rgb, icc_profile=DISPLAY_P3),
        "JPEG": saved(rgb, "JPEG", quality=90),
    }.items():
        ours = cpu_ms(lambda data=data: decode(data), 20)
        bare = cpu_ms(lambda data=data: cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR), 20)
        print(f"{'decode ' + title:32}{ours:5.1f} ms CPU; imdecode alone {bare:.1f}")


def overhead():
    board = {"arrows": [{"id": 1, "gx": 0, "gy": 0, "dir": "E"}]}
    game, settings = games.load("arrows"), arrowoutd.Settings().of("arrows")

    def games_own_work():
        valid = game.board_type.model_validate(board)
        game.check(valid, game.solve(valid, settings), settings)

    extra = cpu_ms(lambda: arrowoutd.solve_board("arrows", board), 5000) - cpu_ms(games_own_work, 5000)
    print(f"{'solve_board overhead':32}{1000 * extra:5.0f} µs CPU")


def main(folder):
    cv2.setNumThreads(1)
    screenshot, photo = folder / "screenshot.png", folder / "photo.jpg"
    rgb = cv2.cvtColor(
        decode(files("arrowoutd.games.arrows").joinpath("sample.png").read_bytes()), cv2.COLOR_BGR2RGB
    )
    rgb = cv2.resize(rgb, (1170, 2532))
    screenshot.write_bytes(saved(rgb))
    turned = cv2.resize(np.rot90(cv2.copyMakeBorder(rgb, 0, 0, 364, 365, cv2.BORDER_REPLICATE)), (4032, 3024))
    grainy = cv2.subtract(turned, np.random.default_rng(0).integers(0, 8, turned.shape, np.uint8))
    photo.write_bytes(saved(grainy, "JPEG", quality=92, exif=exif_with(6), icc_profile=DISPLAY_P3))
    command("--help", "--help")
    command("status", "status")
    command("cold solve, 1170x2532 arrows", "solve", screenshot)
    command("cold solve, 12-megapixel photo", "solve", photo, times=3)
    decoding(rgb)
    overhead()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
