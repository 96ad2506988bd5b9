"""The order of the reading, and the decision to answer, refuse or pass."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from arrowoutd.games.arrows import channels as ch
from arrowoutd.games.arrows.board import Arrow, Board, Grid
from arrowoutd.games.arrows.reading.cells import VIEWS, Cells, read_cells
from arrowoutd.games.arrows.reading.choice import CROWD, likely_lattices
from arrowoutd.games.arrows.reading.close import look_closely
from arrowoutd.games.arrows.reading.cuts import in_sight
from arrowoutd.games.arrows.reading.deadlocks import without_deadlocks
from arrowoutd.games.arrows.reading.debug import paint_reading, paint_unread
from arrowoutd.games.arrows.reading.doubt import RETAKE, Doubt
from arrowoutd.games.arrows.reading.doubts import find_doubts
from arrowoutd.games.arrows.reading.extent import FEW_ARROWS, Extent, grown, mask_of
from arrowoutd.games.arrows.reading.fit import on_its_own_lattice
from arrowoutd.games.arrows.reading.ink import Ink, find_ink
from arrowoutd.games.arrows.reading.interface import find_extent
from arrowoutd.games.arrows.reading.recognise import is_a_board, is_worth_a_report
from arrowoutd.games.arrows.reading.scout import WEIGHT, Survey, survey
from arrowoutd.games.arrows.reading.twins import compare_with, with_furniture_pooled
from arrowoutd.games.arrows.settings import Settings
from arrowoutd.games.arrows.solve import blocking_cycle
from arrowoutd.games.protocol import SURE, NotThisGame, Reading
from arrowoutd.result import Refusal
from arrowoutd.schema import Cell
from arrowoutd.vision.codec import decode
from arrowoutd.vision.picture import Image, Picture

SAMPLE = ch.CELLS_MODEL.with_name("sample.png")
MOST_ATTEMPTS = 3
PROOF_OF_LATTICE = 60
"""With this many clear arrows, no other lattice will clear up a doubt."""
SECOND_LOOK = 4.5
"""The margin under which a path is looked at again in other views."""
MOST_SECOND_LOOKS = 400


@dataclass(frozen=True)
class Attempt:
    extent: Extent
    ink: Ink
    doubts: list[Doubt]

    @property
    def is_settled(self) -> bool:
        """A few arrows near the edge may look cut off only because the lattice is too coarse."""
        return not self.doubts and not (self.extent.cut and len(self.extent.paths) <= 3)

    @property
    def leaves_things_out(self) -> bool:
        """A few arrows may fit a false lattice, on which the others look like buttons."""
        return len(self.extent.paths) < FEW_ARROWS and bool(
            (self.extent.foreign & self.extent.playfield).any()
        )

    @property
    def may_be_too_coarse(self) -> bool:
        """Two or three short snakes pass for single cells at twice the pitch."""
        return 1 < len(self.extent.paths) <= 3 and self.extent.is_of_single_cells

    @property
    def is_in_pieces(self) -> bool:
        """Doubts all over it are the mark of a false lattice."""
        return sum(int(doubt.spots.sum()) for doubt in self.doubts) > max(
            FEW_ARROWS, len(self.extent.clear) / 2
        )

    @property
    def ends_the_search(self) -> bool:
        if self.is_settled and not (self.leaves_things_out or self.may_be_too_coarse):
            return True
        return len(self.extent.clear) >= PROOF_OF_LATTICE and not self.is_in_pieces

    def improves_on(self, earlier: "Attempt") -> bool:
        """A second lattice must not win by seeing less of what troubled the first."""
        if earlier.is_settled:
            is_better = self.is_settled and (
                _takes_in_what_was_foreign(self.extent, earlier.extent)
                or (earlier.may_be_too_coarse and not self.extent.is_of_single_cells)
            )
        elif earlier.is_in_pieces:
            is_better = not self.is_in_pieces
        else:
            is_better = self.is_settled or (bool(earlier.doubts) and not self.doubts)
        return is_better and _sees_all_of(self, earlier)


def glance(picture: Picture) -> float:
    """Never 0: the last few arrows of a game look like any screen's icons until they are read."""
    weights = survey(picture).nodes[:, WEIGHT]
    return SURE if weights[weights > 0.7].sum() > 3 * CROWD else 0.65


