"""A picture to a board: find the lattice, let the network read the tiles, then decide whether to answer."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

import numpy as np

from arrowoutd.games.mines.board import Board, Grid, standard_total
from arrowoutd.games.mines.decide import repeated_numbers, tile_odds
from arrowoutd.games.mines.display import read_displays
from arrowoutd.games.mines.draw import debug_picture
from arrowoutd.games.mines.field import field_of
from arrowoutd.games.mines.locate import Found, find_board, probes, second_look
from arrowoutd.games.mines.periods import Seed
from arrowoutd.games.mines.printed import read_printed
from arrowoutd.games.mines.settings import Settings
from arrowoutd.games.mines.tiles import BLANK, COVERED, View, is_number
from arrowoutd.games.mines.verify import (
    CLEAR,
    Doubt,
    check_extent,
    check_rim,
    check_rules,
    fits,
    resembles_game,
    rows_of,
    settle_tiles,
)
from arrowoutd.games.protocol import SURE, NotThisGame, Reading, once_per_picture
from arrowoutd.result import Refusal
from arrowoutd.vision.picture import Array, Picture

FEW_NUMBERS = 6
"""With fewer, a doubtful grid is more likely something else than a board that we failed to read."""


def glance(picture: Picture) -> float:
    """Tiles without numbers could belong to many games."""
    if (first := _first_probe(picture)) is None:
        return 0
    view = second_look(picture, first[1])
    tiles = view.inside > 1
    numbers = is_number(view.kinds.argmax(axis=2)) & (view.kinds.max(axis=2) > CLEAR) & tiles
    if numbers.sum() >= 3 and resembles_game(view.kinds):
        return SURE
    return 0.7 if tiles.mean() > 0.7 else 0.2


@once_per_picture
def _first_probe(picture: Picture) -> tuple[Seed, View] | None:
    return next(probes(picture), None)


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
            if _is_played(found, tiles, odds):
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
    if (first := _first_probe(picture)) is None:
        return
    for seed, probe in chain([first], islice(probes(picture), 1, None)):
        if found := find_board(picture, seed, probe):
            yield found


def _is_played(found: Found, tiles: Array, odds: Array) -> bool:
    """Rows of icons or keys pass for numbers too, but a game has an opening, and its equal numbers match."""
    numbers = is_number(tiles) & (odds.max(axis=2) > CLEAR)
    if numbers.sum() < FEW_NUMBERS or not (tiles == BLANK).any():
        return False
    return bool(repeated_numbers(found.pixels, tiles)[numbers].mean() >= 0.5)


def _is_untouched(picture: Picture, found: Found, tiles: Array) -> bool:
    """Any empty grid looks like a new game, so it takes a counter or a size that nothing else has."""
    if not ((tiles == COVERED) | (tiles == BLANK)).all():
        return False
    height, width = tiles.shape
    telling = width != height and tiles.size > 200 and standard_total(width, height) is not None
    return telling or read_displays(picture, found.board)[0] is not None


def _mines_left(picture: Picture, found: Found, rows: list[str]) -> int | None:
    flags, standard = "".join(rows).count("F"), standard_total(len(rows[0]), len(rows))
    field, room = field_of(rows), sum(tile in "#F*" for row in rows for tile in row)

    def allowed(total: int) -> bool:
        return 0 < total <= room and fits(field, total)

    left, clock = read_displays(picture, found.board)
    if left is None:
        left = read_printed(picture, found.board, flags, allowed)
    if left is None:
        return None
    total = left + flags
    # A pointer may have passed for a flag, and some skins put the clock on the left.
    suspect = standard and total != standard and (abs(total - standard) == 1 or clock == standard - flags)
    return left if not suspect and allowed(total) else None
