"""The answer: one panel a move, with the piece in place, the lines it clears, and the tray."""

from collections.abc import Iterable

import cv2
import numpy as np

from arrowoutd.games.blocks.board import Board, Move, Solution, groups
from arrowoutd.games.blocks.check import Blocks, place
from arrowoutd.games.blocks.pieces import LONGEST_SIDE, cells_of
from arrowoutd.schema import Cell, Point
from arrowoutd.vision import draw
from arrowoutd.vision.picture import Image, Picture

_HEIGHT, _MARGIN, _TRAY_CELL = 660, 24, 22
_SIDE = _HEIGHT - 2 * _MARGIN
_NOTES = (_HEIGHT + draw.PHONE_WIDTH - _MARGIN) // 2
"""The middle of the column beside the board."""
_EMPTY: draw.Colour = (62, 52, 48)
_MOVE_COLOURS = (draw.YELLOW, draw.SKY, draw.PURPLE)


def draw_answer(board: Board, solution: Solution, _picture: Picture | None) -> Image:
    """A diagram, because after the first move the board is no longer the one in the picture."""
    summary = solution.summary()
    parts = [
        draw.banner(
            summary[0].upper() + summary[1:],
            draw.PHONE_WIDTH,
            draw.DEEP_RED if solution.unplaced else draw.INK,
        )
    ]
    blocks, waiting = frozenset(cells_of(board.rows)), set(range(len(board.pieces)))
    for step, move in enumerate(solution.moves):
        parts.append(_panel(board, blocks, waiting))
        _show_move(parts[-1], board, move, step)
        outcome = place(board, blocks, move.piece, move.at)
        assert outcome, "the solution has been checked"
        blocks, waiting = outcome[0], waiting - {move.piece}
    if not solution.moves:
        parts.append(_panel(board, blocks, waiting))
    return np.vstack(parts)


def _panel(board: Board, blocks: Blocks, waiting: set[int]) -> Image:
    panel, size = draw.canvas(draw.PHONE_WIDTH, _HEIGHT, draw.INK), len(board.rows)
    _on_board(panel, size, cells_of(["#" * size] * size), _EMPTY)
    _on_board(panel, size, blocks, draw.GREY)
    if board.boxes:
        for name, cells in groups(size, board.boxes).items():
            if name.startswith("box"):
                _frame(panel, size, cells, draw.GREY, 1)
    for piece in waiting:
        _in_tray(panel, board, piece, draw.GREY)
    return panel


def _show_move(panel: Image, board: Board, move: Move, step: int) -> None:
    size, colour = len(board.rows), _MOVE_COLOURS[step]
    cells = cells_of(board.pieces[move.piece], move.at)
    _on_board(panel, size, cells, colour)
    for x, y in cells:
        centre = (_MARGIN + (x + 0.5) * _SIDE / size, _MARGIN + (y + 0.5) * _SIDE / size)
        draw.text(panel, str(step + 1), centre, _SIDE // size // 2, draw.INK)
    for name in move.clears:
        _frame(panel, size, groups(size, board.boxes)[name], draw.WHITE, 5)
    draw.badge(panel, str(step + 1), (_NOTES, 100), 60, colour, draw.INK)
    _in_tray(panel, board, move.piece, colour)
    notes = ["Clears", *(", ".join(move.clears[n : n + 2]) for n in range(0, len(move.clears), 2))]
    for line, words in enumerate(notes if move.clears else []):
        draw.text(panel, words, (_NOTES, 390 + 42 * line), 32, draw.WHITE)


def _on_board(panel: Image, size: int, cells: Iterable[Cell], colour: draw.Colour) -> None:
    _squares(panel, cells, (_MARGIN, _MARGIN), _SIDE / size, colour)


def _in_tray(panel: Image, board: Board, piece: int, colour: draw.Colour) -> None:
    rows = board.pieces[piece]
    middle = _NOTES + (piece - (len(board.pieces) - 1) / 2) * (LONGEST_SIDE + 1) * _TRAY_CELL
    corner = (middle - len(rows[0]) * _TRAY_CELL / 2, 270 - len(rows) * _TRAY_CELL / 2)
    _squares(panel, cells_of(rows), corner, _TRAY_CELL, colour)


def _squares(panel: Image, cells: Iterable[Cell], corner: Point, pitch: float, colour: draw.Colour) -> None:
    gap = max(1, round(pitch / 30))
    for x, y in cells:
        left, top = round(corner[0] + x * pitch) + gap, round(corner[1] + y * pitch) + gap
        side = round(pitch) - 2 * gap - 1
        cv2.rectangle(panel, (left, top), (left + side, top + side), colour, cv2.FILLED)


def _frame(panel: Image, size: int, cells: list[Cell], colour: draw.Colour, thickness: int) -> None:
    start, end = (
        np.rint(_MARGIN + corner * _SIDE / size).astype(int)
        for corner in (np.min(cells, 0), np.max(cells, 0) + 1)
    )
    cv2.rectangle(panel, start.tolist(), end.tolist(), colour, thickness)
