"""A picture to a board: find the lattice, let the network read the tiles, then decide whether to answer."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

import numpy as np

from arrowoutd.games.mines.board import Board, Grid, standard_total
from arrowoutd.games.mines.decide import both_looks, repeated_marks, tile_odds, too_small
from arrowoutd.games.mines.display import read_displays
from arrowoutd.games.mines.draw import debug_picture
from arrowoutd.games.mines.field import field_of
from arrowoutd.games.mines.locate import Found, find_board, probes, second_look
from arrowoutd.games.mines.periods import Seed
from arrowoutd.games.mines.printed import read_printed
from arrowoutd.games.mines.settings import Settings
from arrowoutd.games.mines.tiles import BLANK, COVERED, FLAG, MINE, View, is_number, judge, magnified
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
    kinds = view.kinds.argmax(axis=2)
    numbers = is_number(kinds) & (view.kinds.max(axis=2) > CLEAR) & tiles
    if numbers.sum() >= 3 and resembles_game(view.kinds):
        # A few tiles that all pass for one digit may well be arrows, so that game looks first.
        has_an_opening = numbers.sum() >= FEW_NUMBERS and (tiles & (kinds == BLANK)).any()
        return SURE if np.ptp(kinds[numbers]) or has_an_opening else 0.6
    return 0.7 if tiles.mean() > 0.7 else 0.2


@once_per_picture
def _first_probe(picture: Picture) -> tuple[Seed, View] | None:
    return next(probes(picture), None)


def read(picture: Picture, settings: Settings) -> Reading[Board]:
    for found in _grids(picture):
        if (tiles := _tiles(picture, found, settings.min_confidence)) is None:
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


def _tiles(picture: Picture, found: Found, min_confidence: float) -> Array | None:
    """None if the grid is no game."""
    refusal = None
    for odds in _opinions(picture, found, min_confidence):
        tiles = odds.argmax(axis=2)
        # An arrow's head and tail may pass for a mine and a digit. A lost game shows more.
        if (tiles == MINE).any() and np.count_nonzero(tiles != COVERED) < 3:
            return None
        # The last arrow on a board of slots may pass for a first click's digit.
        if np.count_nonzero(tiles != COVERED) == 1 and not _has_a_total(picture, found, tiles):
            return None
        # Nobody opens so many cells and finds only one digit, without an opening among them.
        numbers = tiles[is_number(tiles)]
        if len(numbers) > FEW_NUMBERS and not np.ptp(numbers) and not (tiles == BLANK).any():
            return None
        try:
            check_extent(picture, found)
            tiles = settle_tiles(odds, min_confidence)
            check_rules(tiles)
            check_rim(found, tiles)
        except Doubt as doubt:
            if _is_played(found, tiles, odds):
                debug = partial(debug_picture, picture, found.board, rows_of(tiles), doubt.cells)
                refusal = Refusal(doubt.code, doubt.message, doubt.advice, debug)
            if doubt.code not in ("mines_tile_unclear", "mines_inconsistent"):
                break
        else:
            return tiles
    if refusal:
        raise refusal
    return None


def _opinions(picture: Picture, found: Found, min_confidence: float) -> Iterator[Array]:
    """The tiles' odds, where they resemble a game: at first sight, then after a closer look."""
    kinds = found.view.kinds[found.cells]
    first = tile_odds(found.pixels, kinds)
    tiles = first.argmax(axis=2)
    if _is_untouched(picture, found, tiles):
        yield np.eye(first.shape[2])[np.full_like(tiles, COVERED)]
        return
    small = too_small(found.pixels, kinds)
    if (game := resembles_game(first)) and not small:
        yield first
    if small or (first.max(axis=2).min() < min_confidence and is_number(tiles).sum() >= FEW_NUMBERS):
        odds = _closer_odds(picture, found, first)
        # Enlarged, any speck is a 1 drawn as a dot, so it takes more to make a game of what was none.
        if resembles_game(odds) and (game or _is_played(found, odds.argmax(axis=2), odds)):
            yield odds


def _closer_odds(picture: Picture, found: Found, first: Array) -> Array:
    window = found.view.window
    closer = replace(found, view=judge(window, magnified(picture, window)))
    kinds = both_looks(found.view.kinds[found.cells], closer.view.kinds[found.cells])
    odds = tile_odds(closer.pixels, kinds, enlarged=True)
    # Enlarged, a pointer passes for a flag or a mine, and no number can gainsay that. But it has no twin.
    tiles = odds.argmax(axis=2)
    lone = np.isin(tiles, (FLAG, MINE)) & ~repeated_marks(closer.pixels, tiles)
    odds[lone] = first[lone]
    return odds


def _is_played(found: Found, tiles: Array, odds: Array) -> bool:
    """Rows of icons or keys pass for numbers too, but a game has an opening, and its equal numbers match."""
    numbers = is_number(tiles) & (odds.max(axis=2) > CLEAR)
    if numbers.sum() < FEW_NUMBERS or not (tiles == BLANK).any():
        return False
    return bool(repeated_marks(found.pixels, tiles)[numbers].mean() >= 0.5)


def _is_untouched(picture: Picture, found: Found, tiles: Array) -> bool:
    """Any empty grid looks like a new game, so it takes a counter or a size that nothing else has."""
    if not ((tiles == COVERED) | (tiles == BLANK)).all():
        return False
    height, width = tiles.shape
    telling = width != height and tiles.size > 200 and standard_total(width, height) is not None
    return telling or read_displays(picture, found.board)[0] is not None


def _has_a_total(picture: Picture, found: Found, tiles: Array) -> bool:
    is_standard = standard_total(*tiles.shape[::-1]) is not None
    return is_standard or read_displays(picture, found.board)[0] is not None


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
