"""Game screens drawn as SVG in Chromium, to test the reader on skins unlike those it was trained on.

    python -m tests.games.arrows.svg_skins OUT --count 150 --seed 0

It shares no drawing code with the training renderer, and nothing may be trained on it.
"""

import argparse
import json
import math
import random
import shutil
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from playwright.sync_api import sync_playwright

from arrowoutd.games.arrows.board import STEP
from tests.games.arrows.peeled import STRAIGHT, peel, rectangle
from tests.games.arrows.svg_art import board_art, random_theme, tag
from tests.games.arrows.svg_screens import Box, hand, pop_up, random_screen

STATES = {"whole": 0.7, "cut": 0.2, "covered": 0.1}
CUTS = ["N", "E", "S", "S", "W", "EW", "NS", "SE", "NW", "NESW"]
# Pixels a cell below which a person could not read the skin either.
LEAST_PITCH = {"thin": 12, "fat": 20, "tiles": 22}
# Which points of the square from -1 to 1 belong to the board.
SHAPES = {
    "disc": lambda x, y: math.hypot(x, y) <= 1,
    "diamond": lambda x, y: abs(x) + abs(y) <= 1.1,
    "ring": lambda x, y: 0.4 <= math.hypot(x, y) <= 1,
    "cross": lambda x, y: min(abs(x), abs(y)) <= 0.42,
    "heart": lambda x, y: (1.15 * x) ** 2 + (1.3 * y - 0.3 + abs(1.15 * x) ** 0.6) ** 2 <= 1.1,
    "islands": lambda x, y: abs(y) >= 0.18 and (y > 0 or abs(x) >= 0.18),
}


@dataclass(frozen=True)
class Shot:
    svg: str
    width: int
    height: int
    label: dict
    jpeg_quality: int | None


