"""Times each game through the daemon, the command and the API, beside the floor of the same run.

The floor is decoding the same file and encoding it as JPEG. The pictures are freshly rendered 1170x2532 PNG
screenshots, unless folders of your own are named: `python -m tests.benchmarks.doors [FOLDER...]`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

import cv2
import numpy as np
from platformdirs import user_cache_path

import arrowoutd
from arrowoutd import inputs, sidecars
from tests.benchmarks.daemon import await_outcomes, started
from tests.daemon.harness import drop, until
from training.arrows import clutter
from training.arrows.pen import Pen
from training.arrows.screen import random_screen
from training.blocks import render as blocks
from training.mines import scene as mines
from training.tictactoe import boards, samples, scenes
from training.tictactoe.sheet import Dice

PHONE = (1170, 2532)


def on_phone(image):
    scale = min(PHONE[0] / image.shape[1], PHONE[1] / image.shape[0])
    image = cv2.resize(
        image, [int(side * scale) for side in image.shape[1::-1]], interpolation=cv2.INTER_AREA
    )
    across, down = np.subtract(PHONE, image.shape[1::-1]).tolist()
    margins = (down // 2, down - down // 2, across // 2, across - across // 2)
    return cv2.copyMakeBorder(image, *margins, cv2.BORDER_CONSTANT, value=image[0, 0].tolist())


def minesweeper(columns, rows, seed):
    rng = np.random.default_rng(seed)
    return mines.screenshot(
        rng, mines.position(rng, columns, rows), PHONE[0] // (columns + 2), margin=1
    ).pixels


def tictactoe(seed):
    dice = Dice(seed)
    sheet = boards.app_board(dice, scenes.SHEET_PITCH, boards.Layout(samples.random_cells(dice)))
    return scenes.photograph(sheet, dice, (390, 844), share=0.8).pixels


def chat(seed):
    rng, ground = Random(seed), (240, 240, 240)
    pen = Pen(np.full((*PHONE[::-1], 3), ground, np.uint8), 0, 1, cv2.LINE_AA)
    for level in range(150, PHONE[1], 330):
        rng.choice([clutter.paragraph, *clutter.BESIDE])(rng, pen, complex(585, level), 90, ground)
    return pen.image


RENDERERS = {
    "arrows, small": lambda seed: random_screen(seed, size=PHONE, columns=9).image,
    "arrows, large": lambda seed: random_screen(seed, kind="line", size=PHONE, columns=40).image,
    "blocks": lambda seed: blocks.render(seed, extras=()).image,
    "mines, 9x9": partial(minesweeper, 9, 9),
    "mines, 16x30": partial(minesweeper, 16, 30),
    "tictactoe": tictactoe,
    "no puzzle": chat,
}


def seconds(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def floor(data):
    cv2.imencode(".jpg", cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR))


def through_daemon(daemon, path, data):
    """Until the answer picture is there or, where there is none, the outcome is logged."""
    done, answer = daemon.log.count(" ms)\n") + 1, sidecars.path_of(path, sidecars.ANSWER)
    drop(path, data)
    taken = seconds(until, lambda: answer.exists() or daemon.log.count(" ms)\n") >= done, step_s=0.002)
    await_outcomes(daemon, done)
    return taken


def time_doors(title, files, daemon, watched):
    rows = []
    for path in files:
        data = path.read_bytes()
        began = time.perf_counter()
        result = arrowoutd.solve_image(path)
        api = time.perf_counter() - began
        solving = (result.timings_ms["total"] - result.timings_ms.get("decode", 0)) / 1000
        dropped = through_daemon(daemon, watched / f"{title} {path.name}", data)
        rows.append((seconds(floor, data), solving, api, dropped, result.answered))
    least, solving, api, dropped, answered = np.array(rows).T
    line = [sys.executable, "-m", "arrowoutd", "solve"]
    cold = np.median([seconds(subprocess.run, [*line, path], capture_output=True) for path in files[:3]])
    medians = 1000 * np.median([least, solving, api, dropped], axis=1)
    print(
        f"| {title} | {answered.sum():.0f}/{len(files)} | {medians[0]:.0f} "
        f"| {medians[1]:.0f} ({1000 * solving.max():.0f}) "
        f"| {medians[2]:.0f} | {medians[3]:.0f} | {np.median(dropped / least):.1f} "
        f"| {np.percentile(dropped / least, 95):.1f} | {1000 * cold:.0f} |",
        flush=True,
    )


def saved(folder, pictures):
    folder.mkdir()
    for number, image in enumerate(pictures):
        cv2.imwrite(str(folder / f"{number}.png"), on_phone(image), [cv2.IMWRITE_PNG_COMPRESSION, 6])
    return sorted(folder.iterdir())


def main(scratch):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", nargs="*", type=Path, help="their pictures are scaled to the phone's screen"
    )
    parser.add_argument("--count", type=int, default=20, help="rendered pictures of each kind")
    parser.add_argument("--seed", type=int, default=900_000)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.count)
    kinds = {
        folder.name: map(
            cv2.imread, [p for p in sorted(folder.iterdir()) if inputs.kind_of(p.name) == "picture"]
        )
        for folder in options.folders
    } or {title: map(render, seeds) for title, render in RENDERERS.items()}
    print("Medians of wall time in ms; 'x' is times the floor.\n")
    print(
        "| input | answered | floor | pixels to solution (worst) | API | daemon | x | x, p95 | cold command |"
    )
    print("|---" * 9 + "|")
    with started(scratch / "watched") as daemon:
        for title, pictures in kinds.items():
            files = saved(scratch / title, pictures)
            arrowoutd.solve_image(files[0])
            time_doors(title, files, daemon, scratch / "watched")


if __name__ == "__main__":
    os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("arrowoutd") / "numba"))
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["XDG_STATE_HOME"] = os.environ["XDG_CONFIG_HOME"] = temporary
        main(Path(temporary))
