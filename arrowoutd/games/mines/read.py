"""A picture to a board: find the lattice, let the network read the tiles, then decide whether to answer."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from weakref import WeakKeyDictionary

import numpy as np

from arrowoutd.games.mines.board import Board, Grid, standard_total
from arrowoutd.games.mines.decide import tile_odds
from arrowoutd.games.mines.display import read_display
from arrowoutd.games.mines.draw import debug_picture
from arrowoutd.games.mines.field import field_of
from arrowoutd.games.mines.locate import Found, find_board, probes
from arrowoutd.games.mines.periods import Seed
from arrowoutd.games.mines.printed import read_printed
from arrowoutd.games.mines.settings import Settings
from arrowoutd.games.mines.tiles import BLANK, COVERED, View, is_number
from arrowoutd.games.mines.verify import (
    SURE,
    Doubt,
    check_extent,
    check_rim,
    check_rules,
    fits,
    resembles_game,
    rows_of,
    settle_tiles,
)
from arrowoutd.games.protocol import NotThisGame, Reading
from arrowoutd.result import Refusal
from arrowoutd.vision.picture import Array, Picture

MANY_TILES = 14
FEW_NUMBERS = 6
"""With fewer, a doubtful grid is more likely something else than a board that we failed to read."""

_first_probes: WeakKeyDictionary[Picture, tuple[Seed, View]] = WeakKeyDictionary()


def glance(picture: Picture) -> float:
    """Low for large tiles without a number, which could belong to many games."""
    first = next(probes(picture), None)
    if first is None:
        return 0
    seed, view = _first_probes[picture] = first
    numbers = is_number(view.kinds.argmax(axis=2)) & (view.kinds.max(axis=2) > SURE) & (view.inside > 1)
    small = seed.pitch.max() * MANY_TILES < min(picture.width, picture.height)
    return 0.8 if numbers.sum() >= 2 or (small and (view.inside > 1).mean() > 0.7) else 0.2


def read(picture: Picture, settings: Settings) -> Reading[Board]:
    for found in _grids(picture):
        odds = tile_odds(found.pixels, found.view.kinds[found.cells])
        tiles = odds.argmax(axis=2)
        if _is_untouched(picture, found, tiles):
            odds = np.eye(odds.shape[2])[np.full_like(tiles, COVERED)]
        elif not resembles_game(odds):
            continue
        try:
            check_extent(picture, found)
            tiles = settle_tiles(odds, settings.min_confidence)
            check_rules(tiles)
            check_rim(found, tiles)
        except Doubt as doubt:
            if (is_number(tiles) & (odds.max(axis=2) > SURE)).sum() >= FEW_NUMBERS:
                debug = partial(debug_picture, picture, found.board, rows_of(tiles), doubt.cells)
                raise Refusal(doubt.code, doubt.message, doubt.advice, debug) from None
            continue
        rows, lattice = rows_of(tiles), found.board.lattice
        board = Board(
            rows=rows,
            mines_left=_mines_left(picture, found, rows) if settings.read_counter else None,
            grid=Grid(origin=np.round(lattice.origin, 2).tolist(), pitch=np.round(lattice.pitch, 4).tolist()),
        )
        return Reading(board, partial(debug_picture, picture, found.board, rows, []))
    raise NotThisGame


def _grids(picture: Picture) -> Iterator[Found]:
    glanced = [_first_probes[picture]] if picture in _first_probes else []
    for seed, probe in chain(glanced, islice(probes(picture), len(glanced), None)):
        if found := find_board(picture, seed, probe):
            yield found


def _is_untouched(picture: Picture, found: Found, tiles: Array) -> bool:
    """Any empty grid looks like a new game, so it takes a counter or a size that nothing else has."""
    if not ((tiles == COVERED) | (tiles == BLANK)).all():
        return False
    height, width = tiles.shape
    telling = width != height and tiles.size > 200 and standard_total(width, height) is not None
    return telling or read_display(picture, found.board) is not None


def _mines_left(picture: Picture, found: Found, rows: list[str]) -> int | None:
    flags, left = "".join(rows).count("F"), read_display(picture, found.board)
    if left is None:
        left = read_printed(picture, found.board, flags)
    return left if left is not None and left + flags > 0 and fits(field_of(rows), left + flags) else None