def random_level(rng, skin, columns, rows, may_be_played):
    """The cells of the board, its arrows and its walls."""
    cells = rectangle(columns, rows)
    if min(columns, rows) >= 8 and rng.random() < 0.4:
        inside = rng.choice(list(SHAPES.values()))
        cells = {(x, y) for x, y in cells if inside((2 * x + 1) / columns - 1, (2 * y + 1) / rows - 1)}
    walls = set(rng.sample(sorted(cells), min(8, 1 + len(cells) // 30))) if rng.random() < 0.12 else set()
    gaps = rng.choice([0, 0, 0.2, 0.45] if skin == "tiles" else [0, 0, 0, 0.06])
    arrows = peel(
        rng,
        {cell for cell in sorted(cells) if rng.random() >= gaps},
        lengths=(1, 1) if skin == "tiles" else (rng.choice([2, 3]), rng.choice([4, 8, 14, 30])),
        directions=tuple(STEP) if rng.random() < {"tiles": 0.25, "thin": 0.06, "fat": 0}[skin] else STRAIGHT,
        walls=walls,
        turning=rng.uniform(0.15, 0.6),
        turned_heads=0.3 if skin == "thin" and rng.random() < 0.1 else 0,
    )
    if may_be_played and rng.random() < 0.25:
        arrows = arrows[-rng.choice([1, 2, 4, 1 + len(arrows) // 4, 1 + len(arrows) // 2]) :]
    return cells, arrows, walls


def lay_out(rng, skin, screen, cut):
    """Columns, rows, the pitch and the centre of cell (0, 0), in points. It overhangs on `cut` sides."""
    stage = screen.stage
    across = (
        rng.randint(4, 13) if skin == "tiles" else round(6 * (8 if skin == "thin" else 4) ** rng.random())
    )
    pitch = min(stage.width, stage.height) * rng.uniform(0.78, 0.96) / (across + 0.6)
    pitch = max(pitch, LEAST_PITCH[skin] / screen.scale)
    counts, origin = [], []
    for (before, after), start, length in (("WE", stage.left, stage.width), ("NS", stage.top, stage.height)):
        fits = int(length / pitch - 1)
        stretch = rng.uniform(1, 1.6) if length > min(stage.width, stage.height) else 1
        count = max(2, min(fits, round(across * stretch)))
        hidden = rng.uniform(1.5, max(2, 0.35 * count))
        if before in cut and after in cut:
            count, first = math.ceil(length / pitch + 2 * hidden), start - hidden * pitch
        elif before in cut:
            count, first = count + 1, start - hidden * pitch
        elif after in cut:
            count, first = count + 1, start + length - (count + 1 - hidden) * pitch
        else:
            first = start + (length - count * pitch) / 2 + rng.uniform(-0.2, 0.2) * (fits - count) * pitch
        counts.append(count)
        origin.append(first + pitch / 2)
    return *counts, pitch, origin


def plainly_cut(arrows, window, side):
    """Whether a person would see that the board goes on: the edge runs through several bodies or glyphs."""
    axis, edge = "NS".count(side), window["WNES".index(side)]
    seen = [
        [cell for cell in a["cells"] if window[1 - axis] < cell[1 - axis] < window[3 - axis]] for a in arrows
    ]
    links = sum((a[axis] < edge) != (b[axis] < edge) for cells in seen for a, b in pairwise(cells))
    glyphs = sum(abs(cells[0][axis] - edge) < 0.15 for cells in seen if len(cells) == 1)
    return links + glyphs >= 3


def label_of(arrows, walls, window, pitch, origin):
    """An arrow whose head is out of sight counts as a wall. `pitch` and `origin` are in pixels."""
    listed, walls = [], sorted(walls)
    for arrow in arrows:
        x, y = arrow["cells"][0]
        if window.left - 0.5 < x < window.right + 0.5 and window.top - 0.5 < y < window.bottom + 0.5:
            listed.append(
                arrow | {"head": [round(origin[0] + x * pitch, 1), round(origin[1] + y * pitch, 1)]}
            )
        else:
            walls += arrow["cells"]
    return {"arrows": listed, "walls": walls}


def cover(rng, theme, arrows, pitch, origin):
    """A hand or a pop-up over the head of an arrow near the middle of the board."""
    heads = [arrow["cells"][0] for arrow in arrows]
    middle = [sum(values) / len(heads) for values in zip(*heads, strict=True)]
    head = rng.choice(sorted(heads, key=lambda cell: math.dist(cell, middle))[:4])
    x, y = origin[0] + head[0] * pitch, origin[1] + head[1] * pitch
    size = max(rng.uniform(0.8, 1.2), pitch / 32)
    return (
        hand(rng, x - 16 * size, y - 52 * size, size)
        if rng.random() < 0.55
        else pop_up(rng, theme, x, y, size)
    )


def random_shot(rng, state):
    """A screen in one of the `STATES`, with its label."""
    skin, theme = rng.choices(["thin", "fat", "tiles"], [5, 2, 3])[0], random_theme(rng)
    cut = rng.choice(CUTS) if state == "cut" else ""
    while True:
        screen = random_screen(rng, theme, [side for side in cut if rng.random() < 0.4])
        columns, rows, pitch, origin = lay_out(rng, skin, screen, cut)
        cells, arrows, walls = random_level(rng, skin, columns, rows, state == "whole")
        stage = screen.stage
        window = Box(*((edge - origin[k % 2]) / pitch for k, edge in enumerate(stage)))
        if arrows and all(plainly_cut(arrows, window, side) for side in cut):
            break

    card = Box(-0.8, -0.8, columns - 0.2, rows - 0.2).svg(
        rx=rng.choice([0, 0.4]), fill=theme.card, stroke=theme.faint, stroke_width=rng.choice([0, 0.05])
    )
    art = card * (rng.random() < 0.4) + board_art(rng, theme, skin, cells, arrows, walls)
    art = tag("g", art, transform=f"translate({origin[0]} {origin[1]}) scale({pitch})")
    drawn = screen.behind + tag("clipPath", stage.svg(), id="stage") + tag("g", art, clip_path="url(#stage)")
    below = origin[1] + (rows + 0.3) * pitch
    if state == "covered":
        drawn += cover(rng, theme, arrows, pitch, origin)
    elif stage.bottom - below > 90 and rng.random() < 0.15:
        drawn += hand(rng, stage.left + rng.uniform(0.3, 0.7) * stage.width, below + 10, 0.8)

    scale = screen.scale
    width, height = round(screen.width * scale), round(screen.height * scale)
    whole = tag("g", drawn + screen.in_front, transform=f"scale({scale})", text_anchor="middle")
    # Labels count pixels by their centres, SVG by their corners.
    pixel_origin = [round(v * scale - 0.5, 2) for v in origin]
    label = {
        "game": "arrows",
        "skin": f"svg-{skin}-{state}",
        "labelled_by": "game state",
        "complete": state == "whole",
        "pitch": round(pitch * scale, 3),
        "origin": pixel_origin,
        "board": [columns, rows],
    }
    if state != "covered":
        label |= label_of(arrows, walls, window, pitch * scale, pixel_origin)
    if cut:
        label |= {"cut": list(cut)} | ({"cut_at": round(stage.bottom * scale)} if "S" in cut else {})
    svg = tag("svg", whole, width=width, height=height, font_family="Liberation Sans", display="block")
    return Shot(svg, width, height, label, rng.randint(75, 95) if rng.random() < 0.3 else None)


def photograph(tab, shot):
    """The bytes of the picture, taken in a Playwright page."""
    tab.set_viewport_size({"width": shot.width, "height": shot.height})
    tab.set_content(f'<!doctype html><body style="margin:0;overflow:hidden">{shot.svg}')
    return tab.screenshot(type="jpeg" if shot.jpeg_quality else "png", quality=shot.jpeg_quality)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--count", type=int, default=150)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--state", choices=STATES, help="only such boards; a mix by default")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        tab = browser.new_page()
        for number in range(options.count):
            name = f"svg_{options.seed}_{number:04}"
            rng = random.Random(name)
            shot = random_shot(rng, options.state or rng.choices(list(STATES), list(STATES.values()))[0])
            (options.out / f"{name}.{'jpg' if shot.jpeg_quality else 'png'}").write_bytes(
                photograph(tab, shot)
            )
            (options.out / f"{name}.json").write_text(json.dumps(shot.label))


if __name__ == "__main__":
    main()
