"""The answer picture: one stage below the other, each a header and the board with its numbers."""

from functools import lru_cache
from math import ceil

import cv2
import numpy as np

from arrowoutd.games.arrows.board import STEP, Board, Solution
from arrowoutd.games.arrows.layout import Layout, View
from arrowoutd.games.arrows.placement import PIN
from arrowoutd.games.arrows.scenes import Panel, scene_of
from arrowoutd.games.arrows.stages import HEADER, Stage, plan_stages
from arrowoutd.schema import Cell
from arrowoutd.vision import draw as pen
from arrowoutd.vision.picture import Image, Picture

_FIRST_TAPS = 3
# An answer costs time by its area, so one of several parts gets two pixels to a phone's point, not three.
_LONG_ZOOM = 2 / 3
# Each ten has its own tint, so the eye searches among ten numbers and not among all. Ink reads on each.
_TINTS: list[pen.Colour] = [pen.YELLOW, (250, 214, 150), pen.WHITE, (222, 190, 250), (190, 232, 150)]
# Triangles that point east, in radii: the tip of a number, and the head drawn for a number that moved.
_DROP = (1.62, 0.6 + 0.76j, 0.6 - 0.76j)
_HEAD = (1.3, -0.6 + 1j, -0.6 - 1j)


def draw(board: Board, solution: Solution, picture: Picture | None) -> Image:
    scene = scene_of(board, solution, picture)
    layout = scene.layout
    stages = plan_stages(layout)
    zoom = _LONG_ZOOM if len(stages) > 1 else 1
    width, header = round(zoom * pen.PHONE_WIDTH), round(zoom * HEADER)
    above, below = [], []
    if solution.advice:
        crossed = "Leave the crossed arrows for now. " if solution.waiting else ""
        above.append(pen.banner(crossed + solution.advice, width, pen.ORANGE, pen.INK))
    if (done := stages[-1].stop) < layout.taps:
        words = (
            f"These are the first {done:,} of {layout.taps:,} taps. Open the .html page beside this "
            f"picture for all of them{', or take a new screenshot now' if picture else ''}."
        )
        below.append(pen.banner(words, width, pen.ORANGE, pen.INK))
    if layout.squeezed:
        below.append(pen.banner("Long empty stretches are drawn shorter.", width))

    views = [stage.view.zoomed(zoom) for stage in stages]
    heights = [*map(len, above), *(header + view.height for view in views), *map(len, below)]
    image = np.empty((sum(heights), width, 3), np.uint8)
    strips = np.split(image, np.cumsum(heights)[:-1])
    for banner in above:
        strips.pop(0)[:] = banner
    for banner in reversed(below):
        strips.pop()[:] = banner
    panels = [
        Panel(strip[header:], view, stage.first, stage.stop)
        for strip, view, stage in zip(strips, views, stages, strict=True)
    ]
    scene.paint(panels)
    for number, (strip, panel, stage) in enumerate(zip(strips, panels, stages, strict=True), 1):
        _header(strip[:header], layout, stage, f"Part {number} of {len(stages)}" if stages[1:] else "")
        if layout.cut:
            _mark_unseen(panel.image, layout, panel.view)
        _number(panel.image, layout, stage, zoom)
    return image


def _header(strip: Image, layout: Layout, stage: Stage, part: str) -> None:
    count = stage.stop - stage.first
    if not count:
        words = "No tap is certain yet" if layout.cut else "The board is clear"
    else:
        words = f"Tap 1 to {count} in order" if count > 1 else "Tap arrow 1"
    height, width, _ = strip.shape
    cv2.rectangle(strip, (0, 0, width, height), pen.INK, cv2.FILLED)
    words = f"{part}: {words.lower()}" if part else words
    pen.text(strip, words, (width / 2, height / 2), round(0.46 * height), pen.WHITE)
    if (stage.view.corner > layout.low).any() or (stage.view.far_corner < layout.high).any():
        _locate(strip, layout, stage.view)


def _locate(strip: Image, layout: Layout, view: View) -> None:
    """A small map of where on the board a close-up lies."""
    middle = len(strip) * np.array([0.94, 0.5])
    scale = (len(strip) * np.array([1.46, 0.83]) / (layout.high - layout.low)).min()
    whole = np.array([layout.low, layout.high])
    for box, colour in ((whole, pen.GREY), (np.clip([view.corner, view.far_corner], *whole), pen.YELLOW)):
        start, end = ((box - whole.mean(axis=0)) * scale + middle).round().astype(int).tolist()
        cv2.rectangle(strip, start, end, colour, cv2.FILLED)


