"""The answer picture: one stage below the other, each a header and the board with its numbers."""

import cv2
import numpy as np

from arrowoutd.games.arrows.board import STEP, Board, Solution
from arrowoutd.games.arrows.layout import Layout, View
from arrowoutd.games.arrows.placement import PIN
from arrowoutd.games.arrows.scenes import scene_of
from arrowoutd.games.arrows.stages import HEADER, Stage, plan_stages
from arrowoutd.vision import draw as pen
from arrowoutd.vision.picture import Array, Image, Picture

_FIRST_TAPS = 3
# Each ten has its own tint, so the eye searches among ten numbers and not among all. Ink reads on each.
_TINTS: list[pen.Colour] = [pen.YELLOW, (250, 214, 150), pen.WHITE, (222, 190, 250), (190, 232, 150)]
# Triangles that point east, in radii: the tip of a number, and the head drawn for a number that moved.
_DROP = np.array([1.62, 0.6 + 0.76j, 0.6 - 0.76j])
_HEAD = np.array([1.3, -0.6 + 1j, -0.6 - 1j])


def draw(board: Board, solution: Solution, picture: Picture | None) -> Image:
    scene = scene_of(board, solution, picture)
    layout = scene.layout
    stages = plan_stages(layout)
    strips = []
    if solution.advice:
        crossed = "Leave the crossed arrows for now. " if solution.waiting else ""
        strips.append(pen.banner(crossed + solution.advice, pen.PHONE_WIDTH, pen.ORANGE, pen.INK))
    for number, stage in enumerate(stages, 1):
        panel = scene.paint(stage.view, stage.first, stage.stop)
        _mark_unseen(panel, layout, stage.view)
        _number(panel, layout, stage)
        strips += [_header(layout, stage, number, len(stages)), panel]
    if (done := stages[-1].stop) < layout.taps:
        words = (
            f"These are the first {done:,} of {layout.taps:,} taps. Open the .html page beside this "
            f"picture for all of them{', or take a new screenshot now' if picture else ''}."
        )
        strips.append(pen.banner(words, pen.PHONE_WIDTH, pen.ORANGE, pen.INK))
    if layout.squeezed:
        strips.append(pen.banner("Long empty stretches are drawn shorter.", pen.PHONE_WIDTH))
    return np.vstack(strips)


def _header(layout: Layout, stage: Stage, number: int, stages: int) -> Image:
    count = stage.stop - stage.first
    if not count:
        words = "No tap is certain yet" if layout.cut else "The board is clear"
    else:
        words = f"Tap 1 to {count} in order" if count > 1 else "Tap arrow 1"
    if stages > 1:
        words = f"Part {number} of {stages}: {words.lower()}"
    strip = pen.canvas(pen.PHONE_WIDTH, HEADER, pen.INK)
    pen.text(strip, words, (pen.PHONE_WIDTH / 2, HEADER / 2), 44, pen.WHITE)
    if (stage.view.corner > layout.low).any() or (stage.view.far_corner < layout.high).any():
        _locate(strip, layout, stage.view)
    return strip


def _locate(strip: Image, layout: Layout, view: View) -> None:
    """A small map of where on the board a close-up lies."""
    scale = (np.array([140, HEADER - 16]) / (layout.high - layout.low)).min()
    whole = np.array([layout.low, layout.high])
    for box, colour in ((whole, pen.GREY), (np.clip([view.corner, view.far_corner], *whole), pen.YELLOW)):
        start, end = ((box - whole.mean(axis=0)) * scale + (90, HEADER / 2)).round().astype(int).tolist()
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


def _number(panel: Image, layout: Layout, stage: Stage) -> None:
    """A number hides its head, so it takes the head's place: a drop that points where the arrow does."""
    radius, leads = stage.numbers.radius, stage.numbers.leads
    colours = [
        (pen.DEEP_RED, pen.WHITE) if number <= _FIRST_TAPS else (_TINTS[number // 10 % len(_TINTS)], pen.INK)
        for number in range(1, len(leads) + 1)
    ]
    for lead in leads[:1]:
        for colour, width in ((pen.WHITE, 8), (pen.DEEP_RED, 4)):
            cv2.circle(
                panel, lead[-1].round().astype(int).tolist(), round(1.5 * radius), colour, width, cv2.LINE_AA
            )
    for lead, step, (fill, ink) in zip(leads, layout.steps[stage.first :], colours, strict=False):
        if len(lead) == 1:
            _point(panel, lead[0], step, radius * _DROP, fill, ink)
            continue
        line = [lead.round().astype(np.int32)]
        cv2.polylines(panel, line, False, pen.INK, 7, cv2.LINE_AA)
        _point(panel, lead[0], step, PIN * _HEAD, fill, pen.INK)
        cv2.polylines(panel, line, False, fill, 3, cv2.LINE_AA)
    # Last, so that no point or line lies on a number.
    for number, (lead, (fill, ink)) in enumerate(zip(leads, colours, strict=True), 1):
        pen.badge(panel, str(number), tuple(lead[-1]), radius, fill, ink)


def _point(panel: Image, centre: Array, step: Array, shape: Array, fill: pen.Colour, rim: pen.Colour) -> None:
    corners = complex(*centre) + shape * np.sign(complex(*step))
    outline = np.column_stack([corners.real, corners.imag]).round().astype(np.int32)
    cv2.fillConvexPoly(panel, outline, fill)
    cv2.polylines(panel, [outline], True, rim, 2, cv2.LINE_AA)
