"""Whether a reading may be answered: the board's ends are clear, and its tiles are sure and fit a layout."""

from dataclasses import dataclass, field

import numpy as np

from arrowoutd.games.mines.board import MAX_SIDE, standard_total
from arrowoutd.games.mines.field import SAFE, UNKNOWN, field_of
from arrowoutd.games.mines.locate import FLAT, Found
from arrowoutd.games.mines.tiles import (
    BLANK,
    COVERED,
    FLAG,
    KINDS,
    MINE,
    NINE,
    OTHER,
    SIDE,
    around,
    is_number,
)
from arrowoutd.schema import Cell
from arrowoutd.vision.net import sigmoid
from arrowoutd.vision.picture import Array, Picture

CLEAR = 0.8
"""Enough to tell a board from other things, though not to answer."""
LEAST_EDGE = 0.88
"""By how much a board's last line must be likelier to be board than the line beyond it."""
LINE_OF_TILES = 0.9
NO_MARGIN, THIN_MARGIN, LIKE_MARGINS = 0.2, 0.5, 0.12
"""Of a cell, between the board and the picture's edge."""
WHOLE = "Zoom out until the whole board shows, with a margin round it."
MOST_DOUBTS = 40
ANYTHING = 0.002
"""The chance given to every reading of a tile, however the network scorns it."""
WORK = 100_000
CLEARER = (
    "Take a sharp screenshot of the whole board with nothing over it, or type the board into a board file."
)


@dataclass
class Doubt(Exception):
    code: str
    message: str
    advice: str = CLEARER
    cells: list[Cell] = field(default_factory=list)


def _doubt(code: str, where: Array, message: str) -> Doubt:
    cells = [(x, y) for y, x in np.argwhere(where).tolist()]
    more = f" and {len(cells) - 1} more" if len(cells) > 1 else ""
    return Doubt(code, message.format(f"column {cells[0][0] + 1}, row {cells[0][1] + 1}{more}"), cells=cells)


def resembles_game(odds: Array) -> bool:
    """Mostly clear tiles, and low numbers with room for their mines, unlike a sudoku or a calendar."""
    tiles, sure = odds.argmax(axis=2), odds.max(axis=2) > CLEAR
    numbers = is_number(tiles)
    likely = numbers & sure & (tiles <= 4) & (tiles <= around(tiles >= COVERED))
    return bool(sure.mean() > 0.6 and likely.sum() > 0.6 * (numbers | (tiles >= NINE)).sum())


def rows_of(tiles: Array) -> list[str]:
    return ["".join(KINDS[kind] for kind in row) for row in tiles.tolist()]


def check_extent(picture: Picture, found: Found) -> None:
    board, inside = found.board, sigmoid(found.view.inside)
    if board.size.max() > MAX_SIDE:
        message = f"The board has {board.size.max()} or more cells a side; the limit is {MAX_SIDE}."
        raise Doubt("mines_too_large", message, "Play a smaller board.")
    room = np.array([board.corner, (picture.width, picture.height) - board.corner - board.size * board.pitch])
    (left, top), (right, bottom) = found.first + 1, found.end + 1
    framed = np.pad(inside, 1)
    rows, columns = slice(top, bottom), slice(left, right)
    sides = {
        "left": (framed[rows, left], framed[rows, left - 1]),
        "top": (framed[top, columns], framed[top - 1, columns]),
        "right": (framed[rows, right - 1], framed[rows, right]),
        "bottom": (framed[bottom - 1, columns], framed[bottom, columns]),
    }
    _check_margins(dict(zip(sides, (room / board.pitch).ravel().tolist(), strict=True)), *board.size.tolist())
    for side, (last, beyond) in sides.items():
        if (step := np.median(last) - np.median(beyond)) < LEAST_EDGE:
            raise Doubt(
                "mines_edge_unclear", f"The board's {side} edge is unclear: {step:.2f}, below {LEAST_EDGE}."
            )
    for lines, first, end in (
        (framed[:, columns].mean(axis=1), top, bottom),
        (framed[rows].mean(axis=0), left, right),
    ):
        if (further := np.delete(lines, np.s_[first:end]).max()) > LINE_OF_TILES:
            message = f"More tiles lie beyond a gap in the board: {further:.2f}, above {LINE_OF_TILES}."
            raise Doubt("mines_hidden", message)
    if (hidden := inside[found.cells] < 0.1).any():
        raise _doubt(
            "mines_hidden", hidden, "Something lies over the board at {}: under 10% likely to be a tile."
        )


