"""From a picture to a position, or to the reason why not."""

from functools import partial

import numpy as np

from arrowoutd.games.blocks.board import BOX, TRAY_SLOTS, Board, full_groups
from arrowoutd.games.blocks.cells import CELL, CLEAR, Cells, Verdicts, cut, face_colours
from arrowoutd.games.blocks.debug import paint
from arrowoutd.games.blocks.empty import LEAST_LEAD, empty_look
from arrowoutd.games.blocks.grid import Grid
from arrowoutd.games.blocks.locate import locate, refine
from arrowoutd.games.blocks.pieces import as_grid, as_rows
from arrowoutd.games.blocks.settings import Settings
from arrowoutd.games.blocks.tray import Tray, find_tray, tray_below
from arrowoutd.games.protocol import SURE, NotThisGame, Reading, once_per_picture
from arrowoutd.result import Refusal
from arrowoutd.vision.measure import percentile, strongest
from arrowoutd.vision.picture import Array, Picture

_MOST_SEAMLESS = 2
_RETAKE = (
    "Take the screenshot again when the game is still and nothing lies over it, or type in a board file."
)
_RETHEME = "Close any dialog or choose another theme, or type in a board file."


def glance(picture: Picture) -> float:
    """Only the tray tells this lattice from a small minefield or a sudoku."""
    if (seen := _board_and_below(picture)) is None:
        return 0
    _, tray = seen
    return SURE if _is_surely_a_tray(tray) else 0.8 if tray.evidence else 0.6


@once_per_picture
def _board_and_below(picture: Picture) -> tuple[Grid, Tray] | None:
    if (rough := locate(picture)) is None:
        return None
    grid = refine(picture, rough)
    return grid, tray_below(picture, grid)


def read(picture: Picture, settings: Settings) -> Reading[Board]:
    if (seen := _board_and_below(picture)) is None:
        raise NotThisGame
    grid, tray = seen[0], find_tray(picture, *seen)
    if not tray.pieces:
        raise NotThisGame
    cells = Cells(picture, grid, settings.least_contrast)
    tray_blocks = np.concatenate(
        [cut(found.grid.sample(picture, CELL), CELL)[as_grid(found.piece).ravel()] for found in tray.pieces]
    ).astype(np.float32)
    page = np.mean([found.ground for found in tray.pieces], axis=0)
    empty, lead = empty_look(cells, tray_blocks, page)
    verdicts = cells.judge(empty) if empty else None
    debug = partial(paint, picture, grid, verdicts, tray)
    try:
        if verdicts is None:
            raise Refusal("blocks_empty_look", "No one look is found in every row and column.", _RETHEME)
        if lead < LEAST_LEAD:
            message = f"Two looks could be the empty one: one leads by {lead:.2f}, and must by {LEAST_LEAD}."
            raise Refusal("blocks_empty_look", message, _RETHEME)
        hollow = percentile(strongest(face_colours(tray_blocks) - page), 80) < 1.3 * cells.contrast
        if hollow and verdicts.bare.min() > 0.15:
            raise Refusal("blocks_empty_look", "The blocks are outlines, too like the empty cells.", _RETHEME)
        _require_in_view(verdicts, grid.rows, settings)
        rows = list(as_rows(verdicts.filled.reshape(grid.rows, -1)))
        boxes = settings.boxes and grid.rows == BOX * BOX
        # A box that stays full, on a board that marks none, shows that this game has no boxes.
        if boxes and full_groups(rows, boxes) and cells.marks_no_boxes(verdicts.bare > CLEAR):
            boxes = False
        if full := full_groups(rows, boxes):
            advice = _RETAKE + boxes * " If boxes do not clear in this game, set blocks.boxes to false."
            raise Refusal("blocks_full_line", f"As read, {next(iter(full))} is full but not cleared.", advice)
        if tray.doubt:
            raise Refusal("blocks_doubtful_tray", f"The tray can't be read: {tray.doubt}.", _RETAKE)
    except Refusal as refusal:
        if not _is_surely_a_tray(tray):
            raise NotThisGame from None
        refusal.debug = debug
        raise
    if not (_is_surely_a_tray(tray) or _belong_together(cells, verdicts, tray, tray_blocks)):
        raise NotThisGame
    board = Board(
        rows=rows,
        pieces=[list(shape) for shape in tray.shapes],
        boxes=boxes,
        area=grid.area,
        piece_areas=[found.grid.area for found in tray.pieces],
    )
    return Reading(board, debug)


def _require_in_view(verdicts: Verdicts, size: int, settings: Settings) -> None:
    if verdicts.doubtful.any():
        first = int(verdicts.doubtful.argmax())
        message = (
            f"The cell in row {first // size + 1}, column {first % size + 1} shows no plain block, and looks "
            f"{verdicts.bare[first]:.0%} empty where a clear one looks {CLEAR:.0%}. "
            f"Doubtful cells in all: {verdicts.doubtful.sum()}."
        )
        raise Refusal("blocks_doubtful_cell", message, _RETAKE)
    if verdicts.seamless > _MOST_SEAMLESS:
        message = f"A panel hides {verdicts.seamless} lines between cells; the limit is {_MOST_SEAMLESS}."
        raise Refusal("blocks_covered", message, _RETAKE)
    if verdicts.covered > settings.most_covered_cells:
        message = (
            f"Something lies over {verdicts.covered} empty cells; the limit is {settings.most_covered_cells}."
        )
        raise Refusal("blocks_covered", message, _RETAKE)


def _is_surely_a_tray(tray: Tray) -> bool:
    """Counters and rows of buttons pass for bars and squares, but not for pieces with a bend."""
    bent = [found for found in tray.pieces if found.bent]
    clean = tray.doubt is None
    if any(found.plain for found in bent) and (clean or tray.below or tray.evidence > 1):
        return True
    return (clean and (len(bent) > 1 or tray.evidence == TRAY_SLOTS)) or (
        tray.below and tray.evidence + clean > 2
    )


def _belong_together(cells: Cells, verdicts: Verdicts, tray: Tray, tray_blocks: Array) -> bool:
    """A tray that proves little needs a board of plain blocks, and their colours or its usual place."""
    if not verdicts.filled.any() or verdicts.covered > 2:
        return False
    ours, theirs = (
        blocks[:, 6:-6, 6:-6].mean(axis=(1, 2)) for blocks in (tray_blocks, cells.patches[verdicts.filled])
    )
    coloured_alike = strongest(ours[:, None] - theirs).min(axis=1).max() < 2 * cells.contrast
    return bool(coloured_alike or tray.evidence + tray.below > 1)
