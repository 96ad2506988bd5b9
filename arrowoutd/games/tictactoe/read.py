"""From a picture to a board, or to the reason for not giving one."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from arrowoutd.games.protocol import NotThisGame, Reading
from arrowoutd.games.tictactoe import views
from arrowoutd.games.tictactoe.angle import row_angle
from arrowoutd.games.tictactoe.board import Board
from arrowoutd.games.tictactoe.doubts import SURELY_BOARD, Doubt, first_doubt
from arrowoutd.games.tictactoe.draw import debug_picture
from arrowoutd.games.tictactoe.find import candidates
from arrowoutd.games.tictactoe.lines import has_lines
from arrowoutd.games.tictactoe.look import Look, first_impression, look
from arrowoutd.games.tictactoe.settings import Settings
from arrowoutd.result import Refusal
from arrowoutd.schema import Point
from arrowoutd.vision.picture import Array, Picture

_GLANCED = 3
_WORTH_READING = 0.1
_NEVER_SURE = 0.6
"""Other games are played on 3x3 grids too, so they get to look first."""
_MAYBE_BOARD = 0.7
_MOST_FOREIGN_CELLS = 2
_LEAST_CLEAR_CELLS = 5
_CLEAR = 0.9
_SMALL = 0.17
"""Of the picture's shorter side. A smaller grid without clear pieces is an icon or part of another game."""
_GOOD_LOOK = 0.9
_RIVAL = 0.7


def glance(picture: Picture) -> float:
    """The finder sees grids, not what is in them, so its best candidates get one pass of the reader."""
    for candidate in candidates(picture)[:_GLANCED]:
        if (chance := first_impression(picture, candidate.mesh)) > _WORTH_READING:
            return _NEVER_SURE * candidate.score * chance
    return 0


def read(picture: Picture, settings: Settings) -> Reading[Board]:
    boards = _boards(picture)
    if not boards:
        raise NotThisGame
    chosen, *others = sorted(boards, key=lambda board: -_prominence(board, picture))
    position = chosen.position
    debug = partial(debug_picture, picture, chosen.mesh, position, chosen.confidence, settings.min_confidence)
    if doubt := _rivalry(chosen, others, picture) or first_doubt(chosen, picture, settings):
        raise Refusal(*doubt, debug)
    centres = _points(views.cell_centres(chosen.mesh).ravel())
    board = {
        "rows": (position[:3], position[3:6], position[6:]),
        "angle": round(row_angle(picture, chosen.mesh), 1) or 0.0,
        "corners": _points(views.corners_of(chosen.mesh)),
        "centre": centres[4],
        "cell_centres": centres,
    }
    return Reading(Board.model_validate(board), debug)


def _boards(picture: Picture) -> list[Look]:
    """The best look at each board in the picture."""
    found = candidates(picture)
    looks = list(_boards_at(picture, (candidate.mesh for candidate in found)))
    if found and not any(seen.quality > _GOOD_LOOK for seen in looks):
        # Enough tries would find an empty board in any grid, so these count only with pieces.
        tries = _boards_at(picture, _variants(found[0].mesh))
        looks += islice((seen for seen in tries if seen.quality > _GOOD_LOOK and seen.has_pieces), 1)
    boards: list[Look] = []
    for seen in sorted(looks, key=lambda seen: -seen.quality):
        if not any(_overlap(seen, board) for board in boards):
            boards.append(seen)
    return boards


def _boards_at(picture: Picture, meshes: Iterable[Array]) -> Iterator[Look]:
    return (seen for mesh in meshes if (seen := look(picture, mesh)) and _is_board(seen, picture))


def _variants(mesh: Array) -> list[Array]:
    """Other starting points, for oblong cells and for a size that the finder misjudged."""
    centre, (across, down) = mesh.mean(), views.cell_sides(mesh)
    x, y = across * views.CENTRED_MESH.real, down * views.CENTRED_MESH.imag
    shapes = ((1.35, 0.9), (0.9, 1.35), (1, 0.7), (0.7, 1), (0.8, 0.8), (1.25, 1.25))
    return [centre + wide * x + tall * y for wide, tall in shapes]


def _is_board(seen: Look, picture: Picture) -> bool:
    clear = np.count_nonzero(seen.confidence > _CLEAR)
    if seen.position.count("?") > _MOST_FOREIGN_CELLS or clear < _LEAST_CLEAR_CELLS:
        return False
    # A hand hides the lines too.
    if "?" not in seen.position and not has_lines(seen, picture):
        return False
    is_large = 3 * views.pitch_of(seen.mesh) > _SMALL * min(picture.width, picture.height)
    if seen.has_pieces:
        return (seen.is_board if is_large else seen.quality) > _MAYBE_BOARD
    return is_large and seen.is_board > SURELY_BOARD


def _overlap(one: Look, other: Look) -> bool:
    reach = views.pitch_of(one.mesh) + views.pitch_of(other.mesh)
    return bool(abs(one.mesh.mean() - other.mesh.mean()) < 1.2 * reach)


def _prominence(seen: Look, picture: Picture) -> float:
    """Size, halved for a board in a corner of the picture."""
    diagonal = complex(picture.width, picture.height)
    return views.pitch_of(seen.mesh) * float(1 - abs(seen.mesh.mean() - diagonal / 2) / abs(diagonal))


def _rivalry(chosen: Look, others: list[Look], picture: Picture) -> Doubt | None:
    for other in others:
        share = _prominence(other, picture) / _prominence(chosen, picture)
        if share > _RIVAL and other.position != chosen.position:
            message = (
                f"There is a second board, {share:.0%} as prominent as the first (at most {_RIVAL:.0%})."
            )
            return Doubt("several_boards", message, "Show one board at a time.")
    return None


def _points(points: Array) -> list[Point]:
    return [(round(point.real, 1), round(point.imag, 1)) for point in map(complex, points)]
