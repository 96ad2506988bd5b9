"""The rules on bitboards, every way to play a tray, and the chance that the next tray has none."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from arrowoutd.games.blocks.bits import Bits, join, lowest, side, some, split, without_lowest
from arrowoutd.games.blocks.pieces import Piece, cells_of
from arrowoutd.games.compiled import compiled, interpreting
from arrowoutd.schema import Cell
from arrowoutd.vision.picture import Array

# A plan is packed into one integer, a move to each MOVE_BITS with the latest lowest.
# A move holds its cell, then its piece's slot in the tray, then whether it cleared nothing.
CELL_BITS, MOVE_BITS = 7, 10
CELL_MASK, QUIET = (1 << CELL_BITS) - 1, 1 << (MOVE_BITS - 1)


class Rules(NamedTuple):
    size: int
    everything: Bits
    top: Bits
    left: Bits
    box_corners: Bits
    """The top left cell of each box that clears."""


def pack(rows: Sequence[str], size: int) -> int:
    return sum(1 << (y * size + x) for x, y in cells_of(rows))


def native(board: int, size: int) -> Bits:
    """The board as the kernels hold it just now."""
    if interpreting():
        return board
    from arrowoutd.games.blocks.machine_words import in_words

    return in_words(board, size)


def board_at(boards: Array, index: int, size: int) -> Bits:
    return native(join(0, *boards[:, index].tolist()), size)


def moves_of(plan: int, count: int, size: int) -> list[tuple[int, Cell]]:
    """Each move's slot in the tray and its cell, first move first."""
    moves = [plan >> (MOVE_BITS * later) for later in reversed(range(count))]
    return [(move >> CELL_BITS & 3, divmod(move & CELL_MASK, size)[::-1]) for move in moves]


def rules_for(size: int, boxes: bool) -> Rules:
    return Rules(size, *(native(mask, size) for mask in _masks(size, boxes)))


@cache
def _masks(size: int, boxes: bool) -> list[int]:
    corners = ["#..#..#..", "", ""] * 3 if boxes else []
    return [pack(rows, size) for rows in (["#" * size] * size, ["#" * size], ["#"] * size, corners)]


def piece_table(pieces: Sequence[Piece], size: int) -> Array:
    """For each piece, the words of its cells and of the cells its top left corner may lie on."""
    return np.array([_piece_words(piece, size) for piece in pieces], np.uint64)


@lru_cache(maxsize=512)
def _piece_words(piece: Piece, size: int) -> tuple[int, ...]:
    corners = ["#" * (size + 1 - len(piece[0]))] * (size + 1 - len(piece))
    return (*split(pack(piece, size)), *split(pack(corners, size)))


@compiled
def _starts(cells: Bits, step: int, size: int) -> Bits:
    """The cells that begin an unbroken run of `size`, which is 8 to 16."""
    twos = cells & cells >> step
    fours = twos & twos >> 2 * step
    eights = fours & fours >> 4 * step
    return eights & eights >> (size - 8) * step


@compiled
def _runs(cells: Bits, step: int, size: int) -> Bits:
    twos = cells | cells << step
    fours = twos | twos << 2 * step
    eights = fours | fours << 4 * step
    return eights | eights << (size - 8) * step


@compiled
def square_corners(cells: Bits, size: int) -> Bits:
    """The top left corners of the 3x3 squares within `cells`, those that wrap round included."""
    threes = cells & cells >> 1 & cells >> 2
    return threes & threes >> size & threes >> 2 * size


@compiled
def squares_at(corners: Bits, size: int) -> Bits:
    threes = corners | corners << 1 | corners << 2
    return threes | threes << size | threes << 2 * size


@compiled
def _cleared(board: Bits, rules: Rules) -> Bits:
    """The cells of every full row, column and box."""
    size = side(board, rules.size)
    rows, columns = _starts(board, 1, size) & rules.left, _starts(board, size, size) & rules.top
    boxes = square_corners(board, size) & rules.box_corners
    if not some(rows | columns | boxes):
        return rows
    return _runs(rows, 1, size) | _runs(columns, size, size) | squares_at(boxes, size)


