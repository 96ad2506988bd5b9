"""The answer on the photo, and the picture of what was read."""

import cmath
import math

import cv2
import numpy as np

from arrowoutd.games.tictactoe import views
from arrowoutd.games.tictactoe.board import EMPTY, Board, Solution
from arrowoutd.games.tictactoe.views import UNIT_MESH
from arrowoutd.vision import draw as pen
from arrowoutd.vision.draw import DEEP_RED, GREEN, GREY, INK, PHONE_WIDTH, SKY, WHITE, YELLOW, Colour
from arrowoutd.vision.picture import Array, Image, Picture

_SIDE = 900
_AROUND_ANSWER, _AROUND_DEBUG = 1.2, 4
"""Cells of the picture that are shown beyond the board."""
_RING = np.exp(2j * np.pi * np.linspace(0, 1, 49))


class Overlay:
    """A picture at a size for a phone, with the board's place on it."""

    def __init__(self, image: Image, mesh: Array) -> None:
        self.image, self.mesh = image, mesh
        self.centres, self.pitch = views.cell_centres(mesh).ravel(), views.pitch_of(mesh)

    @classmethod
    def on(cls, picture: Picture, mesh: Array, around: float) -> Overlay:
        points, margin = views.pairs(mesh), around * views.pitch_of(mesh)
        first = np.maximum(points.min(0) - margin, 0)
        size = np.minimum(points.max(0) + margin, (picture.width, picture.height)) - first
        times = max(0, round(math.log2(size.max() / _SIDE)))
        (left, top), (width, height) = (first.astype(int) >> times).tolist(), size.astype(int) >> times
        factor = _SIDE / max(width, height)
        crop = picture.halved(times)[top : top + height, left : left + width]
        within = views.project(views.zoom(0.5**times), mesh) - complex(left, top)
        return cls(cv2.resize(crop, None, fx=factor, fy=factor), views.project(views.zoom(factor), within))

    def stroke(self, points: Array | list[complex], colour: Colour, width: float, rim: Colour = INK) -> None:
        """`width` is in cells. The rim keeps the line visible on any ground."""
        path, thickness = (
            [np.rint(views.pairs(np.array(points)) * 8).astype(np.int32)],
            max(2, round(width * self.pitch)),
        )
        cv2.polylines(self.image, path, False, rim, thickness + 2, cv2.LINE_AA, 3)
        cv2.polylines(self.image, path, False, colour, thickness, cv2.LINE_AA, 3)

    def mark(self, mark: str, number: int, colour: Colour) -> None:
        centre, reach = self.centres[number - 1], 0.28 * self.pitch
        arm = reach * cmath.rect(1, cmath.phase(views.cell_sides(self.mesh)[0]) + math.pi / 4)
        cross = centre + arm * np.array([1, -1, 0, 1j, -1j])
        self.stroke(cross if mark == "X" else centre + reach * _RING, colour, 0.09)

    def tag(self, words: str, number: int, fill: Colour, ink: Colour) -> None:
        """A badge in the cell's top left corner, clear of its piece."""
        corner = self.mesh[divmod(number - 1, 3)]
        at = corner + 0.25 * (self.centres[number - 1] - corner)
        pen.badge(self.image, words, (at.real, at.imag), max(9, 0.13 * self.pitch), fill, ink)

    def under(self, words: str, fill: Colour = INK) -> Image:
        return np.vstack([pen.banner(words, self.image.shape[1], fill), self.image])


def draw(board: Board, solution: Solution, picture: Picture | None) -> Image:
    if picture and board.corners:
        corners = np.array([complex(*corner) for corner in board.corners])
        mesh = views.project(views.homography(views.corners_of(UNIT_MESH), corners), UNIT_MESH)
        overlay = Overlay.on(picture, mesh, _AROUND_ANSWER)
        overlay.stroke(views.corners_of(overlay.mesh)[[0, 1, 2, 3, 0]], SKY, 0.015)
        _angle(overlay, board.angle)
    else:
        overlay = _diagram(board)
    if solution.line:
        overlay.stroke(overlay.centres[[solution.line[0] - 1, solution.line[-1] - 1]], GREEN, 0.08)
    if solution.number and solution.to_move:
        overlay.mark(solution.to_move, solution.number, YELLOW)
        overlay.tag(str(solution.number), solution.number, YELLOW, INK)
    put_back = solution.change.put_back if solution.change else []
    for step in put_back:
        _put_back(overlay, step.source, step.target)
    summary = solution.summary()
    words = summary[0].upper() + summary[1:] + (f"\nBoard turned {board.angle:+.1f}°" if picture else "")
    return overlay.under(words, DEEP_RED if put_back or solution.outcome == "impossible" else INK)


def debug_picture(picture: Picture, mesh: Array, position: str, confidence: Array, least: float) -> Image:
    overlay = Overlay.on(picture, mesh, _AROUND_DEBUG)
    for line in (*overlay.mesh, *overlay.mesh.T):
        overlay.stroke(line, SKY, 0.01)
    for number, (cell, sureness) in enumerate(zip(position, confidence, strict=True), 1):
        overlay.tag(
            cell.replace(EMPTY, ""), number, GREEN if sureness >= least and cell != "?" else DEEP_RED, WHITE
        )
    figures = [f"{sureness:.2f}" for sureness in confidence]
    rows = " / ".join(" ".join(figures[start : start + 3]) for start in (0, 3, 6))
    return overlay.under(f"Read {position[:3]} / {position[3:6]} / {position[6:]}\nConfidence {rows}")


def _diagram(board: Board) -> Overlay:
    overlay = Overlay(
        pen.canvas(PHONE_WIDTH, PHONE_WIDTH, WHITE), (UNIT_MESH + 0.3 + 0.3j) * PHONE_WIDTH / 3.6
    )
    for line in (*overlay.mesh[1:3], *overlay.mesh.T[1:3]):
        overlay.stroke(line, GREY, 0.02, GREY)
    for number, cell in enumerate(board.position, 1):
        if cell != EMPTY:
            overlay.mark(cell, number, INK)
    return overlay


def _angle(overlay: Overlay, angle: float) -> None:
    """A level line and the rows' slope, from the board's right-hand side."""
    start, length = overlay.mesh[1:3, 3].mean(), overlay.pitch
    sweep = np.exp(1j * np.radians(np.linspace(0, angle, 12)))
    overlay.stroke([start, start + length], WHITE, 0.015)
    overlay.stroke([start, start + length * sweep[-1]], SKY, 0.015)
    overlay.stroke(start + 0.75 * length * sweep, SKY, 0.015)


def _put_back(overlay: Overlay, source: int | None, target: int | None) -> None:
    if source and target:
        start, end = overlay.centres[source - 1], overlay.centres[target - 1]
        barb = 0.25 * overlay.pitch * (start - end) / abs(start - end)
        overlay.stroke(
            [start, end, end + barb * (1 + 0.6j), end, end + barb * (1 - 0.6j)], DEEP_RED, 0.06, WHITE
        )
    elif cell := source or target:
        overlay.stroke(overlay.centres[cell - 1] + 0.42 * overlay.pitch * _RING, DEEP_RED, 0.05, WHITE)
