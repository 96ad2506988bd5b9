"""Plays the Minesweeper game on an X11 screen, as an `on_result` hook of arrowoutd.

Each result is answered with xdotool clicks and a new screenshot, which brings the next result.
Run with a watched folder as its argument, it takes the first screenshot. docs/mines.md has the steps.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from PIL import ImageGrab

PREFIX = "autoplay-"
REDRAW_S = 0.4


def take_screenshot(folder: Path) -> None:
    # The pointer is moved aside, because many games light the tile under it.
    subprocess.run(["xdotool", "mousemove", "0", "0"], check=True)
    time.sleep(REDRAW_S)
    ImageGrab.grab().save(folder / f"{PREFIX}{time.time_ns()}.png", compress_level=1)


def click(pixels: list[list[int]], button: int) -> None:
    steps = [word for x, y in pixels for word in ("mousemove", x, y, "click", "--delay", 0, button)]
    if steps:
        subprocess.run(["xdotool", *map(str, steps)], check=True)


def on_result(result: dict, picture: Path) -> None:
    # Only our own fresh screenshots show what is on the screen now.
    if not picture.name.startswith(PREFIX) or os.environ.get("ARROWOUTD_LIVE") != "1":
        return
    if result["game"] != "mines" or result["status"] != "solved" or result["solution"]["state"] != "playing":
        print(f"autoplay stops: {result['summary']}")
        return
    solution, rows = result["solution"], result["board"]["rows"]
    cells = solution["safe"] or [solution["guess"]]
    pixels = solution["clicks"]["safe"] or [solution["clicks"]["guess"]]
    click([pixel for pixel, (x, y) in zip(pixels, cells, strict=True) if rows[y][x] == "F"], button=3)
    click(pixels, button=1)
    take_screenshot(picture.parent)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        take_screenshot(Path(sys.argv[1]))
    else:
        on_result(json.load(sys.stdin), Path(os.environ["ARROWOUTD_INPUT"]))