def _check_margins(margins: dict[str, float], width: int, height: int) -> None:
    """A board cut near a line between cells looks whole. Its size or an even frame must say that it is."""
    for side, margin in margins.items():
        if margin < -0.25:
            message = (
                f"The board runs off the {side} of the picture: {-margin:.0%} of a cell is cut (limit 25%)."
            )
            raise Doubt("mines_cut_off", message, WHOLE)
        if margin > 1 or standard_total(width, height):
            continue
        framed = sum(abs(margin - other) < LIKE_MARGINS for other in margins.values()) > 1
        along, across = (width, height) if side in ("left", "right") else (height, width)
        part_of_standard = any(standard_total(longer, across) for longer in range(along + 1, 2 * along))
        # Under a header, only the margins at the sides can match.
        even = framed and (side in ("left", "right") or max(margins.values()) < 1)
        tight = margin < NO_MARGIN and max(margins.values()) < 1
        if (margin <= THIN_MARGIN and not framed) or (part_of_standard and (tight or not even)):
            message = (
                f"The board may go on past the {side} of the picture: {width}x{height} is no standard size, "
                f"and its margin there is {max(margin, 0):.0%} of a cell."
            )
            raise Doubt("mines_cut_off", message, WHOLE)


def check_rim(found: Found, tiles: Array) -> None:
    """An outermost line with nothing in it may be a margin, unless it continues a flat covered shape."""
    pixels = found.pixels
    for side in ("top", "right", "bottom", "left"):
        last, before = (pixels[k * SIDE + 4 : (k + 1) * SIDE - 4, 4:-4].astype(np.int16) for k in (0, 1))
        featureless = np.abs(last[:, 3:] - last[:, :-3]).max() <= FLAT
        alike = np.abs(last - before).max(axis=(0, 2))[4::SIDE] <= FLAT
        if featureless and not ((tiles[0] == COVERED).all() and (alike & (tiles[1] == COVERED)).any()):
            message = f"The {side} line of cells may be a margin: it varies by {FLAT} levels or less."
            raise Doubt("mines_edge_unclear", message)
        pixels, tiles = np.rot90(pixels), np.rot90(tiles)


def fits(field: Array, total: int | None = None) -> bool:
    """Whether some layout of mines may give these numbers."""
    from arrowoutd.games.mines.odds import Impossible, Layouts, TooHard

    try:
        Layouts(field, WORK).odds(total)
    except Impossible:
        return False
    except TooHard:
        pass
    return True


def settle_tiles(odds: Array, min_confidence: float) -> Array:
    """Each tile's kind. A doubtful tile loses the readings that its neighbours rule out."""
    tiles, confidence = odds.argmax(axis=2), odds.max(axis=2)
    doubtful = (confidence < min_confidence) | (tiles >= NINE)
    if doubtful.sum() <= MOST_DOUBTS:
        others = field_of(rows_of(np.where(doubtful, COVERED, tiles)))
        beside_covered, beside_blank = (around((tiles == kind) & ~doubtful) for kind in (COVERED, BLANK))
        for y, x in np.argwhere(doubtful).tolist():
            chances = odds[y, x] + ANYTHING * (np.arange(len(KINDS)) <= MINE)
            chances[BLANK] *= not beside_covered[y, x]
            chances[COVERED] *= not beside_blank[y, x]
            chances[NINE] = 0
            for kind in range(MINE + 1):
                trial = others.copy()
                trial[y + 1, x + 1] = field_of([KINDS[kind]])[1, 1]
                chances[kind] *= fits(trial)
            tiles[y, x] = chances[:OTHER].argmax()
            confidence[y, x] = chances[tiles[y, x]] / max(chances.sum(), 1e-9)
    if (unsure := (confidence < min_confidence) | (tiles >= NINE)).any():
        least = np.where(tiles >= NINE, 0, confidence).min()
        raise _doubt(
            "mines_tile_unclear", unsure, f"A tile is unclear at {{}}: {least:.2f}, below {min_confidence}."
        )
    return np.asarray(tiles)


def check_rules(tiles: Array) -> None:
    if (stray := (tiles == BLANK) & (around(tiles == COVERED) > 0)).any():
        raise _doubt(
            "mines_inconsistent", stray, "The blank at {} touches a covered cell, which a game would open."
        )
    numbers = is_number(tiles)
    if (starved := numbers & (tiles > around(tiles >= COVERED))).any():
        raise _doubt("mines_inconsistent", starved, "The number at {} has too few covered neighbours.")
    field = field_of(rows_of(tiles))
    if not fits(field):
        raise Doubt("mines_inconsistent", "No layout of mines fits the numbers as they were read.")
    # A flag or a pointer can pass for a mine. A lost game shows all its mines, or some far from any number.
    mines = tiles == MINE
    like_flags = mines.any() and not (tiles == FLAG).any() and around(numbers)[mines].all()
    if (like_flags or mines.sum() == 1) and not fits(np.where(field == UNKNOWN, SAFE, field).astype(np.int8)):
        raise _doubt(
            "mines_tile_unclear", mines, "The mine at {} may be a flag or a pointer: others are still hidden."
        )