def _mark_unseen(panel: Image, layout: Layout, view: View) -> None:
    """A cross on each arrow that must wait, and dashes along each side on which the board goes on."""
    waiting = layout.heads[layout.taps :]
    heads = view.pixels(waiting[view.shows(waiting)])
    arm = np.clip(0.25 * view.cell, 5, 22)
    strokes = [heads[:, None] + arm * np.array([(-1, -slope), (1, slope)]) for slope in (1, -1)]
    edges = np.clip(
        view.pixels(np.array([layout.low, layout.high])), -20, (view.width + 20, view.height + 20)
    )
    for side in layout.cut:
        across = 0 if side in "EW" else 1
        starts = np.arange(edges[0, 1 - across], edges[1, 1 - across] - 20, 40)
        dashes = np.full((len(starts), 2, 2), edges[int(sum(STEP[side]) > 0), across] + 8 * sum(STEP[side]))
        dashes[:, :, 1 - across] = starts[:, None] + (0, 20)
        strokes.append(dashes)
    lines = list(np.concatenate(strokes).round().astype(np.int32))
    width = round(arm / 2.5)
    cv2.polylines(panel, lines, False, pen.INK, width + 3, cv2.LINE_AA)
    cv2.polylines(panel, lines, False, pen.ORANGE, width, cv2.LINE_AA)


def _number(panel: Image, layout: Layout, stage: Stage, zoom: float) -> None:
    """A number hides its head, so it takes the head's place: a drop that points where the arrow does."""
    radius = round(zoom * stage.numbers.radius)
    leads = [[(round(zoom * p.real), round(zoom * p.imag)) for p in lead] for lead in stage.numbers.leads]
    rim, line = round(2 * zoom), round(3 * zoom)
    for lead in leads[:1]:
        _ring(round(1.5 * radius), 2 * rim).print(panel, *lead[-1])
    for number, (lead, arrow) in enumerate(
        zip(leads, layout.arrows[stage.first : stage.stop], strict=True), 1
    ):
        fill, ink = _colours(number)
        if len(lead) == 1:
            _triangle(_DROP, radius, STEP[arrow.dir], fill, ink, rim).print(panel, *lead[0])
            continue
        path = [np.array(lead, np.int32)]
        cv2.polylines(panel, path, False, pen.INK, line + 2 * rim)
        _triangle(_HEAD, zoom * PIN, STEP[arrow.dir], fill, pen.INK, rim).print(panel, *lead[0])
        cv2.polylines(panel, path, False, fill, line)
    # Last, so that no point or line lies on a number.
    for number, lead in enumerate(leads, 1):
        _badge(number, radius).print(panel, *lead[-1])


def _colours(number: int) -> tuple[pen.Colour, pen.Colour]:
    """The fill and the ink."""
    return (
        (pen.DEEP_RED, pen.WHITE) if number <= _FIRST_TAPS else (_TINTS[number // 10 % len(_TINTS)], pen.INK)
    )


@lru_cache(maxsize=8)
def _ring(radius: int, width: int) -> pen.Stamp:
    def paint(image: Image, centre: Cell) -> None:
        cv2.circle(image, centre, radius, pen.WHITE, 2 * width, cv2.LINE_AA)
        cv2.circle(image, centre, radius, pen.DEEP_RED, width, cv2.LINE_AA)

    return pen.Stamp(radius + width + 2, paint)


@lru_cache(maxsize=400)
def _badge(number: int, radius: int) -> pen.Stamp:
    return pen.Stamp(
        radius + 1, lambda image, at: pen.badge(image, str(number), at, radius, *_colours(number))
    )


@lru_cache(maxsize=200)
def _triangle(
    shape: tuple[complex, ...], size: float, step: Cell, fill: pen.Colour, ink: pen.Colour, rim: int
) -> pen.Stamp:
    corners = size * np.array(shape) * np.sign(complex(*step))

    def paint(image: Image, centre: Cell) -> None:
        outline = (np.column_stack([corners.real, corners.imag]) + centre).round().astype(np.int32)
        cv2.fillConvexPoly(image, outline, fill)
        cv2.polylines(image, [outline], True, ink, rim, cv2.LINE_AA)

    return pen.Stamp(ceil(abs(corners[0])) + rim, paint)
