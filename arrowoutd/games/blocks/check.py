"""Replays a solution on sets of cells. Nothing here is shared with the search on bitboards."""

from arrowoutd.games.blocks.board import Board, Solution, groups
from arrowoutd.games.blocks.pieces import cells_of
from arrowoutd.games.blocks.settings import Settings
from arrowoutd.schema import Cell

Blocks = frozenset[Cell]


def place(board: Board, blocks: Blocks, piece: int, at: Cell) -> tuple[Blocks, list[str]] | None:
    """The blocks after a move and the names of what it clears; None if the piece does not fit."""
    size, cells = len(board.rows), cells_of(board.pieces[piece], at)
    if not blocks.isdisjoint(cells) or not all(0 <= x < size and 0 <= y < size for x, y in cells):
        return None
    blocks = blocks.union(cells)
    full = {name: group for name, group in groups(size, board.boxes).items() if blocks.issuperset(group)}
    return blocks.difference(*full.values()), list(full)


def check(board: Board, solution: Solution, _settings: Settings) -> str | None:
    if sorted([move.piece for move in solution.moves] + solution.unplaced) != list(range(len(board.pieces))):
        return "the moves and the unplaced pieces do not name each piece once"
    blocks = frozenset(cells_of(board.rows))
    for step, move in enumerate(solution.moves, 1):
        if (outcome := place(board, blocks, move.piece, move.at)) is None:
            return f"move {step} does not fit"
        blocks, cleared = outcome
        if cleared != move.clears:
            return f"move {step} clears {cleared}, not {move.clears}"
    span = range(len(board.rows))
    if any(place(board, blocks, piece, (x, y)) for piece in solution.unplaced for x in span for y in span):
        return "a piece that still fits is left unplaced"
    return None