@compiled
def _places(board: Bits, piece: Bits, corners: Bits) -> Bits:
    while some(piece):
        corners = corners & ~(board >> lowest(piece))
        piece = without_lowest(piece)
    return corners


@compiled
def _extend(boards: Array, plans: Array, made: int, tray: Array, rules: Rules) -> tuple[Array, Array]:
    """Every way to add one move to plans of `made` moves. `boards` has shape (2, plans).

    Two moves in a row that clear nothing give the same board in either order, so only one order is kept.
    """
    like = rules.top
    room = len(plans) * (len(tray) - made) * rules.size**2
    next_boards, next_plans = np.empty((2, room), np.uint64), np.empty(room, np.int64)
    found = 0
    for index in range(len(plans)):
        board, plan = join(like, boards[0, index], boards[1, index]), int(plans[index])
        used = 0
        for move in range(made):
            used |= 1 << (plan >> (move * MOVE_BITS + CELL_BITS) & 3)
        for slot in range(len(tray)):
            if used >> slot & 1:
                continue
            piece = join(like, tray[slot, 0], tray[slot, 1])
            places = _places(board, piece, join(like, tray[slot, 2], tray[slot, 3]))
            out_of_order = plan & QUIET != 0 and slot < (plan >> CELL_BITS & 3)
            while some(places):
                cell = lowest(places)
                places = without_lowest(places)
                after = board | piece << cell
                cleared = _cleared(after, rules)
                if some(cleared) or not out_of_order:
                    next_boards[0, found], next_boards[1, found] = split(after ^ cleared)
                    quiet = 0 if some(cleared) else QUIET
                    next_plans[found] = plan << MOVE_BITS | quiet | slot << CELL_BITS | cell
                    found += 1
    return next_boards[:, :found].copy(), next_plans[:found]


@compiled
def endings(board: Bits, tray: Array, moves: int, rules: Rules) -> tuple[Array, Array]:
    """Every board that so many moves from the tray can leave, shape (2, n), and the plan for each."""
    boards, plans = np.empty((2, 1), np.uint64), np.zeros(1, np.int64)
    boards[0, 0], boards[1, 0] = split(board)
    for made in range(moves):
        boards, plans = _extend(boards, plans, made, tray, rules)
    return boards, plans


@compiled
def stuck_chance(board: Bits, pieces: Array, chances: Array, rules: Rules) -> float:
    """The exact chance that three pieces, each drawn with `chances`, can't all be placed."""
    kinds = len(pieces)
    # Bit c of unproven[a, b] stands until some order of the three pieces has been seen to fit.
    unproven = np.full((kinds, kinds), (1 << kinds) - 1, np.int64)
    for a in range(kinds):
        first = join(board, pieces[a, 0], pieces[a, 1])
        first_places = _places(board, first, join(board, pieces[a, 2], pieces[a, 3]))
        while some(first_places):
            one = board | first << lowest(first_places)
            one = one ^ _cleared(one, rules)
            first_places = without_lowest(first_places)
            for b in range(kinds):
                if unproven[a, b] == 0:
                    continue
                second = join(board, pieces[b, 0], pieces[b, 1])
                places = _places(one, second, join(board, pieces[b, 2], pieces[b, 3]))
                while some(places) and unproven[a, b]:
                    two = one | second << lowest(places)
                    two = two ^ _cleared(two, rules)
                    places = without_lowest(places)
                    thirds = np.uint64(unproven[a, b])
                    while some(thirds):
                        c = lowest(thirds)
                        thirds = without_lowest(thirds)
                        third = join(board, pieces[c, 0], pieces[c, 1])
                        if some(_places(two, third, join(board, pieces[c, 2], pieces[c, 3]))):
                            for x, y, z in ((a, b, c), (a, c, b), (b, c, a)):
                                unproven[x, y] = unproven[y, x] = unproven[x, y] & ~(1 << z)
    total = 0.0
    for a in range(kinds):
        for b in range(kinds):
            thirds = np.uint64(unproven[a, b])
            while some(thirds):
                total += chances[a] * chances[b] * chances[lowest(thirds)]
                thirds = without_lowest(thirds)
    return total