def read(picture: Picture, settings: Settings) -> Reading[Board]:
    picture, corner = _board_area(picture, settings)
    seen = survey(picture)
    best: Attempt | None = None
    lattices = (
        found for found in likely_lattices(picture, seen.nodes) if found.mean_pitch <= settings.max_pitch
    )
    for lattice in islice(lattices, MOST_ATTEMPTS):
        if attempt := _attempt(read_cells(picture, lattice), seen, settings):
            if best is None or attempt.improves_on(best):
                best = attempt
            if best.ends_the_search:
                break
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


def _attempt(cells: Cells, seen: Survey, settings: Settings) -> Attempt | None:
    whole = on_its_own_lattice(cells)
    extent = in_sight(whole)
    if not (attempt := _checked(extent, seen, settings)):
        return None
    # An icon that passed for an arrow may be all that makes the board seem to run off the screen.
    lone = [path for path in whole.paths if len(path.cells) == 1] if extent.cut else []
    shaky = [path for path in extent.paths + lone if path.margin < SECOND_LOOK]
    if not (shaky or attempt.doubts) or len(shaky) > MOST_SECOND_LOOKS:
        return attempt
    spots = grown(
        np.any([mask_of(shaky, extent.hidden.shape), *(d.spots for d in attempt.doubts)], axis=0), 1
    )
    cells = compare_with(
        look_closely(extent.cells.with_second_looks(spots), spots, VIEWS), extent.clear, spots
    )
    cells = with_furniture_pooled(replace(extent, cells=cells), spots)
    second = _checked(in_sight(find_extent(without_deadlocks(extent, cells))), seen, settings)
    return second or (attempt if attempt.doubts else None)


def _checked(extent: Extent, seen: Survey, settings: Settings) -> Attempt | None:
    if not is_a_board(extent):
        return None
    ink = find_ink(extent, settings)
    return Attempt(extent, ink, find_doubts(extent, ink, seen, settings))


def _sees_all_of(attempt: Attempt, earlier: Attempt) -> bool:
    finer = earlier.extent.cells.lattice.mean_pitch / attempt.extent.cells.lattice.mean_pitch
    # A few arrows fit many finer lattices, on which the picture's edge only seems further away.
    if earlier.extent.cut and not earlier.doubts and finer > 1.5:
        return False
    taken = grown(attempt.extent.taken, 1)
    x, y = attempt.extent.cells.nearest(
        earlier.extent.cells.lattice.pixels(np.argwhere(earlier.extent.taken)[:, ::-1])
    )
    return bool(taken[y, x].all()) and len(attempt.extent.clear) >= len(earlier.extent.clear)


def _takes_in_what_was_foreign(extent: Extent, earlier: Extent) -> bool:
    x, y = earlier.cells.nearest(extent.cells.lattice.pixels(np.array([p.cells[0] for p in extent.clear])))
    return len(extent.clear) > len(earlier.clear) and bool(earlier.foreign[y, x].any())


def _verdict(attempt: Attempt, corner: Cell, settings: Settings) -> Reading[Board]:
    extent, doubts = attempt.extent, attempt.doubts
    if not doubts:
        board = _board(extent, corner)
        debug = partial(_paint_with_cycle, attempt, board, settings)
        return Reading(board, debug, proven=extent.is_ample)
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
    walls = extent.cells.kinds[top:bottom, left:right, ch.WALL] > 0.5
    walls &= extent.taken[top:bottom, left:right] == 0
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
