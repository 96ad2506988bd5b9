"""The viewer: a film, packed into a page of bounded size."""

import base64
import zlib
from pathlib import Path

import numpy as np

from arrowoutd.games.cells.board import COLOUR_NAMES, RADIUS, STEPS_PER_SECOND, Board
from arrowoutd.games.cells.draw import PALETTE
from arrowoutd.games.cells.film import Film

MOST_PACKED_BYTES = 8_900_000
"""Makes a page of under 12 MB, and holds two frames of the most cells even if nothing compresses."""


def viewer(board: Board, film: Film) -> str:
    from arrowoutd.pages import render_page

    last, stride = len(film.steps) - 1, 1
    while True:
        frames = [*range(0, last, stride), last]
        packed, move_bytes = _pack(board, film, frames)
        if len(packed) <= MOST_PACKED_BYTES or len(frames) <= 2:
            break
        stride *= max(2, len(packed) // MOST_PACKED_BYTES)
    facts = {
        "width": board.width,
        "height": board.height,
        "count": len(board.cells),
        "steps": [film.steps[frame] for frame in frames],
        "rate": STEPS_PER_SECOND,
        "quantum": film.quantum,
        "moveBytes": move_bytes,
        "names": COLOUR_NAMES,
        "palette": [colour[::-1] for colour in PALETTE],
    }
    template = Path(__file__).with_name("viewer.html")
    return render_page(template, facts=facts, packed=base64.b64encode(packed).decode())


def _pack(board: Board, film: Film, frames: list[int]) -> tuple[bytes, int]:
    """Each cell's moves lie together, so that steady motion is a run of equal bytes."""
    moves = np.diff(film.offsets[frames], axis=0)
    largest = int(np.abs(moves).max(initial=0))
    move_bytes = next(size for size in (1, 2, 4) if largest < 1 << (8 * size - 1))
    parts = (
        film.origins.astype("<f8"),
        board.discs[:, RADIUS].astype("<f4"),
        moves.astype(f"<i{move_bytes}").transpose(1, 2, 0),
        film.colours[frames].T,
    )
    return zlib.compress(b"".join(part.tobytes() for part in parts), 4), move_bytes
