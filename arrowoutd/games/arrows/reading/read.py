"""The decision to answer, refuse or pass."""

from functools import partial

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import Arrow, Board, Grid
from arrowoutd.games.arrows.reading.attempts import Attempt, best_attempt
from arrowoutd.games.arrows.reading.debug import paint_reading, paint_unread
from arrowoutd.games.arrows.reading.doubt import RETAKE, Doubt
from arrowoutd.games.arrows.reading.extent import Extent
from arrowoutd.games.arrows.reading.recognise import is_worth_a_report
from arrowoutd.games.arrows.reading.scout import is_crowded, survey
from arrowoutd.games.arrows.reading.walls import find_walls
from arrowoutd.games.arrows.settings import Settings
from arrowoutd.games.arrows.solve import blocking_cycle
from arrowoutd.games.protocol import SURE, NotThisGame, Reading
from arrowoutd.result import Refusal
from arrowoutd.schema import Cell
from arrowoutd.vision.codec import decode
from arrowoutd.vision.picture import Image, Picture

SAMPLE = ch.CELLS_MODEL.with_name("sample.png")


def glance(picture: Picture) -> float:
    """Never 0: the last few arrows of a game look like any screen's icons until they are read."""
    return SURE if is_crowded(survey(picture).nodes) else 0.65


def read(picture: Picture, settings: Settings) -> Reading[Board]:
    picture, corner = _board_area(picture, settings)
    seen = survey(picture)
    best = best_attempt(picture, seen, settings)
    if best is None:
        if seen.too_fine and seen.too_fine < settings.min_pitch:
            raise _too_small(picture, seen.too_fine, settings)
        raise NotThisGame
    if (pitch := best.extent.cells.lattice.mean_pitch) < settings.min_pitch:
        if len(best.extent.clear) < 8:
            raise NotThisGame
        raise _too_small(picture, pitch, settings)
    return _verdict(best, corner, settings)


def warm_up() -> None:
    read(Picture(decode(SAMPLE.read_bytes())), Settings())


def _board_area(picture: Picture, settings: Settings) -> tuple[Picture, Cell]:
    area = settings.board_area
    left, top = int(area.left * picture.width), int(area.top * picture.height)
    right, bottom = (
        max(round(area.right * picture.width), left + 1),
        max(round(area.bottom * picture.height), top + 1),
    )
    if (right - left, bottom - top) != (picture.width, picture.height):
        picture = Picture(picture.pixels[top:bottom, left:right])
    return picture, (left, top)


def _verdict(attempt: Attempt, corner: Cell, settings: Settings) -> Reading[Board]:
    extent, doubts = attempt.extent, attempt.doubts
    if not doubts:
        board = _board(extent, corner)
        debug = partial(_paint_with_cycle, attempt, board, settings)
        # No other game's marks pass for arrows that point three ways, with nothing left over.
        is_varied = len({path.direction for path in extent.sure}) >= 3
        is_varied &= not (extent.foreign & extent.playfield).any()
        return Reading(board, debug, proven=extent.is_ample or is_varied)
    if not is_worth_a_report(extent):
        raise NotThisGame
    places = extent.cells.lattice.pixels(np.argwhere(doubts[0].spots)[:, ::-1]) + corner
    x, y = places[len(places) // 2]
    message = f"{doubts[0].what}. See the rings in the debug image, as at pixel ({x:.0f}, {y:.0f})."
    debug = partial(paint_reading, extent, attempt.ink, doubts)
    raise Refusal(doubts[0].code, message, doubts[0].advice, debug, proven=extent.is_ample)


def _paint_with_cycle(attempt: Attempt, board: Board, settings: Settings) -> Image:
    """The solver refuses a board with a cycle and names its arrows; the debug image shows them."""
    extent = attempt.extent
    spots = np.zeros_like(extent.hidden)
    for arrow in blocking_cycle(board, settings):
        spots[arrow.gy + extent.box[1], arrow.gx + extent.box[0]] = True
    return paint_reading(
        extent, attempt.ink, [Doubt("blocking cycle", "", RETAKE, spots)] if spots.any() else []
    )


def _board(extent: Extent, corner: Cell) -> Board:
    left, top, right, bottom = extent.box
    lattice = extent.cells.lattice.from_cell(left, top)
    (x0, y0), (across, down) = (np.array(lattice.origin) + corner + 0.5).tolist(), lattice.pitch
    walls = find_walls(extent)[top:bottom, left:right]
    arrows: list[Arrow] = []
    blocked = [(x, y) for y, x in np.argwhere(walls).tolist()]
    for path in sorted(extent.paths, key=lambda path: path.cells[0][::-1]):
        cells = [(x - left, y - top) for x, y in path.cells]
        if not path.headed:
            blocked += cells
            continue
        gx, gy = cells[0]
        tap = (round(x0 + gx * across, 1), round(y0 + gy * down, 1))
        confidence = round(path.confidence, 4)
        arrows.append(
            Arrow(
                id=len(arrows) + 1,
                gx=gx,
                gy=gy,
                dir=path.direction,
                cells=cells,
                tap=tap,
                confidence=confidence,
            )
        )
    grid = Grid(origin=(round(x0, 2), round(y0, 2)), pitch=(round(across, 4), round(down, 4)))
    return Board(arrows=arrows, walls=blocked, cut=extent.cut, grid=grid)


def _too_small(picture: Picture, pitch: float, settings: Settings) -> Refusal:
    message = f"The cells are about {pitch:.1f} pixels wide, and arrows.min_pitch is {settings.min_pitch}."
    advice = "Zoom in on the board and take the screenshot again, or send it at its full size."
    return Refusal("cells_too_small", message, advice, partial(paint_unread, picture, message))
