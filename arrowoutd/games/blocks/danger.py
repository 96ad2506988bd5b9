"""How dangerous a board is: a weighted sum of features, fitted to the log of the risk of losing soon."""

import numpy as np

from arrowoutd.games.blocks.bits import Bits, count, join, side, without_lowest
from arrowoutd.games.blocks.search import Rules, endings, square_corners, squares_at
from arrowoutd.games.compiled import compiled
from arrowoutd.vision.picture import Array

_NO_ROOM = -3.0
"""The danger of holding a piece that fits nowhere; the rest of its tray will often clear a place for it."""


@compiled
def danger(boards: Array, weights: tuple[float, ...], rules: Rules) -> Array:
    """One figure for each of `boards`, shape (2, n). `settings.Weights` explains the features, in this order.

    The loop has no branches and no indexing by a variable, so that it is vectorised.
    """
    size, top, left = side(rules.top, rules.size), rules.top, rules.left
    right, bottom = left << size - 1, top << size * (size - 1)
    flanks, ends = left | right, top | bottom
    (
        base, crowding, edges, rim, corners, rim_breaks, slits, nooks, spikes, outside_threes,
        outside_small_squares, outside_big_squares, big_squares, few_big_squares, few_second_squares,
        fives, no_five, nearly_full, one_gap,
    ) = weights  # fmt: skip
    lows, highs = boards[0], boards[1]
    result = np.empty(len(lows))
    for index in range(len(lows)):
        board = join(top, lows[index], highs[index])
        free = board ^ rules.everything
        # The cells whose neighbour on that side is free.
        east, west, south, north = free >> 1 & ~right, free << 1 & ~left, free >> size, free << size
        # The top left cells of the places where a shape fits.
        two = free & east
        three, tall_three = two & two >> 1, free & south & south >> size
        five, tall_five = three & three >> 2, tall_three & tall_three >> 2 * size
        small, big = two & two >> size, square_corners(free, size) & three
        second = square_corners(free & ~squares_at(big ^ without_lowest(big), size), size) & big
        small_tops = small | small << 1
        blocks, ripe, gathered = count(board), 0, 0
        for line in range(size):
            row, column = top << line * size, left << line
            in_row, in_column = count(board & row), count(board & column)
            ripe += (in_row >= size - 3) + (in_column >= size - 3)
            gathered += in_row * (count(free & ~east & row) == 1) + in_column * (
                count(free & ~south & column) == 1
            )
        result[index] = (
            base
            + crowding * (blocks * blocks) / (size * size)
            + edges
            * (count(board & east) + count(board & west) + count(board & south) + count(board & north))
            + rim * (count(board & flanks) + count(board & ends))
            + corners * count(board & flanks & ends)
            + rim_breaks * (count((free ^ south) & flanks & ~bottom) + count((free ^ east) & ends & ~right))
            + slits * (count(free & ~(east | west)) + count(free & ~(north | south)))
            + nooks * (count(free & ~(north | east)) + count(free & ~(north | west)))
            + nooks * (count(free & ~(south | east)) + count(free & ~(south | west)))
            + spikes * (count(board & north & east) + count(board & north & west))
            + spikes * (count(board & south & east) + count(board & south & west))
            + outside_threes * count(free & ~(three | three << 1 | three << 2))
            + outside_threes * count(free & ~(tall_three | tall_three << size | tall_three << 2 * size))
            + outside_small_squares * count(free & ~(small_tops | small_tops << size))
            + outside_big_squares * count(free & ~squares_at(big, size))
            + big_squares * count(big)
            + few_big_squares / (1 + count(big))
            + few_second_squares / (1 + count(second))
            + fives * (count(five) + count(tall_five))
            + no_five * ((count(five) == 0) + (count(tall_five) == 0))
            + nearly_full * ripe
            + one_gap * gathered
        )
    return result


@compiled
def danger_after_one(
    board: Bits, pieces: Array, chances: Array, weights: tuple[float, ...], rules: Rules
) -> float:
    """The mean danger once one more piece, drawn with `chances`, has been put in its best place."""
    total = 0.0
    for piece in range(len(pieces)):
        boards, plans = endings(board, pieces[piece : piece + 1], 1, rules)
        total += chances[piece] * (danger(boards, weights, rules).min() if len(plans) else _NO_ROOM)
    return total
