"""Decides which of a board's looks is the empty one. It may be the lightest or the darkest."""

import numpy as np

from arrowoutd.games.blocks.cells import Cells, Look, face_colours
from arrowoutd.vision.measure import percentile, strongest
from arrowoutd.vision.picture import Array

LEAST_LEAD = 0.8
_FULL_LINE_PENALTY = 1.5
"""Being absent from a line counts heavily against a look, but a strong glow can do that to the true one."""


def empty_look(cells: Cells, tray_blocks: Array, page: Array) -> tuple[Look | None, float]:
    """The look, and its lead over every common look of another colour."""
    common = [look for look in cells.looks() if look.members.sum() >= cells.size - 2]
    tray_colours = face_colours(tray_blocks)
    scores = {look: _emptiness(cells, look, tray_colours, page) for look in common}
    possible = [look for look in common if _is_in_every_line(cells, look)]
    if not possible:
        return None, 0
    best = max(possible, key=scores.__getitem__)
    rivals = [
        scores[look] - _FULL_LINE_PENALTY * (look not in possible)
        for look in common
        if strongest(_colour(cells, look) - _colour(cells, best)) > 2.5 * cells.contrast
    ]
    return best, scores[best] - max(rivals, default=-np.inf)


def _colour(cells: Cells, look: Look) -> Array:
    return np.asarray(cells.colours[look.members].mean(axis=0))


def _is_in_every_line(cells: Cells, look: Look) -> bool:
    """A full line clears, so every line has an empty cell, though a glow may tint it or a pop-up hide it."""
    tinted = strongest(cells.colours - _colour(cells, look)) < 3 * cells.contrast
    square = (look.members | tinted | ~cells.repeated).reshape(cells.size, -1)
    return bool(square.any(axis=0).all() and square.any(axis=1).all())


def _emptiness(cells: Cells, look: Look, tray_colours: Array, page: Array) -> float:
    """Log evidence: empty cells are unlike the tray's blocks, flat, and grey or a shade of the page."""
    from_tray = strongest(tray_colours[:, None] - cells.colours[look.members]).min(axis=1)
    face = cells.patches[look.members, 2:-2, 2:-2].mean(axis=0)
    roughness = strongest(face - np.median(face, axis=(0, 1))).mean()
    colour = _colour(cells, look)
    hue = min(np.ptp(colour), np.ptp(colour - page))
    return float(
        1.5 * np.log(np.clip(percentile(from_tray, 15), 8, 40))
        - 1.5 * np.log(roughness + 2)
        - 0.8 * np.log(hue + 20)
    )
